//! Reading and writing small arrays whole, which costs less than making a plan to do it.

use std::ops::Range;

use super::Array;
use crate::backends::cpu::{self, Register};
use crate::error::Result;
use crate::graph::{self, Expr};
use crate::layout::is_same_shape;
use crate::memory::{Buffer, Shared};
use crate::tuning::{LONG_TILE, SHORTCUT_COPY_BYTES, SHORTCUT_STORE_ELEMENTS, TILE};
use crate::types::{Cell, DType, Kind};
use crate::{kernels, runtime, shortcuts};

/// Elements side by side in row-major order, or a single one that stands for all.
pub enum Elements {
    InPlace { buffer: Shared<Buffer>, range: Range<usize> },
    Copied(Buffer),
    Computed { register: Register, len: usize },
    Single(Cell),
}

impl Elements {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::InPlace { buffer, range } => buffer.bytes_in(range.clone()),
            Self::Copied(buffer) => buffer.bytes(),
            Self::Computed { register, len } => register.bytes(*len),
            Self::Single(cell) => cell.bytes(),
        }
    }

    fn into_buffer(self) -> Result<Buffer> {
        if let Self::Copied(buffer) = self {
            return Ok(buffer);
        }
        let mut buffer = Buffer::new(self.bytes().len())?;
        buffer.bytes_mut().copy_from_slice(self.bytes());
        Ok(buffer)
    }
}

/// Whether broadcasting `shape` with `wanted` gives `wanted`.
#[inline]
fn broadcasts_to(shape: &[usize], wanted: &[usize]) -> bool {
    let fits = |(&len, &wanted): (&usize, &usize)| len == 1 || len == wanted;
    shape.len() <= wanted.len() && shape.iter().rev().zip(wanted.iter().rev()).all(fits)
}

impl Array {
    /// Whether an operation on this array may skip the plan.
    #[inline(always)]
    pub(crate) fn takes_shortcuts(&self) -> bool {
        self.device().is_cpu() && shortcuts::are_enabled()
    }

    /// Runs `access` on the elements, if they are contiguous and computed. The storage is locked meanwhile,
    /// so `access` must be as brief as a kernel on one tile, and must not allocate a buffer.
    #[inline(always)]
    pub(crate) fn peek<T>(&self, access: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let range = self.layout.contiguous_bytes(self.dtype.size()).filter(|_| self.takes_shortcuts())?;
        self.storage.peek_if_ready(|buffer| access(buffer.bytes_in(range)))
    }

    /// Like [`Self::peek`], for two arrays.
    #[inline(always)]
    pub(crate) fn peek_with<T>(&self, other: &Self, access: impl FnOnce(&[u8], &[u8]) -> T) -> Option<T> {
        let own = self.layout.contiguous_bytes(self.dtype.size()).filter(|_| self.takes_shortcuts())?;
        let others = other.layout.contiguous_bytes(other.dtype.size()).filter(|_| other.takes_shortcuts())?;
        self.storage
            .peek_with(&other.storage, |first, second| access(first.bytes_in(own), second.bytes_in(others)))
    }

