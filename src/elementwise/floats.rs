//! Formulas that depend on the limits of a float type.

use super::{ZERO, by_parts, compute};
use crate::array::{Array, Operand};
use crate::error::Result;
use crate::graph::Expr;
use crate::kernels::Op;
use crate::types::{DType, Scalar};

/// `values`, with the three `replacements` for NaN, infinity and its negative. They are zero and the ends of the
/// type's range unless given.
pub fn nan_to_num(
    values: &Operand,
    replacements: &[Option<Operand>; 3],
    dtype: DType,
    into: Option<&Array>,
) -> Result<Array> {
    let operands: Vec<_> = [values].into_iter().chain(replacements.iter().flatten()).collect();
    compute(&operands, into, |reader| {
        let values = reader.read(values, dtype)?;
        let Some([_, greatest, _]) = dtype.float_limits() else { return Ok(values) };
        let mut read = |position: usize, default: f64| {
            let default = Operand::Scalar(Scalar::Float(default));
            reader.read(replacements[position].as_ref().unwrap_or(&default), dtype.real())
        };
        let (for_nan, for_high, for_low) = (read(0, 0.0)?, read(1, greatest)?, read(2, -greatest)?);
        by_parts(&values, |part| {
            let rest = part.map(Op::IsNegInf)?.select(&for_low, &part.zip(Op::NanTo, &for_nan)?)?;
            part.map(Op::IsPosInf)?.select(&for_high, &rest)
        })
    })
}

/// [`Op::NextAfter`] for half floats, to which a step in single precision would be rounded away.
pub(super) fn next_half(from: &Expr, towards: &Expr) -> Result<Expr> {
    /// A step of this many epsilons of a number is more than half the gap to either neighbour, and less than one
    /// and a half.
    const STEP: f64 = 0.625;
    let dtype = from.dtype();
    let [least, greatest, epsilon] = dtype.float_limits().expect("half floats are floats");
    let (from, towards) = (from.cast(DType::DFloat)?, towards.cast(DType::DFloat)?);
    let direction = towards.zip(Op::Sub, &from)?.map(Op::Sign)?;

    let size = from.map(Op::Abs)?;
    let step = size
        .with(Op::Mul, Scalar::Float(STEP * epsilon))?
        .with(Op::AtLeast, Scalar::Float(least * epsilon))?;
    let stepped = from.zip(Op::Add, &step.zip(Op::Mul, &direction)?)?;
    let from_infinity = direction.with(Op::Mul, Scalar::Float(-greatest))?;
    let next = from.map(Op::IsInf)?.select(&from_infinity, &stepped)?;
    // A step onto zero keeps its side.
    let next = next.with(Op::Eq, ZERO)?.select(&next.zip(Op::CopySign, &from)?, &next)?;
    from.zip(Op::Eq, &towards)?.select(&towards, &next)?.cast(dtype)
}
