//! Activations and derivatives: formulas built from the elementary functions, written once for the
//! vectorised and the scalar route. Exponentials take negative arguments, so that the tails neither
//! overflow nor cancel.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, LN_10};

use super::elementary::Elementary;
use super::float::{Float, Split, at_most, select, within};

const SELU_SCALE: f64 = 1.050_700_987_355_480_5;
/// The scale times the SELU paper's alpha.
const SELU_DEPTH: f64 = 1.758_099_340_847_376_8;
/// The coefficients of `x` and `x³` in twice the argument of `tanh`, in that form of GELU.
const GELU_LINEAR: f64 = 1.595_769_121_605_730_8;
const GELU_CUBIC: f64 = 0.044_715 * GELU_LINEAR;
/// Every bell curve here has underflowed to zero by this argument.
const BELL_LIMIT: f64 = 40.0;

#[inline(always)]
pub fn sigmoid<T: Float, E: Elementary<T>>(x: T) -> T {
    let decay = E::exp(-x.abs());
    select(x < T::zero(), decay, T::one()) / (T::one() + decay)
}

#[inline(always)]
pub fn sigmoid_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    let decay = E::exp(-x.abs());
    decay / (T::one() + decay * (T::of(2.0) + decay))
}

#[inline(always)]
pub fn relu<T: Float>(x: T) -> T {
    select(x <= T::zero(), T::zero(), x)
}

/// Zero at the kink.
#[inline(always)]
pub fn relu_slope<T: Float>(x: T) -> T {
    select(x > T::zero(), T::one(), relu(x))
}

#[inline(always)]
pub fn softplus<T: Float, E: Elementary<T>>(x: T) -> T {
    relu(x) + E::log1p(E::exp(-x.abs()))
}

/// Equal infinities have no difference, so equal operands are not subtracted.
#[inline(always)]
pub fn logaddexp<T: Float, E: Elementary<T>>(x: T, y: T) -> T {
    let distance = select(x == y, T::zero(), (x - y).abs());
    select(x > y, x, y) + E::log1p(E::exp(-distance))
}

#[inline(always)]
pub fn softsign<T: Float>(x: T) -> T {
    let x = within(x, T::epsilon().powi(-2));
    x / (T::one() + x.abs())
}

#[inline(always)]
pub fn softsign_slope<T: Float>(x: T) -> T {
    let sum = T::one() + x.abs();
    sum.recip() / sum
}

#[inline(always)]
pub fn gelu<T: Float, E: Elementary<T>>(x: T) -> T {
    -at_most(-x, T::max_value()) * E::normal(x)
}

#[inline(always)]
pub fn gelu_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    let x = within(x, T::of(BELL_LIMIT));
    let peak = T::of(0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2);
    E::normal(x) + x * peak * bell::<T, E>(x, T::of(0.5))
}

/// `(1 + tanh(u)) / 2` is `sigmoid(2u)`, which does not cancel in the left tail.
#[inline(always)]
pub fn gelu_tanh<T: Float, E: Elementary<T>>(x: T) -> T {
    -at_most(-x, T::max_value()) * sigmoid::<T, E>(gelu_logit(within(x, T::of(BELL_LIMIT))))
}

#[inline(always)]
pub fn gelu_tanh_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    let x = within(x, T::of(BELL_LIMIT));
    let (logit, logit_slope) = (gelu_logit(x), T::of(GELU_LINEAR) + T::of(3.0 * GELU_CUBIC) * (x * x));
    sigmoid::<T, E>(logit) + x * logit_slope * sigmoid_slope::<T, E>(logit)
}

#[inline(always)]
fn gelu_logit<T: Float>(x: T) -> T {
    x * (T::of(GELU_LINEAR) + T::of(GELU_CUBIC) * (x * x))
}

#[inline(always)]
pub fn silu<T: Float, E: Elementary<T>>(x: T) -> T {
    -at_most(-x, T::max_value()) * sigmoid::<T, E>(x)
}

#[inline(always)]
pub fn silu_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    let x = within(x, T::max_value());
    let decay = E::exp(-x.abs());
    let sum = T::one() + decay;
    select(x < T::zero(), decay * ((T::one() + x) + decay), sum + x * decay) / (sum * sum)
}

