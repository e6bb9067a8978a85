//! Tables of numbers in delimited text, as programs, spreadsheets and people write them.
//!
//! Reading settles one question after another: where cells end (`separator`, `syntax`), where
//! the titles and the header end (`preamble`, `outline`), and how numbers are spelled (`decimal`,
//! `notation`). Then `body` converts the rows. A guess may lead to an error that names the
//! option to pass, but must never lose a row or change a value.

mod body;
mod complaints;
mod decimal;
mod integers;
mod notation;
mod options;
mod outline;
mod preamble;
mod separator;
mod syntax;
mod writer;

pub use options::{Column, ReadOptions, Separator};
pub use writer::{WriteOptions, write};

use self::body::Body;
use self::integers::Integers;
use self::notation::Notation;
use self::outline::Outline;
use crate::error::Result;
use crate::memory::Scratch;
use crate::types::DType;

pub struct Table {
    pub rows: usize,
    pub columns: usize,
    pub values: Values,
}

/// The cells in row-major order, in the widest type of the kind that was asked for.
pub enum Values {
    Float(Scratch<f64>),
    Signed(Scratch<i64>),
    Unsigned(Scratch<u64>),
}

/// Reads a table from UTF-8, or from UTF-16 with a byte-order mark.
///
/// For an integer `dtype` or `Bit`, every cell must be a whole number in that type's range, and is
/// read exactly. Any other type gives floats, with NaN for missing cells.
pub fn read(bytes: &[u8], dtype: DType, options: &ReadOptions) -> Result<Table> {
    options.check()?;
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let outline = Outline::find(separator::split(&text, options), options)?;
    let notation = Notation::new(decimal::find(&outline, options)?, options);
    let body = Body::survey(&outline, notation)?;

    let values = match Integers::of(dtype, notation) {
        None => Values::Float(body.convert(|cell, spare| notation.float(cell, spare))?),
        Some(integers) if integers.is_signed() => {
            Values::Signed(body.convert(|cell, spare| Ok(integers.parse(cell, spare)? as i64))?)
        }
        Some(integers) => {
            Values::Unsigned(body.convert(|cell, spare| Ok(integers.parse(cell, spare)? as u64))?)
        }
    };
    Ok(Table { rows: body.rows(), columns: outline.columns(), values })
}
