//! New layouts over the same elements.

use super::{Axes, Axis, AxisSet, Layout, OffsetList, Shape, checked_size};
use crate::error::{Error, Result};
use crate::memory::Scratch;
use crate::threads;

impl Layout {
    /// Builds a layout from each axis's length and step.
    #[inline]
    pub fn from_dimensions(
        offset: isize,
        dimensions: impl IntoIterator<Item = (usize, Axis)>,
    ) -> Result<Self> {
        let (mut shape, mut axes) = (Shape::new(), Axes::new());
        for (len, axis) in dimensions {
            shape.push(len);
            axes.push(axis);
        }
        Self::new(offset, shape, axes)
    }

    fn dimension(&self, axis: usize) -> (usize, Axis) {
        (self.shape[axis], self.axes[axis].clone())
    }

    /// The axes named in `order`, in that order. Any that is left out stays at its first index.
    pub fn permuted(&self, order: &[usize]) -> Result<Self> {
        let left_out = (0..self.ndim()).filter(|axis| !order.contains(axis) && self.shape[*axis] > 0);
        let offset = self.offset + left_out.map(|axis| self.axes[axis].offset(0)).sum::<isize>();
        Self::from_dimensions(offset, order.iter().map(|&axis| self.dimension(axis)))
    }

    /// Like [`Self::permuted`], and free if that would change nothing.
    #[inline]
    pub fn into_permuted(self, order: &[usize]) -> Result<Self> {
        if order.iter().copied().eq(0..self.ndim()) { Ok(self) } else { self.permuted(order) }
    }

    /// With a new axis of length `len` at `position`.
    pub fn with_axis(&self, position: usize, len: usize, axis: Axis) -> Result<Self> {
        let Self { offset, mut shape, mut axes, .. } = self.clone();
        shape.insert(position, len);
        axes.insert(position, axis);
        Self::new(offset, shape, axes)
    }

    /// With the indices `start`, `start + step` and so on along one axis; all `len` must be in range.
    pub fn sliced(&self, axis: usize, start: usize, step: isize, len: usize) -> Result<Self> {
        let (shift, sliced) = self.axes[axis].slice(start, step, len)?;
        let Self { offset, mut shape, mut axes, .. } = self.clone();
        (shape[axis], axes[axis]) = (len, sliced);
        Self::new(offset + shift, shape, axes)
    }

    /// The same layout, `bytes` further on.
    pub fn shifted(&self, bytes: isize) -> Self {
        Self { offset: self.offset.saturating_add(bytes), ..self.clone() }
    }

    pub fn reversed(&self, axes: AxisSet) -> Result<Self> {
        (0..self.ndim()).filter(|&axis| axes.contains(axis)).try_fold(self.clone(), |layout, axis| {
            let len = layout.shape[axis];
            let (shift, reversed) = match &layout.axes[axis] {
                Axis::Stride(stride) => (stride * (len.max(1) as isize - 1), Axis::Stride(-stride)),
                list => (0, Axis::List(OffsetList::from_fn(len, |index| list.offset(len - 1 - index))?)),
            };
            let mut layout = layout.shifted(shift);
            layout.axes[axis] = reversed;
            Ok(layout)
        })
    }

    /// Repeats axes of length one, and adds axes in front, to make `shape`.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        let mismatch = || Error::Broadcast { left: self.shape.to_vec(), right: shape.to_vec() };
        let added = shape.len().checked_sub(self.ndim()).ok_or_else(mismatch)?;
        let mut offset = self.offset;
        let mut axes = Axes::new();
        (0..added).for_each(|_| axes.push(Axis::Stride(0)));
        for ((len, axis), &wanted) in self.dimensions().zip(&shape[added..]) {
            if len == 1 {
                offset += axis.offset(0);
                axes.push(Axis::Stride(0));
            } else if len == wanted {
                axes.push(axis.clone());
            } else {
                return Err(mismatch());
            }
        }
        Self::new(offset, Shape::from_slice(shape), axes)
    }

    /// Undoes broadcasting: each axis that only repeats its first element gets length one.
    pub fn without_repeats(mut self) -> Self {
        for (len, axis) in self.shape.iter_mut().zip(&self.axes) {
            if *len > 1 && axis.stride() == Some(0) {
                self.size /= *len;
                *len = 1;
            }
        }
        self
    }

    /// The same elements in row-major order under another shape of the same size, if strides can do it.
    pub fn reshaped(&self, shape: &[usize], item: usize) -> Result<Option<Self>> {
        if checked_size(shape)? != self.size {
            return Err(Error::Argument(format!(
                "cannot reshape {:?} to {shape:?}: the sizes differ",
                self.shape
            )));
        }
        self.flat_stride(item).map(|stride| Self::ladder(self.offset, shape, stride)).transpose()
    }

    /// One axis over all elements: a stride where that is possible, and otherwise a list.
    pub fn flattened(&self, item: usize) -> Result<Self> {
        if self.ndim() == 1 {
            return Ok(self.clone());
        }
        if let Some(stride) = self.flat_stride(item) {
            return Self::ladder(self.offset, &[self.size], stride);
        }
        let mut offsets = Scratch::new(self.size)?;
        threads::for_each_chunk(&mut offsets, 4, |start, chunk| {
            chunk.iter_mut().zip(self.offsets_from(start)).for_each(|(slot, offset)| *slot = offset);
        })?;
        Self::from_list(0, offsets)
    }

    /// One axis whose elements lie at `offset` plus each of `offsets`.
    pub fn from_list(offset: isize, offsets: Scratch<isize>) -> Result<Self> {
        Self::from_dimensions(offset, [(offsets.len(), Axis::List(OffsetList::new(offsets)?))])
    }

    /// Replaces two different axes by their diagonal, which goes last and lies `above` the main one.
    pub fn diagonal(&self, rows: usize, columns: usize, above: i64) -> Result<Self> {
        let (first_row, first_column) = (above.min(0).unsigned_abs() as usize, above.max(0) as usize);
        let (height, width) = (self.shape[rows], self.shape[columns]);
        if above != 0 && (first_row >= height.max(1) || first_column >= width.max(1)) {
            return Err(Error::Argument(format!(
                "a matrix of shape [{height}, {width}] has no diagonal {above}"
            )));
        }
        let len = (height - first_row).min(width - first_column);
        let (down, across) = (&self.axes[rows], &self.axes[columns]);
        let offset = |index: usize| down.offset(first_row + index) + across.offset(first_column + index);
        let (shift, diagonal) = match (down, across) {
            (Axis::Stride(down), Axis::Stride(across)) => (offset(0), Axis::Stride(down + across)),
            _ => (0, Axis::List(OffsetList::from_fn(len, offset)?)),
        };
        let others = (0..self.ndim()).filter(|&axis| axis != rows && axis != columns);
        Self::from_dimensions(
            self.offset + shift,
            others.map(|axis| self.dimension(axis)).chain([(len, diagonal)]),
        )
    }

    /// Whether one stride steps through both `axis` and the one after it.
    pub fn can_merge(&self, axis: usize) -> bool {
        match (&self.axes[axis], &self.axes[axis + 1]) {
            (Axis::Stride(outer), Axis::Stride(inner)) => *outer == inner * self.shape[axis + 1] as isize,
            _ => false,
        }
    }

    /// Makes one axis of `axis` and the one after it, which [`Self::can_merge`] must allow.
    pub fn merge(&mut self, axis: usize) {
        assert!(self.can_merge(axis));
        let outer = self.shape.remove(axis);
        self.shape[axis] *= outer;
        self.axes.remove(axis);
    }
}
