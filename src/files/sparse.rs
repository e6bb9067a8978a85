//! The parts of sparse matrices, as plain arrays, in Matrix Market and LIBSVM text.

use super::numpy::{source, to_array};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::formats::Sink;
use crate::formats::sparse::libsvm::{self, ReadOptions, SamplesToWrite};
use crate::formats::sparse::matrix_market;
use crate::memory::Scratch;
use crate::types::{DType, Element, Kind};
use crate::view::View;

/// A matrix as the position and value of each entry.
pub struct Entries {
    pub shape: [usize; 2],
    pub rows: Array,
    pub columns: Array,
    pub values: Array,
}

/// Compressed rows, each with a label.
pub struct Samples {
    pub row_starts: Array,
    pub columns: Array,
    pub values: Array,
    pub labels: Array,
    pub query_ids: Option<Array>,
}

pub fn read_matrix_market(bytes: &[u8], dtype: Option<DType>) -> Result<Entries> {
    dtype.map(check_numeric).transpose()?;
    let matrix_market::Entries { shape, rows, columns, values } = matrix_market::read(bytes, dtype)?;
    Ok(Entries { shape, rows: vector(rows)?, columns: vector(columns)?, values: to_array(values)? })
}

pub fn write_matrix_market(sink: &mut dyn Sink, entries: &Entries) -> Result<()> {
    check_numeric(entries.values.dtype())?;
    let rows = entries.rows.contiguous_view(DType::UInt32)?;
    let columns = entries.columns.contiguous_view(DType::UInt32)?;
    let values = entries.values.contiguous_view(entries.values.dtype())?;
    matrix_market::write(sink, entries.shape, rows.as_slice(), columns.as_slice(), source(&values))
}

/// The samples, and the shape of their matrix.
pub fn read_libsvm(bytes: &[u8], options: &ReadOptions) -> Result<(Samples, [usize; 2])> {
    check_real(options.dtype, "values")?;
    check_real(options.label_type, "labels")?;
    let read = libsvm::read(bytes, options)?;
    let samples = Samples {
        row_starts: vector(read.row_starts)?,
        columns: vector(read.columns)?,
        values: to_array(read.values)?,
        labels: to_array(read.labels)?,
        query_ids: options.query_ids.then(|| vector(read.query_ids)).transpose()?,
    };
    Ok((samples, read.shape))
}

pub fn write_libsvm(sink: &mut dyn Sink, samples: &Samples, zero_based: bool) -> Result<()> {
    check_real(samples.values.dtype(), "values")?;
    check_real(samples.labels.dtype(), "labels")?;
    let height = samples.row_starts.size().saturating_sub(1);
    let labels = one_for_each_row(&samples.labels, height, "labels")?;
    let query_ids = samples.query_ids.as_ref().map(|ids| query_view(ids, height)).transpose()?;
    let row_starts = samples.row_starts.contiguous_view(DType::Int64)?;
    let columns = samples.columns.contiguous_view(DType::UInt32)?;
    let values = samples.values.contiguous_view(samples.values.dtype())?;
    let parts = SamplesToWrite {
        row_starts: row_starts.as_slice(),
        columns: columns.as_slice(),
        values: source(&values),
        labels: source(&labels),
        query_ids: query_ids.as_ref().map(source),
    };
    libsvm::write(sink, &parts, zero_based)
}

fn query_view(ids: &Array, height: usize) -> Result<View> {
    if !ids.dtype().is_integer() && ids.size() > 0 {
        return Err(Error::Argument(format!("query_ids: must be integers, not {}", ids.dtype())).into());
    }
    one_for_each_row(ids, height, "query_ids:")
}

fn one_for_each_row(array: &Array, height: usize, name: &str) -> Result<View> {
    if array.shape() != [height] {
        let message = format!("{name} must be a vector with one for each of {height} rows, not of shape");
        return Err(Error::Shape(format!("{message} {:?}", array.shape())).into());
    }
    array.contiguous_view(array.dtype())
}

fn check_numeric(dtype: DType) -> Result<()> {
    if dtype.kind() > Kind::Complex {
        return Err(Error::Argument(format!("a Matrix Market file holds numbers, not {dtype}")).into());
    }
    Ok(())
}

fn check_real(dtype: DType, what: &str) -> Result<()> {
    if dtype.kind() > Kind::Float {
        return Err(
            Error::Argument(format!("the {what} of a LIBSVM file are real numbers, not {dtype}")).into()
        );
    }
    Ok(())
}

fn vector<T: Element>(elements: Scratch<T>) -> Result<Array> {
    Array::from_elements(&[elements.len()], elements)
}
