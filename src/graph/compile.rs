//! From an expression to the plan that computes it, and to a description of that plan.

use std::fmt::Write;

use smallvec::SmallVec;

use super::Expr;
use super::expr::State;
use crate::error::Result;
use crate::execution::{Action, Plan};
use crate::kernels::Op;

impl Expr {
    /// The plan for these values broadcast to `shape`. Terms with fewer elements are computed here and
    /// now, at their own size.
    pub fn plan(&self, shape: &[usize]) -> Result<Plan> {
        let mut compiler = Compiler::new(shape, false);
        compiler.add(self)?;
        Ok(compiler.plan)
    }

    /// The inputs and operations of each pass that computing the values would take.
    pub fn explain(&self) -> Result<String> {
        let mut compiler = Compiler::new(self.shape(), true);
        compiler.add(self)?;
        let mut text = String::new();
        let passes = 1 + compiler.smaller_terms.len();
        let noun = if passes == 1 { "pass" } else { "passes" };
        let _ = writeln!(text, "{}{:?} is pending, in {passes} {noun}:", self.dtype(), self.shape());
        let _ = write!(text, "{}", compiler.plan);
        for (term, shape) in compiler.smaller_terms {
            let _ = writeln!(text, "  {} is computed first, at shape {shape:?}", compiler.plan.name(term));
        }
        Ok(text)
    }
}

struct Compiler {
    plan: Plan,
    size: usize,
    terms: SmallVec<[(Expr, usize); 8]>,
    /// Whether to only note the smaller terms, and not compute them.
    is_describing: bool,
    smaller_terms: Vec<(usize, Vec<usize>)>,
}

impl Compiler {
    fn new(shape: &[usize], is_describing: bool) -> Self {
        let (plan, size) = (Plan::new(shape), shape.iter().product());
        Self { plan, size, terms: SmallVec::new(), is_describing, smaller_terms: Vec::new() }
    }

    fn add(&mut self, expr: &Expr) -> Result<usize> {
        if let Some(&(_, term)) = self.terms.iter().find(|(known, _)| known.is(expr)) {
            return Ok(term);
        }
        let is_smaller = expr.size() < self.size;
        let term = match expr.state() {
            State::Constant(cell) => self.plan.add(cell.dtype(), Action::Constant(cell)),
            State::Known(input) => self.plan.read(input),
            State::Derived { op: None, operands, .. } => self.add(&operands[0])?,
            State::Derived { .. } if is_smaller && !self.is_describing => self.plan.read(expr.compute()?),
            State::Derived { op: Some(op), operands, .. } => {
                let size = std::mem::replace(&mut self.size, expr.size());
                let term = self.add_operation(expr, op, &operands)?;
                self.size = size;
                if is_smaller {
                    self.smaller_terms.push((term, expr.shape().to_vec()));
                }
                term
            }
        };
        self.terms.push((expr.clone(), term));
        Ok(term)
    }

    fn add_operation(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> Result<usize> {
        if op == Op::Select {
            // The mask comes first, so that it can spare a tile the branch that it does not need.
            self.add(&operands[2])?;
        }
        let terms = operands.iter().map(|operand| self.add(operand)).collect::<Result<_>>()?;
        Ok(self.plan.add(expr.dtype(), Action::Apply(op, terms)))
    }
}
