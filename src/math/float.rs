//! What lets one formula serve both precisions.

use num_traits::{PrimInt, WrappingAdd, WrappingSub};

/// `f32` or `f64`.
pub trait Float: num_traits::Float + Into<f64> + 'static {
    type Bits: PrimInt + WrappingAdd + WrappingSub;

    const IS_DOUBLE: bool;
    /// The number of stored significand bits.
    const FRACTION_BITS: usize;
    /// What is added to the exponent for storage, and also the largest exponent.
    const BIAS: f64;

    /// `x`, rounded to this precision.
    fn of(x: f64) -> Self;
    fn bits(self) -> Self::Bits;
    fn with_bits(bits: Self::Bits) -> Self;
}

macro_rules! impl_float {
    ($float:ty, $bits:ty) => {
        impl Float for $float {
            type Bits = $bits;

            const IS_DOUBLE: bool = <$bits>::BITS == 64;
            const FRACTION_BITS: usize = Self::MANTISSA_DIGITS as usize - 1;
            const BIAS: f64 = (Self::MAX_EXP - 1) as f64;

            #[inline(always)]
            fn of(x: f64) -> Self {
                x as Self
            }

            #[inline(always)]
            fn bits(self) -> $bits {
                self.to_bits()
            }

            #[inline(always)]
            fn with_bits(bits: $bits) -> Self {
                Self::from_bits(bits)
            }
        }
    };
}

impl_float!(f32, u32);
impl_float!(f64, u64);

/// Whichever of two constants is meant for `T`.
#[inline(always)]
pub fn by_precision<T: Float>(single: f64, double: f64) -> T {
    T::of(if T::IS_DOUBLE { double } else { single })
}

/// `a` if `condition` holds and otherwise `b`. Both are computed first, so no branch is needed.
#[inline(always)]
pub fn select<T>(condition: bool, a: T, b: T) -> T {
    if condition { a } else { b }
}

/// `result` where a formula is `valid`. Elsewhere NaN, which asks the kernel for the scalar version.
#[inline(always)]
pub fn only_if<T: Float>(valid: bool, result: T) -> T {
    select(valid, result, T::nan())
}

/// The smaller of `x` and `limit`, keeping NaN.
#[inline(always)]
pub fn at_most<T: Float>(x: T, limit: T) -> T {
    select(x > limit, limit, x)
}

/// `x` limited to `-limit..=limit`, keeping NaN.
#[inline(always)]
pub fn within<T: Float>(x: T, limit: T) -> T {
    at_most(select(x < -limit, -limit, x), limit)
}

/// Adding this to a number of modest size rounds it to an integer, which the sum's low bits then hold.
#[inline(always)]
pub fn rounder<T: Float>() -> T {
    T::of((3u64 << (T::FRACTION_BITS - 1)) as f64)
}

/// A number in twice the working precision: the unevaluated sum of `head` and a smaller `tail`.
#[derive(Clone, Copy)]
pub struct Split<T> {
    pub head: T,
    pub tail: T,
}

impl<T: Float> Split<T> {
    /// The constant `head + tail`.
    #[inline(always)]
    pub fn constant(head: f64, tail: f64) -> Self {
        Self { head: T::of(head), tail: T::of((head - T::of(head).into()) + tail) }
    }

    #[inline(always)]
    pub fn exact(x: T) -> Self {
        // Adding negative zero changes nothing, so the compiler drops the addition.
        Self { head: x, tail: T::neg_zero() }
    }

    /// The exact sum, provided that `larger` is zero or has at least the exponent of `smaller`.
    #[inline(always)]
    pub fn ordered_sum(larger: T, smaller: T) -> Self {
        let head = larger + smaller;
        Self { head, tail: (larger - head) + smaller }
    }

    /// The exact sum.
    #[inline(always)]
    pub fn sum(a: T, b: T) -> Self {
        let head = a + b;
        let from_b = head - a;
        Self { head, tail: (a - (head - from_b)) + (b - from_b) }
    }

    /// The exact product.
    #[inline(always)]
    pub fn product(a: T, b: T) -> Self {
        let head = a * b;
        Self { head, tail: a.mul_add(b, -head) }
    }

    #[inline(always)]
    pub fn select(condition: bool, a: Self, b: Self) -> Self {
        Self { head: select(condition, a.head, b.head), tail: select(condition, a.tail, b.tail) }
    }

    /// Exact if `factor` is a power of two, of either sign.
    #[inline(always)]
    pub fn scaled(self, factor: T) -> Self {
        Self { head: self.head * factor, tail: self.tail * factor }
    }

    #[inline(always)]
    pub fn value(self) -> T {
        self.head + self.tail
    }

    /// The same number with a tail below the head's last bit, as products, quotients and roots need it.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        Self::ordered_sum(self.head, self.tail)
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let Self { head, tail } = Self::product(self.head, other.head);
        Self { head, tail: self.head.mul_add(other.tail, self.tail.mul_add(other.head, tail)) }
    }

    #[inline(always)]
    pub fn over(self, divisor: Self) -> Self {
        let inverse = divisor.head.recip();
        let head = self.head * inverse;
        let residual = (-head).mul_add(divisor.tail, (-head).mul_add(divisor.head, self.head) + self.tail);
        Self { head, tail: residual * inverse }
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let head = self.head.sqrt();
        let residual = (-head).mul_add(head, self.head) + self.tail;
        Self { head, tail: residual / (head + head + T::min_positive_value()) }
    }

    #[inline(always)]
    pub fn plus(self, x: T) -> Self {
        let Self { head, tail } = Self::sum(self.head, x);
        Self { head, tail: tail + self.tail }
    }
}
