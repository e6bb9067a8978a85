//! Binary search in a sorted vector.

use magnus::{RArray, Value};
use rumo_core::sorting::{self, Side};
use rumo_core::try_vec;
use rumo_core::types::{DType, Scalar};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{NArray, values};
use crate::{arguments, nested, numbers, operands};

pub fn searchsorted(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let side = arguments::choice(call, "side", &[("left", Side::Left), ("right", Side::Right)])?;
    let side = side.unwrap_or(Side::Left);
    let sought = comparable(call.arguments[0], this.dtype())?;
    if sought.dtype() != DType::RObject {
        return operands::extracted(sorting::search_sorted(&this.array(), &sought.array(), side)?);
    }
    let objects = sought.array();
    let mut scalars = try_vec(objects.size())?;
    for object in values::entries(nested::to_flat_list(&sought, objects.shape())?) {
        scalars.push(
            numbers::to_scalar(object)?.map_or_else(|| numbers::to_float(object).map(Scalar::Float), Ok)?,
        );
    }
    operands::extracted(sorting::search_numbers(&this.array(), &scalars, objects.shape(), side)?)
}

/// As in a comparison, Ruby's numbers take the type of a float array, and keep their own beside integers.
fn comparable(given: Value, dtype: DType) -> Result<NArray> {
    if dtype.is_inexact() && NArray::from_value(given).is_none() {
        return operands::to_narray(given, dtype);
    }
    let own = operands::to_own_narray(given)?;
    // One float in a list would round the large integers beside it.
    let is_rounded = own.dtype() == DType::DFloat && RArray::from_value(given).is_some() && dtype.size() == 8;
    if is_rounded { operands::to_narray(given, DType::RObject) } else { Ok(own) }
}
