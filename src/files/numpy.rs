//! Arrays in NumPy's `.npy` files and `.npz` archives.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::save;
use crate::array::Array;
use crate::error::{Error, Result};
use crate::formats::Sink;
use crate::formats::npy::{self, Contents, Header, Source};
use crate::formats::npz::{self, ReadSeek};
use crate::layout::{Layout, checked_size};
use crate::memory::{Buffer, Shared};
use crate::types::DType;
use crate::view::View;

/// Reads one array into row-major storage. `available` is the length of the stream, if known.
pub fn read_npy(reader: &mut dyn Read, available: Option<u64>) -> Result<Array> {
    to_array(npy::read(reader, available)?)
}

pub fn read_npz(reader: &mut dyn ReadSeek, only: Option<&[String]>) -> Result<Vec<(String, Array)>> {
    to_arrays(npz::read(reader, only)?)
}

pub fn read_sparse_npz(reader: &mut dyn ReadSeek) -> Result<Vec<(String, Array)>> {
    to_arrays(npz::read_sparse(reader)?)
}

fn to_arrays(named: Vec<(String, Contents)>) -> Result<Vec<(String, Array)>> {
    named.into_iter().map(|(name, contents)| Ok((name, to_array(contents)?))).collect()
}

/// A read-only array over the file's own pages, of which only the header is read.
pub fn map_npy(file: &File) -> Result<Array> {
    map_with(file, Buffer::mapping)
}

/// Saves an array of zeros, and gives one over the file's own pages that writes through to them.
pub fn create_npy(path: &Path, dtype: DType, shape: &[usize]) -> Result<Array> {
    let (header, len) = (Header::encode(dtype, shape)?, checked_size(shape)? * dtype.size());
    if dtype == DType::Bit {
        return Err(Error::Argument("booleans cannot be mapped; use UInt8".into()).into());
    }
    save(path, |sink| sink.write_bytes(&header).and_then(|()| sink.write_zeros(len)))?;
    let array = map_with(&File::options().read(true).write(true).open(path)?, Buffer::writable_mapping)?;
    array.storage().pin();
    Ok(array)
}

fn map_with(mut file: &File, map: fn(&File) -> Result<Buffer>) -> Result<Array> {
    let header = Header::read(&mut file)?;
    if let Some(obstacle) = obstacle_to_mapping(&header) {
        return Err(
            Error::Format(format!("cannot map the file, as {obstacle}; load it without mmap:")).into()
        );
    }
    let pages = map(file)?;
    header.check_file_size(pages.len() as u64)?;
    let layout = stored_layout(header.dtype, &header.shape, header.fortran_order)?;
    let view = View::new(header.dtype, layout.shifted(header.data_offset as isize), Shared::new(pages))?;
    Ok(Array::from_view(view))
}

fn obstacle_to_mapping(header: &Header) -> Option<&'static str> {
    if header.dtype == DType::Bit {
        Some("each of its booleans must be checked to be 0 or 1")
    } else if !header.native_endian {
        Some("its byte order is not this machine's")
    } else if !header.data_offset.is_multiple_of(header.dtype.real().size()) {
        Some("its elements are not aligned")
    } else {
        None
    }
}

pub(super) fn to_array(Contents { dtype, shape, fortran_order, data }: Contents) -> Result<Array> {
    let layout = stored_layout(dtype, &shape, fortran_order)?;
    let array = Array::from_view(View::new(dtype, layout, Shared::new(data.into_buffer()))?);
    if fortran_order { array.copy() } else { Ok(array) }
}

fn stored_layout(dtype: DType, shape: &[usize], fortran_order: bool) -> Result<Layout> {
    let mut order: Vec<_> = (0..shape.len()).collect();
    if fortran_order {
        order.reverse();
    }
    let slowest_first: Vec<_> = order.iter().map(|&axis| shape[axis]).collect();
    let layout = Layout::contiguous(&slowest_first, dtype.size())
        .map_err(|error| Error::Format(format!("the .npy header declares an impossible shape: {error}")))?;
    layout.into_permuted(&order)
}

pub fn write_npy(sink: &mut dyn Sink, array: &Array) -> Result<()> {
    npy::write(sink, source(&row_major(array)?))
}

pub fn write_npz(sink: &mut dyn Sink, arrays: &[(String, Array)], compress: bool) -> Result<()> {
    with_sources(arrays, |sources| npz::write(sink, sources, compress))
}

pub fn write_sparse_npz(
    sink: &mut dyn Sink,
    format: &str,
    parts: &[(String, Array)],
    compress: bool,
) -> Result<()> {
    with_sources(parts, |sources| npz::write_sparse(sink, format, sources, compress))
}

fn with_sources(
    arrays: &[(String, Array)],
    write: impl FnOnce(&[(&str, Source)]) -> Result<()>,
) -> Result<()> {
    let views = arrays.iter().map(|(_, array)| row_major(array)).collect::<Result<Vec<_>>>()?;
    let names = arrays.iter().map(|(name, _)| name.as_str());
    write(&names.zip(views.iter().map(source)).collect::<Vec<_>>())
}

fn row_major(array: &Array) -> Result<View> {
    // A type that NumPy lacks is refused before anything is computed or copied.
    Header::encode(array.dtype(), array.shape())?;
    array.contiguous_view(array.dtype())
}

pub(super) fn source(view: &View) -> Source<'_> {
    Source { dtype: view.dtype(), shape: view.layout().shape(), data: view.bytes().unwrap_or_default() }
}
