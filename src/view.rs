//! Elements that exist in memory. Only those on the CPU can be read here.

use bytemuck::Pod;

use crate::device::Device;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::memory::{Buffer, Shared};
use crate::types::{DType, Scalar};

/// A layout over a buffer, with every element inside the buffer.
///
/// Tiles are moved without bounds checks on the strength of that, so only [`View::new`] makes one.
#[derive(Clone)]
pub struct View {
    dtype: DType,
    layout: Layout,
    buffer: Shared<Buffer>,
}

impl View {
    #[inline]
    pub fn new(dtype: DType, layout: Layout, buffer: Shared<Buffer>) -> Result<Self> {
        if layout.size() > 0 && !lies_within(&layout, dtype, &buffer) {
            return Err(Error::OutsideStorage.into());
        }
        Ok(Self { dtype, layout, buffer })
    }

    /// The whole of `buffer`, in row-major order.
    pub fn contiguous(dtype: DType, shape: &[usize], buffer: Buffer) -> Result<Self> {
        Self::new(dtype, Layout::contiguous(shape, dtype.size())?, Shared::new(buffer))
    }

    /// A row-major view with arbitrary contents.
    pub fn allocate(dtype: DType, shape: &[usize], device: Device) -> Result<Self> {
        let layout = Layout::contiguous(shape, dtype.size())?;
        let buffer = Buffer::on(device, layout.size().saturating_mul(dtype.size()))?;
        Self::new(dtype, layout, Shared::new(buffer))
    }

    pub fn with_layout(&self, layout: Layout) -> Result<Self> {
        Self::new(self.dtype, layout, self.buffer.clone())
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
    pub fn buffer(&self) -> &Shared<Buffer> {
        &self.buffer
    }

    #[inline]
    pub fn device(&self) -> Device {
        self.buffer.device()
    }

    pub fn into_parts(self) -> (DType, Layout, Shared<Buffer>) {
        (self.dtype, self.layout, self.buffer)
    }

    /// The bytes of all elements, if they lie side by side in row-major order.
    #[inline]
    pub fn bytes(&self) -> Option<&[u8]> {
        self.layout.contiguous_bytes(self.dtype.size()).map(|range| self.buffer.bytes_in(range))
    }

    /// All elements, if they lie side by side in row-major order.
    #[inline]
    pub fn elements<T: Pod>(&self) -> Option<&[T]> {
        self.bytes().map(bytemuck::cast_slice)
    }

    /// The element at an offset that the layout gave.
    #[inline]
    /// Like [`Self::elements`], for a view that is known to be contiguous.
    pub fn as_slice<T: Pod>(&self) -> &[T] {
        if self.layout.size() == 0 { &[] } else { self.elements().expect("the view is contiguous") }
    }

    pub fn get(&self, offset: isize) -> Scalar {
        self.buffer.element(self.dtype, offset as usize)
    }

    /// The elements in row-major order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Scalar> {
        self.layout.offsets().map(|offset| self.get(offset))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.buffer, &other.buffer)
            && self.dtype == other.dtype
            && self.layout == other.layout
    }

    /// False only if the two certainly share no byte.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let reach =
            |view: &Self| view.layout.span().map(|(low, high)| (low, high + view.dtype.size() as isize));
        Shared::ptr_eq(&self.buffer, &other.buffer)
            && reach(self)
                .zip(reach(other))
                .is_none_or(|(mine, theirs)| mine.0 < theirs.1 && theirs.0 < mine.1)
    }
}

#[inline]
fn lies_within(layout: &Layout, dtype: DType, buffer: &Buffer) -> bool {
    layout.span().is_some_and(|(low, high)| low >= 0 && high as usize + dtype.size() <= buffer.len())
}
