//! The entries of an index sort. An entry has a position in its low bits and, above that, a digit: as
//! many leading bits of the value's key as fit.
//!
//! Values are read only here, to make digits, so a racing write can disturb the order and nothing else.

use std::ops::Range;

use super::keys::{Key, Sortable};
use crate::simd;

/// Entries this narrow are close enough to each other for the quickest comparisons.
const ENTRY_BITS: u32 = 61;

/// Bounds on a lane's keys. Bits that they all share need no sorting by.
#[derive(Clone, Copy)]
pub struct Spread {
    min: i64,
    max: i64,
    /// The bits that may be set in some key, and those that are set in every key.
    in_any: i64,
    in_all: i64,
}

impl Spread {
    pub const EMPTY: Self = Self { min: i64::MAX, max: i64::MIN, in_any: 0, in_all: !0 };

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Self { min, max, in_any: self.in_any | other.in_any, in_all: self.in_all & other.in_all }
    }
}

/// Which bits of a lane's keys are being sorted by.
#[derive(Clone, Copy)]
pub struct Digit {
    lane_start: usize,
    position_bits: u32,
    /// Digits are cut from a key's distance to this lowest one.
    base: i64,
    /// Counted from the top: where this digit starts, and where the bits that matter end.
    start_bit: u32,
    end_bit: u32,
}

impl Digit {
    pub fn first(lane: Range<usize>, spread: Spread) -> Self {
        Self {
            lane_start: lane.start,
            position_bits: usize::BITS - lane.len().leading_zeros(),
            base: spread.min,
            start_bit: (spread.max.wrapping_sub(spread.min) | 1).leading_zeros(),
            end_bit: i64::BITS - (spread.in_any ^ spread.in_all).trailing_zeros(),
        }
    }

    pub fn next(self) -> Option<Self> {
        let start_bit = self.start_bit + ENTRY_BITS - self.position_bits;
        (start_bit < self.end_bit).then_some(Self { start_bit, ..self })
    }

    pub fn position(self, entry: i64) -> i64 {
        entry & ((1 << self.position_bits) - 1)
    }

    pub fn ties(self, a: i64, b: i64) -> bool {
        (a ^ b) >> self.position_bits == 0
    }

    #[inline(always)]
    fn entry<T: Sortable>(self, value: T, position: i64) -> i64 {
        let distance = value.to_tying_key().into().wrapping_sub(self.base);
        let bits = ((distance << self.start_bit) as u64 >> (i64::BITS - ENTRY_BITS)) as i64;
        bits - self.position(bits) + position
    }
}

/// The values of all lanes, whatever their type.
pub trait Values: Sync {
    fn spread(&self, range: Range<usize>) -> Spread;

    /// Makes the entries for a lane's positions from `start` on.
    fn fill(&self, digit: Digit, start: usize, entries: &mut [i64]);

    /// Replaces the entries' earlier digit with this one.
    fn refill(&self, digit: Digit, entries: &mut [i64]);
}

impl<T: Sortable> Values for &[T] {
    fn spread(&self, range: Range<usize>) -> Spread {
        // A look can only save a second digit, which narrow keys and short lanes hardly ever need.
        if size_of::<T>() < size_of::<i64>() || range.len() < 64 {
            return Spread { min: T::Key::MIN.into(), max: T::Key::MAX.into(), in_any: !0, in_all: 0 };
        }
        simd::vectorized(
            #[inline(always)]
            || {
                let mut spread = Spread::EMPTY;
                for value in &self[range] {
                    let key = value.to_tying_key().into();
                    spread = spread.join(Spread { min: key, max: key, in_any: key, in_all: key });
                }
                spread
            },
        )
    }

    fn fill(&self, digit: Digit, start: usize, entries: &mut [i64]) {
        let values = &self[digit.lane_start + start..];
        simd::vectorized(
            #[inline(always)]
            move || {
                for (offset, (entry, &value)) in entries.iter_mut().zip(values).enumerate() {
                    *entry = digit.entry(value, (start + offset) as i64);
                }
            },
        );
    }

    fn refill(&self, digit: Digit, entries: &mut [i64]) {
        for entry in entries {
            let position = digit.position(*entry);
            *entry = digit.entry(self[digit.lane_start + position as usize], position);
        }
    }
}
