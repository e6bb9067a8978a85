//! What a plan runs on.

use smallvec::SmallVec;

use super::{Action, Entries, Lanes, Output, Plan, Sink};
use crate::layout::{Shape, is_same_shape};
use crate::types::Cell;
use crate::view::View;

/// An input may be the very same view as the only output, element for element. It overlaps none otherwise.
#[derive(Clone)]
pub struct Bindings {
    /// The shape of every term.
    pub shape: Shape,
    /// What reductions and scans run along.
    pub lanes: Lanes,
    /// Each broadcasts to the shape.
    pub inputs: SmallVec<[View; 4]>,
    pub parameters: SmallVec<[Cell; 2]>,
    /// Each has the shape, but that reduced axes have length one.
    pub outputs: SmallVec<[View; 1]>,
    /// Whether the outputs are row-major memory that has never been written, as those of reductions and scans are.
    pub are_outputs_new: bool,
    /// Only if a sparse matrix drives the plan. Its samples and lanes then take the place of those rules on shapes.
    pub entries: Option<Box<Entries>>,
}

impl Bindings {
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether each slot has the type, and each output the shape, that the plan needs. Kernels rest on that.
    pub fn suit(&self, plan: &Plan) -> bool {
        let has_shape = |(output, view): (&Output, &View)| {
            is_same_shape(view.layout().shape(), &self.lanes.result_shape(output.sink, &self.shape))
        };
        self.have_types_of(plan)
            && plan.outputs.len() == self.outputs.len()
            && plan.outputs.iter().zip(&self.outputs).all(has_shape)
    }

    /// Like [`Self::suit`], whatever the shapes.
    pub fn have_types_of(&self, plan: &Plan) -> bool {
        let slots_suit = plan.terms.iter().all(|term| match term.action {
            Action::Input(slot) => self.inputs[slot].dtype() == term.dtype,
            Action::Parameter(slot) => self.parameters[slot].dtype() == term.dtype,
            Action::Position => true,
            Action::Apply(op, ref operands) => operands.len() == op.arity(),
        });
        let outputs_suit = plan.outputs.iter().zip(&self.outputs).all(|(output, view)| {
            view.dtype() == output.sink.result_type(plan.terms[output.term].dtype)
                && (self.are_outputs_new || output.sink == Sink::Store)
        });
        slots_suit && outputs_suit
    }
}
