//! An array on its way to becoming a Ruby object.

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::{RClass, Value, prelude::*};
use rb_sys::VALUE;
use rumo_core::array::Array;
use rumo_core::types::DType;

use super::{NArray, NUMBERS, OBJECTS, Wrapper};
use crate::interpreter::boundary::allocating;
use crate::scopes::Membership;
use crate::{classes, collection};

/// The collector does not know of it yet, so the stack or the call's receiver must keep alive what it refers to.
pub struct Draft {
    pub(super) wrapper: Box<Wrapper>,
    class: RClass,
}

impl Draft {
    /// Of the array's own class, for an array whose storage no other object has.
    #[inline(always)]
    pub fn new(array: Array) -> Self {
        Self::of_class(classes::of_type(array.dtype()), array)
    }

    #[inline(always)]
    pub fn of_class(class: RClass, array: Array) -> Self {
        Self { wrapper: Wrapper::new(array), class }
    }

    #[inline]
    pub fn into_object(self) -> NArray {
        let (wrapper, wrap) = self.into_parts();
        // SAFETY: there is no object, so nothing else owns the box.
        let object = allocating(wrap, || drop(unsafe { Box::from_raw(wrapper) }));
        // SAFETY: Ruby has just made this value.
        NArray { object: unsafe { Value::from_raw(object) }, wrapper }
    }

    /// Spares the catch of [`allocating`], which is a tenth of a small call. If Ruby has no room for the object, it
    /// jumps out, and the array is never freed.
    ///
    /// # Safety
    /// No Rust frame between Ruby and here needs dropping.
    #[inline(always)]
    pub unsafe fn into_object_unguarded(self) -> VALUE {
        self.into_parts().1()
    }

    /// The wrapper, and what makes the object that will own it.
    #[inline(always)]
    fn into_parts(mut self) -> (*mut Wrapper, impl FnOnce() -> VALUE) {
        collection::count_array(1);
        self.wrapper.update_header();
        if self.wrapper.base.is_nil() {
            self.wrapper.membership = Membership::join(self.wrapper.array.storage());
        }
        let data_type = if self.wrapper.array.dtype() == DType::RObject { &OBJECTS } else { &NUMBERS };
        let (wrapper, class) = (Box::into_raw(self.wrapper), self.class.as_raw());
        // SAFETY: the data type's functions expect a boxed wrapper, whose references are alive.
        (wrapper, move || unsafe {
            rb_sys::rb_data_typed_object_wrap(class, wrapper.cast(), data_type.0.get())
        })
    }
}
