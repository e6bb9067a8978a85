//! File formats, as codecs between bytes and plain buffers. Nothing here knows of arrays or paths.

pub mod csv;
pub mod npy;
pub mod npz;
mod numerals;
pub mod png;
pub mod safetensors;
mod sink;
pub mod sparse;

#[cfg(test)]
mod tests;

pub use sink::{Sink, write_blocks_of_zeros};

use crate::error::{Error, Result};

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Format(message.into()).into())
}

/// Quotes text from a file for an error message, cut short so that the message stays readable.
fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Quotes the first few of a file's names for an error message.
fn excerpts(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    const MAX_NAMES: usize = 20;
    let quoted: Vec<_> = names.take(MAX_NAMES).map(|name| excerpt(name.as_ref())).collect();
    format!("[{}]", quoted.join(", "))
}
