//! The few types in which sums and products of entries are taken.

use num_complex::Complex64;

use crate::types::{DType, Element, Kind};

pub(super) trait Number: Element {
    /// What a sum of them is kept in.
    type Sum: Number<Sum = Self::Sum>;

    fn widen(self) -> Self::Sum;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    #[inline(always)]
    fn add_product(sum: Self::Sum, left: Self, right: Self) -> Self::Sum {
        sum.plus(left.widen().times(right.widen()))
    }
}

/// Floats, which are summed in double precision.
pub(super) trait Inexact:
    Element + std::ops::Add<Output = Self> + std::ops::Mul<Output = Self> + Into<Self::Double>
{
    type Double: Inexact<Double = Self::Double>;
}

impl Inexact for f32 {
    type Double = f64;
}

impl Inexact for f64 {
    type Double = Self;
}

impl Inexact for Complex64 {
    type Double = Self;
}

impl<T: Inexact> Number for T {
    type Sum = T::Double;

    #[inline(always)]
    fn widen(self) -> T::Double {
        self.into()
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }
}

/// A result that is cut down to a narrower or an unsigned type has wrapped around just as it would have there.
impl Number for i64 {
    type Sum = Self;

    #[inline(always)]
    fn widen(self) -> Self {
        self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }
}

/// Work that is written once for every [`Number`].
pub(super) trait InNumbers: Sized {
    type Output;

    fn run<T: Number>(self) -> Self::Output;

    /// Runs in the number that serves for `dtype`.
    fn run_for(self, dtype: DType) -> Self::Output {
        match dtype.kind() {
            Kind::Complex => self.run::<Complex64>(),
            Kind::Float if dtype == DType::DFloat => self.run::<f64>(),
            Kind::Float => self.run::<f32>(),
            _ => self.run::<i64>(),
        }
    }
}
