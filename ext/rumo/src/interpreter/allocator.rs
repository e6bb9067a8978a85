//! Recycles the extension's small allocations within each thread.
//!
//! Ruby frees arrays by the thousand, which overflows the C library's own small caches, so that making and
//! freeing a small array would cost several times its arithmetic. mimalloc is as quick, but reserves a gigabyte
//! of address space and keeps freed memory, against what the pool and `NoMemoryError` promise.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use rumo_core::memory::prefetch;

#[global_allocator]
static ALLOCATOR: Recycler = Recycler;

/// Sizes are rounded up to this, which is also the alignment that the system gives anyway.
const GRAIN: usize = 16;
const CLASSES: usize = 16;

/// Of each size: about what one collection of a large heap frees. A limit on all sizes together would let those
/// that are no longer used crowd out the others.
const MOST_KEPT: usize = 32 << 10;

thread_local! {
    /// This must have no destructor, since on macOS and musl registering one allocates. The function that reads
    /// it must not be inlined: the compiler would keep its address across calls into Ruby, which may move the
    /// caller to another thread.
    static OWN_BINS: Cell<*mut Bins> = const { Cell::new(null_mut()) };
}

/// Its destructor frees the bins of a thread that ends.
static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
    let mut key = 0;
    // SAFETY: the only values stored under the key are those that the destructor expects.
    (unsafe { libc::pthread_key_create(&raw mut key, Some(Bins::release)) } == 0).then_some(key)
});

/// How many blocks before its own a hint names. That one then has time to arrive.
const HINT_DISTANCE: usize = 8;

struct Bins([Bin; CLASSES]);

/// The blocks of one size.
struct Bin {
    /// A list of free ones, which are linked through their first word.
    first: Cell<*mut u8>,
    count: Cell<usize>,
    /// A ring of those that were handed out last.
    latest: [Cell<*const u8>; HINT_DISTANCE],
    turn: Cell<usize>,
}

impl Bin {
    const fn new() -> Self {
        let latest = [const { Cell::new(null()) }; HINT_DISTANCE];
        Self { first: Cell::new(null_mut()), count: Cell::new(0), latest, turn: Cell::new(0) }
    }

    #[inline]
    fn take(&self, size: usize) -> Option<*mut u8> {
        let block = Some(self.first.get()).filter(|block| !block.is_null())?;
        // SAFETY: `keep` wrote the link, and nothing else has the block.
        self.first.set(unsafe { block.cast::<*mut u8>().read() });
        self.count.set(self.count.get() - 1);
        // The collector freed it long ago, and its link will be needed soon.
        prefetch(self.first.get(), size);
        Some(block)
    }

    /// Notes that `block` is handed out, and gives its hint.
    #[inline]
    fn follow(&self, block: *const u8) -> *const u8 {
        let turn = self.turn.replace(self.turn.get().wrapping_add(1));
        self.latest[turn % HINT_DISTANCE].replace(block)
    }

    /// # Safety
    /// The block has this bin's layout, and the caller gives it up if this gives true.
    #[inline]
    unsafe fn keep(&self, block: *mut u8) -> bool {
        let has_room = self.count.get() < MOST_KEPT;
        if has_room {
            // SAFETY: every class is large and aligned enough for a pointer.
            unsafe { block.cast::<*mut u8>().write(self.first.replace(block)) };
            self.count.set(self.count.get() + 1);
        }
        has_room
    }
}

impl Bins {
    /// None if the system has no room for this thread's bins.
    #[inline(always)]
    fn with_own<T>(access: impl FnOnce(&Self) -> T) -> Option<T> {
        // SAFETY: the pointer is null, or leads to bins that only this thread uses until it ends.
        unsafe { Self::own().as_ref() }.map(access)
    }

    #[inline(never)]
    fn own() -> *mut Self {
        let bins = OWN_BINS.get();
        if bins.is_null() { Self::install() } else { bins }
    }

