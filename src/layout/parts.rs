//! All of a layout but its offset.

use smallvec::SmallVec;

use super::{Axes, Axis, Layout, OffsetList, Shape, checked_size, recent};
use crate::error::Result;
use crate::memory::Shared;

/// A layout in the making, one axis after another.
#[derive(Default)]
pub struct Dimensions {
    /// Each length with its stride, which means nothing for a list.
    strided: SmallVec<[(usize, isize); 6]>,
    /// Each with the number of its axis.
    lists: Vec<(usize, OffsetList)>,
}

impl Dimensions {
    #[inline(always)]
    pub fn push(&mut self, len: usize, axis: &Axis) {
        match axis {
            Axis::Stride(stride) => self.strided.push((len, *stride)),
            Axis::List(list) => self.push_list(len, list),
        }
    }

    fn push_list(&mut self, len: usize, list: &OffsetList) {
        assert!(list.len() == len, "a list does not match its axis");
        self.lists.push((self.ndim(), list.clone()));
        self.strided.push((len, 0));
    }

    pub fn ndim(&self) -> usize {
        self.strided.len()
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, offset: isize) -> Result<Layout> {
        // A list may be large, so it is not kept among the recent layouts.
        let parts = match self.lists.is_empty() {
            true => recent::strided(&self.strided),
            false => Parts::new(&self.strided, std::mem::take(&mut self.lists)),
        };
        Ok(Layout { offset, parts: parts? })
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Parts {
    pub shape: Shape,
    pub axes: Axes,
    // The rest follows from the above, and nearly every operation asks for it.
    pub size: usize,
    pub flat_stride: Option<isize>,
    /// Bounds on the offsets, counted from the layout's own.
    pub span: Option<(isize, isize)>,
    pub is_strided: bool,
    /// Whether an axis only repeats its first element.
    pub has_repeats: bool,
}

impl Parts {
    /// Every layout is made here, which keeps its size within the limits.
    #[inline(never)]
    pub fn new(strided: &[(usize, isize)], lists: Vec<(usize, OffsetList)>) -> Result<Shared<Self>> {
        let (mut shape, mut axes, is_strided) = (Shape::new(), Axes::new(), lists.is_empty());
        for &(len, stride) in strided {
            shape.push(len);
            axes.push(Axis::Stride(stride));
        }
        for (number, list) in lists {
            axes[number] = Axis::List(list);
        }
        let size = checked_size(&shape)?;
        let flat_stride = if is_strided { flat_stride(strided) } else { None };
        let span = span(&shape, &axes);
        let has_repeats = shape.iter().zip(&axes).any(|(&len, axis)| axis.repeats(len));
        Ok(Shared::new(Self { shape, axes, size, flat_stride, span, is_strided, has_repeats }))
    }

    pub fn row_major(shape: &[usize], mut stride: isize) -> Result<Shared<Self>> {
        let mut strided = SmallVec::<[_; 6]>::from_elem((0, 0), shape.len());
        for (dimension, &len) in strided.iter_mut().zip(shape).rev() {
            *dimension = (len, stride);
            stride = next_row_major_stride(stride, len);
        }
        Self::new(&strided, Vec::new())
    }

    #[inline(always)]
    pub fn dimensions(&self) -> impl DoubleEndedIterator<Item = (usize, &Axis)> + ExactSizeIterator {
        self.shape.iter().copied().zip(self.axes.iter())
    }

    /// Whether these are the strides of [`Self::row_major`].
    #[inline(always)]
    pub fn has_row_major_strides(&self, mut stride: isize) -> bool {
        self.dimensions().rev().all(|(len, axis)| {
            let fits = axis.stride() == Some(stride);
            stride = next_row_major_stride(stride, len);
            fits
        })
    }
}

fn flat_stride(strided: &[(usize, isize)]) -> Option<isize> {
    let (mut innermost, mut inner_size) = (None, 1isize);
    for &(len, stride) in strided.iter().rev() {
        if len > 1 && innermost.get_or_insert(stride).checked_mul(inner_size)? != stride {
            return None;
        }
        inner_size = next_row_major_stride(inner_size, len);
    }
    Some(innermost.unwrap_or(0))
}

fn span(shape: &[usize], axes: &[Axis]) -> Option<(isize, isize)> {
    shape.iter().zip(axes).try_fold((0isize, 0isize), |(low, high), (&len, axis)| {
        let (least, most) = match axis {
            Axis::Stride(stride) => {
                let last = stride.checked_mul((len as isize).wrapping_sub(1))?;
                (last.min(0), last.max(0))
            }
            Axis::List(list) => list.span(),
        };
        Some((low.checked_add(least)?, high.checked_add(most)?))
    })
}

/// Only a shape that is empty, or that can never be allocated, overflows.
#[inline(always)]
fn next_row_major_stride(stride: isize, len: usize) -> isize {
    stride.saturating_mul(len.max(1) as isize)
}
