//! Element-wise methods: they settle the types, and leave the work to the engine or to Ruby's own methods.

use magnus::{Value, prelude::*};
use rumo_core::array::{Array, Operand};
use rumo_core::elementwise;
use rumo_core::kernels::Op;
use rumo_core::types::{DType, Kind, Scalar};

use super::sparse_arithmetic;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::values::{self, pair};
use crate::interpreter::{Draft, NArray, Sparse, ruby};
use crate::objects::{composites, elementwise as on_objects};
use crate::operands::{self, deliver, involves_objects, operand, operand_as};
use crate::{arguments, numbers, strict};

/// Applies `op` in `dtype`, in place if one of the values that the operands came from asks for it.
#[inline]
pub fn apply(op: Op, dtype: DType, operands: &[&Operand], given: &[Value]) -> Result<Value> {
    let shape = || Ok(elementwise::result_shape(operands)?);
    deliver(given, op.result_type(dtype), shape, |into| Ok(elementwise::apply(op, dtype, operands, into)?))
}

pub fn unary(call: &Call, op: Op) -> Result<Value> {
    let this = call.this()?;
    if let Some(result) = map_plainly(op, &this)? {
        return call.answer(result);
    }
    match this.dtype() {
        DType::RObject => on_objects::unary(op, call.receiver),
        DType::Bit if !op.takes(DType::Bit) => {
            apply(op, DType::Bit.for_arithmetic(), &[&this.array().into()], &[])
        }
        dtype => apply(op, dtype, &[&this.array().into()], &[call.receiver]),
    }
}

/// The result, if it is small or pending, and there is nothing to convert, check or overwrite.
#[inline]
pub fn map_plainly(op: Op, this: &NArray) -> Result<Option<Draft>> {
    if !this.is_plain() {
        return Ok(None);
    }
    Ok(this.map_contiguous(op)?.map(Draft::new))
}

pub fn binary(call: &Call, op: Op) -> Result<Value> {
    let given = [call.receiver, call.arguments[0]];
    match combine_plainly(op, given)? {
        Some(result) => call.answer(Draft::new(result)),
        None => combine(op, given, &given),
    }
}

/// Like [`map_plainly`], for two operands.
#[inline(always)]
fn combine_plainly(op: Op, [left, right]: [Value; 2]) -> Result<Option<Array>> {
    let plain = |given: Value| NArray::from_value(given).filter(NArray::is_plain);
    let Some(left) = plain(left) else { return Ok(None) };
    if let Some(right) = plain(right) {
        return Ok(left.zip_contiguous(op, &right)?);
    }
    match numbers::to_plain_element(left.dtype(), right) {
        Some(Scalar::Float(number)) => Ok(left.zip_with_float(op, number)?),
        _ => Ok(None),
    }
}

#[inline(never)]
fn combine(op: Op, given: [Value; 2], targets: &[Value]) -> Result<Value> {
    if Sparse::is(given[1]) {
        return sparse_arithmetic::combine(op, given, targets);
    }
    let own_type = arguments::narray(given[0])?.dtype();
    if own_type == DType::Bit && !op.takes(own_type) {
        return combine(op, mask_as_numbers(given)?, targets);
    }
    // Logic on a `Bit` array turns its operand into bits, whatever that is.
    let is_logic = own_type == DType::Bit && !op.is_comparison();
    if !is_logic && involves_objects(&given) {
        return on_objects::binary(op, given, targets);
    }
    let (left, right) = (operand(given[0], own_type)?, operand(given[1], own_type)?);
    let dtype = if is_logic { own_type } else { right.promote(own_type) };
    match left {
        Operand::Scalar(_) if op.is_comparison() => apply(op.mirrored(), dtype, &[&right, &left], targets),
        _ => {
            check_numbers_fit(op, dtype, [&left, &right], given[1])?;
            apply(op, dtype, &[&left, &right], targets)
        }
    }
}

