//! Arguments that are not elements: counts, shapes, axes and ranges.

use magnus::{RArray, Value, prelude::*};
use rumo_core::error::Error as Core;
use rumo_core::layout::range::Range;
use rumo_core::layout::{AxisSet, MAX_DIMENSIONS, Shape, resolve_axis};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::values::CInteger;
use crate::interpreter::{NArray, ruby, values};

#[inline(always)]
pub fn narray(given: Value) -> Result<NArray> {
    NArray::from_value(given)
        .ok_or_else(|| Error::wrong_type(format!("expected an NArray, not {}", values::class_name(given))))
}

#[inline]
pub fn integer(given: Value) -> Result<i64> {
    values::fixnum(given).map_or_else(|| Ok(values::to_integer(given, CInteger::Long)? as i64), Ok)
}

#[inline]
pub fn count(given: Value) -> Result<usize> {
    let number = integer(given)?;
    usize::try_from(number).map_err(|_| Error::argument(format!("size must be non-negative, not {number}")))
}

/// Lengths given one by one, or as a single Array.
pub fn shape(given: &[Value]) -> Result<Shape> {
    match given {
        &[only] if RArray::from_value(only).is_some() => lengths(values::entries(RArray::try_convert(only)?)),
        _ => lengths(given.iter().copied()),
    }
}

fn lengths(given: impl ExactSizeIterator<Item = Value>) -> Result<Shape> {
    if given.len() > MAX_DIMENSIONS {
        return Err(Error::argument(
            Core::TooManyDimensions { ndim: given.len(), limit: MAX_DIMENSIONS }.to_string(),
        ));
    }
    given.map(count).collect()
}

/// One Integer, or an Array with one for each of some axes.
pub fn integers(given: Value) -> Result<Vec<i64>> {
    match RArray::from_value(given) {
        Some(list) if list.len() > MAX_DIMENSIONS => {
            Err(Core::TooManyDimensions { ndim: list.len(), limit: MAX_DIMENSIONS }.into())
        }
        Some(list) => values::entries(list).map(integer).collect(),
        None => Ok(vec![integer(given)?]),
    }
}

/// What the Symbol or String of a keyword stands for, if it was given.
pub fn choice<T: Copy>(call: &Call, keyword: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(given) = call.keyword(keyword) else { return Ok(None) };
    let name: String = given.funcall("to_s", ())?;
    if let Some(&(_, chosen)) = choices.iter().find(|(known, _)| *known == name) {
        return Ok(Some(chosen));
    }
    let mut names: Vec<_> = choices.iter().map(|(known, _)| format!(":{known}")).collect();
    let last = names.pop().unwrap_or_default();
    let (others, given) = (names.join(", "), values::inspect(given)?);
    Err(Error::argument(format!("{keyword}: must be {others} or {last}, not {given}")))
}

pub fn axis(given: Value, ndim: usize) -> Result<usize> {
    Ok(resolve_axis(integer(given)?, ndim)?)
}

/// The axes that `positional` or the keyword `axis:` names; `unnamed` if neither does, and all if that is none.
#[inline]
pub fn axes(keyword: Option<Value>, positional: &[Value], ndim: usize, unnamed: AxisSet) -> Result<AxisSet> {
    let named = match (keyword.filter(|axis| axis.to_bool()), positional) {
        (None, []) => unnamed,
        (None, _) => positional.iter().try_fold(AxisSet::NONE, |axes, &given| add_axes(axes, given, ndim))?,
        (Some(given), []) => add_axes(AxisSet::NONE, given, ndim)?,
        _ => return Err(Error::argument("give axes as arguments or with the keyword axis:, not both")),
    };
    Ok(if named == AxisSet::NONE { AxisSet::ALL } else { named })
}

fn add_axes(axes: AxisSet, given: Value, ndim: usize) -> Result<AxisSet> {
    let add = |axes: AxisSet, given: Value| match values::fixnum(given) {
        Some(axis) => Ok(axes.with(resolve_axis(axis, ndim)?)),
        None => match range(given)? {
            Some(range) => Ok(range.within(ndim)?.indices().fold(axes, AxisSet::with)),
            None => {
                Err(Error::fault(Fault::Dimension, format!("{} is not an axis", values::inspect(given)?)))
            }
        },
    };
    match RArray::from_value(given) {
        Some(list) => values::entries(list).try_fold(axes, add),
        None => add(axes, given),
    }
}

/// A Range or arithmetic sequence of indices.
pub fn range(given: Value) -> Result<Option<Range>> {
    let Some(sequence) = values::as_sequence(given)? else { return Ok(None) };
    if !sequence.step.is_kind_of(ruby().class_integer()) {
        return Err(Error::argument(format!(
            "the step of a range must be an Integer, not {}",
            values::inspect(sequence.step)?
        )));
    }
    let bound = |bound: Value| (!bound.is_nil()).then(|| integer(bound)).transpose();
    let (first, last) = (bound(sequence.first)?, bound(sequence.last)?);
    Ok(Some(Range { first, last, excludes_last: sequence.excludes_last, step: integer(sequence.step)? }))
}
