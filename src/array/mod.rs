//! An array: a type, a layout and shared storage.

mod gaps;
mod operand;
mod readers;
mod reinterpret;
mod small;
mod storage;
mod write;

pub use operand::{Operand, Reader};
pub(crate) use small::Elements;
pub use storage::{Storage, Writing};

use std::ops::Range;

use crate::device::Device;
use crate::error::{Error, Result};
use crate::graph::{self, Expr};
use crate::layout::{Axis, Layout, is_same_shape};
use crate::memory::{Buffer, Scratch, Shared};
use crate::tuning::LEAST_SHARED_BYTES;
use crate::types::{DType, Element, Kind, Scalar};
use crate::view::View;
use crate::{runtime, schedule};
use storage::Content;

/// Cloning gives another view of the same elements.
#[derive(Clone)]
pub struct Array {
    dtype: DType,
    layout: Layout,
    storage: Shared<Storage>,
}

impl Array {
    #[inline(always)]
    fn row_major(
        dtype: DType,
        shape: &[usize],
        content: impl FnOnce(usize) -> Result<Content>,
    ) -> Result<Self> {
        let layout = Layout::contiguous(shape, dtype.size())?;
        let len = layout.size().checked_mul(dtype.size()).filter(|&len| len <= isize::MAX as usize);
        let len = len.ok_or_else(|| Error::TooManyBytes { shape: shape.to_vec() })?;
        Ok(Self { dtype, layout, storage: Storage::new(len, content(len)?) })
    }

    /// An array that cannot be read until all of it has been written.
    pub fn unallocated(dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::row_major(dtype, shape, |len| {
            Ok(if len == 0 { Content::Ready(Shared::new(Buffer::new(0)?)) } else { Content::Unallocated })
        })
    }

    /// An array whose bytes are all zero.
    pub fn zeros(dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::row_major(dtype, shape, |len| Ok(Content::Ready(Shared::new(Buffer::zeroed(len)?))))
    }

    /// Like [`Self::zeros`], for numbers on any device.
    pub fn zeros_on(device: Device, dtype: DType, shape: &[usize]) -> Result<Self> {
        if device.is_cpu() {
            return Self::zeros(dtype, shape);
        }
        let zeros = Self::unallocated(dtype, shape)?;
        zeros.settle_on(device);
        zeros.store(&Operand::Scalar(Scalar::Int(0))).map(|()| zeros)
    }

    /// An array over all of `buffer`, in row-major order.
    #[inline(always)]
    pub fn from_buffer(dtype: DType, shape: &[usize], buffer: Buffer) -> Result<Self> {
        Self::row_major(dtype, shape, |len| {
            if len == buffer.len() {
                Ok(Content::Ready(Shared::new(buffer)))
            } else {
                Err(Error::OutsideStorage.into())
            }
        })
    }

    /// Like [`Self::from_buffer`], for a result that has the shape of `model`.
    #[inline(always)]
    pub(crate) fn shaped_like(model: &Self, dtype: DType, buffer: Buffer) -> Result<Self> {
        let (layout, item) = (&model.layout, dtype.size());
        if layout.offset() != 0 || !layout.has_row_major_strides(item) || layout.size() * item != buffer.len()
        {
            return Self::from_buffer(dtype, model.shape(), buffer);
        }
        let storage = Storage::new(buffer.len(), Content::Ready(Shared::new(buffer)));
        Ok(Self { dtype, layout: layout.clone(), storage })
    }

    pub fn from_elements<T: Element>(shape: &[usize], elements: Scratch<T>) -> Result<Self> {
        Self::from_buffer(T::DTYPE, shape, elements.into_buffer())
    }

    /// The array of a view whose buffer no other array has.
    #[inline]
    pub fn from_view(view: View) -> Self {
        let (dtype, layout, buffer) = view.into_parts();
        Self { dtype, layout, storage: Storage::new(buffer.len(), Content::Ready(buffer)) }
    }

    /// A zero-dimensional array.
    pub fn from_scalar(dtype: DType, value: Scalar) -> Result<Self> {
        let mut buffer = Buffer::new(dtype.size())?;
        value.write(dtype, buffer.bytes_mut());
        Self::from_buffer(dtype, &[], buffer)
    }

    /// An array that is computed when it is first read. The expression's inputs must hold leases.
    pub fn pending(expr: Expr, shape: &[usize]) -> Result<Self> {
        Self::row_major(expr.dtype(), shape, |_| Ok(Content::Pending(expr.into_own(shape)?)))
    }

    /// Another view of the same storage. That it lies inside is checked whenever it is used.
    #[inline]
    pub fn with_layout(&self, layout: Layout) -> Self {
        self.reinterpreted(self.dtype, layout)
    }

