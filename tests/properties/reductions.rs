//! Every reduction and scan, along any axes.

use rumo_core::array::Array;
use rumo_core::kernels::{Running, Scan};
use rumo_core::layout::AxisSet;
use rumo_core::reductions::Reduction::{self, *};
use rumo_core::reductions::{Options, reduce, scan, sum_of_products};
use rumo_core::types::DType::{self, *};
use rumo_core::types::Kind;

use crate::model::{self, assert_close, fitted};
use crate::samples::{Random, describe, for_each_shape, on_any_threads};

const INTEGERS: [DType; 8] = [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64];
const FLOATS: [DType; 4] = [SFloat, DFloat, HFloat, BFloat];
const COMPLEXES: [DType; 2] = [SComplex, DComplex];

/// An array, and the lanes that some options cut it into.
struct Case {
    array: Array,
    options: Options,
    values: Vec<f64>,
    lanes: Vec<Vec<usize>>,
    label: String,
}

impl Case {
    fn new(random: &mut Random, dtype: DType, shape: &[usize], value: fn(&mut Random, DType) -> f64) -> Self {
        let axes = (0..shape.len()).filter(|_| random.one_in(2)).fold(AxisSet::NONE, AxisSet::with);
        let axes = if axes == AxisSet::NONE { AxisSet::only(random.below(shape.len())) } else { axes };
        let options = Options { axes, keepdims: random.one_in(2), nan: random.one_in(2), ddof: 1.0 };
        let nan_odds = random.pick(&[2, 500, 1 << 31, 1 << 31]);
        let array = random.array(dtype, shape, |random| {
            if dtype.is_inexact() && random.one_in(nan_odds) { f64::NAN } else { value(random, dtype) }
        });
        let (label, lanes) = (format!("{options:?} {}", describe(&array)), axes.remove_from(shape, true));
        Self { values: model::values(&array), lanes: model::lanes(&lanes, shape), array, options, label }
    }

    fn check(&self, random: &mut Random, reduction: Reduction) {
        let label = format!("{reduction:?} {}", self.label);
        let result =
            on_any_threads(random, &label, || reduce(reduction, &self.array, &self.options).unwrap());
        assert_eq!(
            result.shape(),
            &self.options.axes.remove_from(self.array.shape(), self.options.keepdims)[..]
        );
        let expected = self.lanes.iter().map(|lane| fitted(result.dtype(), self.expected(reduction, lane)));
        assert_close(
            &model::values(&result),
            &expected.collect::<Vec<_>>(),
            tolerance(result.dtype()),
            &label,
        );
    }

    fn expected(&self, reduction: Reduction, lane: &[usize]) -> f64 {
        let kept =
            || lane.iter().map(|&at| self.values[at]).filter(|value| !(self.options.nan && value.is_nan()));
        let count = || kept().count() as f64;
        let other = |reduction| self.expected(reduction, lane);
        match reduction {
            Sum | KahanSum | CountTrue => kept().sum(),
            CountFalse => count() - other(CountTrue),
            Prod => kept().product(),
            Mean => other(Sum) / count(),
            Var => {
                let mean = other(Mean);
                kept().map(|value| (value - mean).powi(2)).sum::<f64>() / (count() - 1.0).max(0.0)
            }
            Stddev => other(Var).sqrt(),
            Rms => (kept().map(|value| value * value).sum::<f64>() / count()).sqrt(),
            ArgMin => self.first_extreme(lane, -1.0) as f64,
            ArgMax => self.first_extreme(lane, 1.0) as f64,
            MinIndex => lane[other(ArgMin) as usize] as f64,
            MaxIndex => lane[other(ArgMax) as usize] as f64,
            Min | All => self.values[other(MinIndex) as usize],
            Max | Any => self.values[other(MaxIndex) as usize],
            Ptp => other(Max) - other(Min),
            None => 1.0 - other(Any),
        }
    }

    fn first_extreme(&self, lane: &[usize], sign: f64) -> usize {
        let nan_rank = if self.options.nan { f64::INFINITY } else { f64::NEG_INFINITY };
        let rank = |index: usize| {
            Some(sign * self.values[lane[index]]).filter(|rank| !rank.is_nan()).unwrap_or(nan_rank)
        };
        (0..lane.len()).fold(0, |best, index| if rank(index) > rank(best) { index } else { best })
    }

    /// Where NaN is skipped, a lane's total stays NaN until its first number.
    fn expected_scan(&self, scan: Scan) -> Vec<f64> {
        let mut totals = self.values.clone();
        for pair in self.lanes.iter().flat_map(|lane| lane.windows(2)) {
            let (before, value) = (totals[pair[0]], totals[pair[1]]);
            totals[pair[1]] = match scan {
                Scan { skip_nan: true, .. } if before.is_nan() => value,
                Scan { skip_nan: true, .. } if value.is_nan() => before,
                Scan { running: Running::Product, .. } => before * value,
                _ => before + value,
            };
        }
        totals.into_iter().map(|total| fitted(self.array.dtype(), total)).collect()
    }
}

