//! The CPU's kernels for another back end, which finds the inputs itself.

use std::sync::Arc;

use super::{Compiled, Evaluator, Place, Program, Span, compiled};
use crate::error::Result;
use crate::plan::{Action, Bindings, Plan};
use crate::types::DType;

/// The values of the one output of a plan, before they reach its sink.
pub struct Formula<'a> {
    outputs: Arc<Vec<Compiled>>,
    bindings: &'a Bindings,
}

impl<'a> Formula<'a> {
    pub fn new(plan: &Plan, bindings: &'a Bindings) -> Result<Self> {
        let outputs = compiled(plan)?;
        assert!(bindings.have_types_of(plan) && matches!(&outputs[..], [only] if !only.reads_positions));
        Ok(Self { outputs, bindings })
    }

    pub fn dtype(&self) -> DType {
        self.outputs[0].dtype()
    }

    /// The rough cost of one value, in additions.
    pub fn cost(&self) -> usize {
        self.outputs[0].cost
    }

    /// The slot of the input, if the values are only that.
    pub fn lone_input(&self) -> Option<usize> {
        match self.outputs[0].plan.terms.last()?.action {
            Action::Input(slot) => Some(slot),
            _ => None,
        }
    }

    /// Fills `out`, given as many values of each input.
    pub fn evaluate(&self, inputs: &[&[u8]], out: &mut [u8]) {
        let len = out.len() / self.dtype().size();
        // Kernels read that many without a check.
        let mut slots = self.bindings.inputs.iter().enumerate();
        assert!(slots.all(|(slot, view)| inputs[slot].len() == len * view.dtype().size()));

        let program = Program::new(&self.outputs[0], self.bindings);
        let mut evaluator = Evaluator::new(&program);
        evaluator.take_runs(inputs);
        evaluator.write_run(len, Span::from(out), Place::Near);
    }
}
