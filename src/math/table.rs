//! The table of one-argument functions. Adding a function is adding a row.

use std::f64::consts::{LOG2_E, LOG10_E};

use num_complex::Complex64;

use super::composite::*;
use super::elementary::{Platform, Polynomials};
use super::float::Float;
use super::{Kernel, arc, complex, erf, exp, kernel, log, power, scalar, trig};

// These are macros because each formula must be wrapped in a closure that is always inlined: otherwise it
// would be compiled apart from the loop, for the baseline instruction set.

/// A kernel from a formula of plain arithmetic.
macro_rules! plain {
    (|$x:ident| $formula:expr) => {
        |input, out| {
            kernel::plain(
                input,
                out,
                #[inline(always)]
                |$x: T| $formula,
            )
        }
    };
    ($formula:path) => {
        plain!(|x| $formula(x))
    };
}

/// A kernel from a vectorisable formula and the scalar function that backs it.
macro_rules! vector {
    ($formula:expr, $fallback:expr) => {
        |input, out| {
            kernel::vector(
                input,
                out,
                #[inline(always)]
                |x: T| $formula(x),
                $fallback,
            )
        }
    };
}

/// A kernel from a formula that is generic over its elementary functions.
macro_rules! composite {
    ($formula:ident) => {
        vector!($formula::<T, Polynomials>, $formula::<f64, Platform>)
    };
}

/// A kernel from a scalar function.
macro_rules! scalar {
    ($function:path) => {
        |input, out| kernel::scalar(input, out, $function)
    };
}

macro_rules! functions {
    ($($variant:ident, $name:literal, $value:expr, $derivative:expr, $complex:expr;)*) => {
        /// A one-argument function of `NMath`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function {
            $(#[doc = concat!("`NMath.", $name, "`")] $variant,)*
        }

        impl Function {
            /// Every function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of the Ruby method.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The function whose Ruby method is `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|function| function.name() == name)
            }

            pub(super) fn value<T: Float>(self) -> Kernel<T> {
                match self { $(Self::$variant => $value,)* }
            }

            pub(super) fn derivative<T: Float>(self) -> Kernel<T> {
                match self { $(Self::$variant => $derivative,)* }
            }

            pub(super) fn complex(self) -> Option<fn(Complex64) -> Complex64> {
                match self { $(Self::$variant => $complex,)* }
            }
        }
    };
}

functions! {
    // Variant, name, value, derivative, complex version
    Sqrt, "sqrt", plain!(T::sqrt), plain!(sqrt_slope), Some(complex::sqrt);
    Cbrt, "cbrt", vector!(power::cbrt, libm::cbrt), scalar!(cbrt_slope), Some(complex::cbrt);
    Log, "log", vector!(log::log, f64::ln), plain!(|x| log_slope(x, 1.0)), Some(complex::log);
    Log2, "log2", vector!(log::log2, f64::log2), plain!(|x| log_slope(x, LOG2_E)), Some(complex::log2);
    Log10, "log10", vector!(log::log10, libm::log10), plain!(|x| log_slope(x, LOG10_E)), Some(complex::log10);
    Log1p, "log1p", vector!(log::log1p, f64::ln_1p), plain!(|x| log_slope(x + T::one(), 1.0)), None;
    Exp, "exp", vector!(exp::exp, f64::exp), Self::Exp.value(), Some(complex::exp);
    Exp2, "exp2", vector!(exp::exp2, f64::exp2), scalar!(exp2_slope), Some(complex::exp2);
    Exp10, "exp10", vector!(exp::exp10, scalar::exp10), scalar!(exp10_slope), Some(complex::exp10);
    Expm1, "expm1", vector!(exp::expm1, f64::exp_m1), Self::Exp.value(), None;
    Sin, "sin", vector!(trig::sin, f64::sin), Self::Cos.value(), Some(complex::sin);
    Cos, "cos", vector!(trig::cos, f64::cos), composite!(cos_slope), Some(complex::cos);
    Tan, "tan", vector!(trig::tan, f64::tan), composite!(tan_slope), Some(complex::tan);
    Asin, "asin", vector!(arc::asin, f64::asin), plain!(asin_slope), Some(complex::asin);
    Acos, "acos", vector!(arc::acos, f64::acos), plain!(|x| -asin_slope(x)), Some(complex::acos);
    Atan, "atan", vector!(arc::atan, f64::atan), plain!(atan_slope), Some(complex::atan);
    Sinh, "sinh", vector!(exp::sinh, f64::sinh), Self::Cosh.value(), Some(complex::sinh);
    Cosh, "cosh", vector!(exp::cosh, f64::cosh), Self::Sinh.value(), Some(complex::cosh);
    Tanh, "tanh", vector!(exp::tanh, scalar::tanh), composite!(tanh_slope), Some(complex::tanh);
    Asinh, "asinh", vector!(log::asinh, libm::asinh), plain!(asinh_slope), Some(complex::asinh);
    Acosh, "acosh", vector!(log::acosh, scalar::acosh), plain!(acosh_slope), Some(complex::acosh);
    Atanh, "atanh", vector!(log::atanh, libm::atanh), plain!(atanh_slope), Some(complex::atanh);
    Sinc, "sinc", vector!(trig::sinc, scalar::sinc), composite!(sinc_slope), Some(complex::sinc);
    Erf, "erf", vector!(erf::erf, libm::erf), composite!(erf_slope), None;
    Erfc, "erfc", vector!(erf::erfc, erf::erfc), composite!(erfc_slope), None;
    Lgamma, "lgamma", scalar!(libm::lgamma), scalar!(scalar::digamma), None;
    Sigmoid, "sigmoid", composite!(sigmoid), composite!(sigmoid_slope), None;
    Relu, "relu", plain!(relu), plain!(relu_slope), None;
    Softplus, "softplus", composite!(softplus), Self::Sigmoid.value(), None;
    Softsign, "softsign", plain!(softsign), plain!(softsign_slope), None;
    Gelu, "gelu", composite!(gelu), composite!(gelu_slope), None;
    GeluTanh, "gelu_tanh", composite!(gelu_tanh), composite!(gelu_tanh_slope), None;
    Silu, "silu", composite!(silu), composite!(silu_slope), None;
    Selu, "selu", composite!(selu), composite!(selu_slope), None;
    Gaussian, "gaussian", composite!(gaussian), composite!(gaussian_slope), None;
}
