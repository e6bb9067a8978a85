//! Sorting.

use magnus::{Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::layout::{AxisSet, resolve_axis};
use rumo_core::types::{DType, Kind, Scalar};
use rumo_core::{sorting, try_vec};

use super::reduce::{hand_over, input};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::values::pair;
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, operands};

pub fn sort(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (array, options) = input(call, &this)?;
    let sorted = sorting::sort(&directed(call, array)?, options.axes)?;
    operands::deliver_copy(&[call.receiver], this.derive(directed(call, sorted)?))
}

/// The array, mirrored if the call asks for a descending order.
fn directed(call: &Call, array: Array) -> Result<Array> {
    Ok(if call.flag("descending") { sorting::mirrored(&array)? } else { array })
}

pub fn sort_index(call: &Call) -> Result<Value> {
    if call.this()?.ask(|layout| layout.ndim() == 0) {
        return Ok(values::integer(0));
    }
    let (array, options) = input(call, &call.this()?)?;
    Ok(NArray::new(sorting::sort_positions(&directed(call, array)?, options.axes, true)?).value())
}

pub fn median(call: &Call) -> Result<Value> {
    let (array, options) = input(call, &call.this()?)?;
    hand_over(call, NArray::new(sorting::median(&array, &options)?))
}

pub fn argsort(call: &Call) -> Result<Value> {
    let axis = call.lane_axis(0)?;
    let array = call.this()?.array();
    if !matches!(array.dtype().kind(), Kind::Signed | Kind::Unsigned | Kind::Float) {
        let message = format!("{} has no order to sort by", values::class_name(call.receiver));
        return Err(magnus::Error::new(ruby().exception_not_imp_error(), message).into());
    }
    let array = directed(call, array)?;
    let positions = match axis.map(|axis| resolve_axis(axis, array.ndim())).transpose()? {
        None if array.size() == 0 => Array::zeros(DType::Int32, &[0]),
        None => sorting::sort_positions(&array, AxisSet::ALL, false)?.reshaped(&[array.size()]),
        Some(_) if array.size() == 0 => Array::zeros(DType::Int32, array.shape()),
        Some(axis) => sorting::sort_positions(&array, AxisSet::only(axis), false),
    };
    Ok(NArray::new(positions?).value())
}

pub fn partition(call: &Call) -> Result<Value> {
    let this = call.this()?;
    operands::deliver_copy(&[call.receiver], this.derive(partitioned(call, sorting::partition)?))
}

pub fn argpartition(call: &Call) -> Result<Value> {
    Ok(NArray::new(partitioned(call, sorting::partition_positions)?).value())
}

type Partition = fn(&Array, usize, &[i64]) -> rumo_core::error::Result<Array>;

fn partitioned(call: &Call, partition: Partition) -> Result<Array> {
    let (ranks, axis) = (ranks(call.arguments[0])?, call.lane_axis(1)?);
    let array = call.this()?.array();
    Ok(match axis {
        Some(axis) => partition(&array, resolve_axis(axis, array.ndim())?, &ranks)?,
        None => partition(&array.reshaped(&[array.size()])?, 0, &ranks)?,
    })
}

fn ranks(given: Value) -> Result<Vec<i64>> {
    let given = operands::to_own_narray(given)?.array();
    if !given.dtype().is_integer() {
        return Err(Error::wrong_type(format!("ranks must be integers, not {}", given.dtype())));
    }
    let (view, mut ranks) = (given.view()?, try_vec(given.size())?);
    ranks.extend(view.values().filter_map(Scalar::whole).map(|rank| i64::try_from(rank).unwrap_or(i64::MAX)));
    Ok(ranks)
}

pub fn top_k(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let count = arguments::count(call.arguments[0])?;
    let largest = call.keyword("largest").is_none_or(Value::to_bool);
    let array = this.array();
    let axis = arguments::axis(call.keyword("axis").unwrap_or(values::integer(-1)), array.ndim())?;
    let (best, positions) = sorting::top_k(&array, count, axis, largest)?;
    Ok(pair(this.derive(best).value(), NArray::new(positions).value()))
}
