//! Products of narrow integers in a wider type, with no wide copy of a large factor.

use bytemuck::{Pod, cast_slice};

use super::{dot_shape, multiply_stacks};
use crate::array::Array;
use crate::error::Result;
use crate::layout::checked_size;
use crate::memory::Scratch;
use crate::reductions::converted;
use crate::tuning::{SHORTEST_BYTE_DOT, WIDENED_SLAB};
use crate::types::DType;
use crate::{simd, threads};

/// So many products of two bytes cannot overflow 32 bits.
const LONGEST_BYTE_DOT: usize = 1 << 15;

/// The product of vectors or matrices, which has the given `shape`, if it is one of these.
#[inline]
pub fn multiply(left: &Array, right: &Array, dtype: DType, shape: &[usize]) -> Result<Option<Array>> {
    let (small, large) = if left.size() < right.size() { (left, right) } else { (right, left) };
    let is_narrow = large.dtype().integer_range().is_some() && large.dtype().size() < dtype.size();
    if !is_narrow || left.ndim().max(right.ndim()) > 2 {
        return Ok(None);
    }
    if let Some(product) = of_bytes(left, right, shape)? {
        return converted(product, dtype).map(Some);
    }
    // Each slab passes over all of the other factor.
    let has_slabs = large.size() > 4 * WIDENED_SLAB && large.size() / 16 > small.size();
    has_slabs.then(|| in_slabs(left, right, dtype, shape)).transpose()
}

/// The exact product as `Int32`, if both factors are bytes, and the larger has each of its lanes in one piece.
fn of_bytes(left: &Array, right: &Array, shape: &[usize]) -> Result<Option<Array>> {
    let (rows, columns) = (left, right.transposed()?);
    let depth = right.shape()[0];
    let large = if rows.size() < columns.size() { &columns } else { rows };
    let are_bytes =
        [left, right].iter().all(|factor| matches!(factor.dtype(), DType::Bit | DType::Int8 | DType::UInt8));
    if !(are_bytes && large.is_contiguous() && (SHORTEST_BYTE_DOT..=LONGEST_BYTE_DOT).contains(&depth)) {
        return Ok(None);
    }
    let dots = match (left.dtype(), right.dtype()) {
        (DType::Int8, DType::Int8) => dots::<i8, i8>,
        (DType::Int8, _) => dots::<i8, u8>,
        (_, DType::Int8) => dots::<u8, i8>,
        _ => dots::<u8, u8>,
    };
    let views = [rows.contiguous_view(left.dtype())?, columns.contiguous_view(right.dtype())?];
    let lanes = views.each_ref().map(|view| view.bytes().expect("the view is contiguous"));
    let mut product = Scratch::<i32>::new(checked_size(shape)?)?;
    threads::for_each_chunk(&mut product, depth / 8, |start, chunk| dots(lanes, depth, start, chunk))?;
    Array::from_elements(shape, product).map(Some)
}

/// The dot products of each of `rows` with each of `columns`, from number `start` on.
fn dots<L, R>([rows, columns]: [&[u8]; 2], depth: usize, start: usize, out: &mut [i32])
where
    L: Pod + Into<i32>,
    R: Pod + Into<i32>,
{
    let (rows, columns): (&[L], &[R]) = (cast_slice(rows), cast_slice(columns));
    let width = columns.len() / depth;
    let (mut row, mut column) = (start / width, start % width);
    simd::vectorized(
        #[inline(always)]
        || {
            for sum in out {
                let pairs = rows[row * depth..][..depth].iter().zip(&columns[column * depth..][..depth]);
                *sum = pairs.fold(0, |sum, (&x, &y)| sum + x.into() * y.into());
                (row, column) = if column + 1 < width { (row, column + 1) } else { (row + 1, 0) };
            }
        },
    );
}

/// Cuts the larger factor, a matrix, into slabs of its rows if it is on the left, and of its columns if not.
fn in_slabs(left: &Array, right: &Array, dtype: DType, shape: &[usize]) -> Result<Array> {
    let cuts_rows = left.size() > right.size();
    let (large, small, axis, product_axis) =
        if cuts_rows { (left, right, 0, 0) } else { (right, left, 1, shape.len() - 1) };
    let (small, product) = (converted(small.clone(), dtype)?, Array::zeros(dtype, shape)?);
    let (len, slab_len) = (large.shape()[axis], (WIDENED_SLAB / right.shape()[0]).max(1));
    for start in (0..len).step_by(slab_len) {
        let places = start..len.min(start + slab_len);
        let slab = large.cut(axis, places.clone())?;
        let factors @ [left, right] = if cuts_rows { [&slab, &small] } else { [&small, &slab] };
        let part = multiply_stacks(factors, dtype, &[], &dot_shape(left.shape(), right.shape())?)?;
        product.cut(product_axis, places)?.store_array(&part)?;
        threads::checkpoint()?;
    }
    Ok(product)
}
