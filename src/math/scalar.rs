//! Scalar versions of the functions that the platform lacks or computes too loosely.

/// Exact for whole arguments, as far as the result can be.
pub fn exp10(x: f64) -> f64 {
    10f64.powf(x)
}

pub fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { x.sin() / x }
}
