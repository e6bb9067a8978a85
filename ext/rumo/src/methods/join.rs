//! The native half of joining arrays.

use magnus::{RArray, RClass, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::error::Error as Core;
use rumo_core::joining;
use rumo_core::layout::{MAX_DIMENSIONS, resolve_axis};
use rumo_core::types::DType;
use smallvec::SmallVec;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, values};
use crate::{arguments, classes, operands};

/// Takes a list of arrays, the least number of dimensions and the axis.
pub fn join_pieces(call: &Call) -> Result<Value> {
    let (least_ndim, axis) = (arguments::count(call.arguments[1])?, call.arguments[2]);
    if least_ndim > MAX_DIMENSIONS {
        return Err(Core::TooManyDimensions { ndim: least_ndim, limit: MAX_DIMENSIONS }.into());
    }
    join(call, |pieces, dtype| {
        let ndim = pieces.iter().map(Array::ndim).fold(least_ndim, usize::max);
        Ok(joining::concatenate(pieces, dtype, ndim, axis_of_join(axis, ndim)?)?)
    })
}

/// Takes a list of arrays and the place of the new axis.
pub fn join_layers(call: &Call) -> Result<Value> {
    join(call, |layers, dtype| {
        let (shape, axis) = (layers[0].shape(), call.arguments[1]);
        if let Some(other) = layers.iter().map(Array::shape).find(|&other| other != shape) {
            return Err(Core::Shape(format!("cannot stack shapes {shape:?} and {other:?}")).into());
        }
        // What no `expand_dims` takes is refused in its words.
        arguments::axis(axis, shape.len() + 1)?;
        Ok(joining::stack(layers, dtype, axis_of_join(axis, shape.len() + 1)?)?)
    })
}

fn axis_of_join(given: Value, ndim: usize) -> Result<usize> {
    if let Some(axis) = values::fixnum(given).and_then(|axis| resolve_axis(axis, ndim).ok()) {
        return Ok(axis);
    }
    let axis = values::inspect(given)?;
    Err(Error::argument(format!("axis {axis} is out of range for {ndim}-dimensional arrays")))
}

/// `run` gets the arrays in the call's first argument, of which there is at least one, and the type of the result.
fn join(call: &Call, run: impl FnOnce(&[Array], DType) -> Result<Array>) -> Result<Value> {
    let list = RArray::try_convert(call.arguments[0])?;
    let class = result_class(call.class()?, list)?;
    let dtype = classes::element_type(class)?;

    // Only objects need a pass of their own. Converting them runs Ruby code, so it is over before any
    // piece is read, and a private list keeps the results alive.
    let converted = values::list_with_room(list.len())?;
    for given in values::entries(list) {
        let piece = arguments::narray(given)?;
        let has_objects = dtype == DType::RObject || piece.dtype() == DType::RObject;
        values::push(converted, if has_objects { operands::cast(&piece, dtype)?.value() } else { given });
    }
    let mut pieces = SmallVec::<[Array; 4]>::with_capacity(converted.len());
    for piece in values::entries(converted) {
        pieces.push(arguments::narray(piece)?.array());
    }
    if pieces.is_empty() {
        return Err(Error::argument("there are no arrays to join"));
    }
    let joined = NArray::of_class(class, run(&pieces, dtype)?);
    values::keep_alive(converted.as_value());
    Ok(joined.value())
}

/// The class that was asked, or if that is `NArray`, the one that holds every piece.
fn result_class(asked: RClass, list: RArray) -> Result<RClass> {
    if !values::is_same(asked, classes::narray()) {
        return Ok(asked);
    }
    let common = values::entries(list).try_fold(DType::Bit, |common, piece| {
        arguments::narray(piece).map(|piece| common.promote(piece.dtype()))
    });
    common.map(classes::of_type)
}
