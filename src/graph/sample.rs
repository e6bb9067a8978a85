//! Dense expressions at the entries of a sparse matrix.

use smallvec::SmallVec;

use super::{Derivation, Expr, ExprId};
use crate::device::Device;
use crate::error::Result;
use crate::layout::Shape;
use crate::pattern::Pattern;

impl Expr {
    /// These values, which broadcast to the shape of the pattern, as a vector with one for each of its entries.
    ///
    /// Operations on more elements than that are done again on samples of their operands, so that they are never
    /// computed at their own shape.
    pub fn sample(&self, pattern: &Pattern) -> Result<Self> {
        Sampler { pattern, sampled: Vec::new() }.sample(self)
    }
}

struct Sampler<'a> {
    pattern: &'a Pattern,
    /// Each node that has been met, which is held so that its identity stays its own, with its sample.
    sampled: Vec<(Expr, Expr)>,
}

impl Sampler<'_> {
    fn sample(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.cell().is_some() {
            return Ok(expr.clone());
        }
        if let Some(sample) = self.find(expr.id()) {
            return Ok(sample);
        }
        let nnz = self.pattern.nnz();
        let (how, operands) = match expr.elementwise_step().filter(|_| expr.size() >= nnz) {
            Some((how, operands)) => {
                (how, operands.iter().map(|operand| self.sample(operand)).collect::<Result<Vec<_>>>()?)
            }
            None => (Derivation::Sample(Box::new(self.pattern.clone())), vec![expr.clone()]),
        };
        let operands: SmallVec<[_; 3]> = operands.iter().collect();
        let sample = Expr::derive_on(Device::CPU, how, expr.dtype(), Shape::from_slice(&[nnz]), &operands)?;
        self.sampled.push((expr.clone(), sample.clone()));
        Ok(sample)
    }

    fn find(&self, id: ExprId) -> Option<Expr> {
        self.sampled.iter().find(|(known, _)| known.id() == id).map(|(_, sample)| sample.clone())
    }
}
