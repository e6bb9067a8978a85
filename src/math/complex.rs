//! Complex functions with C99's principal values. The sign of a zero picks the side of a branch cut.
//!
//! The inverse functions follow Kahan, "Branch Cuts for Complex Elementary Functions" (1987).

use std::f64::consts::{FRAC_PI_2, LN_2, LN_10, LOG2_E, LOG10_E};

use super::Function;
use super::float::{Split, only_if, select};

type C = num_complex::Complex<f64>;

/// Beyond this magnitude, one is negligible beside a square.
const LARGE: f64 = 1e9;
/// `exp` is finite up to here.
const EXP_LIMIT: f64 = 709.0;

/// The complex version of `function`, if it has one.
pub fn function(function: Function) -> Option<fn(C) -> C> {
    function.complex()
}

/// `a / b`, without overflow or underflow in the intermediate products.
pub fn divide(a: C, b: C) -> C {
    if are_moderate(a, b) { smith_quotient(a, b) } else { extreme_quotient(a, b) }
}

/// [`divide`] with no branch, which gives NaN for extreme operands.
#[inline(always)]
pub fn divide_moderate(a: C, b: C) -> C {
    let quotient = smith_quotient(a, b);
    C::new(only_if(are_moderate(a, b), quotient.re), quotient.im)
}

#[inline(always)]
fn are_moderate(a: C, b: C) -> bool {
    let is_moderate = |z: C| (1e-150..1e150).contains(&(z.re.abs() + z.im.abs()));
    is_moderate(a) & is_moderate(b)
}

/// Smith's method, which is exact for a real or imaginary divisor whenever real division is.
#[inline(always)]
fn smith_quotient(a: C, b: C) -> C {
    let is_flat = b.re.abs() >= b.im.abs();
    let turned = |z: C| C::new(select(is_flat, z.re, z.im), select(is_flat, z.im, -z.re));
    let (a, b) = (turned(a), turned(b));
    let ratio = b.im / b.re;
    C::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
}

fn extreme_quotient(a: C, b: C) -> C {
    if b == C::ZERO {
        return a / 0.0;
    }
    if is_infinite(b) && a.is_finite() {
        let direction = |x: f64| f64::from(u8::from(x.is_infinite())).copysign(x);
        return (a * 0.25) * C::new(direction(b.re), -direction(b.im)) * 0.0;
    }
    if b.im == 0.0 {
        return a / b.re;
    }
    let ((a, a_exponent), (b, b_exponent)) = (normalize(a), normalize(b));
    scale(smith_quotient(a, b), a_exponent - b_exponent)
}

/// `base` to the power `exponent`. Small whole powers are multiplied out, which keeps exact results exact.
pub fn pow(base: C, exponent: C) -> C {
    if exponent == C::ZERO {
        return C::ONE;
    }
    if base == C::ZERO && exponent.re > 0.0 {
        return C::ZERO;
    }
    if exponent.im != 0.0 {
        return exp(exponent * log(base));
    }
    let power = exponent.re;
    if power == 0.5 {
        return sqrt(base);
    }
    if power.fract() == 0.0 && power.abs() <= 100.0 {
        let product = base.powu(power.abs() as u32);
        if product.l1_norm().is_normal() {
            return if power < 0.0 { divide(C::ONE, product) } else { product };
        }
    }
    let (length, angle) = (base.norm().powf(power), base.arg() * power);
    if length.is_normal() { polar(length, angle) } else { exp(C::new(log(base).re * power, angle)) }
}

pub(super) fn sqrt(z: C) -> C {
    if z.im.is_infinite() {
        return C::new(f64::INFINITY, z.im);
    }
    if z == C::ZERO {
        return C::new(0.0, z.im);
    }
    let shift = rescaling(z);
    let scaled = scale(z, shift);
    let length = if z.re.is_infinite() { f64::INFINITY } else { scaled.norm() };
    let major = libm::scalbn((0.5 * (scaled.re.abs() + length)).sqrt(), -shift / 2);
    let minor = z.im.abs() / (2.0 * major);
    if z.re >= 0.0 { C::new(major, minor.copysign(z.im)) } else { C::new(minor, major.copysign(z.im)) }
}

