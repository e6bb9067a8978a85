//! Sorting.

use magnus::Value;
use rumo_core::sorting;

use super::reduce::{hand_over, input};
use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{NArray, values};
use crate::operands;

pub fn sort(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (array, options) = input(call, &this)?;
    operands::deliver_copy(&[call.receiver], this.derive(sorting::sort(&array, options.axes)?))
}

pub fn sort_index(call: &Call) -> Result<Value> {
    if call.this()?.ask(|layout| layout.ndim() == 0) {
        return Ok(values::integer(0));
    }
    let (array, options) = input(call, &call.this()?)?;
    Ok(NArray::new(sorting::sort_positions(&array, options.axes, true)?).value())
}

pub fn median(call: &Call) -> Result<Value> {
    let (array, options) = input(call, &call.this()?)?;
    hand_over(call, NArray::new(sorting::median(&array, &options)?))
}
