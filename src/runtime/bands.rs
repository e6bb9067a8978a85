//! Running the passes around row reductions together, on one band of rows after another.
//!
//! A row of a softmax or a normalisation needs only the same row of its input. So while a band is in cache it goes
//! through every pass, and memory is read once. Terms that only pass from one to the next never fill a whole array.

use smallvec::smallvec;

use super::{Leases, Views, allocate_outputs, bind, read, run_earlier};
use crate::backends::cpu::{self, Bands};
use crate::device::Device;
use crate::error::Result;
use crate::graph::Expr;
use crate::plan::{Action, Bindings, Sink};
use crate::schedule::{Pass, Schedule};
use crate::tuning::LEAST_BANDED_BYTES;
use crate::view::View;

/// How many leading axes count the rows, if the schedule is better run in bands of them.
#[inline]
pub(super) fn row_axes(schedule: &Schedule) -> Option<usize> {
    let Schedule { earlier, last } = schedule;
    let (_, reduction) = earlier.iter().find(|(_, pass)| pass.plan.outputs[0].sink != Sink::Store)?;
    let axes = (0..reduction.shape.len()).position(|axis| reduction.lanes.axes.contains(axis))?;
    let rows = Rows::of(reduction, axes);
    let is_banded = |input: &Expr| earlier.iter().any(|(expr, pass)| expr.is(input) && rows.suit(pass));
    let can_come_first = |pass: &Pass| !pass.inputs.iter().any(is_banded);

    let is_large = reduction.size() * reduction.plan.widest() >= LEAST_BANDED_BYTES;
    let are_banded = is_large
        && rows.count() > 1
        && rows.suit(reduction)
        && rows.suit(last)
        && earlier.iter().all(|(_, pass)| rows.suit(pass) || can_come_first(pass));
    are_banded.then_some(axes)
}

/// The leading axes of shapes of some number of dimensions.
#[derive(Clone, Copy)]
struct Rows<'a> {
    shape: &'a [usize],
    ndim: usize,
}

impl<'a> Rows<'a> {
    fn of(pass: &'a Pass, axes: usize) -> Self {
        Self { shape: &pass.shape[..axes], ndim: pass.shape.len() }
    }

    fn count(self) -> usize {
        self.shape.iter().product()
    }

    /// Whether the pass can take these rows a few at a time, with the same result.
    fn suit(self, pass: &Pass) -> bool {
        pass.shape.len() == self.ndim
            && pass.shape.starts_with(self.shape)
            && pass.device.is_cpu()
            && pass.inputs.iter().all(|input| input.device().is_cpu())
            && pass.plan.terms.iter().all(|term| term.action != Action::Position)
            && cpu::runs_in_bands(&pass.plan, &pass.shape, &pass.lanes, self.shape.len())
    }
}

/// A pass that comes before the last, with where its result goes.
struct Step<'a> {
    expr: &'a Expr,
    pass: &'a Pass,
    /// None for a term of which each thread holds only its own band.
    whole: Option<View>,
}

pub(super) fn run(schedule: &mut Schedule, axes: usize) -> Result<Views> {
    let last = &schedule.last;
    let rows = Rows::of(last, axes);
    let mut banded = Vec::new();
    for (expr, pass) in schedule.earlier.drain(..) {
        if rows.suit(&pass) { banded.push((expr, pass)) } else { run_earlier(&expr, &pass)? }
    }

    let mut steps = Vec::new();
    for (expr, pass) in &banded {
        let is_passing = expr.size() > rows.count() && !expr.is_kept();
        let whole = if is_passing { None } else { allocate_outputs(pass)?.pop() };
        steps.push(Step { expr, pass, whole });
    }
    let outputs = allocate_outputs(last)?;
    let passes = || steps.iter().map(|step| step.pass).chain([last]);
    let bands = Bands::new(axes, passes().map(|pass| (&pass.plan, &pass.shape[..])))?;

    let mut leases = Leases::new();
    let workers = (0..bands.threads()).map(|_| bind_all(&steps, last, &outputs, &bands, &mut leases));
    bands.run(workers.collect::<Result<_>>()?)?;

    for Step { expr, whole, .. } in steps {
        if let Some(values) = whole {
            expr.resolve(values);
        }
    }
    Ok(outputs)
}

/// The bindings of every pass, for one thread.
fn bind_all(
    steps: &[Step],
    last: &Pass,
    outputs: &Views,
    bands: &Bands,
    leases: &mut Leases,
) -> Result<Vec<Bindings>> {
    let mut results = Vec::new();
    for Step { expr, whole, .. } in steps {
        results.push(match whole {
            Some(whole) => whole.clone(),
            None => View::allocate(expr.dtype(), &bands.shape_of_one(expr.shape()), Device::CPU)?,
        });
    }
    let mut view_of = |input: &Expr| match steps.iter().position(|step| step.expr.is(input)) {
        Some(step) => results[step].clone(),
        None => read(input, leases),
    };
    let earlier = steps.iter().zip(&results).map(|(step, result)| (step.pass, smallvec![result.clone()]));
    let passes = earlier.chain([(last, outputs.clone())]);
    Ok(passes.map(|(pass, outputs)| bind(pass, outputs, true, &mut view_of)).collect())
}
