//! Sliding windows, convolution and recursive filters.

use magnus::{Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::filters::{self, Filter, Mode};
use rumo_core::layout::resolve_axis;
use rumo_core::types::{DType, Kind};
use rumo_core::windows::{Window, sliding_windows};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby};
use crate::{arguments, operands};

pub fn sliding_window(call: &Call) -> Result<Value> {
    let lengths = arguments::shape(call.arguments)?;
    let axes = call.keyword("axis").map(arguments::integers).transpose()?;
    let steps = call.keyword("step").map_or(Ok([1][..].into()), |given| arguments::shape(&[given]))?;
    let this = call.this()?;
    let array = this.array();

    let axes = axes.unwrap_or_else(|| (0..array.ndim() as i64).collect());
    if axes.len() != lengths.len() {
        return Err(Error::argument(format!(
            "a window of {lengths:?} needs one length for each of the axes {axes:?}"
        )));
    }
    if ![1, axes.len()].contains(&steps.len()) {
        return Err(Error::argument(format!("step: must be one step or one for each axis, not {steps:?}")));
    }
    let window = |((&axis, &len), &step)| Ok(Window { axis: resolve_axis(axis, array.ndim())?, len, step });
    let windows =
        axes.iter().zip(&lengths).zip(steps.iter().cycle()).map(window).collect::<Result<Vec<_>>>()?;

    Ok(super::views::frozen_view(&this, sliding_windows(&array, &windows)?))
}

pub fn convolve(call: &Call) -> Result<Value> {
    let (signal, kernel, mode) = sliding_operands(call, Mode::Full)?;
    operands::extracted(filters::convolve(&signal, &kernel, mode)?)
}

pub fn correlate(call: &Call) -> Result<Value> {
    let (signal, kernel, mode) = sliding_operands(call, Mode::Valid)?;
    operands::extracted(filters::correlate(&signal, &kernel, mode)?)
}

fn sliding_operands(call: &Call, usual: Mode) -> Result<(Array, Array, Mode)> {
    let modes = [("full", Mode::Full), ("same", Mode::Same), ("valid", Mode::Valid)];
    let mode = arguments::choice(call, "mode", &modes)?.unwrap_or(usual);
    let signal = operands::to_numbers(call.receiver)?.array();
    let mut kernel = operands::to_numbers(call.arguments[0])?;
    if NArray::from_value(call.arguments[0]).is_none() {
        kernel = operands::cast(&kernel, type_of_literal(kernel.dtype(), signal.dtype()))?;
    }
    Ok((signal, kernel.array(), mode))
}

pub fn lfilter(call: &Call) -> Result<Value> {
    let axis = call.keyword("axis").map_or(Ok(-1), arguments::integer)?;
    let signal = operands::to_numbers(call.receiver)?.array();
    let mut dtype = signal.dtype();
    let mut read = |given: Value| {
        let numbers = operands::to_numbers(given)?.array();
        let is_literal = NArray::from_value(given).is_none();
        dtype = dtype.promote(if is_literal {
            type_of_literal(numbers.dtype(), signal.dtype())
        } else {
            numbers.dtype()
        });
        Ok::<_, Error>(numbers)
    };
    let (b, a) = (read(call.arguments[0])?, read(call.arguments[1])?);
    let initial = call.keyword("zi").map(read).transpose()?;

    let filter = Filter::new(&b, &a, resolve_axis(axis, signal.ndim())?)?;
    let dtype = if dtype.is_inexact() { dtype } else { DType::DFloat };
    let [filtered, state] = filter.apply(&signal, initial.as_ref(), dtype)?.map(NArray::new);
    Ok(match initial {
        Some(_) => ruby().ary_new_from_values(&[filtered.value(), state.value()]).as_value(),
        None => filtered.value(),
    })
}

/// Ruby's numbers take the precision of a signal of floats. Beside integers they keep their own type, so that no
/// fraction is lost.
fn type_of_literal(own: DType, signal: DType) -> DType {
    match own.kind() {
        _ if !signal.is_inexact() => own,
        Kind::Complex => signal.promote(DType::SComplex),
        _ => signal.real(),
    }
}
