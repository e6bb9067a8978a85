//! The back end for CUDA and OpenCL, which turns a whole plan into one kernel.
//!
//! A [`Walk`] finds how each operand is addressed. That and the plan make a [`Recipe`], from which the source is
//! written on first use. Lengths, strides and scalars are arguments, and so are not part of it.
#![allow(unsafe_code)]

mod accumulator;
mod disk;
mod geometry;
mod kernel;
mod language;
mod product;
mod repeats;
mod source;
mod walk;

use std::mem::discriminant;

use smallvec::smallvec;

pub use product::multiply;

use super::Backend;
use crate::device::Gpu;
use crate::error::Result;
use crate::kernels::Scan;
use crate::layout::{AxisSet, Shape};
use crate::memory::{Buffer, Shared};
use crate::plan::{Action, Bindings, Lanes, Output, Plan, Sink};
use crate::types::DType;
use crate::view::View;
use geometry::Geometry;
use kernel::{Arguments, Key};
use source::{Recipe, Stage};
use walk::{Operand, Walk};

/// The most that the running state of one output takes.
const STATE_BYTES: usize = 16;

/// The outputs of a plan have one kind of sink, and are computed together.
impl Backend for &'static Gpu {
    fn run(&self, plan: &Plan, bindings: &Bindings) -> Result<()> {
        let sink = plan.outputs[0].sink;
        assert!(plan.outputs.iter().all(|output| discriminant(&output.sink) == discriminant(&sink)));
        let job = Job::new(self, plan, bindings)?;
        match sink {
            Sink::Store => job.store(),
            Sink::Reduce(..) => job.reduce(),
            Sink::Scan(_) => job.scan(Stage::Scan),
        }
    }
}

/// Fills `out`, a new `Int64` vector, with the first positions at which a `Bit` view is set.
pub fn write_nonzero(gpu: &'static Gpu, mask: &View, out: &View) -> Result<()> {
    let mut plan = Plan::default();
    let bit = plan.push(DType::Bit, Action::Input(0));
    plan.outputs.push(Output { term: bit, sink: Sink::Scan(Scan::SUM) });
    let shape = Shape::from_slice(mask.layout().shape());
    let (lanes, inputs) = (Lanes::row_major(shape.len(), AxisSet::ALL), smallvec![mask.clone()]);
    let (parameters, outputs) = Default::default();
    let bindings =
        Bindings { shape, lanes, inputs, parameters, outputs, are_outputs_new: true, entries: None };
    assert!(mask.dtype() == DType::Bit && out.dtype() == DType::Int64 && out.layout().is_contiguous(8));
    Job { found: Some(out), ..Job::unchecked(gpu, &plan, &bindings)? }.scan(Stage::Compact)
}

struct Job<'a> {
    gpu: &'static Gpu,
    plan: &'a Plan,
    bindings: &'a Bindings,
    inputs: Vec<Operand>,
    outputs: Vec<Operand>,
    /// Where [`Stage::Compact`] writes.
    found: Option<&'a View>,
}

impl<'a> Job<'a> {
    fn new(gpu: &'static Gpu, plan: &'a Plan, bindings: &'a Bindings) -> Result<Self> {
        assert!(bindings.suit(plan));
        Self::unchecked(gpu, plan, bindings)
    }

    /// The positions of the elements, if the plan takes them, are one more input.
    fn unchecked(gpu: &'static Gpu, plan: &'a Plan, bindings: &'a Bindings) -> Result<Self> {
        let operands = |views: &[View]| -> Result<Vec<_>> {
            views.iter().map(|view| Operand::of(view, &bindings.shape)).collect()
        };
        let mut inputs = operands(&bindings.inputs)?;
        if plan.terms.iter().any(|term| term.action == Action::Position) {
            inputs.push(Operand::positions(&bindings.shape)?);
        }
        Ok(Self { gpu, plan, bindings, inputs, outputs: operands(&bindings.outputs)?, found: None })
    }

