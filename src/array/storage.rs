//! The one door to an array's elements.
//!
//! Whether they exist yet, who reads them lazily, and who is writing them is settled here. The lock is
//! held only briefly, and never while a buffer is allocated or a plan runs, since those may run the host's code.

use spin::mutex::SpinMutex;
use spin::relax::Yield;

use crate::error::{Error, Result};
use crate::execution::{self, Lease, Plan, View};
use crate::graph::{self, Expr, WeakExpr};
use crate::layout::Layout;
use crate::memory::{Buffer, Shared};
use crate::types::DType;

pub struct Storage {
    len: usize,
    /// Every call on an array takes it, and it is nearly always free. Unlike a mutex that can sleep, it
    /// opens again with a plain store.
    state: SpinMutex<State, Yield>,
}

struct State {
    content: Content,
    /// There are never lazy readers and writers at once, so a buffer that has readers can be replaced
    /// without losing a write.
    readers: Option<Box<Readers>>,
    writers: usize,
    /// How many more parts of the buffer are to be read eagerly. A loop that reads some rows and writes
    /// one would otherwise pay for a snapshot of them each time round.
    eager_reads: u8,
}

/// Each write in such a loop renews this many.
const EAGER_READS: u8 = 8;

pub(super) enum Content {
    Unallocated,
    Pending(Expr),
    Ready(Shared<Buffer>),
}

/// The pending results that read the buffer.
#[derive(Default)]
struct Readers {
    lease: Lease,
    inputs: Vec<WeakExpr>,
}

/// Leave to write. For as long as it is held the buffer stays in place, and nothing reads it lazily.
pub struct Writing {
    storage: Shared<Storage>,
    buffer: Shared<Buffer>,
}

impl State {
    fn has_readers(&self) -> bool {
        self.readers.as_ref().is_some_and(|readers| Shared::strong_count(&readers.lease) > 1)
    }

    fn holds(&self, buffer: &Shared<Buffer>) -> bool {
        matches!(&self.content, Content::Ready(own) if Shared::ptr_eq(own, buffer))
    }

    /// The readers keep the buffer that they have.
    fn replace(&mut self, content: Content) {
        (self.content, self.readers) = (content, None);
    }
}