/// Refuses an integer operand that `op` cannot take in `dtype`. The right one came from `given`.
#[inline]
pub fn check_numbers_fit(op: Op, dtype: DType, [left, right]: [&Operand; 2], given: Value) -> Result<()> {
    match (left, right) {
        _ if op.is_comparison() => Ok(()),
        (Operand::Array(_), Operand::Scalar(Scalar::Int(integer))) => {
            let Some(dtype) = elementwise::type_to_fit(op, dtype, *integer) else { return Ok(()) };
            operands::check_fit(right, dtype).and_then(|()| strict::check_numbers(given, dtype))
        }
        _ => operands::check_fit(left, dtype).and_then(|()| operands::check_fit(right, dtype)),
    }
}

/// The operands, with the mask on the left cast to the type that it has beside the other.
fn mask_as_numbers([mask, other]: [Value; 2]) -> Result<[Value; 2]> {
    let dtype = operands::common_type(&[mask, other])?.unwrap_or(DType::Bit).for_arithmetic();
    operands::refuse_record(dtype)?;
    // `coerce` has made a mask of the number in `2 - mask`.
    let left = arguments::narray(mask)?.origin().unwrap_or(mask);
    Ok([operands::to_narray(left, dtype)?.value(), other])
}

pub fn round(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (dtype, digits) = (this.dtype(), call.optional(0).map_or(Ok(0), arguments::integer)?);
    match (dtype, digits) {
        (_, 0..) if dtype.is_integer() => super::views::view(call),
        (_, 0) => unary(call, Op::Round),
        (DType::RObject, _) => composites::round(call.receiver, digits),
        _ => {
            let values = Operand::from(this.array());
            let round =
                |into: Option<&Array>| Ok(elementwise::round_to_digits(&values, digits, dtype, into)?);
            deliver(&[call.receiver], dtype, || Ok(values.shape().into()), round)
        }
    }
}

pub fn nan_to_num(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (dtype, values) = (this.dtype(), Operand::from(this.array()));
    // Integers have nothing to replace, and need not be able to hold a replacement.
    let read = |name: &str| {
        let given = call.keyword(name).filter(|_| dtype.is_inexact());
        given.map(|given| operand_as(given, dtype.real())).transpose()
    };
    let replacements = [read("nan")?, read("posinf")?, read("neginf")?];
    let all: Vec<_> = [&values].into_iter().chain(replacements.iter().flatten()).collect();
    let replace = |into: Option<&Array>| Ok(elementwise::nan_to_num(&values, &replacements, dtype, into)?);
    deliver(&[call.receiver], dtype, || Ok(elementwise::result_shape(&all)?), replace)
}

pub fn divmod(call: &Call) -> Result<Value> {
    let given = [call.receiver, call.arguments[0]];
    if involves_objects(&given) {
        return composites::divmod(given);
    }
    let remainder = combine(Op::Mod, given, &[])?;
    Ok(pair(combine(Op::Div, given, &given)?, remainder))
}

pub fn modf(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let values = Operand::from(this.array());
    let whole = apply(Op::Trunc, this.dtype(), &[&values], &[])?;
    Ok(pair(apply(Op::Fraction, this.dtype(), &[&values], &[call.receiver])?, whole))
}

pub fn poly(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let dtype = this.dtype();
    if dtype == DType::RObject {
        let Some((&highest, lower)) = call.arguments.split_last() else { return super::convert::copy(call) };
        return composites::polynomial(call.receiver, highest, lower);
    }
    let coefficients =
        call.arguments.iter().map(|&given| operand_as(given, dtype)).collect::<Result<Vec<_>>>()?;
    operands::extracted(elementwise::polynomial(&this.array().into(), &coefficients, dtype)?)
}

pub fn clip(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let dtype = this.dtype();
    let [low, high] = [0, 1].map(|position| call.optional(position).filter(|bound| bound.to_bool()));
    if low.or(high).is_none() {
        return Err(Error::argument("min and max are not given"));
    }
    if dtype == DType::RObject {
        return composites::clip(call.receiver, low, high);
    }
    let read = |bound: Option<Value>| bound.map(|bound| clip_bound(bound, dtype)).transpose();
    let (values, low, high) = (this.array().into(), read(low)?, read(high)?);
    let bounds = [low.as_ref(), high.as_ref()];
    let all: Vec<_> = [&values].into_iter().chain(bounds.into_iter().flatten()).collect();
    let given = [call.receiver, call.arguments[0], call.arguments[1]];
    deliver(
        &given,
        dtype,
        || Ok(elementwise::result_shape(&all)?),
        |into| Ok(elementwise::clip(&values, bounds, dtype, into)?),
    )
}

