//! Partitioning in place around a pivot, with no branch on a single key. Keys that are at most the
//! pivot are "low" and go to the front.

use super::{Key, KeyRegisters};
use crate::sorting::lanes::kernels::finish_partition;

/// Vectors read from one end before choosing an end again, a choice that cannot be predicted.
const BURST: usize = 8;

/// Partitions `keys` and counts the low ones.
pub(super) fn by_vectors<K: Key, R: KeyRegisters<K>>(registers: R, keys: &mut [K], pivot: K) -> usize {
    if keys.len() < 2 * BURST * R::LEN {
        return finish_partition(keys, pivot, 0, 0);
    }
    let whole = keys.len() / R::LEN * R::LEN;
    let lows = registers.run(
        #[inline(always)]
        || whole_vectors(registers, &mut keys[..whole], registers.splat(pivot)),
    );
    finish_partition(keys, pivot, whole, lows)
}

/// Setting a burst aside at each end opens two gaps. Reading always widens the narrower one, so both
/// have room for whatever was read.
#[inline(always)]
fn whole_vectors<K: Key, R: KeyRegisters<K>>(registers: R, keys: &mut [K], pivot: R::Vector) -> usize {
    let len = keys.len();
    let burst = BURST * R::LEN;
    let mut ends = Ends { lows: 0, unread_start: burst, unread_end: len - burst, highs: len };
    let set_aside = [load_burst(registers, keys), load_burst(registers, &keys[len - burst..])];

    while ends.unread() >= burst {
        let start = ends.take(burst);
        for &vector in &load_burst(registers, &keys[start..]) {
            ends.place(registers, keys, vector, pivot);
        }
    }
    while ends.unread() > 0 {
        let start = ends.take(R::LEN);
        ends.place(registers, keys, registers.load(&keys[start..][..R::LEN]), pivot);
    }
    for &vector in set_aside.as_flattened() {
        ends.place(registers, keys, vector, pivot);
    }
    ends.lows
}

#[inline(always)]
fn load_burst<K: Key, R: KeyRegisters<K>>(registers: R, keys: &[K]) -> [R::Vector; BURST] {
    let keys = &keys[..BURST * R::LEN];
    let mut vectors = [registers.splat(K::MAX); BURST];
    for (vector, keys) in vectors.iter_mut().zip(keys.chunks_exact(R::LEN)) {
        *vector = registers.load(keys);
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
    fn place<K: Key, R: KeyRegisters<K>>(
        &mut self,
        registers: R,
        keys: &mut [K],
        vector: R::Vector,
        pivot: R::Vector,
    ) {
        let (split, highs) = registers.split(vector, pivot);
        for start in [self.lows, self.highs - R::LEN] {
            // One comparison, where the slices alone would make two.
            assert!(start <= keys.len() - R::LEN);
            registers.store(split, &mut keys[start..][..R::LEN]);
        }
        self.lows += R::LEN - highs;
        self.highs -= highs;
    }
}
