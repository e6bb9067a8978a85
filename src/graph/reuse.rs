//! Keeping results that turn out to be used more than once.
//!
//! Nothing tells a temporary from a variable that will be read again. So a pending result is fused into
//! its first use, and computed and kept at its second: no result is computed more than twice.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::{Derivation, Expr, ExprId, State};

/// A result that is this many times larger than its inputs, and large in itself, is only kept if it is
/// costly. Reading it back from memory would be no quicker than computing it again.
const EXPANSION: usize = 8;
const LARGE_BYTES: usize = 64 << 20;
const COSTLY: usize = 8;

/// Fewer elements are computed again in less time than it takes to set up a pass for them.
const LEAST_SHARED: usize = 2048;

#[derive(Default)]
pub(super) struct Uses {
    /// Whether some operation has already computed the values on the way to others.
    was_used: AtomicBool,
    is_shared: AtomicBool,
    is_kept: AtomicBool,
}

/// Why values are computed by a pass of their own.
#[derive(Clone, Copy)]
enum Reuse {
    /// One operation needs them both before a reduction and after it.
    Shared,
    /// An earlier operation has used them too.
    Kept,
}

/// To be called once on all the expressions that an operation is about to compute.
pub fn keep_reused<'a>(expressions: impl IntoIterator<Item = &'a Expr>) {
    let mut search = Search::new(|expr: &Expr, reuse| {
        let uses = &expr.0.uses;
        let flag = match reuse {
            None => &uses.was_used,
            Some(Reuse::Shared) => &uses.is_shared,
            Some(Reuse::Kept) => &uses.is_kept,
        };
        flag.store(true, Relaxed);
    });
    expressions.into_iter().for_each(|expr| search.visit(expr, None));
}

/// What [`keep_reused`] would give a pass of its own.
pub fn reused(expr: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    Search::new(|expr: &Expr, reuse: Option<Reuse>| found.extend(reuse.map(|_| expr.clone())))
        .visit(expr, None);
    found
}

struct Search<F> {
    /// Each node with the reduction under which it was first met.
    seen: SmallVec<[(ExprId, Option<ExprId>); 16]>,
    report: F,
}

impl<F: FnMut(&Expr, Option<Reuse>)> Search<F> {
    fn new(report: F) -> Self {
        Self { seen: SmallVec::new(), report }
    }

    fn visit(&mut self, expr: &Expr, reduction: Option<ExprId>) {
        if !expr.is_derived() {
            return;
        }
        if let Some(&(_, first)) = self.seen.iter().find(|(seen, _)| *seen == expr.id()) {
            if first != reduction && is_worth_sharing(expr) {
                (self.report)(expr, Some(Reuse::Shared));
            }
            return;
        }
        self.seen.push((expr.id(), reduction));
        if expr.0.uses.was_used.load(Relaxed) && is_worth_keeping(expr) {
            return (self.report)(expr, Some(Reuse::Kept));
        }
        (self.report)(expr, None);
        expr.with_state(|state| {
            if let State::Derived { how, operands } = state {
                let reduction = if let Derivation::Reduce(_) = how { Some(expr.id()) } else { reduction };
                operands.iter().for_each(|operand| self.visit(operand, reduction));
            }
        });
    }
}

/// A GPU computes faster than it reads.
fn is_worth_sharing(expr: &Expr) -> bool {
    expr.device().is_cpu() && expr.size() >= LEAST_SHARED && is_worth_keeping(expr)
}

fn is_worth_keeping(expr: &Expr) -> bool {
    if expr.bytes_read() < LARGE_BYTES {
        return true;
    }
    let (mut cost, mut largest_input) = (0, 0);
    expr.for_each_node(&mut |node, state| match state {
        State::Derived { how: Derivation::Apply(op), operands } => cost += op.cost(operands[0].dtype()),
        State::Derived { .. } => {}
        State::Constant(_) | State::Known(_) => largest_input = largest_input.max(node.size()),
    });
    cost >= COSTLY || largest_input * EXPANSION > expr.size()
}

impl Expr {
    /// Whether the next plan that needs these values is to have them computed first.
    pub fn is_reused(&self) -> bool {
        self.0.uses.is_shared.load(Relaxed) || self.is_kept()
    }

    /// Whether they are then to be kept for later operations too.
    pub fn is_kept(&self) -> bool {
        self.0.uses.is_kept.load(Relaxed)
    }
}
