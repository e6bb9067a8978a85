//! `Bit` arrays as masks.

use magnus::{Value, prelude::*};
use rumo_core::kernels::Op;
use rumo_core::types::DType;
use rumo_core::{elementwise, indexing};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{NArray, ruby};
use crate::operands;

pub fn where_(call: &Call) -> Result<Value> {
    Ok(NArray::new(indexing::nonzero(&call.this()?.array())?).value())
}

pub fn where2(call: &Call) -> Result<Value> {
    let set = where_(call)?;
    let inverse = elementwise::apply(Op::Not, DType::Bit, &[&call.this()?.array().into()], None)?;
    let clear = NArray::new(indexing::nonzero(&inverse)?);
    Ok(ruby().ary_new_from_values(&[set, clear.value()]).as_value())
}

pub fn mask(call: &Call) -> Result<Value> {
    let masked = operands::to_own_narray(call.arguments[0])?;
    Ok(masked.derive(indexing::masked(&masked.array(), &call.this()?.array())?).value())
}
