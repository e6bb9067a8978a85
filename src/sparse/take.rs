//! Moving the values of entries to where a new pattern has them.

use super::elements;
use crate::array::Array;
use crate::error::Result;
use crate::memory::Scratch;
use crate::threads;
use crate::types::{Word, with_word};

/// Stands for an entry that the source lacks, and so for zero.
pub(super) const ABSENT: usize = usize::MAX;

/// The elements of a vector at every `step`th of the `sources`.
pub(super) fn take(values: &Array, sources: &[usize], step: usize) -> Result<Array> {
    let (dtype, view) = (values.dtype(), values.contiguous_view(values.dtype())?);
    let taken = with_word!(dtype.size(), W => take_words::<W>(elements(&view), sources, step)?.into_buffer());
    Array::from_buffer(dtype, &[sources.len().div_ceil(step)], taken)
}

pub(super) fn take_words<W: Word>(words: &[W], sources: &[usize], step: usize) -> Result<Scratch<W>> {
    let mut taken = Scratch::new(sources.len().div_ceil(step))?;
    threads::for_each_chunk(&mut taken, 4, |start, chunk| {
        for (word, &source) in chunk.iter_mut().zip(sources.iter().skip(start * step).step_by(step)) {
            *word = words.get(source).copied().unwrap_or(W::zeroed());
        }
    })?;
    Ok(taken)
}
