//! Random numbers.

use std::hash::{BuildHasher, RandomState};

use magnus::{Value, prelude::*};
use num_complex::Complex64;
use rumo_core::array::{Array, Operand};
use rumo_core::kernels::Op;
use rumo_core::random::{Distribution, Draw, Generator, Parameters};
use rumo_core::sampling::{self, Sampler};
use rumo_core::types::{DType, Kind, Scalar};
use rumo_core::{fill, indexing};

use super::fill::fill_objects;
use super::generator::RandomGenerator;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::values::{self, CInteger};
use crate::objects::elementwise::{apply_binary, apply_unary, holds};
use crate::{arguments, numbers, operands};

pub fn rand(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let dtype = array.dtype();
    let (low, high) = match (call.optional(0), call.optional(1)) {
        (low, Some(high)) => (low.unwrap_or(values::integer(0)), Some(high)),
        (high, None) => (values::integer(0), high),
    };
    let generator = generator(call)?;
    if dtype == DType::RObject {
        let high = high.unwrap_or(values::integer(1));
        let span = apply_binary(Op::Sub, high, low)?;
        let mut stream = generator.map(RandomGenerator::next_draw).transpose()?.map(Draw::fractions);
        let mut draw = || match &mut stream {
            Some(fraction) => values::float(fraction()),
            None => values::float(fill::with_generator(Generator::next_f64)),
        };
        let at = |share| apply_binary(Op::Add, apply_binary(Op::Mul, share, span)?, low);
        fill_objects(&array, |_| {
            let drawn = at(draw())?;
            let is_excluded = holds(Op::Eq, drawn, high)? && !apply_unary(Op::IsInf, drawn)?.to_bool();
            if is_excluded { at(values::float(0.0)) } else { Ok(drawn) }
        })?;
        return Ok(call.receiver);
    }
    let high = match (high, dtype.kind()) {
        (Some(high), _) => numbers::to_element(dtype, high)?,
        (None, Kind::Float) => Scalar::Float(1.0),
        (None, Kind::Complex) => Scalar::Complex(Complex64::new(1.0, 1.0)),
        (None, _) => return Err(Error::argument("rand on integers needs an upper bound")),
    };
    let low = numbers::to_element(dtype, low)?;
    match generator {
        Some(generator) if dtype.is_integer() => {
            fill_from(generator, &array, Distribution::Integers { includes_high: false }, [low, high])?;
        }
        Some(generator) => fill_from(generator, &array, Distribution::Uniform, [low, high])?,
        None => fill::uniform(&array, low, high)?,
    }
    Ok(call.receiver)
}

pub fn rand_norm(call: &Call) -> Result<Value> {
    let array = call.this()?.writable()?;
    let mean = numbers::to_element(array.dtype(), call.optional(0).unwrap_or(values::integer(0)))?;
    let deviation = call.optional(1).map_or(Ok(1.0), numbers::to_float)?;
    match generator(call)? {
        Some(generator) if array.dtype().kind() == Kind::Complex => {
            let deviations = Scalar::Complex(Complex64::new(deviation, deviation));
            fill_from(generator, &array, Distribution::Normal, [mean, deviations])?;
        }
        Some(generator) => {
            fill_from(generator, &array, Distribution::Normal, [mean, Scalar::Float(deviation)])?
        }
        None => fill::normal(&array, mean, deviation)?,
    }
    Ok(call.receiver)
}

fn generator(call: &Call) -> Result<Option<RandomGenerator>> {
    call.keyword("random").map(RandomGenerator::new).transpose()
}

/// The two parts of complex numbers are drawn apart, each with that part of the parameters.
fn fill_from(
    generator: RandomGenerator,
    array: &Array,
    distribution: Distribution,
    parameters: Parameters,
) -> Result<()> {
    let dtype = array.dtype().real();
    let sampler = |parameters: Parameters| {
        Sampler::new(distribution, &parameters.map(Operand::Scalar), Some(array.shape().into()), dtype)
    };
    let sample = |sampler: Sampler| Ok::<_, Error>(sampler.sample(generator.next_draw()?)?);
    if array.dtype().kind() != Kind::Complex {
        return Ok(array.take_over(sample(sampler(parameters)?)?.view()?)?);
    }
    let parts = parameters.map(Scalar::to_complex);
    let real = sampler(parts.map(|parameter| Scalar::Float(parameter.re)))?;
    let imaginary = sampler(parts.map(|parameter| Scalar::Float(parameter.im)))?;
    let (real, imaginary) = (sample(real)?, sample(imaginary)?);
    Ok(array.store_expr(&real.expr()?.zip(Op::Complex, &imaginary.expr()?)?)?)
}

pub fn srand(call: &Call) -> Result<Value> {
    let seed = match call.arguments.first() {
        Some(&seed) => values::to_integer(seed, CInteger::UnsignedLong)? as u64,
        // Forked children share the hasher's keys, but not their process id.
        None => RandomState::new().hash_one(std::process::id()),
    };
    fill::with_generator(|generator| *generator = Generator::new(seed));
    Ok(values::nil())
}

pub fn shuffle(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    let axis = arguments::axis(call.keyword("axis").unwrap_or(values::integer(0)), array.ndim())?;
    let shuffled = match generator(call)?.map(RandomGenerator::next_draw).transpose()? {
        Some(draw) => indexing::shuffled(&array, axis, |len| sampling::permutation(len, draw)),
        None => indexing::shuffled(&array, axis, indexing::shared_permutation),
    };
    operands::deliver_copy(&[call.receiver], this.derive(shuffled?))
}
