//! Small arrays skip the planning, and go straight to the kernel.

use bytemuck::bytes_of;

use super::checks;
use crate::array::{Array, Elements, Operand};
use crate::error::Result;
use crate::graph;
use crate::kernels::{self, Op};
use crate::layout::is_same_shape;
use crate::memory::Buffer;
use crate::types::{Cell, DType, Scalar};

/// Up to here a plan could not use a second thread either.
const MOST_WORK: usize = 32 * 1024;

/// The result for small, contiguous, computed arrays of one type and shape, which is the commonest call
/// of all. None of the host's code runs.
#[inline(always)]
pub fn zip_alike(op: Op, left: &Array, right: &Array) -> Result<Option<Array>> {
    // `coerce` turns a number on the left into an array of no dimensions.
    let model = if left.ndim() == 0 { right } else { left };
    if left.dtype() != right.dtype() || !is_same_shape(model.shape(), right.shape()) {
        return Ok(None);
    }
    let Some(first) = left.in_place() else { return Ok(None) };
    let Some(second) = right.in_place() else { return Ok(None) };
    zip_like(model, op, first.bytes(), second.bytes())
}

/// Like [`zip_alike`], for an array of floats and a number.
#[inline(always)]
pub fn zip_with_float(op: Op, left: &Array, right: f64) -> Result<Option<Array>> {
    let Some(first) = left.in_place() else { return Ok(None) };
    match left.dtype() {
        DType::SFloat => zip_like(left, op, first.bytes(), bytes_of(&(right as f32))),
        DType::DFloat => zip_like(left, op, first.bytes(), bytes_of(&right)),
        _ => Ok(None),
    }
}

fn zip_like(model: &Array, op: Op, left: &[u8], right: &[u8]) -> Result<Option<Array>> {
    let (dtype, size) = (model.dtype(), model.size());
    if !is_small(op, dtype, size) || op == Op::Pow || checks::is_needed(op, dtype) {
        return Ok(None);
    }
    let result_type = op.result_type(dtype);
    let mut result = Buffer::new(size * result_type.size())?;
    if !kernels::run(op, dtype, [left, right, &[]], result.bytes_mut()) {
        return Ok(None);
    }
    Array::shaped_like(model, result_type, result).map(Some)
}

#[inline(always)]
fn is_small(op: Op, dtype: DType, size: usize) -> bool {
    size > 0 && size.saturating_mul(op.cost(dtype)) <= MOST_WORK && !graph::should_defer(size)
}

/// The result, if one operand has its shape and the operation is a single kernel with nothing to check.
#[inline]
pub fn apply(op: Op, dtype: DType, operands: &[&Operand], into: Option<&Array>) -> Result<Option<Array>> {
    let (op, operands) = match operands {
        [_, Operand::Scalar(Scalar::Int(2))] if op == Op::Pow => (Op::Square, &operands[..1]),
        _ => (op, operands),
    };
    let model = match operands {
        [Operand::Array(one), Operand::Array(other)]
            if (other.size(), other.ndim()) > (one.size(), one.ndim()) =>
        {
            other
        }
        [Operand::Array(model), ..] | [_, Operand::Array(model)] => model,
        _ => return Ok(None),
    };
    let size = model.size();
    let is_small = match into {
        Some(destination) => destination.is_small_and_ready(),
        None => is_small(op, dtype, size),
    };
    if !is_small || op == Op::Pow || (checks::is_needed(op, dtype) && !is_safe_divisor(operands, dtype)) {
        return Ok(None);
    }

    let Some(first) = elements(operands[0], op, dtype, model)? else { return Ok(None) };
    let second = match operands.get(1) {
        Some(operand) => elements(operand, op, dtype, model)?,
        None => Some(Elements::Single(Cell::zero(DType::Bit))),
    };
    let Some(second) = second else { return Ok(None) };

    let result_type = op.result_type(dtype);
    let mut result = Buffer::new(size * result_type.size())?;
    if !kernels::run(op, dtype, [first.bytes(), second.bytes(), &[]], result.bytes_mut()) {
        return Ok(None);
    }
    match into {
        Some(destination) => destination.put(Elements::Copied(result)).map(|()| Some(destination.clone())),
        None => Array::shaped_like(model, result_type, result).map(Some),
    }
}

fn is_safe_divisor(operands: &[&Operand], dtype: DType) -> bool {
    matches!(operands, [_, Operand::Scalar(divisor)] if Cell::new(dtype, *divisor).value().is_nonzero())
}

/// None also where a cast would make a comparison of integers inexact.
#[inline(always)]
fn elements(operand: &Operand, op: Op, dtype: DType, model: &Array) -> Result<Option<Elements>> {
    match operand {
        Operand::Scalar(value) => {
            let cell = Cell::new(dtype, *value);
            let is_inexact = op.is_comparison() && !dtype.is_inexact() && cell.value() != *value;
            Ok((!is_inexact).then_some(Elements::Single(cell)))
        }
        Operand::Array(array) if op.is_comparison() && array.dtype() != dtype => Ok(None),
        Operand::Array(array) => array.elements(model, dtype),
    }
}
