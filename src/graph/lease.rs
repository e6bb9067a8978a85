//! The claim on a buffer of the pending results that read it, and of the arrays that share it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::memory::Shared;

static ORPHANED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A promise that a buffer keeps its values for as long as a clone of this is held.
#[derive(Clone, Default)]
pub struct Lease(Shared<Claims>);

#[derive(Default)]
struct Claims {
    /// How many arrays have the buffer as their elements.
    owners: AtomicUsize,
    /// The length of the buffer, once only pending results have it.
    orphaned: AtomicUsize,
}

impl Lease {
    pub fn holders(&self) -> usize {
        Shared::strong_count(&self.0)
    }

    pub fn has_several_owners(&self) -> bool {
        self.0.owners.load(Relaxed) > 1
    }

    pub fn add_owner(&self) {
        self.0.owners.fetch_add(1, Relaxed);
    }

    /// Notes that an array, which holds this clone, lets go of its buffer of `len` bytes.
    pub fn remove_owner(&self, len: usize) {
        let is_orphaned = self.holders() > 1 && self.0.owners.fetch_sub(1, Relaxed) == 1;
        if is_orphaned && self.0.orphaned.compare_exchange(0, len, Relaxed, Relaxed).is_ok() {
            ORPHANED_BYTES.fetch_add(len, Relaxed);
        }
    }
}

impl Drop for Claims {
    fn drop(&mut self) {
        if let len @ 1.. = *self.orphaned.get_mut() {
            ORPHANED_BYTES.fetch_sub(len, Relaxed);
        }
    }
}

/// The memory that would have been freed by now, were nothing pending.
#[inline]
pub(super) fn orphaned_bytes() -> usize {
    ORPHANED_BYTES.load(Relaxed)
}
