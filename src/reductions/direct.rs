//! Small arrays skip the planning.

use super::{Options, Reduction, total_type};
use crate::array::{Array, Operand};
use crate::error::Result;
use crate::execution;
use crate::kernels::{self, Fold, Op};
use crate::memory::Buffer;
use crate::types::{Cell, DType, Kind, Scalar};

/// The result, if the array is one tile and the reduction is a single fold of it.
#[inline]
pub fn reduce(reduction: Reduction, array: &Array, options: &Options) -> Result<Option<Array>> {
    use Reduction::*;
    let (from, nan_wins) = (array.dtype(), options.nan);
    let Some(block) =
        execution::single_block(array.layout(), options.axes).filter(|_| from == from.working())
    else {
        return Ok(Option::None);
    };
    let (fold, dtype) = match reduction {
        Sum if !options.nan => (Fold::Sum, total_type(from)),
        Mean if !options.nan && from == DType::DFloat => (Fold::Sum, from),
        CountTrue => (Fold::Sum, DType::Int64),
        Min | All | Max | Any => (Fold::Extreme { greatest: matches!(reduction, Max | Any), nan_wins }, from),
        ArgMin | ArgMax => (Fold::Position { greatest: reduction == ArgMax, nan_wins }, DType::Int32),
        MinIndex | MaxIndex if block.reduced == array.size() => {
            (Fold::Position { greatest: reduction == MaxIndex, nan_wins }, DType::Int32)
        }
        _ => return Ok(Option::None),
    };
    let Some(elements) = array.elements(array, from)? else { return Ok(Option::None) };
    let mut results = execution::reduce_block(elements.bytes(), from, block, fold, dtype)?;
    if reduction == Mean {
        let count = Cell::new(dtype, Scalar::Float(block.reduced as f64));
        results = zip(Op::Div, dtype, results.bytes(), count.bytes())?;
    }
    Array::from_buffer(dtype, &options.axes.remove_from(array.shape(), options.keepdims), results).map(Some)
}

/// The result, if the left operand is one tile, and the right one broadcasts to it.
pub fn sum_of_products(
    left: &Operand,
    right: &Operand,
    dtype: DType,
    options: &Options,
) -> Result<Option<Array>> {
    let (Operand::Array(left), Operand::Array(right)) = (left, right) else { return Ok(None) };
    let is_number = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned | Kind::Float | Kind::Complex);
    let is_plain = is_number && dtype == dtype.working() && !options.nan;
    let block = execution::single_block(left.layout(), options.axes).filter(|_| is_plain);
    let Some(block) = block else { return Ok(None) };
    let Some((a, b)) = left.elements(left, dtype)?.zip(right.elements(left, dtype)?) else {
        return Ok(None);
    };

    let products = zip(Op::Mul, dtype, a.bytes(), b.bytes())?;
    let sums = execution::reduce_block(products.bytes(), dtype, block, Fold::Sum, dtype)?;
    Array::from_buffer(dtype, &options.axes.remove_from(left.shape(), options.keepdims), sums).map(Some)
}

fn zip(op: Op, dtype: DType, left: &[u8], right: &[u8]) -> Result<Buffer> {
    let mut results = Buffer::new(left.len())?;
    assert!(kernels::run(op, dtype, [left, right, &[]], results.bytes_mut()));
    Ok(results)
}
