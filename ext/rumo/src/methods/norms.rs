//! Norms, and sums of exponentials.

use magnus::Value;
use rumo_core::reductions::{self, Shares};

use super::reduce::{hand_over, input};
use crate::call::Call;
use crate::error::Result;
use crate::interpreter::NArray;
use crate::{numbers, operands};

pub fn logsumexp(call: &Call) -> Result<Value> {
    let (array, options) = input(call, &call.this()?)?;
    hand_over(call, NArray::new(reductions::logsumexp(&array, &options)?))
}

pub fn softmax(call: &Call, shares: Shares) -> Result<Value> {
    let (array, options) = input(call, &call.this()?)?;
    let array = reductions::relative_to_peaks(array, &options)?;
    let shares = NArray::new(reductions::softmax(&array, &options, shares)?);
    match call.keyword("out") {
        Some(_) => hand_over(call, shares),
        None => operands::deliver_copy(&[call.receiver], shares),
    }
}

pub fn norm(call: &Call) -> Result<Value> {
    let order = call.keyword("ord").map(numbers::to_float).transpose()?;
    let (array, options) = input(call, &call.this()?)?;
    hand_over(call, NArray::new(reductions::norm(&array, order, &options)?))
}