/// A number beyond an integer type's range bounds nothing, where wrapping it around would.
pub fn clip_bound(given: Value, dtype: DType) -> Result<Operand> {
    match (operand(given, dtype)?, dtype.integer_range()) {
        (Operand::Scalar(Scalar::Int(int)), Some((least, most))) => {
            Ok(Operand::Scalar(Scalar::Int(int.clamp(least, most))))
        }
        (Operand::Scalar(Scalar::Float(float)), Some((least, most))) if !float.is_nan() => {
            strict::check_numbers(given, dtype)?;
            Ok(Operand::Scalar(Scalar::Int((float as i128).clamp(least, most))))
        }
        _ => operand_as(given, dtype),
    }
}

/// `maximum` and `minimum`, which take one operation if NaN is skipped and another if it is not.
pub fn extremum(call: &Call, skipping_nan: Op, keeping_nan: Op) -> Result<Value> {
    let op = if call.flag("nan") { keeping_nan } else { skipping_nan };
    let given = [call.arguments[0], call.arguments[1]];
    match call.class_type()? {
        DType::RObject => on_objects::binary(op, given, &[]),
        dtype => apply(op, dtype, &[&operand_as(given[0], dtype)?, &operand_as(given[1], dtype)?], &[]),
    }
}

pub fn replace(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (dtype, old, new) = (this.dtype(), call.arguments[0], call.arguments[1]);
    if dtype == DType::RObject {
        return composites::replace(call.receiver, old, new);
    }
    let (values, old, new) = (this.array().into(), operand(old, dtype)?, operand_as(new, dtype)?);
    let shape = || Ok(elementwise::result_shape(&[&values, &old, &new])?);
    deliver(&[call.receiver], dtype, shape, |into| {
        Ok(elementwise::replace(&values, &old, &new, dtype, into)?)
    })
}

pub fn where_(call: &Call) -> Result<Value> {
    let mask = operand(call.arguments[0], DType::Bit)?;
    let branches = [call.arguments[1], call.arguments[2]];
    let Some(dtype) = operands::common_type(&branches)?.filter(|dtype| dtype.kind() != Kind::Object) else {
        return composites::select(&mask, branches);
    };
    let (if_set, if_clear) = (operand_as(branches[0], dtype)?, operand_as(branches[1], dtype)?);
    Ok(NArray::new(elementwise::select(&mask, &if_set, &if_clear, dtype)?).value())
}

/// `set_real` and `set_imag`: part 0 or 1 of each complex number.
pub fn set_part(call: &Call, part: usize) -> Result<Value> {
    let array = call.this()?.writable()?;
    let real = array.dtype().real();
    array.field(part * real.size(), real, &[])?.store(&operand_as(call.arguments[0], real)?)?;
    Ok(call.arguments[0])
}

pub fn equals(call: &Call) -> Result<Value> {
    let (this, given) = (call.this()?, call.arguments[0]);
    let comparable = magnus::RArray::from_value(given).is_some() || given.is_kind_of(ruby().class_numeric());
    let other = match NArray::from_value(given) {
        Some(other) => other,
        None if comparable || given.is_kind_of(ruby().class_range()) => {
            strict::refuse_if(
                || given.is_kind_of(ruby().class_numeric()) && this.array().ndim() > 0,
                || "an array never equals a number: for a mask write a.eq(x) or a.ne(x)".into(),
            )?;
            strict::check_numbers(given, this.dtype())?;
            operands::to_narray(given, this.dtype())?
        }
        None => return Ok(values::boolean(false)),
    };
    let (left, right) = (this.array(), other.array());
    let equal = match (left.dtype().kind(), right.dtype().kind()) {
        _ if left.shape() != right.shape() => false,
        (Kind::Record, _) | (_, Kind::Record) => {
            left.dtype() == right.dtype() && elementwise::equal(left.as_bytes()?, right.as_bytes()?)?
        }
        (Kind::Object, _) | (_, Kind::Object) => composites::equal([this.value(), other.value()])?,
        _ => elementwise::equal(left, right)?,
    };
    Ok(values::boolean(equal))
}