impl Storage {
    #[inline]
    pub(super) fn new(len: usize, content: Content) -> Shared<Self> {
        Shared::new(Self {
            len,
            state: SpinMutex::new(State { content, readers: None, writers: 0, eager_reads: 0 }),
        })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The buffer, if the elements exist now. This computes nothing.
    #[inline(always)]
    pub fn buffer(&self) -> Option<Shared<Buffer>> {
        self.peek_if_ready(Shared::clone)
    }

    #[inline(always)]
    pub(super) fn peek_if_ready<T>(&self, access: impl FnOnce(&Shared<Buffer>) -> T) -> Option<T> {
        if let Content::Ready(buffer) = &self.state.lock().content { Some(access(buffer)) } else { None }
    }

    /// Like [`Self::peek_if_ready`], for two at once. It also gives none rather than wait for the second,
    /// whose holder may be waiting for the first.
    #[inline(always)]
    pub(super) fn peek_with<T>(&self, other: &Self, access: impl FnOnce(&Buffer, &Buffer) -> T) -> Option<T> {
        let Content::Ready(first) = &self.state.lock().content else { return None };
        if std::ptr::eq(self, other) {
            return Some(access(first, first));
        }
        let Content::Ready(second) = &other.state.try_lock()?.content else { return None };
        Some(access(first, second))
    }

    pub fn pending(&self) -> Option<Expr> {
        if let Content::Pending(expr) = &self.state.lock().content { Some(expr.clone()) } else { None }
    }

    pub fn is_allocated(&self) -> bool {
        !matches!(self.state.lock().content, Content::Unallocated)
    }

    /// Whether a write can go ahead with nothing to allocate, compute or copy first.
    pub(super) fn is_free_to_write(&self) -> bool {
        let state = self.state.lock();
        matches!(state.content, Content::Ready(_)) && !state.has_readers()
    }

    /// Runs `access`, which must be brief, on the elements.
    #[inline]
    pub(super) fn peek<T>(&self, access: impl FnOnce(&Shared<Buffer>) -> T) -> Result<T> {
        loop {
            let pending = match &self.state.lock().content {
                Content::Ready(buffer) => return Ok(access(buffer)),
                Content::Unallocated => return Err(Error::Unallocated.into()),
                Content::Pending(expr) => expr.clone(),
            };
            self.finish(&pending)?;
        }
    }

    #[inline]
    pub(super) fn read(&self) -> Result<Shared<Buffer>> {
        self.peek(Shared::clone)
    }

    fn finish(&self, pending: &Expr) -> Result<()> {
        graph::keep_reused([pending])?;
        let input = pending.compute()?;
        let mut state = self.state.lock();
        if matches!(&state.content, Content::Pending(own) if own.is(pending)) {
            state.content = Content::Ready(input.view.buffer().clone());
            // Results that were built on the expression go on reading through it.
            state.readers =
                input.lease.map(|lease| Box::new(Readers { lease, inputs: vec![pending.downgrade()] }));
        }
        Ok(())
    }

    /// An input that keeps today's values whatever is written later; none while a write is under way.
    /// `result_size` is that of the result it is read for.
    pub(super) fn read_lazily(
        &self,
        dtype: DType,
        layout: Layout,
        result_size: usize,
    ) -> Result<Option<Expr>> {
        let is_small_part = layout.size() == result_size && result_size * dtype.size() <= self.len / 4;
        let view = View::new(dtype, layout, self.read()?)?;
        let mut state = self.state.lock();
        if state.writers > 0 || !state.holds(view.buffer()) {
            return Ok(None);
        }
        if is_small_part && state.eager_reads > 0 {
            state.eager_reads -= 1;
            return Ok(None);
        }
        let readers = state.readers.get_or_insert_default();
        if readers.inputs.len() == readers.inputs.capacity() {
            readers.inputs.retain(WeakExpr::is_alive);
            readers.inputs.reserve(readers.inputs.len());
        }
        let input = Expr::input(view, Some(readers.lease.clone()));
        readers.inputs.push(input.downgrade());
        Ok(Some(input))
    }

    pub(super) fn write(this: &Shared<Self>) -> Result<Writing> {
        let buffer = this.when_writable(|state, buffer| {
            state.writers += 1;
            buffer.clone()
        })?;
        Ok(Writing { storage: this.clone(), buffer })
    }

    /// Writes one element.
    #[inline]
    pub(super) fn poke(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        self.when_writable(|_, buffer| buffer.write(offset, bytes))
    }

    /// Runs `write`, which must be brief, and gives true, unless something would have to be computed or
    /// copied first.
    #[inline(always)]
    pub(super) fn poke_if_free(&self, write: impl FnOnce(&Buffer)) -> bool {
        let state = self.state.lock();
        let Content::Ready(buffer) = &state.content else { return false };
        let is_free = buffer.is_writable() && !state.has_readers();
        if is_free {
            write(buffer);
        }
        is_free
    }

    fn when_writable<T>(&self, access: impl FnOnce(&mut State, &Shared<Buffer>) -> T) -> Result<T> {
        loop {
            let buffer = self.read()?;
            if !buffer.is_writable() {
                return Err(Error::ReadOnly.into());
            }
            let mut state = self.state.lock();
            if !state.holds(&buffer) {
                continue;
            }
            if !state.has_readers() {
                state.readers = None;
                state.eager_reads = if state.eager_reads > 0 { EAGER_READS } else { 0 };
                return Ok(access(&mut state, &buffer));
            }
            drop(state);
            self.detach_readers(&buffer)?;
        }
    }

    /// Most readers are dead temporaries, so they are not computed, which would cost at least as much as
    /// a copy of what they read. They get such a copy; or, if that is more, the whole buffer.
    fn detach_readers(&self, buffer: &Shared<Buffer>) -> Result<()> {
        let (lease, inputs) = {
            let state = self.state.lock();
            let Some(readers) = &state.readers else { return Ok(()) };
            (readers.lease.clone(), readers.inputs.iter().filter_map(WeakExpr::upgrade).collect::<Vec<_>>())
        };
        let bytes_read = inputs.iter().map(Expr::bytes_read).fold(0, usize::saturating_add);
        if bytes_read < self.len {
            inputs.iter().try_for_each(Expr::take_snapshot)?;
            self.state.lock().eager_reads = EAGER_READS;
            // Any holder but the storage and this call is a plan that another thread is running now.
            if Shared::strong_count(&lease) <= 2 {
                return Ok(());
            }
        }
        // The lease that is held here keeps writers off the original during the copy.
        let copy = duplicate(buffer)?;
        let mut state = self.state.lock();
        if state.holds(buffer) && state.writers == 0 {
            state.replace(Content::Ready(copy));
        }
        Ok(())
    }

    /// Takes `buffer` as its elements, unless the present ones must stay where they are.
    pub(super) fn adopt(&self, buffer: &Shared<Buffer>) -> bool {
        let mut state = self.state.lock();
        let is_fixed =
            matches!(&state.content, Content::Ready(own) if state.writers > 0 || !own.is_writable());
        if !is_fixed {
            state.replace(Content::Ready(buffer.clone()));
        }
        !is_fixed
    }

    /// Lets go of the elements. Whoever is using them keeps them until done.
    pub fn free(&self) {
        if self.len > 0 {
            self.state.lock().replace(Content::Unallocated);
        }
    }
}

fn duplicate(buffer: &Shared<Buffer>) -> Result<Shared<Buffer>> {
    // The executor shares out work by the element, so the largest that fits is taken.
    let dtype = if buffer.len().is_multiple_of(8) { DType::UInt64 } else { DType::UInt8 };
    let whole = Layout::contiguous(&[buffer.len() / dtype.size()], dtype.size())?;
    let copy = execution::evaluate(Plan::reading(View::new(dtype, whole, buffer.clone())?))?;
    Ok(copy.buffer().clone())
}

impl Writing {
    pub fn buffer(&self) -> &Shared<Buffer> {
        &self.buffer
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        self.storage.state.lock().writers -= 1;
    }
}
