//! Element-wise operations and products that have a sparse operand. Their types are those of dense arrays.

use magnus::Value;
use rumo_core::array::{Array, Operand};
use rumo_core::elementwise;
use rumo_core::kernels::Op;
use rumo_core::sparse::{self, Matrix, Mixed};
use rumo_core::types::{DType, Kind, Scalar};

use super::elementwise::{check_numbers_fit, clip_bound};
use super::sparse::this;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, Sparse};
use crate::{arguments, operands, strict};

pub fn unary(call: &Call, op: Op) -> Result<Value> {
    let matrix = this(call)?;
    let dtype = matrix.dtype();
    let is_real = dtype.kind() != Kind::Complex;
    Sparse::wrap(match op {
        Op::Floor | Op::Ceil | Op::Trunc | Op::Rint if !dtype.is_inexact() => matrix,
        Op::Conj | Op::Real if is_real => matrix,
        Op::Imag if is_real => zeros_like(&matrix, dtype)?,
        Op::IsNan | Op::IsInf if !dtype.is_inexact() => zeros_like(&matrix, DType::Bit)?,
        _ => matrix.map(op, dtype.for_arithmetic())?,
    })
}

fn zeros_like(matrix: &Matrix, dtype: DType) -> Result<Matrix> {
    Ok(matrix.map_values("zero", |values| elementwise::constant_like(values, dtype, Scalar::Int(0)))?)
}

pub fn round(call: &Call) -> Result<Value> {
    let (matrix, digits) = (this(call)?, call.optional(0).map_or(Ok(0), arguments::integer)?);
    let dtype = matrix.dtype().for_arithmetic();
    Sparse::wrap(match digits {
        0.. if dtype.is_integer() => matrix,
        0 => matrix.map(Op::Round, dtype)?,
        _ => {
            matrix.map_values("round", |values| elementwise::round_to_digits(values, digits, dtype, None))?
        }
    })
}

pub fn clip(call: &Call) -> Result<Value> {
    let matrix = this(call)?;
    let dtype = matrix.dtype().for_arithmetic();
    let read =
        |position: usize| match call.optional(position).map(|bound| clip_bound(bound, dtype)).transpose()? {
            Some(Operand::Array(_)) => {
                Err(Error::wrong_type("a Sparse is clipped to numbers: call to_dense first"))
            }
            bound => Ok(bound),
        };
    let (low, high) = (read(0)?, read(1)?);
    if low.is_none() && high.is_none() {
        return Err(Error::argument("min and max are not given"));
    }
    let bounds = [low.as_ref(), high.as_ref()];
    Sparse::wrap(matrix.map_values("clip", |values| elementwise::clip(values, bounds, dtype, None))?)
}

pub fn coerce(call: &Call) -> Result<Value> {
    super::convert::coerce_beside(call, this(call)?.dtype())
}

pub fn binary(call: &Call, op: Op) -> Result<Value> {
    combine(op, [call.receiver, call.arguments[0]], call.arguments)
}

pub fn extremum(call: &Call, skipping_nan: Op, keeping_nan: Op) -> Result<Value> {
    let op = if call.flag("nan") { keeping_nan } else { skipping_nan };
    combine(op, [call.arguments[0], call.arguments[1]], &[])
}

/// A dense result goes into the first of `targets` that is marked as in place and fits it.
pub fn combine(op: Op, given: [Value; 2], targets: &[Value]) -> Result<Value> {
    let own_type = type_of_first_array(given)?;
    let is_logic = own_type == DType::Bit && op.takes(own_type) && !op.is_comparison();
    let list_type = if op.takes(own_type) { own_type } else { list_type(given, own_type)? };
    let (left, right) = (mixed(given[0], list_type)?, mixed(given[1], list_type)?);

    let typed = [left.typed(), right.typed()];
    let dtype = match typed[0].promote(typed[1].promote(own_type)) {
        _ if is_logic => own_type,
        dtype if op.takes(dtype) => dtype,
        dtype => dtype.for_arithmetic(),
    };
    check_numbers_fit(op, dtype, typed.each_ref(), given[1])?;
    deliver(sparse::zip(op, dtype, [&left, &right])?, targets)
}

