//! Running schedules: each pass is bound to memory, and handed to a back end.

mod bands;
mod deferred;
mod direct;

use smallvec::{SmallVec, smallvec};

pub use deferred::{defer_reduction, finish_deferred_reductions};
pub use direct::{compute_in_register, is_short_formula};

use crate::backends::Backend;
use crate::backends::cpu::{self, Cpu};
use crate::backends::sparse::Sparse;
use crate::device::Device;
use crate::error::Result;
use crate::graph::{Expr, Input, Lease};
use crate::kernels::Fold;
use crate::layout::Shape;
use crate::memory::{Buffer, Scratch, Shared};
use crate::pattern::Pattern;
use crate::plan::{Action, Bindings, Lanes, Plan, Sink};
use crate::schedule::{Pass, Request, Schedule};
use crate::shortcuts;
use crate::tuning::SHORTCUT_COPY_BYTES;
use crate::types::DType;
use crate::view::View;

pub type Views = SmallVec<[View; 1]>;

/// The outputs in new row-major memory.
pub fn run(request: Request) -> Result<Views> {
    run_schedule(&mut Schedule::new(request))
}

#[inline]
fn run_schedule(schedule: &mut Schedule) -> Result<Views> {
    if let Some(axes) = bands::row_axes(schedule) {
        return bands::run(schedule, axes);
    }
    run_all_earlier(schedule)?;
    run_pass(&schedule.last)
}

/// The values at `shape` in new row-major memory, which the expression does not keep.
pub fn evaluate(expr: &Expr, shape: &[usize]) -> Result<View> {
    Ok(run(Request { shape, lanes: None, outputs: &[(expr, Sink::Store)] })?.swap_remove(0))
}

/// What `sink` makes of each lane of the values at `shape`.
pub fn run_along(expr: &Expr, shape: &[usize], lanes: &Lanes, sink: Sink) -> Result<View> {
    Ok(run(Request { shape, lanes: Some(lanes), outputs: &[(expr, sink)] })?.swap_remove(0))
}

/// A vector with the fold of each lane of a sparse matrix, of which `values` has at least one entry. Without an
/// axis, all the entries are one lane.
pub fn reduce_entries(
    values: &Expr,
    pattern: &Pattern,
    axis: Option<usize>,
    fold: Fold,
    dtype: DType,
) -> Result<View> {
    let outputs = &[(values, Sink::Reduce(fold, dtype))];
    let mut schedule = Schedule::new(Request { shape: &[pattern.nnz()], lanes: None, outputs });
    run_all_earlier(&mut schedule)?;
    schedule.last.entries.get_or_insert_default().lanes = axis.map(|axis| (pattern.clone(), axis));
    let lanes = axis.map_or(1, |axis| pattern.shape()[1 - axis]);
    Ok(run_pass_into(&schedule.last, smallvec![View::allocate(dtype, &[lanes], Device::CPU)?])?
        .swap_remove(0))
}

/// The values in row-major order, in memory of the CPU that nothing else can reach.
pub fn private_elements<T: bytemuck::Pod>(expr: &Expr, shape: &[usize]) -> Result<Scratch<T>> {
    let (_, _, buffer) = transfer(evaluate(expr, shape)?, Device::CPU)?.into_parts();
    Ok(Scratch::from_buffer(Shared::try_unwrap(buffer).ok().expect("a new result is not shared")))
}

/// The values, computed once and kept in place of the operands.
pub fn compute(expr: &Expr) -> Result<Input> {
    match expr.known() {
        Some(input) => Ok(input),
        None => Ok(expr.resolve(compute_only(expr)?)),
    }
}

/// Like [`compute`], in new memory that the expression does not keep.
pub fn compute_only(expr: &Expr) -> Result<View> {
    if is_short_formula(expr) {
        let mut buffer = Buffer::new(expr.bytes_read())?;
        if direct::compute_directly(expr, buffer.bytes_mut(), true) {
            return View::contiguous(expr.dtype(), expr.shape(), buffer);
        }
    }
    Ok(run_schedule(&mut Schedule::of(expr))?.swap_remove(0))
}

/// The elements in new row-major memory.
pub fn copy(view: &View) -> Result<View> {
    let copy = View::allocate(view.dtype(), view.layout().shape(), view.device())?;
    launch_copy(view, &copy, true).map(|()| copy)
}

/// For views of one type and shape, in different buffers.
pub fn copy_into(source: &View, destination: &View) -> Result<()> {
    launch_copy(source, destination, false)
}

fn launch_copy(source: &View, destination: &View, are_outputs_new: bool) -> Result<()> {
    let bytes = source.layout().size() * source.dtype().size();
    if (1..=SHORTCUT_COPY_BYTES).contains(&bytes) && source.device().is_cpu() && shortcuts::are_enabled() {
        return cpu::copy_all(source, destination);
    }
    let shape = Shape::from_slice(source.layout().shape());
    let (inputs, outputs) = (smallvec![source.clone()], smallvec![destination.clone()]);
    let (lanes, parameters) = Default::default();
    let mut bindings = Bindings { shape, lanes, inputs, parameters, outputs, are_outputs_new, entries: None };
    launch(&Plan::copy(source.dtype()), &mut bindings)
}

