//! The distributions of a `RandomGenerator`: which parameters each takes, and how it turns bits into numbers.
//!
//! Like the [streams](super::streams), what a distribution gives for some bits may never change.

use rand::Rng;
use rand::distr::Uniform;
use rand_distr::{Binomial, Exp1, Gamma, Poisson, StandardNormal};

use super::Stream;
use crate::types::{Cell, DType, Kind, Scalar};

/// Beyond this, the methods that draw counts and gamma variates lose their accuracy in doubles.
const LARGEST: f64 = 1e15;
/// An exponential variate divided by this is still finite.
const SMALLEST: f64 = 1e-300;
/// Above this many trials, one less the chance of a rare success has too few digits for the binomial method. Poisson's
/// distribution differs by less than that chance.
const MANY_TRIALS: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    Uniform,
    Normal,
    Exponential,
    Gamma,
    Beta,
    Integers { includes_high: bool },
    Poisson,
    Binomial,
}

/// A distribution with one parameter leaves the second unread.
pub type Parameters = [Scalar; 2];

impl Distribution {
    /// The name of each parameter, with its default if it has one.
    pub fn parameters(self) -> &'static [(&'static str, Option<i128>)] {
        match self {
            Self::Uniform => &[("low", Some(0)), ("high", Some(1))],
            Self::Normal => &[("mean", Some(0)), ("std", Some(1))],
            Self::Exponential => &[("scale", Some(1))],
            Self::Gamma => &[("shape", None), ("scale", Some(1))],
            Self::Beta => &[("a", None), ("b", None)],
            Self::Integers { .. } => &[("low", Some(0)), ("high", None)],
            Self::Poisson => &[("lam", Some(1))],
            Self::Binomial => &[("n", None), ("p", None)],
        }
    }

    /// The type whose bits [`Self::fill`] writes. `UInt64` wraps around to the same bits as `Int64`.
    pub fn natural_type(self) -> DType {
        match self {
            Self::Integers { .. } | Self::Poisson | Self::Binomial => DType::Int64,
            _ => DType::DFloat,
        }
    }

    pub fn can_give(self, dtype: DType) -> bool {
        match self {
            Self::Integers { .. } => dtype.is_integer() || dtype == DType::Bit,
            Self::Poisson | Self::Binomial => dtype.is_integer() || dtype.kind() == Kind::Float,
            _ => dtype.kind() == Kind::Float,
        }
    }

    /// The rule that the parameters break, if any, for results of `dtype`.
    pub fn broken_rule(self, parameters: Parameters, dtype: DType) -> Option<&'static str> {
        if parameters.iter().any(|parameter| matches!(parameter, Scalar::Complex(_))) {
            return Some("parameters must be real");
        }
        let [first, second] = parameters.map(Scalar::to_f64);
        let is_scale = |scale: f64| (0.0..=f64::MAX).contains(&scale);
        let is_within = |least: f64, value: f64| (least..=LARGEST).contains(&value);
        let unless = |holds: bool, rule| (!holds).then_some(rule);
        let bad_scale = |scale| unless(is_scale(scale), "scale must be finite and not negative");
        match self {
            Self::Uniform => {
                let [low, high] = [first, second].map(|bound| rounded(bound, dtype));
                unless(low.is_finite() && high.is_finite(), "low and high must be finite")
                    .or(unless(first <= second, "low must not be above high"))
            }
            Self::Normal => unless(first.is_finite(), "mean must be finite")
                .or(unless(is_scale(second), "std must be finite and not negative")),
            Self::Exponential => bad_scale(first),
            Self::Gamma => {
                unless(is_within(0.0, first), "shape must be from 0 to 1e15").or(bad_scale(second))
            }
            Self::Beta => unless(
                is_within(SMALLEST, first) && is_within(SMALLEST, second),
                "a and b must be from 1e-300 to 1e15",
            ),
            Self::Integers { includes_high } => integer_bounds(parameters, includes_high, dtype).err(),
            Self::Poisson => unless(is_within(0.0, first), "lam must be from 0 to 1e15").or(unless(
                first + 10.0 * (first.sqrt() + 1.0) <= greatest(dtype),
                "the type must hold counts well above lam",
            )),
            Self::Binomial => unless(
                is_within(0.0, first) && first.fract() == 0.0,
                "n must be a whole number from 0 to 1e15",
            )
            .or(unless(first <= greatest(dtype), "the type must hold n"))
            .or(unless((0.0..=1.0).contains(&second), "p must be from 0 to 1")),
        }
    }

    /// Fills `out` with the bits of values that are to be cast to `dtype`. The parameters must break no rule.
    pub fn fill(self, parameters: Parameters, dtype: DType, stream: &mut Stream, out: &mut [u64]) {
        const CHECKED: &str = "the parameters have been checked";
        let [first, second] = parameters.map(Scalar::to_f64);
        match self {
            Self::Uniform => fill_uniform([first, second], dtype, stream, out),
            Self::Normal => fill_floats(out, || first + second * stream.sample::<f64, _>(StandardNormal)),
            Self::Exponential => fill_floats(out, || first * stream.sample::<f64, _>(Exp1)),
            Self::Gamma if first == 0.0 => out.fill(0),
            Self::Gamma => {
                let gamma = ScaledGamma::new(first);
                fill_floats(out, || {
                    let (factor, exponent) = gamma.sample(stream);
                    factor * libm::exp(exponent) * second
                });
            }
            Self::Beta => {
                let gammas = [first, second].map(ScaledGamma::new);
                fill_floats(out, || {
                    let [own, other] = gammas.each_ref().map(|gamma| gamma.sample(stream));
                    1.0 / (1.0 + other.0 / own.0 * libm::exp(other.1 - own.1))
                });
            }
            Self::Integers { includes_high } => {
                let (least, most) = integer_bounds(parameters, includes_high, dtype).expect(CHECKED);
                let offsets = Uniform::new_inclusive(0, (most - least) as u64).expect(CHECKED);
                out.fill_with(|| (least as u64).wrapping_add(stream.sample(offsets)));
            }
            Self::Poisson if first == 0.0 => out.fill(0),
            Self::Poisson => {
                let poisson = Poisson::new(first).expect(CHECKED);
                out.fill_with(|| stream.sample(poisson) as u64);
            }
            Self::Binomial if first > MANY_TRIALS && first * second < 10.0 => {
                Self::Poisson.fill([Scalar::Float(first * second); 2], dtype, stream, out);
            }
            Self::Binomial => {
                let binomial = Binomial::new(first as u64, second).expect(CHECKED);
                out.fill_with(|| stream.sample(binomial));
            }
        }
    }
}