pub(super) fn cbrt(z: C) -> C {
    polar(2.0 * libm::cbrt((z * 0.125).norm()), z.arg() / 3.0)
}

pub(super) fn log(z: C) -> C {
    let shift = rescaling(z);
    let length = scale(z, shift).norm();
    let re = if (0.7..1.5).contains(&length) {
        0.5 * square_length_minus_one(z).ln_1p()
    } else {
        length.ln() - f64::from(shift) * LN_2
    };
    C::new(re, z.arg())
}

pub(super) fn log2(z: C) -> C {
    let natural = log(z);
    C::new(if z.im == 0.0 { z.re.abs().log2() } else { natural.re * LOG2_E }, natural.im * LOG2_E)
}

pub(super) fn log10(z: C) -> C {
    let natural = log(z);
    C::new(if z.im == 0.0 { z.re.abs().log10() } else { natural.re * LOG10_E }, natural.im * LOG10_E)
}

pub(super) fn exp(z: C) -> C {
    exponential(f64::exp, z.re, z.im)
}

pub(super) fn exp2(z: C) -> C {
    exponential(f64::exp2, z.re, z.im * LN_2)
}

pub(super) fn exp10(z: C) -> C {
    exponential(super::scalar::exp10, z.re, z.im * LN_10)
}

/// The number of length `power(x)` at `angle`, whose parts may be finite although that length is not.
fn exponential(power: fn(f64) -> f64, x: f64, angle: f64) -> C {
    if x.is_infinite() && !angle.is_finite() {
        return if x < 0.0 { C::ZERO } else { C::new(x, f64::NAN) };
    }
    let length = power(x);
    if length.is_finite() || angle == 0.0 {
        return polar(length, angle);
    }
    let root = power(0.25 * x);
    polar(root, angle) * root * root * root
}

pub(super) fn sinh(z: C) -> C {
    if z.re.abs() > EXP_LIMIT {
        let half = half_exp(z);
        return C::new(half.re * z.re.signum(), half.im);
    }
    let (sin, cos) = z.im.sin_cos();
    C::new(product(z.re.sinh(), cos), product(sin, z.re.cosh()))
}

pub(super) fn cosh(z: C) -> C {
    if z.re.abs() > EXP_LIMIT {
        let half = half_exp(z);
        return C::new(half.re, half.im * z.re.signum());
    }
    let (sin, cos) = z.im.sin_cos();
    C::new(z.re.cosh() * cos, product(z.re.sinh(), sin))
}

/// `exp(|re| + i im) / 2`, which `sinh` and `cosh` equal up to signs far from the imaginary axis.
fn half_exp(z: C) -> C {
    let x = z.re.abs();
    if x.is_infinite() || x > 2.0 * EXP_LIMIT {
        return exp(C::new(x, z.im));
    }
    let root = (0.5 * x).exp();
    polar(0.5 * root, z.im) * root
}

pub(super) fn tanh(z: C) -> C {
    if z.re.is_infinite() && !z.im.is_finite() {
        return C::new(z.re.signum(), 0.0);
    }
    if z.re == 0.0 {
        return C::new(z.re, z.im.tan());
    }
    if z.im == 0.0 {
        return C::new(z.re.tanh(), z.im);
    }
    let (sin, cos) = z.im.sin_cos();
    if z.re.abs() > 22.0 && z.im.is_finite() {
        return C::new(z.re.signum(), 4.0 * sin * cos * (-2.0 * z.re.abs()).exp());
    }
    let sinh = z.re.sinh();
    C::new(sinh * z.re.cosh(), sin * cos) / (sinh * sinh + cos * cos)
}

pub(super) fn sin(z: C) -> C {
    over_i(sinh(times_i(z)))
}

pub(super) fn cos(z: C) -> C {
    cosh(times_i(z))
}

pub(super) fn tan(z: C) -> C {
    over_i(tanh(times_i(z)))
}

pub(super) fn sinc(z: C) -> C {
    if z == C::ZERO { C::ONE } else { divide(sin(z), z) }
}

