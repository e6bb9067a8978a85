//! Sparse matrices: a [`Pattern`], and a vector with the value of each of its entries.
//!
//! That vector is an ordinary array, so what is done to the values is deferred and fused like any other work.

mod assemble;
mod elementwise;
mod export;
mod merge;
mod number;
mod products;
mod reductions;
mod select;
mod stack;
mod take;

pub use elementwise::{Mixed, zip};
pub use products::dot;
pub use stack::stack;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::memory::Scratch;
use crate::pattern::{Lines, Pattern, flip};
use crate::schedule;
use crate::types::{DType, Kind, Word, with_word};
use crate::view::View;

/// It never changes, since nothing else can reach its values.
#[derive(Clone)]
pub struct Matrix {
    pattern: Pattern,
    /// Contiguous, and on the CPU. They may be pending.
    values: Array,
}

impl Matrix {
    fn new(pattern: Pattern, values: Array) -> Self {
        assert!(values.shape() == [pattern.nnz()] && values.device().is_cpu());
        Self { pattern, values }
    }

    /// From lines with the bits of a value for each entry.
    fn from_words<W: Word>((lines, words): (Lines, Scratch<W>), major: usize, dtype: DType) -> Result<Self> {
        let values = Array::from_buffer(dtype, &[lines.nnz()], words.into_buffer())?;
        Ok(Self::new(Pattern::new(lines, major), values))
    }

    fn with_values(&self, values: Array) -> Self {
        Self::new(self.pattern.clone(), values)
    }

    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn dtype(&self) -> DType {
        self.values.dtype()
    }

    pub fn shape(&self) -> [usize; 2] {
        self.pattern.shape()
    }

    pub fn nnz(&self) -> usize {
        self.pattern.nnz()
    }

    /// What the pattern and the values take once those are computed.
    pub fn byte_size(&self) -> usize {
        self.pattern.lines().byte_size() + self.nnz() * self.dtype().size()
    }

    pub fn transposed(&self) -> Self {
        Self::new(self.pattern.transposed(), self.values.clone())
    }

    /// The same matrix in compressed rows if `major` is 0, or columns if it is 1.
    pub fn compressed(&self, major: usize) -> Result<Self> {
        if major == self.pattern.major() {
            return Ok(self.clone());
        }
        let (dtype, values) = (self.dtype(), self.values_as(self.dtype())?);
        with_word!(dtype.size(), W => {
            Self::from_words(flip::<W>(self.pattern.lines(), values.as_slice())?, major, dtype)
        })
    }

    pub fn cast(&self, dtype: DType) -> Result<Self> {
        check_type(dtype)?;
        Ok(self.with_values(crate::reductions::converted(self.values.clone(), dtype)?))
    }

    /// Computes the values if they are pending.
    pub fn compute(&self) -> Result<()> {
        self.values.compute()
    }

    /// What is waiting to be computed for this matrix, in words.
    pub fn explain(&self) -> String {
        match self.values.pending_expr().filter(|values| values.is_derived()) {
            Some(values) => schedule::explain_sparse(&values, self.shape()),
            None => format!("sparse {}{:?} is computed\n", self.dtype(), self.shape()),
        }
    }

    /// The values in memory, which the matrix then keeps.
    fn values_as(&self, dtype: DType) -> Result<View> {
        self.compute()?;
        self.values.contiguous_view(dtype)
    }
}

fn check_type(dtype: DType) -> Result<()> {
    match dtype.kind() {
        Kind::Object | Kind::Record => {
            Err(Error::Argument(format!("a sparse matrix holds numbers, not {dtype}")).into())
        }
        _ => Ok(()),
    }
}
