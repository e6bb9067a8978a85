//! Where calls come in from C, and where failures go back as exceptions.

use std::panic::AssertUnwindSafe;

use magnus::rb_sys::{AsRawValue, FromRawValue, catch_unwind, protect, resume_error};
use magnus::{Error, Ruby, Value, prelude::*};
use rb_sys::VALUE;

pub type Result<T> = std::result::Result<T, Error>;

pub fn ruby() -> Ruby {
    // SAFETY: see the crate's note.
    unsafe { Ruby::get_unchecked() }
}

/// An object that C code or Rumo's extension has passed.
pub fn value(raw: VALUE) -> Value {
    // SAFETY: see the crate's note.
    unsafe { Value::from_raw(raw) }
}

/// Runs `body` and raises what it fails with, once all that it owned has been dropped.
pub fn guarded<T>(body: impl FnOnce() -> Result<T>) -> T {
    match catch_unwind(AssertUnwindSafe(body)).and_then(|outcome| outcome) {
        Ok(result) => result,
        // SAFETY: the callers are exported functions, which own nothing.
        Err(error) => unsafe { resume_error(error) },
    }
}

/// Like [`guarded`], for a function that returns an object.
pub fn returning(body: impl FnOnce() -> Result<Value>) -> VALUE {
    guarded(body).as_raw()
}

/// Catches an exception or `throw` from foreign code. `call` must own nothing that needs dropping.
pub fn catching<T>(call: impl FnOnce() -> T) -> Result<T> {
    let mut result = None;
    protect(|| {
        result = Some(call());
        ruby().qnil().as_value().as_raw()
    })?;
    Ok(result.expect("the call has returned"))
}

pub fn unsupported(feature: &str) -> Error {
    let message = format!("a C extension uses {feature}, which Rumo's version of Numo's C interface lacks");
    Error::new(ruby().exception_not_imp_error(), message)
}
