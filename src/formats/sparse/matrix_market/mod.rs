//! Matrix Market files: a banner, comments, a line of sizes, and then a line for each entry.

mod body;
mod expansion;
mod header;
mod writer;

pub use writer::write;

use self::header::Header;
use super::lines::Lines;
use super::numbers::Numbers;
use super::unpacking::with_text;
use crate::error::Result;
use crate::formats::npy::Contents;
use crate::memory::Scratch;
use crate::types::DType;

/// Positions count from zero. They are in no order, and may repeat.
pub struct Entries {
    pub shape: [usize; 2],
    pub rows: Scratch<u32>,
    pub columns: Scratch<u32>,
    pub values: Contents,
}

impl Entries {
    fn allocate(shape: [usize; 2], positions: usize, values: Contents) -> Result<Self> {
        Ok(Self { shape, rows: Scratch::new(positions)?, columns: Scratch::new(positions)?, values })
    }
}

/// Reads every entry that a file lists or implies, as `dtype` or else in the widest type of its field.
pub fn read(bytes: &[u8], dtype: Option<DType>) -> Result<Entries> {
    with_text(bytes, |text| {
        let mut lines = Lines::new(text, b'%');
        let header = Header::read(text, &mut lines, dtype)?;
        let numbers = Numbers::new(header.dtype, "type");
        let listed = body::read(&lines, &header, &numbers)?;
        expansion::expand(listed, &lines, &header, &numbers)
    })
}
