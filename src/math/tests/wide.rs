//! Slow reference arithmetic of about 100 bits, from textbook series that share nothing with the kernels.

use std::f64::consts;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The sum of two doubles, the second below the last bit of the first.
#[derive(Clone, Copy, Debug)]
pub struct Wide(pub f64, pub f64);

pub const ONE: Wide = Wide(1.0, 0.0);
pub const PI: Wide = Wide(consts::PI, 1.2246467991473532e-16);
pub const LN_2: Wide = Wide(consts::LN_2, 2.3190468138462996e-17);

impl From<f64> for Wide {
    fn from(x: f64) -> Self {
        Self(x, 0.0)
    }
}

fn exact_sum(a: f64, b: f64) -> Wide {
    let (larger, smaller) = if a.abs() > b.abs() { (a, b) } else { (b, a) };
    Wide(a + b, smaller - ((a + b) - larger))
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl<R: Into<Wide>> Add<R> for Wide {
    type Output = Self;

    fn add(self, other: R) -> Self {
        let other = other.into();
        let high = exact_sum(self.0, other.0);
        exact_sum(high.0, high.1 + (self.1 + other.1))
    }
}

impl<R: Into<Wide>> Sub<R> for Wide {
    type Output = Self;

    fn sub(self, other: R) -> Self {
        self + -other.into()
    }
}

impl<R: Into<Wide>> Mul<R> for Wide {
    type Output = Self;

    fn mul(self, other: R) -> Self {
        let other = other.into();
        let high = self.0 * other.0;
        exact_sum(high, self.0.mul_add(other.0, -high) + (self.0 * other.1 + self.1 * other.0))
    }
}

impl<R: Into<Wide>> Div<R> for Wide {
    type Output = Self;

    fn div(self, other: R) -> Self {
        let other = other.into();
        let high = self.0 / other.0;
        exact_sum(high, (self - other * high).0 / other.0)
    }
}

/// The sum of the series that starts with `first` and whose `k`th term is `ratio(k)` times the one before.
fn series(first: Wide, ratio: impl Fn(f64) -> Wide) -> Wide {
    let (mut sum, mut term, mut k) = (first, first, 1.0);
    while term.0.abs() > 1e-33 * sum.0.abs() {
        term = term * ratio(k);
        sum = sum + term;
        k += 1.0;
    }
    sum
}

impl Wide {
    pub fn abs(self) -> Self {
        self * self.0.signum()
    }

    fn scale(self, exponent: i32) -> Self {
        Self(libm::scalbn(self.0, exponent), libm::scalbn(self.1, exponent))
    }

    pub fn sqrt(self) -> Self {
        let rough = self.0.sqrt();
        (self / rough + rough) * 0.5
    }

    pub fn exp(self) -> Self {
        let n = (self.0 / LN_2.0).round().clamp(-2000.0, 2000.0);
        if n.abs() == 2000.0 {
            return n.exp().into();
        }
        let rest = self - LN_2 * n;
        series(ONE, |k| rest / k).scale(n as i32)
    }

    pub fn expm1(self) -> Self {
        if self.0.abs() < 0.5 { series(self, |k| self / (k + 1.0)) } else { self.exp() - 1.0 }
    }

    pub fn log(self) -> Self {
        let n = self.0.log2().round();
        (self.scale(-n as i32) - 1.0).log_near_one() + LN_2 * n
    }

    pub fn log1p(self) -> Self {
        if self.0.abs() < 0.5 { self.log_near_one() } else { (self + 1.0).log() }
    }

    /// `log(1 + self)`, by one Newton step from the platform's value.
    fn log_near_one(self) -> Self {
        let rough = Self::from(self.0.ln_1p());
        rough - (rough.expm1() - self) / (self + 1.0)
    }

    pub fn sin(self) -> Self {
        // The platform reduces huge arguments exactly, and only there is its last half ULP borrowed.
        if self.0.abs() > 1e6 {
            return self.0.sin().into();
        }
        let turns = (self.0 / PI.0).round();
        let rest = (self - PI * turns) * if turns % 2.0 == 0.0 { 1.0 } else { -1.0 };
        series(rest, |k| -rest * rest / (2.0 * k * (2.0 * k + 1.0)))
    }

    pub fn cos(self) -> Self {
        if self.0.abs() > 9e5 { self.0.cos().into() } else { (PI * 0.5 - self).sin() }
    }

    pub fn atan2(self, x: Self) -> Self {
        let rough = Self::from(self.0.atan2(x.0));
        let (sin, cos) = (rough.sin(), rough.cos());
        rough + (self * cos - x * sin) / (x * cos + self * sin)
    }

    /// Stirling's series, so far to the right that five terms are enough.
    pub fn lgamma(self) -> Self {
        const SHIFT: i32 = 200;
        // At the roots, the terms would leave their rounding errors.
        if self.1 == 0.0 && [1.0, 2.0].contains(&self.0) {
            return 0.0.into();
        }
        let far = self + f64::from(SHIFT);
        let series = [1188.0, -1680.0, 1260.0, -360.0, 12.0]
            .iter()
            .fold(Self::from(0.0), |sum, &divisor| sum / far / far + ONE / divisor);
        let stirling = (far - 0.5) * far.log() - far + (PI * 2.0).log() * 0.5 + series / far;
        (0..SHIFT).fold(stirling, |sum, k| sum - (self + f64::from(k)).abs().log())
    }

    pub fn erf(self) -> Self {
        if self.0.abs() > 4.0 {
            return (ONE - self.abs().erfc()) * self.0.signum();
        }
        let square = self * self;
        series(self * 2.0, |k| square / (k + 0.5)) * (-square).exp() / PI.sqrt()
    }

    pub fn erfc(self) -> Self {
        if self.0 <= 4.0 {
            return ONE - self.erf();
        }
        let fraction = (1..60).rev().fold(self, |rest, k| self + ONE * (0.5 * f64::from(k)) / rest);
        (-self * self).exp() / PI.sqrt() / fraction
    }
}
