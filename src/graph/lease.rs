//! The claim on a buffer of the pending results that read it, and of the arrays that share it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::memory::Shared;

static ORPHANED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A promise that a buffer keeps its values for as long as a clone of this is held.
#[derive(Clone, Default)]
pub struct Lease(Shared<Claims>);

#[derive(Default)]
struct Claims {
    /// How many arrays have the buffer as their elements.
    owners: AtomicUsize,
    was_shared: AtomicBool,
    /// The length of the buffer, once only pending results have it.
    orphaned: AtomicUsize,
}

impl Lease {
    /// Acquires, since a buffer is written in place on the word of this count, and the reads of those who have let
    /// go must come first.
    pub fn holders(&self) -> usize {
        Shared::count(&self.0)
    }

    /// Whether the buffer has ever had two owners.
    #[inline]
    pub fn was_shared(&self) -> bool {
        self.0.was_shared.load(Relaxed)
    }

    pub fn add_owner(&self) {
        if self.0.owners.fetch_add(1, Relaxed) > 0 {
            self.0.was_shared.store(true, Relaxed);
        }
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
