//! Products of vectors and matrices.

use magnus::Value;
use rumo_core::layout::AxisSet;
use rumo_core::products;
use rumo_core::reductions::Options;
use rumo_core::types::DType;

use super::reduce::{factor_from, sum_of_products};
use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{Draft, NArray, Sparse};
use crate::operands;

pub fn dot(call: &Call) -> Result<Value> {
    let (this, dtype) = (call.this()?, call.working_type()?);
    let other = match NArray::from_value(call.arguments[0]) {
        Some(other) => other,
        None if Sparse::is(call.arguments[0]) => return super::sparse_arithmetic::dot(call),
        None => factor_from(call.arguments[0], &this, dtype)?,
    };
    if dtype.is_none()
        && let Some(product) = this.dot_contiguous(&other)?
    {
        return call.answer(Draft::new(product));
    }
    dot_any(this, other, dtype)
}

#[inline(never)]
fn dot_any(this: NArray, other: NArray, dtype: Option<DType>) -> Result<Value> {
    let (left, right) = (this.array(), other.array());
    let common = left.dtype().promote(right.dtype()).for_arithmetic();
    let has_objects = common == DType::RObject || dtype == Some(DType::RObject);
    let along = |left: NArray, right: NArray, from_end: usize| {
        let ndim = left.array().ndim().max(right.array().ndim());
        let options = Options::along(AxisSet::only(ndim.saturating_sub(from_end)));
        operands::extract(sum_of_products([left.value(), right.value()], dtype, &options)?.value())
    };
    match (left.ndim(), right.ndim()) {
        // As in Numo, a number stands for a vector of any length.
        (_, 0) | (0, 1) => along(this, other, 1),
        (0, _) => along(other, this, 2),
        _ if !has_objects => operands::extracted(products::dot(&left, &right, dtype.unwrap_or(common))?),
        (ndim, other_ndim) => {
            products::dot_shape(left.shape(), right.shape())?;
            if other_ndim == 1 {
                return along(this, other, 1);
            }
            let right = if ndim == 1 { right } else { right.expanded(other_ndim - 2)? };
            along(this.derive(left.expanded(ndim)?), other.derive(right), 2)
        }
    }
}
