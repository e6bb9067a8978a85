//! The parts of sparse matrices in files. `lib/rumo/sparse/files.rb` takes matrices apart and puts them together.

use magnus::{RClass, RString, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::files::{self, Entries, Samples};
use rumo_core::formats::sparse::libsvm::ReadOptions;
use rumo_core::types::DType;

use super::stream::Stream;
use super::{by_name, named, seeking, text, to_array, write_to};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, classes};

pub fn read_sparse_npz(call: &Call) -> Result<Value> {
    by_name(seeking(call.arguments[0], files::read_sparse_npz)?)
}

pub fn write_sparse_npz(call: &Call) -> Result<Value> {
    let (format, parts) = (text(call.arguments[1])?, named(call.arguments[2], to_array)?);
    let compress = call.flag("compress");
    write_to(call.arguments[0], Stream::binary, |sink| {
        files::write_sparse_npz(sink, &format, &parts, compress)
    })
}

pub fn read_matrix_market(call: &Call) -> Result<Value> {
    let (file, dtype) = (RString::try_convert(call.arguments[0])?, element_type(call, "type")?);
    let Entries { shape, rows, columns, values } =
        values::with_bytes(file, |bytes| files::read_matrix_market(bytes, dtype))?;
    shape_and_arrays(shape, vec![rows, columns, values])
}

pub fn write_matrix_market(call: &Call) -> Result<Value> {
    let entries = Entries {
        shape: <(usize, usize)>::try_convert(call.arguments[1])?.into(),
        rows: to_array(call.arguments[2])?,
        columns: to_array(call.arguments[3])?,
        values: to_array(call.arguments[4])?,
    };
    write_to(call.arguments[0], Stream::binary, |sink| files::write_matrix_market(sink, &entries))
}

pub fn read_libsvm(call: &Call) -> Result<Value> {
    let options = ReadOptions {
        dtype: element_type(call, "type")?.unwrap_or(DType::DFloat),
        label_type: element_type(call, "label_type")?.unwrap_or(DType::DFloat),
        columns: call.keyword("columns").map(arguments::count).transpose()?,
        zero_based: zero_based(call)?,
        query_ids: call.flag("query_ids"),
    };
    let file = RString::try_convert(call.arguments[0])?;
    let (Samples { row_starts, columns, values, labels, query_ids }, shape) =
        values::with_bytes(file, |bytes| files::read_libsvm(bytes, &options))?;
    shape_and_arrays(shape, [row_starts, columns, values, labels].into_iter().chain(query_ids).collect())
}

pub fn write_libsvm(call: &Call) -> Result<Value> {
    let samples = Samples {
        row_starts: to_array(call.arguments[1])?,
        columns: to_array(call.arguments[2])?,
        values: to_array(call.arguments[3])?,
        labels: to_array(call.arguments[4])?,
        query_ids: call.keyword("query_ids").map(to_array).transpose()?,
    };
    let zero_based = zero_based(call)?.unwrap_or(false);
    write_to(call.arguments[0], Stream::binary, |sink| files::write_libsvm(sink, &samples, zero_based))
}

fn element_type(call: &Call, keyword: &str) -> Result<Option<DType>> {
    call.keyword(keyword).map(|class| classes::element_type(RClass::try_convert(class)?)).transpose()
}

/// Scikit-learn's `"auto"` must not pass for true.
fn zero_based(call: &Call) -> Result<Option<bool>> {
    let Some(given) = call.keyword("zero_based") else { return Ok(None) };
    match values::as_boolean(given) {
        None => Err(Error::argument(format!(
            "zero_based: must be true or false, not {}",
            values::inspect(given)?
        ))),
        truth => Ok(truth),
    }
}

fn shape_and_arrays(shape: [usize; 2], arrays: Vec<Array>) -> Result<Value> {
    let list = ruby().ary_new();
    list.push(ruby().ary_from_iter(shape))?;
    for array in arrays {
        list.push(NArray::new(array).value())?;
    }
    Ok(list.as_value())
}
