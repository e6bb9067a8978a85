//! Element-wise operations on Ruby's values.

use magnus::{RArray, Value, prelude::*};
use rumo_core::error::Error as Core;
use rumo_core::kernels::Op;
use rumo_core::layout::{Shape, broadcast_shapes};
use rumo_core::types::DType;

use super::tabulate;
use crate::error::Result;
use crate::interpreter::{NArray, values};
use crate::{arguments, nested, operands};

/// The array of `function` of the elements that `given` have at each position, once broadcast.
pub fn map<const N: usize>(
    given: [Value; N],
    dtype: DType,
    mut function: impl FnMut([Value; N]) -> Result<Value>,
) -> Result<NArray> {
    let (mut arrays, mut shape) = (given, Shape::new());
    for array in &mut arrays {
        let object = operands::to_narray(*array, DType::RObject)?;
        (*array, shape) = (object.value(), broadcast_shapes(&shape, object.array().shape())?);
    }
    let mut lists: [Option<RArray>; N] = [None; N];
    for (list, array) in lists.iter_mut().zip(arrays) {
        *list = Some(nested::to_flat_list(&arguments::narray(array)?, &shape)?);
    }
    tabulate(dtype, &shape, |position| {
        function(lists.map(|list| list.map_or(values::nil(), |list| values::entry(list, position))))
    })
}

pub fn unary(op: Op, given: Value) -> Result<Value> {
    let result = map([given], op.result_type(DType::RObject), |[element]| apply_unary(op, element))?;
    operands::deliver_copy(&[given], result)
}

pub fn binary(op: Op, given: [Value; 2], targets: &[Value]) -> Result<Value> {
    let result = map(given, op.result_type(DType::RObject), |[left, right]| apply_binary(op, left, right))?;
    operands::deliver_copy(targets, result)
}

fn unsupported(op: Op) -> Core {
    Core::Unsupported { operation: op.name(), dtype: DType::RObject }
}

/// The answer to a question that not every object understands; false for those that do not.
fn asks(element: Value, question: &str) -> Result<bool> {
    Ok(element.respond_to(question, false)? && element.funcall(question, ())?)
}

pub fn is_nan(element: Value) -> Result<bool> {
    asks(element, "nan?")
}

pub fn apply_unary(op: Op, element: Value) -> Result<Value> {
    let zero = values::integer(0);
    let method = match op {
        Op::Neg => "-@",
        Op::Abs => "abs",
        Op::Not => "~",
        Op::Floor => "floor",
        Op::Ceil => "ceil",
        Op::Round => "round",
        Op::Trunc => "truncate",
        Op::Real => "real",
        Op::Imag => "imag",
        Op::Arg => "arg",
        Op::Reciprocal if element.respond_to("reciprocal", false)? => "reciprocal",
        Op::Reciprocal => return apply_binary(Op::Div, values::integer(1), element),
        Op::Square => return apply_binary(Op::Mul, element, element),
        Op::Sign => return Ok(element.funcall("<=>", (zero,))?),
        Op::IsNan => return is_nan(element).map(values::boolean),
        Op::IsInf => return asks(element, "infinite?").map(values::boolean),
        Op::IsFinite => return asks(element, "finite?").map(values::boolean),
        Op::IsPosInf => {
            return Ok(values::boolean(asks(element, "infinite?")? && holds(Op::Gt, element, zero)?));
        }
        Op::IsNegInf => {
            return Ok(values::boolean(asks(element, "infinite?")? && holds(Op::Lt, element, zero)?));
        }
        _ => return Err(unsupported(op).into()),
    };
    Ok(element.funcall(method, ())?)
}

pub fn holds(comparison: Op, left: Value, right: Value) -> Result<bool> {
    Ok(apply_binary(comparison, left, right)?.to_bool())
}

pub fn apply_binary(op: Op, left: Value, right: Value) -> Result<Value> {
    let right_if = |condition: bool| Ok(if condition { right } else { left });
    let method = match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Mod | Op::FloorMod => "%",
        Op::FloorDiv => "div",
        Op::Pow => "**",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        Op::Shl => "<<",
        Op::Shr => ">>",
        Op::Eq => "==",
        Op::Ne => "!=",
        Op::Lt => "<",
        Op::Le => "<=",
        Op::Gt => ">",
        Op::Ge => ">=",
        Op::NearlyEq => return is_near(left, right).map(values::boolean),
        Op::AtLeast => return right_if(holds(Op::Lt, left, right)?),
        Op::AtMost => return right_if(holds(Op::Gt, left, right)?),
        Op::Min => return right_if(is_nan(left)? || holds(Op::Lt, right, left)?),
        Op::Max => return right_if(is_nan(left)? || holds(Op::Gt, right, left)?),
        Op::MinOrNan => return right_if(is_nan(right)? || holds(Op::Lt, right, left)?),
        Op::MaxOrNan => return right_if(is_nan(right)? || holds(Op::Gt, right, left)?),
        _ => return Err(unsupported(op).into()),
    };
    let result: Value = left.funcall(method, (right,))?;
    Ok(if op.is_comparison() { values::boolean(result.to_bool()) } else { result })
}

fn is_near(left: Value, right: Value) -> Result<bool> {
    if holds(Op::Eq, left, right)? {
        return Ok(true);
    }
    let size = |number: Value| Ok::<_, crate::error::Error>(f64::try_convert(apply_unary(Op::Abs, number)?)?);
    let distance = size(apply_binary(Op::Sub, left, right)?)?;
    Ok(distance.is_finite() && distance <= (size(left)? + size(right)?) * 2.0 * f64::EPSILON)
}
