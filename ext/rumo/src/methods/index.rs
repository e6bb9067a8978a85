//! Subscripts.

use magnus::{RArray, Symbol, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::indexing::{self, Destination, Selection, Subscript};
use rumo_core::layout::AxisSet;
use rumo_core::layout::range::Range;
use rumo_core::types::DType;
use smallvec::SmallVec;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, nested, numbers, operands, strict};

type Subscripts = SmallVec<[Subscript; 6]>;

pub fn get(call: &Call) -> Result<Value> {
    let this = call.this()?;
    if let Some(offset) = plain_offset(&this, call.arguments) {
        return this.get(offset);
    }
    get_view(call, &this)
}

#[inline(never)]
fn get_view(call: &Call, this: &NArray) -> Result<Value> {
    match this.strided_block(call.arguments) {
        Some(view) => call.answer(this.draft(view)),
        None => get_any(call, this),
    }
}

#[inline(never)]
fn get_any(call: &Call, this: &NArray) -> Result<Value> {
    strict::check_subscripts(call.arguments)?;
    if let Some(offset) = element_offset(this, call.arguments)? {
        return this.get(offset);
    }
    if call.arguments.is_empty() && this.ask(|layout| layout.ndim() == 0) {
        return operands::extract(this.value());
    }
    let mut subscripts = Subscripts::new();
    parse_into(call.arguments, &mut subscripts)?;
    select(call, this, &subscripts, false)
}

/// The offset that one or two small integers in range name, which is what loops over elements ask for.
#[inline(always)]
fn plain_offset(this: &NArray, given: &[Value]) -> Option<isize> {
    match *given {
        [only] => this.offset_of(&[values::fixnum(only)?]),
        [row, column] => this.offset_of(&[values::fixnum(row)?, values::fixnum(column)?]),
        _ => None,
    }
}

pub fn set(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (&given, subscripts) =
        call.arguments.split_last().ok_or_else(|| Error::argument("no value to store"))?;
    strict::check_subscripts(subscripts)?;
    strict::check_numbers(given, this.dtype())?;
    match plain_offset(&this, subscripts).zip(numbers::to_plain_element(this.dtype(), given)) {
        Some((offset, element)) => this.set(offset, element).map(|()| given),
        None => set_any(&this, subscripts, given),
    }
}

#[inline(never)]
fn set_any(this: &NArray, subscripts: &[Value], given: Value) -> Result<Value> {
    if let Some(view) = this.strided_block(subscripts).filter(|_| this.is_writable()) {
        return operands::store(&view, given).map(|()| given);
    }
    if !subscripts.is_empty() && subscripts.iter().all(|&subscript| is_number(subscript)) {
        // Converting may run Ruby code, so it comes before anything is asked of the array.
        let single = single_value(given, this.dtype())?;
        let element = numbers::to_element(this.dtype(), single)?;
        if let Some(offset) = element_offset(this, subscripts)? {
            this.set(offset, element)?;
        }
        values::keep_alive(single);
        return Ok(given);
    }
    let mut parsed = Subscripts::new();
    parse_into(subscripts, &mut parsed)?;
    let array = this.writable()?;
    if parsed.is_empty() {
        return operands::store(&array, given).map(|()| given);
    }
    let Destination { view, shape } = indexing::select_to_write(&refuse_no_elements(array)?, &parsed)?;
    let Some(shape) = shape else { return operands::store(&view, given).map(|()| given) };
    let values = NArray::new(Array::unallocated(view.dtype(), &shape)?);
    operands::store(&values.array(), given)?;
    view.store_array(&values.array().reshaped(view.shape())?)?;
    Ok(given)
}

pub fn slice(call: &Call) -> Result<Value> {
    select(call, &call.this()?, &parse(call.arguments)?, true)
}

/// Like [`get`], but a single element is a zero-dimensional view too.
pub fn view(call: &Call) -> Result<Value> {
    select(call, &call.this()?, &parse(call.arguments)?, false)
}

pub fn at(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let subscripts = parse(call.arguments)?;
    Ok(this.derive(indexing::at_points(&this.array(), &subscripts)?).value())
}

fn select(call: &Call, this: &NArray, subscripts: &[Subscript], keep_dims: bool) -> Result<Value> {
    if subscripts.is_empty() {
        return call.answer(this.draft(this.array().copy()?));
    }
    match indexing::select(&refuse_no_elements(this.array())?, subscripts, keep_dims)? {
        Selection { view, marked: AxisSet::NONE } => call.answer(this.draft(view)),
        Selection { view, marked } => Ok(this.derive(view).with_marked_axes(marked).value()),
    }
}

#[inline]
fn refuse_no_elements(array: Array) -> Result<Array> {
    if array.size() == 0 && array.ndim() == 1 { Err(no_elements()) } else { Ok(array) }
}

fn no_elements() -> Error {
    Error::fault(Fault::Shape, "cannot get element of empty array")
}