    /// Gives this thread empty bins, or else null.
    #[cold]
    #[inline(never)]
    fn install() -> *mut Self {
        let Some(key) = *KEY else { return null_mut() };
        // SAFETY: the memory has the layout of the bins, and is written before it is used.
        unsafe {
            let bins = System.alloc(Layout::new::<Self>()).cast::<Self>();
            if bins.is_null() {
                return bins;
            }
            bins.write(Self([const { Bin::new() }; CLASSES]));
            if libc::pthread_setspecific(key, bins.cast()) != 0 {
                Self::release(bins.cast());
                return null_mut();
            }
            OWN_BINS.set(bins);
            bins
        }
    }

    /// If a later destructor of the ending thread allocates, it gets new bins, and this runs again.
    ///
    /// # Safety
    /// The bins come from `install` on this thread, and are no longer stored under the key.
    unsafe extern "C" fn release(bins: *mut c_void) {
        OWN_BINS.set(null_mut());
        // SAFETY: the caller's promise.
        unsafe {
            bins.cast::<Self>().drop_in_place();
            System.dealloc(bins.cast(), Layout::new::<Self>());
        }
    }
}

impl Drop for Bins {
    fn drop(&mut self) {
        for (class, bin) in self.0.iter().enumerate() {
            while let Some(block) = bin.take(0) {
                // SAFETY: the system allocated it with this layout.
                unsafe { System.dealloc(block, layout_of(class)) };
            }
        }
    }
}

#[inline]
fn class_of(layout: Layout) -> Option<usize> {
    Some((layout.size() + size_of::<*const u8>() - 1) / GRAIN)
        .filter(|&class| class < CLASSES && layout.align() <= GRAIN)
}

#[inline]
fn layout_of(class: usize) -> Layout {
    // SAFETY: the alignment is a power of two, and the size is small.
    unsafe { Layout::from_size_align_unchecked((class + 1) * GRAIN, GRAIN) }
}

/// The last word of a small block, which holds the address of one that was handed out shortly before it.
///
/// Ruby sweeps a page of objects in the reverse order of their making, long after they have left the cache. So
/// that block is likely to be freed soon after this one, and can be on its way meanwhile. The address is
/// only ever prefetched, so a stale one does no harm.
#[inline]
fn hint_in(block: *mut u8, class: usize) -> *mut *const u8 {
    block.wrapping_add(layout_of(class).size()).cast::<*const u8>().wrapping_sub(1)
}

struct Recycler;

// SAFETY: every block comes from the system, with a layout that depends only on the one asked for, and is
// owned by either its user or one thread's bins.
unsafe impl GlobalAlloc for Recycler {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller promises that the size is not zero.
        let Some(class) = class_of(layout) else { return unsafe { System.alloc(layout) } };
        // SAFETY: no class has a size of zero.
        let new_block = || unsafe { System.alloc(layout_of(class)) };
        let recycle = |Bins(bins): &Bins| {
            let block = bins[class].take(layout.size()).unwrap_or_else(new_block);
            (block, bins[class].follow(block))
        };
        let (block, earlier) = Bins::with_own(recycle).unwrap_or_else(|| (new_block(), null()));
        if !block.is_null() {
            // SAFETY: the class has room for this word after what was asked for.
            unsafe { hint_in(block, class).write(earlier) };
        }
        block
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above, and a null hint is as good as any. The system can often skip the zeroing, so
        // nothing is recycled here.
        unsafe { System.alloc_zeroed(class_of(layout).map_or(layout, layout_of)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives up a block that was allocated for `layout`, with a hint if it has a class.
        unsafe {
            let Some(class) = class_of(layout) else { return System.dealloc(block, layout) };
            prefetch(hint_in(block, class).read(), layout_of(class).size());
            if Bins::with_own(|Bins(bins)| bins[class].keep(block)) != Some(true) {
                System.dealloc(block, layout_of(class));
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the block has `layout`, and that `size` suits its alignment.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            if class_of(layout).is_none() && class_of(wanted).is_none() {
                return System.realloc(block, layout, size);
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
