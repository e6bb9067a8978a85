//! Ruby values as the operands of an operation, and results as Ruby values.

use magnus::{RArray, Value, prelude::*};
use rumo_core::array::{Array, Operand};
use rumo_core::elementwise;
use rumo_core::types::{DType, Kind, Scalar};

use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{NArray, Sparse, values};
use crate::{nested, numbers, objects, strict};

/// Whether Ruby's own methods must do an operation on these values.
#[inline]
pub fn involves_objects(given: &[Value]) -> bool {
    given.iter().any(|&value| NArray::from_value(value).is_some_and(|array| array.dtype() == DType::RObject))
}

/// An array or number with the type that it has; a list takes `list_type`. None of them holds objects.
#[inline]
pub fn operand(given: Value, list_type: DType) -> Result<Operand> {
    let Some(object) = NArray::from_value(given) else {
        return match numbers::to_scalar(given)? {
            Some(number) => Ok(Operand::Scalar(number)),
            None if list_type == DType::Bit && values::as_boolean(given).is_some() => {
                Ok(Operand::Scalar(Scalar::Int(given.to_bool().into())))
            }
            None if given.is_nil() => Err(Error::wrong_type("nil is not an operand")),
            None => Ok(beside(given, list_type)?.array().into()),
        };
    };
    match (object.origin(), object.dtype().kind()) {
        (Some(origin), _) => operand(origin, list_type),
        (_, Kind::Object) => Ok(cast(&object, list_type)?.array().into()),
        _ => refuse_record(object.dtype()).map(|()| object.array().into()),
    }
}

#[inline]
pub fn refuse_record(dtype: DType) -> Result<()> {
    match dtype {
        DType::Record(_) => Err(Error::wrong_type("a Struct is not a number: use one of its fields")),
        _ => Ok(()),
    }
}

/// Its dense twin may not fit in memory, so none is made unasked.
fn refuse_sparse(given: Value) -> Result<()> {
    if Sparse::is(given) {
        return Err(Error::fault(Fault::Cast, "this needs a dense array: call to_dense on the Sparse first"));
    }
    Ok(())
}

/// An operand for an operation that is done in `dtype` whatever its operands are.
pub fn operand_as(given: Value, dtype: DType) -> Result<Operand> {
    match operand(given, dtype)? {
        Operand::Scalar(_) if NArray::from_value(given).is_none() => {
            strict::check_numbers(given, dtype)?;
            Ok(Operand::Scalar(numbers::to_element(dtype, given)?))
        }
        other => Ok(other),
    }
}

/// Refuses an integer that arithmetic in `dtype` cannot take.
#[inline]
pub fn check_fit(operand: &Operand, dtype: DType) -> Result<()> {
    match operand {
        Operand::Scalar(Scalar::Int(int)) if dtype.is_integer() => numbers::fitted(dtype, *int).map(drop),
        _ => Ok(()),
    }
}

/// The type that values have together, if they have one. Ruby's numbers yield to the arrays among them.
pub fn common_type(given: &[Value]) -> Result<Option<DType>> {
    let (mut of_arrays, mut of_numbers) = (None, None);
    let mut numbers = smallvec::SmallVec::<[Scalar; 2]>::new();
    let join = |known: Option<DType>, next: DType| Some(known.map_or(next, |known| known.promote(next)));
    for &value in given {
        if let Some(number) = numbers::to_scalar(value)? {
            of_numbers = join(of_numbers, nested::type_of_number(number));
            numbers.push(number);
            continue;
        }
        let own_type = match (NArray::from_value(value), RArray::from_value(value)) {
            (Some(object), _) => Some(object.dtype()),
            (_, Some(list)) => nested::Survey::of(list)?.dtype(),
            _ if Sparse::is(value) => Some(Sparse::matrix_of(value)?.dtype()),
            _ => values::as_boolean(value).map(|_| DType::Bit),
        };
        let Some(own_type) = own_type else { return Ok(None) };
        of_arrays = join(of_arrays, own_type);
    }
    Ok(of_arrays
        .map(|dtype| numbers.iter().fold(dtype, |dtype, number| number.promote(dtype)))
        .or(of_numbers))
}

