//! Rounding to decimal places, with halves away from zero.

use super::{ZERO, by_parts, compute};
use crate::array::{Array, Operand};
use crate::error::Result;
use crate::graph::Expr;
use crate::kernels::Op;
use crate::types::{DType, Scalar};

/// Keeps so many `digits` after the point, or clears as many before it if they are negative.
pub fn round_to_digits(values: &Operand, digits: i64, dtype: DType, into: Option<&Array>) -> Result<Array> {
    compute(&[values], into, |reader| {
        let values = reader.read(values, dtype)?;
        match dtype.integer_range() {
            Some(_) if digits >= 0 => Ok(values),
            Some((_, greatest)) => round_integers(&values, digits.unsigned_abs(), greatest),
            None => by_parts(&values, |part| {
                round_doubles(&part.cast(DType::DFloat)?, digits)?.cast(part.dtype())
            }),
        }
    })
}

fn round_doubles(values: &Expr, digits: i64) -> Result<Expr> {
    const HALF: Scalar = Scalar::Float(0.5);
    /// From here on a double has no fraction to round.
    const WHOLE: Scalar = Scalar::Float(f64::EPSILON.recip());
    let scale = Scalar::Float(10f64.powf(digits.unsigned_abs() as f64));
    let (there, back) = if digits < 0 { (Op::Div, Op::Mul) } else { (Op::Mul, Op::Div) };

    let size = values.map(Op::Abs)?;
    let scaled = size.with(there, scale)?;
    let below = scaled.map(Op::Floor)?;
    // The half is compared at the number's own scale. So 1.005 is one, as it is written, though 100 times it is less.
    let goes_up = below.with(Op::Add, HALF)?.with(back, scale)?.zip(Op::Le, &size)?;
    let whole = below.zip(Op::Add, &goes_up.cast(DType::DFloat)?)?;
    // Zero times a scale that has overflowed is NaN.
    let rounded = whole.with(back, scale)?.with(Op::NanTo, ZERO)?.zip(Op::CopySign, values)?;
    scaled.with(Op::Lt, WHOLE)?.select(&rounded, values)
}

/// A result beyond the type's `greatest` value wraps around.
fn round_integers(values: &Expr, places: u64, greatest: i128) -> Result<Expr> {
    /// Half of this power of ten is beyond every type.
    const MOST_PLACES: u64 = 20;
    let unit = 10i128.pow(places.min(MOST_PLACES) as u32);
    if unit / 2 > greatest {
        return Ok(Expr::constant(values.dtype(), ZERO));
    }
    let rest = if unit > greatest { values.clone() } else { values.with(Op::Mod, Scalar::Int(unit))? };
    let carry = rest.with(Op::Div, Scalar::Int(unit / 2))?.with(Op::Mul, Scalar::Int(unit))?;
    values.zip(Op::Sub, &rest)?.zip(Op::Add, &carry)
}
