//! Exponentials and hyperbolic functions, all from `exp(x) = 2ⁿ exp(r)` with `|r| <= ln(2) / 2`.

use std::f64::consts::{LN_2, LN_10, LOG2_E};

use num_traits::WrappingSub;

use super::float::{Float, Split, at_most, by_precision, only_if, rounder, select, within};
use super::polynomial::{EXP, TANH};

#[inline(always)]
pub fn ln_2<T: Float>() -> Split<T> {
    Split::constant(LN_2, 2.3190468138462996e-17)
}

/// A magnitude by which `exp` has both overflowed and underflowed to zero.
#[inline(always)]
pub fn saturation<T: Float>() -> T {
    by_precision(105.0, 750.0)
}

/// `2ⁿ`, for `n` up to nearly twice as large as an exponent can be.
#[derive(Clone, Copy)]
pub struct PowerOfTwo<T> {
    /// A number whose low bits hold `n` plus twice the exponent bias.
    encoded: T,
}

impl<T: Float> PowerOfTwo<T> {
    #[inline(always)]
    fn offset() -> T {
        rounder::<T>() + T::of(2.0 * T::BIAS)
    }

    #[inline(always)]
    fn exponent(self) -> T {
        self.encoded - Self::offset()
    }

    /// `x * 2ⁿ`, in two steps so that overflow and subnormal results come out right.
    #[inline(always)]
    pub fn scale(self, x: T) -> T {
        let half = self.encoded.bits() >> 1;
        let rest = self.encoded.bits().wrapping_sub(&half);
        x * T::with_bits(half << T::FRACTION_BITS) * T::with_bits(rest << T::FRACTION_BITS)
    }

    /// `2ⁿ⁺ˢʰⁱᶠᵗ`, which must be a normal number.
    #[inline(always)]
    fn shifted(self, shift: f64) -> T {
        T::with_bits((self.encoded + T::of(shift - T::BIAS)).bits() << T::FRACTION_BITS)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self { encoded: Self::offset() - self.exponent() }
    }
}

/// `2ⁿ` and `r`, such that `x = n ln(2) + r`. The head of `r` is exact.
#[inline(always)]
fn reduce<T: Float>(x: T) -> (PowerOfTwo<T>, Split<T>) {
    let power = PowerOfTwo { encoded: x.mul_add(T::of(LOG2_E), PowerOfTwo::offset()) };
    let (n, ln_2) = (power.exponent(), ln_2::<T>());
    (power, Split { head: n.mul_add(-ln_2.head, x), tail: n * -ln_2.tail })
}

/// `exp(r)` for a reduced argument.
#[inline(always)]
fn near_one<T: Float>(r: T) -> T {
    EXP.at(r).mul_add(r, T::one()).mul_add(r, T::one())
}

/// `exp(r) - 1 - r.head` for a reduced argument.
#[inline(always)]
fn beyond_linear<T: Float>(r: Split<T>) -> T {
    let rounded = r.value();
    EXP.at(rounded).mul_add(rounded * rounded, r.tail)
}

#[inline(always)]
pub fn exp<T: Float>(x: T) -> T {
    let (power, r) = reduce(within(x, saturation()));
    power.scale(near_one(power.exponent().mul_add(-ln_2::<T>().tail, r.head)))
}

#[inline(always)]
pub fn exp2<T: Float>(x: T) -> T {
    let x = within(x, saturation::<T>() * T::of(LOG2_E));
    let power = PowerOfTwo { encoded: x + PowerOfTwo::offset() };
    power.scale(near_one((x - power.exponent()) * T::of(LN_2)))
}

/// `exp(x)` as a power of two and a factor near one, precise enough that a representable result comes out
/// exact. `x` must be within [`saturation`].
#[inline(always)]
pub fn precise_exp<T: Float>(x: Split<T>) -> (PowerOfTwo<T>, Split<T>) {
    let (power, r) = reduce(x.head);
    let linear = Split::ordered_sum(T::one(), r.head);
    let rest = beyond_linear(Split { head: r.head, tail: r.tail + x.tail });
    (power, Split::ordered_sum(linear.head, linear.tail + rest))
}

#[inline(always)]
pub fn exp10<T: Float>(x: T) -> T {
    let x = Split::exact(within(x, saturation::<T>() / T::of(LN_10)));
    let (power, factor) = precise_exp(x.times(Split::constant(LN_10, -2.1707562233822494e-16)));
    power.scale(factor.head)
}

/// A magnitude below which `exp(x)` and `exp(-x) / 2` are normal numbers.
#[inline(always)]
fn normal_limit<T: Float>() -> T {
    by_precision(86.0, 707.0)
}

#[inline(always)]
pub fn expm1<T: Float>(x: T) -> T {
    let (power, r) = reduce(within(x, normal_limit()));
    let scale = power.shifted(0.0);
    let result = scale.mul_add(beyond_linear(r), scale.mul_add(r.head, scale - T::one()));
    only_if(x < normal_limit(), result.copysign(x))
}

#[inline(always)]
pub fn tanh<T: Float>(x: T) -> T {
    let (one, magnitude) = (T::one(), at_most(x.abs(), T::of(20.0)));
    // With |x| = n ln(2)/2 + r, s = 2ⁿ and t = tanh(r), the result is
    // (s - 1 + (s + 1) t) / (s + 1 + (s - 1) t).
    let encoded = magnitude.mul_add(T::of(2.0 * LOG2_E), rounder::<T>() + T::of(T::BIAS));
    let n = encoded - (rounder::<T>() + T::of(T::BIAS));
    let s = T::with_bits(encoded.bits() << T::FRACTION_BITS);
    let step = ln_2::<T>().scaled(T::of(-0.5));
    let r = n.mul_add(step.head, magnitude);
    let square = r * r;
    // Only in double precision does the tail of the step reach the result.
    let t = r + TANH.at(square).mul_add(square * r, select(T::IS_DOUBLE, n * step.tail, T::neg_zero()));

    // Taking a crude, exact estimate out of the quotient leaves its roundings in a small correction.
    let estimate = at_most(n * T::of(0.25), one);
    let (below, above) = (one - estimate, one + estimate);
    let numerator = s.mul_add(below, above).mul_add(t, s.mul_add(below, -above));
    (estimate + numerator / (s - one).mul_add(t, s + one)).copysign(x)
}

/// `(exp(|x|) + sign exp(-|x|)) / 2`, by the addition formulas, which do not cancel near zero.
#[inline(always)]
fn hyperbolic<T: Float>(x: T, sign: T) -> T {
    let (power, r) = reduce(x.abs());
    let (up, down) = (power.shifted(-1.0), sign * power.inverse().shifted(-1.0));
    let (same, other) = (Split::ordered_sum(up, down), up - down);
    let rounded = r.value();
    let square = rounded * rounded;
    let (even, odd) = EXP.even_and_odd(square);
    let sinh_rest = (odd * rounded).mul_add(square, r.tail);
    let small = other.mul_add(sinh_rest, same.head.mul_add(even * square, same.tail));
    only_if(x.abs() < normal_limit(), other.mul_add(r.head, same.head) + small)
}

#[inline(always)]
pub fn sinh<T: Float>(x: T) -> T {
    hyperbolic(x, -T::one()).copysign(x)
}

#[inline(always)]
pub fn cosh<T: Float>(x: T) -> T {
    hyperbolic(x, T::one())
}
