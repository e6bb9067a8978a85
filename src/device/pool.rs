//! Device memory, pooled because a driver takes a millisecond to find a block and waits for its queue to free one.
//!
//! Work runs in the order that it was queued, so a block can be handed out again while kernels still use it.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::Mutex;

use rumo_drivers::{Description, Memory};

use super::{Device, Gpu};
use crate::error::Result;
use crate::memory::{Pacer, size_class};
use crate::{host, lock};

const SMALLEST_BLOCK: usize = 512;

/// Dead arrays may hold this share of a GPU's memory, and so may idle blocks.
const ALLOWED_SHARE: usize = 4;

/// The same in bytes, for a device whose memory is the host's.
const HOST_ALLOWANCE: usize = 128 << 20;

pub(super) struct Pool {
    total_bytes: usize,
    allowance: usize,
    state: Mutex<State>,
}

struct State {
    /// By capacity.
    shelves: BTreeMap<usize, Vec<Memory>>,
    usage: Usage,
    pacer: Pacer,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub used_bytes: usize,
    pub idle_bytes: usize,
    pub idle_blocks: usize,
}

/// A block with arbitrary contents.
pub struct Allocation {
    gpu: &'static Gpu,
    memory: Memory,
    capacity: usize,
}

impl Pool {
    pub fn new(description: &Description) -> Self {
        let total_bytes = description.memory_bytes;
        let allowance = if description.is_gpu { total_bytes / ALLOWED_SHARE } else { HOST_ALLOWANCE };
        // A kernel fills a gigabyte in less time than a collection takes, so none comes sooner than it must.
        let state = State { shelves: BTreeMap::new(), usage: Usage::default(), pacer: Pacer::patient() };
        Self { total_bytes, allowance, state: Mutex::new(state) }
    }

    fn take(&self, capacity: usize) -> Option<Memory> {
        let mut state = lock(&self.state);
        let memory = state.shelves.get_mut(&capacity)?.pop()?;
        state.usage.idle_bytes -= capacity;
        state.usage.idle_blocks -= 1;
        Some(memory)
    }
}

impl Gpu {
    pub fn allocate(&'static self, bytes: usize) -> Result<Allocation> {
        if bytes > self.pool.total_bytes {
            return Err(self.failure(rumo_drivers::Error::OutOfMemory));
        }
        let capacity = size_class(bytes.max(SMALLEST_BLOCK));
        let memory = match self.pool.take(capacity) {
            Some(memory) => memory,
            None => self.allocate_new(capacity)?,
        };
        let mut state = lock(&self.pool.state);
        state.usage.used_bytes += capacity;
        state.pacer.take(1, capacity);
        state.pacer.announce_if_due(self.pool.allowance);
        Ok(Allocation { gpu: self, memory, capacity })
    }

    fn allocate_new(&self, capacity: usize) -> Result<Memory> {
        if self.usage().idle_bytes > self.pool.allowance {
            self.release_idle_memory()?;
        }
        if let Ok(memory) = self.ask_driver(capacity) {
            return Ok(memory);
        }
        host::current().collect_garbage();
        if let Some(memory) = self.pool.take(capacity) {
            return Ok(memory);
        }
        self.release_idle_memory()?;
        self.ask_driver(capacity).map_err(|error| self.failure(error))
    }

    /// Some drivers grant more than they have, and fail when it is used.
    fn ask_driver(&self, capacity: usize) -> rumo_drivers::Result<Memory> {
        let Usage { used_bytes, idle_bytes, .. } = self.usage();
        if used_bytes + idle_bytes + capacity > self.pool.total_bytes {
            return Err(rumo_drivers::Error::OutOfMemory);
        }
        self.driver.allocate(capacity)
    }

    pub fn usage(&self) -> Usage {
        lock(&self.pool.state).usage
    }

    /// Lends the pacer of this device's memory, with its allowance. The pool is locked meanwhile.
    pub fn with_pacer<T>(&self, access: impl FnOnce(&mut Pacer, usize) -> T) -> T {
        access(&mut lock(&self.pool.state).pacer, self.pool.allowance)
    }

    /// Gives the pooled blocks back to the driver.
    pub fn release_idle_memory(&self) -> Result<()> {
        // The driver would wait for the queue too, but could not be interrupted.
        self.synchronize()?;
        let mut state = lock(&self.pool.state);
        (state.usage.idle_bytes, state.usage.idle_blocks) = (0, 0);
        let shelves = std::mem::take(&mut state.shelves);
        drop(state);
        for memory in shelves.into_values().flatten() {
            // SAFETY: the shelf was its only owner.
            unsafe { self.driver.free(memory) };
        }
        Ok(())
    }
}

impl Allocation {
    pub fn device(&self) -> Device {
        self.gpu.device
    }

    pub(crate) fn memory(&self) -> Memory {
        self.memory
    }

    /// It fails in a forked child.
    pub(super) fn gpu(&self) -> Result<&'static Gpu> {
        self.device().gpu()
    }

    pub(super) fn has_range(&self, offset: usize, len: usize) -> bool {
        offset <= self.capacity && len <= self.capacity - offset
    }
}

/// This runs inside the collector, and so calls no driver.
impl Drop for Allocation {
    fn drop(&mut self) {
        if self.device().is_inherited() {
            return;
        }
        let mut state = lock(&self.gpu.pool.state);
        state.shelves.entry(self.capacity).or_default().push(self.memory);
        state.pacer.give_back(self.capacity);
        state.usage.used_bytes -= self.capacity;
        state.usage.idle_bytes += self.capacity;
        state.usage.idle_blocks += 1;
    }
}
