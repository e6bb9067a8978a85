//! Element-wise operations on two matrices of one shape, whose patterns may differ.

use std::hint::select_unpredictable;

use super::Matrix;
use crate::array::Array;
use crate::elementwise;
use crate::error::Result;
use crate::kernels::Op;
use crate::pattern::{Lines, Pattern, Recipe, build};
use crate::types::{DType, Word, with_word};
use crate::view::View;

/// Applies `op` in `dtype` at the entries that the matrices share, and at those that only one has if it `keeps_own`.
pub(super) fn merge(
    op: Op,
    dtype: DType,
    [left, right]: [&Matrix; 2],
    keeps_own: [bool; 2],
) -> Result<Matrix> {
    let apply =
        |left: Array, right: Array| elementwise::apply(op, dtype, &[&left.into(), &right.into()], None);
    let right = right.compressed(left.pattern.major())?;
    if left.pattern.equals(&right.pattern)? {
        return Ok(left.with_values(apply(left.values.clone(), right.values)?));
    }

    let lines = [left.pattern.lines(), right.pattern.lines()];
    // Signed and unsigned integers are compared exactly, which their common type would not allow.
    let is_exact = op.is_comparison() && left.dtype().is_integer() && right.dtype().is_integer();
    let types = [left, &right].map(|matrix| if is_exact { matrix.dtype().widest() } else { dtype });
    let views = [left.values_as(types[0])?, right.values_as(types[1])?];
    let (merged, pairs) = with_word!(types[0].size(), W => {
        let merger = Merger::<W> { lines, values: views.each_ref().map(View::as_slice), keeps_own };
        let (merged, pairs) = build(&merger, lines[0].count(), lines[0].line_len())?;
        (merged, pairs.into_buffer())
    });
    let pairs = Array::from_buffer(types[0], &[merged.nnz(), 2], pairs)?;
    let side =
        |side: usize| pairs.cut(1, side..side + 1)?.field(0, types[side], &[])?.reshaped(&[merged.nnz()]);
    let values = apply(side(0)?, side(1)?)?;
    // Entries drive only plans whose values lie side by side.
    values.compute()?;
    Ok(Matrix::new(Pattern::new(merged, left.pattern.major()), values))
}

struct Merger<'a, W> {
    lines: [&'a Lines; 2],
    values: [&'a [W]; 2],
    keeps_own: [bool; 2],
}

impl<W: Word> Merger<'_, W> {
    /// Gives `keep` the index of each entry of a merged line, and the value that each side has there.
    #[inline(always)]
    fn walk(&self, line: usize, mut keep: impl FnMut(u32, [W; 2])) {
        let [(left_indices, left_values), (right_indices, right_values)] = [0, 1].map(|side| {
            let entries = self.lines[side].entries_of(line);
            (&self.lines[side].indices()[entries.clone()], &self.values[side][entries])
        });
        let (mut left, mut right, zero, keeps_own) = (0, 0, W::zeroed(), self.keeps_own);
        while left < left_indices.len() && right < right_indices.len() {
            let (left_index, right_index) = (left_indices[left], right_indices[right]);
            let (is_left, is_right) = (left_index <= right_index, right_index <= left_index);
            if (is_left | keeps_own[1]) & (is_right | keeps_own[0]) {
                let left_value = select_unpredictable(is_left, left_values[left], zero);
                let right_value = select_unpredictable(is_right, right_values[right], zero);
                keep(left_index.min(right_index), [left_value, right_value]);
            }
            left += usize::from(is_left);
            right += usize::from(is_right);
        }
        if keeps_own[0] {
            (left..left_indices.len())
                .for_each(|entry| keep(left_indices[entry], [left_values[entry], zero]));
        }
        if keeps_own[1] {
            (right..right_indices.len())
                .for_each(|entry| keep(right_indices[entry], [zero, right_values[entry]]));
        }
    }
}

impl<W: Word> Recipe for Merger<'_, W> {
    type Item = [W; 2];
    type Workspace = ();

    fn workspace(&self) -> Result<()> {
        Ok(())
    }

    fn work(&self, line: usize) -> usize {
        4 * self.lines.iter().map(|lines| lines.entries_of(line).len()).sum::<usize>()
    }

    fn count_entries(&self, line: usize, (): &mut ()) -> usize {
        let mut count = 0;
        self.walk(line, |_, _| count += 1);
        count
    }

    fn write(&self, line: usize, (): &mut (), indices: &mut [u32], pairs: &mut [[W; 2]]) {
        let mut next = 0;
        self.walk(line, |index, pair| {
            (indices[next], pairs[next]) = (index, pair);
            next += 1;
        });
    }
}
