//! Methods that overwrite every element.

use magnus::Value;
use rumo_core::array::{Array, Operand};
use rumo_core::error::Error as Core;
use rumo_core::kernels::Op;
use rumo_core::types::{DType, Scalar};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::values;
use crate::objects::elementwise::apply_binary;
use crate::{arguments, numbers, objects, operands, strict};

pub fn fill(call: &Call) -> Result<Value> {
    operands::fill(&call.this()?.writable()?, call.arguments[0]).map(|()| call.receiver)
}

pub fn store(call: &Call) -> Result<Value> {
    operands::store(&call.this()?.writable()?, call.arguments[0]).map(|()| call.receiver)
}

/// Overwrites an `RObject` with `element(0..)`.
pub fn fill_objects(array: &Array, element: impl FnMut(usize) -> Result<Value>) -> Result<()> {
    Ok(array.store_array(&objects::tabulate(DType::RObject, array.shape(), element)?.array())?)
}

fn nth_object(first: Value, step: Value, index: usize) -> Result<Value> {
    apply_binary(Op::Add, first, apply_binary(Op::Mul, step, numbers::from_count(index))?)
}

/// A first element or step. An integer array takes fractions too, and truncates each sum.
fn term(dtype: DType, given: Value) -> Result<Scalar> {
    match numbers::to_scalar(given)? {
        Some(number @ (Scalar::Int(_) | Scalar::Float(_))) => Ok(number),
        _ if dtype.is_integer() => numbers::to_float(given).map(Scalar::Float),
        _ => numbers::to_element(dtype, given),
    }
}

pub fn seq(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let (first, step) =
        (call.optional(0).unwrap_or(values::integer(0)), call.optional(1).unwrap_or(values::integer(1)));
    match array.dtype() {
        DType::RObject => fill_objects(&array, |index| nth_object(first, step, index))?,
        dtype => {
            let terms = [term(dtype, first)?, term(dtype, step)?];
            strict::refuse_if(
                || dtype.is_integer() && terms.iter().any(|term| term.to_f64().fract() != 0.0),
                || format!("{dtype} would cut off the fractions of the sequence: use a DFloat array"),
            )?;
            rumo_core::fill::sequence(&array, terms[0], terms[1])?;
        }
    }
    Ok(call.receiver)
}

pub fn logseq(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let (first, step, base) =
        (call.arguments[0], call.arguments[1], call.optional(2).unwrap_or(values::float(10.0)));
    match array.dtype() {
        DType::RObject => {
            fill_objects(&array, |index| apply_binary(Op::Pow, base, nth_object(first, step, index)?))?
        }
        dtype => {
            rumo_core::fill::powers(&array, term(dtype, first)?, term(dtype, step)?, term(dtype, base)?)?
        }
    }
    Ok(call.receiver)
}

pub fn eye(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let given = call.arguments.first().copied().unwrap_or(values::integer(1));
    strict::check_numbers(given, array.dtype())?;
    let element = numbers::to_element(array.dtype(), given)?;
    let above = call.arguments.get(1).map_or(Ok(0), |&offset| arguments::integer(offset))?;
    let rows = array.ndim().checked_sub(2).ok_or(Core::Axis { axis: -2, ndim: array.ndim() })?;
    let diagonal = array.with_layout(array.layout().diagonal(rows, rows + 1, above)?);
    operands::fill(&array, values::integer(0))?;
    diagonal.store(&Operand::Scalar(element))?;
    Ok(call.receiver)
}

/// Gives an unallocated array elements: zeros, or nil for objects.
pub fn allocate(call: &Call) -> Result<Value> {
    let this = call.this()?;
    if !this.array().storage().is_allocated() {
        operands::fill_with_blanks(&this.writable()?)?;
    }
    Ok(call.receiver)
}