/// The view itself if it is on `device`, and otherwise its elements in new row-major memory there.
pub fn transfer(view: View, device: Device) -> Result<View> {
    if view.device() == device {
        return Ok(view);
    }
    match view.layout().contiguous_bytes(view.dtype().size()) {
        Some(bytes) => {
            View::contiguous(view.dtype(), view.layout().shape(), view.buffer().transferred(bytes, device)?)
        }
        None => transfer(copy(&view)?, device),
    }
}

/// The last pass of a schedule, whose earlier ones have run.
pub struct Prepared(Pass);

impl Prepared {
    #[inline]
    pub fn storing(expr: &Expr, shape: &[usize]) -> Result<Self> {
        let mut schedule = Schedule::new(Request { shape, lanes: None, outputs: &[(expr, Sink::Store)] });
        run_all_earlier(&mut schedule)?;
        Ok(Self(schedule.last))
    }

    /// The values in new row-major memory.
    pub fn evaluate(&self) -> Result<View> {
        Ok(run_pass(&self.0)?.swap_remove(0))
    }

    /// Stores into a view of the pass's type and shape, as if all inputs had been copied first.
    pub fn store(&self, destination: &View) -> Result<()> {
        let (plan, mut leases) = (&self.0.plan, Leases::new());
        let mut bindings =
            bind(&self.0, smallvec![destination.clone()], false, |input| read(input, &mut leases));
        // Element for element, an input is read before it is written. Any other overlap needs a copy.
        let is_in_place = |input: &View| input.is_same(destination) && destination.layout().is_one_to_one();
        for input in &mut bindings.inputs {
            if input.may_overlap(destination) && !is_in_place(input) {
                *input = copy(input)?;
            }
        }
        match plan.terms[plan.outputs[0].term].action {
            Action::Input(slot) if is_in_place(&bindings.inputs[slot]) => Ok(()),
            _ => launch(plan, &mut bindings),
        }
    }
}

/// Each lets go of its inputs once it has run.
#[inline]
fn run_all_earlier(schedule: &mut Schedule) -> Result<()> {
    schedule.earlier.drain(..).try_for_each(|(expr, pass)| run_earlier(&expr, &pass))
}

fn run_earlier(expr: &Expr, pass: &Pass) -> Result<()> {
    if expr.is_derived() {
        expr.resolve(run_pass(pass)?.swap_remove(0));
    }
    Ok(())
}

fn run_pass(pass: &Pass) -> Result<Views> {
    run_pass_into(pass, allocate_outputs(pass)?)
}

#[inline(always)]
fn run_pass_into(pass: &Pass, new_outputs: Views) -> Result<Views> {
    let mut leases = Leases::new();
    let mut bindings = bind(pass, new_outputs, true, |input| read(input, &mut leases));
    launch(&pass.plan, &mut bindings)?;
    Ok(bindings.outputs)
}

#[inline]
fn allocate_outputs(pass: &Pass) -> Result<Views> {
    let Pass { plan, shape, lanes, device, .. } = pass;
    let mut outputs = Views::new();
    for output in &plan.outputs {
        let dtype = output.sink.result_type(plan.terms[output.term].dtype);
        outputs.push(View::allocate(dtype, &lanes.result_shape(output.sink, shape), *device)?);
    }
    Ok(outputs)
}

/// Inputs keep their values for as long as these are held.
type Leases = SmallVec<[Lease; 4]>;

/// An input is looked up only when its pass is about to run, since opening a destination for writing may have
/// moved it to a snapshot.
#[inline]
fn read(input: &Expr, leases: &mut Leases) -> View {
    let Input { view, lease } = input.known().expect("earlier passes have run");
    if let Some(lease) = lease {
        leases.push(lease);
    }
    view
}

#[inline(always)]
fn bind(
    pass: &Pass,
    outputs: Views,
    are_outputs_new: bool,
    mut view_of: impl FnMut(&Expr) -> View,
) -> Bindings {
    let (shape, parameters) = (Shape::from_slice(&pass.shape), SmallVec::from_slice(&pass.parameters));
    let lanes = Lanes { axes: pass.lanes.axes, order: Shape::from_slice(&pass.lanes.order) };
    let (inputs, entries) = (SmallVec::new(), pass.entries.clone());
    let mut bindings = Bindings { shape, lanes, inputs, parameters, outputs, are_outputs_new, entries };
    pass.inputs.iter().for_each(|input| bindings.inputs.push(view_of(input)));
    bindings
}

/// A plan runs where its outputs are, and its inputs are brought there.
fn launch(plan: &Plan, bindings: &mut Bindings) -> Result<()> {
    if bindings.size() == 0 {
        return Ok(());
    }
    let device = bindings.outputs[0].device();
    for input in bindings.inputs.iter_mut().filter(|input| input.device() != device) {
        *input = transfer(input.clone(), device)?;
    }
    match bindings.entries {
        Some(_) => Sparse.run(plan, bindings),
        None if device.is_cpu() => Cpu.run(plan, bindings),
        None => device.gpu()?.run(plan, bindings),
    }
}
