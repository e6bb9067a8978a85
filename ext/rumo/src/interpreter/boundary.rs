//! The one place where calls come in from Ruby, and where errors and panics go back as exceptions.

use std::any::Any;
use std::ffi::{CString, c_int};
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, Once};

use magnus::Value;
use magnus::rb_sys::{AsRawValue, FromRawValue, protect};
use rb_sys::VALUE;
use rumo_core::lock;

use super::{Draft, Interruption, stack};
use crate::error::{Error, Exit, Result};

pub type Entry = unsafe extern "C" fn(c_int, *const VALUE, VALUE) -> VALUE;

/// Whatever knows the operations by their numbers.
pub trait Dispatch {
    fn run(number: usize, receiver: Value, arguments: &[Value]) -> Result<Reply>;
}

pub enum Reply {
    Value(Value),
    Draft(Draft),
}

/// The C function of the operation with this number.
///
/// # Safety
/// Only Ruby may call it, as a method of arity -1.
pub unsafe extern "C" fn entry<D: Dispatch, const NUMBER: usize>(
    count: c_int,
    arguments: *const VALUE,
    receiver: VALUE,
) -> VALUE {
    // SAFETY: Ruby passes `count` values, which stay on its stack for the whole call, and `Value` is a
    // transparent wrapper of `VALUE`.
    unsafe {
        let arguments =
            if count > 0 { std::slice::from_raw_parts(arguments.cast(), count as usize) } else { &[] };
        enter::<D>(NUMBER, Value::from_raw(receiver), arguments)
    }
}

#[inline(never)]
fn enter<D: Dispatch>(number: usize, receiver: Value, arguments: &[Value]) -> VALUE {
    // SAFETY: only `entry` lies between Ruby and here.
    unsafe { stack::ensure_room() };
    match guarded(|| D::run(number, receiver, arguments)) {
        Reply::Value(value) => value.as_raw(),
        // SAFETY: only `entry` lies between Ruby and here.
        Reply::Draft(draft) => unsafe { draft.into_object_unguarded() },
    }
}

/// Runs `body` and raises what it fails with. No Rust frame between Ruby and here may need dropping.
#[inline]
pub fn guarded<T>(body: impl FnOnce() -> Result<T>) -> T {
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(from_panic(panic))) {
        Ok(value) => value,
        // SAFETY: everything that `body` owned has been dropped.
        Err(error) => unsafe {
            match error.into_exit() {
                Exit::Raise(exception) => rb_sys::rb_exc_raise(exception.as_raw()),
                Exit::Jump(tag) => rb_sys::rb_jump_tag(tag),
            }
        },
    }
}

/// Calls a function of Ruby's that raises only if memory has run out. Ruby's jump would pass over destructors, so
/// it is caught, and after `clean_up` the exception unwinds to [`guarded`] as a panic would.
#[inline(always)]
pub(super) fn allocating(function: impl FnOnce() -> VALUE, clean_up: impl FnOnce()) -> VALUE {
    protect(function).unwrap_or_else(|error| {
        clean_up();
        panic::resume_unwind(Box::new(Interruption(error)))
    })
}

/// Where the last panic began, which may have been on a worker.
static PANIC_SITE: Mutex<String> = Mutex::new(String::new());

/// A panic is reported by its exception, so it prints only for someone who has asked for backtraces.
/// The hook belongs to this library's own copy of Rust's runtime: other extensions keep theirs.
fn quieten_panics() {
    let print = panic::take_hook();
    let is_wanted = std::env::var_os("RUST_BACKTRACE").is_some();
    panic::set_hook(Box::new(move |panic| {
        *lock(&PANIC_SITE) = panic.location().map(ToString::to_string).unwrap_or_default();
        if is_wanted {
            print(panic);
        }
    }));
}

#[cold]
fn from_panic(panic: Box<dyn Any + Send>) -> Error {
    let panic = match panic.downcast::<Interruption>() {
        Ok(raised) => return raised.0.into(),
        Err(panic) => panic,
    };
    let panic = match panic.downcast::<rumo_core::error::Error>() {
        Ok(error) => return error.into(),
        Err(panic) => panic,
    };
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let (cause, site) = (text.unwrap_or("unknown cause"), lock(&PANIC_SITE).clone());
    Error::runtime(format!("internal error in Rumo, please report it: {cause} ({site})"))
}

#[derive(Clone, Copy)]
pub enum Kind {
    Public,
    Private,
    ModuleFunction,
}

pub fn define_method(owner: Value, name: &str, kind: Kind, entry: Entry) {
    static BEFORE_FIRST_METHOD: Once = Once::new();
    BEFORE_FIRST_METHOD.call_once(quieten_panics);
    let define = match kind {
        Kind::Public => rb_sys::rb_define_method,
        Kind::Private => rb_sys::rb_define_private_method,
        Kind::ModuleFunction => rb_sys::rb_define_module_function,
    };
    let name = CString::new(name).expect("a method's name has no NUL");
    // SAFETY: Ruby calls a function of arity -1 with the signature that `Entry` has.
    unsafe {
        let function = std::mem::transmute::<Entry, unsafe extern "C" fn() -> VALUE>(entry);
        define(owner.as_raw(), name.as_ptr(), Some(function), -1);
    }
}