#[inline(always)]
fn fill_floats(out: &mut [u64], mut next: impl FnMut() -> f64) {
    for bits in out {
        *bits = next().to_bits();
    }
}

fn rounded(value: f64, dtype: DType) -> f64 {
    if dtype == DType::DFloat { value } else { Cell::new(dtype, Scalar::Float(value)).value().to_f64() }
}

fn greatest(dtype: DType) -> f64 {
    match (dtype.integer_range(), dtype.float_limits()) {
        (Some((_, most)), _) => most as f64,
        (_, limits) => limits.map_or(0.0, |[_, most, _]| most),
    }
}

/// Rounding would give `high` the half share that `low` lacks, so what rounds to `high` becomes `low`.
fn fill_uniform(bounds: [f64; 2], dtype: DType, stream: &mut Stream, out: &mut [u64]) {
    let [low, high] = bounds.map(|bound| rounded(bound, dtype));
    let [tiny, _, epsilon] = dtype.float_limits().unwrap_or_default();
    let surely_below = high - 2.0 * epsilon * high.abs().max(tiny);
    // Half of any span is finite.
    let scale = if (high - low).is_finite() { 1.0 } else { 2.0 };
    let (start, span) = (low / scale, high / scale - low / scale);
    fill_floats(out, || {
        let drawn = (start + span * stream.random::<f64>()) * scale;
        if drawn < surely_below || rounded(drawn, dtype) < high { drawn } else { low }
    });
}

/// The least and the greatest integer that may be drawn, or the rule that is broken.
fn integer_bounds(
    bounds: Parameters,
    includes_high: bool,
    dtype: DType,
) -> Result<(i128, i128), &'static str> {
    let whole = |bound: Scalar| if let Scalar::Int(int) = bound { Some(int) } else { bound.whole() };
    let [Some(least), Some(high)] = bounds.map(whole) else {
        return Err("low and high must be whole numbers of at most 64 bits");
    };
    let most = high.saturating_sub(i128::from(!includes_high));
    match dtype.integer_range() {
        _ if most < least => Err("there must be an integer from low up to high"),
        Some((min, max)) if min <= least && most <= max => Ok((least, most)),
        _ => Err("the type must hold every integer from low up to high"),
    }
}

/// Gamma variates as a factor and an exponent of e. Those of a small shape are mostly too small for a double, and
/// their ratio, which makes a beta variate, is not.
struct ScaledGamma {
    shape: f64,
    factors: Gamma<f64>,
}

impl ScaledGamma {
    fn new(shape: f64) -> Self {
        let raised = if shape < 1.0 { shape + 1.0 } else { shape };
        Self { shape, factors: Gamma::new(raised, 1.0).expect("the shape is at least 1") }
    }

    fn sample(&self, stream: &mut Stream) -> (f64, f64) {
        let factor = stream.sample(self.factors);
        (factor, if self.shape < 1.0 { -stream.sample::<f64, _>(Exp1) / self.shape } else { 0.0 })
    }
}
