//! The steps of a quicksort in vector registers: a [`network`] for short runs, and a [`partition`] for long ones.

mod avx2;
mod avx512;
mod doubles;
mod network;
mod partition;
mod portable;

use fearless_simd::Level;

use super::kernels::Kernels;
use super::keys::Key;
use crate::simd::registers::Registers;
use crate::simd::{self, InstructionSet};

/// Keys of 32 and 64 bits have instructions chosen for them. Narrower ones make do with portable vectors.
pub fn kernels<K: Key>(set: &InstructionSet) -> Option<&dyn Kernels<K>> {
    if const { size_of::<K>() >= size_of::<i32>() } {
        match set {
            InstructionSet::Baseline => None,
            InstructionSet::Avx2(registers) => Some(registers),
            InstructionSet::Avx512(registers) => Some(registers),
        }
    } else {
        match (set, simd::level_in_use()) {
            (InstructionSet::Baseline, _) => None,
            (_, Level::Avx2(registers)) => Some(registers),
            (_, Level::Avx512(registers)) => Some(registers),
            _ => None,
        }
    }
}

/// What the two kernels need of an instruction set.
trait KeyRegisters<K: Key>: Registers<K> {
    /// The most vectors in a network, which is about as many as there are registers.
    const MOST_ROWS: usize;

    /// The lesser and the greater key in each place.
    fn order(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The keys of the two in turn.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The vector with the keys above `pivot` last, and their number.
    fn split(self, vector: Self::Vector, pivot: Self::Vector) -> (Self::Vector, usize);

    #[inline(always)]
    fn sort_short(self, keys: &mut [K]) {
        network::sort(self, keys, network::AsIntegers);
    }
}

impl<K: Key, R: KeyRegisters<K>> Kernels<K> for R {
    fn short_limit(&self) -> usize {
        R::MOST_ROWS * R::LEN
    }

    fn sort_short(&self, keys: &mut [K]) {
        KeyRegisters::sort_short(*self, keys);
    }

    fn partition(&self, keys: &mut [K], pivot: K) -> usize {
        partition::by_vectors(*self, keys, pivot)
    }
}

/// For each set of high keys in a vector of `PLACES` parts, given as bits, the parts in an order that has those
/// keys last. A key has `parts` of them.
const fn splitting_orders<const SETS: usize, const PLACES: usize>(parts: usize) -> [[u8; PLACES]; SETS] {
    let mut orders = [[0; PLACES]; SETS];
    let mut highs = 0;
    while highs < SETS {
        let (mut next_low, mut next_high) = (0, PLACES - parts * highs.count_ones() as usize);
        let mut place = 0;
        while place < PLACES {
            let next = if highs >> (place / parts) & 1 == 0 { &mut next_low } else { &mut next_high };
            orders[highs][*next] = place as u8;
            *next += 1;
            place += 1;
        }
        highs += 1;
    }
    orders
}

/// For eight keys of one part each.
static ORDERS_OF_EIGHT: [[u8; 8]; 256] = splitting_orders(1);
