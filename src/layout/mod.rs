//! Where each element of an array lies: a shape, and for each axis a stride or a list of offsets.

mod axes;
mod list;
mod offsets;
mod parts;
pub mod range;
mod rearrange;
mod recent;
mod shape;

use std::ops::Range;

use smallvec::SmallVec;

pub use axes::{AxisSet, resolve_axis};
pub use list::{OffsetList, WeakOffsetList};
pub use offsets::{Offsets, advance};
pub use parts::Dimensions;
pub use shape::{
    MAX_DIMENSIONS, MAX_ELEMENTS, Shape, broadcast_shapes, checked_size, is_same_shape, resolve_index,
};

use crate::error::Result;
use crate::memory::Shared;
use parts::Parts;
use shape::index_within;

pub type Axes = SmallVec<[Axis; 4]>;

/// How far each index along one axis moves, in bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum Axis {
    Stride(isize),
    List(OffsetList),
}

impl Axis {
    #[inline]
    pub fn offset(&self, index: usize) -> isize {
        match self {
            Self::Stride(stride) => stride * index as isize,
            Self::List(list) => list.offsets()[index],
        }
    }

    #[inline]
    pub fn stride(&self) -> Option<isize> {
        if let Self::Stride(stride) = self { Some(*stride) } else { None }
    }

    /// Whether an axis of length `len` only repeats its first element.
    #[inline]
    fn repeats(&self, len: usize) -> bool {
        len > 1 && self.stride() == Some(0)
    }

    /// The indices `start`, `start + step` and so on, as an offset and an axis of length `len`.
    #[inline(always)]
    pub fn slice(&self, start: usize, step: isize, len: usize) -> Result<(isize, Self)> {
        Ok(match self {
            Self::Stride(stride) if len == 0 => (0, Self::Stride(*stride)),
            Self::Stride(stride) => (self.offset(start), Self::Stride(stride.checked_mul(step).unwrap_or(0))),
            Self::List(list) => (0, Self::List(list.sliced(start, step, len)?)),
        })
    }
}

/// Whether elements of `item` bytes can be borrowed at `offset`. Only the fields of a record may not be.
#[inline]
pub fn is_aligned(offset: isize, item: usize) -> bool {
    offset.trailing_zeros() >= item.trailing_zeros().min(align_of::<u64>().trailing_zeros())
}

/// All but the offset is immutable and shared, so that arrays are cheap to clone, and results and rows can
/// reuse the layouts of others.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    offset: isize,
    parts: Shared<Parts>,
}

impl Layout {
    #[inline(always)]
    pub fn build(offset: isize, add_axes: impl FnOnce(&mut Dimensions) -> Result<()>) -> Result<Self> {
        let mut dimensions = Dimensions::default();
        add_axes(&mut dimensions)?;
        dimensions.finish(offset)
    }

    /// A layout of each length and stride.
    #[inline]
    pub fn strided(offset: isize, dimensions: &[(usize, isize)]) -> Result<Self> {
        Ok(Self { offset, parts: recent::strided(dimensions)? })
    }

    pub fn new(offset: isize, shape: Shape, axes: Axes) -> Result<Self> {
        assert!(axes.len() == shape.len(), "axes do not match the shape");
        Self::from_dimensions(offset, shape.into_iter().zip(axes))
    }

    /// A row-major layout of elements of `item` bytes. With an `item` of 1 its offsets are flat positions.
    #[inline]
    pub fn contiguous(shape: &[usize], item: usize) -> Result<Self> {
        Self::row_major(0, shape, item as isize)
    }

    /// A row-major layout whose elements are `stride` bytes apart.
    #[inline]
    pub fn row_major(offset: isize, shape: &[usize], stride: isize) -> Result<Self> {
        Ok(Self { offset, parts: recent::row_major(shape, stride)? })
    }

    /// The same layout, `bytes` further on.
    #[inline]
    pub fn into_shifted(self, bytes: isize) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    #[inline]
    pub fn offset(&self) -> isize {
        self.offset
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.parts.shape
    }

    #[inline]
    pub fn axes(&self) -> &[Axis] {
        &self.parts.axes
    }

