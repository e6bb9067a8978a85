//! Kernels for single and double precision.

use bytemuck::Pod;
use num_traits::{AsPrimitive, Float};

use super::Op;
use super::loops::Io;
use crate::{math, simd};

pub trait Precision: Pod + Float + AsPrimitive<f64> {
    fn narrow(value: f64) -> Self;
    fn rint(self) -> Self;
    fn next_after(self, towards: Self) -> Self;
}

impl Precision for f32 {
    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn rint(self) -> Self {
        self.round_ties_even()
    }

    fn next_after(self, towards: Self) -> Self {
        libm::nextafterf(self, towards)
    }
}

impl Precision for f64 {
    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn rint(self) -> Self {
        self.round_ties_even()
    }

    fn next_after(self, towards: Self) -> Self {
        libm::nextafter(self, towards)
    }
}

pub fn run<T: Precision + math::Real>(op: Op, io: Io) -> bool {
    match op {
        Op::Add => io.zip(|x: T, y: T| x + y),
        Op::Sub => io.zip(|x: T, y: T| x - y),
        Op::Mul => io.zip(|x: T, y: T| x * y),
        Op::Div => io.zip(|x: T, y: T| x / y),
        Op::Mod => io.zip_slices(<T as math::Real>::remainder),
        Op::FloorDiv => io.zip_slices(<T as math::Real>::floor_div),
        Op::FloorMod => io.zip_slices(<T as math::Real>::floor_mod),
        Op::Neg => io.map(|x: T| -x),
        Op::Abs => io.map(<T as Float>::abs),
        Op::Square | Op::AbsSquared => io.map(|x: T| x * x),
        Op::Sign => io.map(sign::<T>),
        Op::Reciprocal => io.map(<T as Float>::recip),
        Op::CopySign => io.zip(<T as Float>::copysign),
        Op::NextAfter => io.zip_each(T::next_after),

        Op::Min => io.zip(|x: T, y: T| if y < x || x.is_nan() { y } else { x }),
        Op::Max => io.zip(|x: T, y: T| if y > x || x.is_nan() { y } else { x }),
        Op::MinOrNan => io.zip(|x: T, y: T| if y < x || y.is_nan() { y } else { x }),
        Op::MaxOrNan => io.zip(|x: T, y: T| if y > x || y.is_nan() { y } else { x }),
        Op::AtLeast => io.zip(|x: T, low: T| if x < low { low } else { x }),
        Op::AtMost => io.zip(|x: T, high: T| if x > high { high } else { x }),
        Op::NanTo => io.zip(|x: T, y: T| if x.is_nan() { y } else { x }),

        Op::Floor => io.map(<T as Float>::floor),
        Op::Ceil => io.map(<T as Float>::ceil),
        Op::Round => io.map(<T as Float>::round),
        Op::Trunc => io.map(<T as Float>::trunc),
        Op::Rint => io.map(<T as Precision>::rint),
        Op::Fraction => io.map(|x: T| if x.is_infinite() { T::zero() } else { x - x.trunc() }.copysign(x)),
        Op::Mantissa => io.map_each(|x: T| T::narrow(libm::frexp(x.as_()).0)),
        Op::Exponent => io.map_each(|x: T| libm::frexp(x.as_()).1),
        Op::Ldexp => io.zip_each(|x: T, y: T| T::narrow(libm::ldexp(x.as_(), y.as_() as i32))),

        Op::Eq => io.zip(|x: T, y: T| u8::from(x == y)),
        Op::Ne => io.zip(|x: T, y: T| u8::from(x != y)),
        Op::Lt => io.zip(|x: T, y: T| u8::from(x < y)),
        Op::Le => io.zip(|x: T, y: T| u8::from(x <= y)),
        Op::NearlyEq => io.zip(|x: T, y: T| u8::from(x == y || is_near((x - y).abs(), x.abs(), y.abs()))),
        Op::IsNan => io.map(|x: T| u8::from(x.is_nan())),
        Op::IsInf => io.map(|x: T| u8::from(x.is_infinite())),
        Op::IsPosInf => io.map(|x: T| u8::from(x == T::infinity())),
        Op::IsNegInf => io.map(|x: T| u8::from(x == T::neg_infinity())),
        Op::IsFinite => io.map(|x: T| u8::from(x.is_finite())),
        Op::SignBit => io.map(|x: T| u8::from(x.is_sign_negative())),

        Op::Complex => io.zip_each(|re: T, im: T| [re, im]),
        Op::Math(function) => io.map_slice(T::function(function)),
        Op::Derivative(function) => io.map_slice(T::derivative(function)),
        Op::Pow => io.zip_slices(<T as math::Real>::pow),
        Op::Atan2 => io.zip_slices(<T as math::Real>::atan2),
        Op::Hypot => io.zip_slices(<T as math::Real>::hypot),
        Op::LogAddExp => io.zip_slices(<T as math::Real>::logaddexp),
        _ => false,
    }
}

#[inline(always)]
fn sign<T: Float>(x: T) -> T {
    if x.is_zero() { T::zero() } else { x.signum() }
}

/// Whether a finite distance is within a few roundings of numbers of these two sizes.
#[inline(always)]
pub fn is_near<T: Float>(distance: T, first: T, second: T) -> bool {
    let tolerance = T::epsilon() + T::epsilon();
    distance.is_finite() && distance <= first * tolerance + second * tolerance
}

pub fn any_nan<T: Float>(values: &[T]) -> bool {
    simd::vectorized(
        #[inline(always)]
        || values.iter().fold(false, |any, value| any | value.is_nan()),
    )
}
