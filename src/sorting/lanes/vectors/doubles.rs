//! Keys of 64 bits, compared as doubles. Processors order those at least twice as fast as such integers, and
//! positive doubles have the order of their bits.

use bytemuck::cast_slice_mut;

use super::network::{self, AsIntegers, Order};
use super::{Key, KeyRegisters};

pub(super) trait Doubles: KeyRegisters<i64> {
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn order_doubles(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
}

#[inline(always)]
pub(super) fn sort_short<K: Key, R: Doubles + KeyRegisters<K>>(registers: R, keys: &mut [K]) {
    if const { size_of::<K>() == size_of::<f64>() } {
        let keys = cast_slice_mut(keys);
        if let Some(window) = Window::around(registers, keys) {
            return network::sort(registers, keys, window);
        }
    }
    network::sort(registers, keys, AsIntegers);
}

/// A range of keys that one addition moves among the normal doubles. No setting of the processor changes those.
#[derive(Clone, Copy)]
struct Window {
    start: i64,
}

impl Window {
    const LEN: i64 = 1 << 62;

    /// The one that has the first key in its middle, if it has all the others too.
    #[inline(always)]
    fn around(registers: impl Doubles, keys: &[i64]) -> Option<Self> {
        let start = keys.first()?.saturating_sub(Self::LEN / 2).min(i64::MAX - Self::LEN);
        let distances = registers.run(
            #[inline(always)]
            || keys.iter().fold(0, |bits, key| bits | key.wrapping_sub(start)),
        );
        (0..Self::LEN).contains(&distances).then_some(Self { start })
    }

    #[inline(always)]
    fn offset(self) -> i64 {
        f64::MIN_POSITIVE.to_bits().cast_signed().wrapping_sub(self.start)
    }
}

impl<R: Doubles> Order<i64, R> for Window {
    #[inline(always)]
    fn highest(self) -> i64 {
        self.start + Self::LEN
    }

    #[inline(always)]
    fn encode(self, registers: R, keys: R::Vector) -> R::Vector {
        registers.add(keys, registers.splat(self.offset()))
    }

    #[inline(always)]
    fn decode(self, registers: R, row: R::Vector) -> R::Vector {
        registers.add(row, registers.splat(self.offset().wrapping_neg()))
    }

    #[inline(always)]
    fn order(registers: R, a: R::Vector, b: R::Vector) -> [R::Vector; 2] {
        registers.order_doubles(a, b)
    }
}
