//! Powers and roots.

use super::exp::{exp2, precise_exp, saturation};
use super::float::{Float, Split, only_if, select};
use super::log::{is_reducible, log2, precise_log};

/// Whether the rounding errors of numbers the size of `x` are themselves normal numbers.
#[inline(always)]
fn has_headroom<T: Float>(x: T) -> bool {
    (x >= T::min_positive_value() / T::epsilon()) & (x <= T::max_value() * T::epsilon())
}

#[inline(always)]
pub fn pow<T: Float>(base: T, exponent: T) -> T {
    // The exponential magnifies the logarithm's error, so that is computed with extra bits.
    let logarithm = precise_log(base.abs()).times(Split::exact(exponent));
    let (power, factor) = precise_exp(logarithm);
    let magnitude = power.scale(factor.head);

    let half = exponent * T::of(0.5);
    let is_negative = (base < T::zero()) & (half.trunc() != half);
    let is_real = (base > T::zero()) | (exponent.trunc() == exponent);
    let in_range = is_reducible(base.abs()) & (logarithm.head.abs() < saturation());
    only_if(is_real & in_range, select(is_negative, -magnitude, magnitude))
}

#[inline(always)]
pub fn cbrt<T: Float>(x: T) -> T {
    let rough = exp2(log2(x.abs()) * T::of(1.0 / 3.0));
    let square = Split::product(rough, rough);
    let excess = square.tail.mul_add(rough, square.head.mul_add(rough, -x.abs()));
    only_if(has_headroom(x.abs()), (rough - excess / (T::of(3.0) * square.head)).copysign(x))
}

#[inline(always)]
pub fn hypot<T: Float>(a: T, b: T) -> T {
    // Ordering the two makes the result symmetric to the last bit.
    let (larger, smaller) = (select(a.abs() > b.abs(), a, b), select(a.abs() > b.abs(), b, a));
    let square = larger.mul_add(larger, smaller * smaller);
    only_if(has_headroom(square) | larger.is_zero(), square.sqrt())
}