    fn store(mut self) -> Result<()> {
        if !self.outputs[0].layout.is_one_to_one() {
            repeats::keep_last_writes(self.gpu, &mut self.outputs, &mut self.inputs)?;
        }
        let destination = &self.outputs[0].layout;
        let lanes = Lanes { axes: AxisSet::ALL, order: destination.memory_order() };
        let walk = Walk::new(destination.shape(), &lanes, self.inputs.iter().chain(&self.outputs));
        self.launch(Stage::Store, &walk, Geometry::for_store(&walk, self.plan), None)
    }

    fn reduce(self) -> Result<()> {
        let walk = self.walk();
        let geometry = Geometry::for_fold(walk.extent(), self.plan);
        let partials = self.partials(&geometry)?;
        self.launch(Stage::Fold, &walk, geometry, Some(&partials))?;
        if geometry.splits == 1 {
            return Ok(());
        }
        // Merging depends on the sinks alone, so many plans share its kernel.
        let mut plan = Plan::default();
        for (slot, output) in self.plan.outputs.iter().enumerate() {
            let term = plan.push(self.plan.terms[output.term].dtype, Action::Input(slot));
            plan.outputs.push(Output { term, sink: output.sink });
        }
        let merging = Job { plan: &plan, inputs: Vec::new(), ..self };
        merging.launch(Stage::Merge, &merging.walk(), geometry.for_merging(), Some(&partials))
    }

    /// A lane that is split has its splits folded first, so that each knows what came before it.
    fn scan(self, stage: Stage) -> Result<()> {
        let walk = self.walk();
        let geometry = Geometry::for_scan(walk.extent(), self.plan.is_divisible());
        let partials = self.partials(&geometry)?;
        if geometry.splits > 1 {
            self.launch(Stage::FoldSplits, &walk, geometry, Some(&partials))?;
        }
        self.launch(stage, &walk, geometry, Some(&partials))
    }

    fn walk(&self) -> Walk {
        Walk::new(&self.bindings.shape, &self.bindings.lanes, self.inputs.iter().chain(&self.outputs))
    }

    /// Room for the state of each split of each lane, if lanes are split.
    fn partials(&self, geometry: &Geometry) -> Result<Shared<Buffer>> {
        let states = if geometry.splits > 1 { geometry.splits * geometry.lanes } else { 0 };
        Ok(Shared::new(Buffer::on(self.gpu.device, states * self.plan.outputs.len() * STATE_BYTES)?))
    }

    fn launch(
        &self,
        stage: Stage,
        walk: &Walk,
        geometry: Geometry,
        partials: Option<&Shared<Buffer>>,
    ) -> Result<()> {
        let mut arguments = Arguments::new(self.gpu, &geometry.words());
        let mut addresses = |operands: &[Operand]| -> Result<Vec<_>> {
            operands.iter().map(|operand| walk.address(operand, &mut arguments)).collect()
        };
        let (inputs, outputs) = (addresses(&self.inputs)?, addresses(&self.outputs)?);
        let parameters = if stage == Stage::Merge { &[][..] } else { &self.bindings.parameters };
        let recipe = Recipe {
            stage,
            plan: self.plan.clone(),
            batch: geometry.batch,
            divisors: walk.divisors(inputs.iter().chain(&outputs), &mut arguments),
            inputs,
            outputs,
            parameters: parameters.iter().map(|cell| arguments.scalar(cell)).collect(),
            partials: partials.map(|buffer| arguments.pointer(buffer)),
            found: self
                .found
                .map(|view| (arguments.pointer(view.buffer()), arguments.word(view.layout().size() as i64))),
            signature: arguments.signature(),
        };
        // SAFETY: every address follows the layout of a view, which lies inside its buffer, over the shape that
        // the geometry was made for. The partials have room for that geometry too.
        unsafe { arguments.launch(Key::Planned(recipe), geometry.groups()) }
    }
}
