//! Plans that end in a store.

use rumo_core::array::{Array, Operand};
use rumo_core::elementwise::{self, result_shape};
use rumo_core::kernels::Op;
use rumo_core::types::DType::{self, *};

use crate::model::{self, assert_close, broadcast_values, fitted};
use crate::samples::{Random, describe, for_each_shape, on_any_threads};

const REALS: [DType; 12] =
    [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, HFloat, BFloat, SFloat, DFloat];

type Rule = (Op, fn(f64, f64) -> f64);

/// On digits these are exact in every type, and never negative.
const RULES: [Rule; 5] = [
    (Op::Add, |a, b| a + b),
    (Op::Mul, |a, b| a * b),
    (Op::Max, f64::max),
    (Op::Lt, |a, b| f64::from(a < b)),
    (Op::Eq, |a, b| f64::from(a == b)),
];

fn digit(random: &mut Random) -> f64 {
    random.below(10) as f64
}

fn operand(random: &mut Random, shape: &[usize]) -> Array {
    let (dtype, shape) = (random.pick(&REALS), random.smaller(shape));
    random.array(dtype, &shape, digit)
}

fn zip(left: &Array, right: &Array, shape: &[usize], rule: fn(f64, f64) -> f64) -> Vec<f64> {
    broadcast_values(left, shape)
        .into_iter()
        .zip(broadcast_values(right, shape))
        .map(|(a, b)| rule(a, b))
        .collect()
}

fn apply(op: Op, left: &Array, right: &Array, into: Option<&Array>) -> Array {
    let dtype = left.dtype().promote(right.dtype());
    elementwise::apply(op, dtype, &[&left.clone().into(), &right.clone().into()], into).unwrap()
}

/// Checks all of `base` after `write` has been given a copy of it, which should put `expected` at `view`.
fn check_write(random: &mut Random, base: &Array, view: &Array, expected: &[f64], write: impl Fn(&Array)) {
    let mut all = model::values(base);
    for (offset, &value) in view.layout().offsets().zip(expected) {
        all[offset as usize / base.dtype().size()] = fitted(base.dtype(), value);
    }
    let case = describe(view);
    let written = on_any_threads(random, &case, || {
        let copy = base.copy().unwrap();
        write(&copy);
        copy
    });
    assert_close(&model::values(&written), &all, 0.0, &case);
}

fn moved(view: &Array, base: &Array) -> Array {
    base.with_layout(view.layout().clone())
}

#[test]
fn operands_of_mixed_types_and_layouts_broadcast() {
    for_each_shape(|random, shape| {
        let (left, right, (op, rule)) = (operand(random, shape), operand(random, shape), random.pick(&RULES));
        let case = format!("{op:?} of {} and {}", describe(&left), describe(&right));
        let result = on_any_threads(random, &case, || apply(op, &left, &right, None));
        assert_eq!(
            result.shape(),
            &result_shape(&[&left.clone().into(), &right.clone().into()]).unwrap()[..]
        );
        assert_close(&model::values(&result), &zip(&left, &right, result.shape(), rule), 0.0, &case);
    });
}

#[test]
fn a_selection_takes_each_element_from_its_branch() {
    for_each_shape(|random, shape| {
        let odds = random.pick(&[1, 2, 5000]);
        let mask = random.array(Bit, shape, |random| f64::from(random.one_in(odds)));
        let (left, right) = (operand(random, shape), operand(random, shape));
        let case = format!("{} picks from {} and {}", describe(&mask), describe(&left), describe(&right));
        let result = on_any_threads(random, &case, || {
            let [sums, products] = [Op::Add, Op::Mul].map(|op| Operand::from(apply(op, &left, &right, None)));
            elementwise::select(&mask.clone().into(), &sums, &products, DFloat).unwrap()
        });
        let branches =
            zip(&left, &right, shape, |a, b| a + b).into_iter().zip(zip(&left, &right, shape, |a, b| a * b));
        let picked = branches
            .zip(model::values(&mask))
            .map(|((sum, product), bit)| if bit == 1.0 { sum } else { product });
        assert_close(&model::values(&result), &picked.collect::<Vec<_>>(), 0.0, &case);
    });
}

#[test]
fn a_store_writes_only_its_view_and_the_last_repeat_wins() {
    for_each_shape(|random, shape| {
        let dtype = random.pick(&[Bit, Int8, UInt16, HFloat, SFloat, Int64, DFloat, SComplex, DComplex]);
        let (layout, room) = random.layout(shape, dtype.size());
        let (base, source) = (random.flat_array(dtype, room, digit), operand(random, shape));
        let view = base.with_layout(layout);
        check_write(random, &base, &view, &broadcast_values(&source, shape), |base| {
            moved(&view, base).store_array(&source).unwrap();
        });
    });
}

#[test]
fn overlapping_operands_are_read_as_they_were() {
    for_each_shape(|random, shape| {
        let (dtype, smaller) = (random.pick(&REALS), random.smaller(shape));
        let (target, source) = (random.layout(shape, dtype.size()), random.layout(&smaller, dtype.size()));
        let base = random.flat_array(dtype, target.1.max(source.1), digit);
        let (target, source) = (base.with_layout(target.0), base.with_layout(source.0));
        let way = random.below(3);
        let expected = zip(&target, &source, shape, if way == 0 { |_, b| b } else { |a, b| a + b });
        check_write(random, &base, &target, &expected, |base| {
            let (target, source) = (moved(&target, base), moved(&source, base));
            match way {
                0 => target.store_array(&source).unwrap(),
                1 => target.store_array(&apply(Op::Add, &target, &source, None)).unwrap(),
                _ => drop(apply(Op::Add, &target, &source, Some(&target))),
            }
        });
    });
}
