//! Partitioning in place around a pivot, with no branch on a single key. Keys that are at most the
//! pivot are "low" and go to the front.

use fearless_simd::prelude::*;

use super::keys::Key;

/// Vectors read from one end before choosing an end again, a choice that cannot be predicted.
const BURST: usize = 8;

/// Finishes a partition whose first `done` keys, `lows` of them low, are in place. Counts the low keys.
pub fn by_elements<K: Key>(keys: &mut [K], pivot: K, done: usize, mut lows: usize) -> usize {
    for next in done..keys.len() {
        let is_low = keys[next] <= pivot;
        keys.swap(lows, next);
        lows += usize::from(is_low);
    }
    lows
}

/// Partitions `keys` and counts the low ones.
pub fn by_vectors<S: Simd, K: Key>(simd: S, keys: &mut [K], pivot: K) -> usize {
    let width = K::Vector::<S>::LEN;
    if keys.len() < 2 * BURST * width {
        return by_elements(keys, pivot, 0, 0);
    }
    let whole = keys.len() / width * width;
    let lows = simd.vectorize(
        #[inline(always)]
        || whole_vectors(&mut keys[..whole], K::Vector::splat(simd, pivot)),
    );
    by_elements(keys, pivot, whole, lows)
}

/// Setting a burst aside at each end opens two gaps. Reading always widens the narrower one, so both
/// have room for whatever was read.
#[inline(always)]
fn whole_vectors<S: Simd, V: SimdBase<S>>(keys: &mut [V::Element], pivot: V) -> usize {
    let len = keys.len();
    let burst = BURST * V::LEN;
    let mut ends = Ends { lows: 0, unread_start: burst, unread_end: len - burst, highs: len };
    let set_aside = [load_burst(pivot, keys), load_burst(pivot, &keys[len - burst..])];

    while ends.unread() >= burst {
        let start = ends.take(burst);
        for &vector in &load_burst(pivot, &keys[start..]) {
            ends.place(keys, vector, pivot);
        }
    }
    while ends.unread() > 0 {
        let start = ends.take(V::LEN);
        ends.place(keys, V::from_slice(pivot.token(), &keys[start..][..V::LEN]), pivot);
    }
    for &vector in set_aside.as_flattened() {
        ends.place(keys, vector, pivot);
    }
    ends.lows
}

#[inline(always)]
fn load_burst<S: Simd, V: SimdBase<S>>(like: V, keys: &[V::Element]) -> [V; BURST] {
    let keys = &keys[..BURST * V::LEN];
    let mut vectors = [like; BURST];
    for (vector, keys) in vectors.iter_mut().zip(keys.chunks_exact(V::LEN)) {
        *vector = V::from_slice(like.token(), keys);
    }
    vectors
}

/// The borders in: low keys, gap, unread keys, gap, high keys.
struct Ends {
    lows: usize,
    unread_start: usize,
    unread_end: usize,
    highs: usize,
}

impl Ends {
    #[inline(always)]
    fn unread(&self) -> usize {
        self.unread_end - self.unread_start
    }

    /// Claims `count` unread keys beside the narrower gap, and says where they start.
    #[inline(always)]
    fn take(&mut self, count: usize) -> usize {
        if self.unread_start - self.lows <= self.highs - self.unread_end {
            self.unread_start += count;
            self.unread_start - count
        } else {
            self.unread_end -= count;
            self.unread_end
        }
    }

    /// Stores the vector, low keys first, in both gaps; what falls on the wrong side is overwritten
    /// later. That is much faster than a compressing store on AMD processors.
    #[inline(always)]
    fn place<S: Simd, V: SimdBase<S>>(&mut self, keys: &mut [V::Element], vector: V, pivot: V) {
        let is_high = vector.simd_gt(pivot);
        let split = vector.compress_merge(!is_high, vector.compress(is_high).reverse());
        split.store_slice(&mut keys[self.lows..self.lows + V::LEN]);
        split.store_slice(&mut keys[self.highs - V::LEN..self.highs]);

        let highs = is_high.to_bitmask().count_ones() as usize;
        self.lows += V::LEN - highs;
        self.highs -= highs;
    }
}
