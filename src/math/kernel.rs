//! The loops that apply formulas to slices.

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Level, Simd};

use super::float::Float;
use crate::simd;

/// How many results are checked for NaN at a time, so that a rare one does not slow its whole slice.
const REPAIR_RUN: usize = 32;

/// Applies a scalar function, in double precision.
#[inline(never)]
pub fn scalar<T: Float>(input: &[T], out: &mut [T], function: fn(f64) -> f64) {
    debug_assert_eq!(input.len(), out.len());
    for (slot, &x) in out.iter_mut().zip(input) {
        *slot = T::of(function(x.into()));
    }
}

/// [`scalar`] for two arguments.
#[inline(never)]
pub fn scalar_pairs<T: Float>(a: &[T], b: &[T], out: &mut [T], function: fn(f64, f64) -> f64) {
    debug_assert!(a.len() == out.len() && b.len() == out.len());
    for ((slot, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *slot = T::of(function(a.into(), b.into()));
    }
}

/// Applies a formula that suits every argument and instruction set.
#[inline(always)]
pub fn plain<T: Float>(input: &[T], out: &mut [T], formula: impl Fn(T) -> T) {
    debug_assert_eq!(input.len(), out.len());
    simd::vectorized(
        #[inline(always)]
        || {
            for (slot, &x) in out.iter_mut().zip(input) {
                *slot = formula(x);
            }
        },
    );
}

/// Applies a formula that needs fused multiply-add, and `fallback` wherever it yields NaN.
#[inline(always)]
pub fn vector<T: Float>(input: &[T], out: &mut [T], formula: impl Fn(T) -> T, fallback: fn(f64) -> f64) {
    let any_nan = with_fused_multiply_add(
        #[inline(always)]
        || {
            fill(
                input,
                input,
                out,
                #[inline(always)]
                |x, _| formula(x),
            )
        },
    );
    match any_nan {
        Some(false) => {}
        Some(true) => repair(out, &|i| fallback(input[i].into())),
        None => scalar(input, out, fallback),
    }
}

/// [`vector`] for two arguments.
#[inline(always)]
pub fn vector_pairs<T: Float>(
    a: &[T],
    b: &[T],
    out: &mut [T],
    formula: impl Fn(T, T) -> T,
    fallback: fn(f64, f64) -> f64,
) {
    let any_nan = with_fused_multiply_add(
        #[inline(always)]
        || fill(a, b, out, formula),
    );
    match any_nan {
        Some(false) => {}
        Some(true) => repair(out, &|i| fallback(a[i].into(), b[i].into())),
        None => scalar_pairs(a, b, out, fallback),
    }
}

/// Like [`simd::vectorized`], but `work` is neither run nor compiled where multiply-add would be emulated.
#[inline(always)]
fn with_fused_multiply_add<R>(work: impl FnOnce() -> R) -> Option<R> {
    match simd::level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => Some(simd.vectorize(work)),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => Some(simd.vectorize(work)),
        _ if cfg!(target_arch = "aarch64") => Some(work()),
        _ => None,
    }
}

/// Stores the formula's results, and says whether any is NaN.
#[inline(always)]
fn fill<T: Float>(a: &[T], b: &[T], out: &mut [T], formula: impl Fn(T, T) -> T) -> bool {
    debug_assert!(a.len() == out.len() && b.len() == out.len());
    let mut any_nan = false;
    for ((slot, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *slot = formula(a, b);
        any_nan |= slot.is_nan();
    }
    any_nan
}

/// Replaces each NaN with the result for its position.
#[inline(never)]
pub fn repair<T: Float>(out: &mut [T], result_at: &dyn Fn(usize) -> f64) {
    for (run, start) in out.chunks_mut(REPAIR_RUN).zip((0..).step_by(REPAIR_RUN)) {
        if run.iter().fold(false, |any, x| any | x.is_nan()) {
            for (slot, position) in run.iter_mut().zip(start..).filter(|(slot, _)| slot.is_nan()) {
                *slot = T::of(result_at(position));
            }
        }
    }
}