#[inline(always)]
fn is_number(given: Value) -> bool {
    values::fixnum(given).is_some()
        || magnus::Float::from_value(given).is_some()
        || magnus::Integer::from_value(given).is_some()
}

/// The offset of the one element that the subscripts name, if they are all numbers.
fn element_offset(this: &NArray, given: &[Value]) -> Result<Option<isize>> {
    if given.is_empty() || !given.iter().all(|&subscript| is_number(subscript)) {
        return Ok(None);
    }
    let mut indices = SmallVec::<[i64; 4]>::new();
    for &subscript in given {
        indices.push(arguments::integer(subscript)?);
    }
    match this.offset_of(&indices) {
        Some(offset) => Ok(Some(offset)),
        None => Err(no_such_element(&this.array(), &indices)),
    }
}

#[cold]
fn no_such_element(array: &Array, indices: &[i64]) -> Error {
    if array.size() == 0 { no_elements() } else { indexing::no_such_element(array.shape(), indices).into() }
}

/// The value to store in one element. A list or array of one stands for what it holds.
fn single_value(given: Value, dtype: DType) -> Result<Value> {
    let wrong_size =
        |size: usize| Error::fault(Fault::Shape, format!("cannot store {size} values in one element"));
    match (RArray::from_value(given), NArray::from_value(given)) {
        (Some(list), _) if list.len() == 1 => Ok(values::entry(list, 0)),
        (Some(list), _) => Err(wrong_size(list.len())),
        (_, Some(object)) => match object.array().size() {
            1 => values::first_of(&operands::cast(&object, dtype)?.array()),
            size => Err(wrong_size(size)),
        },
        _ => Ok(given),
    }
}

#[inline]
pub fn parse(given: &[Value]) -> Result<Subscripts> {
    strict::check_subscripts(given)?;
    let mut subscripts = SmallVec::new();
    parse_into(given, &mut subscripts).map(|()| subscripts)
}

/// Spares the commonest calls a copy of the list.
#[inline(always)]
fn parse_into(given: &[Value], subscripts: &mut Subscripts) -> Result<()> {
    for &subscript in given {
        match (values::fixnum(subscript), values::as_boolean(subscript)) {
            (Some(index), _) => subscripts.push(Subscript::Index(index)),
            (_, Some(true)) => subscripts.push(Subscript::Range(Range::ALL)),
            _ => match values::as_plain_range(subscript) {
                Some(range) => subscripts.push(Subscript::Range(range)),
                None => subscripts.push(parse_other(subscript)?),
            },
        }
    }
    Ok(())
}

fn parse_other(given: Value) -> Result<Subscript> {
    if is_number(given) {
        return arguments::integer(given).map(Subscript::Index);
    }
    if !given.to_bool() {
        return Ok(if given.is_nil() { Subscript::Range(Range::ALL) } else { Subscript::Rest });
    }
    if let Some(symbol) = Symbol::from_value(given) {
        return match &*symbol.name()? {
            "all" | "*" => Ok(Subscript::Range(Range::ALL)),
            "reverse" => Ok(Subscript::Range(Range::REVERSED)),
            "new" | "-" => Ok(Subscript::NewAxis),
            "rest" | "~" => Ok(Subscript::Rest),
            "reduce" | "sum" | "+" => Ok(Subscript::Reduce),
            other => Err(Error::index(format!(":{other} is not a subscript"))),
        };
    }
    if let Some(object) = NArray::from_value(given) {
        let list =
            if object.dtype() == DType::RObject { operands::cast(&object, DType::Int64)? } else { object };
        return Ok(Subscript::List(list.array()));
    }
    if let Some(list) = RArray::from_value(given) {
        return Ok(Subscript::List(parse_list(list)?));
    }
    if let Some(range) = arguments::range(given)? {
        return Ok(Subscript::Range(range));
    }
    if given.is_kind_of(ruby().class_enumerator())
        && let Some(range) = enumerated_range(&values::inspect(given)?)
    {
        return Ok(Subscript::Range(range));
    }
    Err(Error::index(format!("{} is not a subscript", values::class_name(given))))
}

/// The range behind `(first..last).each`. An Enumerator shows its receiver nowhere but in `inspect`.
fn enumerated_range(inspected: &str) -> Option<Range> {
    let (first, rest) = inspected.strip_prefix("#<Enumerator: ")?.strip_suffix(":each>")?.split_once("..")?;
    let last = rest.trim_start_matches('.');
    let bound = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    Some(Range { first: bound(first)?, last: bound(last)?, excludes_last: last != rest, step: 1 })
}

/// A list of true and false is a mask, and any other holds indices.
fn parse_list(list: RArray) -> Result<Array> {
    if let Some(indices) = nested::build_flat(values::entries(list), DType::Int64)? {
        return Ok(indices);
    }
    let is_mask = nested::Survey::of(list)?.dtype() == Some(DType::Bit);
    Ok(nested::to_array(list, Some(if is_mask { DType::Bit } else { DType::Int64 }))?.array())
}
