//! The two steps of a quicksort, on the best instructions at hand.

use super::keys::Key;
#[cfg(target_arch = "x86_64")]
use super::vectors;
use crate::simd::{self, InstructionSet};

pub trait Kernels<K>: Sync {
    /// The most keys that `sort_short` takes.
    fn short_limit(&self) -> usize;

    fn sort_short(&self, keys: &mut [K]);

    /// Moves the keys that are at most `pivot` to the front, and counts them.
    fn partition(&self, keys: &mut [K], pivot: K) -> usize;
}

pub fn best<K: Key>() -> &'static dyn Kernels<K> {
    on(simd::instruction_set())
}

pub fn on<K: Key>(set: &InstructionSet) -> &dyn Kernels<K> {
    #[cfg(target_arch = "x86_64")]
    let by_vectors = vectors::kernels(set);
    #[cfg(not(target_arch = "x86_64"))]
    let (InstructionSet::Baseline, by_vectors) = (set, None);
    by_vectors.unwrap_or(&ByElements)
}

struct ByElements;

impl<K: Key> Kernels<K> for ByElements {
    fn short_limit(&self) -> usize {
        512 / size_of::<K>()
    }

    fn sort_short(&self, keys: &mut [K]) {
        keys.sort_unstable();
    }

    fn partition(&self, keys: &mut [K], pivot: K) -> usize {
        finish_partition(keys, pivot, 0, 0)
    }
}

/// Finishes a partition whose first `done` keys, `lows` of them at most `pivot`, are in place, with no branch on
/// a single key. Counts the low keys.
#[inline]
pub fn finish_partition<K: Key>(keys: &mut [K], pivot: K, done: usize, mut lows: usize) -> usize {
    for next in done..keys.len() {
        let is_low = keys[next] <= pivot;
        keys.swap(lows, next);
        lows += usize::from(is_low);
    }
    lows
}

/// Up to four keys are sorted sooner than a register is filled.
#[inline]
pub fn sort_short<K: Key>(kernels: &dyn Kernels<K>, keys: &mut [K]) {
    let order = |a: &mut K, b: &mut K| (*a, *b) = ((*a).min(*b), (*a).max(*b));
    match keys {
        [a, b] => order(a, b),
        [a, b, c] => {
            order(a, c);
            order(a, b);
            order(b, c);
        }
        [a, b, c, d] => {
            order(a, b);
            order(c, d);
            order(a, c);
            order(b, d);
            order(b, c);
        }
        [] | [_] => {}
        _ => kernels.sort_short(keys),
    }
}
