//! Where the entries of a sparse matrix lie. Nothing here knows of their values.

mod build;
mod flip;
mod lines;
mod sharing;

use std::sync::Arc;

pub use build::{Recipe, build};
pub use flip::flip;
pub use lines::{Lines, runs};
pub use sharing::Totals;

use crate::error::{Error, Result};
use crate::layout::checked_size;

/// The indices of entries have 32 bits, and so may the length of their axis.
pub const LONGEST_AXIS: usize = u32::MAX as usize;

/// Compressed rows or columns. Clones and transposes share their lines.
#[derive(Clone)]
pub struct Pattern {
    lines: Arc<Lines>,
    major: usize,
}

impl Pattern {
    /// The lines are rows if `major` is 0, and columns if it is 1.
    pub fn new(lines: Lines, major: usize) -> Self {
        Self { lines: Arc::new(lines), major }
    }

    pub fn check_shape(shape: [usize; 2]) -> Result<()> {
        if shape.iter().any(|&len| len > LONGEST_AXIS) {
            let message =
                format!("the axes of a sparse matrix have at most {LONGEST_AXIS} elements: {shape:?}");
            return Err(Error::Argument(message).into());
        }
        checked_size(&shape).map(drop)
    }

    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    /// The axis that counts the lines.
    pub fn major(&self) -> usize {
        self.major
    }

    /// The axis that a line runs along.
    pub fn minor(&self) -> usize {
        1 - self.major
    }

    pub fn shape(&self) -> [usize; 2] {
        self.major_first([self.lines.count(), self.lines.line_len()])
    }

    pub fn nnz(&self) -> usize {
        self.lines.nnz()
    }

    /// Turns what belongs to rows and columns into what belongs to the major and the minor axis, or back.
    pub fn major_first<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.major == 0 { [first, second] } else { [second, first] }
    }

    pub fn transposed(&self) -> Self {
        Self { lines: self.lines.clone(), major: self.minor() }
    }

    /// Whether the two are one. Others may be [equal](Self::equals) too.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lines, &other.lines) && self.major == other.major
    }

    /// Whether the two have the same entries in the same order.
    pub fn equals(&self, other: &Self) -> Result<bool> {
        Ok(self.is(other) || (self.major == other.major && self.lines.equal(&other.lines)?))
    }
}