#[inline(always)]
pub fn selu<T: Float, E: Elementary<T>>(x: T) -> T {
    select(x < T::zero(), T::of(SELU_DEPTH) * E::expm1(-x.abs()), T::of(SELU_SCALE) * x)
}

/// The left slope at the kink.
#[inline(always)]
pub fn selu_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    select(x > T::zero(), T::of(SELU_SCALE), T::of(SELU_DEPTH) * E::exp(-x.abs()))
}

/// `exp(-rate x²)` for a power of two `rate`. The exponential would magnify the square's rounding error.
#[inline(always)]
fn bell<T: Float, E: Elementary<T>>(x: T, rate: T) -> T {
    let x = within(x, T::of(BELL_LIMIT));
    let exponent = Split::product(x * rate, x);
    let rough = E::exp(-exponent.head);
    rough - rough * exponent.tail
}

#[inline(always)]
pub fn gaussian<T: Float, E: Elementary<T>>(x: T) -> T {
    bell::<T, E>(x, T::one())
}

#[inline(always)]
pub fn gaussian_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    T::of(-2.0) * within(x, T::of(BELL_LIMIT)) * gaussian::<T, E>(x)
}

#[inline(always)]
pub fn erf_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    T::of(FRAC_2_SQRT_PI) * gaussian::<T, E>(x)
}

#[inline(always)]
pub fn erfc_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    -erf_slope::<T, E>(x)
}

#[inline(always)]
pub fn cos_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    -E::sin(x)
}

#[inline(always)]
pub fn tan_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    let cos = E::cos(x);
    (cos * cos).recip()
}

#[inline(always)]
pub fn tanh_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    T::of(4.0) * sigmoid_slope::<T, E>(x + x)
}

#[inline(always)]
pub fn sinc_slope<T: Float, E: Elementary<T>>(x: T) -> T {
    // Near zero the closed form cancels, so the Taylor series takes over.
    let mut series = T::one();
    for k in (1..=10).rev() {
        series = T::one() - series * (x * x) * T::of(1.0 / f64::from(2 * k * (2 * k + 3)));
    }
    select(x.abs() < T::of(1.5), series * x / T::of(-3.0), (E::cos(x) - E::sin(x) / x) / x)
}

#[inline(always)]
pub fn sqrt_slope<T: Float>(x: T) -> T {
    T::of(0.5) / x.sqrt().abs()
}

pub fn cbrt_slope(x: f64) -> f64 {
    libm::cbrt(x).powi(-2) / 3.0
}

/// The slope of `scale * log(x)`, which like the logarithm is NaN below zero.
#[inline(always)]
pub fn log_slope<T: Float>(x: T, scale: f64) -> T {
    select(x < T::zero(), T::nan(), T::of(scale) / x.abs())
}

pub fn exp2_slope(x: f64) -> f64 {
    // Just past the point where the power overflows, its slope is still finite.
    if x > 1023.0 { 2.0 * LN_2 * (x - 1.0).exp2() } else { LN_2 * x.exp2() }
}

pub fn exp10_slope(x: f64) -> f64 {
    LN_10 * super::scalar::exp10(x)
}

#[inline(always)]
pub fn asin_slope<T: Float>(x: T) -> T {
    ((T::one() - x) * (T::one() + x)).sqrt().recip()
}

/// Whether one vanishes beside `x²`, which may then overflow.
#[inline(always)]
fn dwarfs_one<T: Float>(x: T) -> bool {
    x > T::epsilon().recip()
}

#[inline(always)]
pub fn atan_slope<T: Float>(x: T) -> T {
    select(dwarfs_one(x.abs()), x.recip() / x, (T::one() + x * x).recip())
}

#[inline(always)]
pub fn asinh_slope<T: Float>(x: T) -> T {
    select(dwarfs_one(x.abs()), x.abs(), (T::one() + x * x).sqrt()).recip()
}

#[inline(always)]
pub fn acosh_slope<T: Float>(x: T) -> T {
    let root = select(dwarfs_one(x), x, ((x - T::one()) * (x + T::one())).sqrt());
    select(x < T::one(), T::nan(), root.recip())
}

#[inline(always)]
pub fn atanh_slope<T: Float>(x: T) -> T {
    select(x.abs() > T::one(), T::nan(), ((T::one() - x) * (T::one() + x)).recip())
}
