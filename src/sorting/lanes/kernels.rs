//! The two steps of a quicksort, on the best instructions at hand.

use fearless_simd::Level;

use super::keys::Key;
use super::{network, partition};

/// The most keys that `sort_short` takes.
pub fn short_limit<K: Key>(level: Level) -> usize {
    let vector_bytes = match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => 64,
        _ => 32,
    };
    network::MAX_ROWS * vector_bytes / size_of::<K>()
}

/// Sorts at most `short_limit` keys.
#[inline]
pub fn sort_short<K: Key>(level: Level, keys: &mut [K]) {
    match level {
        _ if keys.len() <= 4 => network::sort_few(keys),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => network::sort(simd, keys),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => network::sort(simd, keys),
        // Vectors of 128 bits hold too few keys to pay for a network's extra comparisons.
        _ => keys.sort_unstable(),
    }
}

/// Moves the keys that are at most `pivot` to the front, and counts them.
pub fn partition<K: Key>(level: Level, keys: &mut [K], pivot: K) -> usize {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => partition::by_vectors(simd, keys, pivot),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => partition::by_vectors(simd, keys, pivot),
        _ => partition::by_elements(keys, pivot, 0, 0),
    }
}