    #[inline]
    fn reinterpreted(&self, dtype: DType, layout: Layout) -> Self {
        Self { dtype, layout, storage: self.storage.clone() }
    }

    /// A view of the part of each element that starts at byte `offset` and is an array of `dtype`.
    pub fn field(&self, offset: usize, dtype: DType, shape: &[usize]) -> Result<Self> {
        let part = Layout::contiguous(shape, dtype.size())?;
        let end = part.size().saturating_mul(dtype.size()).saturating_add(offset);
        // Numbers must never be taken for the host's values, nor the other way round.
        if end > self.dtype.size() || dtype == DType::RObject || self.dtype == DType::RObject {
            return Err(Error::OutsideStorage.into());
        }
        let dimensions =
            self.layout.dimensions().chain(part.dimensions()).map(|(len, axis)| (len, axis.clone()));
        Ok(self.reinterpreted(
            dtype,
            Layout::from_dimensions(self.layout.offset() + offset as isize, dimensions)?,
        ))
    }

    /// A view with one more axis, over the bytes of each element.
    pub fn as_bytes(&self) -> Result<Self> {
        self.field(0, DType::UInt8, &[self.dtype.size()])
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub fn storage(&self) -> &Shared<Storage> {
        &self.storage
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    #[inline]
    pub fn ndim(&self) -> usize {
        self.layout.ndim()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.layout.size()
    }

    #[inline]
    pub fn is_contiguous(&self) -> bool {
        self.layout.is_contiguous(self.dtype.size())
    }

    /// The bytes that a pending result would keep alive by reading this array.
    #[inline]
    pub(crate) fn storage_bytes(&self) -> usize {
        self.storage.len()
    }

    /// Whether the elements are all of the storage, in its order.
    fn covers_storage(&self) -> bool {
        self.layout.contiguous_bytes(self.dtype.size()) == Some(0..self.storage.len())
    }

    #[inline(always)]
    pub fn device(&self) -> Device {
        self.storage.home()
    }

    /// Makes `device` the home of a new array, whose elements will move there when they are first needed.
    /// Objects and records stay on the CPU.
    pub fn settle_on(&self, device: Device) {
        if !matches!(self.dtype.kind(), Kind::Object | Kind::Record) {
            self.storage.settle_on(device);
        }
    }

    /// A copy on another device.
    pub fn copy_to(&self, device: Device) -> Result<Self> {
        if matches!(self.dtype.kind(), Kind::Object | Kind::Record) {
            return Err(Error::Argument(format!("{} arrays can only be on the CPU", self.dtype)).into());
        }
        if !self.storage.is_allocated() {
            return Self::unallocated(self.dtype, self.shape()).inspect(|blank| blank.settle_on(device));
        }
        let source = self.view_of(self.storage.current()?)?;
        let is_there = source.device() == device;
        Ok(Self::from_view(if is_there {
            runtime::copy(&source)
        } else {
            runtime::transfer(source, device)
        }?))
    }

    /// The elements on the CPU, computed first if they are pending. The view's layout may not be the array's.
    #[inline]
    pub fn view(&self) -> Result<View> {
        /// So small a part of a buffer on a device is copied alone, and any larger one by way of a mirror.
        const SMALL_SHARE: usize = 4;
        let buffer = self.storage.current()?;
        if buffer.device().is_cpu() {
            return self.view_of(buffer);
        }
        if self.size() * self.dtype.size() < buffer.len() / SMALL_SHARE && self.storage.buffer().is_none() {
            return runtime::transfer(self.view_of(buffer)?, Device::CPU);
        }
        self.view_of(self.buffer()?)
    }

    /// Computes the elements if they are pending, on the array's own device.
    pub fn compute(&self) -> Result<()> {
        self.storage.read_on(self.device()).map(drop)
    }

    /// The elements on the array's own device, computed first if they are pending.
    pub fn view_at_home(&self) -> Result<View> {
        self.view_of(self.storage.read_on(self.device())?)
    }

    #[inline]
    fn view_of(&self, buffer: Shared<Buffer>) -> Result<View> {
        View::new(self.dtype, self.layout.clone(), buffer)
    }

    /// The whole of the storage on the CPU, computed first if it is pending.
    #[inline]
    pub(crate) fn buffer(&self) -> Result<Shared<Buffer>> {
        self.storage.read_on(Device::CPU)
    }

    /// The elements as `dtype`, side by side in row-major order: where they are, if they already lie so.
    pub fn contiguous_view(&self, dtype: DType) -> Result<View> {
        if dtype == self.dtype && self.layout.contiguous_bytes(dtype.size()).is_some() {
            self.view()
        } else {
            self.copy_as(dtype)?.view()
        }
    }

    /// The element at an offset that the layout gave.
    #[inline]
    pub fn get(&self, offset: isize) -> Result<Scalar> {
        self.get_if_ready(offset).map_or_else(|| self.storage.get(self.dtype, offset as usize), Ok)
    }

    /// Like [`Self::get`], but gives none where that would have to compute or fail.
    #[inline(always)]
    pub fn get_if_ready(&self, offset: isize) -> Option<Scalar> {
        self.storage.peek_if_ready(
            #[inline(always)]
            |buffer| buffer.element(self.dtype, offset as usize),
        )
    }

    /// The first element of an array that is not empty.
    pub fn first(&self) -> Result<Scalar> {
        self.get(self.layout.offset_at_flat(0))
    }

    /// The expression that this array is waiting for, if it is all of one.
    #[inline]
    pub(crate) fn pending_expr(&self) -> Option<Expr> {
        let is_whole = |expr: &Expr| {
            expr.dtype() == self.dtype && is_same_shape(expr.shape(), self.shape()) && self.covers_storage()
        };
        self.storage.pending().filter(is_whole)
    }

    /// The elements as an expression to be computed at once, before anything can write to them.
    pub fn expr(&self) -> Result<Expr> {
        let expr = Reader::now().read_array(self)?;
        graph::keep_reused([&expr]);
        Ok(expr)
    }

    /// The elements in new row-major storage.
    pub fn copy(&self) -> Result<Self> {
        self.copy_as(self.dtype)
    }

    /// Like [`Self::copy`], but the two may share their memory until either is written.
    pub fn copy_on_write(&self) -> Result<Self> {
        let may_share = self.storage.len() >= LEAST_SHARED_BYTES
            && !matches!(self.dtype.kind(), Kind::Object | Kind::Record)
            && self.covers_storage();
        match may_share.then(|| self.storage.shared_copy()).flatten() {
            Some(storage) => Ok(Self {
                dtype: self.dtype,
                layout: Layout::contiguous(self.shape(), self.dtype.size())?,
                storage,
            }),
            None => self.copy(),
        }
    }

    pub fn copy_as(&self, dtype: DType) -> Result<Self> {
        if self.dtype.kind() == Kind::Record && dtype == self.dtype {
            let bytes = self.as_bytes()?.copy()?;
            return Ok(bytes.reinterpreted(dtype, Layout::contiguous(self.shape(), dtype.size())?));
        }
        if let Some(buffer) = self.small_copy(dtype)? {
            return Self::shaped_like(self, dtype, buffer);
        }
        Ok(Self::from_view(runtime::evaluate(&self.expr()?.cast(dtype)?, self.shape())?))
    }

    /// The same elements under another shape of the same size: a view if strides allow, or else a copy.
    pub fn reshaped(&self, shape: &[usize]) -> Result<Self> {
        match self.layout.reshaped(shape, self.dtype.size())? {
            Some(layout) => Ok(self.with_layout(layout)),
            None => self.copy()?.reshaped(shape),
        }
    }

    pub fn permuted(&self, order: &[usize]) -> Result<Self> {
        Ok(self.with_layout(self.layout.permuted(order)?))
    }

    pub fn transposed(&self) -> Result<Self> {
        Ok(self.with_layout(self.layout.transposed()?))
    }

    /// A view of some places along one axis.
    pub fn cut(&self, axis: usize, places: Range<usize>) -> Result<Self> {
        Ok(self.with_layout(self.layout.sliced(axis, places.start, 1, places.len())?))
    }

    /// The last axis of a row-major array moved to `position`, in row-major storage again.
    pub(crate) fn with_last_axis_at(self, position: usize) -> Result<Self> {
        let last = self.ndim() - 1;
        if position == last {
            return Ok(self);
        }
        self.permuted(&(0..position).chain([last]).chain(position..last).collect::<Vec<_>>())?.copy()
    }

    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        Ok(self.with_layout(self.layout.broadcast_to(shape)?))
    }

    pub fn expanded(&self, position: usize) -> Result<Self> {
        Ok(self.with_layout(self.layout.with_axis(position, 1, Axis::Stride(0))?))
    }

    /// What is waiting to be computed for this array, in words.
    pub fn explain(&self) -> Result<String> {
        match self.storage.pending().filter(Expr::is_derived) {
            Some(expr) => Ok(schedule::explain(&expr)),
            None => {
                let state = match self.storage.is_allocated() {
                    true if self.storage.is_freed() => "freed",
                    true => "computed",
                    false => "unallocated",
                };
                Ok(format!("{}{:?} is {state}{}\n", self.dtype, self.shape(), schedule::place(self.device())))
            }
        }
    }
}
