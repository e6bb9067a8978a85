//! New layouts over the same elements.

use super::{Axis, AxisSet, Layout, OffsetList, checked_size, is_same_shape};
use crate::error::{Error, Result};
use crate::memory::Scratch;
use crate::threads;

impl Layout {
    /// Builds a layout from each axis's length and step.
    #[inline(always)]
    pub fn from_dimensions(
        offset: isize,
        dimensions: impl IntoIterator<Item = (usize, Axis)>,
    ) -> Result<Self> {
        Self::build(offset, |own| {
            for (len, axis) in dimensions {
                own.push(len, &axis);
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn dimension(&self, axis: usize) -> (usize, Axis) {
        (self.shape()[axis], self.axes()[axis].clone())
    }

    /// The axes named in `order`, in that order. Any that is left out stays at its first index.
    pub fn permuted(&self, order: &[usize]) -> Result<Self> {
        let named = order.iter().copied().fold(AxisSet::NONE, AxisSet::with);
        let left_out = (0..self.ndim()).filter(|&axis| !named.contains(axis) && self.shape()[axis] > 0);
        let offset = self.offset() + left_out.map(|axis| self.axes()[axis].offset(0)).sum::<isize>();
        Self::from_dimensions(offset, order.iter().map(|&axis| self.dimension(axis)))
    }

    /// With the axes in reverse order.
    pub fn transposed(&self) -> Result<Self> {
        Self::from_dimensions(self.offset(), self.dimensions().rev().map(|(len, axis)| (len, axis.clone())))
    }

    /// Like [`Self::permuted`], and free if that would change nothing.
    #[inline]
    pub fn into_permuted(self, order: &[usize]) -> Result<Self> {
        if order.iter().copied().eq(0..self.ndim()) { Ok(self) } else { self.permuted(order) }
    }

    /// With a new axis of length `len` at `position`.
    pub fn with_axis(&self, position: usize, len: usize, axis: Axis) -> Result<Self> {
        Self::build(self.offset(), |dimensions| {
            self.dimensions().take(position).for_each(|(len, before)| dimensions.push(len, before));
            dimensions.push(len, &axis);
            self.dimensions().skip(position).for_each(|(len, after)| dimensions.push(len, after));
            Ok(())
        })
    }

    /// With the indices `start`, `start + step` and so on along one axis; all `len` must be in range.
    pub fn sliced(&self, axis: usize, start: usize, step: isize, len: usize) -> Result<Self> {
        let (shift, sliced) = self.axes()[axis].slice(start, step, len)?;
        let dimension = |number| if number == axis { (len, sliced.clone()) } else { self.dimension(number) };
        Self::from_dimensions(self.offset() + shift, (0..self.ndim()).map(dimension))
    }

    /// The same layout, `bytes` further on.
    pub fn shifted(&self, bytes: isize) -> Self {
        self.clone().into_shifted(bytes)
    }

    pub fn reversed(&self, chosen: AxisSet) -> Result<Self> {
        let mut shift = 0isize;
        let reversed = Self::build(self.offset(), |dimensions| {
            for (number, (len, axis)) in self.dimensions().enumerate() {
                let last = len.saturating_sub(1);
                let axis = match axis {
                    _ if !chosen.contains(number) => axis.clone(),
                    Axis::Stride(stride) => {
                        shift = shift.wrapping_add(axis.offset(last));
                        Axis::Stride(stride.wrapping_neg())
                    }
                    Axis::List(list) => Axis::List(list.sliced(last, -1, len)?),
                };
                dimensions.push(len, &axis);
            }
            Ok(())
        })?;
        Ok(reversed.into_shifted(shift))
    }

    /// Repeats axes of length one, and adds axes in front, to make `shape`.
    #[inline]
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        let has_no_single_list = self.is_strided() || !shape.contains(&1);
        if is_same_shape(self.shape(), shape) && has_no_single_list {
            Ok(self.clone())
        } else {
            self.repeated_to(shape)
        }
    }

    /// A list of one offset becomes a part of the layout's own.
    fn repeated_to(&self, shape: &[usize]) -> Result<Self> {
        let mismatch = || Error::Broadcast { left: self.shape().to_vec(), right: shape.to_vec() };
        let added = shape.len().checked_sub(self.ndim()).ok_or_else(mismatch)?;
        let shift: isize =
            self.dimensions().filter(|&(len, _)| len == 1).map(|(_, axis)| axis.offset(0)).sum();
        Self::build(self.offset().wrapping_add(shift), |dimensions| {
            shape[..added].iter().for_each(|&len| dimensions.push(len, &Axis::Stride(0)));
            for ((len, axis), &wanted) in self.dimensions().zip(&shape[added..]) {
                if len == 1 {
                    dimensions.push(wanted, &Axis::Stride(0));
                } else if len == wanted {
                    dimensions.push(len, axis);
                } else {
                    return Err(mismatch().into());
                }
            }
            Ok(())
        })
    }

    /// Undoes broadcasting: each axis that only repeats its first element gets length one.
    #[inline]
    pub fn without_repeats(&self) -> Result<Self> {
        if self.parts.has_repeats { self.shrunk() } else { Ok(self.clone()) }
    }

    fn shrunk(&self) -> Result<Self> {
        let shrink = |(len, axis): (usize, &Axis)| (if axis.repeats(len) { 1 } else { len }, axis.clone());
        Self::from_dimensions(self.offset(), self.dimensions().map(shrink))
    }

    /// The same elements in row-major order under another shape of the same size, if strides can do it.
    pub fn reshaped(&self, shape: &[usize], item: usize) -> Result<Option<Self>> {
        if checked_size(shape)? != self.size() {
            return Err(Error::Argument(format!(
                "cannot reshape {:?} to {shape:?}: the sizes differ",
                self.shape()
            ))
            .into());
        }
        // The strides of a vast empty layout may have overflowed, and any serve it.
        let stride = if self.size() == 0 { Some(item as isize) } else { self.flat_stride(item) };
        stride.map(|stride| Self::row_major(self.offset(), shape, stride)).transpose()
    }

    /// One axis over all elements: a stride where that is possible, and otherwise a list.
    pub fn flattened(&self, item: usize) -> Result<Self> {
        if self.ndim() == 1 {
            return Ok(self.clone());
        }
        if let Some(stride) = self.flat_stride(item) {
            return Self::row_major(self.offset(), &[self.size()], stride);
        }
        let mut offsets = Scratch::new(self.size())?;
        threads::for_each_chunk(&mut offsets, 4, |start, chunk| {
            chunk.iter_mut().zip(self.offsets_from(start)).for_each(|(slot, offset)| *slot = offset);
        })?;
        Self::from_list(0, OffsetList::new(offsets)?)
    }

    /// One axis alone.
    pub fn of_axis(len: usize, axis: &Axis) -> Result<Self> {
        Self::from_dimensions(0, [(len, axis.clone())])
    }

    /// One axis whose elements lie at `offset` plus each of `offsets`.
    pub fn from_list(offset: isize, offsets: OffsetList) -> Result<Self> {
        Self::from_dimensions(offset, [(offsets.len(), Axis::List(offsets))])
    }

    /// Replaces two different axes by their diagonal, which goes last and lies `above` the main one.
    pub fn diagonal(&self, rows: usize, columns: usize, above: i64) -> Result<Self> {
        let (first_row, first_column) = (above.min(0).unsigned_abs() as usize, above.max(0) as usize);
        let (height, width) = (self.shape()[rows], self.shape()[columns]);
        if above != 0 && (first_row >= height.max(1) || first_column >= width.max(1)) {
            return Err(Error::Argument(format!(
                "a matrix of shape [{height}, {width}] has no diagonal {above}"
            ))
            .into());
        }
        let len = (height - first_row).min(width - first_column);
        let (down, across) = (&self.axes()[rows], &self.axes()[columns]);
        let offset = |index: usize| down.offset(first_row + index) + across.offset(first_column + index);
        let (shift, diagonal) = match (down, across) {
            (Axis::Stride(down), Axis::Stride(across)) => (offset(0), Axis::Stride(down + across)),
            _ => (0, Axis::List(OffsetList::from_fn(len, offset)?)),
        };
        let others = (0..self.ndim()).filter(|&axis| axis != rows && axis != columns);
        Self::from_dimensions(
            self.offset() + shift,
            others.map(|axis| self.dimension(axis)).chain([(len, diagonal)]),
        )
    }

    /// Whether one stride steps through both `axis` and the one after it.
    pub fn can_merge(&self, axis: usize) -> bool {
        match (&self.axes()[axis], &self.axes()[axis + 1]) {
            (Axis::Stride(outer), Axis::Stride(inner)) => *outer == inner * self.shape()[axis + 1] as isize,
            _ => false,
        }
    }

    /// Makes one axis of each of `merges`, innermost first, and the axis after it. [`Self::can_merge`] must
    /// allow them all.
    pub fn merged(self, merges: &[usize]) -> Result<Self> {
        if merges.is_empty() {
            return Ok(self);
        }
        Self::build(self.offset(), |dimensions| {
            let mut outer = 1;
            for (number, (len, axis)) in self.dimensions().enumerate() {
                outer *= len;
                if !merges.contains(&number) {
                    dimensions.push(std::mem::replace(&mut outer, 1), axis);
                }
            }
            Ok(())
        })
    }
}
