//! Making sure of the stack that a call may need.
//!
//! On x86-64 Ruby answers an overflow by jumping out of whatever was running, which could leave a lock held or workers
//! reading a dead frame. On Arm it crashes. So it is asked beforehand whether there is room.

use std::cell::Cell;
use std::hint::black_box;
use std::mem::MaybeUninit;

const ROOM: usize = 64 * 1024;
/// Ruby's check leaves at least twice this much to spare.
const STEP: usize = 8 * 1024;
const PAGE: usize = 4096;

/// Raises `SystemStackError` if there is too little.
///
/// # Safety
/// No Rust frame between Ruby and here may need dropping.
#[inline]
pub unsafe fn ensure_room() {
    // Most calls come from the same depth as the one before. This is over before any Ruby code runs, which
    // could move the caller to another thread.
    thread_local!(static PAGE_WITH_ROOM: Cell<usize> = const { Cell::new(0) });
    let marker = 0u8;
    let page = (&raw const marker).addr() / PAGE;
    if PAGE_WITH_ROOM.get() == page {
        return;
    }
    if is_nearly_full() || !has_steps(ROOM / STEP) {
        // SAFETY: the class is Ruby's own, the format takes no arguments, and the caller allows the jump.
        unsafe { rb_sys::rb_raise(rb_sys::rb_eSysStackError, c"stack level too deep".as_ptr()) }
    }
    PAGE_WITH_ROOM.set(page);
}

/// Ruby only tells whether the present frame is near the end, so this walks down the stack.
#[inline(never)]
fn has_steps(count: usize) -> bool {
    let step = MaybeUninit::<[u8; STEP]>::uninit();
    let has_room = !is_nearly_full() && (count == 1 || has_steps(count - 1));
    // This keeps the frame large, and the call above from reusing it.
    black_box(&step);
    has_room
}

fn is_nearly_full() -> bool {
    // SAFETY: it only compares addresses, and calls from Ruby come on one of its threads.
    unsafe { rb_sys::ruby_stack_check() != 0 }
}
