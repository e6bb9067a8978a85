//! The file formats, on the paths and streams that `lib/rumo/files.rb` hands over.

mod csv;
mod sparse;
mod stream;

use std::fs::File;
use std::io::Cursor;
use std::path::PathBuf;

use magnus::{RArray, RClass, RString, Symbol, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::error::Error as Core;
use rumo_core::files;
use rumo_core::formats::npz::ReadSeek;
use rumo_core::formats::{Sink, safetensors};

pub use self::csv::{read_csv, read_csv_in_pieces, write_csv};
pub use self::sparse::{
    read_libsvm, read_matrix_market, read_sparse_npz, write_libsvm, write_matrix_market, write_sparse_npz,
};
use self::stream::Stream;
use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{NArray, duplicate_file, ruby, values};
use crate::{arguments, classes, operands};

pub fn read_npy(call: &Call) -> Result<Value> {
    let array = Stream::binary(call.arguments[0]).run(|stream| files::read_npy(stream, None))?;
    Ok(NArray::new(array).value())
}

/// A regular file cannot block, so it is read straight into the array.
pub fn read_npy_file(call: &Call) -> Result<Value> {
    let mut file = open(call.arguments[0])?;
    let length = file.metadata().map_err(Core::Io)?.len();
    Ok(NArray::new(files::read_npy(&mut file, Some(length))?).value())
}

pub fn map_npy(call: &Call) -> Result<Value> {
    let whole = NArray::new(files::map_npy(&open(call.arguments[0])?)?);
    whole.value().freeze();
    // Only a view may be in another order than row-major.
    let array = whole.array();
    let mapped = if array.is_contiguous() { whole } else { whole.derive(array) };
    mapped.value().freeze();
    Ok(mapped.value())
}

pub fn write_npy(call: &Call) -> Result<Value> {
    let array = to_array(call.arguments[1])?;
    write_to(call.arguments[0], Stream::binary, |sink| files::write_npy(sink, &array))
}

pub fn create_npy(call: &Call) -> Result<Value> {
    let (path, class) = (PathBuf::try_convert(call.arguments[0])?, RClass::try_convert(call.arguments[1])?);
    let (dtype, shape) = (classes::element_type(class)?, arguments::shape(&call.arguments[2..])?);
    Ok(NArray::of_class(class, files::create_npy(&path, dtype, &shape)?).value())
}

pub fn read_npz(call: &Call) -> Result<Value> {
    let only = only(call)?;
    by_name(seeking(call.arguments[0], |archive| files::read_npz(archive, only.as_deref()))?)
}

pub fn write_npz(call: &Call) -> Result<Value> {
    let arrays = named(call.arguments[1], to_array)?;
    let compress = call.flag("compress");
    write_to(call.arguments[0], Stream::binary, |sink| files::write_npz(sink, &arrays, compress))
}

pub fn read_safetensors(call: &Call) -> Result<Value> {
    let only = only(call)?;
    by_name(seeking(call.arguments[0], |file| files::read_safetensors(file, only.as_deref()))?)
}

pub fn map_safetensors(call: &Call) -> Result<Value> {
    let only = only(call)?;
    by_name(files::map_safetensors(&open(call.arguments[0])?, only.as_deref())?)
}

pub fn read_safetensors_metadata(call: &Call) -> Result<Value> {
    let header = seeking(call.arguments[0], safetensors::Header::read)?;
    Ok(ruby().hash_from_iter(header.metadata).as_value())
}

pub fn write_safetensors(call: &Call) -> Result<Value> {
    let (arrays, metadata) = (named(call.arguments[1], to_array)?, named(call.arguments[2], text)?);
    write_to(call.arguments[0], Stream::binary, |sink| files::write_safetensors(sink, arrays, &metadata))
}

pub fn read_png(call: &Call) -> Result<Value> {
    Ok(NArray::new(values::with_bytes(RString::try_convert(call.arguments[0])?, files::read_png)?).value())
}

pub fn write_png(call: &Call) -> Result<Value> {
    let pixels = to_array(call.arguments[1])?;
    write_to(call.arguments[0], Stream::binary, |sink| files::write_png(sink, &pixels))
}

/// Runs a codec on a File, or on the bytes of a stream that cannot seek.
fn seeking<T>(
    source: Value,
    codec: impl FnOnce(&mut dyn ReadSeek) -> rumo_core::error::Result<T>,
) -> Result<T> {
    Ok(match RString::from_value(source) {
        Some(string) => values::with_bytes(string, |bytes| codec(&mut Cursor::new(bytes)))?,
        None => codec(&mut duplicate_file(source)?)?,
    })
}

fn only(call: &Call) -> Result<Option<Vec<String>>> {
    call.keyword("only").map(|names| list(names, text)).transpose()
}

fn by_name(arrays: Vec<(String, Array)>) -> Result<Value> {
    let hash = ruby().hash_new();
    for (name, array) in arrays {
        hash.aset(name, NArray::new(array).value())?;
    }
    Ok(hash.as_value())
}

/// Converts a list of pairs of a name and a value.
fn named<T>(pairs: Value, convert: fn(Value) -> Result<T>) -> Result<Vec<(String, T)>> {
    list(pairs, |pair| {
        let (name, value) = <(Value, Value)>::try_convert(pair)?;
        Ok((text(name)?, convert(value)?))
    })
}

/// `target` is the path of a regular file, or else an IO for `stream` to wrap.
fn write_to(
    target: Value,
    stream: fn(Value) -> Stream,
    codec: impl FnOnce(&mut dyn Sink) -> rumo_core::error::Result<()>,
) -> Result<Value> {
    match RString::from_value(target) {
        Some(_) => files::save(&PathBuf::try_convert(target)?, codec)?,
        None => stream(target).run(|stream| codec(stream))?,
    }
    Ok(values::nil())
}

fn open(path: Value) -> Result<File> {
    Ok(File::open(PathBuf::try_convert(path)?).map_err(Core::Io)?)
}

/// No format takes an `RObject`, so the array may outlive its Ruby object.
fn to_array(given: Value) -> Result<Array> {
    Ok(operands::to_own_narray(given)?.array())
}

/// Converts each element of an Array, or a lone value.
fn list<T>(given: Value, convert: impl Fn(Value) -> Result<T>) -> Result<Vec<T>> {
    match RArray::from_value(given) {
        Some(list) => values::entries(list).map(convert).collect(),
        None => Ok(vec![convert(given)?]),
    }
}

fn text(given: Value) -> Result<String> {
    match Symbol::from_value(given) {
        Some(symbol) => Ok(symbol.name()?.into_owned()),
        None => Ok(String::try_convert(given)?),
    }
}
