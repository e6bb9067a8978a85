//! The lists of offsets that a thread made of masks last.
//!
//! A formula such as `z[live] = z[live] * c[live]` subscripts with one mask several times. Its views share one
//! list, which also shows a store that it writes just the elements that it reads. No list is kept alive here.

use std::cell::RefCell;

use crate::array::Array;
use crate::layout::{OffsetList, WeakOffsetList};
use crate::memory::Shared;

const SLOTS: usize = 4;

/// A mask, on elements that lie so far apart. It may have changed since, or be another at the same address.
#[derive(Clone, Copy, PartialEq)]
pub struct Use {
    storage: usize,
    stride: i32,
}

impl Use {
    pub fn new(mask: &Array, stride: i32) -> Self {
        Self { storage: Shared::as_ptr(mask.storage()).addr(), stride }
    }
}

thread_local! {
    /// The newest comes first. Ruby may move a thread between calls, so what uses this must not be inlined.
    static RECENT: RefCell<[Option<(Use, WeakOffsetList)>; SLOTS]> = const { RefCell::new([const { None }; SLOTS]) };
}

/// The list that was last made for such a use. The caller must check that it is of the same bits.
#[inline(never)]
pub fn find(wanted: Use) -> Option<OffsetList> {
    RECENT.with_borrow(|recent| recent.iter().flatten().find(|(known, _)| *known == wanted)?.1.upgrade())
}

#[inline(never)]
pub fn remember(this_use: Use, list: &OffsetList) {
    RECENT.with_borrow_mut(|recent| {
        recent.rotate_right(1);
        recent[0] = Some((this_use, list.downgrade()));
    });
}
