//! Keeping results that turn out to be used more than once.
//!
//! Nothing tells a temporary from a variable that will be read again. So a pending result is fused into
//! its first use, and computed and kept at its second: no result is computed more than twice.

use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::Expr;
use super::expr::State;
use crate::error::Result;

/// A result that is this many times larger than its inputs, and large in itself, is only kept if it is
/// costly. Reading it back from memory would be no quicker than computing it again.
const EXPANSION: usize = 8;
const LARGE_BYTES: usize = 64 << 20;
const COSTLY: usize = 8;

/// To be called once on all the expressions that an operation is about to compute.
pub fn keep_reused<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
    let mut seen = SmallVec::new();
    expressions.into_iter().try_for_each(|expr| visit(expr, &mut seen))
}

fn visit(expr: &Expr, seen: &mut SmallVec<[Expr; 8]>) -> Result<()> {
    let operands = expr.operands();
    if operands.is_empty() || seen.iter().any(|other| other.is(expr)) {
        return Ok(());
    }
    seen.push(expr.clone());
    if expr.0.was_computed.swap(true, Relaxed) && is_worth_keeping(expr) {
        return expr.compute().map(drop);
    }
    operands.iter().try_for_each(|operand| visit(operand, seen))
}

fn is_worth_keeping(expr: &Expr) -> bool {
    if expr.bytes_read() < LARGE_BYTES {
        return true;
    }
    let (cost, largest_input) = survey(expr);
    cost >= COSTLY || largest_input * EXPANSION > expr.size()
}

/// The cost of one element, and the size of the largest input.
fn survey(expr: &Expr) -> (usize, usize) {
    let State::Derived { op, operands, .. } = expr.state() else { return (0, expr.size()) };
    let own_cost = op.map_or(0, |op| op.cost(operands[0].dtype()));
    let distinct =
        operands.iter().enumerate().filter(|&(at, one)| !operands[..at].iter().any(|other| other.is(one)));
    distinct
        .map(|(_, operand)| survey(operand))
        .fold((own_cost, 0), |(cost, size), next| (cost + next.0, size.max(next.1)))
}
