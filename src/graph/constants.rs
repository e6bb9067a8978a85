//! The constants that a thread used last. A loop uses the same few again and again, and a node of its own for each
//! use would wait for the collector like any other.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Expr;
use crate::types::Cell;

const SLOTS: usize = 32;

thread_local! {
    static RECENT: RefCell<[Option<(Cell, Expr)>; SLOTS]> = const { RefCell::new([const { None }; SLOTS]) };
}

/// Ruby may move a thread between calls, so the address of a thread-local must not be kept by inlining.
#[inline(never)]
pub(super) fn shared(value: Cell, make: fn(Cell) -> Expr) -> Expr {
    let slot = FxBuildHasher.hash_one(value.bytes()) as usize % SLOTS;
    RECENT.with_borrow_mut(|recent| match &mut recent[slot] {
        Some((known, constant)) if *known == value => constant.clone(),
        other => other.insert((value, make(value))).1.clone(),
    })
}
