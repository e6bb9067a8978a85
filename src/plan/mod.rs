//! What one pass over memory computes.
//!
//! A [`Plan`] is a small value that holds no buffer, no scalar and no length, so a back end compiles it once and
//! finds it again by its hash. [`Bindings`] hold the rest.

mod bindings;
mod entries;
mod lanes;

use smallvec::SmallVec;

pub use bindings::Bindings;
pub use entries::Entries;
pub use lanes::Lanes;

use crate::kernels::{Fold, Op, Scan};
use crate::types::DType;

/// Each term comes after its operands. Input and parameter slots are numbered from zero, and one term reads each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    pub terms: SmallVec<[Term; 6]>,
    pub outputs: SmallVec<[Output; 1]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub dtype: DType,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// The element of the array in this slot.
    Input(usize),
    /// The scalar in this slot.
    Parameter(usize),
    /// The element's row-major position, as an `Int64`.
    Position,
    /// An operation on earlier terms.
    Apply(Op, SmallVec<[usize; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Output {
    pub term: usize,
    pub sink: Sink,
}

/// Where the values of a term go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Store,
    /// Each lane is folded into one element of this type.
    Reduce(Fold, DType),
    Scan(Scan),
}

impl Sink {
    pub fn result_type(self, values: DType) -> DType {
        if let Self::Reduce(_, dtype) = self { dtype } else { values }
    }
}

impl Term {
    pub fn operands(&self) -> &[usize] {
        match &self.action {
            Action::Apply(_, operands) => operands,
            _ => &[],
        }
    }
}

impl Plan {
    /// The plan that stores its one input.
    pub fn copy(dtype: DType) -> Self {
        let mut plan = Self::default();
        let term = plan.push(dtype, Action::Input(0));
        plan.outputs.push(Output { term, sink: Sink::Store });
        plan
    }

    /// Adds a term, and gives its number.
    #[inline]
    pub fn push(&mut self, dtype: DType, action: Action) -> usize {
        self.terms.push(Term { dtype, action });
        self.terms.len() - 1
    }

    /// The size of the largest element type among the terms.
    pub fn widest(&self) -> usize {
        self.terms.iter().map(|term| term.dtype.size()).max().unwrap_or(1)
    }

    /// Whether the parts of a lane may be taken on their own, and combined afterwards.
    pub fn is_divisible(&self) -> bool {
        self.outputs.iter().all(|output| match output.sink {
            Sink::Scan(scan) => scan.is_divisible(self.terms[output.term].dtype),
            _ => true,
        })
    }

    /// The rough cost of the operations on one element, in additions.
    pub fn cost(&self) -> usize {
        let of_term = |term: &Term| match &term.action {
            Action::Apply(op, operands) => op.cost(self.terms[operands[0]].dtype),
            _ => 0,
        };
        self.terms.iter().map(of_term).sum()
    }
}
