//! Writes a table as UTF-8 with `\n` line ends.

use std::fmt::{Debug, Write as _};
use std::io::Write;

use super::options::Separator;
use super::syntax::BLOCK;
use crate::error::Result;
use crate::formats::refuse;
use crate::threads;

#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    /// A comma unless given.
    pub separator: Option<Separator>,
    /// One name for each column.
    pub header: Option<Vec<String>>,
}

/// Writes row-major `values`, which are primitive integers or floats.
///
/// A float's `Debug` form is the shortest that reads back to the same value, and unlike `Display`
/// it has an exponent where that saves many zeros.
pub fn write<T: Debug>(
    writer: &mut dyn Write,
    values: &[T],
    columns: usize,
    options: &WriteOptions,
) -> Result<()> {
    if !values.len().is_multiple_of(columns) {
        return refuse(format!("{} values do not fill rows of {columns}", values.len()));
    }
    let separator = options.separator.unwrap_or(Separator::COMMA).as_char();
    let mut text = match &options.header {
        Some(names) => header_line(names, columns, separator)?,
        None => String::new(),
    };
    for (value, column) in values.iter().zip((1..=columns).cycle()) {
        let end = if column == columns { '\n' } else { separator };
        write!(text, "{value:?}").expect("a String accepts any text");
        text.push(end);
        if text.len() >= BLOCK {
            threads::checkpoint()?;
            writer.write_all(text.as_bytes())?;
            text.clear();
        }
    }
    Ok(writer.write_all(text.as_bytes())?)
}

fn header_line(names: &[String], columns: usize, separator: char) -> Result<String> {
    if names.len() != columns {
        return refuse(format!("header: has {} names for {columns} columns", names.len()));
    }
    let quote = |name: &String| {
        let is_plain = !name.is_empty() && !name.contains([separator, '"', '#', '\t', '\n', '\r']);
        if is_plain { name.clone() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
    };
    Ok(names.iter().map(quote).collect::<Vec<_>>().join(&separator.to_string()) + "\n")
}
