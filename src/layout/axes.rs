//! Naming axes, one at a time and in sets.

use super::{Shape, resolve_index};
use crate::error::{Error, Result};

/// An axis below `ndim`, from one that counts from the end if it is negative.
pub fn resolve_axis(axis: i64, ndim: usize) -> Result<usize> {
    resolve_index(axis, ndim).map_err(|_| Error::Axis { axis, ndim }.into())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AxisSet(u64);

impl AxisSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(axis: usize) -> Self {
        Self::NONE.with(axis)
    }

    #[must_use]
    pub fn with(self, axis: usize) -> Self {
        Self(self.0 | 1u64.unbounded_shl(axis as u32))
    }

    /// The same axes after `count` more have been put in front.
    #[must_use]
    pub fn shifted(self, count: usize) -> Self {
        Self(self.0.unbounded_shl(count as u32))
    }

    #[inline]
    pub fn contains(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }

    /// The lengths of the axes in the set.
    pub fn pick(self, shape: &[usize]) -> impl Iterator<Item = usize> {
        shape.iter().enumerate().filter(move |&(axis, _)| self.contains(axis)).map(|(_, &len)| len)
    }

    /// What is left of `shape` when these axes are reduced.
    #[inline]
    pub fn remove_from(self, shape: &[usize], keepdims: bool) -> Shape {
        let mut remaining = Shape::new();
        for (axis, &len) in shape.iter().enumerate() {
            match (self.contains(axis), keepdims) {
                (false, _) => remaining.push(len),
                (true, true) => remaining.push(1),
                (true, false) => {}
            }
        }
        remaining
    }

    /// The order of `ndim` axes that puts these last, and otherwise changes nothing.
    pub fn moved_last(self, ndim: usize) -> Shape {
        let mut order: Shape = (0..ndim).collect();
        order.sort_by_key(|&axis| self.contains(axis));
        order
    }
}
