//! Writes the coordinate format with every entry listed, which any reader takes.

use crate::error::Result;
use crate::formats::npy::Source;
use crate::formats::sparse::printing::write_items;
use crate::formats::{Sink, refuse};
use crate::types::{DType, Kind};

const PATTERN: &str = "pattern";

/// Positions count from zero, and `values` has a number for each.
pub fn write(
    sink: &mut dyn Sink,
    shape: [usize; 2],
    rows: &[u32],
    columns: &[u32],
    values: Source,
) -> Result<()> {
    let count = rows.len();
    if columns.len() != count || values.shape != [count] {
        return refuse("rows, columns and values must be vectors of one length");
    }
    let (field, [height, width]) = (field_for(values), shape);
    sink.write_bytes(format!("%%MatrixMarket matrix coordinate {field} general\n").as_bytes())?;
    sink.write_bytes(format!("{height} {width} {count}\n").as_bytes())?;
    let has_values = field != PATTERN;
    write_items(sink, count, &|places, text| {
        for place in places {
            text.push_index(u64::from(rows[place]) + 1);
            text.push(" ");
            text.push_index(u64::from(columns[place]) + 1);
            if has_values {
                text.push(" ");
                text.push_element(values, place);
            }
            text.push("\n");
        }
    })
}

/// Few readers know `unsigned-integer`, so it is kept for values that need it.
fn field_for(values: Source) -> &'static str {
    let exceeds_signed = |element: &[u8; 8]| i64::from_ne_bytes(*element) < 0;
    match values.dtype.kind() {
        Kind::Float => "real",
        Kind::Complex => "complex",
        Kind::Bit if !values.data.contains(&0) => PATTERN,
        _ if values.dtype == DType::UInt64 && values.data.as_chunks().0.iter().any(exceeds_signed) => {
            "unsigned-integer"
        }
        _ => "integer",
    }
}
