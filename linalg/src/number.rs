//! The two kinds of element.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::Pod;
use faer::c64;
use faer::traits::ComplexField;

pub trait Number:
    ComplexField<Real = f64>
    + Pod
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    const ZERO: Self;
    const ONE: Self;

    fn to_complex(self) -> c64;

    fn conjugate(self) -> Self;

    fn magnitude(self) -> f64;

    fn root(self) -> Self;

    fn exponential(self) -> Self;

    /// The quotient, which overflows or vanishes only if it must.
    fn over(self, divisor: Self) -> Self;

    fn real_part(self) -> f64 {
        self.to_complex().re
    }

    /// Within a factor of √2 of the magnitude, and much cheaper.
    fn rough_magnitude(self) -> f64;

    /// The number of magnitude 1 in the same direction, or 1 for zero.
    fn phase(self) -> Self;
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn to_complex(self) -> c64 {
        self.into()
    }

    fn conjugate(self) -> Self {
        self
    }

    fn magnitude(self) -> f64 {
        self.abs()
    }

    fn root(self) -> Self {
        self.sqrt()
    }

    fn exponential(self) -> Self {
        self.exp()
    }

    fn over(self, divisor: Self) -> Self {
        self / divisor
    }

    fn rough_magnitude(self) -> f64 {
        self.abs()
    }

    fn phase(self) -> Self {
        if self == 0.0 { 1.0 } else { self.signum() }
    }
}

impl Number for c64 {
    const ZERO: Self = Self::new(0.0, 0.0);
    const ONE: Self = Self::new(1.0, 0.0);

    fn to_complex(self) -> c64 {
        self
    }

    fn conjugate(self) -> Self {
        self.conj()
    }

    fn magnitude(self) -> f64 {
        self.norm()
    }

    fn root(self) -> Self {
        self.sqrt()
    }

    fn exponential(self) -> Self {
        self.exp()
    }

    fn over(self, divisor: Self) -> Self {
        let scale = divisor.re.abs().max(divisor.im.abs());
        (self / scale) / (divisor / scale)
    }

    fn rough_magnitude(self) -> f64 {
        self.l1_norm()
    }

    fn phase(self) -> Self {
        if self == Self::ZERO { Self::ONE } else { self / self.norm() }
    }
}

/// Takes `factor` times `source` from `target`.
#[inline(always)]
pub fn subtract_multiple<T: Number>(target: &mut [T], source: &[T], factor: T) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target -= source * factor;
    }
}

/// The position of the first of the largest numbers.
#[inline(always)]
pub fn largest<T: Number>(numbers: &[T]) -> usize {
    // Magnitudes are in the order of their bits, and the greatest integer can be found with vectors.
    let rank = |number: &T| number.rough_magnitude().to_bits();
    let greatest = numbers.iter().map(rank).max();
    numbers.iter().position(|number| Some(rank(number)) == greatest).unwrap_or(0)
}

/// Runs `work`, and all that is inlined into it, with the widest vectors that the processor has.
#[inline(always)]
pub fn vectorised(work: impl FnOnce()) {
    faer::traits::pulp::Arch::new().dispatch(work);
}
