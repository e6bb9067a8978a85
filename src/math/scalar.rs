//! Scalar versions of the functions that the platform lacks or computes too loosely.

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