/// For a function of one or two operands that is computed in `dtype` whatever they are.
pub fn apply_as(op: Op, dtype: DType, given: &[Value]) -> Result<Value> {
    let read = |given: Value| match Sparse::is(given) {
        true => Sparse::matrix_of(given).map(Mixed::Sparse),
        false => operands::operand_as(given, dtype).map(Mixed::Dense),
    };
    match *given {
        [left, right] => deliver(sparse::zip(op, dtype, [&read(left)?, &read(right)?])?, given),
        _ => Sparse::wrap(Sparse::matrix_of(given[0])?.map(op, dtype)?),
    }
}

pub fn dot(call: &Call) -> Result<Value> {
    let factors = [call.receiver, call.arguments[0]];
    let chosen = call.working_type()?;
    let factor = |given: Value| match (Sparse::is(given), chosen) {
        (true, None) => Ok::<_, Error>(Mixed::Sparse(Sparse::matrix_of(given)?)),
        (true, Some(dtype)) => Ok(Mixed::Sparse(Sparse::matrix_of(given)?.cast(dtype)?)),
        (false, None) if NArray::from_value(given).is_some() => Ok(Mixed::Dense(dense_factor(given)?.into())),
        (false, None) => {
            let dtype = list_type(factors, type_of_first_array(factors)?)?;
            Ok(Mixed::Dense(operands::beside(given, dtype)?.array().into()))
        }
        (false, Some(dtype)) => Ok(Mixed::Dense(operands::to_narray(given, dtype)?.array().into())),
    };
    deliver(sparse::dot(&factor(factors[0])?, &factor(factors[1])?)?, &[])
}

pub fn sampled_dot(call: &Call) -> Result<Value> {
    let (left, right) = (dense_factor(call.arguments[0])?, dense_factor(call.arguments[1])?);
    Sparse::wrap(this(call)?.sampled_dot(&left, &right)?)
}

fn dense_factor(given: Value) -> Result<Array> {
    Ok(operands::to_numbers(given)?.array())
}

fn mixed(given: Value, list_type: DType) -> Result<Mixed> {
    match NArray::from_value(given) {
        Some(objects) if objects.dtype() == DType::RObject => Ok(Mixed::Dense(dense_factor(given)?.into())),
        None if Sparse::is(given) => Ok(Mixed::Sparse(Sparse::matrix_of(given)?)),
        _ => Ok(Mixed::Dense(operands::operand(given, list_type)?)),
    }
}

fn type_of_first_array(given: [Value; 2]) -> Result<DType> {
    match NArray::from_value(given[0]).map(|array| array.dtype()) {
        Some(dtype) if dtype != DType::RObject => Ok(dtype),
        _ => Ok(Sparse::matrix_of(if Sparse::is(given[0]) { given[0] } else { given[1] })?.dtype()),
    }
}

/// A list takes the type of the array beside it, but keeps its own in arithmetic with a mask.
fn list_type(given: [Value; 2], own_type: DType) -> Result<DType> {
    match own_type {
        DType::Bit => Ok(operands::common_type(&given)?
            .filter(|&dtype| dtype != DType::RObject)
            .unwrap_or(DType::DFloat)),
        _ => Ok(own_type),
    }
}

fn deliver(result: Mixed, targets: &[Value]) -> Result<Value> {
    match result {
        Mixed::Sparse(matrix) => {
            let is_inplace =
                |&given: &Value| NArray::from_value(given).is_some_and(|array| array.is_inplace());
            strict::refuse_if(
                || matrix.dtype() != DType::Bit && targets.iter().any(is_inplace),
                || {
                    "the result is sparse, so the inplace array would not be updated: leave out inplace"
                        .into()
                },
            )?;
            Sparse::wrap(matrix)
        }
        Mixed::Dense(Operand::Array(array)) => operands::deliver_copy(targets, NArray::new(array)),
        Mixed::Dense(Operand::Scalar(number)) => Ok(crate::interpreter::values::number(number)),
    }
}
