//! Borrows the memory of another extension's object.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};

use magnus::rb_sys::{AsRawValue, protect};
use magnus::{Value, prelude::*};
use rb_sys::rb_memory_view_t;
use rb_sys::ruby_memory_view_flags::{
    RUBY_MEMORY_VIEW_FORMAT, RUBY_MEMORY_VIEW_SIMPLE, RUBY_MEMORY_VIEW_STRIDES,
};
use rumo_core::layout::{Axis, Layout, MAX_DIMENSIONS, Shape};

use crate::error::{Error, Result};
use crate::interpreter::{ruby, values};

/// A view that is released when dropped. It is boxed because an exporter may point into it.
pub struct Borrowed(Box<rb_memory_view_t>);

impl Borrowed {
    pub fn new(object: Value) -> Result<Self> {
        let not_exported =
            || Error::wrong_type(format!("this {} does not export a MemoryView", values::class_name(object)));
        // Ruby's search for an exporter crashes on a bare BasicObject.
        if !object.is_kind_of(ruby().class_object()) {
            return Err(not_exported());
        }
        // Some exporters refuse every request but the simplest.
        let strided = RUBY_MEMORY_VIEW_FORMAT as c_int | RUBY_MEMORY_VIEW_STRIDES as c_int;
        for flags in [strided, RUBY_MEMORY_VIEW_SIMPLE as c_int] {
            // SAFETY: all-zero is a valid value of this C struct.
            let mut view = Box::new(unsafe { std::mem::zeroed() });
            let mut is_granted = false;
            protect(|| {
                // SAFETY: it accepts any value, and what the exporter raises is caught.
                is_granted = unsafe { rb_sys::rb_memory_view_get(object.as_raw(), &raw mut *view, flags) };
                values::nil().as_raw()
            })?;
            if is_granted {
                return Ok(Self(view));
            }
        }
        Err(not_exported())
    }

    pub fn format(&self) -> Cow<'_, str> {
        if self.0.format.is_null() {
            return "C".into();
        }
        // SAFETY: a view's format is a C string that lasts as long as the view.
        unsafe { CStr::from_ptr(self.0.format) }.to_string_lossy()
    }

    /// The bytes from the lowest item to the end of the highest, and where the items lie in them.
    pub fn items(&self, item: usize) -> Result<(Layout, &[u8])> {
        let layout = self.layout(item)?;
        if layout.size() == 0 {
            return Ok((layout, &[]));
        }
        let (lowest, highest) = layout.span().ok_or_else(|| unusable("its strides overflow"))?;
        let len = highest.abs_diff(lowest).saturating_add(item);
        // Exporters disagree on the size of a view with gaps, so only one without can be checked.
        let has_no_gaps = len == layout.size().saturating_mul(item) && lowest == 0;
        if self.0.data.is_null() || len > isize::MAX as usize || (has_no_gaps && len > self.byte_size()) {
            return Err(unusable("its shape needs more bytes than it has"));
        }
        // SAFETY: the exporter vouches that its items lie in one block, which lasts as long as the view.
        let bytes = unsafe { std::slice::from_raw_parts(self.0.data.cast::<u8>().offset(lowest), len) };
        Ok((layout.shifted(-lowest), bytes))
    }

    fn layout(&self, item: usize) -> Result<Layout> {
        let view = &self.0;
        if view.item_size as usize != item {
            return Err(unusable("its item size is not that of its format"));
        }
        if view.ndim as usize > MAX_DIMENSIONS {
            return Err(unusable("it has too many dimensions"));
        }
        if self
            .per_axis(view.sub_offsets.cast())
            .is_some_and(|offsets| offsets.iter().any(|&offset| offset >= 0))
        {
            return Err(unusable("its items lie behind pointers"));
        }
        let shape = match self.per_axis(view.shape.cast()) {
            Some(lengths) => lengths.iter().map(|&len| usize::try_from(len).ok()).collect(),
            None if view.ndim == 0 => Some(Shape::new()),
            None => (view.ndim == 1).then(|| Shape::from_slice(&[self.byte_size() / item])),
        };
        let shape: Shape = shape.ok_or_else(|| unusable("its shape is missing or negative"))?;
        Ok(match self.per_axis(view.strides.cast()) {
            Some(strides) => Layout::new(0, shape, strides.iter().copied().map(Axis::Stride).collect()),
            None => Layout::contiguous(&shape, item),
        }?)
    }

    fn byte_size(&self) -> usize {
        self.0.byte_size.try_into().unwrap_or(0)
    }

    /// One of the view's own lists, unless the exporter left it out.
    fn per_axis(&self, list: *const isize) -> Option<&[isize]> {
        // SAFETY: each list of a view has an entry for every axis, and lasts as long as the view.
        (!list.is_null()).then(|| unsafe { std::slice::from_raw_parts(list, self.0.ndim as usize) })
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        // SAFETY: the view was granted, and nothing borrowed from it is left. The protocol lets the
        // collector release views, so an exporter cannot raise here.
        unsafe { rb_sys::rb_memory_view_release(&raw mut *self.0) };
    }
}

fn unusable(reason: &str) -> Error {
    Error::argument(format!("cannot import the MemoryView: {reason}"))
}
