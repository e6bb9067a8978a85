//! All of a layout but its offset.

use super::{Axes, Axis, Shape, checked_size, is_same_shape};
use crate::error::Result;

/// A layout in the making, one axis after another.
#[derive(Debug, Default)]
pub struct Dimensions {
    pub(super) shape: Shape,
    pub(super) axes: Axes,
}

/// The dimensions, with what follows from them and nearly every operation asks for.
#[derive(Debug)]
pub(super) struct Parts {
    pub dimensions: Dimensions,
    pub size: usize,
    pub flat_stride: Option<isize>,
    /// The lowest and highest offset, counted from the layout's own.
    pub span: Option<(isize, isize)>,
    pub is_strided: bool,
    /// Whether an axis only repeats its first element.
    pub has_repeats: bool,
}

impl Parts {
    /// Every layout passes through here, which keeps its size within the limits.
    pub fn new(dimensions: Dimensions) -> Result<Self> {
        let has_repeats = dimensions.iter().any(|(len, axis)| axis.repeats(len));
        Ok(Self {
            size: checked_size(&dimensions.shape)?,
            flat_stride: dimensions.flat_stride(),
            span: dimensions.span(),
            is_strided: dimensions.axes.iter().all(|axis| axis.stride().is_some()),
            has_repeats,
            dimensions,
        })
    }
}

impl PartialEq for Parts {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.dimensions.is_same(&other.dimensions)
    }
}

impl Dimensions {
    pub(super) fn row_major(shape: &[usize], mut stride: isize) -> Self {
        let mut axes = Axes::from_elem(Axis::Stride(0), shape.len());
        for (axis, &len) in axes.iter_mut().zip(shape).rev() {
            *axis = Axis::Stride(stride);
            stride = next_row_major_stride(stride, len);
        }
        Self { shape: Shape::from_slice(shape), axes }
    }

    #[inline(always)]
    pub fn push(&mut self, len: usize, axis: Axis) {
        if let Axis::List(list) = &axis {
            assert!(list.len() == len, "a list does not match its axis");
        }
        self.shape.push(len);
        self.axes.push(axis);
    }

    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Axis)> + ExactSizeIterator {
        self.shape.iter().copied().zip(self.axes.iter())
    }

    #[inline(always)]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        is_same_shape(&self.shape, &other.shape)
            && self.axes.iter().zip(&other.axes).all(|(own, its)| own == its)
    }

    /// Whether these are the strides of [`Self::row_major`].
    #[inline(always)]
    pub(super) fn has_row_major_strides(&self, mut stride: isize) -> bool {
        self.iter().rev().all(|(len, axis)| {
            let fits = axis.stride() == Some(stride);
            stride = next_row_major_stride(stride, len);
            fits
        })
    }

    fn flat_stride(&self) -> Option<isize> {
        let (mut innermost, mut inner_size) = (None, 1isize);
        for (len, axis) in self.iter().rev() {
            let stride = axis.stride()?;
            if len > 1 && innermost.get_or_insert(stride).checked_mul(inner_size)? != stride {
                return None;
            }
            inner_size = next_row_major_stride(inner_size, len);
        }
        Some(innermost.unwrap_or(0))
    }

    fn span(&self) -> Option<(isize, isize)> {
        self.iter().try_fold((0isize, 0isize), |(low, high), (len, axis)| {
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
}

/// Only a shape that is empty, or that can never be allocated, overflows.
#[inline(always)]
fn next_row_major_stride(stride: isize, len: usize) -> isize {
    stride.saturating_mul(len.max(1) as isize)
}
