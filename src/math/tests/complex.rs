use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI};

use num_complex::Complex64 as C;

use crate::math::Function::{self, *};
use crate::math::complex::{divide, function, pow};

fn at(name: Function, z: C) -> C {
    function(name).expect("a complex function")(z)
}

/// Each part is judged against its own size, and zeros by their signs.
#[track_caller]
fn assert_parts(got: C, re: f64, im: f64) {
    let close = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a / b - 1.0).abs() < 1e-15;
    assert!(close(got.re, re) && close(got.im, im), "{got:?} is not {re:e}, {im:e}");
}

#[test]
fn ordinary_values_match_the_textbook_formulas() {
    type Formula = fn(C) -> C;
    #[rustfmt::skip]
    let formulas: [(Function, Formula); 21] = [
        (Sqrt, C::sqrt), (Cbrt, C::cbrt), (Log, C::ln), (Log2, C::log2), (Log10, C::log10), (Exp, C::exp),
        (Exp2, C::exp2), (Exp10, |z| z.expf(10.0)), (Sin, C::sin), (Cos, C::cos), (Tan, C::tan),
        (Asin, C::asin), (Acos, C::acos), (Atan, C::atan), (Sinh, C::sinh), (Cosh, C::cosh), (Tanh, C::tanh),
        (Asinh, C::asinh), (Acosh, C::acosh), (Atanh, C::atanh), (Sinc, |z| z.sin() / z),
    ];
    assert_eq!(Function::ALL.iter().filter_map(|&name| function(name)).count(), formulas.len());
    let parts = [-3.5, -1.0, -0.3, 0.1, 0.9, 2.0];
    for z in parts.into_iter().flat_map(|re| parts.map(|im| C::new(re, im))) {
        for (name, formula) in formulas {
            assert!((at(name, z) / formula(z) - 1.0).norm() < 1e-13, "{name:?}({z})");
        }
        for w in [C::new(3.0, 0.0), C::new(-2.0, 0.0), C::new(0.5, 0.0), C::new(1.7, 0.0), C::new(0.2, -2.0)]
        {
            assert!((pow(z, w) / z.powc(w) - 1.0).norm() < 1e-13, "{z} ** {w}");
            assert!((divide(z, w) * w / z - 1.0).norm() < 1e-15, "{z} / {w}");
        }
    }
}

#[test]
fn signed_zeros_pick_the_side_of_a_cut() {
    let (acosh_2, atanh_half) = (2f64.acosh(), 0.5f64.atanh());
    for side in [1.0, -1.0] {
        let (real, imaginary) = (|x| C::new(x, 0.0 * side), |y| C::new(0.0 * side, y));
        assert_parts(at(Sqrt, real(-4.0)), 0.0, 2.0 * side);
        assert_parts(at(Log, real(-1.0)), 0.0, PI * side);
        assert_parts(at(Asin, real(2.0)), FRAC_PI_2, acosh_2 * side);
        assert_parts(at(Acos, real(-2.0)), PI, -acosh_2 * side);
        assert_parts(at(Acosh, real(-2.0)), acosh_2, PI * side);
        assert_parts(at(Atanh, real(2.0)), atanh_half, FRAC_PI_2 * side);
        assert_parts(at(Asinh, imaginary(2.0)), acosh_2 * side, FRAC_PI_2);
        assert_parts(at(Atan, imaginary(2.0)), FRAC_PI_2 * side, atanh_half);
    }
}

#[test]
fn extreme_arguments_neither_overflow_nor_cancel() {
    let huge = C::new(f64::MAX, f64::MAX);
    assert_parts(at(Log, huge), f64::MAX.ln() + LN_2 / 2.0, FRAC_PI_4);
    assert_parts(at(Acosh, huge), f64::MAX.ln() + 1.5 * LN_2, FRAC_PI_4);
    assert_parts(at(Sqrt, C::new(0.0, f64::MAX)), (f64::MAX / 2.0).sqrt(), (f64::MAX / 2.0).sqrt());
    assert_parts(at(Log, C::new(1.0, 1e-20)), 5e-41, 1e-20);
    assert_parts(at(Tanh, C::new(1000.0, 1.0)), 1.0, 0.0);
    assert_parts(at(Exp, C::new(f64::INFINITY, 0.0)), f64::INFINITY, 0.0);
    assert!(at(Exp, C::new(710.0, FRAC_PI_4)).is_finite() && at(Cosh, C::new(-710.5, 1.0)).is_finite());
    for name in [Sin, Tan, Asin, Atan, Sinh, Tanh, Asinh, Atanh] {
        assert_parts(at(name, C::new(1e-30, -2e-30)), 1e-30, -2e-30);
    }
}

#[test]
fn division_is_scaled() {
    for size in [f64::MAX / 4.0, 1.0, 5e-324] {
        assert_parts(divide(C::new(3.0, 4.0) * size, C::new(1.0, 2.0) * size), 2.2, -0.4);
    }
    assert_parts(divide(C::new(1.0, -1.0), C::ZERO), f64::INFINITY, f64::NEG_INFINITY);
    assert_eq!(divide(C::ONE, C::new(f64::INFINITY, f64::NAN)), C::ZERO);
}

#[test]
fn whole_powers_are_exact() {
    assert_eq!(pow(C::I, C::from(2.0)), -C::ONE);
    assert_eq!(pow(C::new(1.0, 1.0), C::from(-2.0)), C::new(0.0, -0.5));
    assert_eq!([pow(C::ZERO, C::ZERO), pow(C::ZERO, C::from(2.5))], [C::ONE, C::ZERO]);
}
