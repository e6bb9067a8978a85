//! Visiting elements one at a time, for work that cannot be vectorised.

use super::{Axis, Layout, Shape};

/// The offsets of a layout's elements in row-major order.
pub struct Offsets<'a> {
    layout: &'a Layout,
    index: Shape,
    /// The offset of the current row, which is the current index without its last axis.
    row: isize,
    remaining: usize,
}

impl Layout {
    pub fn offsets(&self) -> Offsets<'_> {
        self.offsets_from(0)
    }

    pub fn offsets_from(&self, start: usize) -> Offsets<'_> {
        let remaining = self.size().saturating_sub(start);
        let mut offsets =
            Offsets { layout: self, index: Shape::from_elem(0, self.ndim()), row: 0, remaining };
        if remaining > 0 {
            let mut position = start;
            for (index, &len) in offsets.index.iter_mut().zip(self.shape()).rev() {
                (*index, position) = (position % len, position / len);
            }
            offsets.find_row();
        }
        offsets
    }
}

impl Offsets<'_> {
    fn find_row(&mut self) {
        self.row = self.layout.offset_at(&self.index[..self.index.len().saturating_sub(1)]);
    }
}

impl Iterator for Offsets<'_> {
    type Item = isize;

    #[inline]
    fn next(&mut self) -> Option<isize> {
        self.remaining = self.remaining.checked_sub(1)?;
        let column = self.index.last().copied().unwrap_or(0);
        let offset = self.row + self.layout.axes().last().map_or(0, |axis: &Axis| axis.offset(column));
        if advance(&mut self.index, self.layout.shape()) > 0 {
            self.find_row();
        }
        Some(offset)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Offsets<'_> {}

/// Steps `index` to the next element in row-major order, and says how many axes wrapped around.
#[inline]
pub fn advance(index: &mut [usize], shape: &[usize]) -> usize {
    for (wrapped, (index, &len)) in index.iter_mut().zip(shape).rev().enumerate() {
        *index += 1;
        if *index < len {
            return wrapped;
        }
        *index = 0;
    }
    shape.len()
}
