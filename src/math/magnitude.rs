//! The magnitudes of complex numbers. They need no fused multiply-add, and so do not depend on the instruction set.

use num_complex::Complex;

use super::float::{Float, only_if, select};
use super::kernel;
use crate::simd;

/// So many doubles go through each of two loops. In one, the steps wait too long for one another.
const BLOCK: usize = 128;

pub fn magnitudes<T: Float>(values: &[Complex<T>], out: &mut [T]) {
    let mut parts = [[0.0; BLOCK]; 2];
    for (values, out) in values.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
        let any_nan = simd::vectorized(
            #[inline(always)]
            || if T::IS_DOUBLE { corrected_roots(values, out, &mut parts) } else { wide_roots(values, out) },
        );
        if any_nan {
            kernel::repair(out, &|position| values[position].norm().into());
        }
    }
}

/// The squares of singles are exact as doubles. Says whether any result is NaN.
#[inline(always)]
fn wide_roots<T: Float>(values: &[Complex<T>], out: &mut [T]) -> bool {
    let mut any_nan = false;
    for (root, z) in out.iter_mut().zip(values) {
        *root = T::of(Complex::<f64>::new(z.re.into(), z.im.into()).norm_sqr().sqrt());
        any_nan |= root.is_nan();
    }
    any_nan
}

/// Gives NaN where a square might overflow, or underflow and not be negligible, and says whether it did.
#[inline(always)]
fn corrected_roots<T: Float>(values: &[Complex<T>], out: &mut [T], parts: &mut [[f64; BLOCK]; 2]) -> bool {
    let ([largers, smallers], mut any_nan) = (parts, false);
    for (((root, z), larger), smaller) in out.iter_mut().zip(values).zip(&mut *largers).zip(&mut *smallers) {
        let (re, im): (f64, f64) = (z.re.abs().into(), z.im.abs().into());
        (*larger, *smaller) = (select(re > im, re, im), select(im < re, im, re));
        let is_moderate = ((re + im > 1e-120) & (re + im < 1e150)) | (re + im == 0.0);
        *root = T::of(only_if(is_moderate, re * re + im * im).sqrt());
        any_nan |= !is_moderate;
    }
    for ((result, &larger), &smaller) in out.iter_mut().zip(&*largers).zip(&*smallers) {
        let root = (*result).into();
        *result = T::of(root - excess(root, larger, smaller) / (root + root + f64::MIN_POSITIVE));
    }
    any_nan
}

/// `root² - larger² - smaller²`, arranged so that little cancels, after Borges, "An Improved Algorithm for
/// hypot(a,b)" (2019).
#[inline(always)]
fn excess(root: f64, larger: f64, smaller: f64) -> f64 {
    let (past_larger, past_smaller) = (root - larger, root - smaller);
    let if_alike =
        larger * (2.0 * past_smaller - larger) + (past_smaller - 2.0 * (larger - smaller)) * past_smaller;
    let if_unlike = 2.0 * past_larger * (larger - 2.0 * smaller)
        + ((4.0 * past_larger - smaller) * smaller + past_larger * past_larger);
    select(root <= 2.0 * smaller, if_alike, if_unlike)
}
