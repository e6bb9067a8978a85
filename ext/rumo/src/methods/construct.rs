//! Making arrays.

use magnus::{RArray, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::layout::Shape;
use rumo_core::types::{DType, Kind, Scalar};

use super::attributes::shape_list;
use crate::call::Call;
use crate::classes;
use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{Draft, NArray, ruby, values};
use crate::nested::{self, Survey};
use crate::{arguments, numbers, operands, placement};

pub fn initialize(call: &Call) -> Result<Value> {
    let this = call.this()?;
    // Records are written a field at a time, which an unallocated array does not allow.
    let make = if this.dtype().kind() == Kind::Record { Array::zeros } else { Array::unallocated };
    this.replace(placement::on_current(make(this.dtype(), &arguments::shape(call.arguments)?)?)?)?;
    Ok(call.receiver)
}

pub fn initialize_copy(call: &Call) -> Result<Value> {
    let (this, original) = (call.this()?, arguments::narray(call.arguments[0])?);
    let source = operands::cast(&original, this.dtype())?;
    this.replace(source.array().copy_on_write()?)?;
    this.set_byte_swapped(original.is_byte_swapped());
    Ok(call.receiver)
}

/// The type that the receiving class makes, unless it is a subclass. `NArray` itself makes `DFloat`.
#[inline]
fn built_in_type(call: &Call) -> Result<Option<DType>> {
    let default = || values::is_same(call.receiver, classes::narray()).then_some(DType::DFloat);
    Ok(classes::exact_type_of(call.class()?).or_else(default))
}

/// An unallocated array of the receiving class. A subclass gets to run its own `initialize`.
fn instantiate(call: &Call, shape: &[Value]) -> Result<NArray> {
    match built_in_type(call)? {
        Some(dtype) => {
            Ok(NArray::new(placement::on_current(Array::unallocated(dtype, &arguments::shape(shape)?)?)?))
        }
        None => arguments::narray(call.class()?.new_instance(shape)?),
    }
}

pub fn zeros(call: &Call) -> Result<Value> {
    match built_in_type(call)? {
        Some(dtype) if dtype != DType::RObject => {
            let shape = arguments::shape(call.arguments)?;
            call.answer(Draft::new(Array::zeros_on(placement::current()?, dtype, &shape)?))
        }
        _ => filled(call, 0),
    }
}

pub fn filled(call: &Call, number: i128) -> Result<Value> {
    let object = instantiate(call, call.arguments)?;
    operands::fill(&object.writable()?, values::integer(number))?;
    Ok(object.value())
}

pub fn eye(call: &Call) -> Result<Value> {
    let object = match *call.arguments {
        [] => return Err(Error::argument("eye needs a size or a shape")),
        [size] => instantiate(call, &[size, size])?,
        _ => instantiate(call, call.arguments)?,
    };
    Ok(object.value().funcall("eye", ())?)
}

pub fn new_like(call: &Call) -> Result<Value> {
    let (shape, own_type) = describe(call.arguments[0])?;
    let class = match NArray::from_value(call.arguments[0]) {
        _ if classes::type_of(call.class()?).is_some() => call.class()?,
        Some(model) => values::class_of(model.value()),
        None => classes::of_type(
            own_type.ok_or_else(|| Error::fault(Fault::Cast, "cannot tell the type of a list of nil"))?,
        ),
    };
    Ok(NArray::of_class(class, Array::unallocated(classes::element_type(class)?, &shape)?).value())
}

/// The shape and type of the array that a value would become.
fn describe(given: Value) -> Result<(Shape, Option<DType>)> {
    if let Some(list) = RArray::from_value(given) {
        return Survey::of(list).map(|survey| (survey.shape().into(), survey.dtype()));
    }
    let array = operands::to_own_narray(given)?.array();
    Ok((array.shape().into(), Some(array.dtype())))
}

pub fn array_shape(call: &Call) -> Result<Value> {
    let list = RArray::from_value(call.arguments[0]);
    Ok(shape_list(list.map(Survey::of).transpose()?.unwrap_or_default().shape()))
}

pub fn array_type(call: &Call) -> Result<Value> {
    if let Some(object) = NArray::from_value(call.arguments[0]) {
        return Ok(values::class_of(object.value()).as_value());
    }
    Ok(describe(call.arguments[0])?.1.map_or(values::nil(), |dtype| classes::of_type(dtype).as_value()))
}

/// An array of `count` elements, and the step that leads from the first argument to the second in them.
fn spaced(call: &Call, default_count: i128) -> Result<(NArray, Value)> {
    let object = instantiate(call, &[call.optional(2).unwrap_or(values::integer(default_count))])?;
    let gaps = gaps_among(call, object.array().size());
    Ok((object, step_between(call.arguments[0], call.arguments[1], gaps)?))
}

fn has_endpoint(call: &Call) -> bool {
    call.keyword("endpoint").is_none_or(Value::to_bool)
}

/// The number of steps from the first argument to the second.
fn gaps_among(call: &Call, count: usize) -> usize {
    count.saturating_sub(has_endpoint(call).into()).max(1)
}

fn step_between(first: Value, last: Value, gaps: usize) -> Result<Value> {
    let share = |number: Value| number.funcall::<_, _, Value>("/", (gaps as f64,));
    let is_finite = |number| numbers::to_scalar(number).map(|n| n.is_none_or(|n| n.to_complex().is_finite()));
    let distance = last.funcall("-", (first,))?;
    if is_finite(distance)? {
        Ok(share(distance)?)
    } else if !is_finite(first)? && (is_finite(last)? || first.equal(last)?) {
        // No share of the way leads away from an infinity.
        Ok(values::float(0.0))
    } else {
        Ok(share(last)?.funcall("-", (share(first)?,))?)
    }
}

pub fn linspace(call: &Call) -> Result<Value> {
    let (object, step) = spaced(call, 100)?;
    let (array, [first, last]) = (object.array(), [call.arguments[0], call.arguments[1]]);
    if array.dtype().is_integer()
        && let Some([first, last]) = ends_beyond_floats(first, last)?
    {
        rumo_core::fill::spaced_integers(&object.writable()?, first, last, gaps_among(call, array.size()))?;
        return Ok(object.value());
    }
    object.value().funcall::<_, _, Value>("seq", (first, step))?;
    // Zero times an infinite step is NaN.
    if array.size() > 0 && array.dtype().is_inexact() {
        array.set(array.layout().offset_at_flat(0), numbers::require_scalar(first)?)?;
    }
    // The rounding of the step must not keep the last element from being the one that was asked for.
    if array.size() > 1 && has_endpoint(call) {
        let element = match array.dtype().kind() {
            Kind::Object => values::to_word(last.funcall("+", (0.0,))?),
            _ => numbers::require_scalar(last)?,
        };
        array.set(array.layout().offset_at_flat(array.size() - 1), element)?;
    }
    Ok(object.value())
}

/// Whole numbers, if they or their distance would lose digits in a double.
fn ends_beyond_floats(first: Value, last: Value) -> Result<Option<[i128; 2]>> {
    let whole = |given| numbers::to_scalar(given).map(|number| number.and_then(Scalar::whole));
    let Some((first, last)) = whole(first)?.zip(whole(last)?) else { return Ok(None) };
    let fit = [first, last, last - first].into_iter().all(Scalar::fits_double);
    Ok((!fit).then_some([first, last]))
}

pub fn logspace(call: &Call) -> Result<Value> {
    let (object, step) = spaced(call, 50)?;
    Ok(object
        .value()
        .funcall("logseq", (call.arguments[0], step, call.optional(3).unwrap_or(values::float(10.0))))?)
}

pub fn literal(call: &Call) -> Result<Value> {
    let dtype = classes::type_of(call.class()?);
    if let Some(dtype) = dtype
        && let Some(array) = nested::build_flat(call.arguments.iter().copied(), dtype)?
    {
        return call.answer(Draft::new(array));
    }
    Ok(nested::to_array(ruby().ary_new_from_values(call.arguments), dtype)?.value())
}

pub fn cast(call: &Call) -> Result<Value> {
    Ok(operands::to_narray(call.arguments[0], call.class_type()?)?.value())
}