    /// The elements side by side in `register`, if they are computed. There is at least one, and at most a tile.
    pub(crate) fn gather_if_ready<'a>(&self, register: &'a mut Register) -> Option<&'a [u8]> {
        let view = self.view_of(self.storage.buffer().filter(|_| self.takes_shortcuts())?).ok()?;
        let out = register.bytes_mut(self.size() * self.dtype.size());
        cpu::gather_all(&view, self.shape(), out);
        Some(out)
    }

    /// The elements as an expression that may be left pending, if that can be had without computing anything.
    #[inline]
    pub(crate) fn lazy_elements(&self) -> Result<Option<Expr>> {
        if !self.takes_shortcuts() {
            return Ok(None);
        }
        if self.size() == 1 {
            let value = self.get_if_ready(self.layout.offset_at_flat(0));
            return Ok(value.map(|value| Expr::constant(self.dtype, value)));
        }
        // A plan computes less from a view that is broadcast if it is given the elements once.
        let may_repeat = !self.is_contiguous() && !self.layout.is_one_to_one();
        match self.pending_expr() {
            Some(pending) => Ok(Some(pending).filter(|pending| pending.device().is_cpu())),
            None if may_repeat => Ok(None),
            None => self.storage.read_lazily_if_ready(self.dtype, &self.layout),
        }
    }

    /// Whether the elements are on the CPU, with nothing left to compute.
    #[inline]
    pub fn is_at_hand(&self) -> bool {
        self.device().is_cpu() && self.storage.peek_if_ready(|_| ()).is_some()
    }

    /// The elements as `dtype`, broadcast to the shape of `model`, which is not empty. None if they are
    /// better left to a plan, or cannot be had so.
    #[inline(always)]
    pub(crate) fn elements(&self, model: &Self, dtype: DType) -> Result<Option<Elements>> {
        if !self.takes_shortcuts() {
            return Ok(None);
        }
        let is_as_wanted = self.dtype == dtype && is_same_shape(self.shape(), model.shape());
        if self.storage.is_pending() {
            return Ok(is_as_wanted.then(|| self.computed_elements()).flatten());
        }
        if is_as_wanted && let Some(range) = self.layout.contiguous_bytes(dtype.size()) {
            return Ok(Some(Elements::InPlace { buffer: self.buffer()?, range }));
        }
        self.copied_elements(model, dtype)
    }

    /// The first use of a pending result that is a short formula, which leaves it pending.
    fn computed_elements(&self) -> Option<Elements> {
        let expr = self.pending_expr().filter(runtime::is_short_formula)?;
        graph::keep_reused([&expr]);
        runtime::compute_in_register(&expr)
            .map(|register| Elements::Computed { register, len: expr.bytes_read() })
    }

    fn copied_elements(&self, model: &Self, dtype: DType) -> Result<Option<Elements>> {
        if !self.dtype.casts_to(dtype) || dtype.kind() == Kind::Record {
            return Ok(None);
        }
        if self.size() == 1 && self.ndim() <= model.ndim() {
            return Ok(Some(Elements::Single(Cell::new(dtype, self.first()?))));
        }
        // A plan may walk several axes in another order, and so round a sum of them differently.
        let most = if model.ndim() == 1 { LONG_TILE } else { TILE };
        if model.size() > most || !broadcasts_to(self.shape(), model.shape()) {
            return Ok(None);
        }
        let mut own = Buffer::new(model.size() * self.dtype.size())?;
        cpu::gather_all(&self.view_of(self.buffer()?)?, model.shape(), own.bytes_mut());
        if dtype == self.dtype {
            return Ok(Some(Elements::Copied(own)));
        }
        let mut converted = Buffer::new(model.size() * dtype.size())?;
        kernels::convert(self.dtype, dtype, own.bytes(), converted.bytes_mut());
        Ok(Some(Elements::Copied(converted)))
    }

    /// The elements as `dtype` in a new row-major buffer, if they are too few to be worth a plan.
    #[inline]
    pub(crate) fn small_copy(&self, dtype: DType) -> Result<Option<Buffer>> {
        if !(1..=SHORTCUT_COPY_BYTES / dtype.size().max(1)).contains(&self.size()) {
            return Ok(None);
        }
        self.elements(self, dtype)?.map(Elements::into_buffer).transpose()
    }

    /// Whether [`Self::put`] may be used.
    #[inline]
    pub(crate) fn is_small_and_ready(&self) -> bool {
        let most = if self.is_contiguous() { SHORTCUT_STORE_ELEMENTS } else { TILE };
        (1..=most).contains(&self.size())
            && self.takes_shortcuts()
            && self.dtype.kind() != Kind::Record
            && self.storage.is_free_to_write()
    }

    /// Overwrites every element.
    pub(crate) fn put(&self, mut elements: Elements) -> Result<()> {
        let writing = self.open_to_write()?;
        if matches!(&elements, Elements::InPlace { buffer, .. } if Shared::ptr_eq(buffer, writing.buffer())) {
            elements = Elements::Copied(elements.into_buffer()?);
        }
        cpu::scatter_all(elements.bytes(), self.view_of(writing.buffer().clone())?)
    }
}
