//! When to ask the host for a collection, which is the only way to get the memory of a dead array back.
//!
//! Soon is better, while that memory is still in cache. But a collection takes longer in a larger heap, so the
//! bytes between two grow with what the last ones took, up to the allowance.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::tuning::{BYTES_PER_NANOSECOND, DEFAULT_ALLOWANCE, LEAST_BLOCKS_BETWEEN, LEAST_BYTES_BETWEEN};

static ALLOWANCE: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let chosen = std::env::var("RUMO_MEMORY_ALLOWANCE").ok().and_then(|text| text.trim().parse().ok());
    AtomicUsize::new(chosen.unwrap_or(DEFAULT_ALLOWANCE))
});

pub(super) static MAY_BE_DUE: AtomicBool = AtomicBool::new(false);

/// The most bytes that dead arrays and idle blocks may hold together.
pub fn allowance() -> usize {
    ALLOWANCE.load(Relaxed)
}

pub fn set_allowance(bytes: usize) {
    ALLOWANCE.store(bytes, Relaxed);
}

/// The part of the allowance that blocks may take. The rest is for the records around the elements, and for what
/// the C library is slow to give back.
pub(super) fn for_blocks(allowance: usize) -> usize {
    allowance / 3 * 2
}

/// Counts the bytes of the blocks that have left a pool.
#[derive(Default)]
pub struct Pacer {
    /// Whether it waits for as long as the allowance lets it, however little a collection costs.
    is_patient: bool,
    held: usize,
    /// The least that has been held since the last collection, and since the last full one.
    young_floor: usize,
    old_floor: usize,
    latest_block: usize,
    /// What the last two collections took. Either may have been held up by something else.
    costs: [Duration; 2],
}

impl Pacer {
    pub(crate) fn patient() -> Self {
        Self { is_patient: true, ..Self::default() }
    }

    pub(crate) fn take(&mut self, blocks: usize, capacity: usize) {
        self.held += blocks * capacity;
        self.latest_block = capacity;
    }

    /// A forked child frees blocks that it never took.
    pub(crate) fn give_back(&mut self, bytes: usize) {
        self.held = self.held.saturating_sub(bytes);
        self.young_floor = self.young_floor.min(self.held);
    }

    /// The bytes that have been taken since the last collection, and may be dead.
    pub fn young(&self) -> usize {
        self.held - self.young_floor
    }

    /// The bytes that have outlived a collection since the last full one, and may be dead all the same.
    fn old(&self) -> usize {
        self.young_floor.saturating_sub(self.old_floor)
    }

    /// What idle blocks may take.
    pub(super) fn room(&self, allowance: usize) -> usize {
        for_blocks(allowance).saturating_sub(self.young() + self.old())
    }

    pub fn is_due(&self, allowance: usize) -> bool {
        let cost = self.costs[0].min(self.costs[1]).as_nanos() as usize;
        let wanted = (cost * BYTES_PER_NANOSECOND).max(self.latest_block * LEAST_BLOCKS_BETWEEN);
        let most = (allowance / 2).saturating_sub(self.old());
        self.young() > if self.is_patient { most } else { wanted.max(LEAST_BYTES_BETWEEN).min(most) }
    }

    /// Tells the host, through [`may_be_due`](super::may_be_due).
    pub(crate) fn announce_if_due(&self, allowance: usize) {
        if self.is_due(allowance) {
            MAY_BE_DUE.store(true, Relaxed);
        }
    }

    pub fn is_full_due(&self, allowance: usize) -> bool {
        self.old() > (allowance / 4).max(LEAST_BYTES_BETWEEN / 2)
    }

    /// Counts afresh from what is held now.
    pub fn restart(&mut self) {
        self.young_floor = self.held;
        self.old_floor = self.old_floor.min(self.held);
    }

    /// The `cost` is the part of its time that does not depend on how much it freed.
    pub fn note_collection(&mut self, cost: Duration) {
        self.costs = [self.costs[1], cost];
        self.restart();
    }

    pub fn note_full_collection(&mut self) {
        (self.young_floor, self.old_floor) = (self.held, self.held);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEGABYTE: usize = 1 << 20;

    /// How many results of one megabyte make a collection due.
    fn megabytes_between(pacer: &mut Pacer, allowance: usize) -> usize {
        let mut results = 0;
        while !pacer.is_due(allowance) {
            pacer.take(1, MEGABYTE);
            results += 1;
        }
        pacer.give_back(results * MEGABYTE);
        results
    }

    #[test]
    fn slow_collections_come_seldom_but_within_the_allowance() {
        let mut pacer = Pacer::default();
        assert_eq!(megabytes_between(&mut pacer, 256 * MEGABYTE), 9);

        pacer.note_collection(Duration::from_secs(1));
        assert_eq!(megabytes_between(&mut pacer, 256 * MEGABYTE), 9, "one alone may be a mishap");

        pacer.note_collection(Duration::from_millis(1));
        assert_eq!(megabytes_between(&mut pacer, 256 * MEGABYTE), 31);
        assert_eq!(megabytes_between(&mut pacer, 24 * MEGABYTE), 13);
    }

    #[test]
    fn survivors_take_from_the_allowance_until_a_full_collection() {
        let mut pacer = Pacer::default();
        pacer.take(7, MEGABYTE);
        (0..2).for_each(|_| pacer.note_collection(Duration::from_secs(1)));
        assert!(pacer.is_full_due(24 * MEGABYTE));
        assert_eq!(megabytes_between(&mut pacer, 24 * MEGABYTE), 6);

        pacer.note_full_collection();
        assert!(!pacer.is_full_due(24 * MEGABYTE));
        assert_eq!(megabytes_between(&mut pacer, 24 * MEGABYTE), 13);
    }
}
