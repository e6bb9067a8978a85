//! Trigonometric functions, all from `|x| = n π/2 + r` with `|r| <= π/4`.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use num_traits::{One, WrappingAdd, Zero};

use super::float::{Float, Split, by_precision, only_if, rounder, select};
use super::polynomial::{COS, SIN};

/// An angle as whole quarter turns and a remainder.
#[derive(Clone, Copy)]
struct Angle<T: Float> {
    /// The low two bits count.
    quarters: T::Bits,
    remainder: Split<T>,
}

impl<T: Float> Angle<T> {
    /// Right for an `x` that [`is_reducible`]. Unless `precise`, the remainder suffers one rounding.
    #[inline(always)]
    fn new(x: T, precise: bool) -> Self {
        // Minus π/2, in three parts.
        let high = T::of(-FRAC_PI_2);
        let middle = by_precision(4.371138828673793e-8, -6.123233995736766e-17);
        let low = by_precision(1.7151245100058819e-15, 1.4973849048591698e-33);

        let encoded = x.mul_add(T::of(FRAC_2_PI), rounder());
        let n = encoded - rounder();
        let exact = n.mul_add(high, x);
        let remainder = if precise {
            let Split { head, tail } = Split::product(n, middle).plus(exact);
            Split::ordered_sum(head, n.mul_add(low, tail))
        } else {
            Split { head: n.mul_add(middle, exact), tail: n * low }
        };
        Self { quarters: encoded.bits(), remainder }
    }

    #[inline(always)]
    fn plus_quarter_turn(self) -> Self {
        Self { quarters: self.quarters.wrapping_add(&T::Bits::one()), ..self }
    }

    #[inline(always)]
    fn sin(self) -> T {
        let Split { head: r, tail } = self.remainder;
        let square = r * r;
        let sin = r + SIN.at(square).mul_add(square * r, tail);
        let cos = COS.at(square).mul_add(square, T::of(-0.5)).mul_add(square, T::one());
        self.in_half_turn(select(self.is_even(), sin, cos))
    }

    /// The sine, to a few more bits than the working precision.
    #[inline(always)]
    fn precise_sin(self) -> Split<T> {
        let Split { head: r, tail } = self.remainder;
        let square = self.remainder.times(self.remainder);
        let half = square.head * T::of(-0.5);
        let sin =
            Split { head: r, tail: SIN.at(square.head).mul_add(square.head * r, tail.mul_add(half, tail)) };
        let mut cos = Split::ordered_sum(T::one(), half);
        cos.tail = COS
            .at(square.head)
            .mul_add(square.head * square.head, square.tail.mul_add(T::of(-0.5), cos.tail));
        let Split { head, tail } = Split::select(self.is_even(), sin, cos).normalized();
        Split { head: self.in_half_turn(head), tail: self.in_half_turn(tail) }
    }

    #[inline(always)]
    fn is_even(self) -> bool {
        (self.quarters & T::Bits::one()).is_zero()
    }

    /// `x`, negated in the second half of the turn.
    #[inline(always)]
    fn in_half_turn(self, x: T) -> T {
        times_sign_of(x, T::with_bits(self.quarters << (8 * size_of::<T>() - 2)))
    }
}

/// Whether three parts of π/2 reduce `x` accurately.
#[inline(always)]
fn is_reducible<T: Float>(x: T) -> bool {
    x.abs() < by_precision(65536.0, 1e12)
}

#[inline(always)]
fn times_sign_of<T: Float>(x: T, sign: T) -> T {
    T::with_bits(x.bits() ^ (sign.bits() & T::neg_zero().bits()))
}

#[inline(always)]
pub fn sin<T: Float>(x: T) -> T {
    only_if(is_reducible(x), times_sign_of(Angle::new(x.abs(), false).sin(), x))
}

#[inline(always)]
pub fn cos<T: Float>(x: T) -> T {
    only_if(is_reducible(x), Angle::new(x.abs(), false).plus_quarter_turn().sin())
}

#[inline(always)]
pub fn tan<T: Float>(x: T) -> T {
    let angle = Angle::new(x.abs(), true);
    let ratio = angle.precise_sin().over(angle.plus_quarter_turn().precise_sin());
    only_if(is_reducible(x), times_sign_of(ratio.value(), x))
}

#[inline(always)]
pub fn sinc<T: Float>(x: T) -> T {
    let ratio = Angle::new(x.abs(), true).precise_sin().over(Split::exact(x.abs()));
    only_if(is_reducible(x), select(x.abs() < T::epsilon(), T::one(), ratio.value()))
}
