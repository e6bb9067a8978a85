//! `Bit` arrays as subscripts.

use smallvec::{SmallVec, smallvec};

use super::recent_masks::{self, Use};
use super::{lists, on_device};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{Layout, OffsetList};
use crate::memory::Scratch;
use crate::reductions::converted;
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Element};
use crate::{kernels, threads};

const WORDS_PER_TASK: usize = 2 * WORK_PER_TASK / 64;

/// The flat positions of the set elements.
pub fn nonzero(mask: &Array) -> Result<Array> {
    fn collect<T: Element>(mask: &Array) -> Result<Array> {
        let positions = Packed::of(mask)?.positions::<T>(1)?;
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
    let packed = Packed::of(mask)?;
    let Some(stride) = covered.flat_stride(0).and_then(|stride| i32::try_from(stride).ok()) else {
        let mut offsets = packed.offsets(1)?;
        threads::for_each_chunk(&mut offsets, 4, |_, chunk| lists::to_offsets(chunk, covered))?;
        return OffsetList::within(offsets, covered.reach());
    };
    let this_use = Use::new(mask, stride);
    if let Some(list) = recent_masks::find(this_use).filter(|list| list.is_of_mask(&packed.words)) {
        return Ok(list);
    }
    let list = OffsetList::of_mask(packed.offsets(stride)?, packed.words);
    recent_masks::remember(this_use, &list);
    Ok(list)
}

/// A private copy of a mask, with a bit for each element.
struct Packed {
    words: Scratch<u64>,
    /// How many are set in the words of each task, so that all can write their own part of a result.
    counts: SmallVec<[usize; 1]>,
}

impl Packed {
    fn of(mask: &Array) -> Result<Self> {
        let view = mask.contiguous_view(DType::Bit)?;
        let bits = view.bytes().unwrap_or_default();
        let mut words = Scratch::new(bits.len().div_ceil(64))?;
        let mut counts: SmallVec<[usize; 1]> = smallvec![0; words.len().div_ceil(WORDS_PER_TASK)];
        if let [count] = &mut counts[..] {
            *count = kernels::pack_mask(bits, &mut words);
        } else {
            let parts =
                bits.chunks(64 * WORDS_PER_TASK).zip(words.chunks_mut(WORDS_PER_TASK)).zip(&mut counts);
            threads::for_each_item(parts.collect(), bits.len() / 8, |((bits, words), count)| {
                *count = kernels::pack_mask(bits, words);
            })?;
        }
        Ok(Self { words, counts })
    }

    fn offsets(&self, stride: i32) -> Result<Scratch<isize>> {
        Ok(Scratch::from_buffer(self.positions::<i64>(stride)?.into_buffer()))
    }

    /// The position of each set element, times `scale`.
    fn positions<T: Element>(&self, scale: i32) -> Result<Scratch<T>> {
        let mut found = Scratch::new(self.counts.iter().sum())?;
        if self.counts.len() == 1 {
            kernels::write_nonzero(&self.words, 0, scale, &mut found);
            return Ok(found);
        }
        let (work, mut rest) = (self.words.len() * 8 + found.len() * 2, &mut found[..]);
        let places = self.counts.iter().map(|&count| rest.split_off_mut(..count).unwrap_or_default());
        let parts = self.words.chunks(WORDS_PER_TASK).zip(places).enumerate();
        threads::for_each_item(parts.collect(), work, |(task, (words, places))| {
            kernels::write_nonzero(
                words,
                (task * WORDS_PER_TASK * 64) as i64 * i64::from(scale),
                scale,
                places,
            );
        })?;
        Ok(found)
    }
}
