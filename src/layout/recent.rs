//! The row-major layouts that a thread made last. Programs make many arrays of few shapes, and building
//! a layout costs as much as the arithmetic of a small one.

use std::cell::RefCell;

use super::Layout;
use crate::error::Result;

const SLOTS: usize = 31;

thread_local! {
    /// Each layout with the size of its elements.
    static RECENT: RefCell<[Option<(usize, Layout)>; SLOTS]> = const { RefCell::new([const { None }; SLOTS]) };
}

#[inline]
pub fn find_or_build(shape: &[usize], item: usize, build: impl FnOnce() -> Result<Layout>) -> Result<Layout> {
    let slot = shape.iter().fold(item, |hash, &len| hash.wrapping_mul(7).wrapping_add(len)) % SLOTS;
    RECENT.with_borrow_mut(|recent| match &mut recent[slot] {
        Some((known, layout)) if *known == item && layout.shape().iter().eq(shape) => Ok(layout.clone()),
        other => Ok(other.insert((item, build()?)).1.clone()),
    })
}
