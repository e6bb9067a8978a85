//! Comparisons, which are exact for integers even where the usual common type would not be.

use super::ZERO;
use crate::array::{Operand, Reader};
use crate::error::Result;
use crate::graph::Expr;
use crate::kernels::Op;
use crate::types::{DType, Kind, Scalar};

pub fn compare(op: Op, common: DType, left: &Operand, right: &Operand, reader: &mut Reader) -> Result<Expr> {
    match (left, right) {
        (Operand::Array(array), Operand::Scalar(value @ (Scalar::Int(_) | Scalar::Float(_)))) => {
            if let Some(range) = array.dtype().integer_range() {
                let dtype = if op.takes(array.dtype()) { array.dtype() } else { common };
                return against_number(op, &reader.read(left, dtype)?, range, *value);
            }
        }
        (Operand::Array(one), Operand::Array(other)) => match (one.dtype().kind(), other.dtype().kind()) {
            (Kind::Signed, Kind::Unsigned) => {
                return across_signs(op, &reader.read_array(one)?, &reader.read_array(other)?);
            }
            (Kind::Unsigned, Kind::Signed) => return compare(op.mirrored(), common, right, left, reader),
            _ => {}
        },
        _ => {}
    }
    reader.read(left, common)?.zip(op, &reader.read(right, common)?)
}

/// Compares with the nearest integer that gives the same answers, or knows them all if it is out of range.
fn against_number(op: Op, integers: &Expr, (least, greatest): (i128, i128), value: Scalar) -> Result<Expr> {
    let bound = match value {
        Scalar::Int(int) => int,
        _ => match (op, value.to_f64()) {
            (_, float) if float.is_nan() => return Ok(answer(op == Op::Ne)),
            (Op::Eq | Op::Ne, float) if float != float.floor() => return Ok(answer(op == Op::Ne)),
            (Op::Lt | Op::Ge, float) => float.ceil() as i128,
            (_, float) => float.floor() as i128,
        },
    };
    if bound < least {
        Ok(answer(holds_for_greater(op)))
    } else if bound > greatest {
        Ok(answer(holds_for_greater(op.mirrored())))
    } else {
        integers.with(op, Scalar::Int(bound))
    }
}

fn across_signs(op: Op, signed: &Expr, unsigned: &Expr) -> Result<Expr> {
    if unsigned.dtype() != DType::UInt64 {
        let common = DType::signed_of_size(signed.dtype().size().max(2 * unsigned.dtype().size()));
        return signed.cast(common)?.zip(op, &unsigned.cast(common)?);
    }
    let if_negative = answer(holds_for_greater(op.mirrored()));
    signed.with(Op::Lt, ZERO)?.select(&if_negative, &signed.cast(DType::UInt64)?.zip(op, unsigned)?)
}

/// Whether the comparison holds when its left operand is the greater.
fn holds_for_greater(op: Op) -> bool {
    matches!(op, Op::Gt | Op::Ge | Op::Ne)
}

fn answer(holds: bool) -> Expr {
    Expr::constant(DType::Bit, Scalar::Int(holds.into()))
}
