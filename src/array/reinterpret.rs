//! The same bytes as elements of another type.

use super::Array;
use crate::error::{Error, Result};
use crate::layout::{Axis, Layout};
use crate::types::{DType, Kind};

impl Array {
    /// A view. If the types differ in size, its last axis grows or shrinks to hold the same bytes.
    pub fn reinterpret(&self, dtype: DType) -> Result<Self> {
        // Not every pattern of bytes is one of these.
        let is_opaque = |dtype: &DType| matches!(dtype.kind(), Kind::Bit | Kind::Object | Kind::Record);
        if let Some(opaque) = [self.dtype, dtype].into_iter().find(is_opaque) {
            return Err(Error::Argument(format!("only numbers can be reinterpreted, not {opaque}")).into());
        }
        if dtype.size() == self.dtype.size() {
            return Ok(self.reinterpreted(dtype, self.layout.clone()));
        }
        let layout = self.regrouped(dtype)?;
        if !self.device().is_cpu() && !is_in_whole_elements(&layout, dtype) {
            return Err(self
                .refusal(dtype, "on a device the elements must be aligned, as those of a copy are")
                .into());
        }
        Ok(self.reinterpreted(dtype, layout))
    }

    fn regrouped(&self, dtype: DType) -> Result<Layout> {
        let mut dimensions = self.layout.dimensions().map(|(len, axis)| (len, axis.clone()));
        let (len, last) = dimensions.next_back().ok_or_else(|| self.refusal(dtype, "it has no axis"))?;
        if len > 1 && self.size() > 0 && last.stride() != Some(self.dtype.size() as isize) {
            return Err(self.refusal(dtype, "its last axis is not contiguous, as that of a copy is").into());
        }
        let bytes = len.checked_mul(self.dtype.size()).filter(|bytes| bytes.is_multiple_of(dtype.size()));
        let bytes = bytes.ok_or_else(|| self.refusal(dtype, "its last axis does not make whole elements"))?;
        let start = self.layout.offset() + if len > 0 { last.offset(0) } else { 0 };
        let last = (bytes / dtype.size(), Axis::Stride(dtype.size() as isize));
        Layout::from_dimensions(start, dimensions.chain([last]))
    }

    fn refusal(&self, dtype: DType, reason: &str) -> Error {
        Error::Shape(format!("cannot reinterpret {}{:?} as {dtype}: {reason}", self.dtype, self.shape()))
    }
}

fn is_in_whole_elements(layout: &Layout, dtype: DType) -> bool {
    let is_whole = |bytes: &isize| bytes % dtype.size() as isize == 0;
    is_whole(&layout.offset())
        && layout.axes().iter().all(|axis| match axis {
            Axis::Stride(stride) => is_whole(stride),
            Axis::List(list) => list.offsets().iter().all(is_whole),
        })
}
