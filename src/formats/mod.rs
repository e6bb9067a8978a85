//! File formats, as codecs between bytes and plain buffers. Nothing here knows of arrays or paths.

pub mod csv;
pub mod npy;
pub mod npz;

#[cfg(test)]
mod tests;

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
