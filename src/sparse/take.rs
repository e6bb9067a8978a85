//! Moving the values of entries to where a new pattern has them.

use crate::array::Array;
use crate::error::Result;
use crate::memory::Scratch;
use crate::threads;
use crate::types::{Word, with_word};

/// The elements of a vector at each of the `sources`.
pub(super) fn take(values: &Array, sources: &[usize]) -> Result<Array> {
    let (dtype, view) = (values.dtype(), values.contiguous_view(values.dtype())?);
    let taken = with_word!(dtype.size(), W => take_words::<W>(view.as_slice(), sources)?.into_buffer());
    Array::from_buffer(dtype, &[sources.len()], taken)
}

pub(super) fn take_words<W: Word>(words: &[W], sources: &[usize]) -> Result<Scratch<W>> {
    let mut taken = Scratch::new(sources.len())?;
    threads::for_each_chunk(&mut taken, 4, |start, chunk| {
        chunk.iter_mut().zip(&sources[start..]).for_each(|(word, &source)| *word = words[source]);
    })?;
    Ok(taken)
}
