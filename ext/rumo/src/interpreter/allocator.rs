//! Recycles the extension's small allocations within each thread.
//!
//! Ruby frees arrays by the thousand, which overflows the C library's own small caches, so that making and
//! freeing a small array would cost several times its arithmetic.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

#[global_allocator]
static ALLOCATOR: Recycler = Recycler;

/// Sizes are rounded up to this, which is also the alignment that the system gives anyway.
const GRAIN: usize = 16;
const CLASSES: usize = 16;

/// Of each size: about what one step of Ruby's sweep frees. A limit on all sizes together would let those
/// that are no longer used crowd out the others.
const MOST_KEPT: usize = 4096;

thread_local! {
    static BINS: Bins = const { Bins::new() };
}

/// For each size, a list of free blocks that are linked through their first word.
struct Bins {
    firsts: [Cell<*mut u8>; CLASSES],
    counts: [Cell<usize>; CLASSES],
}

impl Bins {
    const fn new() -> Self {
        Self { firsts: [const { Cell::new(null_mut()) }; CLASSES], counts: [const { Cell::new(0) }; CLASSES] }
    }

    #[inline]
    fn take(&self, class: usize) -> Option<*mut u8> {
        let block = Some(self.firsts[class].get()).filter(|block| !block.is_null())?;
        // SAFETY: `keep` wrote the link, and nothing else has the block.
        self.firsts[class].set(unsafe { block.cast::<*mut u8>().read() });
        self.counts[class].set(self.counts[class].get() - 1);
        Some(block)
    }

    /// # Safety
    /// The block has the layout of `class`, and the caller gives it up if this gives true.
    #[inline]
    unsafe fn keep(&self, class: usize, block: *mut u8) -> bool {
        let has_room = self.counts[class].get() < MOST_KEPT;
        if has_room {
            // SAFETY: every class is large and aligned enough for a pointer.
            unsafe { block.cast::<*mut u8>().write(self.firsts[class].replace(block)) };
            self.counts[class].set(self.counts[class].get() + 1);
        }
        has_room
    }
}

impl Drop for Bins {
    fn drop(&mut self) {
        for class in 0..CLASSES {
            while let Some(block) = self.take(class) {
                // SAFETY: the system allocated it with this layout.
                unsafe { System.dealloc(block, layout_of(class)) };
            }
        }
    }
}

#[inline]
fn class_of(layout: Layout) -> Option<usize> {
    Some((layout.size() - 1) / GRAIN).filter(|&class| class < CLASSES && layout.align() <= GRAIN)
}

#[inline]
fn layout_of(class: usize) -> Layout {
    // SAFETY: the alignment is a power of two, and the size is small.
    unsafe { Layout::from_size_align_unchecked((class + 1) * GRAIN, GRAIN) }
}

struct Recycler;

// SAFETY: every block comes from the system, with a layout that depends only on the one asked for, and is
// owned by either its user or one thread's bins.
unsafe impl GlobalAlloc for Recycler {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = class_of(layout);
        let recycled = class.and_then(|class| BINS.try_with(|bins| bins.take(class)).ok()?);
        // SAFETY: neither layout has a size of zero.
        recycled.unwrap_or_else(|| unsafe { System.alloc(class.map_or(layout, layout_of)) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above. The system can often skip the zeroing, so nothing is recycled here.
        unsafe { System.alloc_zeroed(class_of(layout).map_or(layout, layout_of)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = class_of(layout);
        // SAFETY: the caller gives up a block that was allocated for `layout`.
        unsafe {
            if !class.is_some_and(|class| BINS.try_with(|bins| bins.keep(class, block)) == Ok(true)) {
                System.dealloc(block, class.map_or(layout, layout_of));
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the block has `layout`, and that `size` suits its alignment.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            let as_allocated = |layout: Layout| class_of(layout).map_or(layout, layout_of);
            if as_allocated(layout).align() == as_allocated(wanted).align() {
                return System.realloc(block, as_allocated(layout), as_allocated(wanted).size());
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
