//! Joining matrices side by side, or one below another.

use std::ops::Range;

use super::Matrix;
use super::take::take;
use crate::error::{Error, Result};
use crate::joining;
use crate::pattern::{Lines, Pattern, Recipe, build};

/// Joins matrices along `axis`, in the type that they have together. The result has their compression if they
/// agree, and otherwise lays their lines end to end.
pub fn stack(matrices: &[Matrix], axis: usize) -> Result<Matrix> {
    let Some(first) = matrices.first() else {
        return Err(Error::Argument("there are no matrices to join".into()).into());
    };
    if let Some(misfit) = matrices.iter().find(|matrix| matrix.shape()[1 - axis] != first.shape()[1 - axis]) {
        let shapes = format!("{:?} and {:?}", first.shape(), misfit.shape());
        return Err(Error::Shape(format!("cannot join shapes {shapes} along axis {axis}")).into());
    }
    let mut shape = first.shape();
    shape[axis] = matrices.iter().map(|matrix| matrix.shape()[axis]).sum();
    Pattern::check_shape(shape)?;

    let do_agree = matrices.iter().all(|matrix| matrix.pattern.major() == first.pattern.major());
    let major = if do_agree { first.pattern.major() } else { axis };
    let matrices = matrices.iter().map(|matrix| matrix.compressed(major)).collect::<Result<Vec<_>>>()?;
    let dtype = matrices.iter().fold(first.dtype(), |dtype, matrix| dtype.promote(matrix.dtype()));
    // A plan that entries drive cannot write into part of an array.
    matrices.iter().try_for_each(Matrix::compute)?;
    let values: Vec<_> = matrices.iter().map(|matrix| matrix.values.clone()).collect();
    let values = joining::concatenate(&values, dtype, 1, 0)?;

    let (mut offset, mut first_entry, mut parts) = (0, 0, Vec::new());
    for matrix in &matrices {
        parts.push(Part { lines: matrix.pattern.lines(), offset, first_entry });
        (offset, first_entry) = (offset + matrix.shape()[axis], first_entry + matrix.nnz());
    }
    let stack = Stack { parts, adds_lines: axis == major };
    let (lines, sources) = build(&stack, shape[major], shape[1 - major])?;
    let values = if stack.adds_lines { values } else { take(&values, &sources)? };
    Ok(Matrix::new(Pattern::new(lines, major), values))
}

struct Part<'a> {
    lines: &'a Lines,
    /// Where it starts along the axis of joining.
    offset: usize,
    /// Where its values start among those of all parts.
    first_entry: usize,
}

struct Stack<'a> {
    parts: Vec<Part<'a>>,
    /// Whether the lines of a part follow those of the one before, or else make them longer.
    adds_lines: bool,
}

impl Stack<'_> {
    /// The parts that a line of the result is made of, each with those entries.
    fn pieces(&self, line: usize) -> impl Iterator<Item = (&Part<'_>, Range<usize>)> {
        let (parts, own_line) = if self.adds_lines {
            let owner = self.parts.partition_point(|part| part.offset <= line) - 1;
            (&self.parts[owner..=owner], line - self.parts[owner].offset)
        } else {
            (&self.parts[..], line)
        };
        parts.iter().map(move |part| (part, part.lines.entries_of(own_line)))
    }
}

impl Recipe for Stack<'_> {
    /// The entry among those of all parts.
    type Item = usize;
    type Workspace = ();

    fn workspace(&self) -> Result<()> {
        Ok(())
    }

    fn work(&self, line: usize) -> usize {
        self.pieces(line).map(|(_, entries)| entries.len() + 1).sum()
    }

    fn count_entries(&self, line: usize, (): &mut ()) -> usize {
        self.pieces(line).map(|(_, entries)| entries.len()).sum()
    }

    fn write(&self, line: usize, (): &mut (), indices: &mut [u32], sources: &mut [usize]) {
        let mut slots = indices.iter_mut().zip(sources);
        for (part, entries) in self.pieces(line) {
            let (old_indices, shift) =
                (part.lines.indices(), if self.adds_lines { 0 } else { part.offset as u32 });
            for (entry, (index, source)) in entries.zip(&mut slots) {
                (*index, *source) = (old_indices[entry] + shift, part.first_entry + entry);
            }
        }
    }
}
