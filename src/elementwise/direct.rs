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
    Nothing,
}

impl Held {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Elements(buffer, range) => &buffer.bytes()[range.clone()],
            Self::Single(cell) => cell.bytes(),
            Self::Nothing => &[],
        }
    }
}

/// The result, if the operands are numbers and contiguous arrays of one shape that need no cast or check.
#[inline]
pub fn apply(op: Op, dtype: DType, operands: &[&Operand]) -> Result<Option<Array>> {
    let model = match operands {
        [Operand::Array(one), Operand::Array(other)] if other.ndim() > one.ndim() => other,
        [Operand::Array(model), ..] | [_, Operand::Array(model)] => model,
        _ => return Ok(None),
    };
    let size = model.size();
    let is_small = size > 0 && size.saturating_mul(op.cost(dtype)) <= MOST_WORK && !graph::should_defer(size);
    if !is_small || op == Op::Pow || checks::is_needed(op, dtype) {
        return Ok(None);
    }

    let Some(first) = hold(operands[0], op, dtype, model)? else { return Ok(None) };
    let second = match operands.get(1) {
        Some(operand) => hold(operand, op, dtype, model)?,
        None => Some(Held::Nothing),
    };
    let Some(second) = second else { return Ok(None) };

    let result_type = op.result_type(dtype);
    let mut result = Buffer::new(size * result_type.size())?;
    if !kernels::run(op, dtype, [first.bytes(), second.bytes(), &[]], result.bytes_mut()) {
        return Ok(None);
    }
    Array::shaped_like(model, result_type, result).map(Some)
}

#[inline(always)]
fn hold(operand: &Operand, op: Op, dtype: DType, model: &Array) -> Result<Option<Held>> {
    Ok(match operand {
        Operand::Scalar(value) => {
            let cell = Cell::new(dtype, *value);
            let is_inexact_comparison = op.is_comparison() && !dtype.is_inexact() && cell.value() != *value;
            (!is_inexact_comparison).then_some(Held::Single(cell))
        }
        Operand::Array(array) if array.dtype() != dtype => None,
        Operand::Array(array) if array.shape().iter().eq(model.shape()) => {
            array.contiguous_bytes()?.map(|(buffer, range)| Held::Elements(buffer, range))
        }
        Operand::Array(array) if array.ndim() == 0 => Some(Held::Single(Cell::new(dtype, array.first()?))),
        Operand::Array(_) => None,
    })
}
