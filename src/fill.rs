//! Filling an array with generated values, in row-major order.

use std::sync::{LazyLock, Mutex};

use num_complex::{Complex32, Complex64};

use crate::array::Array;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::kernels::{self, Op};
use crate::memory::Scratch;
use crate::random::{Continuous, Generator};
use crate::tuning::NEW_STREAMED_BYTES;
use crate::types::{Cell, DType, Element, Scalar, with_element};
use crate::view::View;
use crate::{lock, simd, threads};

static GENERATOR: LazyLock<Mutex<Generator>> = LazyLock::new(|| Mutex::new(Generator::new(0)));

/// `first`, `first + step` and so on. Integers are exact, and wrap around.
pub fn sequence(array: &Array, first: Scalar, step: Scalar) -> Result<()> {
    if array.device().is_cpu() {
        return finish(array, sequence_of(array.dtype().working(), array.shape(), first, step)?);
    }
    array.store_expr(&planned_sequence(array, first, step)?.cast(array.dtype())?)
}

/// Evenly spaced integers, each truncated from its exact value. Both ends have at most 64 bits.
pub fn spaced_integers(array: &Array, first: i128, last: i128, gaps: usize) -> Result<()> {
    let gaps = gaps as i128;
    let nth = move |index: usize| Scalar::Int((first * gaps + (last - first) * index as i128) / gaps);
    finish(array, tabulate::<i64>(array.shape(), nth)?)
}

/// `base` to the power of each element of a [`sequence`].
pub fn powers(array: &Array, first: Scalar, step: Scalar, base: Scalar) -> Result<()> {
    let dtype = array.dtype().working();
    let exponents = match array.device().is_cpu() {
        true => Expr::input(sequence_of(dtype, array.shape(), first, step)?, None),
        false => planned_sequence(array, first, step)?,
    };
    array.store_expr(&Expr::constant(dtype, base).zip(Op::Pow, &exponents)?.cast(array.dtype())?)
}

/// A float array works from its own rounding of the arguments, and an integer array keeps whole ones exact.
fn rounded(dtype: DType, value: Scalar) -> Scalar {
    if dtype.is_inexact() {
        Cell::new(dtype, value).value()
    } else {
        value.whole().map_or(value, Scalar::Int)
    }
}

/// What [`sequence_of`] computes, as an expression on the array's device.
fn planned_sequence(array: &Array, first: Scalar, step: Scalar) -> Result<Expr> {
    let (dtype, positions) = (array.dtype().working(), Expr::positions(array.shape(), array.device())?);
    let line = |within: DType, first: Scalar, step: Scalar| {
        positions.cast(within)?.with(Op::Mul, step)?.with(Op::Add, first)
    };
    let real_line = |first: f64, step: f64| {
        let scale = headroom(step, array.shape());
        let scaled = line(DType::DFloat, Scalar::Float(first / scale), Scalar::Float(step / scale))?;
        if scale == 1.0 { Ok(scaled) } else { scaled.with(Op::Mul, Scalar::Float(scale)) }
    };
    match (rounded(dtype, first), rounded(dtype, step)) {
        (first @ Scalar::Int(_), step @ Scalar::Int(_)) => line(DType::Int64, first, step),
        (Scalar::Int(first), Scalar::Float(step)) if !Scalar::fits_double(first) => {
            let way = real_line(0.0, step)?.map(if first > 0 { Op::Floor } else { Op::Ceil })?;
            way.cast(DType::Int64)?.with(Op::Add, Scalar::Int(first))
        }
        (Scalar::Complex(first), Scalar::Complex(step)) => {
            real_line(first.re, step.re)?.zip(Op::Complex, &real_line(first.im, step.im)?)
        }
        (first, step) => real_line(first.to_f64(), step.to_f64()),
    }?
    .cast(dtype)
}

fn sequence_of(dtype: DType, shape: &[usize], first: Scalar, step: Scalar) -> Result<View> {
    match (dtype, rounded(dtype, first), rounded(dtype, step)) {
        (DType::SComplex, first, step) => {
            complex_sequence::<Complex32>(shape, first.to_complex(), step.to_complex())
        }
        (DType::DComplex, first, step) => {
            complex_sequence::<Complex64>(shape, first.to_complex(), step.to_complex())
        }
        (_, Scalar::Int(first), Scalar::Int(step)) => {
            let nth =
                move |index: usize| (first as i64).wrapping_add((step as i64).wrapping_mul(index as i64));
            with_element!(dtype,
                integer T => tabulate::<T>(shape, move |index| Scalar::Int(nth(index).into())),
                _ => Err(unsupported("seq", dtype).into()))
        }
        (_, Scalar::Int(first), Scalar::Float(step)) if !Scalar::fits_double(first) => {
            let truncate = if first > 0 { f64::floor } else { f64::ceil };
            let way = move |index: usize| Scalar::Float(truncate(step * index as f64)).wrapped();
            tabulate::<i64>(shape, move |index| Scalar::Int((first as u64).wrapping_add(way(index)).into()))
        }
        (_, first, step) => {
            let (first, step) = (first.to_f64(), step.to_f64());
            let scale = headroom(step, shape);
            let (first, step) = (first / scale, step / scale);
            let nth = move |index: usize| Scalar::Float((first + step * index as i64 as f64) * scale);
            if dtype == DType::SFloat { tabulate::<f32>(shape, nth) } else { tabulate::<f64>(shape, nth) }
        }
    }
}

