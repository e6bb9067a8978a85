//! Plans as values: built, hashed and scheduled with no buffer, and then run by either of two back ends.

use std::hash::{BuildHasher, RandomState};

use rumo_core::backends::Backend;
use rumo_core::backends::cpu::Cpu;
use rumo_core::device::Device;
use rumo_core::graph::{Expr, Reduce};
use rumo_core::kernels::{Fold, Op, Scan};
use rumo_core::layout::AxisSet;
use rumo_core::plan::{Bindings, Lanes, Plan, Sink};
use rumo_core::schedule::{Pass, Request, Schedule};
use rumo_core::types::{DType, Scalar};
use rumo_core::view::View;

use crate::naive::Naive;
use crate::samples::for_each_small_shape;

const LEAST: Fold = Fold::Extreme { greatest: false, nan_wins: false };
const GREATEST: Fold = Fold::Extreme { greatest: true, nan_wins: false };

/// Small whole numbers in no order, so that every sum is exact.
fn scrambled(shape: &[usize], factor: i128) -> Expr {
    let positions = Expr::positions(shape, Device::CPU).unwrap();
    let residues =
        positions.with(Op::Mul, Scalar::Int(factor)).unwrap().with(Op::Mod, Scalar::Int(23)).unwrap();
    residues.cast(DType::DFloat).unwrap()
}

/// Values less the greatest of their lane, of which some are squared. That takes two passes.
fn schedule(shape: &[usize], axes: AxisSet, factor: i128, sinks: &[Sink]) -> Schedule {
    let (values, lanes) = (scrambled(shape, factor), Lanes::row_major(shape.len(), axes));
    let greatest =
        values.reduce(Reduce { fold: GREATEST, shape: shape.into(), lanes: lanes.clone() }, DType::DFloat);
    let below = values.zip(Op::Sub, &greatest.unwrap()).unwrap();
    let is_far = below.with(Op::Lt, Scalar::Int(-factor)).unwrap();
    let chosen =
        is_far.select(&below.zip(Op::Mul, &below).unwrap(), &below.zip(Op::Add, &values).unwrap()).unwrap();
    let outputs: Vec<_> =
        sinks.iter().copied().zip([&chosen, &below]).map(|(sink, expr)| (expr, sink)).collect();
    Schedule::new(Request { shape, lanes: Some(&lanes), outputs: &outputs })
}

fn plans(schedule: &Schedule) -> Vec<Plan> {
    let passes = schedule.earlier.iter().map(|(_, pass)| pass).chain([&schedule.last]);
    passes.map(|pass| pass.plan.clone()).collect()
}

fn run_pass(backend: &dyn Backend, pass: Pass) -> Vec<View> {
    let Pass { plan, shape, lanes, inputs, parameters, device, entries } = pass;
    let outputs = plan.outputs.iter().map(|output| {
        let dtype = output.sink.result_type(plan.terms[output.term].dtype);
        View::allocate(dtype, &lanes.result_shape(output.sink, &shape), device).unwrap()
    });
    let (inputs, outputs) =
        (inputs.iter().map(|input| input.known().unwrap().view).collect(), outputs.collect());
    let bindings = Bindings { shape, lanes, inputs, parameters, outputs, are_outputs_new: true, entries };
    backend.run(&plan, &bindings).unwrap();
    bindings.outputs.into_vec()
}

fn run(backend: &dyn Backend, schedule: Schedule) -> Vec<Vec<f64>> {
    for (expr, pass) in schedule.earlier {
        expr.resolve(run_pass(backend, pass).remove(0));
    }
    run_pass(backend, schedule.last).iter().map(|view| view.values().map(Scalar::to_f64).collect()).collect()
}

#[test]
fn scheduling_needs_no_memory_for_elements() {
    // No machine could hold one such array.
    let schedule = schedule(&[1 << 25, 1 << 25], AxisSet::only(1), 7, &[Sink::Store]);
    let [(greatest, first)] = &schedule.earlier[..] else { panic!("one pass comes first") };

    assert!(first.inputs.is_empty());
    assert_eq!(first.plan.outputs[0].sink, Sink::Reduce(GREATEST, DType::DFloat));
    assert!(matches!(&schedule.last.inputs[..], [only] if only.is(greatest)));
    assert!(greatest.known().is_none());
}

#[test]
fn plans_are_equal_for_other_lengths_and_scalars() {
    let sum = [Sink::Reduce(Fold::Sum, DType::DFloat)];
    let small = plans(&schedule(&[3, 4], AxisSet::only(1), 7, &sum));
    let large = plans(&schedule(&[5, 1000, 70], AxisSet::only(0), 23, &sum));
    let stored = plans(&schedule(&[3, 4], AxisSet::only(1), 7, &[Sink::Store]));
    let hasher = RandomState::new();

    assert_eq!(small, large);
    assert_eq!(hasher.hash_one(&small), hasher.hash_one(&large));
    assert_ne!(small, stored);
    assert_ne!(hasher.hash_one(&small), hasher.hash_one(&stored));
}

#[test]
fn the_naive_back_end_gives_known_values() {
    // The values are [[0, 7, 14], [21, 5, 12]].
    let outputs = run(&Naive, schedule(&[2, 3], AxisSet::only(1), 7, &[Sink::Store, Sink::Store]));

    assert_eq!(outputs, [[196.0, 0.0, 14.0, 21.0, 256.0, 81.0], [-14.0, -7.0, 0.0, 0.0, -16.0, -9.0]]);
}

#[test]
fn two_back_ends_agree_on_one_output_and_on_two() {
    let reduce = |fold: Fold| Sink::Reduce(fold, DType::DFloat);
    let requests: [&[Sink]; 5] = [
        &[Sink::Store],
        &[reduce(Fold::Sum)],
        &[Sink::Scan(Scan::SUM)],
        &[reduce(GREATEST), reduce(LEAST)],
        &[Sink::Store, reduce(Fold::Sum)],
    ];
    for_each_small_shape(|random, shape| {
        let (axes, sinks) = (AxisSet::only(random.below(shape.len())), random.pick(&requests));
        let factor = 1 + random.below(20) as i128;
        let [naive, cpu] =
            [&Naive as &dyn Backend, &Cpu].map(|backend| run(backend, schedule(shape, axes, factor, sinks)));

        assert_eq!(naive.len(), sinks.len());
        assert!(naive == cpu, "{shape:?} {axes:?} {sinks:?}");
    });
}
