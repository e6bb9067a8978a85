//! The native half of `triu!` and `tril!`.

use magnus::Value;
use rumo_core::indexing;
use rumo_core::triangles::{self, Side};
use rumo_core::types::Kind;

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::values;
use crate::{arguments, operands};

pub fn clear(call: &Call, side: Side) -> Result<Value> {
    let offset = arguments::integer(call.arguments[0])?;
    let matrices = call.this()?.writable()?;
    let mask = triangles::beyond_diagonal(&matrices, side, offset)?;
    let is_numeric = !matches!(matrices.dtype().kind(), Kind::Object | Kind::Record);
    if is_numeric && matrices.layout().is_one_to_one() {
        triangles::clear(&matrices, mask)?;
    } else {
        operands::fill(&indexing::masked(&matrices, &mask)?, values::integer(0))?;
    }
    Ok(call.receiver)
}
