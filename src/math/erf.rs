//! The error function and its relatives.

use std::f64::consts::FRAC_1_SQRT_2;

use super::exp::{precise_exp, saturation};
use super::float::{Float, Split, select, within};
use super::polynomial::{ERF, ERFC};

/// Where the series about zero hands over to the formula for the tail.
const TAIL_START: f64 = 0.5;

/// `erfc(|x|)` in the tail. The result is sensitive to `square`, which is `x²`, and hardly to `x` itself.
#[inline(always)]
fn tail<T: Float>(x: T, square: Split<T>) -> T {
    let x = x.abs();
    let (power, decay) = precise_exp(square.scaled(-T::one()));
    let shape = Split::ordered_sum(T::one(), ERFC.at((x - T::of(3.0)) / (x + T::of(3.0))));
    power.scale(decay.times(shape).over(Split::ordered_sum(x + x, T::one())).value())
}

#[inline(always)]
fn complement<T: Float>(x: T, square: Split<T>) -> T {
    let central = (-x).mul_add(ERF.at(square.head), T::one() - x);
    let tail = tail(x, square);
    select(x.abs() < T::of(TAIL_START), central, select(x < T::zero(), T::of(2.0) - tail, tail))
}

#[inline(always)]
pub fn erf<T: Float>(x: T) -> T {
    let x = within(x, T::of(6.0));
    let square = Split::product(x, x);
    let outer = (T::one() - tail(x, square)).copysign(x);
    select(x.abs() < T::of(TAIL_START), x.mul_add(ERF.at(square.head), x), outer)
}

#[inline(always)]
pub fn erfc<T: Float>(x: T) -> T {
    let x = within(x, saturation::<T>().sqrt());
    complement(x, Split::product(x, x))
}

/// The standard normal distribution function.
#[inline(always)]
pub fn normal<T: Float>(x: T) -> T {
    let x = within(x, (T::of(2.0) * saturation()).sqrt());
    T::of(0.5) * complement(x * T::of(-FRAC_1_SQRT_2), Split::product(x * T::of(0.5), x))
}
