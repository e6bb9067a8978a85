//! A plan is plain data: a graph of element-wise operations over inputs, listed in an order that works.

use std::fmt;

use smallvec::SmallVec;

use super::View;
use crate::kernels::Op;
use crate::layout::Shape;
use crate::memory::Shared;
use crate::types::{Cell, DType};

/// A promise that a buffer keeps its values for as long as a clone of this is held.
pub type Lease = Shared<()>;

#[derive(Clone)]
pub struct Input {
    pub view: View,
    pub lease: Option<Lease>,
}

impl Input {
    /// Whether it is too large to be in a near cache already.
    #[inline]
    pub fn is_distant(&self) -> bool {
        const NEAR_BYTES: usize = 2 << 20;
        self.view.layout().size() * self.view.dtype().size() > NEAR_BYTES
    }
}

pub enum Action {
    /// The input of this number.
    Read(usize),
    Constant(Cell),
    /// An operation on earlier terms.
    Apply(Op, SmallVec<[usize; 3]>),
}

pub struct Term {
    pub dtype: DType,
    pub action: Action,
}

impl Term {
    pub fn operands(&self) -> &[usize] {
        match &self.action {
            Action::Apply(_, operands) => operands,
            _ => &[],
        }
    }
}

/// Each term and input stands once. The last term is the result.
pub struct Plan {
    pub shape: Shape,
    pub inputs: SmallVec<[Input; 2]>,
    pub terms: SmallVec<[Term; 4]>,
}

impl Plan {
    pub fn new(shape: &[usize]) -> Self {
        Self { shape: Shape::from_slice(shape), inputs: SmallVec::new(), terms: SmallVec::new() }
    }

    /// The plan that only reads `view`.
    pub fn reading(view: View) -> Self {
        let mut plan = Self::new(view.layout().shape());
        plan.read(Input { view, lease: None });
        plan
    }

    /// Adds an input that broadcasts to the plan's shape, and gives the number of its term.
    pub fn read(&mut self, input: Input) -> usize {
        let dtype = input.view.dtype();
        let known = self.inputs.iter().position(|known| known.view.is_same(&input.view));
        let number = known.unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        });
        self.add(dtype, Action::Read(number))
    }

    /// Adds a term unless the plan has its equal, and gives its number.
    pub fn add(&mut self, dtype: DType, action: Action) -> usize {
        let is_equal = |term: &Term| match (&term.action, &action) {
            (Action::Read(a), Action::Read(b)) => a == b,
            (Action::Constant(a), Action::Constant(b)) => a == b,
            (Action::Apply(a, these), Action::Apply(b, those)) => a == b && these == those,
            _ => false,
        };
        self.terms.iter().position(is_equal).unwrap_or_else(|| {
            self.terms.push(Term { dtype, action });
            self.terms.len() - 1
        })
    }

    pub fn dtype(&self) -> DType {
        self.terms[self.terms.len() - 1].dtype
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The size of the largest element type among the terms.
    pub fn widest(&self) -> usize {
        self.terms.iter().map(|term| term.dtype.size()).max().unwrap_or(1)
    }

    /// The rough cost of one element, in additions.
    pub fn cost(&self) -> usize {
        let of_term = |term: &Term| match &term.action {
            Action::Apply(op, operands) => op.cost(self.terms[operands[0]].dtype),
            Action::Read(input) => {
                let view = &self.inputs[*input].view;
                // Scattered reads wait for memory, which a second thread hides well.
                if view.layout().is_contiguous(view.dtype().size()) { 0 } else { 3 }
            }
            Action::Constant(_) => 0,
        };
        self.terms.iter().map(of_term).sum::<usize>().max(1)
    }

    pub fn name(&self, term: usize) -> String {
        let is_operation = |term: &&Term| matches!(term.action, Action::Apply(..));
        match &self.terms[term].action {
            Action::Read(input) => format!("x{input}"),
            Action::Constant(cell) => cell.value().to_string(),
            Action::Apply(..) => format!("t{}", self.terms[..term].iter().filter(is_operation).count()),
        }
    }
}

/// One line for each input and operation.
impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, Input { view, .. }) in self.inputs.iter().enumerate() {
            writeln!(formatter, "  x{number} = input {}{:?}", view.dtype(), view.layout().shape())?;
        }
        for (number, term) in self.terms.iter().enumerate() {
            if let Action::Apply(op, operands) = &term.action {
                let operands: Vec<_> = operands.iter().map(|&operand| self.name(operand)).collect();
                writeln!(formatter, "  {} = {}({})", self.name(number), op.name(), operands.join(", "))?;
            }
        }
        Ok(())
    }
}