pub(super) fn asin(z: C) -> C {
    let (re, im) = if is_large(z) {
        (z.re.atan2(z.im.abs()), log(z).re + LN_2)
    } else {
        let (below, above) = roots_beside_one(z);
        let cosine = below.re * above.re - below.im * above.im;
        (z.re.atan2(cosine), libm::asinh(below.re * above.im - below.im * above.re))
    };
    C::new(if z.re == 0.0 { z.re } else { re }, im.copysign(z.im))
}

pub(super) fn acos(z: C) -> C {
    let (re, im) = if is_large(z) {
        (z.arg().abs(), log(z).re + LN_2)
    } else {
        let (below, above) = roots_beside_one(z);
        (2.0 * below.re.atan2(above.re), libm::asinh(above.re * below.im - above.im * below.re))
    };
    C::new(if z.re == 0.0 { FRAC_PI_2 } else { re }, im.copysign(-z.im))
}

/// `sqrt(1 - z)` and `sqrt(1 + z)`, keeping the sign of a zero imaginary part.
fn roots_beside_one(z: C) -> (C, C) {
    (sqrt(C::new(1.0 - z.re, -z.im)), sqrt(C::new(1.0 + z.re, z.im)))
}

pub(super) fn atan(z: C) -> C {
    over_i(atanh(times_i(z)))
}

pub(super) fn asinh(z: C) -> C {
    times_i(asin(over_i(z)))
}

pub(super) fn acosh(z: C) -> C {
    let angle = acos(z);
    C::new(angle.im.abs(), angle.re.copysign(z.im))
}

pub(super) fn atanh(z: C) -> C {
    let (x, y) = (z.re.abs(), z.im.abs());
    let (re, im) = if is_large(z) {
        let im = if y.is_nan() || (x.is_nan() && y.is_finite()) { f64::NAN } else { FRAC_PI_2 };
        let inverse = divide(C::ONE, C::new(x, y));
        (inverse.re, im + inverse.im)
    } else {
        let re = if x == 1.0 && y < 1.0 / LARGE {
            0.5 * (LN_2 - y.ln())
        } else {
            0.25 * product(4.0 * x, 1.0 / ((1.0 - x).powi(2) + y * y)).ln_1p()
        };
        (re, 0.5 * (2.0 * y).atan2(0.0 - square_length_minus_one(z)))
    };
    C::new(re.copysign(z.re), im.copysign(z.im))
}

/// `|z|² - 1`, with the squares' rounding errors put back, as they are all that is left near the circle.
fn square_length_minus_one(z: C) -> f64 {
    let (re, im) = (Split::product(z.re, z.re), Split::product(z.im, z.im));
    let squares = Split::sum(re.head, im.head);
    Split::sum(re.tail, im.tail).plus(squares.tail).plus(squares.head - 1.0).value()
}

fn polar(length: f64, angle: f64) -> C {
    let (sin, cos) = angle.sin_cos();
    C::new(length * cos, product(sin, length))
}

/// `a * b`, where a zero factor wins over infinity and NaN.
fn product(a: f64, b: f64) -> f64 {
    match a * b {
        result if result.is_nan() && a == 0.0 => a,
        result if result.is_nan() && b == 0.0 => b,
        result => result,
    }
}

/// An even power of two that moves `z` away from overflow and the subnormal numbers.
fn rescaling(z: C) -> i32 {
    match z.l1_norm() {
        size if size > 1e300 => -4,
        size if size < 1e-300 => 108,
        _ => 0,
    }
}

/// `z` as a number near one and a power of two.
fn normalize(z: C) -> (C, i32) {
    let (_, exponent) = libm::frexp(z.re.abs().max(z.im.abs()));
    (scale(z, -exponent), exponent)
}

fn scale(z: C, exponent: i32) -> C {
    if exponent == 0 { z } else { C::new(libm::scalbn(z.re, exponent), libm::scalbn(z.im, exponent)) }
}

fn is_large(z: C) -> bool {
    z.re.abs() > LARGE || z.im.abs() > LARGE
}

/// In C99 one infinite part makes a number infinite, even beside NaN.
fn is_infinite(z: C) -> bool {
    z.re.is_infinite() || z.im.is_infinite()
}

fn times_i(z: C) -> C {
    C::new(-z.im, z.re)
}

fn over_i(z: C) -> C {
    C::new(z.im, -z.re)
}
