//! A plan made ready to run.

use smallvec::{SmallVec, smallvec};

use super::stage::{Stage, stages_of};
use super::{Action, Plan, View};
use crate::error::Result;
use crate::kernels::Op;
use crate::layout::Layout;
use crate::memory::Lookahead;

/// A plan with its inputs laid over the axes that are walked, and with registers given out.
pub struct Program<'a> {
    pub plan: &'a Plan,
    pub inputs: SmallVec<[View; 2]>,
    /// Whether the result overwrites one of the inputs, element for element.
    pub is_in_place: bool,
    /// For the inputs that are read where they lie.
    pub lookahead: Lookahead,
    /// One for each term.
    pub steps: SmallVec<[Step; 8]>,
    pub stages: SmallVec<[Stage; 2]>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub register: usize,
    pub guard: Option<Guard>,
}

/// Only one branch of a `Select` needs a term: the one for this value of the mask.
#[derive(Clone, Copy, PartialEq)]
pub struct Guard {
    pub mask: usize,
    pub value: bool,
}

impl<'a> Program<'a> {
    /// `arrange` turns a layout of the plan's shape into one over the axes that are walked.
    pub fn new(plan: &'a Plan, arrange: impl Fn(Layout) -> Result<Layout>) -> Result<Self> {
        let mut inputs = SmallVec::new();
        for input in &plan.inputs {
            let layout = arrange(input.view.layout().broadcast_to(&plan.shape)?)?;
            inputs.push(input.view.with_layout(layout)?);
        }
        let mut steps =
            (0..plan.terms.len()).map(|register| Step { register, guard: None }).collect::<SmallVec<_>>();
        if plan.terms.len() > 4 {
            share_registers(plan, &mut steps);
        }
        if plan.terms.iter().any(|term| matches!(term.action, Action::Apply(Op::Select, _))) {
            find_guards(plan, &mut steps);
        }
        let stages = stages_of(plan, &steps);
        Ok(Self { plan, inputs, steps, stages, is_in_place: false, lookahead: Lookahead::Straight })
    }

    /// Chooses how to look ahead, given that tiles will be taken in row-major order.
    pub fn expect_tiles_in_order(&mut self) {
        let mut distant = self.plan.inputs.iter().zip(&self.inputs).filter(|(input, _)| input.is_distant());
        // Several inputs keep memory busy as it is.
        if let (Some((_, only)), None) = (distant.next(), distant.next())
            && let Some(bytes) = only.layout().contiguous_bytes(only.dtype().size())
        {
            self.lookahead = Lookahead::for_reading(bytes.len());
        }
    }
}

/// Lets an operation reuse the register of one that is no longer needed, so that long plans stay in cache.
/// Inputs keep their own, as their contents may serve the next tile too.
fn share_registers(plan: &Plan, steps: &mut [Step]) {
    let operands = |term: usize| plan.terms[term].operands();
    let mut last_use: SmallVec<[usize; 16]> = smallvec![0; steps.len()];
    for term in 0..steps.len() {
        operands(term).iter().for_each(|&operand| last_use[operand] = term);
    }
    let mut free: SmallVec<[usize; 8]> = SmallVec::new();
    for term in (0..steps.len()).filter(|&term| !operands(term).is_empty()) {
        steps[term].register = free.pop().unwrap_or(term);
        for &operand in operands(term) {
            let register = steps[operand].register;
            if last_use[operand] == term && !operands(operand).is_empty() && !free.contains(&register) {
                free.push(register);
            }
        }
    }
}

/// A term gets a guard if all its uses are under that same guard, and the mask is known before it.
fn find_guards(plan: &Plan, steps: &mut [Step]) {
    let mut is_used = vec![false; steps.len()];
    for (user, term) in plan.terms.iter().enumerate().rev() {
        steps[user].guard = steps[user].guard.filter(|guard| guard.mask < user);
        let Action::Apply(op, operands) = &term.action else { continue };
        for (position, &operand) in operands.iter().enumerate() {
            let guard = match (op, position) {
                (Op::Select, 0 | 1) => Some(Guard { mask: operands[2], value: position == 0 }),
                _ => steps[user].guard,
            };
            let agrees = !is_used[operand] || steps[operand].guard == guard;
            steps[operand].guard = guard.filter(|_| agrees);
            is_used[operand] = true;
        }
    }
}
