//! Logarithms and inverse hyperbolic functions, all from `x = 2ⁿ (1 + f)` with `1 + f` within a factor
//! `sqrt(2)` of one, and `log(1 + f) = 2 atanh(s)` with `s = f / (2 + f)`.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_2, LOG10_E};

use num_traits::{WrappingAdd, WrappingSub};

use super::exp::ln_2;
use super::float::{Float, Split, only_if, rounder, select};
use super::polynomial::{LOG, LOG_REST};

/// Whether `x` is positive, finite and not subnormal, as [`reduce`] requires.
#[inline(always)]
pub fn is_reducible<T: Float>(x: T) -> bool {
    let least = T::min_positive_value().bits();
    x.bits().wrapping_sub(&least) < T::infinity().bits() - least
}

/// `n` and `f`, both exact.
#[inline(always)]
fn reduce<T: Float>(x: T) -> (T, T) {
    let one = T::one().bits();
    let exponent = x.bits().wrapping_add(&(one - T::of(FRAC_1_SQRT_2).bits())) >> T::FRACTION_BITS;
    let near_one = T::with_bits(x.bits().wrapping_add(&one).wrapping_sub(&(exponent << T::FRACTION_BITS)));
    // AVX2 cannot convert 64-bit integers, but they can be placed in a float's low bits.
    let n = T::with_bits(exponent | rounder::<T>().bits()) - (rounder::<T>() + T::of(T::BIAS));
    (n, near_one - T::one())
}

/// `log(1 + f) - f + addend`.
#[inline(always)]
fn beyond_linear<T: Float>(f: T, addend: T) -> T {
    let s = f / (f + T::of(2.0));
    let square = s * s;
    LOG.at(square).mul_add(square, -f).mul_add(s, addend)
}

/// `log(x) + addend`, for an addend too small to be added afterwards.
#[inline(always)]
fn log_plus<T: Float>(x: T, addend: T) -> T {
    let (n, f) = reduce(x);
    let ln_2 = ln_2::<T>();
    only_if(is_reducible(x), n.mul_add(ln_2.head, f + beyond_linear(f, n.mul_add(ln_2.tail, addend))))
}

#[inline(always)]
pub fn log<T: Float>(x: T) -> T {
    log_plus(x, T::neg_zero())
}

/// The logarithm to the base in which two and e have the given logarithms; exact at the base's powers.
#[inline(always)]
fn log_in_base<T: Float>(x: T, of_two: Split<T>, of_e: Split<T>) -> T {
    let (n, f) = reduce(x);
    let small = beyond_linear(f, T::neg_zero()).mul_add(of_e.head, f.mul_add(of_e.tail, n * of_two.tail));
    only_if(is_reducible(x), n.mul_add(of_two.head, f.mul_add(of_e.head, small)))
}

#[inline(always)]
pub fn log2<T: Float>(x: T) -> T {
    log_in_base(x, Split::exact(T::one()), Split::constant(LOG2_E, 2.0355273740931033e-17))
}

#[inline(always)]
pub fn log10<T: Float>(x: T) -> T {
    let of_two = Split::constant(LOG10_2, -2.8037281277851704e-18);
    log_in_base(x, of_two, Split::constant(LOG10_E, 1.098319650216765e-17))
}

/// The logarithm of a reducible number, to about twelve bits more than the working precision.
#[inline(always)]
pub fn precise_log<T: Float>(x: T) -> Split<T> {
    let two = T::of(2.0);
    let (n, f) = reduce(x);
    let s = Split::exact(f).over(Split::ordered_sum(two, f));
    let square = s.times(s);
    let two_thirds = Split::constant(2.0 / 3.0, 3.700743415417188e-17);
    let series =
        Split::ordered_sum(two_thirds.head, LOG_REST.at(square.head).mul_add(square.head, two_thirds.tail));
    let rest = square.times(s).times(series);
    let whole = Split::exact(n).times(ln_2());
    let linear = Split::ordered_sum(whole.head, two * s.head);
    let sum = Split::ordered_sum(linear.head, rest.head);
    Split::ordered_sum(sum.head, (sum.tail + linear.tail) + (s.tail.mul_add(two, rest.tail) + whole.tail))
}

#[inline(always)]
fn log_of_split<T: Float>(x: Split<T>) -> T {
    log_plus(x.head, x.tail / x.head)
}

#[inline(always)]
pub fn log1p<T: Float>(x: T) -> T {
    log_of_split(Split::sum(T::one(), x)).copysign(x)
}

/// An odd function of slope one at zero, given its value at `|x|`, which may be poor for tiny arguments.
#[inline(always)]
fn odd_extension<T: Float>(x: T, at_magnitude: T) -> T {
    select(x.abs() < T::epsilon().sqrt() * T::of(0.5), x, at_magnitude.copysign(x))
}

#[inline(always)]
pub fn asinh<T: Float>(x: T) -> T {
    let root = Split::product(x, x).plus(T::one()).sqrt();
    odd_extension(x, log_of_split(root.plus(x.abs())))
}

#[inline(always)]
pub fn acosh<T: Float>(x: T) -> T {
    let root = Split::product(x, x).plus(-T::one()).normalized().sqrt();
    only_if(x >= T::one(), log_of_split(root.plus(x)))
}

#[inline(always)]
pub fn atanh<T: Float>(x: T) -> T {
    let ratio = Split::ordered_sum(T::one(), x.abs()).over(Split::ordered_sum(T::one(), -x.abs()));
    odd_extension(x, T::of(0.5) * log_of_split(ratio))
}
