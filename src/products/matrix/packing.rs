//! Copies of parts of a factor, laid out as a kernel wants them.

use bytemuck::Pod;

use super::views::Matrix;
use crate::kernels::transpose;
use crate::memory::{CACHE_LINE, Lookahead, prefetch};

/// How many rows ahead of the one that is copied memory is asked for.
const ROWS_AHEAD: isize = 8;

/// Writes the elements to the start of `out`, in row-major order.
#[inline(always)]
pub fn copy_rows<T: Pod + Send + Sync>(matrix: Matrix<T>, out: &mut [T]) {
    let outline = matrix.outline();
    let out = &mut out[..outline.rows * outline.columns];
    if outline.has_contiguous_rows() {
        for (row, out) in out.chunks_exact_mut(outline.columns).enumerate() {
            let row = matrix.row(row);
            prefetch(row.as_ptr().wrapping_offset(ROWS_AHEAD * outline.row_stride).cast(), size_of_val(row));
            out.copy_from_slice(row);
        }
    } else if outline.has_contiguous_columns() && outline.column_stride >= outline.rows as isize {
        let pitch = outline.column_stride as usize;
        let columns = &matrix.data_from_row(0)[..(outline.columns - 1) * pitch + outline.rows];
        transpose(columns, outline.rows, pitch, out, Lookahead::Straight);
    } else {
        for (row, out) in out.chunks_exact_mut(outline.columns).enumerate() {
            out.iter_mut().enumerate().for_each(|(column, out)| *out = matrix.at(row, column));
        }
    }
}

/// How much room [`aligned`] needs.
pub fn words_for<T>(len: usize) -> usize {
    (len * size_of::<T>() + CACHE_LINE).div_ceil(size_of::<u64>())
}

/// The `len` elements of `room` from the start of a cache line on. It grows if it has to.
pub fn aligned<T: Pod>(room: &mut Vec<u64>, len: usize) -> &mut [T] {
    if room.len() < words_for::<T>(len) {
        room.resize(words_for::<T>(len), 0);
    }
    let skipped = room.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
    &mut bytemuck::cast_slice_mut(&mut room[skipped..])[..len]
}
