//! Running sums, products and extremes.

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::{Complex32, Complex64};

use super::FoldShape;
use super::folds::Rule;
use super::rules::{Arithmetic, Extreme, Inexact, SkippingNan};
use crate::simd;
use crate::types::{DType, Element};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scan {
    pub running: Running,
    pub skip_nan: bool,
}

/// What a scan keeps as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Running {
    Sum,
    Product,
    Min,
    Max,
}

/// The kernels of one scan on one type. Its states, one for each lane, are held by the caller as words.
pub struct Scanner {
    pub start: fn(lanes: usize) -> Vec<u64>,
    /// Goes on from the states through a block, and writes every step to `out`.
    pub advance: fn(states: &mut [u64], values: &[u8], block: FoldShape, out: &mut [u8]),
    /// Makes a block that was scanned on its own continue from the states.
    pub rebase: fn(states: &[u64], block: FoldShape, results: &mut [u8]),
    /// Moves the states past a chunk that was scanned on its own and ended in `totals`.
    pub skip: fn(states: &mut [u64], totals: &[u64]),
}

impl Scan {
    pub const SUM: Self = Self { running: Running::Sum, skip_nan: false };

    pub fn for_type(self, dtype: DType) -> Option<Scanner> {
        match self.running {
            Running::Sum => self.scanner::<false>(dtype),
            Running::Product => self.scanner::<true>(dtype),
            Running::Min => self.extreme::<false>(dtype),
            Running::Max => self.extreme::<true>(dtype),
        }
    }

    /// The type in which elements of `dtype` are scanned. Extremes have kernels for the widest types alone.
    pub fn working_type(self, dtype: DType) -> DType {
        match self.running {
            Running::Sum | Running::Product => dtype.working(),
            Running::Min | Running::Max => dtype.widest(),
        }
    }

    /// Whether chunks may be scanned on their own. A partial product can overflow where the running
    /// one does not, and a chunk cannot tell a NaN at the very start, which stays, from a later one.
    pub fn is_divisible(self, dtype: DType) -> bool {
        match self.running {
            Running::Sum => !(dtype.is_inexact() && self.skip_nan),
            Running::Product => !dtype.is_inexact(),
            Running::Min | Running::Max => true,
        }
    }

    fn extreme<const GREATEST: bool>(self, dtype: DType) -> Option<Scanner> {
        Some(match dtype {
            DType::Int64 => Scanner::of::<Extreme<i64, GREATEST, false>>(),
            DType::UInt64 => Scanner::of::<Extreme<u64, GREATEST, false>>(),
            DType::DFloat if self.skip_nan => Scanner::of::<Extreme<f64, GREATEST, false>>(),
            DType::DFloat => Scanner::of::<Extreme<f64, GREATEST, true>>(),
            _ => return None,
        })
    }

    fn scanner<const PRODUCT: bool>(self, dtype: DType) -> Option<Scanner> {
        Some(match dtype {
            DType::Int8 | DType::UInt8 => Scanner::of::<Arithmetic<u8, u64, PRODUCT>>(),
            DType::Int16 | DType::UInt16 => Scanner::of::<Arithmetic<u16, u64, PRODUCT>>(),
            DType::Int32 | DType::UInt32 => Scanner::of::<Arithmetic<u32, u64, PRODUCT>>(),
            DType::Int64 | DType::UInt64 => Scanner::of::<Arithmetic<u64, u64, PRODUCT>>(),
            DType::SFloat => self.inexact::<Arithmetic<f32, f64, PRODUCT>>(),
            DType::DFloat => self.inexact::<Arithmetic<f64, f64, PRODUCT>>(),
            DType::SComplex => self.inexact::<Arithmetic<Complex32, Complex64, PRODUCT>>(),
            DType::DComplex => self.inexact::<Arithmetic<Complex64, Complex64, PRODUCT>>(),
            _ => return None,
        })
    }

    fn inexact<R: Rule<Value: Element, State: Inexact>>(self) -> Scanner {
        if self.skip_nan { Scanner::of::<SkippingNan<R>>() } else { Scanner::of::<R>() }
    }
}

impl Scanner {
    fn of<R: Rule<Value: Element, State: Element>>() -> Self {
        Self {
            start: |lanes| cast_slice(&vec![R::identity(); lanes]).to_vec(),
            advance: |states, values, block, out| {
                advance::<R>(cast_slice_mut(states), cast_slice(values), block, cast_slice_mut(out))
            },
            rebase: |states, block, results| rebase::<R>(cast_slice(states), block, cast_slice_mut(results)),
            skip: |states, totals| {
                // Rounded as its last result was, so that a rising sum does not dip where chunks meet.
                for (state, &total) in cast_slice_mut(states).iter_mut().zip(cast_slice(totals)) {
                    *state = R::combine(*state, R::lift(lower::<R>(total)));
                }
            },
        }
    }
}

#[inline(always)]
fn lower<R: Rule<Value: Element, State: Element>>(state: R::State) -> R::Value {
    R::Value::from_scalar(state.to_scalar())
}

fn advance<R>(states: &mut [R::State], values: &[R::Value], block: FoldShape, out: &mut [R::Value])
where
    R: Rule<Value: Element, State: Element>,
{
    let len = block.reduced * block.inner;
    let matrices = values.chunks_exact(len).zip(out.chunks_exact_mut(len));
    for (states, (matrix, out)) in states.chunks_exact_mut(block.inner).zip(matrices) {
        if let [state] = states {
            *state = matrix.iter().zip(out).fold(*state, |state, (&value, result)| {
                let state = R::combine(state, R::lift(value));
                *result = lower::<R>(state);
                state
            });
            continue;
        }
        for (row, out) in matrix.chunks_exact(block.inner).zip(out.chunks_exact_mut(block.inner)) {
            for ((state, &value), result) in states.iter_mut().zip(row).zip(out) {
                *state = R::combine(*state, R::lift(value));
                *result = lower::<R>(*state);
            }
        }
    }
}

fn rebase<R: Rule<Value: Element, State: Element>>(
    states: &[R::State],
    block: FoldShape,
    results: &mut [R::Value],
) {
    let after =
        |state: R::State, result: &mut R::Value| *result = lower::<R>(R::combine(state, R::lift(*result)));
    for (states, matrix) in
        states.chunks_exact(block.inner).zip(results.chunks_exact_mut(block.reduced * block.inner))
    {
        if let &[state] = states {
            simd::vectorized(
                #[inline(always)]
                || matrix.iter_mut().for_each(|result| after(state, result)),
            );
            continue;
        }
        for row in matrix.chunks_exact_mut(block.inner) {
            states.iter().zip(row).for_each(|(&state, result)| after(state, result));
        }
    }
}
