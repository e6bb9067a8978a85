//! `einsum` and `tensordot`.

use magnus::{RArray, RString, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::kernels::Op;
use rumo_core::products::einsum::{self, Subscripts};
use rumo_core::reductions::{Options, Reduction};
use rumo_core::types::DType;
use smallvec::SmallVec;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, objects, operands};

type Arrays = SmallVec<[Array; 2]>;

pub fn einsum(call: &Call) -> Result<Value> {
    let text = RString::try_convert(call.arguments[0])?;
    let text = values::with_bytes(text, |bytes| String::from_utf8_lossy(bytes).into_owned());
    contract(call, &call.arguments[1..], &|arrays| Ok(Subscripts::parse(&text, arrays)?))
}

pub fn tensordot(call: &Call) -> Result<Value> {
    let axes = match (call.optional(1), call.keyword("axes")) {
        (Some(_), Some(_)) => {
            return Err(Error::argument("give axes as an argument or as a keyword, not both"));
        }
        (positional, keyword) => positional.or(keyword).unwrap_or(values::integer(2)),
    };
    contract(call, &[call.receiver, call.arguments[0]], &|arrays| {
        let (left, right) = (&arrays[0], &arrays[1]);
        Ok(Subscripts::pairing(left, right, &paired_axes(axes, [left.ndim(), right.ndim()])?)?)
    })
}

/// A number of last and first axes, or the axes of each operand.
fn paired_axes(given: Value, ndims: [usize; 2]) -> Result<Vec<[usize; 2]>> {
    let Some(sides) = RArray::from_value(given) else {
        let count = arguments::count(given)?;
        if ndims.iter().any(|&ndim| ndim < count) {
            return Err(Error::argument(format!(
                "cannot sum over {count} axes of arrays that have {ndims:?}"
            )));
        }
        return Ok((0..count).map(|axis| [ndims[0] - count + axis, axis]).collect());
    };
    let side = |number: usize| -> Result<Vec<usize>> {
        let (axes, resolve) = (values::entry(sides, number), |axis| arguments::axis(axis, ndims[number]));
        match RArray::from_value(axes) {
            Some(list) => values::entries(list).map(resolve).collect(),
            None => Ok(vec![resolve(axes)?]),
        }
    };
    if sides.len() != 2 {
        return Err(Error::argument("axes must be a number, or a pair of the axes of each array"));
    }
    let (left, right) = (side(0)?, side(1)?);
    if left.len() != right.len() {
        return Err(Error::argument(format!("the axes {left:?} do not pair up with {right:?}")));
    }
    Ok(left.into_iter().zip(right).map(Into::into).collect())
}

fn contract(call: &Call, given: &[Value], label: &dyn Fn(&[Array]) -> Result<Subscripts>) -> Result<Value> {
    let Some(common) = operands::common_type(given)? else {
        return Err(Error::wrong_type(format!("{} takes arrays, lists and numbers", call.name())));
    };
    operands::refuse_record(common)?;
    let dtype = call.working_type()?.unwrap_or(common.for_arithmetic());
    if dtype == DType::RObject {
        return contract_objects(given, label);
    }
    let array_of = |&value: &Value| match NArray::from_value(value) {
        Some(object) if object.is_plain() => Ok(object.array()),
        _ => operands::to_narray(value, dtype).map(|object| object.array()),
    };
    let arrays = given.iter().map(array_of).collect::<Result<Arrays>>()?;
    operands::extracted(einsum::contract(&label(&arrays)?, &arrays, dtype)?)
}

/// Multiplies from left to right, since objects may not commute.
fn contract_objects(given: &[Value], label: &dyn Fn(&[Array]) -> Result<Subscripts>) -> Result<Value> {
    // Here the collector sees them.
    let sources = ruby().ary_new();
    for &value in given {
        values::push(sources, operands::to_narray(value, DType::RObject)?.value());
    }
    let source = |number: usize| arguments::narray(values::entry(sources, number));
    let arrays = (0..given.len()).map(|number| Ok(source(number)?.array())).collect::<Result<Arrays>>()?;
    let subscripts = label(&arrays)?;
    if subscripts.is_empty() {
        return operands::extract(objects::filled(&subscripts.result_shape(), values::integer(0))?.value());
    }
    let (factors, summed) = einsum::broadcast_factors(&subscripts, &arrays)?;
    let factor = |number: usize| Ok::<_, Error>(source(number)?.derive(factors[number].clone()).value());
    let product = (1..factors.len()).try_fold(factor(0)?, |product, number| {
        objects::elementwise::binary(Op::Mul, [product, factor(number)?], &[])
    })?;
    let product = arguments::narray(product)?;
    let sums =
        objects::reductions::reduce(Reduction::Sum, &product, &product.array(), &Options::along(summed))?;
    values::keep_alive(sources.as_value());
    operands::extract(sums.value())
}
