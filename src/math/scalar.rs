//! Scalar versions of the functions that the platform lacks or computes too loosely.

use std::f64::consts::PI;

use super::float::Split;

/// Exact for whole arguments, as far as the result can be.
pub fn exp10(x: f64) -> f64 {
    10f64.powf(x)
}

pub fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { x.sin() / x }
}

pub fn tanh(x: f64) -> f64 {
    if x.abs() > 1.0 || x.is_nan() {
        return x.tanh();
    }
    let growth = (2.0 * x.abs()).exp_m1();
    let sum = Split::sum(growth, 2.0);
    let rough = growth / sum.head;
    (rough - rough * sum.tail / sum.head).copysign(x)
}

pub fn acosh(x: f64) -> f64 {
    if (1.0..2.0).contains(&x) {
        super::log::acosh(x)
    } else if x < 1.0 {
        f64::NAN
    } else {
        libm::acosh(x)
    }
}

/// The slope of `lgamma`, which is NaN at the poles.
pub fn digamma(mut x: f64) -> f64 {
    /// From here on, the terms that [`ASYMPTOTIC`] leaves out are below the last bit.
    const LARGE: f64 = 10.0;
    /// `B(2k) / 2k` for the Bernoulli numbers `B`.
    const ASYMPTOTIC: [f64; 7] =
        [1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0, 1.0 / 132.0, -691.0 / 32760.0, 1.0 / 12.0];

    let mut correction = 0.0;
    if x <= 0.0 {
        let from_pole = x - x.round();
        correction = if from_pole == 0.0 { f64::NAN } else { PI / (PI * from_pole).tan() };
        x = 1.0 - x;
    }
    while x < LARGE {
        correction += x.recip();
        x += 1.0;
    }
    let series = ASYMPTOTIC.iter().rev().fold(0.0, |sum, coefficient| (sum + coefficient) / (x * x));
    x.ln() - 0.5 / x - series - correction
}
