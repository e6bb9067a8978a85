//! Element-wise methods on Ruby's values that are more than one operation.

use magnus::{Value, prelude::*};
use rumo_core::array::Operand;
use rumo_core::error::Error as Core;
use rumo_core::kernels::Op;
use rumo_core::types::{DType, Scalar};
use rumo_core::{elementwise, indexing};

use super::elementwise::{apply_binary, binary, holds, is_nan, map};
use crate::error::Result;
use crate::interpreter::{NArray, values};
use crate::operands;

pub fn divmod(given: [Value; 2]) -> Result<Value> {
    let pairs = map(given, DType::RObject, |[left, right]| Ok(left.funcall("divmod", (right,))?))?;
    let part = |index: i64| map([pairs.value()], DType::RObject, |[pair]| Ok(pair.funcall("[]", (index,))?));
    Ok(values::pair(operands::deliver_copy(&given, part(0)?)?, part(1)?.value()))
}

pub fn round(receiver: Value, digits: i64) -> Result<Value> {
    let rounded = map([receiver], DType::RObject, |[element]| Ok(element.funcall("round", (digits,))?))?;
    operands::deliver_copy(&[receiver], rounded)
}

/// By Horner's rule.
pub fn polynomial(x: Value, highest: Value, lower: &[Value]) -> Result<Value> {
    let mut sum = map([x, highest], DType::RObject, |[_, highest]| Ok(highest))?.value();
    for &coefficient in lower.iter().rev() {
        sum = binary(Op::Add, [binary(Op::Mul, [x, sum], &[])?, coefficient], &[])?;
    }
    operands::extract(sum)
}

pub fn clip(receiver: Value, low: Option<Value>, high: Option<Value>) -> Result<Value> {
    let given = [receiver, low.unwrap_or(receiver), high.unwrap_or(receiver)];
    let clipped = map(given, DType::RObject, |[element, least, most]| match (low, high) {
        (Some(_), Some(_)) if holds(Op::Gt, least, most)? => Err(Core::CrossedBounds.into()),
        (Some(_), _) if holds(Op::Lt, element, least)? => Ok(least),
        (_, Some(_)) => apply_binary(Op::AtMost, element, most),
        _ => Ok(element),
    })?;
    operands::deliver_copy(&given, clipped)
}

pub fn replace(receiver: Value, old: Value, new: Value) -> Result<Value> {
    let as_array = |given: Value| if NArray::from_value(given).is_some() { Ok(given) } else { single(given) };
    let replaced = map([receiver, as_array(old)?, as_array(new)?], DType::RObject, |[element, old, new]| {
        let matches = holds(Op::Eq, element, old)? || (is_nan(old)? && is_nan(element)?);
        Ok(if matches { new } else { element })
    })?;
    operands::deliver_copy(&[receiver], replaced)
}

pub fn select(mask: &Operand, [if_set, if_clear]: [Value; 2]) -> Result<Value> {
    // The `to_a` of nil would make it an empty list.
    let branch = |given: Value| if given.is_nil() { single(given) } else { Ok(given) };
    let [one, zero] = [1, 0].map(|bit| Operand::Scalar(Scalar::Int(bit)));
    let bits = NArray::new(elementwise::select(mask, &one, &zero, DType::Bit)?);
    let pick = |[bit, if_set, if_clear]: [Value; 3]| {
        Ok(if values::fixnum(bit) == Some(0) { if_clear } else { if_set })
    };
    Ok(map([bits.value(), branch(if_set)?, branch(if_clear)?], DType::RObject, pick)?.value())
}

/// For arrays of one shape.
pub fn equal(given: [Value; 2]) -> Result<bool> {
    let differs = map(given, DType::Bit, |[left, right]| Ok(values::boolean(!holds(Op::Eq, left, right)?)))?;
    Ok(indexing::nonzero(&differs.array())?.size() == 0)
}

/// Any value as the one element of an array.
fn single(given: Value) -> Result<Value> {
    Ok(super::filled(&[], given)?.value())
}
