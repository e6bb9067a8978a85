//! A compiled plan with its bindings, ready to run.

use smallvec::SmallVec;

use super::compile::{Compiled, Step};
use super::stage::Stage;
use super::walked::{Part, Walked};
use crate::kernels::Op;
use crate::memory::Lookahead;
use crate::plan::{Action, Bindings, Plan, Term};
use crate::tuning::MOST_CACHED_BYTES;
use crate::types::DType;
use crate::view::View;

pub(super) struct Program<'a> {
    pub plan: &'a Plan,
    pub steps: &'a [Step],
    pub stages: &'a [Stage],
    pub dtype: DType,
    pub widest: usize,
    /// The rough cost of one element, in additions.
    pub cost: usize,
    pub bindings: &'a Bindings,
    /// Laid over the axes that are walked.
    pub inputs: SmallVec<[Walked<'a>; 4]>,
    /// Whether the result overwrites one of the inputs, element for element.
    pub is_in_place: bool,
    /// For the inputs that are read where they lie.
    pub lookahead: Lookahead,
}

impl<'a> Program<'a> {
    #[inline(always)]
    pub fn new(compiled: &'a Compiled, bindings: &'a Bindings) -> Self {
        Self {
            plan: &compiled.plan,
            steps: &compiled.steps,
            stages: &compiled.stages,
            dtype: compiled.dtype(),
            widest: compiled.widest,
            cost: compiled.cost,
            bindings,
            inputs: SmallVec::new(),
            is_in_place: false,
            lookahead: Lookahead::Straight,
        }
    }

    #[inline(always)]
    pub fn storing(compiled: &'a Compiled, bindings: &'a Bindings, destination: &View) -> Self {
        let mut program = Self::new(compiled, bindings);
        program.is_in_place =
            !bindings.are_outputs_new && bindings.inputs.iter().any(|input| input.is_same(destination));
        program
    }

    /// Lays the inputs over the axes in `order`, as tiles need them.
    pub fn walk(&mut self, part: Part, order: &[usize]) {
        for input in &self.bindings.inputs {
            self.inputs.push(part.walk(input, order));
            // Scattered reads wait for memory, which a second thread hides well.
            if !input.layout().is_contiguous(input.dtype().size()) {
                self.cost += 3;
            }
        }
        self.cost = self.cost.max(1);
    }

    /// Whether the plan only multiplies two inputs.
    pub fn is_product(&self) -> bool {
        let is_multiplication = |term: &Term| matches!(term.action, Action::Apply(Op::Mul, _));
        self.inputs.len() == 2 && matches!(&self.plan.terms[..], [_, _, last] if is_multiplication(last))
    }

    #[inline]
    pub fn is_uncached(&self, slot: usize) -> bool {
        let view = &self.bindings.inputs[slot];
        view.layout().size() * view.dtype().size() > MOST_CACHED_BYTES
    }

    /// Chooses how to look ahead, given that tiles will be taken in row-major order.
    pub fn expect_tiles_in_order(&mut self) {
        let mut uncached = (0..self.inputs.len()).filter(|&slot| self.is_uncached(slot));
        // Several inputs keep memory busy as it is.
        if let (Some(only), None) = (uncached.next().map(|slot| &self.inputs[slot]), uncached.next())
            && let Some(bytes) = only.contiguous_len()
        {
            self.lookahead = Lookahead::for_reading(bytes);
        }
    }
}
