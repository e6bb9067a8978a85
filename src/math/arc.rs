//! Inverse trigonometric functions, each a multiple of π/4 plus a series in a number of at most one half.

use std::f64::consts::FRAC_PI_4;

use super::float::{Float, Split, select};
use super::polynomial::{ASIN, ATAN};

/// `eighths * π/4 + rest`, for a whole number of eighths of a turn up to four.
#[inline(always)]
fn eighths_plus<T: Float>(eighths: T, rest: Split<T>) -> T {
    let eighth = Split::<T>::constant(FRAC_PI_4, 3.061616997868383e-17);
    let head = eighths.mul_add(eighth.head, rest.head);
    let lost = eighths.mul_add(eighth.head, -head) + rest.head;
    head + (lost + eighths.mul_add(eighth.tail, rest.tail))
}

/// `asin(|x|)` as a number of eighths of a turn and a rest.
#[inline(always)]
fn arcsine<T: Float>(x: T) -> (T, Split<T>) {
    // asin(x) = π/2 - 2 asin(sqrt((1 - x) / 2))
    let is_small = x.abs() <= T::of(0.5);
    let square = select(is_small, x * x, x.abs().mul_add(T::of(-0.5), T::of(0.5)));
    let head = select(is_small, x.abs(), T::of(-2.0) * square.sqrt());
    (select(is_small, T::zero(), T::of(2.0)), Split { head, tail: ASIN.at(square) * (square * head) })
}

#[inline(always)]
pub fn asin<T: Float>(x: T) -> T {
    let (eighths, rest) = arcsine(x);
    eighths_plus(eighths, rest).copysign(x)
}

#[inline(always)]
pub fn acos<T: Float>(x: T) -> T {
    let (eighths, rest) = arcsine(x);
    let sign = -T::one().copysign(x);
    eighths_plus(sign.mul_add(eighths, T::of(2.0)), rest.scaled(sign))
}

#[inline(always)]
pub fn atan<T: Float>(x: T) -> T {
    atan2(x, T::one())
}

/// Yields NaN at the origin and for infinities, and whenever the division overflows.
#[inline(always)]
pub fn atan2<T: Float>(y: T, x: T) -> T {
    // Turn the point by zero, one or two eighths, whichever brings it near the x axis.
    let (rise, run) = (y.abs(), x.abs());
    let (is_flat, is_steep) = (rise + rise <= run, rise >= run + run);
    let eighths = select(is_flat, T::zero(), select(is_steep, T::of(2.0), T::one()));
    let numerator = select(is_flat, rise, select(is_steep, -run, rise - run));
    let denominator = Split::sum(select(is_flat, T::zero(), rise), select(is_steep, T::zero(), run));
    let slope = Split::exact(numerator).over(denominator);

    let square = slope.head * slope.head;
    let tail = ATAN.at(square).mul_add(square * slope.head, (-square).mul_add(slope.tail, slope.tail));
    let rest = Split { head: slope.head, tail }.scaled(T::one().copysign(x));
    eighths_plus(select(x.is_sign_negative(), T::of(4.0) - eighths, eighths), rest).copysign(y)
}
