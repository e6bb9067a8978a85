//! Grouping the operations of a plan into the loops that run over each strip.

use smallvec::SmallVec;

use super::program::Step;
use super::{Action, Plan};
use crate::kernels::Verb;

/// A plan of fewer elements is done before its chains would be worked out.
const SMALLEST_CHAINED: usize = 1024;

pub enum Stage {
    /// The kernel of one term.
    Kernel(usize),
    Chain(Chain),
}

/// Consecutive float arithmetic, which leaves the value of its `last` term running.
pub struct Chain {
    /// Each step with the term that it takes, or for a store the term whose register it fills.
    pub steps: SmallVec<[(Verb, usize); 4]>,
    pub last: usize,
    /// The first chain of a plan asks for all its inputs ahead of time.
    pub prefetches: bool,
}

impl Stage {
    pub fn is_chain(&self) -> bool {
        matches!(self, Self::Chain(_))
    }

    /// Whether it writes nothing but its result.
    pub fn has_one_result(&self) -> bool {
        match self {
            Self::Kernel(_) => true,
            Self::Chain(chain) => chain.steps.iter().all(|&(verb, _)| verb != Verb::Store),
        }
    }
}

pub fn stages_of(plan: &Plan, steps: &[Step]) -> SmallVec<[Stage; 2]> {
    let is_worth_chaining = plan.size() >= SMALLEST_CHAINED;
    let mut stages: SmallVec<[Stage; 2]> = SmallVec::new();
    for (term, step) in steps.iter().enumerate() {
        let Action::Apply(op, operands) = &plan.terms[term].action else { continue };
        let dtype = plan.terms[operands[0]].dtype;
        let Some(verb) = Verb::of(*op, dtype).filter(|_| is_worth_chaining && step.guard.is_none()) else {
            stages.push(Stage::Kernel(term));
            continue;
        };
        match stages.last_mut() {
            Some(Stage::Chain(chain)) if plan.terms[chain.last].dtype == dtype => {
                chain.extend(plan, term, verb, operands);
            }
            _ => {
                let prefetches = !stages.iter().any(Stage::is_chain);
                let mut chain = Chain { steps: SmallVec::new(), last: term, prefetches };
                chain.start_over(verb, operands);
                stages.push(Stage::Chain(chain));
            }
        }
    }
    stages
}

impl Chain {
    fn start_over(&mut self, verb: Verb, operands: &[usize]) {
        self.steps.extend([(Verb::Load, operands[0]), (verb, operands[operands.len() - 1])]);
    }

    fn extend(&mut self, plan: &Plan, term: usize, verb: Verb, operands: &[usize]) {
        let running = std::mem::replace(&mut self.last, term);
        let step = continuation(plan, running, verb, operands);
        if step.is_none() || plan.terms[term + 1..].iter().any(|later| later.operands().contains(&running)) {
            self.steps.push((Verb::Store, running));
        }
        match step {
            Some(step) => self.steps.push(step),
            None => self.start_over(verb, operands),
        }
    }
}

/// The one step that takes the `running` term to an operation on it.
fn continuation(plan: &Plan, running: usize, verb: Verb, operands: &[usize]) -> Option<(Verb, usize)> {
    // Which of two NaNs comes out depends on their order, so only a number may change sides.
    let is_number = |term: usize| match &plan.terms[term].action {
        Action::Constant(cell) => !cell.value().to_f64().is_nan(),
        _ => false,
    };
    match (verb, operands) {
        (_, &[only]) if only == running => Some((verb, running)),
        (Verb::Mul, &[left, right]) if left == running && right == running => Some((Verb::Square, running)),
        (_, &[left, right]) if left == right => None,
        (_, &[left, right]) if left == running => Some((verb, right)),
        (Verb::Sub, &[left, right]) if right == running => Some((Verb::SubFrom, left)),
        (Verb::Div, &[left, right]) if right == running => Some((Verb::DivInto, left)),
        (Verb::Add | Verb::Mul, &[left, right]) if right == running && is_number(left) => Some((verb, left)),
        _ => None,
    }
}
