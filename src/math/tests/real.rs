use super::wide::{LN_2, ONE, PI, Wide};
use crate::math::Function::{self, *};
use crate::math::float::Float;
use crate::math::{Kernel, Real};
use crate::random::Generator;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// The mathematical definition of each function.
fn reference(function: Function, x: Wide) -> Wide {
    let ln_10 = (ONE * 10.0).log();
    let (sign, size) = (x.0.signum(), x.abs());
    let half_exp = |x: Wide| (x - LN_2).exp();
    let sigmoid = || if x.0 < 0.0 { x.exp() / (x.exp() + 1.0) } else { ONE / ((-x).exp() + 1.0) };
    let relu = if x.0 > 0.0 { x } else { 0.0.into() };
    match function {
        Sqrt => x.sqrt(),
        Cbrt => (size.log() / 3.0).exp() * sign,
        Log => x.log(),
        Log2 => x.log() / LN_2,
        Log10 => x.log() / ln_10,
        Log1p => x.log1p(),
        Exp => x.exp(),
        Exp2 => (x * LN_2).exp(),
        Exp10 => (x * ln_10).exp(),
        Expm1 => x.expm1(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan if size.0 > 9e5 => x.0.tan().into(),
        Tan => x.sin() / x.cos(),
        Asin => x.atan2((ONE - x * x).sqrt()),
        Acos => (ONE - x * x).sqrt().atan2(x),
        Atan => x.atan2(ONE),
        Sinh if size.0 < 1.0 => (x.expm1() - (-x).expm1()) * 0.5,
        Sinh => half_exp(x) - half_exp(-x),
        Cosh => half_exp(x) + half_exp(-x),
        Tanh => -(size * -2.0).expm1() / ((size * -2.0).exp() + 1.0) * sign,
        Asinh if size.0 > 1e20 => (size.log() + LN_2) * sign,
        Asinh => (size + x * x / ((x * x + 1.0).sqrt() + 1.0)).log1p() * sign,
        Acosh if x.0 < 1.0 => NAN.into(),
        Acosh => x.log() + (ONE - ONE / x / x).sqrt().log1p(),
        Atanh => (x.log1p() - (-x).log1p()) * 0.5,
        Sinc => x.sin() / x,
        Erf => x.erf(),
        Erfc => x.erfc(),
        Lgamma => x.lgamma(),
        Sigmoid => sigmoid(),
        Relu => relu,
        Softplus => relu + (-size).exp().log1p(),
        Softsign => x / (size + 1.0),
        Gelu => x * 0.5 * (-x / (ONE * 2.0).sqrt()).erfc(),
        GeluTanh => x * reference(Sigmoid, gelu_logit(x)),
        Silu => x * sigmoid(),
        Selu if x.0 > 0.0 => x * 1.0507009873554805,
        Selu => x.expm1() * 1.7580993408473768,
        Gaussian => (-x * x).exp(),
    }
}

fn gelu_logit(x: Wide) -> Wide {
    (x + x * x * x * 44_715.0 / 1e6) * (ONE * 8.0 / PI).sqrt()
}

/// In units of the last place.
fn most_error(function: Function, x: f64) -> f64 {
    match function {
        // Below zero it has two roots between each pair of poles, near which only the absolute error is small.
        Lgamma if x < 0.0 => INFINITY,
        // The left tail magnifies the rounding of the logit.
        GeluTanh if x < 0.0 => 5.0 + 6.0 * gelu_logit(x.max(-40.0).into()).0.abs(),
        Lgamma | Sigmoid | Gelu | GeluTanh | Silu | Selu => 5.0,
        _ => 2.0,
    }
}

/// Arguments of every size and both signs, denser near zero, one and the limits of `exp`.
fn arguments<T: Float>(seed: u64) -> Vec<T> {
    let mut generator = Generator::new(seed);
    let exp_limit = T::max_value().into().ln();
    let mut values = Vec::new();
    for _ in 0..60 {
        let mut draw = |limit: f64| limit * (2.0 * generator.next_f64() - 1.0);
        values.extend([draw(1.0), draw(3.0), draw(28.0), draw(exp_limit), exp_limit + draw(1.0)]);
        values.extend([draw(1.0) * draw(45.0).exp2(), draw(1.0) * draw(T::BIAS).exp2()]);
        values.push(1.0 + draw(1.0) * (draw(10.0) - 10.0).exp2());
    }
    values
        .into_iter()
        .map(T::of)
        .chain([T::max_value() / T::of(3.0), T::min_positive_value() / T::of(7.0)])
        .collect()
}

fn apply<T: Float>(kernel: Kernel<T>, input: &[T]) -> Vec<T> {
    let mut out = vec![T::zero(); input.len()];
    kernel(input, &mut out);
    out
}

/// The error in units of the last place, or zero where the reference has no value or too few bits.
fn ulps<T: Float>(got: T, want: Wide) -> f64 {
    if !T::of(want.0).is_finite() || (T::IS_DOUBLE && want.0.abs() < 1e-290) {
        return 0.0;
    }
    let binade = want.0.abs().max(T::min_positive_value().into()).log2().floor().exp2();
    let error = ((want.0 - got.into()) + want.1).abs() / (binade * T::epsilon().into());
    if error.is_nan() { INFINITY } else { error }
}

fn same<T: Float>(a: T, b: T) -> bool {
    a.bits() == b.bits() || (a.is_nan() && b.is_nan())
}

fn check_values<T: Float>() {
    for (&function, seed) in Function::ALL.iter().zip(0..) {
        let input = arguments::<T>(seed);
        for (&x, got) in input.iter().zip(apply(T::function(function), &input)) {
            let (x, want) = (x.into(), reference(function, x.into().into()));
            // These multiply by `x` a factor that may be subnormal.
            if matches!(function, Gelu | GeluTanh | Silu)
                && T::of((want.0 / x).abs()) < T::min_positive_value()
            {
                continue;
            }
            let limit = most_error(function, x);
            assert!(ulps(got, want) <= limit, "{function:?}({x:e}) is {} ULP off", ulps(got, want));
        }
    }
}

#[test]
fn values_are_accurate() {
    check_values::<f32>();
    check_values::<f64>();
}

type PairKernel<T> = fn(&[T], &[T], &mut [T]);

fn check_pairs<T: Float>() {
    let check = |kernel: PairKernel<T>, b: &[T], reference: fn(Wide, Wide) -> Wide| {
        let a = arguments::<T>(1);
        let mut out = a.clone();
        kernel(&a, b, &mut out);
        for ((&a, &b), got) in a.iter().zip(b).zip(out) {
            let (a, b): (f64, f64) = (a.into(), b.into());
            assert!(ulps(got, reference(a.into(), b.into())) <= 2.0, "({a:e}, {b:e}) gave {:e}", got.into());
        }
    };
    let mut others = arguments::<T>(2);
    for _ in 0..8 {
        others.rotate_left(1);
        check(T::pow, &others, |a, b| (a.log() * b).exp());
        check(<T as Real>::atan2, &others, |a, b| (a / b.abs()).atan2(b.0.signum().into()));
        check(<T as Real>::hypot, &others, |a, b| a.abs() * (b / a * (b / a) + 1.0).sqrt());
    }
}

#[test]
fn functions_of_two_arguments_are_accurate() {
    check_pairs::<f32>();
    check_pairs::<f64>();
}

fn check_derivatives<T: Float>() {
    let input: Vec<T> = (-30..=30).map(|i| T::of(f64::from(i * i * i) / 5e3 + 0.003)).collect();
    let step = 1e-11;
    for &function in Function::ALL {
        for (&x, got) in input.iter().zip(apply(T::derivative(function), &input)) {
            let (x, got): (Wide, f64) = (x.into().into(), got.into());
            let want = (reference(function, x + step) - reference(function, x - step)).0 / (2.0 * step);
            // Near a root, a slope is a difference of terms of about this size.
            let terms = if matches!(function, Lgamma | GeluTanh) { 2.0 } else { 0.05 };
            let tolerance = 8.0 * T::epsilon().into() * want.abs().max(terms);
            assert!(
                (got - want).abs() <= tolerance || (got.is_nan() && want.is_nan()),
                "{function:?}'({x:?}) = {got}, not {want}"
            );
        }
    }
}

#[test]
fn derivatives_match_difference_quotients() {
    check_derivatives::<f32>();
    check_derivatives::<f64>();
}

#[test]
fn derivatives_keep_their_tails() {
    let tails = [
        (Sigmoid, 700.0, (-700f64).exp()),
        (Tanh, -300.0, 4.0 * (-600f64).exp()),
        (Silu, -600.0, -599.0 * (-600f64).exp()),
        (Atan, 1e150, 1e-300),
        (Asinh, -1e300, 1e-300),
        (Acosh, 1e300, 1e-300),
        (Sinc, 3e-100, -1e-100),
    ];
    for (function, x, want) in tails {
        assert!((apply(f64::derivative(function), &[x])[0] / want - 1.0).abs() < 1e-15, "{function:?}");
    }
    for function in [Tanh, Erf, Erfc, Sigmoid, Relu, Softplus, Softsign, Gelu, GeluTanh, Silu, Selu, Gaussian]
    {
        let slopes = apply(f64::derivative(function), &[-INFINITY, f64::MIN, f64::MAX, INFINITY]);
        assert!(slopes[1].abs() == 0.0 && slopes[0] == 0.0 && slopes[2] == slopes[3], "{function:?}");
    }
}

fn special_values<T: Float>() -> Vec<T> {
    let tiniest = T::min_positive_value() * T::epsilon();
    [T::zero(), tiniest, T::one(), T::max_value(), T::infinity(), T::nan()]
        .into_iter()
        .flat_map(|x| [x, -x])
        .collect()
}

/// Equal where the result is zero, infinite or NaN, and otherwise close.
fn agrees<T: Float>(got: T, want: f64) -> bool {
    let want = T::of(want);
    same(got, want) || (want.is_normal() && (got / want - T::one()).abs() <= T::of(2.0) * T::epsilon())
}

fn check_special_values<T: Float>() {
    type Scalar = fn(f64) -> f64;
    #[rustfmt::skip]
    let standard: [(Function, Scalar); 24] = [
        (Sqrt, libm::sqrt), (Cbrt, libm::cbrt), (Log, libm::log), (Log2, libm::log2), (Log10, libm::log10),
        (Log1p, libm::log1p), (Exp, libm::exp), (Exp2, libm::exp2), (Exp10, libm::exp10),
        (Expm1, libm::expm1), (Sin, libm::sin), (Cos, libm::cos), (Tan, libm::tan), (Asin, libm::asin),
        (Acos, libm::acos), (Atan, libm::atan), (Sinh, libm::sinh), (Cosh, libm::cosh), (Tanh, libm::tanh),
        (Asinh, libm::asinh), (Acosh, |x| if x < 1.0 { NAN } else { libm::acosh(x) }),
        (Atanh, libm::atanh), (Erf, libm::erf), (Erfc, libm::erfc),
    ];
    let mut input = special_values::<T>();
    // Arguments whose exponentials are subnormal, or just out of range.
    input.extend([-100.0, -140.0, -740.0, -1070.0, 89.0, 128.0, 710.0, 1024.0].map(T::of));
    for (function, scalar) in standard {
        for (&x, got) in input.iter().zip(apply(T::function(function), &input)) {
            assert!(agrees(got, scalar(x.into())), "{function:?}({:e}) = {:e}", x.into(), got.into());
        }
    }

    input.extend([0.5, -0.5, 2.0, -2.0, 3.0, -3.0].map(T::of));
    let check = |kernel: PairKernel<T>, scalar: fn(f64, f64) -> f64| {
        for (&a, &b) in input.iter().flat_map(|a| input.iter().map(move |b| (a, b))) {
            let mut out = [T::zero()];
            kernel(&[a], &[b], &mut out);
            assert!(
                agrees(out[0], scalar(a.into(), b.into())),
                "({:e}, {:e}) gave {:e}",
                a.into(),
                b.into(),
                out[0].into()
            );
        }
    };
    check(T::pow, f64::powf);
    check(<T as Real>::atan2, f64::atan2);
    check(<T as Real>::hypot, f64::hypot);
}

#[test]
fn special_values_follow_c99() {
    check_special_values::<f32>();
    check_special_values::<f64>();
}

#[test]
fn activations_reach_their_limits() {
    let limits = [
        (Sigmoid, [0.0, 0.5, 1.0]),
        (Relu, [0.0, 0.0, INFINITY]),
        (Softplus, [0.0, LN_2.0, INFINITY]),
        (Softsign, [-1.0, 0.0, 1.0]),
        (Gelu, [0.0, 0.0, INFINITY]),
        (GeluTanh, [0.0, 0.0, INFINITY]),
        (Silu, [0.0, 0.0, INFINITY]),
        (Selu, [-1.7580993408473768, 0.0, INFINITY]),
        (Gaussian, [0.0, 1.0, 0.0]),
    ];
    for (function, want) in limits {
        assert_eq!(apply(f64::function(function), &[-INFINITY, 0.0, INFINITY]), want, "{function:?}");
    }
    for &function in Function::ALL {
        for kernel in [f32::function(function), f32::derivative(function)] {
            assert!(apply(kernel, &[f32::NAN])[0].is_nan(), "{function:?}");
        }
    }
}

fn check_exact_results<T: Float>() {
    let at = |function, x: f64| apply(T::function(function), &[T::of(x)])[0].into();
    for n in 0..=10 {
        let (k, power_of_ten) = (f64::from(n), 10u64.pow(n) as f64);
        assert_eq!([at(Exp10, k), at(Log10, power_of_ten)], [power_of_ten, k]);
        assert_eq!([at(Exp2, k), at(Log2, f64::from(1 << n))], [f64::from(1 << n), k]);
        assert_eq!(at(Cbrt, -k * k * k), -k);
        for base in -5i64..=5 {
            let mut out = [T::zero()];
            T::pow(&[T::of(base as f64)], &[T::of(k)], &mut out);
            assert_eq!(out[0].into(), base.pow(n) as f64);
        }
    }
}

#[test]
fn representable_results_are_exact() {
    check_exact_results::<f32>();
    check_exact_results::<f64>();
    assert_eq!(apply(f64::function(Exp), &[1.0]), [std::f64::consts::E]);
    assert_eq!(apply(f64::function(Log), &[std::f64::consts::E]), [1.0]);
}

fn check_independence<T: Float>() {
    let input = [special_values::<T>(), arguments(3)].concat();
    for &function in Function::ALL {
        for kernel in [T::function(function), T::derivative(function)] {
            let whole = apply(kernel, &input);
            for length in [1, 7, 45] {
                let pieces = input.chunks(length).flat_map(|piece| apply(kernel, piece));
                assert!(pieces.zip(&whole).all(|(a, &b)| same(a, b)), "{function:?} in pieces of {length}");
            }
        }
    }
}

#[test]
fn results_do_not_depend_on_position_or_neighbours() {
    check_independence::<f32>();
    check_independence::<f64>();
}

#[test]
fn names_identify_functions() {
    for &function in Function::ALL {
        assert_eq!(function.name().replace('_', ""), format!("{function:?}").to_lowercase());
        assert_eq!(Function::from_name(function.name()), Some(function));
    }
    assert_eq!(Function::from_name("atan2"), None);
}
