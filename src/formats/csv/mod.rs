//! Tables of numbers in delimited text, as programs, spreadsheets and people write them.
//!
//! Reading settles one question after another: where cells end (`separator`, `syntax`), where
//! the titles and the header end (`preamble`, `comments`, `outline`), which columns are wanted
//! (`selection`), and how numbers are spelled (`decimal`, `notation`). Then `body` converts the rows.
//! A guess may lead to an error that names the option to pass, but must never lose a row or change a value.

mod body;
mod comments;
mod complaints;
mod decimal;
mod formulas;
mod integers;
mod notation;
mod options;
mod outline;
mod pieces;
mod preamble;
mod selection;
mod separator;
mod syntax;
mod writer;

pub use options::{Column, CommentMark, ReadOptions, Separator};
pub use pieces::{More, read_in_pieces};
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

/// Reads a table. A byte-order mark overrides the declared encoding.
///
/// For an integer `dtype` or `Bit`, every cell must be a whole number in that type's range, and is
/// read exactly. Any other type gives floats, with NaN for missing cells.
pub fn read(bytes: &[u8], dtype: DType, options: &ReadOptions) -> Result<Table> {
    options.check()?;
    let (text, _, _) = options.decoder().decode(bytes);
    let outline = Outline::find(separator::split(&text, options)?, options)?;
    convert(&outline, decimal::find(&outline, options)?, dtype, options)
}

fn convert(outline: &Outline, decimal: Option<char>, dtype: DType, options: &ReadOptions) -> Result<Table> {
    let notation = Notation::new(decimal.unwrap_or('.'), options);
    let body = Body::survey(outline, notation)?;
    let missing = notation.missing_numbers(options);

    let values = match Integers::of(dtype, notation, &missing) {
        None => {
            let missing: Vec<f64> = missing.iter().filter_map(|number| number.parse().ok()).collect();
            let or_nan = |value| if missing.contains(&value) { f64::NAN } else { value };
            Values::Float(body.convert(|cell, spare| notation.float(cell, spare).map(or_nan))?)
        }
        Some(integers) if integers.is_signed() => {
            Values::Signed(body.convert(|cell, spare| Ok(integers.parse(cell, spare)? as i64))?)
        }
        Some(integers) => {
            Values::Unsigned(body.convert(|cell, spare| Ok(integers.parse(cell, spare)? as u64))?)
        }
    };
    Ok(Table { rows: body.rows(), columns: outline.columns(), values })
}
