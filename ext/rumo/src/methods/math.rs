//! `NMath`, which picks a type for its arguments, and the `Math` module of each type.

use magnus::{Symbol, Value};
use rumo_core::array::Operand;
use rumo_core::kernels::Op;
use rumo_core::math::Function;
use rumo_core::types::DType;
use smallvec::SmallVec;

use super::elementwise::{apply, map_plainly};
use super::sparse_arithmetic;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::values::pair;
use crate::interpreter::{NArray, Sparse, values};
use crate::{classes, operands};

pub fn function(call: &Call, function: Function) -> Result<Value> {
    let has_own_type = |dtype: DType| {
        dtype.is_inexact() && classes::type_of_math(call.receiver).is_none_or(|wanted| wanted == dtype)
    };
    if let Some(argument) = NArray::from_value(call.arguments[0]).filter(|given| has_own_type(given.dtype()))
        && let Some(result) = map_plainly(Op::Math(function), &argument)?
    {
        return call.answer(result);
    }
    compute(call, Op::Math(function), call.arguments)
}

pub fn binary(call: &Call, op: Op) -> Result<Value> {
    compute(call, op, call.arguments)
}

pub fn frexp(call: &Call) -> Result<Value> {
    let exponent = compute(call, Op::Exponent, call.arguments)?;
    Ok(pair(compute(call, Op::Mantissa, call.arguments)?, exponent))
}

pub fn derivative(call: &Call) -> Result<Value> {
    let name = Symbol::from_value(call.arguments[0]).map(Symbol::name).transpose()?;
    let Some(function) = name.and_then(|name| Function::from_name(&name)) else {
        return Err(Error::argument(format!(
            "{} is not a one-argument function of NMath",
            values::inspect(call.arguments[0])?
        )));
    };
    compute(call, Op::Derivative(function), &call.arguments[1..])
}

/// Numo's functions do, unlike its arithmetic.
fn counts_floats_as_doubles(op: Op) -> bool {
    matches!(op, Op::Atan2 | Op::Hypot | Op::Ldexp)
}

fn compute(call: &Call, op: Op, given: &[Value]) -> Result<Value> {
    let is_float = |&value: &Value| values::as_float(value).is_some();
    let dtype = match classes::type_of_math(call.receiver) {
        Some(dtype) => dtype,
        None => match operands::common_type(given)? {
            Some(DType::SFloat) if counts_floats_as_doubles(op) && given.iter().any(is_float) => {
                DType::DFloat
            }
            Some(dtype) if dtype.is_inexact() => dtype,
            Some(DType::RObject) if given.iter().any(|&value| NArray::from_value(value).is_some()) => {
                DType::RObject
            }
            Some(_) => DType::DFloat,
            None => {
                return Err(Error::wrong_type(format!("{} takes numbers or arrays of them", call.name())));
            }
        },
    };
    // Ruby's numbers are taken as floats, and the results go back as Ruby's Floats.
    let working = if dtype == DType::RObject { DType::DFloat } else { dtype };
    if given.iter().any(|&value| Sparse::is(value)) {
        return sparse_arithmetic::apply_as(op, working, given);
    }
    let operands = given
        .iter()
        .map(|&value| operands::operand_as(value, working))
        .collect::<Result<SmallVec<[Operand; 2]>>>()?;
    let result = apply(
        op,
        working,
        &operands.iter().collect::<SmallVec<[_; 2]>>(),
        if op == Op::Exponent { &[] } else { given },
    )?;
    if dtype != working && op != Op::Exponent {
        return operands::deliver_copy(given, operands::to_narray(result, dtype)?);
    }
    Ok(result)
}
