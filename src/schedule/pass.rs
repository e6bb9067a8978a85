//! One pass, and how its plan is put together.

use smallvec::SmallVec;

use super::Request;
use crate::device::Device;
use crate::graph::{Expr, ExprId};
use crate::kernels::Op;
use crate::layout::Shape;
use crate::pattern::Pattern;
use crate::plan::{Action, Entries, Lanes, Output, Plan, Sink};
use crate::types::{Cell, DType};

/// A plan with what its bindings will be made of.
pub struct Pass {
    pub plan: Plan,
    pub shape: Shape,
    pub lanes: Lanes,
    pub device: Device,
    /// Each is known by the time that the pass runs.
    pub inputs: SmallVec<[Expr; 4]>,
    pub parameters: SmallVec<[Cell; 2]>,
    pub entries: Option<Box<Entries>>,
}

impl Pass {
    /// With an empty plan.
    #[inline(always)]
    pub(super) fn new(request: Request) -> Self {
        let lanes = request.lanes.cloned().unwrap_or_default();
        let (shape, device) = (Shape::from_slice(request.shape), request.outputs[0].0.device());
        Self {
            plan: Plan::default(),
            shape,
            lanes,
            device,
            inputs: SmallVec::new(),
            parameters: SmallVec::new(),
            entries: None,
        }
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The pattern at whose entries an input is read, if any.
    #[inline]
    pub fn pattern_of(&self, slot: usize) -> Option<&Pattern> {
        self.entries.as_ref()?.pattern_of(slot)
    }
}

/// Each use of a scalar has a slot of its own, so a plan is the same whether or not two happen to be equal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand {
    Term(usize),
    Scalar(Cell),
}

/// Each input and operation stands once in the plan.
pub(super) struct PassBuilder<'a> {
    pass: &'a mut Pass,
    added: SmallVec<[(ExprId, Operand); 4]>,
}

impl<'a> PassBuilder<'a> {
    pub fn new(pass: &'a mut Pass) -> Self {
        Self { pass, added: SmallVec::new() }
    }

    pub fn size(&self) -> usize {
        self.pass.size()
    }

    pub fn device(&self) -> Device {
        self.pass.device
    }

    pub fn find(&self, expr: &Expr) -> Option<Operand> {
        self.added.iter().find(|(known, _)| *known == expr.id()).map(|&(_, operand)| operand)
    }

    /// Only an expression with several holders can be met again.
    pub fn remember(&mut self, expr: &Expr, operand: Operand) {
        if expr.holders() > 1 {
            self.added.push((expr.id(), operand));
        }
    }

    pub fn input(&mut self, expr: &Expr) -> Operand {
        let known = self.find_input(expr, |sampled| sampled.is_none());
        Operand::Term(known.unwrap_or_else(|| self.push_input(expr)))
    }

    /// An input that is read at the entries of `pattern`.
    pub fn sample(&mut self, expr: &Expr, pattern: &Pattern) -> Operand {
        let known = self.find_input(expr, |sampled| sampled.is_some_and(|sampled| sampled.is(pattern)));
        Operand::Term(known.unwrap_or_else(|| {
            let slot = self.pass.inputs.len();
            self.pass.entries.get_or_insert_default().samples.push((slot, pattern.clone()));
            self.push_input(expr)
        }))
    }

    #[inline]
    fn find_input(&self, expr: &Expr, is_read_alike: impl Fn(Option<&Pattern>) -> bool) -> Option<usize> {
        let pass = &*self.pass;
        let is_it =
            |&slot: &usize| pass.inputs[slot].is_same_input(expr) && is_read_alike(pass.pattern_of(slot));
        let slot = (0..pass.inputs.len()).find(is_it)?;
        pass.plan.terms.iter().position(|term| term.action == Action::Input(slot))
    }

    #[inline]
    fn push_input(&mut self, expr: &Expr) -> usize {
        self.pass.inputs.push(expr.clone());
        self.pass.plan.push(expr.dtype(), Action::Input(self.pass.inputs.len() - 1))
    }

    pub fn position(&mut self) -> Operand {
        let plan = &mut self.pass.plan;
        let known = plan.terms.iter().position(|term| term.action == Action::Position);
        Operand::Term(known.unwrap_or_else(|| plan.push(DType::Int64, Action::Position)))
    }

    pub fn apply(&mut self, op: Op, operands: &[Operand], dtype: DType) -> Operand {
        let equal = self.pass.plan.terms.iter().position(|term| match &term.action {
            Action::Apply(known, terms) if *known == op => {
                terms.iter().zip(operands).all(|(&term, &operand)| self.operand_of(term) == operand)
            }
            _ => false,
        });
        Operand::Term(equal.unwrap_or_else(|| {
            let mut terms = SmallVec::new();
            operands.iter().for_each(|&operand| terms.push(self.term_of(operand)));
            self.pass.plan.push(dtype, Action::Apply(op, terms))
        }))
    }

    pub fn output(&mut self, operand: Operand, sink: Sink) {
        let term = self.term_of(operand);
        self.pass.plan.outputs.push(Output { term, sink });
    }

    fn operand_of(&self, term: usize) -> Operand {
        match self.pass.plan.terms[term].action {
            Action::Parameter(slot) => Operand::Scalar(self.pass.parameters[slot]),
            _ => Operand::Term(term),
        }
    }

    fn term_of(&mut self, operand: Operand) -> usize {
        match operand {
            Operand::Term(term) => term,
            Operand::Scalar(cell) => {
                self.pass.parameters.push(cell);
                self.pass.plan.push(cell.dtype(), Action::Parameter(self.pass.parameters.len() - 1))
            }
        }
    }
}
