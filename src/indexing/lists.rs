//! Lists of indices, checked and turned into private lists of offsets.

use std::sync::OnceLock;

use super::offsets::add_in_place;
use super::{Subscript, masks, on_device};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{Axis, Layout, OffsetList};
use crate::memory::Scratch;
use crate::types::{DType, Kind};
use crate::{kernels, simd, threads};

/// The offsets within `covered`, from its own, of the row-major positions that `list` has.
pub(super) fn offsets_at(list: &Array, covered: &Layout) -> Result<Scratch<isize>> {
    let source_type = if list.dtype().is_integer() { list.dtype() } else { DType::Int64 };
    let view = list.contiguous_view(source_type)?;
    let source = view.bytes().unwrap_or_default();
    // An unsigned index that reads as negative is a huge one, and must not count from the end.
    let (len, is_unsigned) = (covered.size(), source_type.kind() == Kind::Unsigned);
    let from_end = if is_unsigned { 0 } else { len as isize };

    let mut offsets = Scratch::<isize>::new(list.size())?;
    let stray = OnceLock::new();
    threads::for_each_chunk(&mut offsets, 4, |start, chunk| {
        let indices = &source[start * source_type.size()..][..chunk.len() * source_type.size()];
        kernels::convert(source_type, DType::Int64, indices, bytemuck::cast_slice_mut(chunk));
        match first_stray(chunk, from_end, len) {
            Some(index) => _ = stray.set(index),
            None => to_offsets(chunk, covered),
        }
    })?;
    match stray.into_inner() {
        Some(index) if is_unsigned => Err(Error::Index { index: index as u64 as i128, len }.into()),
        Some(index) => Err(Error::Index { index: index as i128, len }.into()),
        None => Ok(offsets),
    }
}

/// The first index that is not from `-from_end` to below `len`.
fn first_stray(indices: &[isize], from_end: isize, len: usize) -> Option<isize> {
    let is_stray = move |index: &isize| index.wrapping_add(from_end) as usize >= len + from_end as usize;
    let has_stray = simd::vectorized(
        #[inline(always)]
        || indices.iter().fold(false, |has_stray, index| has_stray | is_stray(index)),
    );
    if has_stray { indices.iter().copied().find(is_stray) } else { None }
}

/// Turns row-major positions, which are in range and count from the end if negative, into offsets within `covered`.
pub(super) fn to_offsets(positions: &mut [isize], covered: &Layout) {
    let len = covered.size() as isize;
    let resolve = move |position: isize| if position < 0 { position + len } else { position };
    let Some(stride) = covered.flat_stride(0) else {
        return replace_each(positions, |position| {
            covered.offset_at_flat(resolve(position) as usize) - covered.offset()
        });
    };
    simd::vectorized(
        #[inline(always)]
        move || match stride {
            // Few processors multiply vectors of so wide integers quickly.
            1.. if stride.count_ones() == 1 => {
                replace_each(positions, |position| resolve(position) << stride.trailing_zeros());
            }
            _ => replace_each(positions, |position| resolve(position) * stride),
        },
    );
}

#[inline(always)]
fn replace_each(values: &mut [isize], replacement: impl Fn(isize) -> isize) {
    for value in values {
        *value = replacement(*value);
    }
}

fn require_one_dimension(list: &Array) -> Result<()> {
    if list.ndim() == 1 {
        return Ok(());
    }
    Err(Error::Subscripts(format!("a list of indices must have one dimension, not shape {:?}", list.shape()))
        .into())
}

/// The offsets that a list or mask picks along one axis.
pub(super) fn offsets_along(list: &Array, len: usize, axis: &Axis) -> Result<OffsetList> {
    require_one_dimension(list)?;
    let is_mask = list.dtype() == DType::Bit;
    if is_mask && list.size() != len {
        return Err(Error::Subscripts(format!(
            "a mask of {} elements for an axis of length {len}",
            list.size()
        ))
        .into());
    }
    pick(list, &Layout::of_axis(len, axis)?)
}

/// The offsets within `covered` that a mask of its size, or a list of row-major positions, picks.
fn pick(list: &Array, covered: &Layout) -> Result<OffsetList> {
    if on_device::takes(list, covered) {
        on_device::pick(list, covered)
    } else if list.dtype() == DType::Bit {
        masks::offsets_where(list, covered)
    } else {
        OffsetList::within(offsets_at(list, covered)?, covered.reach())
    }
}

/// A list or mask as the only subscript. As in Numo, a list of several dimensions gives a copy of its shape.
pub(super) fn at_list(array: &Array, list: &Array) -> Result<Array> {
    if list.dtype() == DType::Bit {
        return masks::masked(array, list);
    }
    if list.ndim() == 0 {
        require_one_dimension(list)?;
    }
    let view = at_flat_list(array, list)?;
    if list.ndim() == 1 { Ok(view) } else { view.copy()?.reshaped(list.shape()) }
}

/// A one-dimensional view of the elements that a mask of the same size, or a list of row-major positions, picks.
pub(super) fn at_flat_list(array: &Array, list: &Array) -> Result<Array> {
    Ok(array.with_layout(Layout::from_list(array.layout().offset(), pick(list, array.layout())?)?))
}

/// A one-dimensional view of the points whose indices along each axis are given by a list or range.
pub fn at_points(array: &Array, subscripts: &[Subscript]) -> Result<Array> {
    if subscripts.len() != array.ndim() || subscripts.is_empty() {
        return Err(Error::Argument(format!(
            "{} lists of indices for {} dimensions",
            subscripts.len(),
            array.ndim()
        ))
        .into());
    }
    let along_axes = subscripts.iter().zip(array.layout().dimensions()).rev();
    let sums = add_in_place(along_axes.map(|(subscript, (len, axis))| point_offsets(subscript, len, axis)))?;
    Ok(array.with_layout(Layout::from_list(
        array.layout().offset(),
        OffsetList::within(sums, array.layout().reach())?,
    )?))
}

fn point_offsets(subscript: &Subscript, len: usize, axis: &Axis) -> Result<Scratch<isize>> {
    match subscript {
        Subscript::List(list) => {
            require_one_dimension(list)?;
            offsets_at(list, &Layout::of_axis(len, axis)?)
        }
        Subscript::Range(range) => {
            let steps = range.within(len)?;
            let mut offsets = Scratch::new(steps.count)?;
            offsets.iter_mut().zip(steps.indices()).for_each(|(slot, index)| *slot = axis.offset(index));
            Ok(offsets)
        }
        _ => Err(Error::Subscripts("points are given by lists or ranges of indices".into()).into()),
    }
}
