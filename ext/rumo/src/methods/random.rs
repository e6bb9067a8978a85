//! Random numbers.

use std::hash::{BuildHasher, RandomState};

use magnus::Value;
use num_complex::Complex64;
use rumo_core::fill;
use rumo_core::kernels::Op;
use rumo_core::random::Generator;
use rumo_core::types::{DType, Kind, Scalar};

use super::fill::fill_objects;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::values;
use crate::numbers;
use crate::objects::elementwise::apply_binary;

pub fn rand(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let dtype = array.dtype();
    let (low, high) = match (call.optional(0), call.optional(1)) {
        (low, Some(high)) => (low.unwrap_or(values::integer(0)), Some(high)),
        (high, None) => (values::integer(0), high),
    };
    if dtype == DType::RObject {
        let span = apply_binary(Op::Sub, high.unwrap_or(values::integer(1)), low)?;
        let draw = || values::float(fill::with_generator(Generator::next_f64));
        fill_objects(&array, |_| apply_binary(Op::Add, apply_binary(Op::Mul, draw(), span)?, low))?;
        return Ok(call.receiver);
    }
    let high = match (high, dtype.kind()) {
        (Some(high), _) => numbers::to_element(dtype, high)?,
        (None, Kind::Float) => Scalar::Float(1.0),
        (None, Kind::Complex) => Scalar::Complex(Complex64::new(1.0, 1.0)),
        (None, _) => return Err(Error::argument("rand on integers needs an upper bound")),
    };
    fill::uniform(&array, numbers::to_element(dtype, low)?, high)?;
    Ok(call.receiver)
}

pub fn rand_norm(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let mean = numbers::to_element(array.dtype(), call.optional(0).unwrap_or(values::integer(0)))?;
    fill::normal(&array, mean, call.optional(1).map_or(Ok(1.0), numbers::to_float)?)?;
    Ok(call.receiver)
}

pub fn srand(call: &Call) -> Result<Value> {
    let seed = match call.arguments.first() {
        Some(&seed) => values::to_integer(seed, false)? as u64,
        // Forked children share the hasher's keys, but not their process id.
        None => RandomState::new().hash_one(std::process::id()),
    };
    fill::with_generator(|generator| *generator = Generator::new(seed));
    Ok(values::nil())
}
