//! The pending results and the copies that read a buffer, and how they keep their values when it is written.

use smallvec::SmallVec;

use crate::error::Result;
use crate::graph::{Expr, Lease, WeakExpr};
use crate::layout::Layout;
use crate::memory::{Buffer, Shared};
use crate::runtime;
use crate::types::DType;
use crate::view::View;

pub(super) struct Readers {
    lease: Lease,
    inputs: SmallVec<[WeakExpr; 4]>,
    buffer_len: usize,
}

/// The readers at one moment. Its lease keeps writers off the buffer while they are seen to.
pub(super) struct Detaching {
    lease: Lease,
    inputs: SmallVec<[Expr; 8]>,
}

impl Readers {
    pub fn new(buffer_len: usize) -> Box<Self> {
        Self::under(Lease::default(), buffer_len)
    }

    fn under(lease: Lease, buffer_len: usize) -> Box<Self> {
        lease.add_owner();
        Box::new(Self { lease, inputs: SmallVec::new(), buffer_len })
    }

    /// For a buffer that was computed for `expr`. Results that were built on that go on reading through it.
    pub fn through(expr: &Expr, lease: Lease, buffer_len: usize) -> Box<Self> {
        let mut readers = Self::under(lease, buffer_len);
        readers.inputs.push(expr.downgrade());
        readers
    }

    /// For another array that is to share the buffer. Each then counts as a reader of the other, as do its readers.
    pub fn for_copy(&self) -> Box<Self> {
        Self::under(self.lease.clone(), self.buffer_len)
    }

    #[inline]
    pub fn are_alive(&self) -> bool {
        self.lease.holders() > 1
    }

    pub fn add(&mut self, view: View) -> Expr {
        if self.inputs.len() == self.inputs.capacity() {
            self.inputs.retain(|input| input.is_alive());
            self.inputs.reserve(self.inputs.len());
        }
        let input = Expr::input(view, Some(self.lease.clone()));
        self.inputs.push(input.downgrade());
        input
    }

    pub fn start_detaching(&self) -> Detaching {
        Detaching {
            lease: self.lease.clone(),
            inputs: self.inputs.iter().filter_map(WeakExpr::upgrade).collect(),
        }
    }
}

impl Drop for Readers {
    fn drop(&mut self) {
        self.lease.remove_owner(self.buffer_len);
    }
}

impl Detaching {
    /// What snapshots would take. An array that shares the buffer cannot do with one.
    pub fn bytes_read(&self) -> usize {
        if self.lease.has_several_owners() {
            return usize::MAX;
        }
        self.inputs.iter().map(Expr::bytes_read).fold(0, usize::saturating_add)
    }

    /// Most readers are dead temporaries, so they are not computed, which would cost at least as much as a copy
    /// of what they read. They get such a snapshot. If that would be more than the whole buffer, they keep the
    /// buffer, and this gives a copy for the array to move to.
    pub fn detach_from(&self, buffer: &Shared<Buffer>) -> Result<Option<Shared<Buffer>>> {
        if self.bytes_read() < buffer.len() {
            self.inputs.iter().try_for_each(take_snapshot)?;
            // Any holder but the storage and this one is another thread's work, or reads for a copy that is gone.
            if self.lease.holders() <= 2 {
                return Ok(None);
            }
        }
        duplicate(buffer).map(Some)
    }
}

fn take_snapshot(input: &Expr) -> Result<()> {
    if let Some(known) = input.known() {
        input.move_to_snapshot(runtime::copy(&known.view)?);
    }
    Ok(())
}

fn duplicate(buffer: &Shared<Buffer>) -> Result<Shared<Buffer>> {
    // Work is shared out by the element, so the largest that fits is taken.
    let dtype = if buffer.len().is_multiple_of(8) { DType::UInt64 } else { DType::UInt8 };
    let whole = Layout::contiguous(&[buffer.len() / dtype.size()], dtype.size())?;
    Ok(runtime::copy(&View::new(dtype, whole, buffer.clone())?)?.buffer().clone())
}
