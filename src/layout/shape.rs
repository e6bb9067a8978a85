//! Shapes, their limits, and broadcasting.

use smallvec::SmallVec;

use crate::error::{Error, Result};

pub type Shape = SmallVec<[usize; 4]>;

pub const MAX_DIMENSIONS: usize = 62;

/// Leaves room to count the bytes of the largest element type in an `isize`.
pub const MAX_ELEMENTS: usize = isize::MAX as usize / 32;

/// The number of elements.
#[inline]
pub fn checked_size(shape: &[usize]) -> Result<usize> {
    if shape.len() > MAX_DIMENSIONS {
        return Err(Error::TooManyDimensions { ndim: shape.len(), limit: MAX_DIMENSIONS }.into());
    }
    match shape.iter().fold(1usize, |size, &len| size.saturating_mul(len)) {
        size @ ..=MAX_ELEMENTS => Ok(size),
        usize::MAX => Err(Error::TooManyElements { shape: shape.to_vec() }.into()),
        _ => Err(Error::TooManyBytes { shape: shape.to_vec() }.into()),
    }
}

/// Quicker than `==` on so few lengths, since it makes no call.
#[inline(always)]
pub fn is_same_shape(left: &[usize], right: &[usize]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left == right)
}

pub fn broadcast_shapes(left: &[usize], right: &[usize]) -> Result<Shape> {
    let (longer, shorter) = if left.len() >= right.len() { (left, right) } else { (right, left) };
    let mut shape = Shape::from_slice(longer);
    for (len, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            return Err(Error::Broadcast { left: left.to_vec(), right: right.to_vec() }.into());
        }
    }
    Ok(shape)
}

/// An index below `len`, from one that counts from the end if it is negative.
#[inline]
pub fn resolve_index(index: i64, len: usize) -> Result<usize> {
    index_within(index, len).ok_or_else(|| Error::Index { index: index.into(), len }.into())
}

#[inline]
pub(super) fn index_within(index: i64, len: usize) -> Option<usize> {
    let resolved = if index < 0 { len.wrapping_add_signed(index as isize) } else { index as usize };
    (resolved < len).then_some(resolved)
}
