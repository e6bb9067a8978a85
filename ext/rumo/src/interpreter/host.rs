//! Ruby as the engine's host: its lock, its interrupts and its collector.

use std::ffi::c_void;
use std::ptr::{from_mut, from_ref, null_mut};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use rumo_core::error::{Error, Result};
use rumo_core::host::Host;

use super::boundary::allocating;

pub struct Interpreter;

/// The exception or `throw` that stopped the engine, on its way through it.
pub struct Interruption(pub magnus::Error);

// SAFETY: the engine hands it straight back to the thread that made it, and runs no Ruby code meanwhile.
unsafe impl Send for Interruption {}
// SAFETY: as above.
unsafe impl Sync for Interruption {}

impl Host for Interpreter {
    fn run_unlocked(&self, mut work: &mut (dyn FnMut() + Send), stop: &AtomicBool) {
        unsafe extern "C" fn run(work: *mut c_void) -> *mut c_void {
            // SAFETY: this is the pointer to `work` that is passed below, and it outlives the call.
            unsafe { (*work.cast::<&mut (dyn FnMut() + Send)>())() };
            null_mut()
        }

        unsafe extern "C" fn ask_to_stop(stop: *mut c_void) {
            // SAFETY: this is the pointer to `stop`, which outlives the call.
            unsafe { &*stop.cast::<AtomicBool>() }.store(true, Ordering::Relaxed);
        }

        let flags = rb_sys::RB_NOGVL_INTR_FAIL | rb_sys::RB_NOGVL_UBF_ASYNC_SAFE;
        let (work, stop) = (from_mut(&mut work).cast(), from_ref(stop).cast_mut().cast());
        // SAFETY: the engine's work touches no Ruby object and lets no panic out. The first flag keeps
        // Ruby from raising here, and a store to an atomic is safe in a signal handler, as the second claims.
        unsafe { rb_sys::rb_nogvl(Some(run), work, Some(ask_to_stop), stop, flags as i32) };
    }

    fn poll_interrupts(&self) -> Result<()> {
        let check = || {
            // SAFETY: whatever this raises is caught around it.
            unsafe { rb_sys::rb_thread_check_ints() };
            rb_sys::Qnil.into()
        };
        magnus::rb_sys::protect(check)
            .map(drop)
            .map_err(|reason| Error::Interrupted(Box::new(Interruption(reason))).into())
    }

    fn report_memory(&self, bytes: usize) {
        report_memory(bytes);
    }

    fn finish_collecting(&self) {
        finish_sweep();
    }

    fn collect_garbage(&self) {
        // SAFETY: this leaves finalizers for later, and so runs no Ruby code.
        unsafe { rb_sys::rb_gc() };
    }
}

/// Lets Ruby count the bytes towards its own limits.
pub fn report_memory(bytes: usize) {
    // SAFETY: this may collect garbage, but runs no Ruby code.
    unsafe { rb_sys::rb_gc_adjust_memory_usage(bytes as _) };
    // Only an allocation of its own makes Ruby compare the total with its limit.
    let allocate = || {
        // SAFETY: as above, and what this raises is caught around it.
        unsafe { rb_sys::ruby_xfree(rb_sys::ruby_xmalloc(1)) };
        rb_sys::Qnil.into()
    };
    allocating(allocate, || ());
}

/// The key of a value that only one Ractor has.
static SWEEPER: AtomicPtr<rb_sys::rb_ractor_local_key_struct> = AtomicPtr::new(null_mut());

/// Lets the current Ractor, and no other, [`finish_sweep`].
pub fn appoint_sweeper() {
    // SAFETY: the key is new and never freed, and the value is an immediate.
    unsafe {
        let key = rb_sys::rb_ractor_local_storage_value_newkey();
        rb_sys::rb_ractor_local_storage_value_set(key, rb_sys::Qtrue.into());
        SWEEPER.store(key, Ordering::Release);
    }
}

/// Turns the collector off for a moment, which makes it finish its sweep. That is also the only way to learn
/// whether it is enabled. Returns whether it was, and so has swept.
///
/// Ruby's switch is not atomic, so two Ractors that used it at once could leave the collector off. All but
/// one therefore do nothing here.
pub fn finish_sweep() -> bool {
    // SAFETY: the key was made when the library loaded.
    if !rb_sys::TEST(unsafe { rb_sys::rb_ractor_local_storage_value(SWEEPER.load(Ordering::Acquire)) }) {
        return false;
    }
    // SAFETY: this runs no Ruby code, and leaves the collector as it was found.
    unsafe {
        let was_enabled = !rb_sys::TEST(rb_sys::rb_gc_disable());
        if was_enabled {
            rb_sys::rb_gc_enable();
        }
        was_enabled
    }
}
