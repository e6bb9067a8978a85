//! Element-wise operations on arrays: run at once if small, and otherwise left pending or stored in place.

mod checks;
mod compare;
mod direct;
mod floats;
mod intervals;
mod power;
mod rounding;
mod scalars;

pub use direct::{map_contiguous, zip_contiguous, zip_with_float};
pub use floats::nan_to_num;
pub use rounding::round_to_digits;
pub use scalars::type_to_fit;

use crate::array::{Array, Operand, Reader};
use crate::device::Device;
use crate::error::Result;
use crate::graph::{self, Expr};
use crate::kernels::Op;
use crate::layout::{Shape, broadcast_shapes, checked_size};
use crate::runtime;
use crate::types::{DType, Kind, Scalar};

pub fn result_shape(operands: &[&Operand]) -> Result<Shape> {
    operands.iter().try_fold(Shape::new(), |shape, operand| broadcast_shapes(&shape, operand.shape()))
}

/// Applies `op` to operands cast to `dtype`. If `into` is given, which must have the result's type and
/// shape, the result is written there.
#[inline]
pub fn apply(op: Op, dtype: DType, operands: &[&Operand], into: Option<&Array>) -> Result<Array> {
    if let (Op::Shl | Op::Shr, [values, Operand::Scalar(Scalar::Int(count))]) = (op, operands)
        && scalars::shift_count(*count) != *count
    {
        return apply(
            op,
            dtype,
            &[values, &Operand::Scalar(Scalar::Int(scalars::shift_count(*count)))],
            into,
        );
    }
    if let Some(result) = direct::apply(op, dtype, operands, into)? {
        return Ok(result);
    }
    compute(operands, into, |reader| match operands {
        [base, Operand::Scalar(exponent)] if op == Op::Pow => {
            power::raise(&reader.read(base, dtype)?, *exponent)
        }
        [from, towards] if op == Op::NextAfter && dtype != dtype.working() => {
            floats::next_half(&reader.read(from, dtype)?, &reader.read(towards, dtype)?)
        }
        [left, right] if op.is_comparison() => compare::compare(op, dtype, left, right, reader),
        [left, right] => {
            let (left, right) = (reader.read(left, dtype)?, reader.read(right, dtype)?);
            if left.size() > 0 {
                checks::before(op, &right)?;
            }
            left.zip(op, &right)
        }
        _ => {
            let operand = reader.read(operands[0], dtype)?;
            checks::before(op, &operand)?;
            operand.map(op)
        }
    })
}

/// The result of any formula over `operands`, at the shape that they broadcast to.
pub fn compute(
    operands: &[&Operand],
    into: Option<&Array>,
    formula: impl FnOnce(&mut Reader) -> Result<Expr>,
) -> Result<Array> {
    let shape = result_shape(operands)?;
    let size = checked_size(&shape)?;
    let device =
        into.map_or_else(|| Device::common(operands.iter().map(|operand| operand.device())), Array::device);
    // A small operand is pending if it follows on a reduction of many more elements.
    let may_defer = graph::should_defer(size, device) || operands.iter().any(|operand| operand.is_pending());
    let mut reader = if into.is_none() && may_defer { Reader::lazily() } else { Reader::now() };
    let expr = formula(&mut reader)?.on(device)?;
    if reader.is_lazy() && expr.may_stay_pending(size) {
        return Array::pending(expr, &shape);
    }
    graph::keep_reused([&expr]);
    match into {
        Some(destination) => destination.store_expr(&expr).map(|()| destination.clone()),
        None => Ok(Array::from_view(runtime::evaluate(&expr, &shape)?)),
    }
}

/// The array converted to another type.
pub fn cast(array: Array, dtype: DType) -> Result<Array> {
    let from = array.dtype();
    if from == dtype { array.copy() } else { apply(Op::Cast(dtype), from, &[&array.into()], None) }
}

/// An array with the shape and device of `model`, and one value throughout.
pub fn constant_like(model: &Operand, dtype: DType, value: Scalar) -> Result<Array> {
    compute(&[model], None, |_| Ok(Expr::constant(dtype, value)))
}

