//! Reading and writing by NumPy's rules for index arrays.

use magnus::{RArray, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::indexing::{Picked, Subscript};
use rumo_core::kernels::Op;
use rumo_core::layout::resolve_axis;
use rumo_core::types::DType;

use super::index;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::nested::{self, Pace};
use crate::objects::elementwise::apply_binary;
use crate::{objects, operands, strict};

pub fn gather(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let subscripts = index::parse(call.arguments)?;
    let gathered = Picked::by(&this.array(), &subscripts)?.gather()?;
    operands::extract(this.derive(gathered).value())
}

pub fn scatter(call: &Call) -> Result<Value> {
    let (picked, source) = destination_and_source(call)?;
    write(&picked, &source)?;
    Ok(call.receiver)
}

pub fn scatter_add(call: &Call) -> Result<Value> {
    let (picked, amounts) = destination_and_source(call)?;
    match picked.view().dtype() {
        DType::RObject => add_objects(&picked, &amounts)?,
        _ => picked.scatter_add(&amounts.array())?,
    }
    Ok(call.receiver)
}

fn destination_and_source(call: &Call) -> Result<(Picked, NArray)> {
    let this = call.this()?;
    let (&given, subscripts) =
        call.arguments.split_last().ok_or_else(|| Error::argument("no value to store"))?;
    let subscripts = index::parse(subscripts)?;
    let source = source(given, this.dtype())?;
    Ok((Picked::by(&this.writable()?, &subscripts)?, source))
}

/// What is to be written, as an array of `dtype`. Unlike in a `store`, a list keeps its own shape.
fn source(given: Value, dtype: DType) -> Result<NArray> {
    let is_sequence = dtype != DType::RObject && values::as_sequence(given)?.is_some();
    if is_sequence || NArray::from_value(given).is_some() || RArray::from_value(given).is_some() {
        strict::check_numbers(given, dtype)?;
        return operands::to_narray(given, dtype);
    }
    let single = NArray::new(Array::zeros(dtype, &[])?);
    operands::store(&single.array(), given)?;
    Ok(single)
}

fn write(picked: &Picked, source: &NArray) -> Result<()> {
    match source.dtype() {
        DType::RObject => objects::store(picked.view(), &source.derive(picked.spread(&source.array())?)),
        _ => Ok(picked.scatter(&source.array())?),
    }
}

fn add_objects(picked: &Picked, amounts: &NArray) -> Result<()> {
    let target = picked.view();
    let amounts = nested::to_flat_list(&amounts.derive(picked.spread(&amounts.array())?), target.shape())?;
    // Any addition may raise, so nothing is written until all are done. Totals are kept by offset.
    let (totals, mut pace) = (ruby().hash_new(), Pace::default());
    for (offset, amount) in target.layout().offsets().zip(values::entries(amounts)) {
        pace.tick()?;
        let so_far = match totals.get(offset) {
            Some(total) => total,
            None => values::element_of(target, offset)?,
        };
        totals.aset(offset, apply_binary(Op::Add, so_far, amount)?)?;
    }
    for offset in target.layout().offsets() {
        target.set(offset, values::to_word(totals.aref(offset)?))?;
    }
    values::keep_alive(totals.as_value());
    Ok(())
}

pub fn take_along_axis(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (indices, axis) = (indices(call.arguments[0])?, call.lane_axis(1)?);
    Ok(this.derive(along_axis(&this.array(), &indices, axis)?.gather()?).value())
}

pub fn put_along_axis(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (indices, axis) = (indices(call.arguments[0])?, call.lane_axis(2)?);
    let source = source(call.arguments[1], this.dtype())?;
    write(&along_axis(&this.writable()?, &indices, axis)?, &source)?;
    Ok(call.receiver)
}

fn indices(given: Value) -> Result<Array> {
    match index::parse(&[given])?.pop() {
        Some(Subscript::List(indices)) => Ok(indices),
        _ => {
            Err(Error::wrong_type(format!("expected an array of indices, not {}", values::class_name(given))))
        }
    }
}

/// Without an axis, the elements are taken as one row.
fn along_axis(array: &Array, indices: &Array, axis: Option<i64>) -> Result<Picked> {
    Ok(match axis {
        Some(axis) => Picked::along_axis(array, indices, resolve_axis(axis, array.ndim())?)?,
        None => {
            let row = array.with_layout(array.layout().flattened(array.dtype().size())?);
            Picked::along_axis(&row, indices, 0)?
        }
    })
}
