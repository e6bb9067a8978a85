//! Named arrays in safetensors files.

use std::cmp::Reverse;
use std::fs::File;

use super::numpy::to_array;
use crate::array::Array;
use crate::error::Result;
use crate::formats::Sink;
use crate::formats::npz::ReadSeek;
use crate::formats::safetensors::{Header, Tensor, encode_header};
use crate::layout::Layout;
use crate::memory::{Buffer, Shared};
use crate::types::DType;
use crate::view::View;

type Named = Vec<(String, Array)>;

pub fn read_safetensors(file: &mut dyn ReadSeek, only: Option<&[String]>) -> Result<Named> {
    let tensors = Header::read(file)?.tensors(only)?;
    tensors.into_iter().map(|tensor| Ok((tensor.name.clone(), to_array(tensor.read(file)?)?))).collect()
}

/// Read-only arrays over one mapping of the file. Booleans are copied, since each must be made 0 or 1.
pub fn map_safetensors(mut file: &File, only: Option<&[String]>) -> Result<Named> {
    let tensors = Header::read(&mut file)?.tensors(only)?;
    let pages = Shared::new(Buffer::mapping(file)?);
    let mut array_of = |tensor: &Tensor| {
        if tensor.dtype == DType::Bit || tensor.bytes.is_empty() {
            return to_array(tensor.read(&mut file)?);
        }
        let layout =
            Layout::contiguous(&tensor.shape, tensor.dtype.size())?.shifted(tensor.bytes.start as isize);
        Ok(Array::from_view(View::new(tensor.dtype, layout, pages.clone())?))
    };
    tensors.iter().map(|tensor| Ok((tensor.name.clone(), array_of(tensor)?))).collect()
}

pub fn write_safetensors(
    sink: &mut dyn Sink,
    mut arrays: Named,
    metadata: &[(String, String)],
) -> Result<()> {
    arrays.sort_by_key(|(_, array)| Reverse(array.dtype().size()));
    let tensors: Vec<_> =
        arrays.iter().map(|(name, array)| (&name[..], array.dtype(), array.shape())).collect();
    sink.write_bytes(&encode_header(&tensors, metadata)?)?;
    arrays.iter().try_for_each(|(_, array)| {
        sink.write_bytes(array.contiguous_view(array.dtype())?.bytes().unwrap_or_default())
    })
}
