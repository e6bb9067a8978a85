//! Writes numbers with the fewest digits that read back the same, and has threads format the text of a file.

use std::ops::Range;

use serde_json::ser::{CompactFormatter, Formatter};

use crate::error::Result;
use crate::formats::Sink;
use crate::formats::npy::Source;
use crate::threads;
use crate::types::{DType, Scalar};

/// Formatting this many takes about half a millisecond.
const ITEMS_PER_BLOCK: usize = 1 << 13;

/// The blocks that are held at once, which come to a few megabytes.
const BLOCKS_PER_BATCH: usize = 32;

/// Formatting an index and a value costs about this many additions.
const WORK_PER_ITEM: usize = 128;

const NEVER_FAILS: &str = "a Vec accepts any bytes";

/// Its digits come from the JSON crate, which prints floats several times faster than the standard library.
pub(super) struct Text(Vec<u8>);

impl Text {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    pub fn push_index(&mut self, index: u64) {
        CompactFormatter.write_u64(&mut self.0, index).expect(NEVER_FAILS);
    }

    /// A complex number is two words.
    pub fn push_element(&mut self, vector: Source, place: usize) {
        match Scalar::read(vector.dtype, &vector.data[place * vector.dtype.size()..]) {
            Scalar::Int(integer) => {
                self.push(if integer < 0 { "-" } else { "" });
                self.push_index(integer.unsigned_abs() as u64);
            }
            Scalar::Float(float) => self.push_float(float, vector.dtype),
            Scalar::Complex(complex) => {
                self.push_float(complex.re, vector.dtype);
                self.push(" ");
                self.push_float(complex.im, vector.dtype);
            }
        }
    }

    fn push_float(&mut self, float: f64, dtype: DType) {
        if float.is_nan() {
            return self.push("nan");
        }
        if float.is_infinite() {
            return self.push(if float < 0.0 { "-inf" } else { "inf" });
        }
        let outcome = match dtype.real() {
            DType::DFloat => CompactFormatter.write_f64(&mut self.0, float),
            _ => CompactFormatter.write_f32(&mut self.0, float as f32),
        };
        outcome.expect(NEVER_FAILS);
        // Some readers take the label of a class only as an integer.
        if self.0.ends_with(b".0") {
            self.0.truncate(self.0.len() - ".0".len());
        }
    }
}

/// Writes what `print` makes of consecutive ranges of `0..count`.
pub(super) fn write_items(
    sink: &mut dyn Sink,
    count: usize,
    print: &(dyn Fn(Range<usize>, &mut Text) + Sync),
) -> Result<()> {
    const ITEMS_PER_BATCH: usize = BLOCKS_PER_BATCH * ITEMS_PER_BLOCK;
    for first in (0..count).step_by(ITEMS_PER_BATCH) {
        let items = ITEMS_PER_BATCH.min(count - first);
        let blocks = threads::map(items.div_ceil(ITEMS_PER_BLOCK), items * WORK_PER_ITEM, |block| {
            let start = first + block * ITEMS_PER_BLOCK;
            let mut text = Text(Vec::new());
            print(start..count.min(start + ITEMS_PER_BLOCK), &mut text);
            text.0
        })?;
        sink.write_blocks(blocks.len(), &|block| blocks[block].as_slice().into())?;
    }
    Ok(())
}
