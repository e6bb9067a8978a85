//! `Bit` arrays as subscripts.

use super::{lists, on_device};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{Layout, OffsetList};
use crate::memory::Scratch;
use crate::reductions::converted;
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Element};
use crate::{kernels, threads};

const CHUNK: usize = 2 * WORK_PER_TASK;

/// The flat positions of the set elements.
pub fn nonzero(mask: &Array) -> Result<Array> {
    fn collect<T: Element>(mask: &Array) -> Result<Array> {
        let positions = find::<T>(mask, 1)?;
        Array::from_elements(&[positions.len()], positions)
    }
    match DType::for_positions(mask.size()) {
        dtype if !mask.device().is_cpu() && mask.size() > 0 => converted(on_device::nonzero(mask)?, dtype),
        DType::Int32 => collect::<i32>(mask),
        _ => collect::<i64>(mask),
    }
}

/// A one-dimensional view of the elements where a mask of the same shape is set.
pub fn masked(array: &Array, mask: &Array) -> Result<Array> {
    if mask.shape() != array.shape() {
        return Err(Error::Shape(format!(
            "a mask of shape {:?} for an array of shape {:?}",
            mask.shape(),
            array.shape()
        ))
        .into());
    }
    lists::at_flat_list(array, mask)
}

/// The offsets within `covered`, which has the size of the mask, of the elements where that is set.
pub(super) fn offsets_where(mask: &Array, covered: &Layout) -> Result<OffsetList> {
    let scaled_positions =
        |scale: isize| find::<i64>(mask, scale as i64).map(|found| Scratch::from_buffer(found.into_buffer()));
    if let Some(stride) = covered.flat_stride(0) {
        return Ok(OffsetList::picked_in_order(scaled_positions(stride)?, mask.size(), stride));
    }
    let mut offsets = scaled_positions(1)?;
    threads::for_each_chunk(&mut offsets, 4, |_, chunk| lists::to_offsets(chunk, covered))?;
    OffsetList::new(offsets)
}

/// Counts each chunk of the mask first, so that all can then write their own part of the result.
fn find<T: Element>(mask: &Array, scale: i64) -> Result<Scratch<T>> {
    let view = mask.contiguous_view(DType::Bit)?;
    let bits = view.bytes().unwrap_or_default();
    if bits.len() <= CHUNK {
        let mut found = Scratch::new(kernels::count_nonzero(bits))?;
        kernels::write_nonzero(bits, 0, scale, &mut found);
        return Ok(found);
    }

    let chunks: Vec<_> = bits.chunks(CHUNK).collect();
    let counts = threads::map(chunks.len(), bits.len() / 8, |number| kernels::count_nonzero(chunks[number]))?;
    let mut found = Scratch::new(counts.iter().sum())?;
    let mut rest = &mut found[..];
    let parts =
        counts.iter().map(|&count| rest.split_off_mut(..count).unwrap_or_default()).enumerate().collect();
    threads::for_each_item(parts, bits.len(), |(number, part)| {
        kernels::write_nonzero(chunks[number], (number * CHUNK) as i64 * scale, scale, part);
    })?;
    Ok(found)
}
