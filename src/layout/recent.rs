//! The strided layouts that a thread made last. Programs make many arrays and views of few shapes, and building
//! a layout costs as much as the arithmetic of a small one.

use std::cell::RefCell;

use super::{Parts, is_same_shape};
use crate::error::Result;
use crate::memory::Shared;

const SLOTS: usize = 256;

thread_local! {
    static RECENT: RefCell<[Option<Shared<Parts>>; SLOTS]> = const { RefCell::new([const { None }; SLOTS]) };
}

/// The parts of a row-major layout whose elements are `stride` bytes apart.
#[inline(never)]
pub fn row_major(shape: &[usize], stride: isize) -> Result<Shared<Parts>> {
    let hash = mix(shape.iter().fold(0, |hash, &len| mix(hash, len as u64)), stride as u64);
    let is_wanted = |known: &Parts| is_same_shape(&known.shape, shape) && known.has_row_major_strides(stride);
    find_or_make(hash, is_wanted, || Parts::row_major(shape, stride))
}

/// The parts with these lengths and strides.
#[inline(never)]
pub fn strided(dimensions: &[(usize, isize)]) -> Result<Shared<Parts>> {
    let hash = dimensions.iter().fold(0, |hash, &(len, stride)| mix(mix(hash, len as u64), stride as u64));
    let is_wanted = |known: &Parts| {
        let mut pairs = known.dimensions().zip(dimensions);
        known.shape.len() == dimensions.len()
            && pairs.all(|((len, axis), wanted)| len == wanted.0 && axis.stride() == Some(wanted.1))
    };
    find_or_make(hash, is_wanted, || Parts::new(dimensions, Vec::new()))
}

/// Ruby may move a thread between calls, so the address of a thread-local must not be kept by inlining the callers.
#[inline(always)]
fn find_or_make(
    hash: u64,
    is_wanted: impl FnOnce(&Parts) -> bool,
    make: impl FnOnce() -> Result<Shared<Parts>>,
) -> Result<Shared<Parts>> {
    let slot = (hash >> (u64::BITS - SLOTS.ilog2())) as usize;
    RECENT.with_borrow_mut(|recent| match recent[slot].as_ref().filter(|known| is_wanted(known)) {
        Some(known) => Ok(known.clone()),
        None => Ok(recent[slot].insert(make()?).clone()),
    })
}

/// Fibonacci hashing, whose high bits depend on all that went in.
#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
