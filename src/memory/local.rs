//! The small blocks that a thread keeps for itself. They go to and from the pool many at a time.

use std::cell::RefCell;

use super::CACHE_LINE;
use super::block::Block;
use super::pool;
use crate::tuning::{LOCAL_REFILL_BYTES, MOST_LOCAL_BYTES};

thread_local! {
    static LOCAL: RefCell<Local> = const { RefCell::new(Local { shelves: Vec::new(), bytes: 0 }) };
}

struct Local {
    /// By capacity in cache lines; the block that was freed last is on top.
    shelves: Vec<Vec<Block>>,
    bytes: usize,
}

/// None if the pool has no such block either.
///
/// Ruby may move a thread between calls, so the address of a thread-local must not be kept by inlining.
#[inline(never)]
pub(super) fn take(capacity: usize) -> Option<Block> {
    LOCAL.try_with(|local| local.borrow_mut().take(capacity)).ok().flatten()
}

#[inline(never)]
pub(super) fn give_back(block: Block) {
    let mut block = Some(block);
    _ = LOCAL.try_with(|local| block.take().map(|block| local.borrow_mut().keep(block)));
    // A thread that is ending has no blocks of its own any more.
    if let Some(block) = block {
        pool::keep_all([block]);
    }
}

impl Local {
    fn shelf(&mut self, capacity: usize) -> &mut Vec<Block> {
        let index = capacity / CACHE_LINE;
        if index >= self.shelves.len() {
            self.shelves.resize_with(index + 1, Vec::new);
        }
        &mut self.shelves[index]
    }

    fn take(&mut self, capacity: usize) -> Option<Block> {
        if self.shelf(capacity).is_empty() {
            if self.bytes + LOCAL_REFILL_BYTES > MOST_LOCAL_BYTES {
                self.hand_back();
            }
            let shelf = self.shelf(capacity);
            pool::take_several(capacity, LOCAL_REFILL_BYTES / capacity, shelf);
            self.bytes += shelf.len() * capacity;
        }
        let shelf = self.shelf(capacity);
        let block = shelf.pop()?;
        if let Some(next) = shelf.last() {
            next.prefetch();
        }
        self.bytes -= capacity;
        Some(block)
    }

    fn keep(&mut self, block: Block) {
        if self.bytes + block.capacity() > MOST_LOCAL_BYTES {
            self.hand_back();
        }
        self.bytes += block.capacity();
        self.shelf(block.capacity()).push(block);
    }

    fn hand_back(&mut self) {
        pool::keep_all(self.shelves.iter_mut().flat_map(|shelf| shelf.drain(..)));
        self.bytes = 0;
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        self.hand_back();
    }
}
