//! Keeps freed blocks for reuse, because page faults on fresh memory cost more than most kernels, and so
//! does the system's allocator when a collection frees small blocks by the thousand.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, Once};

use super::block::{Block, trim_heap};
use super::local;
use super::pacer::{MAY_BE_DUE, Pacer, allowance, for_blocks};
use crate::error::{Error, Result};
use crate::process_local::{ProcessLocal, after_each_fork};
use crate::tuning::{
    LARGEST_LOCAL_BLOCK, MOST_IN_A_BATCH, MOST_ON_A_SHELF, POOL_TICK, SMALL_BATCH_BYTES, WORTH_A_SWEEP,
    WORTH_A_TRIM,
};
use crate::{host, lock};

static POOL: ProcessLocal<Mutex<Pool>> = ProcessLocal::releasing(|inherited| {
    if let Ok(mut pool) = inherited.try_lock() {
        *pool = Pool::default();
    }
});

#[derive(Default)]
struct Pool {
    /// By capacity; each shelf is in order of age.
    shelves: BTreeMap<usize, VecDeque<Idle>>,
    bytes: usize,
    /// What has been released to the C library's heap, and may be lying there unused.
    untrimmed: usize,
    tick: u64,
    has_reaper: bool,
    pacer: Pacer,
}

struct Idle {
    block: Block,
    since_tick: u64,
}

pub enum Taken {
    Zeroed(Block),
    Reused(Block),
}

pub fn take(bytes: usize) -> Result<Taken> {
    if bytes > isize::MAX as usize / 2 {
        return Err(Error::OutOfMemory { bytes }.into());
    }
    let capacity = size_class(bytes);
    let reused = if capacity <= LARGEST_LOCAL_BLOCK { local::take(capacity) } else { take_large(capacity) };
    match reused {
        Some(block) => Ok(Taken::Reused(block)),
        None => allocate(capacity).map(Taken::Zeroed).ok_or_else(|| Error::OutOfMemory { bytes }.into()),
    }
}

fn take_large(capacity: usize) -> Option<Block> {
    let pooled = || lock(POOL.get()).take(capacity);
    let after_sweeping =
        || (capacity >= WORTH_A_SWEEP).then(|| host::current().finish_collecting()).and_then(|()| pooled());
    pooled().or_else(after_sweeping)
}

/// Adds at most `count` blocks, the newest last.
pub(super) fn take_several(capacity: usize, count: usize, blocks: &mut Vec<Block>) {
    let mut pool = lock(POOL.get());
    let Some(shelf) = pool.shelves.get_mut(&capacity) else { return };
    let count = count.min(shelf.len());
    blocks.extend(shelf.drain(shelf.len() - count..).map(|idle| idle.block));
    pool.bytes -= count * capacity;
    pool.note_taken(count, capacity);
}

/// Small blocks are made several at a time. They then lie side by side, and leave a hole that is of some use when
/// they are released.
fn allocate(capacity: usize) -> Option<Block> {
    let is_small = capacity <= LARGEST_LOCAL_BLOCK;
    let count = if is_small { (SMALL_BATCH_BYTES / capacity).min(MOST_IN_A_BATCH) } else { 1 };
    make_room(count * capacity, is_small);
    let after_collecting = || {
        reclaim();
        Block::new(capacity)
    };
    let mut spare = Vec::with_capacity(count - 1);
    let block = Block::new(capacity).or_else(after_collecting)?;
    spare.extend((1..count).map_while(|_| Block::new(capacity)));

    let mut pool = lock(POOL.get());
    pool.note_taken(1 + spare.len(), capacity);
    spare.into_iter().for_each(|block| pool.keep(block));
    Some(block)
}

/// Gives the system all that can be spared, as the last resort before an allocation fails.
pub fn reclaim() {
    host::current().collect_garbage();
    lock(POOL.get()).shrink_to(0);
}

/// Releases idle blocks of other sizes, if `bytes` more would pass the allowance.
fn make_room(bytes: usize, fills_holes: bool) {
    let mut pool = lock(POOL.get());
    let room = pool.pacer.room(allowance()).saturating_sub(bytes);
    pool.shrink_to(room);
    if fills_holes {
        pool.untrimmed = pool.untrimmed.saturating_sub(bytes);
    }
    trim_if_worthwhile(pool);
}