fn complex_sequence<T: Element>(shape: &[usize], first: Complex64, step: Complex64) -> Result<View> {
    let scale = headroom(step.l1_norm(), shape);
    let (first, step) = (first / scale, step / scale);
    tabulate::<T>(shape, move |index| Scalar::Complex((first + step * index as f64) * scale))
}

/// What to divide a sequence by, so that the way from its first element to a finite one does not overflow.
fn headroom(step: f64, shape: &[usize]) -> f64 {
    if (step * shape.iter().product::<usize>() as f64).is_infinite() { 2.0 } else { 1.0 }
}

fn tabulate<T: Element>(shape: &[usize], nth: impl Fn(usize) -> Scalar + Sync + Copy) -> Result<View> {
    let mut elements = Scratch::<T>::new(shape.iter().product())?;
    let is_streamed = size_of_val(&*elements) >= NEW_STREAMED_BYTES;
    let write = |start: usize, chunk: &mut [T]| {
        simd::vectorized(
            #[inline(always)]
            move || {
                for (index, element) in chunk.iter_mut().enumerate() {
                    *element = T::from_scalar(nth(start + index));
                }
            },
        );
    };
    threads::for_each_chunk(&mut elements, 1, |start, chunk| match is_streamed {
        true => kernels::stream_made(chunk, |first, strip| write(start + first, strip)),
        false => write(start, chunk),
    })?;
    View::contiguous(T::DTYPE, shape, elements.into_buffer())
}

/// Runs `draw`, which must be brief, on the generator that the whole process shares.
pub fn with_generator<T>(draw: impl FnOnce(&mut Generator) -> T) -> T {
    draw(&mut lock(&GENERATOR))
}

/// Uniform random numbers from `low` up to, but not including, `high`.
pub fn uniform(array: &Array, low: Scalar, high: Scalar) -> Result<()> {
    fn continuous<T: Element + Continuous>(array: &Array, bounds: [Scalar; 2]) -> Result<()> {
        let [low, high] = bounds.map(T::from_scalar);
        draw(array, array.size(), |generator, chunk| generator.fill_between(chunk, low, high))
    }
    match array.dtype().working() {
        DType::SFloat if array.dtype() != DType::SFloat => {
            continuous::<f32>(array, [low, high])?;
            // Rounding to a half float gives `high` the half share that `low` lacks.
            let drawn = array.expr()?;
            array.store_expr(&drawn.with(Op::Eq, high)?.select(&Expr::constant(array.dtype(), low), &drawn)?)
        }
        DType::SFloat => continuous::<f32>(array, [low, high]),
        DType::DFloat => continuous::<f64>(array, [low, high]),
        DType::SComplex => continuous::<Complex32>(array, [low, high]),
        DType::DComplex => continuous::<Complex64>(array, [low, high]),
        dtype => with_element!(dtype, integer T => {
            let (low, high) = (T::from_scalar(low), T::from_scalar(high));
            if high <= low {
                return Err(Error::Argument(format!("high must be larger than low, but they are {high} and {low}")).into());
            }
            draw(array, array.size(), |generator, chunk| generator.fill_integers(chunk, low, high))
        }, _ => Err(unsupported("rand", dtype).into())),
    }
}

pub fn normal(array: &Array, mean: Scalar, deviation: f64) -> Result<()> {
    fn continuous<T: Element + Continuous>(array: &Array, mean: Scalar, deviation: f64) -> Result<()> {
        let (mean, run) = (T::from_scalar(mean), paired_run(array));
        draw(array, run, |generator, chunk| generator.fill_normal(chunk, mean, deviation))
    }
    match array.dtype().working() {
        DType::SFloat => continuous::<f32>(array, mean, deviation),
        DType::DFloat => continuous::<f64>(array, mean, deviation),
        DType::SComplex => continuous::<Complex32>(array, mean, deviation),
        DType::DComplex => continuous::<Complex64>(array, mean, deviation),
        dtype => Err(unsupported("rand_norm", dtype).into()),
    }
}

/// Normal numbers come in pairs, and Numo starts a new pair with each run that one stride covers.
fn paired_run(array: &Array) -> usize {
    let (layout, shape) = (array.layout(), array.shape());
    let joins = |axis: &usize| shape[axis + 1..].iter().any(|&len| len > 1) && layout.can_merge(*axis);
    let outermost = (0..shape.len().saturating_sub(1)).rev().take_while(joins).last();
    shape[outermost.unwrap_or(shape.len().saturating_sub(1))..].iter().product()
}

/// Fills each `run` of elements with calls of its own.
fn draw<T: Element>(array: &Array, run: usize, fill: impl Fn(&mut Generator, &mut [T])) -> Result<()> {
    const CHUNK: usize = 1 << 20;
    let mut elements = Scratch::<T>::new(array.size())?;
    let mut since_checkpoint = 0;
    for chunk in elements.chunks_mut(run.max(1)).flat_map(|run| run.chunks_mut(CHUNK)) {
        // This keeps the host's lock, so a fork never finds the generator locked.
        with_generator(|generator| fill(generator, chunk));
        since_checkpoint += chunk.len();
        if since_checkpoint >= CHUNK {
            since_checkpoint = 0;
            threads::checkpoint()?;
        }
    }
    finish(array, View::contiguous(T::DTYPE, array.shape(), elements.into_buffer())?)
}

fn finish(array: &Array, values: View) -> Result<()> {
    if values.dtype() == array.dtype() {
        return array.take_over(values);
    }
    array.store_expr(&Expr::input(values, None).cast(array.dtype())?)
}

fn unsupported(operation: &str, dtype: DType) -> Error {
    Error::Unsupported { operation: operation.into(), dtype }
}
