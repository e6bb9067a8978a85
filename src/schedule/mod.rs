//! From expressions to the passes that compute them. Nothing here runs one.
//!
//! Operations of one size are computed together. A term has a pass of its own, which comes first and whose result
//! is kept, if it is a reduction, has fewer elements than its user, is on another device, or is reused.

mod explain;
mod pass;

pub use explain::{explain, explain_sparse, place};
pub use pass::Pass;

use crate::graph::{Derivation, Expr, Reduce, State};
use crate::plan::{Lanes, Sink};
use pass::{Operand, PassBuilder};

/// What is wanted of one pass: for each output, the values that are broadcast to `shape` and their sink. It runs
/// on the device of the first.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub shape: &'a [usize],
    pub lanes: Option<&'a Lanes>,
    pub outputs: &'a [(&'a Expr, Sink)],
}

pub struct Schedule {
    /// In order, each with the expression whose values it computes. Later passes have those as inputs.
    pub earlier: Vec<(Expr, Pass)>,
    pub last: Pass,
}

impl Schedule {
    #[inline]
    pub fn new(request: Request) -> Self {
        let mut scheduler = Scheduler::default();
        let last = scheduler.pass(request, None);
        Self { earlier: scheduler.earlier, last }
    }

    /// For the values of `expr` itself, at its own shape.
    #[inline]
    pub fn of(expr: &Expr) -> Self {
        Self::keeping(expr, &[])
    }

    #[inline]
    fn keeping(expr: &Expr, also_kept: &[Expr]) -> Self {
        let mut scheduler = Scheduler { earlier: Vec::new(), also_kept };
        let last = scheduler.own_pass(expr);
        Self { earlier: scheduler.earlier, last }
    }
}

#[derive(Default)]
struct Scheduler<'a> {
    earlier: Vec<(Expr, Pass)>,
    also_kept: &'a [Expr],
}

impl Scheduler<'_> {
    fn own_pass(&mut self, expr: &Expr) -> Pass {
        let reduction = expr.with_state(|state| match state {
            State::Derived { how: Derivation::Reduce(reduce), operands } => {
                Some((Reduce::clone(reduce), operands[0].clone()))
            }
            _ => None,
        });
        if let Some((reduce, values)) = reduction {
            let outputs = &[(&values, Sink::Reduce(reduce.fold, expr.dtype()))];
            return self.pass(Request { shape: &reduce.shape, lanes: Some(&reduce.lanes), outputs }, None);
        }
        self.pass(Request { shape: expr.shape(), lanes: None, outputs: &[(expr, Sink::Store)] }, Some(expr))
    }

    /// The `owner` is the expression that the pass exists to compute, if any.
    #[inline(always)]
    fn pass(&mut self, request: Request, owner: Option<&Expr>) -> Pass {
        let mut pass = Pass::new(request);
        let mut builder = PassBuilder::new(&mut pass);
        for &(values, sink) in request.outputs {
            let operand = self.add(&mut builder, values, owner.is_some());
            builder.output(operand, sink);
        }
        drop(builder);
        pass
    }

    fn add(&mut self, builder: &mut PassBuilder, expr: &Expr, is_owner: bool) -> Operand {
        if let Some(cell) = expr.cell() {
            return Operand::Scalar(cell);
        }
        if let Some(operand) = builder.find(expr) {
            return operand;
        }
        let fused = expr.is_derived().then(|| self.fuse(builder, expr, is_owner)).flatten();
        let operand = fused.unwrap_or_else(|| {
            self.schedule_earlier(expr);
            builder.input(expr)
        });
        builder.remember(expr, operand);
        operand
    }

    /// None if the values are to be an input of the pass.
    fn fuse(&mut self, builder: &mut PassBuilder, expr: &Expr, is_owner: bool) -> Option<Operand> {
        expr.with_state(|state| match state {
            State::Constant(_) | State::Known(_) => None,
            State::Derived { how, .. } if !is_owner && self.comes_first(expr, how, builder) => None,
            State::Derived { how: Derivation::Apply(op), operands } => {
                if let [_, _, mask] = &operands[..] {
                    // The mask comes first, so that it can spare a tile the branch that it does not need.
                    self.add(builder, mask, false);
                }
                let mut added = [Operand::Term(0); 3];
                for (slot, operand) in added.iter_mut().zip(operands) {
                    *slot = self.add(builder, operand, false);
                }
                Some(builder.apply(*op, &added[..operands.len()], expr.dtype()))
            }
            State::Derived { how: Derivation::Positions, .. } => Some(builder.position()),
            State::Derived { how: Derivation::Sample(pattern), operands } => {
                self.schedule_earlier(&operands[0]);
                Some(builder.sample(&operands[0], pattern))
            }
            State::Derived { operands, .. } => Some(self.add(builder, &operands[0], false)),
        })
    }

    /// Its large frame must not be part of every step of the recursion.
    #[inline(never)]
    fn schedule_earlier(&mut self, expr: &Expr) {
        if expr.is_derived() && !self.is_scheduled(expr) {
            let pass = self.own_pass(expr);
            self.earlier.push((expr.clone(), pass));
        }
    }

    fn comes_first(&self, expr: &Expr, how: &Derivation, user: &PassBuilder) -> bool {
        let is_reused = expr.is_reused() || self.also_kept.iter().any(|kept| kept.is(expr));
        let is_fusible = match how {
            Derivation::Reduce(_) => false,
            Derivation::Broadcast | Derivation::Sample(_) => true,
            Derivation::Apply(_) | Derivation::Positions => expr.size() >= user.size(),
        };
        is_reused || !is_fusible || expr.device() != user.device() || self.is_scheduled(expr)
    }

    fn is_scheduled(&self, expr: &Expr) -> bool {
        self.earlier.iter().any(|(known, _)| known.is(expr))
    }
}
