//! Turning a matrix, so that its columns become rows.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x8, u32x8, u64x8};

use super::streaming::{PREFETCH_DISTANCE, prefetch};
use crate::simd;
use crate::types::Word;

/// The side of the squares that are turned in registers.
const SIDE: usize = 8;

/// Writes the columns of a matrix as the rows of `out`. The matrix has `columns` elements in each row,
/// and its rows start `pitch` elements apart.
pub fn transpose<T: Word>(matrix: &[T], columns: usize, pitch: usize, out: &mut [T]) {
    match (columns, pitch) {
        (2, 2) => deinterleave::<T, 2>(matrix, out),
        (3, 3) => deinterleave::<T, 3>(matrix, out),
        (4, 4) => deinterleave::<T, 4>(matrix, out),
        (8, 8) if size_of::<T>() == 1 => deinterleave::<T, 8>(matrix, out),
        _ => {
            let done = dispatch!(simd::level(), simd => match size_of::<T>() {
                2 => in_squares::<_, u16x8<_>>(simd, cast_slice(matrix), columns, pitch, cast_slice_mut(out)),
                4 => in_squares::<_, u32x8<_>>(simd, cast_slice(matrix), columns, pitch, cast_slice_mut(out)),
                8 => in_squares::<_, u64x8<_>>(simd, cast_slice(matrix), columns, pitch, cast_slice_mut(out)),
                _ => 0,
            });
            in_bands(matrix, done, columns, pitch, out);
        }
    }
}

/// With the width known, the compiler turns the strided reads into shuffles.
#[inline(never)]
fn deinterleave<T: Word, const COLUMNS: usize>(matrix: &[T], out: &mut [T]) {
    let (rows, _) = matrix.as_chunks::<COLUMNS>();
    let mut columns = out.chunks_exact_mut(rows.len());
    let columns: [&mut [T]; COLUMNS] = std::array::from_fn(|_| columns.next().unwrap_or_default());
    simd::vectorized(
        #[inline(always)]
        move || {
            let mut columns = columns.map(|column| &mut column[..rows.len()]);
            for (index, row) in rows.iter().enumerate() {
                for (column, &word) in columns.iter_mut().zip(row) {
                    column[index] = word;
                }
            }
        },
    );
}

/// Turns as many of the first rows as fill squares, and gives their number.
#[inline(always)]
fn in_squares<S: Simd, V: SimdBase<S, Element: Pod>>(
    simd: S,
    matrix: &[V::Element],
    columns: usize,
    pitch: usize,
    out: &mut [V::Element],
) -> usize {
    let rows = out.len() / columns;
    // A square is wider than a short row, and reads on into whatever follows it.
    let reach = (SIDE - 1) * pitch + columns.max(SIDE);
    let ahead = (4 * SIDE * pitch).max(PREFETCH_DISTANCE / size_of::<V::Element>());
    let mut first = 0;
    while first + SIDE <= rows && first * pitch + reach <= matrix.len() {
        for column in (0..columns).step_by(SIDE) {
            // The last square overlaps the one before it.
            let column = column.min(columns.saturating_sub(SIDE));
            let mut square = [V::splat(simd, bytemuck::Zeroable::zeroed()); SIDE];
            for (row, vector) in (first..).zip(&mut square) {
                let values = &matrix[row * pitch + column..][..SIDE];
                prefetch(values.as_ptr().wrapping_add(ahead).cast(), 1);
                *vector = V::from_slice(simd, values);
            }
            for (offset, vector) in shuffled(shuffled(shuffled(square))).iter().enumerate() {
                if offset < columns {
                    vector.store_slice(&mut out[(column + offset) * rows + first..][..SIDE]);
                }
            }
        }
        first += SIDE;
    }
    first
}

/// Interleaves the two halves of a square. Done three times, that exchanges rows and columns.
#[inline(always)]
fn shuffled<S: Simd, V: SimdBase<S>>(square: [V; SIDE]) -> [V; SIDE] {
    let mut result = square;
    for row in 0..SIDE / 2 {
        (result[2 * row], result[2 * row + 1]) = square[row].interleave(square[row + SIDE / 2]);
    }
    result
}

/// Turns the rows after the first `done`, a band at a time, so that each of their cache lines is used up
/// while it is at hand.
fn in_bands<T: Word>(matrix: &[T], done: usize, columns: usize, pitch: usize, out: &mut [T]) {
    let rows = out.len() / columns;
    let row = |index: usize| &matrix[index * pitch..][..columns];
    let banded = rows - rows % SIDE;
    for first in (done..banded).step_by(SIDE) {
        let band: [&[T]; SIDE] = std::array::from_fn(|index| row(first + index));
        for column in 0..columns {
            out[column * rows + first..][..SIDE].copy_from_slice(&band.map(|row| row[column]));
        }
    }
    for index in banded..rows {
        for (column, &word) in row(index).iter().enumerate() {
            out[column * rows + index] = word;
        }
    }
}