/// Any value as an array of `dtype`: the same object, if it is one already.
pub fn to_narray(given: Value, dtype: DType) -> Result<NArray> {
    if let Some(object) = NArray::from_value(given) {
        return cast(&object, dtype);
    }
    if let Some(list) = RArray::from_value(given) {
        return match nested::build_flat(values::entries(list), dtype)? {
            Some(array) => Ok(NArray::new(array)),
            None => nested::to_array(list, Some(dtype)),
        };
    }
    if dtype != DType::RObject {
        refuse_sparse(given)?;
    }
    let is_number = given.is_kind_of(crate::interpreter::ruby().class_numeric());
    if !is_number && given.respond_to("to_a", false)? {
        refuse_endless(given)?;
        let list = RArray::from_value(given.funcall("to_a", ())?);
        return nested::to_array(
            list.ok_or_else(|| Error::wrong_type("to_a did not return an Array"))?,
            Some(dtype),
        );
    }
    match dtype {
        DType::RObject => objects::filled(&[], given),
        _ if is_number => Ok(NArray::new(Array::from_scalar(dtype, numbers::to_element(dtype, given)?)?)),
        _ => Err(Error::fault(Fault::Cast, format!("cannot cast {} to {dtype}", values::class_name(given)))),
    }
}

/// Like [`to_narray`], for a value that takes `dtype` only because the array beside it has that.
pub fn beside(given: Value, dtype: DType) -> Result<NArray> {
    strict::check_operand(given, dtype)?;
    to_narray(given, dtype)
}

/// Refuses a range whose `to_a` would go on until memory ran out.
fn refuse_endless(given: Value) -> Result<()> {
    let Some(sequence) = values::as_sequence(given)? else { return Ok(()) };
    if sequence.last.is_nil() {
        return Err(Error::range("cannot convert an endless range to an array"));
    }
    if sequence.first.is_nil() {
        return Ok(());
    }
    let survey = nested::Survey::of(crate::interpreter::ruby().ary_new_from_values(&[given]))?;
    values::list_with_room(survey.shape()[0]).map(drop)
}

/// Any value as an array of the type that it has, or that its elements call for.
pub fn to_own_narray(given: Value) -> Result<NArray> {
    match (NArray::from_value(given), RArray::from_value(given)) {
        (Some(object), _) => Ok(object),
        (_, Some(list)) => nested::to_array(list, None),
        _ if numbers::to_scalar(given)?.is_some() => {
            to_narray(given, nested::Survey::type_of(given)?.unwrap_or(DType::RObject))
        }
        _ => {
            refuse_sparse(given)?;
            Err(Error::wrong_type(format!("invalid type for NArray: {}", values::class_name(given))))
        }
    }
}

/// Like [`to_own_narray`], but objects become double-precision numbers, which are complex if any of them is.
pub fn to_numbers(given: Value) -> Result<NArray> {
    let own = to_own_narray(given)?;
    refuse_record(own.dtype())?;
    if own.dtype() != DType::RObject {
        return Ok(own);
    }
    let is_complex = |object: Value| object.is_kind_of(crate::interpreter::ruby().class_complex());
    let has_complex = values::entries(nested::to_flat_list(&own, own.array().shape())?).any(is_complex);
    cast(&own, if has_complex { DType::DComplex } else { DType::DFloat })
}

/// The array as `dtype`: the same object, if it has that type.
pub fn cast(object: &NArray, dtype: DType) -> Result<NArray> {
    match (object.dtype(), dtype) {
        (from, to) if from == to => crate::arguments::narray(object.value()),
        (DType::Record(_), _) | (_, DType::Record(_)) => {
            Err(Error::fault(Fault::Cast, "cannot cast to or from a Struct"))
        }
        (DType::RObject, _) | (_, DType::RObject) => objects::cast(object, dtype),
        _ if object.ask(|layout| layout.size() == 0) => {
            Ok(NArray::new(Array::zeros(dtype, object.array().shape())?))
        }
        _ => Ok(NArray::new(elementwise::cast(object.array(), dtype)?)),
    }
}