    #[inline]
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.parts.size
    }

    /// Each axis with its length, outermost first.
    #[inline]
    pub fn dimensions(&self) -> impl DoubleEndedIterator<Item = (usize, &Axis)> + ExactSizeIterator {
        self.parts.dimensions()
    }

    /// Whether no axis is a list.
    #[inline]
    pub fn is_strided(&self) -> bool {
        self.parts.is_strided
    }

    /// The one stride that steps through all elements in row-major order, if there is one.
    /// Any stride serves for fewer than two elements, and `item` is given then.
    #[inline]
    pub fn flat_stride(&self, item: usize) -> Option<isize> {
        self.parts.flat_stride.map(|stride| if self.size() < 2 { item as isize } else { stride })
    }

    #[inline]
    pub fn is_contiguous(&self, item: usize) -> bool {
        self.flat_stride(item) == Some(item as isize)
    }

    /// Whether the strides are those of a new array, also on axes of length one, where any would serve.
    #[inline(always)]
    pub fn has_row_major_strides(&self, item: usize) -> bool {
        self.parts.has_row_major_strides(item as isize)
    }

    /// The bytes that the elements take, if they lie aligned and side by side in row-major order.
    #[inline(always)]
    pub fn contiguous_bytes(&self, item: usize) -> Option<Range<usize>> {
        let start = self.offset() as usize;
        if self.size() == 0 {
            Some(0..0)
        } else {
            (is_aligned(self.offset(), item) && self.is_contiguous(item))
                .then(|| start..start + self.size() * item)
        }
    }

    /// Bounds on the offsets of a layout that is not empty, unless they overflow.
    #[inline]
    pub fn span(&self) -> Option<(isize, isize)> {
        let (low, high) = self.parts.span?;
        self.offset.checked_add(low).zip(self.offset.checked_add(high))
    }

    /// Like [`Self::span`], counted from the layout's own offset. Bounds that overflow are too wide for any view.
    pub fn reach(&self) -> (isize, isize) {
        self.parts.span.unwrap_or((isize::MIN, isize::MAX))
    }

    /// False if two indices may name the same element.
    #[inline]
    pub fn is_one_to_one(&self) -> bool {
        let may_repeat = |axis: &Axis| matches!(axis, Axis::List(list) if !list.is_monotonic());
        !self.parts.has_repeats && (self.is_strided() || !self.axes().iter().any(may_repeat))
    }

    #[inline]
    pub fn offset_at(&self, index: &[usize]) -> isize {
        self.offset() + self.axes().iter().zip(index).map(|(axis, &index)| axis.offset(index)).sum::<isize>()
    }

    /// The offset of one element, from an index for each axis or a single flat position. Negative ones count
    /// from the end.
    #[inline(always)]
    pub fn offset_of(&self, indices: &[i64]) -> Option<isize> {
        if indices.len() != self.ndim() {
            let &[position] = indices else { return None };
            return Some(self.offset_at_flat(index_within(position, self.size())?));
        }
        let mut offset = self.offset();
        for (&index, (len, axis)) in indices.iter().zip(self.dimensions()) {
            offset += axis.offset(index_within(index, len)?);
        }
        Some(offset)
    }

    /// The offset of the element at a row-major position below `size`.
    #[inline]
    pub fn offset_at_flat(&self, mut position: usize) -> isize {
        let mut offset = self.offset();
        for (len, axis) in self.dimensions().skip(1).rev() {
            offset += axis.offset(position % len);
            position /= len;
        }
        offset + self.axes().first().map_or(0, |outermost| outermost.offset(position))
    }

    /// The axes from the one that moves furthest in memory to the one that moves least.
    pub fn memory_order(&self) -> Shape {
        let mut order: Shape = (0..self.ndim()).collect();
        // A list or a broadcast axis says nothing about order, so such layouts keep their own.
        if self.dimensions().all(|(len, axis)| len == 1 || axis.stride().is_some_and(|stride| stride != 0)) {
            order.sort_by_key(|&axis| std::cmp::Reverse(self.axes()[axis].stride().map(isize::unsigned_abs)));
            // A sliding window and its places move alike, and the longer of the two makes the better inner loop.
            if let [.., outer, inner] = &mut order[..]
                && self.axes()[*outer].stride() == self.axes()[*inner].stride()
                && (2..self.shape()[*outer]).contains(&self.shape()[*inner])
            {
                std::mem::swap(outer, inner);
            }
        }
        order
    }
}
