//! The one door to an array's elements.
//!
//! Whether they exist yet, which memory has them, who reads them lazily, and who is writing them is settled here. The lock is
//! held only briefly, and never while a buffer is allocated or a plan runs, since those may run the host's code.
//!
//! An operation borrows elements only while it runs. So no borrow
//! is alive when another one writes, unless the program races, which the writes of single elements here rest on.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;

use super::readers::{Detaching, Readers};
use crate::device::{AtomicDevice, Device};
use crate::error::{Error, Result};
use crate::graph::{self, Expr, Input};
use crate::layout::Layout;
use crate::memory::{Buffer, Shared};
use crate::runtime;
use crate::spin_lock::SpinLock;
use crate::types::{Cell, DType, Scalar};
use crate::view::View;

pub struct Storage {
    len: usize,
    /// Where operations on the elements run. They move there when one first needs them, and to the CPU when that
    /// writes them.
    home: AtomicDevice,
    /// No storage becomes pending, so the rest need no lock to learn that they are not.
    may_be_pending: AtomicBool,
    state: SpinLock<State>,
}

struct State {
    content: Content,
    /// There are never lazy readers and writers at once, so a buffer that has readers can be replaced
    /// without losing a write.
    readers: Option<Box<Readers>>,
    writers: usize,
    /// Counts writes, so that a copy which one overtook is not kept.
    version: u32,
    /// How many single elements have been fetched from a device since the last write.
    fetches: u32,
    /// The CPU's copy of a buffer on a device.
    mirror: Option<Shared<Buffer>>,
}

/// Fetching one element from a device takes as long as copying this much. Once that has cost as much as a
/// mirror would, one is made.
const BYTES_PER_FETCH: usize = 64 << 10;
const FREE_FETCHES: usize = 8;

pub(super) enum Content {
    Unallocated,
    Pending(Expr),
    Ready(Shared<Buffer>),
    /// Given up for good, by whatever this names.
    Freed(Arc<String>),
}

/// Leave to write. For as long as it is held a buffer on the CPU stays in place, and nothing reads it lazily.
pub struct Writing {
    storage: Shared<Storage>,
    buffer: Shared<Buffer>,
}

impl State {
    #[inline]
    fn may_have_readers(&self) -> bool {
        self.readers.as_ref().is_some_and(|readers| readers.are_alive() || readers.may_include_a_call())
    }

    /// The caller holds one clone of the storage's buffer. Unlike `strong_count`, `count` acquires, so a write that
    /// follows cannot overtake the reads of a thread that has let go.
    fn has_readers(&self, buffer: &Shared<Buffer>) -> bool {
        let is_in_use = Shared::count(buffer) > 2;
        self.readers
            .as_ref()
            .is_some_and(|readers| readers.are_alive() || (readers.may_include_a_call() && is_in_use))
    }

    fn holds(&self, buffer: &Shared<Buffer>) -> bool {
        matches!(&self.content, Content::Ready(own) if Shared::ptr_eq(own, buffer))
    }

    /// The readers keep the buffer that they have.
    fn replace(&mut self, content: Content) {
        (self.content, self.readers) = (content, None);
        self.note_write();
    }

    fn note_write(&mut self) {
        (self.version, self.fetches, self.mirror) = (self.version.wrapping_add(1), 0, None);
    }

    /// The elements, if the CPU has them now.
    #[inline(always)]
    fn on_cpu(&self) -> Option<&Shared<Buffer>> {
        let Content::Ready(buffer) = &self.content else { return None };
        if buffer.allocation().is_none() { Some(buffer) } else { self.mirror.as_ref() }
    }
}

impl Storage {
    #[inline]
    pub(super) fn new(len: usize, content: Content) -> Shared<Self> {
        let home = AtomicDevice::new(match &content {
            Content::Unallocated | Content::Freed(_) => Device::CPU,
            Content::Pending(expr) => expr.device(),
            Content::Ready(buffer) => buffer.device(),
        });
        let may_be_pending = AtomicBool::new(matches!(content, Content::Pending(_)));
        let state = State { content, readers: None, writers: 0, version: 0, fetches: 0, mirror: None };
        Shared::new(Self { len, home, may_be_pending, state: SpinLock::new(state) })
    }

    #[inline(always)]
    pub(super) fn home(&self) -> Device {
        self.home.get()
    }

    /// Keeps the buffer in place for good, as a write that never ends would. So it is never read lazily either.
    pub(crate) fn pin(&self) {
        self.state.lock().writers += 1;
    }

