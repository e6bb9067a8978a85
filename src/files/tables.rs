//! Matrices in delimited text.

use std::fmt::Debug;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::formats::Sink;
use crate::formats::csv::{self, More, ReadOptions, Table, Values, WriteOptions};
use crate::types::{DType, Element, Kind};

/// A matrix with one row for each row of the table.
pub fn read_csv(text: &[u8], dtype: DType, options: &ReadOptions) -> Result<Array> {
    check_real(dtype)?;
    to_matrix(csv::read(text, dtype, options)?, dtype)
}

/// Gives `take` one such matrix after another, for a table of any length.
pub fn read_csv_in_pieces<E: From<Box<Error>>>(
    more: More<E>,
    dtype: DType,
    options: &ReadOptions,
    mut take: impl FnMut(Array) -> Result<(), E>,
) -> Result<(), E> {
    check_real(dtype)?;
    csv::read_in_pieces(more, dtype, options, &mut |table| take(to_matrix(table, dtype)?))
}

fn check_real(dtype: DType) -> Result<()> {
    if dtype.kind() > Kind::Float { Err(not_real(dtype).into()) } else { Ok(()) }
}

fn to_matrix(table: Table, dtype: DType) -> Result<Array> {
    let shape = [table.rows, table.columns];
    let widest = match table.values {
        Values::Float(cells) => Array::from_elements(&shape, cells),
        Values::Signed(cells) => Array::from_elements(&shape, cells),
        Values::Unsigned(cells) => Array::from_elements(&shape, cells),
    }?;
    if widest.dtype() == dtype { Ok(widest) } else { widest.copy_as(dtype) }
}

/// Writes a matrix, or a vector as one column.
pub fn write_csv(sink: &mut dyn Sink, array: &Array, options: &WriteOptions) -> Result<()> {
    match array.dtype().kind() {
        Kind::Bit | Kind::Unsigned => write_as::<u64>(sink, array, options),
        Kind::Signed => write_as::<i64>(sink, array, options),
        Kind::Float if array.dtype() == DType::DFloat => write_as::<f64>(sink, array, options),
        Kind::Float => write_as::<f32>(sink, array, options),
        Kind::Complex | Kind::Object | Kind::Record => Err(not_real(array.dtype()).into()),
    }
}

fn write_as<T: Element + Debug>(sink: &mut dyn Sink, array: &Array, options: &WriteOptions) -> Result<()> {
    let columns = match *array.shape() {
        [_] => 1,
        [_, columns] => columns,
        ref shape => {
            return Err(Error::Shape(format!("a table has one or two axes, not the shape {shape:?}")).into());
        }
    };
    let view = array.contiguous_view(T::DTYPE)?;
    let cells: &[T] = if array.size() == 0 { &[] } else { view.elements().unwrap_or_default() };
    csv::write(sink, cells, columns, options)
}

fn not_real(dtype: DType) -> Error {
    Error::Argument(format!("a CSV table holds real numbers, not {dtype}"))
}
