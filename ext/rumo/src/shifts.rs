//! An Integer on the left of `<<` and `>>`.
//!
//! Unlike its other operators, these two never ask their operand to `coerce`. So a module is prepended to `Integer`
//! that does. Every shift in the process passes through it, and so it shifts small integers itself.

use magnus::{Error, Ruby, Value, method, prelude::*};

use crate::classes;
use crate::interpreter::{NArray, ruby, values};

pub fn register(ruby: &Ruby) -> Result<(), Error> {
    let shifts = classes::narray().define_module("IntegerShifts")?;
    shifts.define_method("<<", method!(shift_left, 1))?;
    shifts.define_method(">>", method!(shift_right, 1))?;
    ruby.class_integer().prepend_module(shifts)
}

fn shift_left(integer: Value, count: Value) -> Result<Value, Error> {
    match small(integer, count) {
        Some((integer, count)) => Ok(values::integer(integer << count)),
        None => shift_any("<<", integer, count),
    }
}

fn shift_right(integer: Value, count: Value) -> Result<Value, Error> {
    match small(integer, count) {
        Some((integer, count)) => Ok(values::integer(integer >> count)),
        None => shift_any(">>", integer, count),
    }
}

/// The operands, if the result is sure to fit.
#[inline(always)]
fn small(integer: Value, count: Value) -> Option<(i128, i64)> {
    values::fixnum(integer)
        .map(i128::from)
        .zip(values::fixnum(count).filter(|count| (0..=64).contains(count)))
}

fn shift_any(operator: &str, integer: Value, count: Value) -> Result<Value, Error> {
    if NArray::from_value(count).is_none() {
        return ruby().call_super((count,));
    }
    let (left, right): (Value, Value) = count.funcall("coerce", (integer,))?;
    left.funcall(operator, (right,))
}
