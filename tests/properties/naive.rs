//! A second back end, which takes each term of a plan over all elements, in doubles.

use rumo_core::backends::{Backend, cpu};
use rumo_core::error::Result;
use rumo_core::kernels::{Fold, Op, Scan};
use rumo_core::plan::{Action, Bindings, Plan, Sink};
use rumo_core::types::{Cell, Scalar};
use rumo_core::view::View;

use crate::model;

pub struct Naive;

impl Backend for Naive {
    fn run(&self, plan: &Plan, bindings: &Bindings) -> Result<()> {
        assert!(bindings.suit(plan));
        let mut terms = Vec::new();
        for term in &plan.terms {
            let values = evaluate(&term.action, &terms, bindings)?;
            terms.push(values.into_iter().map(|value| model::fitted(term.dtype, value)).collect());
        }
        for (output, view) in plan.outputs.iter().zip(&bindings.outputs) {
            write(&drain(output.sink, &terms[output.term], bindings), view)?;
        }
        Ok(())
    }
}

fn evaluate(action: &Action, terms: &[Vec<f64>], bindings: &Bindings) -> Result<Vec<f64>> {
    let positions = 0..bindings.size();
    Ok(match action {
        Action::Input(slot) => {
            let input = &bindings.inputs[*slot];
            input
                .with_layout(input.layout().broadcast_to(&bindings.shape)?)?
                .values()
                .map(Scalar::to_f64)
                .collect()
        }
        Action::Parameter(slot) => vec![bindings.parameters[*slot].value().to_f64(); bindings.size()],
        Action::Position => positions.map(|position| position as f64).collect(),
        Action::Apply(op, operands) => {
            let operands_at =
                |position: usize| operands.iter().map(|&term| terms[term][position]).collect::<Vec<_>>();
            positions.map(|position| apply(*op, &operands_at(position))).collect()
        }
    })
}

fn apply(op: Op, operands: &[f64]) -> f64 {
    match (op, operands) {
        (Op::Cast(_), &[x]) => x,
        (Op::Add, &[x, y]) => x + y,
        (Op::Sub, &[x, y]) => x - y,
        (Op::Mul, &[x, y]) => x * y,
        (Op::Mod, &[x, y]) => x % y,
        (Op::Lt, &[x, y]) => f64::from(x < y),
        (Op::Select, &[_, if_clear, 0.0]) => if_clear,
        (Op::Select, &[if_set, _, _]) => if_set,
        _ => panic!("the tests make no plan with {op:?}"),
    }
}

fn drain(sink: Sink, values: &[f64], bindings: &Bindings) -> Vec<f64> {
    let lanes = model::lanes(&bindings.lanes.axes.remove_from(&bindings.shape, true), &bindings.shape);
    let fold = |combine: fn(f64, f64) -> f64| {
        lanes
            .iter()
            .filter_map(|lane| lane.iter().map(|&position| values[position]).reduce(combine))
            .collect()
    };
    match sink {
        Sink::Store => values.to_vec(),
        Sink::Reduce(Fold::Sum, _) => fold(|sum, value| sum + value),
        Sink::Reduce(Fold::Extreme { greatest, .. }, _) => fold(if greatest { f64::max } else { f64::min }),
        Sink::Scan(Scan::SUM) => {
            let mut sums = values.to_vec();
            for pair in lanes.iter().flat_map(|lane| lane.windows(2)) {
                sums[pair[1]] += sums[pair[0]];
            }
            sums
        }
        _ => panic!("the tests make no plan with {sink:?}"),
    }
}

fn write(values: &[f64], view: &View) -> Result<()> {
    let bytes_of = |&value: &f64| Cell::new(view.dtype(), Scalar::Float(value)).bytes().to_vec();
    cpu::scatter_all(&values.iter().flat_map(bytes_of).collect::<Vec<_>>(), view.clone())
}
