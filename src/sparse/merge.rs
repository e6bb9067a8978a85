//! Bringing two matrices of one shape to one pattern.

use std::cmp::Ordering;

use super::Matrix;
use super::take::{ABSENT, take};
use crate::error::Result;
use crate::pattern::{Lines, Pattern, Recipe, build};

/// Both matrices at the entries that they share, and at those that only one has if it `keeps_own`.
pub(super) fn aligned(left: &Matrix, right: &Matrix, keeps_own: [bool; 2]) -> Result<[Matrix; 2]> {
    let right = right.compressed(left.pattern.major())?;
    if left.pattern.equals(&right.pattern)? {
        return Ok([left.clone(), left.with_values(right.values)]);
    }
    let lines = [left.pattern.lines(), right.pattern.lines()];
    let (merged, sources) = build(&Merger { lines, keeps_own }, lines[0].count(), lines[0].line_len())?;
    let (pattern, sources) = (Pattern::new(merged, left.pattern.major()), sources.as_flattened());
    let spread = |matrix: &Matrix, side: usize| -> Result<Matrix> {
        Ok(Matrix::new(pattern.clone(), take(&matrix.values, sources.get(side..).unwrap_or_default(), 2)?))
    };
    Ok([spread(left, 0)?, spread(&right, 1)?])
}

struct Merger<'a> {
    lines: [&'a Lines; 2],
    keeps_own: [bool; 2],
}

impl Merger<'_> {
    /// Gives `keep` the index of each entry of a merged line, and where each side has it.
    #[inline(always)]
    fn walk(&self, line: usize, mut keep: impl FnMut(u32, [usize; 2])) {
        let [mut left, mut right] = self.lines.map(|lines| lines.entries_of(line));
        let [left_indices, right_indices] = self.lines.map(Lines::indices);
        while !left.is_empty() && !right.is_empty() {
            let (left_index, right_index) = (left_indices[left.start], right_indices[right.start]);
            let order = left_index.cmp(&right_index);
            let (is_left, is_right) = (order != Ordering::Greater, order != Ordering::Less);
            if (is_left || self.keeps_own[1]) && (is_right || self.keeps_own[0]) {
                let source = |has_it: bool, entry: usize| if has_it { entry } else { ABSENT };
                keep(
                    left_index.min(right_index),
                    [source(is_left, left.start), source(is_right, right.start)],
                );
            }
            left.start += usize::from(is_left);
            right.start += usize::from(is_right);
        }
        if self.keeps_own[0] {
            left.for_each(|entry| keep(left_indices[entry], [entry, ABSENT]));
        }
        if self.keeps_own[1] {
            right.for_each(|entry| keep(right_indices[entry], [ABSENT, entry]));
        }
    }
}

impl Recipe for Merger<'_> {
    type Item = [usize; 2];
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

    fn write(&self, line: usize, (): &mut (), indices: &mut [u32], sources: &mut [[usize; 2]]) {
        let mut next = 0;
        self.walk(line, |index, source| {
            (indices[next], sources[next]) = (index, source);
            next += 1;
        });
    }
}
