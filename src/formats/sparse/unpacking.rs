//! From the bytes of a file, compressed or not, to its text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result};
use crate::formats::refuse;
use crate::threads;

const GZIP: &[u8] = b"\x1f\x8b";

/// Collections of data come in these too, and a complaint about their first line would not help.
const OTHER_PACKINGS: [(&[u8], &str); 4] =
    [(b"BZh", "bzip2"), (b"\xfd7zXZ", "xz"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"PK\x03\x04", "zip")];

/// Bytes inflated between two looks for an interrupt.
const STEP: usize = 1 << 20;

/// Gives `read` the text. A byte-order mark decides its encoding, which is otherwise UTF-8.
pub(super) fn with_text<T>(bytes: &[u8], read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read(&UTF_8.decode(&unpack(bytes)?).0)
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if let Some((_, name)) = OTHER_PACKINGS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return refuse(format!(
            "the file is packed with {name}; unpack it first, as only gzip is read directly"
        ));
    }
    Ok(if bytes.starts_with(GZIP) { inflate(bytes)?.into() } else { bytes.into() })
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>> {
    let mut decoder = MultiGzDecoder::new(packed);
    let mut bytes = Vec::new();
    loop {
        threads::checkpoint()?;
        bytes.try_reserve(STEP).map_err(|_| Error::OutOfMemory { bytes: bytes.len() + STEP })?;
        match decoder.by_ref().take(STEP as u64).read_to_end(&mut bytes) {
            Ok(STEP) => {}
            Ok(_) => return Ok(bytes),
            Err(error) => return refuse(format!("the gzip file is truncated or corrupt ({error})")),
        }
    }
}
