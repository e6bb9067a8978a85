//! Bounds on the integers of a pending expression, from the extremes of its much smaller operands.
//!
//! They spare a check the scan of a large broadcast, such as the differences of a column and a row.

use std::ops::RangeInclusive;

use super::checks::extreme;
use crate::error::Result;
use crate::graph::{Derivation, Expr};
use crate::kernels::Op;
use crate::tuning::{LEAST_BOUNDED_ELEMENTS, LEAST_BROADCAST_FACTOR};
use crate::types::Scalar;

/// The least and the greatest.
type Interval = (i128, i128);

/// An interval that holds every element, unless the expression is not worth bounding. Its type is an integer one.
pub fn enclose(expr: &Expr) -> Result<Option<RangeInclusive<i128>>> {
    if expr.size() < LEAST_BOUNDED_ELEMENTS {
        return Ok(None);
    }
    let mut bounder = Bounder { most_scanned: expr.size() / LEAST_BROADCAST_FACTOR, bounded: Vec::new() };
    Ok(bounder.interval(expr)?.map(|(least, greatest)| least..=greatest))
}

struct Bounder {
    most_scanned: usize,
    /// Each node that has been met, with its interval.
    bounded: Vec<(Expr, Interval)>,
}

impl Bounder {
    /// None unless the elements are integers.
    fn interval(&mut self, expr: &Expr) -> Result<Option<Interval>> {
        let Some(whole) = expr.dtype().integer_range() else { return Ok(None) };
        if let Some((_, known)) = self.bounded.iter().find(|(known, _)| known.is(expr)) {
            return Ok(Some(*known));
        }
        let exact = if expr.size() <= self.most_scanned { scan(expr)? } else { self.derive(expr)? };
        // What does not fit wraps around, to anywhere.
        let interval = exact.filter(|exact| whole.0 <= exact.0 && exact.1 <= whole.1).unwrap_or(whole);
        self.bounded.push((expr.clone(), interval));
        Ok(Some(interval))
    }

    fn derive(&mut self, expr: &Expr) -> Result<Option<Interval>> {
        let Some((how, operands)) = expr.elementwise_step() else { return Ok(None) };
        let operands: Option<Vec<_>> =
            operands.iter().map(|operand| self.interval(operand)).collect::<Result<_>>()?;
        Ok(operands.and_then(|operands| combine(&how, &operands)))
    }
}

fn scan(expr: &Expr) -> Result<Option<Interval>> {
    match (extreme(expr, false)?, extreme(expr, true)?) {
        (Scalar::Int(least), Scalar::Int(greatest)) => Ok(Some((least, greatest))),
        _ => Ok(None),
    }
}

fn combine(how: &Derivation, operands: &[Interval]) -> Option<Interval> {
    let magnitudes = |(low, high): Interval| (0.clamp(low, high).abs(), low.abs().max(high.abs()));
    match (how, operands) {
        (Derivation::Broadcast | Derivation::Apply(Op::Cast(_)), &[only]) => Some(only),
        (Derivation::Apply(Op::Neg), &[(low, high)]) => Some((-high, -low)),
        (Derivation::Apply(Op::Abs), &[only]) => Some(magnitudes(only)),
        (Derivation::Apply(Op::Square), &[only]) => product(magnitudes(only), magnitudes(only)),
        (Derivation::Apply(Op::Add), &[left, right]) => Some((left.0 + right.0, left.1 + right.1)),
        (Derivation::Apply(Op::Sub), &[left, right]) => Some((left.0 - right.1, left.1 - right.0)),
        (Derivation::Apply(Op::Mul), &[left, right]) => product(left, right),
        (Derivation::Apply(Op::Min), &[left, right]) => Some((left.0.min(right.0), left.1.min(right.1))),
        (Derivation::Apply(Op::Max), &[left, right]) => Some((left.0.max(right.0), left.1.max(right.1))),
        _ => None,
    }
}

fn product(left: Interval, right: Interval) -> Option<Interval> {
    let corners = [
        left.0.checked_mul(right.0)?,
        left.0.checked_mul(right.1)?,
        left.1.checked_mul(right.0)?,
        left.1.checked_mul(right.1)?,
    ];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}