/// Overwrites `destination` with any value.
pub fn store(destination: &Array, given: Value) -> Result<()> {
    let dtype = destination.dtype();
    if let Some(list) = RArray::from_value(given) {
        strict::check_numbers(given, dtype)?;
        let source = nested::build(list, dtype, destination.shape())?;
        return Ok(destination.store_array(&source.array())?);
    }
    match NArray::from_value(given) {
        Some(source) if dtype == DType::RObject => objects::store(destination, &cast(&source, dtype)?),
        Some(source) if source.dtype() == DType::RObject => {
            let source = cast(&source, dtype)?;
            Ok(destination.store_array(&source.array())?)
        }
        Some(source) => Ok(destination.store_array(&source.array())?),
        None if dtype == DType::RObject
            || numbers::to_scalar(given)?.is_some()
            || values::as_boolean(given).is_some() =>
        {
            fill(destination, given)
        }
        None => {
            refuse_sparse(given)?;
            Err(Error::fault(Fault::Cast, format!("cannot store {} into {dtype}", values::class_name(given))))
        }
    }
}

/// Overwrites every element of `destination` with the same one.
pub fn fill(destination: &Array, given: Value) -> Result<()> {
    if destination.dtype() == DType::RObject && objects::is_endless(destination) {
        return objects::store(destination, &objects::filled(&[], given)?);
    }
    strict::check_numbers(given, destination.dtype())?;
    destination.store(&Operand::Scalar(numbers::to_element(destination.dtype(), given)?))?;
    values::keep_alive(given);
    Ok(())
}

/// Gives an unallocated array elements: nil for objects, and zeros otherwise.
pub fn fill_with_blanks(destination: &Array) -> Result<()> {
    match destination.dtype() {
        DType::RObject => fill(destination, values::nil()),
        dtype => {
            let zeros = Array::zeros_on(destination.device(), dtype, destination.shape())?;
            Ok(destination.take_over(zeros.view_at_home()?)?)
        }
    }
}

/// Runs `compute`, telling it to write into the first of `given` that is marked as in place and has the
/// result's type and `shape`. Gives that object, or else a new one for the result.
#[inline]
pub fn deliver(
    given: &[Value],
    dtype: DType,
    shape: impl FnOnce() -> Result<rumo_core::layout::Shape>,
    compute: impl FnOnce(Option<&Array>) -> Result<Array>,
) -> Result<Value> {
    match inplace_target(given, dtype, shape)? {
        Some(target) => compute(Some(&target.writable()?)).map(|_| target.value()),
        None => Ok(NArray::new(compute(None)?).value()),
    }
}

#[inline]
pub fn inplace_target(
    given: &[Value],
    dtype: DType,
    shape: impl FnOnce() -> Result<rumo_core::layout::Shape>,
) -> Result<Option<NArray>> {
    let objects = given.iter().filter_map(|&value| NArray::from_value(value));
    let mut candidates = objects.filter(|object| object.is_inplace() && object.dtype() == dtype).peekable();
    let shape = candidates.peek().map(|_| shape()).transpose()?.unwrap_or_default();
    let target = candidates.find(|object| object.ask(|layout| layout.shape() == &shape[..]));
    if strict::is_on() && target.is_none() {
        strict::check_none_is_inplace(given, dtype)?;
    }
    Ok(target)
}

/// A finished result, copied into the first of `given` that is marked as in place and fits it.
pub fn deliver_copy(given: &[Value], result: NArray) -> Result<Value> {
    match inplace_target(given, result.dtype(), || Ok(result.array().shape().into()))? {
        Some(target) => Ok(target.writable()?.store_array(&result.array()).map(|()| target.value())?),
        None => Ok(result.value()),
    }
}

/// The element of a zero-dimensional result, and any other result as an object.
#[inline]
pub fn extracted(result: Array) -> Result<Value> {
    if result.ndim() == 0 {
        return values::first_of(&result);
    }
    Ok(NArray::new(result).value())
}

/// The element of a zero-dimensional array object, and any other value as it is.
pub fn extract(given: Value) -> Result<Value> {
    match NArray::from_value(given) {
        Some(object) if object.ask(|layout| layout.ndim() == 0) => extracted(object.array()),
        _ => Ok(given),
    }
}
