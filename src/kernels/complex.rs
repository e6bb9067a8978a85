//! Kernels for complex numbers.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use num_complex::{Complex, Complex64};
use num_traits::One;

use super::float::{self, Precision, any_nan, is_near};
use super::lane::Lane;
use super::loops::Io;
use super::{Op, complex_products};
use crate::math::{self, complex};

/// Up to here an integer power is a product, which keeps small results exact.
const LARGEST_MULTIPLIED_POWER: f64 = 64.0;

pub fn run<T: Precision + Lane + math::Real>(op: Op, io: Io) -> bool {
    type C<T> = Complex<T>;
    match op {
        // These act on each part alone.
        Op::Neg | Op::Sign | Op::Floor | Op::Ceil | Op::Round | Op::Trunc | Op::Rint => {
            float::run::<T>(op, io)
        }
        Op::Add | Op::Sub if io.a.len() == io.b.len() => float::run::<T>(op, io),

        Op::Add => io.zip(|x: C<T>, y: C<T>| x + y),
        Op::Sub => io.zip(|x: C<T>, y: C<T>| x - y),
        Op::Mul => complex_products::multiply::<T>(io),
        Op::Div => divide::<T>(io),
        Op::Reciprocal => divide::<T>(Io { a: bytes_of(&C::<T>::one()), b: io.a, out: io.out }),
        Op::Pow => io.zip_each(|x, y| narrow::<T>(power(widen::<T>(x), widen(y)))),
        Op::Square => complex_products::multiply::<T>(Io { b: io.a, ..io }),
        Op::Abs => io.map_slice(T::magnitudes),
        Op::AbsSquared => io.map(|x: C<T>| x.norm_sqr()),
        Op::CopySign => io.zip_each(|x: C<T>, y: C<T>| C::new(x.re.copysign(y.re), x.im.copysign(y.im))),
        Op::NanTo => io.zip_each(|x: C<T>, y: C<T>| if has_nan(x) { y } else { x }),

        Op::Conj => io.map_each(|x: C<T>| x.conj()),
        Op::Im => io.map_each(|x: C<T>| C::new(-x.im, x.re)),
        Op::Real => io.map_each(|x: C<T>| x.re),
        Op::Imag => io.map_each(|x: C<T>| x.im),
        Op::Arg => io.map_each(|x: C<T>| x.arg()),

        Op::Eq => io.zip_each(|x: C<T>, y: C<T>| u8::from(x == y)),
        Op::Ne => io.zip_each(|x: C<T>, y: C<T>| u8::from(x != y)),
        Op::NearlyEq => {
            io.zip_each(|x: C<T>, y| u8::from(x == y || is_near((x - y).norm(), x.norm(), y.norm())))
        }
        Op::IsNan => io.map_each(|x: C<T>| u8::from(has_nan(x))),
        Op::IsInf => io.map_each(|x: C<T>| u8::from(x.re.is_infinite() || x.im.is_infinite())),
        Op::IsPosInf => io.map_each(|x: C<T>| u8::from(x.re == T::infinity() || x.im == T::infinity())),
        Op::IsNegInf => io.map_each(|x: C<T>| u8::from(x.re == -T::infinity() || x.im == -T::infinity())),
        Op::IsFinite => io.map_each(|x: C<T>| u8::from(x.re.is_finite() && x.im.is_finite())),

        Op::Math(function) => complex::function(function)
            .is_some_and(|function| io.map_each(|x| narrow::<T>(function(widen::<T>(x))))),
        _ => false,
    }
}

fn divide<T: Precision>(Io { a, b, out }: Io) -> bool {
    Io { a, b, out }.zip(
        #[inline(always)]
        |x, y| narrow::<T>(complex::divide_moderate(widen::<T>(x), widen(y))),
    );
    let (a, b, out): (&[_], &[_], &mut [Complex<T>]) = (cast_slice(a), cast_slice(b), cast_slice_mut(out));
    if !any_nan(cast_slice::<_, T>(out)) {
        return true;
    }
    for (index, quotient) in out.iter_mut().enumerate().filter(|(_, quotient)| quotient.re.is_nan()) {
        let [x, y] = [a, b].map(|operand| widen::<T>(operand[index.min(operand.len() - 1)]));
        *quotient = narrow(complex::divide(x, y));
    }
    true
}

fn power(base: Complex64, exponent: Complex64) -> Complex64 {
    if exponent.im != 0.0 || exponent.re.fract() != 0.0 || exponent.re.abs() > LARGEST_MULTIPLIED_POWER {
        return complex::pow(base, exponent);
    }
    let count = exponent.re.abs() as u32;
    match base.powu(count) {
        product if exponent.re >= 0.0 => product,
        product if product.is_finite() => complex::divide(Complex64::ONE, product),
        // The reciprocal of what has overflowed may still be a subnormal number.
        _ => complex::divide(Complex64::ONE, base).powu(count),
    }
}

fn has_nan<T: Precision>(value: Complex<T>) -> bool {
    value.re.is_nan() || value.im.is_nan()
}

#[inline(always)]
fn widen<T: Precision>(value: Complex<T>) -> Complex64 {
    Complex::new(value.re.as_(), value.im.as_())
}

#[inline(always)]
fn narrow<T: Precision>(value: Complex64) -> Complex<T> {
    Complex::new(T::narrow(value.re), T::narrow(value.im))
}
