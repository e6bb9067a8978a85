//! A quicksort that follows only the parts in which a position is wanted, and so is a selection too.

use std::ops::Range;

use super::kernels::{Kernels, sort_short};
use super::keys::Key;

/// A part of a lane that holds the right keys, in any order.
pub struct Part<'a, K> {
    pub keys: &'a mut [K],
    /// The positions, counted from this part's start, that must get their final keys.
    wanted: Range<usize>,
    /// No key is outside `floor..=ceiling`. Every split narrows the two, which is how runs of equal
    /// keys come to an end.
    floor: K,
    ceiling: K,
    /// Splits left at sampled pivots. Later ones halve the range of keys, which can happen only once
    /// per bit, so no input takes more than O(n log n).
    samplings: u32,
}

impl<'a, K: Key> Part<'a, K> {
    pub fn new(keys: &'a mut [K], wanted: Range<usize>) -> Self {
        let samplings = 2 * (keys.len() | 1).ilog2();
        Self { keys, wanted, floor: K::MIN, ceiling: K::MAX, samplings }
    }

    pub fn is_settled(&self) -> bool {
        self.wanted.is_empty() || self.floor == self.ceiling
    }

    /// Puts the wanted positions in order, on this thread.
    pub fn settle(mut self, kernels: &dyn Kernels<K>) {
        while !self.is_settled() {
            if self.keys.len() <= kernels.short_limit() {
                return sort_short(kernels, self.keys);
            }
            let pivot = self.pivot(kernels);
            let lows = kernels.partition(self.keys, pivot);
            let [low, high] = self.split(pivot, lows);
            low.settle(kernels);
            self = high;
        }
    }

    /// A key in `floor..ceiling`, for a part that is not settled.
    pub fn pivot(&self, kernels: &dyn Kernels<K>) -> K {
        let (floor, ceiling): (i64, i64) = (self.floor.into(), self.ceiling.into());
        let pivot = match self.keys.len() {
            _ if self.samplings == 0 => floor.midpoint(ceiling),
            ..2048 => self.sample_median::<7>(kernels),
            2048..32_768 => self.sample_median::<15>(kernels),
            _ => self.sample_median::<63>(kernels),
        };
        K::narrow(pivot.min(ceiling - 1))
    }

    fn sample_median<const SAMPLES: usize>(&self, kernels: &dyn Kernels<K>) -> i64 {
        // An odd step keeps clear of periods that are powers of two.
        let step = (self.keys.len() / SAMPLES).saturating_sub(1) | 1;
        let mut sample: [K; SAMPLES] = std::array::from_fn(|index| self.keys[index * step + step / 2]);
        sort_short(kernels, &mut sample);
        sample[SAMPLES / 2].into()
    }

    /// The two sides, once the `lows` keys that are at most `pivot` have been moved to the front.
    pub fn split(self, pivot: K, lows: usize) -> [Self; 2] {
        let Self { keys, wanted: Range { start, end }, floor, ceiling, samplings } = self;
        let samplings = samplings.saturating_sub(1);
        let (low, high) = keys.split_at_mut(lows);
        let wanted_high = start.saturating_sub(lows)..end.saturating_sub(lows);
        [
            Self { keys: low, wanted: start..end.min(lows), floor, ceiling: pivot, samplings },
            Self { keys: high, wanted: wanted_high, floor: pivot + K::narrow(1), ceiling, samplings },
        ]
    }

    #[cfg(test)]
    pub fn without_sampling(self) -> Self {
        Self { samplings: 0, ..self }
    }
}
