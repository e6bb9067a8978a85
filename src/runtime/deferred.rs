//! The reductions that have been left pending, so that what follows can share a reading of their input.
//!
//! Each keeps alive an input that is far larger than itself, so a thread has only a few.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::error::Result;
use crate::graph::{self, Expr, WeakExpr};

const MOST_DEFERRED: usize = 4;

thread_local! {
    static DEFERRED: RefCell<VecDeque<WeakExpr>> = const { RefCell::new(VecDeque::new()) };
}

/// Notes a pending reduction, and computes the oldest if that makes too many.
#[inline(never)]
pub fn defer_reduction(reduction: &Expr) -> Result<()> {
    DEFERRED.with_borrow_mut(|deferred| deferred.push_back(reduction.downgrade()));
    finish_all_but(MOST_DEFERRED)
}

/// Before a write, computing a reduction costs less than keeping a copy of its input.
pub fn finish_deferred_reductions() -> Result<()> {
    finish_all_but(0)
}

fn finish_all_but(latest: usize) -> Result<()> {
    while let Some(oldest) = take_oldest_beyond(latest) {
        if let Some(reduction) = oldest.upgrade().filter(Expr::is_derived) {
            graph::keep_reused([&reduction]);
            super::compute(&reduction)?;
        }
    }
    Ok(())
}

/// Ruby may move a thread between calls, so the address of a thread-local must not be kept by inlining.
#[inline(never)]
fn take_oldest_beyond(count: usize) -> Option<WeakExpr> {
    DEFERRED.with_borrow_mut(|deferred| if deferred.len() > count { deferred.pop_front() } else { None })
}
