//! The functions of `NMath`, over slices of reals and on complex scalars.
//!
//! A real function is a branch-free formula that the compiler vectorises, backed by a scalar version for
//! unusual arguments and for processors without fused multiply-add. An element's result depends on that
//! element and the instruction set alone, never on its position or neighbours.

mod arc;
pub mod complex;
mod composite;
mod elementary;
mod erf;
mod exp;
mod float;
mod kernel;
mod log;
mod magnitude;
mod polynomial;
mod power;
mod remainder;
mod scalar;
mod table;
#[cfg(test)]
mod tests;
mod trig;

use num_complex::Complex;

use elementary::{Platform, Polynomials};
pub(crate) use float::Float;
pub use table::Function;

/// Writes a function of each element of the first slice to the second, which has the same length.
pub type Kernel<T> = fn(&[T], &mut [T]);

/// A float type with vectorised math. The slices of one call have equal lengths.
pub trait Real: Sized {
    /// The kernel that computes `function`.
    fn function(function: Function) -> Kernel<Self>;
    /// The kernel that computes the first derivative of `function`.
    fn derivative(function: Function) -> Kernel<Self>;
    /// `a` to the power `b`.
    fn pow(a: &[Self], b: &[Self], out: &mut [Self]);
    /// The angle of the point with ordinate `a` and abscissa `b`.
    fn atan2(a: &[Self], b: &[Self], out: &mut [Self]);
    /// `sqrt(a² + b²)`, without overflow or underflow in the squares.
    fn hypot(a: &[Self], b: &[Self], out: &mut [Self]);
    /// The same of the two parts of each number, more precisely.
    fn magnitudes(values: &[Complex<Self>], out: &mut [Self]);
    /// `log(exp(a) + exp(b))`, without overflow or underflow in the exponentials.
    fn logaddexp(a: &[Self], b: &[Self], out: &mut [Self]);
    /// `a % b`, which has the sign of `a`.
    fn remainder(a: &[Self], b: &[Self], out: &mut [Self]);
    /// The remainder that has the sign of `b`.
    fn floor_mod(a: &[Self], b: &[Self], out: &mut [Self]);
    /// The quotient that leaves that remainder.
    fn floor_div(a: &[Self], b: &[Self], out: &mut [Self]);
}

impl<T: float::Float> Real for T {
    fn function(function: Function) -> Kernel<T> {
        function.value()
    }

    fn derivative(function: Function) -> Kernel<T> {
        function.derivative()
    }

    fn pow(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| power::pow(a, b),
            f64::powf,
        );
    }

    fn atan2(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| arc::atan2(a, b),
            f64::atan2,
        );
    }

    fn hypot(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| power::hypot(a, b),
            f64::hypot,
        );
    }

    fn magnitudes(values: &[Complex<T>], out: &mut [T]) {
        magnitude::magnitudes(values, out);
    }

    fn logaddexp(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| composite::logaddexp::<T, Polynomials>(a, b),
            composite::logaddexp::<f64, Platform>,
        );
    }

    fn remainder(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| remainder::truncated(a, b),
            |a, b| a % b,
        );
    }

    fn floor_mod(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| remainder::floored(b, remainder::truncated(a, b)),
            |a, b| remainder::floored(T::of(b), T::of(a % b)).into(),
        );
    }

    fn floor_div(a: &[T], b: &[T], out: &mut [T]) {
        kernel::vector_pairs(
            a,
            b,
            out,
            #[inline(always)]
            |a, b| remainder::floored_quotient(a, b, remainder::truncated(a, b)),
            |a, b| remainder::floored_quotient(T::of(a), T::of(b), T::of(a % b)).into(),
        );
    }
}
