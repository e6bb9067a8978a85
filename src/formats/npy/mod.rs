//! NumPy's `.npy` format: a short text header, then the elements as they lie in memory.

mod descr;
mod header;
mod literal;

use std::io::{ErrorKind, Read};

pub use header::Header;
pub(super) use header::{Holding, data_size};

use super::{Sink, refuse};
use crate::error::{Error, Result};
use crate::memory::Scratch;
use crate::threads;
use crate::types::DType;

/// The most that is read between two looks for an interrupt. Each read from one of the host's streams may
/// wait for its lock, so they must be few.
const LARGEST_READ: usize = 8 << 20;

/// A buffer that grows is a multiple of this, and so of every element size.
const BLOCK: usize = 1 << 18;

/// Where only the header vouches for a size, a buffer may exceed the bytes that have really arrived
/// by this factor. Growing in such steps copies a seventh of the data.
const GROWTH: usize = 8;

/// An array as read from a file.
pub struct Contents {
    pub dtype: DType,
    pub shape: Vec<usize>,
    /// Whether the first axis varies fastest in `data`.
    pub fortran_order: bool,
    /// The elements in this machine's byte order. Booleans are 0 or 1.
    pub data: Scratch<u8>,
}

/// An array to be written: row-major, in this machine's byte order.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub dtype: DType,
    pub shape: &'a [usize],
    pub data: &'a [u8],
}

/// Reads one array and not a byte more, so that several can follow one another in a stream.
///
/// `available` is the number of bytes left in the stream, if known. It lets a short file be refused
/// at once and a whole one be read without a copy.
pub fn read(reader: &mut dyn Read, available: Option<u64>) -> Result<Contents> {
    let header = Header::read(reader)?;
    read_data(reader, header, available)
}

/// Reads the elements that follow `header`. `available` counts from the start of the header.
pub(super) fn read_data(reader: &mut dyn Read, header: Header, available: Option<u64>) -> Result<Contents> {
    let total = header.data_size;
    let mut capacity = total;
    match available {
        Some(length) => header.check_file_size(length)?,
        None => {
            while capacity > GROWTH * BLOCK {
                capacity = capacity.div_ceil(GROWTH).next_multiple_of(BLOCK);
            }
        }
    }

    let mut data = Scratch::<u8>::new(capacity)?;
    let mut filled = 0;
    while filled < total {
        threads::checkpoint()?;
        if filled == data.len() {
            let mut larger = Scratch::<u8>::new(total.min(filled.saturating_mul(GROWTH)))?;
            larger[..filled].copy_from_slice(&data);
            data = larger;
        }
        let end = data.len().min(filled + LARGEST_READ);
        let block = &mut data[filled..end];
        read_exactly(reader, block, || {
            format!("the .npy data ends before the {total} bytes that its header declares")
        })?;
        make_native(block, &header);
        filled += block.len();
    }
    Ok(Contents { dtype: header.dtype, shape: header.shape, fortran_order: header.fortran_order, data })
}

/// Writes one array. Nothing is written if NumPy has no type for it.
pub fn write(sink: &mut dyn Sink, array: Source) -> Result<()> {
    sink.write_bytes(&array.header()?)?;
    sink.write_bytes(array.data)
}

impl Source<'_> {
    pub(super) fn header(&self) -> Result<Vec<u8>> {
        let bytes = Header::encode(self.dtype, self.shape)?;
        if data_size(self.dtype, self.shape) != Some(self.data.len()) {
            return refuse(format!("{} bytes do not fill the shape {:?}", self.data.len(), self.shape));
        }
        Ok(bytes)
    }
}

/// Fills `buffer`, and reports an early end as a fault of the file, not of the device.
fn read_exactly(reader: &mut dyn Read, buffer: &mut [u8], complaint: impl Fn() -> String) -> Result<()> {
    reader.read_exact(buffer).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => Error::Format(complaint()).into(),
        _ => error.into(),
    })
}

fn make_native(block: &mut [u8], header: &Header) {
    if header.dtype == DType::Bit {
        block.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    } else if !header.native_endian {
        match header.dtype {
            DType::Int16 | DType::UInt16 | DType::HFloat => reverse_words::<2>(block),
            DType::Int32 | DType::UInt32 | DType::SFloat | DType::SComplex => reverse_words::<4>(block),
            _ => reverse_words::<8>(block),
        }
    }
}

fn reverse_words<const BYTES: usize>(block: &mut [u8]) {
    block.chunks_exact_mut(BYTES).for_each(<[u8]>::reverse);
}