fn trim_if_worthwhile(mut pool: MutexGuard<Pool>) {
    if pool.untrimmed >= WORTH_A_TRIM {
        pool.untrimmed = 0;
        drop(pool);
        trim_heap();
    }
}

pub fn give_back(block: Block) {
    if block.capacity() <= LARGEST_LOCAL_BLOCK { local::give_back(block) } else { keep_all([block]) }
}

pub(super) fn keep_all(blocks: impl IntoIterator<Item = Block>) {
    let mut pool = lock(POOL.get());
    blocks.into_iter().for_each(|block| pool.keep(block));
}

/// False unless a collection has been due since the last call of [`with_pacer`]. Blocks are taken where none can
/// be started, so the host asks this between its calls.
#[inline(always)]
pub fn may_be_due() -> bool {
    MAY_BE_DUE.load(Relaxed)
}

/// The pool is locked meanwhile, so `access` must neither take a block nor free one.
pub fn with_pacer<T>(access: impl FnOnce(&mut Pacer) -> T) -> T {
    MAY_BE_DUE.store(false, Relaxed);
    access(&mut lock(POOL.get()).pacer)
}

/// Eight classes to each power of two: at most an eighth is wasted, and like sizes share blocks.
pub fn size_class(bytes: usize) -> usize {
    bytes.next_multiple_of((bytes.next_power_of_two() / 16).max(64))
}

impl Pool {
    fn take(&mut self, capacity: usize) -> Option<Block> {
        let shelf = self.shelves.get_mut(&capacity)?;
        let newest = shelf.pop_back()?;
        if let Some(next) = shelf.back() {
            next.block.prefetch();
        }
        self.bytes -= capacity;
        self.note_taken(1, capacity);
        Some(newest.block)
    }

    fn note_taken(&mut self, blocks: usize, capacity: usize) {
        self.pacer.take(blocks, capacity);
        self.pacer.announce_if_due(allowance());
    }

    fn keep(&mut self, block: Block) {
        self.pacer.give_back(block.capacity());
        let Some(room) = for_blocks(allowance()).checked_sub(block.capacity()) else { return };
        self.shrink_to(room);
        let shelf = self.shelves.entry(block.capacity()).or_default();
        if shelf.len() == MOST_ON_A_SHELF {
            return;
        }
        self.bytes += block.capacity();
        shelf.push_back(Idle { block, since_tick: self.tick });
        if !self.has_reaper {
            release_in_children();
            self.has_reaper = std::thread::Builder::new().name("rumo-reaper".into()).spawn(reap).is_ok();
        }
    }

    fn shrink_to(&mut self, bytes: usize) {
        if self.bytes > bytes {
            self.release_while(|pool, _| pool.bytes > bytes);
        }
    }

    /// Frees blocks, oldest first, for as long as `condition(pool, tick of the oldest)` holds.
    fn release_while(&mut self, condition: impl Fn(&Self, u64) -> bool) {
        while let Some((since_tick, capacity)) = self.oldest()
            && condition(self, since_tick)
        {
            let oldest = self.shelves.get_mut(&capacity).and_then(VecDeque::pop_front);
            if oldest.is_some_and(|idle| idle.block.is_on_heap()) {
                self.untrimmed += capacity;
            }
            self.bytes -= capacity;
        }
    }

    fn oldest(&self) -> Option<(u64, usize)> {
        self.shelves.iter().filter_map(|(&capacity, shelf)| Some((shelf.front()?.since_tick, capacity))).min()
    }
}

/// A child has no reaper, and may never come to use the pool, as after `Process.daemon`.
fn release_in_children() {
    extern "C" fn start_afresh() {
        POOL.get();
    }

    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| after_each_fork(start_afresh));
}

fn reap() {
    loop {
        std::thread::sleep(POOL_TICK);
        let mut pool = lock(POOL.get());
        pool.release_while(|pool, since_tick| since_tick < pool.tick);
        pool.tick += 1;
        let is_needed = pool.bytes > 0;
        pool.has_reaper = is_needed;
        trim_if_worthwhile(pool);
        if !is_needed {
            return;
        }
    }
}
