//! Counting in bins.

use magnus::Value;
use rumo_core::histogram;
use rumo_core::types::DType;

use crate::call::Call;
use crate::error::Result;
use crate::operands;

pub fn bin_totals(call: &Call) -> Result<Value> {
    let floats = |given: Value| operands::to_narray(given, DType::DFloat).map(|floats| floats.array());
    let (bounds, weights) = (floats(call.arguments[0])?, call.optional(1).map(floats).transpose()?);
    operands::extracted(histogram::totals(&call.this()?.array(), &bounds, weights.as_ref())?)
}
