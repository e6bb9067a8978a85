//! Means and spreads, taken in double precision.

use super::{Folder, Options, Reduction, combine, converted, reduce};
use crate::array::{Array, Operand};
use crate::error::Result;
use crate::graph::Expr;
use crate::kernels::{Fold, Op};
use crate::layout::AxisSet;
use crate::math::Function;
use crate::types::{DType, Kind, Scalar};

/// Below this count, a sum of 32-bit integers fits 64 bits.
const LONGEST_NARROW_LANE: usize = 1 << 31;

/// A variance below this share of the squared mean can feel an error of some sixty roundings in that mean.
const LEAST_SAFE_SPREAD: f64 = 4096.0 * f64::EPSILON;

pub fn moment(reduction: Reduction, input: &Folder, values: &Expr, dtype: DType, ddof: f64) -> Result<Array> {
    let result_type = if dtype.is_inexact() { dtype } else { DType::DFloat };
    let count = count(input, values)?;
    if reduction == Reduction::Mean {
        return converted(mean(input, values, &count)?, result_type);
    }

    let (squares, divisor) = match reduction {
        Reduction::Rms => (sum_of_squares(input, values, &values.cast(result_type.widest())?)?, count),
        _ => (squared_deviations(input, values, &count)?, degrees_of_freedom(count, ddof)?),
    };
    let mut spread = combine(Op::Div, &[squares.into(), divisor])?;
    if reduction != Reduction::Var {
        spread = combine(Op::Math(Function::Sqrt), &[spread.into()])?;
    }
    converted(spread, result_type.real())
}

fn sum_of_squares(input: &Folder, values: &Expr, terms: &Expr) -> Result<Array> {
    let mut squares = terms.map(Op::AbsSquared)?;
    if input.skips_nan {
        // Only what was NaN from the start is skipped, and not the NaN of an infinity less itself.
        squares = values.map(Op::IsNan)?.select(&Expr::constant(DType::DFloat, Scalar::Int(0)), &squares)?;
    }
    input.fold(&squares, Fold::Sum, DType::DFloat)
}

fn squared_deviations(input: &Folder, values: &Expr, count: &Operand) -> Result<Array> {
    let shifted = shifted_to_fit(input, values)?;
    let centre = mean(input, &shifted, count)?;
    let deviations = shifted.cast(centre.dtype())?.zip(Op::Sub, &input.read_result(&centre)?)?;
    let squares = sum_of_squares(input, values, &deviations)?;
    // Narrower numbers lie much further apart than the rounding of their mean.
    if values.dtype().real() != DType::DFloat || !is_swamped(input, &squares, centre)? {
        return Ok(squares);
    }
    let drift = input.read_result(&mean(input, &deviations, count)?)?;
    sum_of_squares(input, values, &deviations.zip(Op::Sub, &drift)?)
}

/// Whether some lane's spread is so small beside its mean that the rounding of the mean shows in it.
fn is_swamped(input: &Folder, squares: &Array, centre: Array) -> Result<bool> {
    let share = Operand::Scalar(Scalar::Float(LEAST_SAFE_SPREAD * input.lane_len() as f64));
    let least = combine(Op::Mul, &[combine(Op::AbsSquared, &[centre.into()])?.into(), share])?;
    let lanes = combine(Op::Lt, &[squares.clone().into(), least.into()])?;
    Ok(reduce(Reduction::Any, &lanes, &Options::along(AxisSet::ALL))?.first()?.is_nonzero())
}

/// How many values of each lane take part.
fn count(input: &Folder, values: &Expr) -> Result<Operand> {
    if !input.skips_nan {
        return Ok(Operand::Scalar(Scalar::Float(input.lane_len() as f64)));
    }
    Ok(input.fold(&values.map(Op::IsNan)?.map(Op::Not)?, Fold::Sum, DType::DFloat)?.into())
}

/// Never below zero, so that too few values give NaN and not a negative variance.
fn degrees_of_freedom(count: Operand, ddof: f64) -> Result<Operand> {
    let float = |value: f64| Operand::Scalar(Scalar::Float(value));
    match count {
        Operand::Scalar(count) => Ok(float((count.to_f64() - ddof).max(0.0))),
        counts => {
            Ok(combine(Op::Max, &[combine(Op::Sub, &[counts, float(ddof)])?.into(), float(0.0)])?.into())
        }
    }
}

fn mean(input: &Folder, values: &Expr, count: &Operand) -> Result<Array> {
    let dtype = values.dtype();
    let divided = |sum: Array| combine(Op::Div, &[sum.into(), count.clone()]);
    match dtype.kind() {
        Kind::Complex => {
            // Part by part, since a complex division would turn an infinite sum into NaN.
            let sum = input.sum(values, DType::DComplex)?;
            let part = |op: Op| divided(combine(op, &[sum.clone().into()])?).map(Operand::from);
            combine(Op::Complex, &[part(Op::Real)?, part(Op::Imag)?])
        }
        Kind::Float | Kind::Bit => divided(input.sum(values, DType::DFloat)?),
        _ if dtype.size() < 8 && input.lane_len() < LONGEST_NARROW_LANE => {
            divided(converted(input.sum(values, DType::Int64)?, DType::DFloat)?)
        }
        _ => divided(input.fold(&values.cast(dtype.widest())?, Fold::ExactSum, DType::DFloat)?),
    }
}

/// 64-bit integers less the least of their lane, which has the same spread and keeps its low bits as a float.
fn shifted_to_fit(input: &Folder, values: &Expr) -> Result<Expr> {
    if !matches!(values.dtype(), DType::Int64 | DType::UInt64) {
        return Ok(values.clone());
    }
    let least = input.fold(values, Fold::Extreme { greatest: false, nan_wins: false }, values.dtype())?;
    values.zip(Op::Sub, &least.expr()?)?.cast(DType::UInt64)
}