/// Applies a formula for real numbers to each part of complex ones, and to any others as they are.
fn by_parts(values: &Expr, formula: impl Fn(&Expr) -> Result<Expr>) -> Result<Expr> {
    if values.dtype().kind() != Kind::Complex {
        return formula(values);
    }
    formula(&values.map(Op::Real)?)?.zip(Op::Complex, &formula(&values.map(Op::Imag)?)?)
}

/// Each element of `values`, moved into the bounds that are given.
pub fn clip(
    values: &Operand,
    bounds: [Option<&Operand>; 2],
    dtype: DType,
    into: Option<&Array>,
) -> Result<Array> {
    let operands: Vec<_> = [values].into_iter().chain(bounds.into_iter().flatten()).collect();
    compute(&operands, into, |reader| {
        let mut read = |bound: Option<&Operand>| bound.map(|bound| reader.read(bound, dtype)).transpose();
        let (low, high) = (read(bounds[0])?, read(bounds[1])?);
        if let (Some(low), Some(high)) = (&low, &high) {
            checks::bounds(low, high)?;
        }
        let limits = [(Op::AtLeast, low), (Op::AtMost, high)];
        limits.iter().try_fold(reader.read(values, dtype)?, |clipped, (op, bound)| match bound {
            Some(bound) => clipped.zip(*op, bound),
            None => Ok(clipped),
        })
    })
}

/// The polynomial with these coefficients, lowest power first, by Horner's rule.
pub fn polynomial(x: &Operand, coefficients: &[Operand], dtype: DType) -> Result<Array> {
    let operands: Vec<_> = [x].into_iter().chain(coefficients).collect();
    compute(&operands, None, |reader| {
        let x = reader.read(x, dtype)?;
        let Some((highest, lower)) = coefficients.split_last() else { return Ok(x) };
        lower.iter().rev().try_fold(reader.read(highest, dtype)?, |sum, coefficient| {
            if !sum.may_grow() {
                runtime::compute(&sum)?;
            }
            x.zip(Op::Mul, &sum)?.zip(Op::Add, &reader.read(coefficient, dtype)?)
        })
    })
}

/// `if_set` where `mask` is not zero, and `if_clear` elsewhere.
pub fn select(mask: &Operand, if_set: &Operand, if_clear: &Operand, dtype: DType) -> Result<Array> {
    compute(&[mask, if_set, if_clear], None, |reader| {
        reader.read(mask, DType::Bit)?.select(&reader.read(if_set, dtype)?, &reader.read(if_clear, dtype)?)
    })
}

/// `values`, with `new` wherever they equal `old`. Here NaN equals NaN.
pub fn replace(
    values: &Operand,
    old: &Operand,
    new: &Operand,
    dtype: DType,
    into: Option<&Array>,
) -> Result<Array> {
    compute(&[values, old, new], into, |reader| {
        let common = old.promote(dtype);
        let mut matches = compare::compare(Op::Eq, common, values, old, reader)?;
        let values = reader.read(values, dtype)?;
        if dtype.is_inexact() {
            let old_is_nan = reader.read(old, common)?.map(Op::IsNan)?;
            matches = old_is_nan.select(&values.map(Op::IsNan)?, &matches)?;
        }
        matches.select(&reader.read(new, dtype)?, &values)
    })
}

/// Whether two arrays have the same shape and equal elements.
pub fn equal(left: Array, right: Array) -> Result<bool> {
    if left.shape() != right.shape() {
        return Ok(false);
    }
    let (dtype, is_empty) = (left.dtype().promote(right.dtype()), left.size() == 0);
    if is_empty {
        return Ok(true);
    }
    let differs = compare::compare(Op::Ne, dtype, &left.into(), &right.into(), &mut Reader::now())?;
    graph::keep_reused([&differs]);
    Ok(!checks::any(&differs)?)
}

const ZERO: Scalar = Scalar::Int(0);
