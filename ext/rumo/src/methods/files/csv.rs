//! Tables of text, and the keywords that describe them.

use magnus::{RClass, RString, Value, prelude::*};
use rumo_core::files;
use rumo_core::formats::csv::{Column, CommentMark, ReadOptions, Separator, WriteOptions};
use rumo_core::types::DType;

use super::stream::Stream;
use super::{list, text, to_array, write_to};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, classes};

pub fn read_csv(call: &Call) -> Result<Value> {
    let (class, dtype) = element_class(call)?;
    let (table, encoding) = with_encoding(RString::try_convert(call.arguments[0])?)?;
    let options = read_options(call, encoding)?;
    let matrix = values::with_bytes(table, |bytes| files::read_csv(bytes, dtype, &options))?;
    Ok(NArray::of_class(class, matrix).value())
}

/// Its argument is called for each next String of the file, and gives nil at the end.
pub fn read_csv_in_pieces(call: &Call) -> Result<Value> {
    let (class, dtype) = element_class(call)?;
    let next = || -> Result<_> {
        let Some(string) = call.arguments[0].funcall::<_, _, Option<RString>>("call", ())? else {
            return Ok(None);
        };
        let (string, encoding) = with_encoding(string)?;
        Ok(Some((values::with_bytes(string, <[u8]>::to_vec), encoding)))
    };
    let (mut first, encoding) = next()?.unzip();
    let options = read_options(call, encoding.unwrap_or_default())?;
    let mut more = || match first.take() {
        None => Ok(next()?.map(|(bytes, _)| bytes)),
        bytes => Ok(bytes),
    };
    let take = |rows| values::yield_value(NArray::of_class(class, rows).value()).map(drop);
    files::read_csv_in_pieces(&mut more, dtype, &options, take).map(|()| values::nil())
}

fn element_class(call: &Call) -> Result<(RClass, DType)> {
    let class = call.keyword("type").map_or(Ok(classes::of_type(DType::DFloat)), RClass::try_convert)?;
    Ok((class, classes::element_type(class)?))
}

fn read_options(call: &Call, encoding: String) -> Result<ReadOptions> {
    let missing = call.keyword("missing").map_or(Ok(Vec::new()), |given| list(given, missing_cell))?;
    let numbers = missing.iter().filter(|cell| cell.is_number);
    Ok(ReadOptions {
        encoding,
        separator: separator(call)?,
        decimal: mark(call, "decimal")?,
        thousands: mark(call, "thousands")?,
        skip_rows: call.keyword("skip_rows").map_or(Ok(0), arguments::count)?,
        header: call.keyword("header").map(has_header).transpose()?,
        comment: call.keyword("comment").map_or(Ok(CommentMark::Presumed), comment_mark)?,
        skip_blanks: call.flag("skip_blanks"),
        missing_numbers: numbers.map(|cell| cell.text.clone()).collect(),
        missing: missing.into_iter().map(|cell| cell.text).collect(),
        columns: call.keyword("columns").map(|given| list(given, column)).transpose()?,
    })
}

/// The engine's decoder has no UTF-32, which released programs may rely on, so Ruby converts that one.
fn with_encoding(table: RString) -> Result<(RString, String)> {
    let name: String = table.funcall::<_, _, Value>("encoding", ())?.funcall("name", ())?;
    if name.starts_with("UTF-32") {
        Ok((table.funcall("encode", ("UTF-8",))?, "UTF-8".into()))
    } else {
        Ok((table, name))
    }
}

pub fn write_csv(call: &Call) -> Result<Value> {
    let header = call.keyword("header").map(|names| list(names, text)).transpose()?;
    let options = WriteOptions { separator: separator(call)?, header };
    let array = to_array(call.arguments[1])?;
    write_to(call.arguments[0], Stream::text, |sink| files::write_csv(sink, &array, &options))
}

fn separator(call: &Call) -> Result<Option<Separator>> {
    call.keyword("separator").map(|given| Ok(Separator::new(&text(given)?)?)).transpose()
}

fn mark(call: &Call, keyword: &str) -> Result<Option<char>> {
    let Some(given) = call.keyword(keyword) else { return Ok(None) };
    match text(given)?.parse() {
        Ok(mark) => Ok(Some(mark)),
        Err(_) => {
            Err(Error::argument(format!("{keyword}: must be one character, not {}", values::inspect(given)?)))
        }
    }
}

fn has_header(given: Value) -> Result<bool> {
    if let Some(truth) = values::as_boolean(given) {
        return Ok(truth);
    }
    let shown = values::inspect(given)?;
    Err(Error::argument(format!("header: must be true or false, not {shown}; skip_rows: takes a count")))
}

fn comment_mark(given: Value) -> Result<CommentMark> {
    let mark = if given.to_bool() { text(given)? } else { String::new() };
    Ok(if mark.is_empty() { CommentMark::None } else { CommentMark::Given(mark) })
}

struct MissingCell {
    text: String,
    is_number: bool,
}

fn missing_cell(given: Value) -> Result<MissingCell> {
    let is_number = given.is_kind_of(ruby().class_numeric());
    let needs_decimals = is_number && !given.is_kind_of(ruby().class_integer());
    let spelled: Value = if needs_decimals { given.funcall("to_f", ())? } else { given };
    Ok(MissingCell { text: spelled.funcall("to_s", ())?, is_number })
}

fn column(given: Value) -> Result<Column> {
    if let Some(range) = arguments::range(given)? {
        return Ok(Column::Range(range));
    }
    match values::fixnum(given) {
        Some(index) => Ok(Column::Index(index as isize)),
        None => text(given).map(Column::Name),
    }
}
