//! What floats and complex numbers can be asked, for the types that have only whole or real numbers.

use magnus::Value;
use rumo_core::array::Operand;
use rumo_core::elementwise;
use rumo_core::kernels::Op;
use rumo_core::types::{DType, Scalar};

use super::elementwise::apply;
use crate::call::Call;
use crate::error::Result;
use crate::interpreter::Draft;

const ZERO: Scalar = Scalar::Int(0);

/// A test that has the same answer for every element.
pub fn always(call: &Call, holds: bool) -> Result<Value> {
    let values = call.this()?.array().into();
    call.answer(Draft::new(elementwise::constant_like(&values, DType::Bit, Scalar::Int(holds.into()))?))
}

pub fn is_negative(call: &Call) -> Result<Value> {
    let this = call.this()?;
    apply(Op::Lt, this.dtype(), &[&this.array().into(), &Operand::Scalar(ZERO)], &[])
}

pub fn imag(call: &Call) -> Result<Value> {
    let this = call.this()?;
    call.answer(Draft::new(elementwise::constant_like(&this.array().into(), this.dtype(), ZERO)?))
}

pub fn arg(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let dtype = if this.dtype().is_inexact() { this.dtype() } else { DType::DFloat };
    apply(Op::Atan2, dtype, &[&Operand::Scalar(ZERO), &this.array().into()], &[])
}
