//! Kernels that move elements without looking at their values.

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u16x32, u32x16, u64x8};

use super::loops::{Io, map, zip};
use crate::memory::Lookahead;
use crate::simd;
use crate::types::{Word, with_word};

/// Copies a run of bytes. For runs of a tile's length the C library picks a string instruction, which some
/// processors run at half the speed of a loop when the source is not in cache.
#[inline]
pub fn copy(values: &[u8], out: &mut [u8]) {
    const GROUP: usize = 128;
    if values.len() < 16 * GROUP {
        return out.copy_from_slice(values);
    }
    let ((sources, rest), (groups, tail)) = (values.as_chunks::<GROUP>(), out.as_chunks_mut::<GROUP>());
    simd::vectorized(
        #[inline(always)]
        move || {
            for (group, source) in groups.iter_mut().zip(sources) {
                // The destination is often new memory, which is not in cache.
                Lookahead::Straight.fetch(group.as_ptr(), GROUP);
                *group = *source;
                // Keeps the compiler from turning the loop back into that call.
                std::hint::black_box(());
            }
        },
    );
    tail.copy_from_slice(rest);
}

/// Copies rows of `width` bytes, which lie side by side, to places in `out` that are `pitch` bytes apart.
pub fn copy_rows(values: &[u8], width: usize, out: &mut [u8], pitch: usize) {
    /// Inlined with a known width, a row takes no call.
    #[inline(always)]
    fn copy_each(values: &[u8], width: usize, out: &mut [u8], pitch: usize) {
        for (number, row) in values.chunks_exact(width).enumerate() {
            copy(row, &mut out[number * pitch..][..width]);
        }
    }
    match width {
        4 => copy_each(values, 4, out, pitch),
        8 => copy_each(values, 8, out, pitch),
        16 => copy_each(values, 16, out, pitch),
        _ => copy_each(values, width, out, pitch),
    }
}

/// Repeats `element` all over `out`.
pub fn fill(element: &[u8], out: &mut [u8]) {
    with_word!(element.len(), T => fill_words::<T>(pod_read_unaligned(element), cast_slice_mut(out)));
}

fn fill_words<T: Word>(word: T, out: &mut [T]) {
    simd::vectorized(
        #[inline(always)]
        || out.fill(word),
    );
}

pub(super) fn swap_bytes(size: usize, io: Io) -> bool {
    match size {
        1 => io.map_each(u8::swap_bytes),
        2 => io.map(u16::swap_bytes),
        4 => io.map(u32::swap_bytes),
        _ => io.map(u64::swap_bytes),
    }
}

pub(super) fn select(size: usize, mask: &[u8], io: Io) -> bool {
    with_word!(size, T => select_words::<T>(mask, cast_slice(io.a), cast_slice(io.b), cast_slice_mut(io.out)));
    true
}

fn select_words<T: Word>(mask: &[u8], set: &[T], clear: &[T], out: &mut [T]) {
    if let &[bit] = mask {
        return match if bit != 0 { set } else { clear } {
            &[word] => fill_words(word, out),
            words => out.copy_from_slice(words),
        };
    }
    let pick = |bit: u8, x: T, y: T| std::hint::select_unpredictable(bit != 0, x, y);
    simd::vectorized(
        #[inline(always)]
        || match (set, clear) {
            (&[x], &[y]) => map(mask, out, |bit| pick(bit, x, y)),
            (&[x], _) => zip(mask, clear, out, |bit, y| pick(bit, x, y)),
            (_, &[y]) => zip(mask, set, out, |bit, x| pick(bit, x, y)),
            _ => {
                for (((result, &bit), &x), &y) in out.iter_mut().zip(mask).zip(set).zip(clear) {
                    *result = pick(bit, x, y);
                }
            }
        },
    );
}

/// Copies the first, third, fifth and so on of `values`, which ends with the last of them.
pub fn every_other<T: Word>(values: &[T], out: &mut [T]) {
    let done = dispatch!(simd::level(), simd => match size_of::<T>() {
        1 => unzip::<_, u8x64<_>>(simd, cast_slice(values), cast_slice_mut(out)),
        2 => unzip::<_, u16x32<_>>(simd, cast_slice(values), cast_slice_mut(out)),
        4 => unzip::<_, u32x16<_>>(simd, cast_slice(values), cast_slice_mut(out)),
        8 => unzip::<_, u64x8<_>>(simd, cast_slice(values), cast_slice_mut(out)),
        _ => 0,
    });
    for (index, slot) in out.iter_mut().enumerate().skip(done) {
        *slot = values[2 * index];
    }
}

/// Does as much of [`every_other`] as fills vectors, and gives the number of elements written.
#[inline(always)]
fn unzip<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], out: &mut [V::Element]) -> usize {
    for (pair, out) in values.chunks_exact(2 * V::LEN).zip(out.chunks_exact_mut(V::LEN)) {
        Lookahead::Straight.fetch(pair.as_ptr().cast(), size_of_val(pair));
        let (low, high) = pair.split_at(V::LEN);
        V::from_slice(simd, low).unzip_low(V::from_slice(simd, high)).store_slice(out);
    }
    values.len() / (2 * V::LEN) * V::LEN
}