    /// A mapped file stays on the CPU.
    pub(super) fn settle_on(&self, device: Device) {
        if self.peek_if_ready(|buffer| buffer.is_mapped()) != Some(true) {
            self.home.set(device);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The buffer, if the CPU has the elements now. This computes nothing.
    #[inline(always)]
    pub fn buffer(&self) -> Option<Shared<Buffer>> {
        self.peek_if_ready(Shared::clone)
    }

    #[inline(always)]
    pub(super) fn peek_if_ready<T>(&self, access: impl FnOnce(&Shared<Buffer>) -> T) -> Option<T> {
        self.state.lock().on_cpu().map(access)
    }

    /// Like [`Self::peek_if_ready`], for two at once. It also gives none rather than wait for the second,
    /// whose holder may be waiting for the first.
    #[inline(always)]
    pub(super) fn peek_with<T>(&self, other: &Self, access: impl FnOnce(&Buffer, &Buffer) -> T) -> Option<T> {
        let state = self.state.lock();
        let first = state.on_cpu()?;
        if std::ptr::eq(self, other) {
            return Some(access(first, first));
        }
        other.state.try_lock()?.on_cpu().map(|second| access(first, second))
    }

    #[inline]
    pub fn pending(&self) -> Option<Expr> {
        self.look_at_pending(Expr::clone)
    }

    /// Whether the elements are still to be computed.
    #[inline]
    pub fn is_pending(&self) -> bool {
        self.look_at_pending(Expr::is_derived) == Some(true)
    }

    #[inline]
    fn look_at_pending<T>(&self, look: impl FnOnce(&Expr) -> T) -> Option<T> {
        if !self.may_be_pending.load(Relaxed) {
            return None;
        }
        if let Content::Pending(expr) = &self.state.lock().content {
            return Some(look(expr));
        }
        self.may_be_pending.store(false, Relaxed);
        None
    }

    pub fn is_freed(&self) -> bool {
        matches!(self.state.lock().content, Content::Freed(_))
    }

    /// Also true once it is [freed for good](Self::free_for_good), so that every use goes on to that error.
    pub fn is_allocated(&self) -> bool {
        !matches!(self.state.lock().content, Content::Unallocated)
    }

    /// Whether a write can go ahead with nothing to allocate, compute or copy first.
    pub(super) fn is_free_to_write(&self) -> bool {
        let state = self.state.lock();
        matches!(&state.content, Content::Ready(buffer) if buffer.device() == self.home())
            && !state.may_have_readers()
    }

    /// The elements wherever they are, computed first if they are pending.
    #[inline]
    pub(super) fn current(&self) -> Result<Shared<Buffer>> {
        loop {
            let pending = match &self.state.lock().content {
                Content::Ready(buffer) => return Ok(buffer.clone()),
                Content::Unallocated => return Err(Error::Unallocated.into()),
                Content::Freed(by) => return Err(Error::Freed { by: by.clone() }.into()),
                Content::Pending(expr) => expr.clone(),
            };
            self.finish(&pending)?;
        }
    }

    /// The elements on the CPU or at home.
    #[inline]
    pub(super) fn read_on(&self, device: Device) -> Result<Shared<Buffer>> {
        let buffer = self.current()?;
        if buffer.device() == device { Ok(buffer) } else { self.transfer(&buffer, device) }
    }

    /// The copy is kept unless a write came in between: on the CPU as the mirror, and at home as the elements.
    #[cold]
    fn transfer(&self, buffer: &Shared<Buffer>, device: Device) -> Result<Shared<Buffer>> {
        let state = self.state.lock();
        if let Some(mirror) = state.mirror.as_ref().filter(|_| device.is_cpu()) {
            return Ok(mirror.clone());
        }
        let version = (state.writers == 0).then_some(state.version);
        drop(state);

        let copy = Shared::new(buffer.transferred(0..self.len, device)?);
        let mut state = self.state.lock();
        if state.holds(buffer) && version == Some(state.version) {
            match device.is_cpu() {
                true => state.mirror = Some(copy.clone()),
                false => state.replace(Content::Ready(copy.clone())),
            }
        }
        Ok(copy)
    }

    /// The element at an offset that a layout gave.
    pub(super) fn get(&self, dtype: DType, offset: usize) -> Result<Scalar> {
        let buffer = self.current()?;
        if let Some(allocation) = buffer.allocation()
            && self.counts_fetch()
        {
            let mut element = Cell::zero(dtype);
            return allocation.read_element(offset, element.bytes_mut()).map(|()| element.value());
        }
        Ok(self.read_on(Device::CPU)?.element(dtype, offset))
    }

    /// Whether one more element is better fetched alone than read from a mirror.
    fn counts_fetch(&self) -> bool {
        let mut state = self.state.lock();
        state.fetches = state.fetches.saturating_add(1);
        state.mirror.is_none() && state.fetches as usize <= FREE_FETCHES + self.len / BYTES_PER_FETCH
    }

    fn finish(&self, pending: &Expr) -> Result<()> {
        graph::keep_reused([pending]);
        // The expression need not keep the values if only this storage and this call hold it.
        let input = match pending.holders() {
            ..=2 if pending.is_derived() => Input { view: runtime::compute_only(pending)?, lease: None },
            _ => runtime::compute(pending)?,
        };
        let mut state = self.state.lock();
        if matches!(&state.content, Content::Pending(own) if own.is(pending)) {
            state.replace(Content::Ready(input.view.into_parts().2));
            state.readers = input.lease.map(|lease| Readers::through(pending, lease, self.len));
        }
        Ok(())
    }

    /// An input that keeps today's values whatever is written later; none while a write is under way.
    pub(super) fn read_lazily(&self, dtype: DType, layout: &Layout) -> Result<Option<Expr>> {
        if let Some(input) = self.read_lazily_if_ready(dtype, layout)? {
            return Ok(Some(input));
        }
        self.read_on(self.home())?;
        self.read_lazily_if_ready(dtype, layout)
    }

    /// Like [`Self::read_lazily`], but also gives none where that would have to compute or move the elements.
    #[inline]
    pub(super) fn read_lazily_if_ready(&self, dtype: DType, layout: &Layout) -> Result<Option<Expr>> {
        let mut state = self.state.lock();
        let Content::Ready(buffer) = &state.content else { return Ok(None) };
        if state.writers > 0 || buffer.device() != self.home() {
            return Ok(None);
        }
        if let Some(input) =
            state.readers.as_ref().and_then(|readers| readers.latest_of(dtype, layout, buffer))
        {
            return Ok(Some(input));
        }
        let view = View::new(dtype, layout.clone(), buffer.clone())?;
        Ok(Some(state.readers.get_or_insert_with(|| Readers::new(self.len)).add(view)))
    }

    /// Another storage of the same elements, which shares their buffer until either is written. None unless
    /// they lie on the CPU, where they can be written and nothing is writing them.
    pub(super) fn shared_copy(&self) -> Option<Shared<Self>> {
        let mut state = self.state.lock();
        let Content::Ready(buffer) = &state.content else { return None };
        if !(self.is_private_memory(buffer) && state.writers == 0) {
            return None;
        }
        let copy = Self::new(self.len, Content::Ready(buffer.clone()));
        let readers = state.readers.get_or_insert_with(|| Readers::new(self.len)).for_copy();
        drop(state);
        copy.state.lock().readers = Some(readers);
        Some(copy)
    }

    fn is_private_memory(&self, buffer: &Buffer) -> bool {
        self.home().is_cpu() && buffer.device().is_cpu() && buffer.is_writable()
    }

    /// The buffer and its readers, if they keep a write on the CPU from going ahead. For as long as the result
    /// is held, any other write moves the array to a new buffer.
    pub(super) fn contested(&self) -> Option<(Shared<Buffer>, Detaching)> {
        let state = self.state.lock();
        let Content::Ready(buffer) = &state.content else { return None };
        let readers = state.readers.as_ref().filter(|readers| readers.are_alive())?;
        self.is_private_memory(buffer).then(|| (buffer.clone(), readers.start_detaching()))
    }

    /// Leaves `old` to its readers, and gives true, unless the array has left it already.
    pub(super) fn move_on(&self, old: &Shared<Buffer>, new: Shared<Buffer>) -> bool {
        let mut state = self.state.lock();
        let may_move = state.holds(old) && state.writers == 0;
        if may_move {
            state.replace(Content::Ready(new));
        }
        may_move
    }

    /// The buffer is on `device`, the CPU or the home, unless C code holds it on the CPU.
    pub(super) fn write(this: &Shared<Self>, device: Device) -> Result<Writing> {
        let buffer = this.when_writable(device, |state, buffer| {
            state.writers += 1;
            buffer.clone()
        })?;
        Ok(Writing { storage: this.clone(), buffer })
    }

    /// Writes one element on the CPU.
    #[inline]
    pub(super) fn poke(&self, offset: usize, element: Cell) -> Result<()> {
        // SAFETY: see the module's note.
        self.when_writable(Device::CPU, |_, buffer| unsafe { buffer.write(offset, element.bytes()) })
    }

    /// Writes one element and gives true, unless something would have to be computed or copied first.
    #[inline(always)]
    pub(super) fn poke_if_free(&self, offset: usize, dtype: DType, value: Scalar) -> bool {
        let state = self.state.lock();
        let Content::Ready(buffer) = &state.content else { return false };
        let is_free = self.home().is_cpu() && buffer.is_writable() && !state.may_have_readers();
        if is_free {
            value.with_bytes(
                dtype,
                #[inline(always)]
                // SAFETY: see the module's note.
                |bytes| unsafe { buffer.write(offset, bytes) },
            );
        }
        is_free
    }

    fn when_writable<T>(
        &self,
        device: Device,
        access: impl FnOnce(&mut State, &Shared<Buffer>) -> T,
    ) -> Result<T> {
        loop {
            let buffer = self.current()?;
            if !buffer.is_writable() {
                return Err(Error::ReadOnly.into());
            }
            if buffer.device() != device && self.move_to(device, &buffer)? {
                continue;
            }
            let mut state = self.state.lock();
            if !state.holds(&buffer) {
                continue;
            }
            if !state.has_readers(&buffer) {
                state.readers = None;
                state.note_write();
                return Ok(access(&mut state, &buffer));
            }
            drop(state);
            self.detach_readers(&buffer)?;
        }
    }

    /// Gives false if the elements must stay on the CPU, where they are being written.
    #[cold]
    fn move_to(&self, device: Device, buffer: &Shared<Buffer>) -> Result<bool> {
        let State { writers, version, .. } = *self.state.lock();
        if !device.is_cpu() && writers > 0 {
            return Ok(false);
        }
        let copy = self.transfer(buffer, device)?;
        let mut state = self.state.lock();
        if device.is_cpu() && state.holds(buffer) && state.version == version {
            state.replace(Content::Ready(copy));
        }
        Ok(true)
    }

    fn detach_readers(&self, buffer: &Shared<Buffer>) -> Result<()> {
        runtime::finish_deferred_reductions()?;
        let detaching = self.state.lock().readers.as_deref().map(Readers::start_detaching);
        let Some(detaching) = detaching else { return Ok(()) };
        if let Some(copy) = detaching.detach_from(buffer)? {
            self.move_on(buffer, copy);
        }
        Ok(())
    }

    /// Takes `buffer` as its elements, unless the present ones must stay where they are.
    pub(super) fn adopt(&self, buffer: &Shared<Buffer>) -> bool {
        let mut state = self.state.lock();
        let is_fixed = match &state.content {
            Content::Ready(own) => state.writers > 0 || !own.is_writable(),
            Content::Freed(_) => true,
            Content::Unallocated | Content::Pending(_) => false,
        };
        if !is_fixed {
            state.replace(Content::Ready(buffer.clone()));
        }
        !is_fixed
    }

    /// Lets go of the elements. Whoever is using them keeps them until done.
    pub fn free(&self) {
        self.empty(Content::Unallocated);
    }

    /// Like [`Self::free`], but every later use fails with an error that names who freed them.
    pub fn free_for_good(&self, by: Arc<String>) {
        self.empty(Content::Freed(by));
    }

    fn empty(&self, content: Content) {
        if self.len > 0 {
            self.state.lock().replace(content);
        }
    }
}

impl Writing {
    pub fn buffer(&self) -> &Shared<Buffer> {
        &self.buffer
    }

    /// Ends a write, and says whether the elements have meanwhile moved from a device to the CPU without it. The
    /// CPU cannot wait for such a writer, which may be the thread that it has interrupted.
    pub(super) fn was_left_behind(self) -> bool {
        if self.buffer.device().is_cpu() {
            return false;
        }
        let mut state = self.storage.state.lock();
        state.note_write();
        matches!(state.content, Content::Ready(_)) && !state.holds(&self.buffer)
    }

    /// Replaces elements on the CPU, each by what `change` makes of its offset, itself and its item. Whatever the
    /// operation reads meanwhile must be in other storage.
    #[inline(always)]
    pub(crate) fn update_each<T: Pod, I>(
        &self,
        items: impl Iterator<Item = (isize, I)>,
        mut change: impl FnMut(isize, T, I) -> T,
    ) {
        assert!(self.buffer.is_writable());
        let (start, places) = (self.buffer.start(), (self.buffer.len() + 1).saturating_sub(size_of::<T>()));
        for (offset, item) in items {
            assert!((offset as usize) < places);
            let place = start.wrapping_offset(offset).cast::<T>();
            // SAFETY: the element lies inside the buffer, which is writable. For borrows see the module's note.
            unsafe { place.write_unaligned(change(offset, place.read_unaligned(), item)) };
        }
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        self.storage.state.lock().writers -= 1;
    }
}
