//! Initialised bytes of a fixed length and address: shared as a [`Buffer`], or private as a [`Scratch`].
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::fs::File;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

use super::block::Block;
use super::mapping::Mapping;
use super::pool::{self, Taken};
use crate::device::{Allocation, Device};
use crate::error::{Error, Result};
use crate::threads;
use crate::types::{DType, Scalar};

/// Small arrays live inside their buffer, which saves them an allocation.
const INLINE_WORDS: usize = 10;

/// Bytes that are aligned for every element type, and that several threads may read and write.
///
/// A program that races on an array gets mixed values. That stays harmless because every bit pattern
/// is a valid element, and no address is ever computed from an element without a check.
pub struct Buffer {
    len: usize,
    memory: Memory,
}

enum Memory {
    Inline(UnsafeCell<[u64; INLINE_WORDS]>),
    Pooled(ManuallyDrop<Block>),
    Device(Allocation),
    File(Mapping),
}

// SAFETY: shared access writes only through raw pointers; see the note on races above.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// A buffer with arbitrary contents, which the caller overwrites before anyone sees them.
    #[inline(always)]
    pub fn new(len: usize) -> Result<Self> {
        Ok(Self::allocate(len)?.0)
    }

    /// Like [`Self::new`], in the memory of any device. Only a buffer on the CPU has an address or bytes.
    #[inline]
    pub fn on(device: Device, len: usize) -> Result<Self> {
        if device.is_cpu() {
            return Self::new(len);
        }
        Ok(Self { len, memory: Memory::Device(device.gpu()?.allocate(len)?) })
    }

    /// For a device that is not the CPU.
    pub fn uploaded(device: Device, bytes: &[u8]) -> Result<Self> {
        let allocation = device.gpu()?.allocate(bytes.len())?;
        allocation.upload(bytes)?;
        Ok(Self { len: bytes.len(), memory: Memory::Device(allocation) })
    }

    /// Some of the bytes, in a new buffer on another device.
    pub fn transferred(&self, range: Range<usize>, device: Device) -> Result<Self> {
        let Some(allocation) = self.allocation() else { return Self::uploaded(device, self.bytes_in(range)) };
        let mut copy = Self::new(range.len())?;
        allocation.download(range.start, copy.bytes_mut())?;
        if device.is_cpu() { Ok(copy) } else { Self::uploaded(device, copy.bytes()) }
    }

    #[inline(always)]
    pub fn allocation(&self) -> Option<&Allocation> {
        if let Memory::Device(allocation) = &self.memory { Some(allocation) } else { None }
    }

    #[inline(always)]
    pub fn device(&self) -> Device {
        self.allocation().map_or(Device::CPU, Allocation::device)
    }

    pub fn zeroed(len: usize) -> Result<Self> {
        let (mut buffer, is_zeroed) = Self::allocate(len)?;
        if !is_zeroed {
            let (words, rest) = buffer.bytes_mut().as_chunks_mut::<8>();
            rest.fill(0);
            threads::for_each_chunk(words, 1, |_, chunk| chunk.fill([0; 8]))?;
        }
        Ok(buffer)
    }

    /// A read-only window on a whole file, which must not be cut short while the buffer lives.
    pub fn mapping(file: &File) -> Result<Self> {
        Ok(Self::over(Mapping::new(file, false)?))
    }

    /// The same, but what is written to the buffer is written to the file.
    pub fn writable_mapping(file: &File) -> Result<Self> {
        Ok(Self::over(Mapping::new(file, true)?))
    }

    fn over(mapping: Mapping) -> Self {
        Self { len: mapping.pages().len(), memory: Memory::File(mapping) }
    }

    #[inline(always)]
    fn allocate(len: usize) -> Result<(Self, bool)> {
        if len <= INLINE_WORDS * 8 {
            return Ok((Self { len, memory: Memory::Inline(UnsafeCell::default()) }, true));
        }
        let taken = pool::take(len)?;
        let is_zeroed = matches!(taken, Taken::Zeroed(_));
        let (Taken::Zeroed(block) | Taken::Reused(block)) = taken;
        Ok((Self { len, memory: Memory::Pooled(ManuallyDrop::new(block)) }, is_zeroed))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn is_writable(&self) -> bool {
        !matches!(&self.memory, Memory::File(mapping) if !mapping.is_writable())
    }

    #[inline]
    pub fn is_mapped(&self) -> bool {
        matches!(self.memory, Memory::File(_))
    }

    /// Valid until the buffer moves or is dropped.
    #[inline]
    pub fn start(&self) -> *mut u8 {
        match &self.memory {
            Memory::Inline(words) => words.get().cast(),
            Memory::Pooled(block) => block.start(),
            Memory::File(mapping) => mapping.pages().as_mut_ptr(),
            Memory::Device(_) => unreachable!("the processor cannot address a device's memory"),
        }
    }

    /// For a buffer that no array shows. Of one that is shared, borrow only the part in use.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.bytes_in(0..self.len)
    }

    /// The rest of the buffer may be written meanwhile.
    #[inline(always)]
    pub fn bytes_in(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the buffer holds these bytes, initialised. Whatever writes through a shared buffer is unsafe,
        // and must see that they are not borrowed.
        unsafe { std::slice::from_raw_parts(self.start().add(range.start), range.end - range.start) }
    }

    /// The element at an offset that a layout gave.
    #[inline(always)]
    pub fn element(&self, dtype: DType, offset: usize) -> Scalar {
        Scalar::read(dtype, self.bytes_in(offset..offset + dtype.size()))
    }

    /// Overwrites a few bytes.
    ///
    /// # Safety
    /// None of those bytes is borrowed.
    #[inline(always)]
    pub(crate) unsafe fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(self.is_writable() && offset <= self.len && bytes.len() <= self.len - offset);
        // SAFETY: the bytes lie inside the buffer, which is writable, and the caller vouches for the rest.
        unsafe { self.start().add(offset).copy_from(bytes.as_ptr(), bytes.len()) };
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        assert!(self.is_writable());
        // SAFETY: the buffer holds `len` initialised, writable bytes, and is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if let Memory::Pooled(block) = &mut self.memory {
            // SAFETY: the buffer is being dropped, so the field is not used again.
            pool::give_back(unsafe { ManuallyDrop::take(block) });
        }
    }
}

/// A private slice with arbitrary initial contents, which can become an array's buffer.
pub struct Scratch<T> {
    buffer: Buffer,
    element: PhantomData<T>,
}

impl<T: Pod> Scratch<T> {
    #[inline]
    pub fn new(len: usize) -> Result<Self> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Error::OutOfMemory { bytes: usize::MAX })?;
        Ok(Self::from_buffer(Buffer::new(bytes)?))
    }

    pub fn from_buffer(buffer: Buffer) -> Self {
        Self { buffer, element: PhantomData }
    }

    pub fn into_buffer(self) -> Buffer {
        self.buffer
    }
}

impl<T: Pod + Send + Sync> Scratch<T> {
    pub fn filled(len: usize, value: T) -> Result<Self> {
        let mut scratch = Self::new(len)?;
        threads::for_each_chunk(&mut scratch, 1, |_, chunk| chunk.fill(value))?;
        Ok(scratch)
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(self.buffer.bytes())
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.buffer.bytes_mut())
    }
}
