//! Finding the set elements of a mask, without a branch for each.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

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

/// Packs each 64 elements of a mask into a word, from the low bit up, and gives the number that are set.
pub fn pack_mask(mask: &[u8], words: &mut [u64]) -> usize {
    dispatch!(simd::level(), simd => pack_with(simd, mask, words))
}

#[inline(always)]
fn pack_with<S: Simd>(simd: S, mask: &[u8], words: &mut [u64]) -> usize {
    let mut count = 0;
    for (word, bits) in words.iter_mut().zip(mask.chunks(64)) {
        let mut padded = [0; 64];
        let whole = if bits.len() == 64 {
            bits
        } else {
            padded[..bits.len()].copy_from_slice(bits);
            &padded
        };
        *word = !u8x64::from_slice(simd, whole).simd_eq(u8x64::splat(simd, 0)).to_bitmask();
        count += word.count_ones() as usize;
    }
    count
}

/// Fills `out`, which has a place for each set bit, with `first + step * its index`.
///
/// The step is narrow because few processors multiply vectors of wider integers quickly.
pub fn write_nonzero<T: Element>(words: &[u64], first: i64, step: i32, mut out: &mut [T]) {
    let element = |value: i64| T::from_scalar(Scalar::Int(value.into()));
    simd::vectorized(
        #[inline(always)]
        move || {
            let step = i64::from(step);
            for (number, &word) in words.iter().enumerate().filter(|&(_, &word)| word != 0) {
                let start = first + step * (64 * number) as i64;
                write_word(word, out, |place| element(start + step * i64::from(place)));
                out = &mut out[word.count_ones() as usize..];
            }
        },
    );
}

/// Writes a value for each set bit at the start of `out`, and may spoil the rest.
#[inline(always)]
fn write_word<T>(mut word: u64, out: &mut [T], value: impl Fn(u8) -> T) {
    match out.first_chunk_mut::<64>() {
        Some(slots) if word == u64::MAX => {
            for (place, slot) in slots.iter_mut().enumerate() {
                *slot = value(place as u8);
            }
        }
        // Eight values are written for each eight bits, and as many are kept as are set.
        Some(slots) => {
            let mut written = 0;
            for (byte, pattern) in word.to_le_bytes().into_iter().enumerate() {
                for (slot, place) in slots[written..][..8].iter_mut().zip(PLACES[usize::from(pattern)]) {
                    *slot = value(8 * byte as u8 + place);
                }
                written += pattern.count_ones() as usize;
            }
        }
        None => {
            for slot in &mut out[..word.count_ones() as usize] {
                *slot = value(word.trailing_zeros() as u8);
                word &= word - 1;
            }
        }
    }
}
