//! Small arrays skip the planning, and go straight to the kernel.

use std::ops::Range;
use std::sync::Arc;

use super::checks;
use crate::array::{Array, Operand};
use crate::error::Result;
use crate::graph;
use crate::kernels::{self, Op};
use crate::memory::Buffer;
use crate::types::{Cell, DType};

/// Up to here a plan could not use a second thread either.
const MOST_WORK: usize = 128 * 1024;

enum Held {
    Elements(Arc<Buffer>, Range<usize>),
    Single(Cell),
}

/// The result, if the operands are numbers and contiguous arrays of one shape that need no cast or check.
#[inline]
pub fn apply(op: Op, dtype: DType, operands: &[&Operand]) -> Result<Option<Array>> {
    let shape =
        operands.iter().map(|operand| operand.shape()).max_by_key(|shape| shape.len()).unwrap_or_default();
    let size: usize = shape.iter().product();
    let is_small = size > 0 && size <= MOST_WORK / op.cost(dtype) && !graph::should_defer(size);
    if !is_small || op == Op::Pow || checks::is_needed(op, dtype) {
        return Ok(None);
    }

    let mut held = [None, None];
    for (slot, operand) in held.iter_mut().zip(operands) {
        *slot = hold(operand, op, dtype, shape)?;
        if slot.is_none() {
            return Ok(None);
        }
    }
    let [a, b] = held.each_ref().map(|held| match held {
        Some(Held::Elements(buffer, range)) => &buffer.bytes()[range.clone()],
        Some(Held::Single(cell)) => cell.bytes(),
        None => &[],
    });

    let result_type = op.result_type(dtype);
    let mut result = Buffer::new(size * result_type.size())?;
    if !kernels::run(op, dtype, [a, b, &[]], result.bytes_mut()) {
        return Ok(None);
    }
    Array::from_buffer(result_type, shape, result).map(Some)
}

#[inline]
fn hold(operand: &Operand, op: Op, dtype: DType, shape: &[usize]) -> Result<Option<Held>> {
    Ok(match operand {
        Operand::Scalar(value) => {
            let cell = Cell::new(dtype, *value);
            let is_inexact_comparison = op.is_comparison() && !dtype.is_inexact() && cell.value() != *value;
            (!is_inexact_comparison).then_some(Held::Single(cell))
        }
        Operand::Array(array) if array.dtype() != dtype => None,
        Operand::Array(array) if array.shape() == shape => {
            array.contiguous_bytes()?.map(|(buffer, range)| Held::Elements(buffer, range))
        }
        Operand::Array(array) if array.ndim() == 0 => Some(Held::Single(Cell::new(dtype, array.first()?))),
        Operand::Array(_) => None,
    })
}
