//! Finding the set elements of a mask, without a branch for each.

use crate::simd;
use crate::types::{Element, Scalar};

/// For each pattern of eight bits, the places of those that are set.
static PLACES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (pattern, place) = (entry / 8, entry % 8);
        if pattern >> place & 1 == 1 {
            table[pattern][(pattern & ((1 << place) - 1)).count_ones() as usize] = place as u8;
        }
        entry += 1;
    }
    table
};

pub fn count_nonzero(mask: &[u8]) -> usize {
    simd::vectorized(
        #[inline(always)]
        || {
            let count_few = |bits: &[u8]| bits.iter().map(|&bit| u16::from(bit & 1)).sum::<u16>();
            mask.chunks(u16::MAX as usize / 2 + 1).map(count_few).map(usize::from).sum()
        },
    )
}

/// Fills `out`, which has a place for each set element, with `first + step * its index`.
///
/// If a racing writer changed the count, some places get `first` and none gets a value out of range.
pub fn write_nonzero<T: Element>(mask: &[u8], first: i64, step: i64, out: &mut [T]) {
    let value = move |index: usize| T::from_scalar(Scalar::Int((first + step * index as i64).into()));
    let (read, written) = simd::vectorized(
        #[inline(always)]
        || write_by_eights(mask, out, value),
    );
    // Fewer than eight are left, and may lie far apart.
    let mut rest = memchr::memchr_iter(1, &mask[read..]).map(|index| read + index);
    out[written..].fill_with(|| value(rest.next().unwrap_or(0)));
}

/// Writes eight values for each eight elements, and keeps as many as are set. Says how far it read and wrote.
#[inline(always)]
fn write_by_eights<T>(mask: &[u8], out: &mut [T], value: impl Fn(usize) -> T) -> (usize, usize) {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    let (mut read, mut written) = (0, 0);
    for block in mask.as_chunks::<8>().0.chunks(8) {
        let words = block.iter().map(|bits| u64::from_le_bytes(*bits) & LOW_BITS);
        // Masks tend to be clear for long stretches.
        if block.len() == 8 && words.clone().fold(0, |any, bits| any | bits) == 0 {
            read += 64;
            continue;
        }
        for bits in words {
            let Some(slots) = out[written..].first_chunk_mut::<8>() else { return (read, written) };
            // The product gathers the low bit of each byte in the top byte.
            let pattern = (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize;
            *slots = PLACES[pattern].map(|place| value(read + usize::from(place)));
            (read, written) = (read + 8, written + pattern.count_ones() as usize);
        }
    }
    (read, written)
}
