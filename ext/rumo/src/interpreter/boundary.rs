//! The one place where calls come in from Ruby, and where errors and panics go back as exceptions.

use std::any::Any;
use std::ffi::{CString, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use magnus::Value;
use magnus::rb_sys::{AsRawValue, FromRawValue, resume_error};
use rb_sys::VALUE;

use crate::call::Call;
use crate::error::{Error, Result};

pub type Entry = unsafe extern "C" fn(c_int, *const VALUE, VALUE) -> VALUE;

/// The C function of the operation with this number.
///
/// # Safety
/// Only Ruby may call it, as a method of arity -1.
pub unsafe extern "C" fn entry<const NUMBER: usize>(
    count: c_int,
    arguments: *const VALUE,
    receiver: VALUE,
) -> VALUE {
    // SAFETY: Ruby passes `count` values, which stay on its stack for the whole call, and `Value` is a
    // transparent wrapper of `VALUE`.
    unsafe {
        let arguments =
            if count > 0 { std::slice::from_raw_parts(arguments.cast(), count as usize) } else { &[] };
        enter(NUMBER, Value::from_raw(receiver), arguments)
    }
}

#[inline(never)]
fn enter(number: usize, receiver: Value, arguments: &[Value]) -> VALUE {
    guarded(|| Call::new(number, receiver, arguments)?.run()).as_raw()
}

/// Runs `body` and raises what it fails with. No Rust frame between Ruby and here may need dropping.
#[inline]
pub fn guarded<T>(body: impl FnOnce() -> Result<T>) -> T {
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(from_panic(&*panic))) {
        Ok(value) => value,
        // SAFETY: everything that `body` owned has been dropped.
        Err(Error(error)) => unsafe { resume_error(error) },
    }
}

#[cold]
fn from_panic(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::runtime(format!("internal error in Rumo, please report it: {}", text.unwrap_or("unknown cause")))
}

#[derive(Clone, Copy)]
pub enum Kind {
    Public,
    Private,
    Singleton,
    ModuleFunction,
}

pub fn define_method(owner: Value, name: &str, kind: Kind, entry: Entry) {
    let define = match kind {
        Kind::Public => rb_sys::rb_define_method,
        Kind::Private => rb_sys::rb_define_private_method,
        Kind::Singleton => rb_sys::rb_define_singleton_method,
        Kind::ModuleFunction => rb_sys::rb_define_module_function,
    };
    let name = CString::new(name).expect("a method's name has no NUL");
    // SAFETY: Ruby calls a function of arity -1 with the signature that `Entry` has.
    unsafe {
        let function = std::mem::transmute::<Entry, unsafe extern "C" fn() -> VALUE>(entry);
        define(owner.as_raw(), name.as_ptr(), Some(function), -1);
    }
}
