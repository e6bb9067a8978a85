//! The two sources of elementary functions that a composite formula can be built on.

use std::f64::consts::FRAC_1_SQRT_2;

use super::float::Float;
use super::{erf, exp, log, trig};

/// A source of elementary functions.
pub trait Elementary<T> {
    fn exp(x: T) -> T;
    fn expm1(x: T) -> T;
    fn log1p(x: T) -> T;
    fn sin(x: T) -> T;
    fn cos(x: T) -> T;
    /// The standard normal distribution function.
    fn normal(x: T) -> T;
}

/// The vectorisable formulas, which yield NaN for the arguments they leave to [`Platform`].
pub struct Polynomials;

impl<T: Float> Elementary<T> for Polynomials {
    #[inline(always)]
    fn exp(x: T) -> T {
        exp::exp(x)
    }

    #[inline(always)]
    fn expm1(x: T) -> T {
        exp::expm1(x)
    }

    #[inline(always)]
    fn log1p(x: T) -> T {
        log::log1p(x)
    }

    #[inline(always)]
    fn sin(x: T) -> T {
        trig::sin(x)
    }

    #[inline(always)]
    fn cos(x: T) -> T {
        trig::cos(x)
    }

    #[inline(always)]
    fn normal(x: T) -> T {
        erf::normal(x)
    }
}

/// The platform's scalar functions.
pub struct Platform;

impl Elementary<f64> for Platform {
    fn exp(x: f64) -> f64 {
        x.exp()
    }

    fn expm1(x: f64) -> f64 {
        x.exp_m1()
    }

    fn log1p(x: f64) -> f64 {
        x.ln_1p()
    }

    fn sin(x: f64) -> f64 {
        x.sin()
    }

    fn cos(x: f64) -> f64 {
        x.cos()
    }

    fn normal(x: f64) -> f64 {
        // In the left tail, rounding the argument of `erfc` would cost up to ten bits.
        if x > -1.5 { 0.5 * libm::erfc(-x * FRAC_1_SQRT_2) } else { erf::normal(x) }
    }
}
