//! The rows or the columns of a sparse matrix, as the indices of their entries.

use std::ops::Range;

use crate::error::Result;
use crate::memory::Scratch;
use crate::threads;
use crate::tuning::WORK_PER_TASK;

/// They never change. Those of a [`Pattern`](super::Pattern) have indices that rise strictly within each line.
pub struct Lines {
    starts: Scratch<usize>,
    indices: Scratch<u32>,
    line_len: usize,
}

impl Lines {
    /// `starts` has the first entry of each line, and then the number of entries.
    pub fn new(starts: Scratch<usize>, indices: Scratch<u32>, line_len: usize) -> Self {
        assert_eq!((starts.first(), starts.last()), (Some(&0), Some(&indices.len())));
        Self { starts, indices, line_len }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Counts the zeros that are not stored too.
    pub fn line_len(&self) -> usize {
        self.line_len
    }

    pub fn nnz(&self) -> usize {
        self.indices.len()
    }

    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    #[inline]
    pub fn entries_of(&self, line: usize) -> Range<usize> {
        let starts = self.starts();
        starts[line]..starts[line + 1]
    }

    #[inline]
    pub fn indices_of(&self, line: usize) -> &[u32] {
        &self.indices[self.entries_of(line)]
    }

    pub fn byte_size(&self) -> usize {
        size_of_val(self.starts()) + size_of_val(self.indices())
    }

    pub(super) fn equal(&self, other: &Self) -> Result<bool> {
        Ok(self.line_len == other.line_len
            && are_equal(bytemuck::cast_slice(&self.starts), bytemuck::cast_slice(&other.starts))?
            && are_equal(&self.indices, &other.indices)?)
    }

    /// The first index that a line has no entry for, which is its length if it is full.
    pub fn first_gap(&self, line: usize) -> usize {
        let indices = self.indices_of(line);
        partition_point(indices.len(), |entry| indices[entry] as usize == entry)
    }

    /// For each index, the first line that has no entry for it.
    pub fn first_gaps_across(&self) -> Result<Scratch<u32>> {
        let mut gaps = Scratch::<u32>::filled(self.line_len, 0)?;
        let (slots, nnz) = (&mut gaps[..], self.nnz());
        threads::for_each_in_order(nnz.div_ceil(WORK_PER_TASK), 2 * nnz, |task| {
            for (line, run) in runs(&self.starts, task * WORK_PER_TASK..nnz.min((task + 1) * WORK_PER_TASK)) {
                for &index in &self.indices[run] {
                    let gap = &mut slots[index as usize];
                    *gap += u32::from(*gap as usize == line);
                }
            }
        })?;
        Ok(gaps)
    }
}

/// Cuts some consecutive entries where their lines end, and gives each piece with its line. No piece is empty.
#[inline]
pub fn runs(starts: &[usize], entries: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut line = starts.partition_point(|&start| start <= entries.start) - 1;
    let mut next = entries.start;
    std::iter::from_fn(move || {
        if next >= entries.end {
            return None;
        }
        while starts[line + 1] <= next {
            line += 1;
        }
        let run = next..starts[line + 1].min(entries.end);
        next = run.end;
        Some((line, run))
    })
}

/// How many of the numbers below `len` pass a test that none passes after one has failed.
pub(super) fn partition_point(len: usize, passes: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        if passes(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

fn are_equal(left: &[u32], right: &[u32]) -> Result<bool> {
    const CHUNK: usize = 16 * WORK_PER_TASK;
    if left.len() != right.len() {
        return Ok(false);
    }
    for (left, right) in left.chunks(CHUNK).zip(right.chunks(CHUNK)) {
        if left != right {
            return Ok(false);
        }
        threads::checkpoint()?;
    }
    Ok(true)
}
