//! Writing into an existing array.

use super::gaps::gaps_around;
use super::{Array, Elements, Operand, Storage, Writing};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::layout::{Layout, broadcast_shapes};
use crate::memory::{Buffer, Shared};
use crate::runtime::{self, Prepared};
use crate::types::{Cell, DType, Kind, Scalar};
use crate::view::View;

impl Array {
    /// The elements move to the CPU for it.
    pub fn open_to_write(&self) -> Result<Writing> {
        Storage::write(&self.storage, Device::CPU)
    }

    /// Sets the element at an offset that the layout gave.
    #[inline]
    pub fn set(&self, offset: isize, value: Scalar) -> Result<()> {
        if !self.device().is_cpu() && !self.storage.current()?.device().is_cpu() {
            return self.with_layout(Layout::from_dimensions(offset, [])?).store(&Operand::Scalar(value));
        }
        self.storage.poke(offset as usize, Cell::new(self.dtype, value))
    }

    /// Like [`Self::set`], but gives false where that would have to compute, copy or fail.
    #[inline(always)]
    pub fn set_if_free(&self, offset: isize, value: Scalar) -> bool {
        self.storage.poke_if_free(offset as usize, self.dtype, value)
    }

    /// Overwrites every element with `source`, broadcast and cast, as if it had been copied first.
    pub fn store(&self, source: &Operand) -> Result<()> {
        match source {
            Operand::Array(array) => self.store_array(array),
            Operand::Scalar(value) if self.is_small_and_ready() => {
                self.put(Elements::Single(Cell::new(self.dtype, *value)))
            }
            Operand::Scalar(value) => self.store_expr(&Expr::constant(self.dtype, *value)),
        }
    }

    pub fn store_array(&self, source: &Self) -> Result<()> {
        if !source.dtype.casts_to(self.dtype) {
            return Err(Error::Cast { from: source.dtype, to: self.dtype }.into());
        }
        if self.is_small_and_ready()
            && let Some(elements) = source.elements(self, self.dtype)?
        {
            return self.put(elements);
        }
        let extra = source.ndim().saturating_sub(self.ndim());
        let (leading, shape) = source.shape().split_at(extra);
        if leading.iter().any(|&len| len != 1) || broadcast_shapes(self.shape(), shape)?[..] != *self.shape()
        {
            return Err(Error::Shape(format!(
                "cannot store shape {:?} into shape {:?}",
                source.shape(),
                self.shape()
            ))
            .into());
        }
        if extra > 0 {
            return self.store_array(&source.permuted(&(extra..source.ndim()).collect::<Vec<_>>())?);
        }
        if self.dtype.kind() == Kind::Record && source.dtype == self.dtype {
            return self.as_bytes()?.store_array(&source.as_bytes()?);
        }
        self.store_expr(&source.expr()?.cast(self.dtype)?)
    }

    /// The expression has this array's type, and broadcasts to its shape.
    pub fn store_expr(&self, expr: &Expr) -> Result<()> {
        if self.size() == 0 {
            return Ok(());
        }
        let pass = Prepared::storing(&expr.clone().on(self.device())?, self.shape())?;
        if self.storage.is_free_to_write() {
            return self.overwrite(&pass);
        }
        runtime::finish_deferred_reductions()?;
        // What will not be left of the old elements need not be computed or copied.
        if self.covers_storage() && !self.storage.is_free_to_write() {
            return self.take_over(pass.evaluate()?);
        }
        if self.store_elsewhere(&pass)? { Ok(()) } else { self.overwrite(&pass) }
    }

    /// Stores into a new buffer with a copy of the other elements, and leaves the old one to its readers. Where
    /// that would copy more than their snapshots, it does nothing and gives false.
    fn store_elsewhere(&self, pass: &Prepared) -> Result<bool> {
        /// The gaps around a smaller part take longer to copy than the whole.
        const LEAST_SHARE: usize = 4;
        let (item, len) = (self.dtype.size(), self.storage.len());
        let written = self.size() * item;
        let contested = (written >= len / LEAST_SHARE).then(|| self.storage.contested()).flatten();
        let Some((old, readers)) = contested else { return Ok(false) };
        let gaps = gaps_around(&self.layout, item, len)?;
        let Some(gaps) = gaps.filter(|_| len.saturating_sub(written) <= readers.bytes_read()) else {
            return Ok(false);
        };

        let new = Shared::new(Buffer::new(len)?);
        let destination = self.view_of(new.clone())?;
        pass.store(&destination)?;
        for gap in gaps {
            let source = View::new(self.dtype, gap.clone(), old.clone())?;
            runtime::copy_into(&source, &destination.with_layout(gap)?)?;
        }
        if !self.storage.move_on(&old, new) {
            self.overwrite_from(destination)?;
        }
        Ok(true)
    }

    /// Overwrites every element from a row-major view of the same type and size, whose buffer no other
    /// array has. Where it can, the array takes the buffer itself.
    pub fn take_over(&self, view: View) -> Result<()> {
        if self.covers_storage()
            && (view.device().is_cpu() || view.device() == self.device())
            && view.buffer().len() == self.storage.len()
            && self.storage.adopt(view.buffer())
        {
            return Ok(());
        }
        if let DType::Record(_) = self.dtype {
            return self.store_array(&Self::from_view(view));
        }
        self.overwrite_from(view)
    }

    fn overwrite_from(&self, source: View) -> Result<()> {
        self.overwrite(&Prepared::storing(&Expr::input(source, None), self.shape())?)
    }

    fn overwrite(&self, pass: &Prepared) -> Result<()> {
        let writing = Storage::write(&self.storage, self.device())?;
        let written = View::new(self.dtype, self.layout.clone(), writing.buffer().clone())?;
        pass.store(&written)?;
        if writing.was_left_behind() { self.overwrite_from(written) } else { Ok(()) }
    }
}