fn tolerance(dtype: DType) -> f64 {
    match dtype.real() {
        HFloat | BFloat => 1e-2,
        SFloat => 1e-4,
        DFloat => 1e-10,
        _ => 0.0,
    }
}

fn any_type(random: &mut Random, families: &[&[DType]]) -> DType {
    let family = random.pick(families);
    random.pick(family)
}

/// Floats get fractions whose sums round, so that a change in the order of adding shows.
fn term(random: &mut Random, dtype: DType) -> f64 {
    random.below(100) as f64 / if dtype.is_inexact() { 70.0 } else { 1.0 }
}

/// Extremes are rare, so that they can lie anywhere in a long lane, but still tie.
fn peaked(random: &mut Random, dtype: DType) -> f64 {
    let centre = if dtype.kind() == Kind::Unsigned { 60.0 } else { 0.0 };
    centre + random.pick(&[-1.0, 1.0]) * f64::from((1 + random.below(1 << 20)).trailing_zeros())
}

/// No product of these overflows.
fn factor(random: &mut Random, dtype: DType) -> f64 {
    let sign = if dtype.kind() == Kind::Unsigned { 1.0 } else { random.pick(&[-1.0, 1.0]) };
    sign * if random.one_in(100_000) { 2.0 } else { 1.0 }
}

#[test]
fn sums_and_moments() {
    for_each_shape(|random, shape| {
        let dtype = any_type(random, &[&INTEGERS, &FLOATS, &FLOATS, &COMPLEXES]);
        let case = Case::new(random, dtype, shape, term);
        [Sum, Mean, Var, Stddev, Rms].into_iter().for_each(|reduction| case.check(random, reduction));
        if dtype.real() == DFloat {
            case.check(random, KahanSum);
        }
    });
}

#[test]
fn products() {
    for_each_shape(|random, shape| {
        let dtype = any_type(random, &[&INTEGERS, &FLOATS, &COMPLEXES]);
        Case::new(random, dtype, shape, factor).check(random, Prod);
    });
}

#[test]
fn extremes_and_their_positions() {
    for_each_shape(|random, shape| {
        let dtype = any_type(random, &[&INTEGERS, &FLOATS]);
        let case = Case::new(random, dtype, shape, peaked);
        for reduction in [Min, Max, Ptp, ArgMin, ArgMax, MinIndex, MaxIndex] {
            case.check(random, reduction);
        }
    });
}

#[test]
fn counts_and_quantifiers() {
    let bits: [fn(&mut Random, DType) -> f64; 3] = [
        |random, _| f64::from(random.one_in(2)),
        |random, _| f64::from(random.one_in(3000)),
        |random, _| f64::from(!random.one_in(3000)),
    ];
    for_each_shape(|random, shape| {
        let bit = random.pick(&bits);
        let case = Case::new(random, Bit, shape, bit);
        [CountTrue, CountFalse, All, Any, None]
            .into_iter()
            .for_each(|reduction| case.check(random, reduction));
    });
}

#[test]
fn sums_of_products() {
    for_each_shape(|random, shape| {
        let (dtype, smaller) =
            (random.pick(&[Int16, Int64, SFloat, DFloat, DComplex]), random.smaller(shape));
        let mut case = Case::new(random, dtype, shape, term);
        let weights = random.array(UInt8, &smaller, |random| term(random, UInt8));
        let result = on_any_threads(random, &case.label, || {
            sum_of_products(&case.array.clone().into(), &weights.clone().into(), dtype, &case.options)
                .unwrap()
        });
        case.values
            .iter_mut()
            .zip(model::broadcast_values(&weights, shape))
            .for_each(|(value, by)| *value *= by);
        let expected: Vec<_> =
            case.lanes.iter().map(|lane| fitted(dtype, case.expected(Sum, lane))).collect();
        assert_close(&model::values(&result), &expected, tolerance(dtype), &case.label);
    });
}

#[test]
fn running_sums_and_products() {
    for_each_shape(|random, shape| {
        let (dtype, product) = (any_type(random, &[&INTEGERS, &FLOATS, &COMPLEXES]), random.one_in(2));
        let case = Case::new(random, dtype, shape, if product { factor } else { term });
        let running = if product { Running::Product } else { Running::Sum };
        let running = Scan { running, skip_nan: case.options.nan };
        let label = format!("{running:?} {}", case.label);
        let result =
            on_any_threads(random, &label, || scan(&case.array, running, case.options.axes).unwrap());
        assert_close(&model::values(&result), &case.expected_scan(running), 10.0 * tolerance(dtype), &label);
    });
}
