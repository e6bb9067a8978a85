//! Values that an operation refuses. They are looked for up front, so that the call that causes an error
//! raises it, nothing has been written by then, and kernels cannot fail.

use std::ops::RangeInclusive;

use super::{ZERO, intervals};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::kernels::{Fold, Op};
use crate::layout::AxisSet;
use crate::plan::{Lanes, Sink};
use crate::runtime;
use crate::types::{DType, Kind, Scalar};

/// The value that the last operand of `op` must not have.
#[inline]
pub fn refused(op: Op, dtype: DType) -> Option<Scalar> {
    match op {
        Op::Div | Op::Mod | Op::FloorDiv | Op::FloorMod | Op::Reciprocal if dtype.is_integer() => Some(ZERO),
        Op::Abs if dtype.kind() == Kind::Signed => dtype.integer_range().map(|(least, _)| Scalar::Int(least)),
        _ => None,
    }
}

/// Checks the last operand of `op`.
pub fn before(op: Op, operand: &Expr) -> Result<()> {
    let dtype = operand.dtype();
    let Some(refused) = refused(op, dtype) else { return Ok(()) };
    if intervals::enclose(operand)?.is_some_and(|interval| is_outside(refused, &interval)) {
        return Ok(());
    }
    let error = if op == Op::Abs { Error::AbsOverflow(dtype) } else { Error::ZeroDivision };
    if any(&operand.with(Op::Eq, refused)?)? { Err(error.into()) } else { Ok(()) }
}

fn is_outside(value: Scalar, interval: &RangeInclusive<i128>) -> bool {
    matches!(value, Scalar::Int(value) if !interval.contains(&value))
}

pub fn bounds(low: &Expr, high: &Expr) -> Result<()> {
    if any(&low.zip(Op::Gt, high)?)? { Err(Error::CrossedBounds.into()) } else { Ok(()) }
}

/// Whether any element of a `Bit` expression is set.
pub fn any(mask: &Expr) -> Result<bool> {
    Ok(mask.size() > 0 && extreme(mask, true)?.is_nonzero())
}

/// The greatest or the least of some integers or bits.
pub(super) fn extreme(values: &Expr, greatest: bool) -> Result<Scalar> {
    if let Some(constant) = values.cell() {
        return Ok(constant.value());
    }
    let dtype = if values.dtype() == DType::Bit { DType::UInt8 } else { values.dtype() };
    let lanes = Lanes::row_major(values.shape().len(), AxisSet::ALL);
    let sink = Sink::Reduce(Fold::Extreme { greatest, nan_wins: false }, dtype);
    Array::from_view(runtime::run_along(values, values.shape(), &lanes, sink)?).first()
}
