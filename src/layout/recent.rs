//! The strided layouts that a thread made last. Programs make many arrays and views of few shapes, and building
//! a layout costs as much as the arithmetic of a small one.

use std::cell::RefCell;

use super::{Dimensions, Parts, is_same_shape};
use crate::error::Result;
use crate::memory::Shared;

const SLOTS: usize = 256;

thread_local! {
    static RECENT: RefCell<[Option<Shared<Parts>>; SLOTS]> = const { RefCell::new([const { None }; SLOTS]) };
}

// Ruby may move a thread between calls, so the address of a thread-local must not be kept by inlining either
// of the two functions that use it.

/// The parts of a row-major layout whose elements are `stride` bytes apart.
#[inline(never)]
pub fn row_major(shape: &[usize], stride: isize) -> Result<Shared<Parts>> {
    let hash = mix(hash_of(shape), stride as u64);
    let is_wanted =
        |known: &Dimensions| is_same_shape(&known.shape, shape) && known.has_row_major_strides(stride);
    RECENT.with_borrow_mut(|recent| match &mut recent[slot_of(hash)] {
        Some(known) if is_wanted(&known.dimensions) => Ok(known.clone()),
        slot => remember(Dimensions::row_major(shape, stride), slot),
    })
}

/// The parts with these dimensions, which may be left empty. No list is kept, since it may be large.
#[inline(never)]
pub fn with_dimensions(dimensions: &mut Dimensions) -> Result<Shared<Parts>> {
    let mut strides = dimensions.axes.iter().map(|axis| axis.stride());
    let hash = strides.try_fold(hash_of(&dimensions.shape), |hash, stride| Some(mix(hash, stride? as u64)));
    let Some(hash) = hash else { return Parts::new(std::mem::take(dimensions)).map(Shared::new) };
    RECENT.with_borrow_mut(|recent| match &mut recent[slot_of(hash)] {
        Some(known) if known.dimensions.is_same(dimensions) => Ok(known.clone()),
        slot => remember(std::mem::take(dimensions), slot),
    })
}

#[inline(never)]
fn remember(dimensions: Dimensions, slot: &mut Option<Shared<Parts>>) -> Result<Shared<Parts>> {
    Ok(slot.insert(Shared::new(Parts::new(dimensions)?)).clone())
}

/// Fibonacci hashing, whose high bits depend on all that went in.
#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn hash_of(shape: &[usize]) -> u64 {
    shape.iter().fold(0, |hash, &len| mix(hash, len as u64))
}

#[inline(always)]
fn slot_of(hash: u64) -> usize {
    (hash >> (u64::BITS - SLOTS.ilog2())) as usize
}
