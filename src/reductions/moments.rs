//! Means and spreads, taken in double precision.

use super::{Folder, Reduction, combine, converted};
use crate::array::{Array, Operand};
use crate::error::Result;
use crate::graph::Expr;
use crate::kernels::{Fold, Op};
use crate::math::Function;
use crate::types::{DType, Kind, Scalar};

/// Below this count, a sum of 32-bit integers fits 64 bits.
const LONGEST_NARROW_LANE: usize = 1 << 31;

pub fn moment(reduction: Reduction, input: &Folder, values: &Expr, dtype: DType, ddof: f64) -> Result<Array> {
    let result_type = if dtype.is_inexact() { dtype } else { DType::DFloat };
    let count = count(input, values)?;
    if reduction == Reduction::Mean {
        return converted(mean(input, values, &count)?, result_type);
    }

    let (deviations, divisor) = match reduction {
        Reduction::Rms => (values.cast(result_type.widest())?, count),
        _ => {
            let values = shifted_to_fit(input, values)?;
            let centre = mean(input, &values, &count)?.expr()?;
            (values.cast(centre.dtype())?.zip(Op::Sub, &centre)?, degrees_of_freedom(count, ddof)?)
        }
    };
    let mut squares = deviations.map(Op::AbsSquared)?;
    if input.skips_nan {
        // Only what was NaN from the start is skipped, and not the NaN of an infinity less itself.
        squares = values.map(Op::IsNan)?.select(&Expr::constant(DType::DFloat, Scalar::Int(0)), &squares)?;
    }
    let mut spread = combine(Op::Div, &[input.fold(&squares, Fold::Sum, DType::DFloat)?.into(), divisor])?;
    if reduction != Reduction::Var {
        spread = combine(Op::Math(Function::Sqrt), &[spread.into()])?;
    }
    converted(spread, result_type.real())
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
