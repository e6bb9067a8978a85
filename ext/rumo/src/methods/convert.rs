//! From one type to another, and to Ruby's values.

use magnus::{RClass, Value, prelude::*};
use rumo_core::array::{Array, Operand};
use rumo_core::types::{Cell, DType, Scalar};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{NArray, ruby, values};
use crate::{classes, nested, operands, strict};

pub fn to_a(call: &Call) -> Result<Value> {
    Ok(nested::to_nested_lists(&call.this()?)?.as_value())
}

pub fn extract(call: &Call) -> Result<Value> {
    operands::extract(call.receiver)
}

pub fn copy(call: &Call) -> Result<Value> {
    let this = call.this()?;
    Ok(this.derive(this.array().copy_on_write()?).value())
}

pub fn cast_to(call: &Call) -> Result<Value> {
    Ok(call.arguments[0].funcall("cast", (call.receiver,))?)
}

pub fn cast_to_fit(call: &Call) -> Result<Value> {
    strict::check_numbers(call.arguments[0], call.class_type()?)?;
    Ok(call.receiver.funcall("cast", (call.arguments[0],))?)
}

pub fn upcast(call: &Call) -> Result<Value> {
    if values::is_same(call.receiver, call.arguments[0]) {
        return Ok(call.receiver);
    }
    let dtype = call.class_type()?;
    let promoted = RClass::from_value(call.arguments[0]).and_then(|other| classes::promote(dtype, other));
    Ok(promoted.map_or(values::nil(), |dtype| classes::of_type(dtype).as_value()))
}

pub fn coerce(call: &Call) -> Result<Value> {
    coerce_beside(call, call.this()?.dtype())
}

/// For a receiver whose elements have `dtype`.
pub fn coerce_beside(call: &Call, dtype: DType) -> Result<Value> {
    let given = call.arguments[0];
    operands::refuse_record(dtype)?;
    let coerced = if operands::involves_objects(&[call.receiver, given]) {
        operands::to_narray(given, DType::RObject)?
    } else {
        let operand = operands::operand(given, dtype)?;
        let common = operand.promote(dtype);
        match operand {
            // Arithmetic wraps such an integer around, but a comparison must not.
            Operand::Scalar(int @ Scalar::Int(_))
                if !common.is_inexact() && Cell::new(common, int).value() != int =>
            {
                operands::check_fit(&operand, common)?;
                NArray::standing_for(given, Array::from_scalar(common, int)?)
            }
            Operand::Scalar(number) => NArray::new(Array::from_scalar(common, number)?),
            Operand::Array(_) => operands::to_narray(given, common)?,
        }
    };
    Ok(ruby().ary_new_from_values(&[coerced.value(), call.receiver]).as_value())
}

/// Numo asks this of array classes that it does not know. The built-in ones have nothing to add.
pub fn coerce_cast(_call: &Call) -> Result<Value> {
    Ok(values::nil())
}
