//! Arrays as text.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use magnus::{RArray, RString, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::layout::{Shape, advance};
use rumo_core::types::{DType, Kind, Scalar};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, nested, numbers, objects};

/// How much `inspect` shows; 0 means no limit.
pub static ROWS: AtomicUsize = AtomicUsize::new(20);
pub static COLUMNS: AtomicUsize = AtomicUsize::new(80);

pub fn limit(_call: &Call, limit: &AtomicUsize) -> Result<Value> {
    Ok(Some(limit.load(Relaxed)).filter(|&limit| limit > 0).map_or(values::nil(), numbers::from_count))
}

pub fn set_limit(call: &Call, limit: &AtomicUsize) -> Result<Value> {
    let given = call.optional(0).filter(|given| given.to_bool());
    limit.store(given.map_or(Ok(0), arguments::integer)?.max(0) as usize, Relaxed);
    Ok(values::nil())
}

pub fn excerpt(call: &Call) -> Result<Value> {
    let places = |&list: &Value| values::entries(RArray::try_convert(list)?).map(arguments::count).collect();
    let places = call.arguments.iter().map(places).collect::<Result<Vec<_>>>()?;
    let array = call.this()?.array();
    if matches!(array.dtype().kind(), Kind::Object | Kind::Record) {
        return Err(Error::wrong_type("only numbers have an excerpt"));
    }
    Ok(NArray::new(rumo_core::excerpt::excerpt(&array, &places)?).value())
}

pub fn is_readable(call: &Call) -> Result<Value> {
    let array = call.this()?.array();
    Ok(values::boolean(array.size() == 0 || (array.storage().is_allocated() && !array.storage().is_freed())))
}

pub fn shortest_decimals(call: &Call) -> Result<Value> {
    Ok(NArray::new(rumo_core::decimals::shortest(&call.this()?.array())?).value())
}

pub fn format(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    let elements = nested::to_flat_list(&this, array.shape())?;
    let text = |position| format_element(call, array.dtype(), values::entry(elements, position));
    Ok(objects::tabulate(DType::RObject, array.shape(), text)?.value())
}

pub fn format_to_a(call: &Call) -> Result<Value> {
    let this = call.this()?;
    Ok(nested::map_to_nested_lists(&this, |element| format_element(call, this.dtype(), element))?.as_value())
}

fn format_element(call: &Call, dtype: DType, element: Value) -> Result<Value> {
    Ok(match call.optional(0) {
        Some(template) => template.funcall("%", (element,))?,
        None if dtype == DType::RObject => {
            element.funcall::<_, _, RString>("to_s", ())?.funcall("dup", ())?
        }
        None => ruby().str_new(&number_text(numbers::require_scalar(element)?)).as_value(),
    })
}

fn number_text(number: Scalar) -> String {
    match number {
        Scalar::Int(int) => int.to_string(),
        Scalar::Float(float) => float_text(float),
        Scalar::Complex(complex) => {
            let imaginary = float_text(complex.im);
            format!(
                "{}{}{imaginary}i",
                float_text(complex.re),
                if imaginary.starts_with('-') { "" } else { "+" }
            )
        }
    }
}

/// C's `%g`: six significant digits without trailing zeros, and an exponent only for extreme sizes.
fn float_text(float: f64) -> String {
    let scientific = format!("{float:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    let trimmed = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
            .to_owned()
    };
    match exponent.parse().unwrap_or(0) {
        exponent @ -4..6 => trimmed(&format!("{float:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

pub fn inspect(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    let shape: Vec<_> = array.shape().iter().map(usize::to_string).collect();
    let view = if this.is_view() { "(view)" } else { "" };
    let mut text = format!("{}{view}#shape=[{}]", values::class_name(call.receiver), shape.join(","));
    if array.storage().is_freed() {
        text += "(freed)";
    } else if !array.storage().is_allocated() || (array.size() == 0 && !this.is_view()) {
        text += "(empty)";
    } else if array.size() == 0 {
        text += "[]";
    } else {
        text += "\n";
        write_rows(&array, &mut text)?;
    }
    Ok(ruby().str_new(&text).as_value())
}

fn element_text(array: &Array, index: &[usize]) -> Result<String> {
    let offset = array.layout().offset_at(index);
    if array.dtype() != DType::RObject {
        return Ok(number_text(array.get(offset)?));
    }
    let text: RString = values::element_of(array, offset)?.funcall("inspect", ())?;
    Ok(values::with_bytes(text, |bytes| String::from_utf8_lossy(bytes).into_owned()))
}

/// One line for each run along the last axis, until the limit of rows.
fn write_rows(array: &Array, text: &mut String) -> Result<()> {
    let ndim = array.ndim();
    let Some(outer) = ndim.checked_sub(1) else {
        return element_text(array, &[]).map(|element| *text += &element);
    };
    let (mut index, mut opened) = (Shape::from_elem(0, ndim), ndim);
    for row in 1.. {
        *text += &"[".repeat(opened);
        write_row(array, &mut index, text)?;
        opened = 1 + advance(&mut index[..outer], &array.shape()[..outer]);
        *text += &"]".repeat(opened);
        if opened == ndim {
            break;
        }
        *text += ", \n ";
        if row == ROWS.load(Relaxed) {
            *text += "...";
            break;
        }
        *text += &" ".repeat(outer - opened);
        rumo_core::threads::checkpoint()?;
    }
    Ok(())
}

fn write_row(array: &Array, index: &mut [usize], text: &mut String) -> Result<()> {
    let (last, limit) = (index.len() - 1, COLUMNS.load(Relaxed));
    let (mut width, mut pace) = (2 * index.len() + "...".len(), nested::Pace::default());
    for column in 0..array.shape()[last] {
        index[last] = column;
        let element = element_text(array, index)?;
        width += element.len() + ", ".len();
        if column > 0 {
            *text += ", ";
        }
        if limit > 0 && width > limit {
            *text += "...";
            break;
        }
        text.try_reserve(element.len() + 256)
            .map_err(|_| rumo_core::error::Error::OutOfMemory { bytes: text.len() })?;
        *text += &element;
        pace.tick()?;
    }
    Ok(())
}
