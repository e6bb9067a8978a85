//! Memory straight from the system.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use memmap2::MmapMut;

use super::{CACHE_LINE, huge_pages, prefetch};
use crate::tuning::PREFETCH_DISTANCE;

const HUGE_PAGE: usize = 2 << 20;

/// An allocation that starts on a cache line. It is born zeroed, so no byte of it is ever uninitialised.
pub struct Block {
    start: NonNull<u8>,
    capacity: usize,
    source: Source,
}

enum Source {
    Heap(NonNull<u8>, Layout),
    Pages(#[expect(dead_code, reason = "held to be unmapped on drop")] MmapMut),
}

// SAFETY: a block owns its memory, and hands out only a raw pointer.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    pub fn new(capacity: usize) -> Option<Self> {
        if capacity >= HUGE_PAGE { Self::from_pages(capacity) } else { Self::from_heap(capacity) }
    }

    /// Aligning by hand keeps to `calloc`, which is much quicker than an aligned allocation.
    fn from_heap(capacity: usize) -> Option<Self> {
        let layout = Layout::array::<u8>(capacity + CACHE_LINE).ok()?;
        // SAFETY: the layout's size is not zero.
        let base = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Self::aligned(base.as_ptr(), CACHE_LINE, capacity, Source::Heap(base, layout))
    }

    fn from_pages(capacity: usize) -> Option<Self> {
        let mut pages = MmapMut::map_anon(capacity.checked_add(HUGE_PAGE)?).ok()?;
        huge_pages::request(&pages);
        Self::aligned(pages.as_mut_ptr(), HUGE_PAGE, capacity, Source::Pages(pages))
    }

    fn aligned(base: *mut u8, alignment: usize, capacity: usize, source: Source) -> Option<Self> {
        let start = NonNull::new(base.map_addr(|address| address.next_multiple_of(alignment)))?;
        Some(Self { start, capacity, source })
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// For a block that a loop will soon want, and that the collector has let go cold. The part that a kernel
    /// does not fetch ahead for itself can arrive while the host runs.
    pub fn prefetch(&self) {
        prefetch(self.start(), self.capacity.min(PREFETCH_DISTANCE));
    }

    pub fn is_on_heap(&self) -> bool {
        matches!(self.source, Source::Heap(..))
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Source::Heap(base, layout) = self.source {
            // SAFETY: `base` was allocated with `layout`, and this is its only owner.
            unsafe { alloc::dealloc(base.as_ptr(), layout) };
        }
    }
}

/// Hands the free pages in the middle of the C library's heap back to the system, as glibc does not by itself.
pub fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only changes memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
