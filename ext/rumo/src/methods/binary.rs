//! Raw bytes, byte order and Marshal.

use magnus::{RArray, RBignum, RString, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::bytes;
use rumo_core::elementwise;
use rumo_core::kernels::Op;
use rumo_core::layout::{Shape, checked_size};
use rumo_core::types::{DType, Kind};
use rumo_core::view::View;

use super::attributes::shape_list;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, nested, numbers, objects, operands, placement, strict};

/// The version of Numo's Marshal payload: `[version, shape, flags, bytes or list of objects]`.
const MARSHAL_VERSION: i64 = 1;
const BIG_ENDIAN_FLAG: i64 = 1;
const HOST_IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

pub fn to_binary(call: &Call) -> Result<Value> {
    Ok(packed(&call.this()?.array())?.as_value())
}

fn packed(array: &Array) -> Result<RString> {
    let view = bytes::pack(array)?;
    values::binary_string(view.bytes().unwrap_or_default())
}

fn unpacked(dtype: DType, shape: &[usize], string: RString, skip: usize) -> Result<View> {
    Ok(values::with_bytes(string, |bytes| {
        bytes::unpack(dtype, shape, bytes.get(skip..).unwrap_or_default())
    })?)
}

fn string(given: Value) -> Result<RString> {
    RString::from_value(given)
        .ok_or_else(|| Error::wrong_type(format!("expected a String, not {}", values::class_name(given))))
}

/// As in Numo, lengths that no string could fill are an ArgumentError, however large they are.
fn stated_shape(given: Value) -> Result<Shape> {
    let too_large = || Error::argument("the shape is larger than any string can fill");
    let is_bignum = |length| RBignum::from_value(length).is_some();
    if RArray::from_value(given).is_some_and(|lengths| values::entries(lengths).any(is_bignum)) {
        return Err(too_large());
    }
    let shape = arguments::shape(&[given])?;
    if checked_size(&shape).is_ok() { Ok(shape) } else { Err(too_large()) }
}

pub fn from_binary(call: &Call) -> Result<Value> {
    let (dtype, string) = (call.class_type()?, string(call.arguments[0])?);
    let shape = match call.arguments.get(1) {
        Some(&shape) if RArray::from_value(shape).is_some() || values::fixnum(shape).is_some() => {
            stated_shape(shape)?
        }
        Some(_) => return Err(Error::argument("the second argument must be a size or a shape")),
        None => match bytes::packed_size(dtype, string.len()) {
            0 => return Err(Error::argument("the string is empty, or too short for one element")),
            size => Shape::from_slice(&[size]),
        },
    };
    let elements = unpacked(dtype, &shape, string, 0)?;
    let used = bytes::packed_len(dtype, elements.layout().size());
    strict::refuse_if(
        || used < string.len(),
        || {
            format!(
                "{dtype} of shape {shape:?} would drop all but {used} of {} bytes: correct the type or the shape, or cut the string with byteslice",
                string.len()
            )
        },
    )?;
    Ok(NArray::of_class(call.class()?, Array::from_view(elements)).value())
}

pub fn store_binary(call: &Call) -> Result<Value> {
    let (this, string) = (call.this()?, string(call.arguments[0])?);
    let skip = call.optional(1).map_or(Ok(0), arguments::count)?;
    if skip > string.len() {
        return Err(Error::argument(format!(
            "offset {skip} is past the end of a string of {} bytes",
            string.len()
        )));
    }
    let array = this.writable()?;
    array.take_over(unpacked(array.dtype(), array.shape(), string, skip)?)?;
    Ok(numbers::from_count(bytes::packed_len(array.dtype(), array.size())))
}

pub fn marshal_dump(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    let flags = if this.is_byte_swapped() == HOST_IS_BIG_ENDIAN { 0 } else { BIG_ENDIAN_FLAG };
    let elements = match array.dtype() {
        DType::RObject => nested::to_flat_list(&this, array.shape())?.as_value(),
        _ => packed(&array)?.as_value(),
    };
    let [version, flags] = [MARSHAL_VERSION, flags].map(|number| values::integer(number.into()));
    Ok(ruby().ary_new_from_values(&[version, shape_list(array.shape()), flags, elements]).as_value())
}

pub fn marshal_load(call: &Call) -> Result<Value> {
    let this = call.this()?;
    this.check_not_frozen()?;
    let payload = RArray::from_value(call.arguments[0]).filter(|payload| payload.len() == 4);
    let payload =
        payload.ok_or_else(|| Error::argument("a marshalled NArray must be an Array of 4 elements"))?;
    let [version, shape, flags, elements] = std::array::from_fn(|index| values::entry(payload, index));
    if values::fixnum(version) != Some(MARSHAL_VERSION) {
        return Err(Error::argument(format!(
            "NArray marshal version {} is not supported (only version 1)",
            values::inspect(version)?
        )));
    }
    if RArray::from_value(shape).is_none() {
        return Err(Error::argument("the marshalled shape should be an Array"));
    }
    let shape = arguments::shape(&[shape])?;
    let is_swapped = (arguments::integer(flags)? & BIG_ENDIAN_FLAG != 0) != HOST_IS_BIG_ENDIAN;

    let loaded = match (this.dtype(), RArray::from_value(elements)) {
        (DType::RObject, Some(list)) if list.len() == checked_size(&shape)? => {
            objects::from_list(DType::RObject, &shape, list)?
        }
        (DType::RObject, _) => {
            return Err(Error::argument(format!("RObject content should be an Array that fills {shape:?}")));
        }
        (dtype, _) => {
            let array =
                placement::on_current(Array::from_view(unpacked(dtype, &shape, string(elements)?, 0)?))?;
            return this
                .replace(if is_swapped { swapped(array, None)? } else { array })
                .map(|()| call.receiver);
        }
    };
    this.replace(loaded.array().copy()?).map(|()| call.receiver)
}

fn swapped(array: Array, into: Option<&Array>) -> Result<Array> {
    if matches!(array.dtype().kind(), Kind::Object | Kind::Record) {
        return Err(Error::argument(format!("{} has no byte order", array.dtype())));
    }
    Ok(elementwise::apply(Op::SwapBytes, array.dtype(), &[&array.into()], into)?)
}

pub fn swap_byte(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (array, was_swapped) = (this.array(), this.is_byte_swapped());
    let shape = Shape::from_slice(array.shape());
    let result =
        operands::deliver(&[call.receiver], array.dtype(), || Ok(shape), |into| swapped(array, into))?;
    arguments::narray(result)?.set_byte_swapped(!was_swapped);
    Ok(result)
}

/// The array itself if its bytes are in the order wanted, and otherwise swapped.
pub fn to_order(call: &Call, swapped: bool) -> Result<Value> {
    if call.this()?.is_byte_swapped() == swapped { Ok(call.receiver) } else { swap_byte(call) }
}

pub fn to_network(call: &Call) -> Result<Value> {
    to_order(call, !HOST_IS_BIG_ENDIAN)
}

pub fn to_vacs(call: &Call) -> Result<Value> {
    to_order(call, HOST_IS_BIG_ENDIAN)
}

pub fn has_order(call: &Call, swapped: bool) -> Result<Value> {
    Ok(values::boolean(call.this()?.is_byte_swapped() == swapped))
}
