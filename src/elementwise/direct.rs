//! The commonest calls skip the conversions and checks. Small arrays also skip the planning, and go straight to the
//! kernel.

use bytemuck::bytes_of;
use smallvec::SmallVec;

use super::{checks, power};
use crate::array::{Array, Elements, Operand};
use crate::backends::cpu::Register;
use crate::device::Device;
use crate::error::Result;
use crate::graph::{self, Expr};
use crate::kernels::{self, Op};
use crate::layout::is_same_shape;
use crate::memory::Buffer;
use crate::tuning::{SHORTCUT_WORK, TILE};
use crate::types::{Cell, DType, Scalar};

/// The result for arrays of one type and shape, if it is pending, or they are small, contiguous and computed. None
/// of the host's code runs.
#[inline(always)]
pub fn zip_contiguous(op: Op, left: &Array, right: &Array) -> Result<Option<Array>> {
    // `coerce` turns a number on the left into an array of no dimensions.
    let model = if left.ndim() == 0 { right } else { left };
    if left.dtype() != right.dtype() || !is_same_shape(model.shape(), right.shape()) {
        return Ok(None);
    }
    if would_be_deferred(model, op) {
        return pending_like(model, op, &[left, right], None);
    }
    if !right.is_contiguous() {
        return Ok(None);
    }
    run_like(model, op, |out| left.peek_with(right, |a, b| run_kernel(model, op, [a, b], out)))
}

/// Like [`zip_contiguous`], for an array of floats and a number.
#[inline(always)]
pub fn zip_with_float(op: Op, left: &Array, right: f64) -> Result<Option<Array>> {
    if op == Op::Pow && right == 2.0 {
        return map_contiguous(Op::Square, left);
    }
    let single = right as f32;
    let number = match left.dtype() {
        DType::SFloat => bytes_of(&single),
        DType::DFloat => bytes_of(&right),
        _ => return Ok(None),
    };
    if would_be_deferred(left, op) {
        return pending_like(left, op, &[left], Some(right));
    }
    run_like(left, op, |out| left.peek(|values| run_kernel(left, op, [values, number], out)))
}

/// Like [`zip_contiguous`], for an operation on one array.
#[inline(always)]
pub fn map_contiguous(op: Op, array: &Array) -> Result<Option<Array>> {
    if would_be_deferred(array, op) {
        return pending_like(array, op, &[array], None);
    }
    run_like(array, op, |out| array.peek(|values| run_kernel(array, op, [values, &[]], out)))
}

/// A pending result with the shape of `model`, of arrays and then perhaps a number.
#[inline(never)]
fn pending_like(model: &Array, op: Op, arrays: &[&Array], number: Option<f64>) -> Result<Option<Array>> {
    let dtype = model.dtype();
    if dtype != dtype.working() || !op.takes(dtype) || !is_plain(op, dtype) || model.size() == 1 {
        return Ok(None);
    }
    let mut operands = SmallVec::new();
    for array in arrays {
        let Some(values) = array.lazy_elements()? else { return Ok(None) };
        operands.push(values);
    }
    if let Some(number) = number {
        operands.push(Expr::constant(dtype, Scalar::Float(number)));
    }
    let expr = Expr::applied(op, model.shape(), operands);
    expr.may_stay_pending(model.size()).then(|| Array::pending(expr, model.shape())).transpose()
}

/// Whether an operation is one kernel, which takes any values.
#[inline(always)]
fn is_plain(op: Op, dtype: DType) -> bool {
    op != Op::Pow && checks::refused(op, dtype).is_none()
}

#[inline(always)]
fn run_kernel(model: &Array, op: Op, [a, b]: [&[u8]; 2], out: &mut [u8]) -> bool {
    kernels::run_into_cold(op, model.dtype(), [a, b, &[]], out, model.size())
}

/// `run` fills the result and gives true, if the operands are at hand and there is such a kernel.
#[inline(always)]
fn run_like(model: &Array, op: Op, run: impl FnOnce(&mut [u8]) -> Option<bool>) -> Result<Option<Array>> {
    let (dtype, size) = (model.dtype(), model.size());
    let is_one_run = size <= TILE && model.is_contiguous();
    if !(is_one_run && model.takes_shortcuts() && is_little_work(op, dtype, size) && is_plain(op, dtype)) {
        return Ok(None);
    }
    new_result(model, op.result_type(dtype), |out| run(out) == Some(true))
}

/// Whether a result with the shape of `model`, one of its operands, is better left pending.
#[inline(always)]
fn would_be_deferred(model: &Array, op: Op) -> bool {
    graph::should_defer(model.size(), Device::CPU)
        && model.storage_bytes() <= graph::most_kept_bytes(model.size(), op.result_type(model.dtype()).size())
}

#[inline(always)]
fn is_little_work(op: Op, dtype: DType, size: usize) -> bool {
    size > 0 && size.saturating_mul(op.cost(dtype)) <= SHORTCUT_WORK
}

/// The result, if one operand has its shape and the operation is a single kernel with nothing to check.
#[inline]
pub fn apply(op: Op, dtype: DType, operands: &[&Operand], into: Option<&Array>) -> Result<Option<Array>> {
    let (op, operands) = match operands {
        [_, Operand::Scalar(exponent)] if op == Op::Pow => {
            power::as_unary(*exponent).map_or((op, operands), |unary| (unary, &operands[..1]))
        }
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
    let is_small = is_little_work(op, dtype, size)
        && into.map_or_else(|| !would_be_deferred(model, op), Array::is_small_and_ready);
    if !is_small || op == Op::Pow || needs_check(op, dtype, operands) {
        return Ok(None);
    }

    let Some(first) = elements(operands[0], op, dtype, model)? else { return Ok(None) };
    let second = match operands.get(1) {
        Some(operand) => elements(operand, op, dtype, model)?,
        None => Some(Elements::Single(Cell::zero(DType::Bit))),
    };
    let Some(second) = second else { return Ok(None) };

    let operands = [first.bytes(), second.bytes(), &[]];
    let Some(destination) = into else {
        let run = |out: &mut [u8]| kernels::run_into_cold(op, dtype, operands, out, size);
        return new_result(model, op.result_type(dtype), run);
    };
    let (mut register, len) = (Register::default(), size * op.result_type(dtype).size());
    if !kernels::run(op, dtype, operands, register.bytes_mut(len)) {
        return Ok(None);
    }
    destination.put(Elements::Computed { register, len }).map(|()| Some(destination.clone()))
}

/// An array with the shape of `model`, unless `fill` gives false.
#[inline(always)]
fn new_result(model: &Array, dtype: DType, fill: impl FnOnce(&mut [u8]) -> bool) -> Result<Option<Array>> {
    let mut result = Buffer::new(model.size() * dtype.size())?;
    if !fill(result.bytes_mut()) {
        return Ok(None);
    }
    Array::shaped_like(model, dtype, result).map(Some)
}

#[inline(always)]
fn needs_check(op: Op, dtype: DType, operands: &[&Operand]) -> bool {
    checks::refused(op, dtype).is_some_and(|refused| match operands {
        [_, Operand::Scalar(last)] => Cell::new(dtype, *last).value() == refused,
        _ => true,
    })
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
