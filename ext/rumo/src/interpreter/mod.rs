//! All that the methods need of Ruby's C interface, behind safe functions.
//!
//! The extension's own code runs only on Ruby threads that hold the interpreter's lock; the engine's
//! workers never call into it. Every block here rests on that.
#![allow(unsafe_code)]

mod allocator;
pub mod boundary;
#[path = "../../../numo_abi/src/contract.rs"]
pub mod contract;
mod descriptor;
mod fiber;
mod hold;
mod host;
pub mod memory_view;
mod narray;
mod sparse;
mod stack;
pub mod values;

use magnus::Ruby;

pub use descriptor::duplicate_file;
pub use fiber::{FiberScopes, source_location};
pub use hold::Hold;
pub use host::{Interruption, finish_sweep, report_memory};
pub use narray::{Draft, NArray, define_allocator, set_parent_type};
pub use sparse::Sparse;

#[inline]
pub fn ruby() -> Ruby {
    // SAFETY: see the module's note.
    unsafe { Ruby::get_unchecked() }
}

/// The first step of loading.
pub fn prepare(ruby: &Ruby) -> Result<(), magnus::Error> {
    // SAFETY: Ruby exports this array of three integers, and never changes it.
    let [major, minor, _] = unsafe { rb_sys::ruby_api_version }.map(|part| part as u32);
    let built_for = (rb_sys::RUBY_API_VERSION_MAJOR, rb_sys::RUBY_API_VERSION_MINOR);
    if (major, minor) != built_for {
        let message = format!("Rumo was built for Ruby {}.{}, not {major}.{minor}", built_for.0, built_for.1);
        return Err(magnus::Error::new(ruby.exception_load_error(), message));
    }
    // SAFETY: all that Ractors can share is atomic or behind a lock.
    unsafe { rb_sys::rb_ext_ractor_safe(true) };
    host::appoint_sweeper();
    rumo_core::host::install(&host::Interpreter);
    Ok(())
}
