//! Turning compressed rows into compressed columns, or back, by a counting sort.

use std::ops::Range;

use super::build::{accumulate, split};
use super::{Lines, Totals, runs};
use crate::error::Result;
use crate::memory::Scratch;
use crate::threads;
use crate::tuning::{ENTRIES_PER_TURN, LEAST_ENTRIES_PER_BAND};
use crate::types::Word;

/// A line for each index of `lines`, with the item of each entry in its new place.
pub fn flip<W: Word>(lines: &Lines, items: &[W]) -> Result<(Lines, Scratch<W>)> {
    let nnz = lines.nnz();
    let mut starts = Scratch::filled(lines.line_len() + 1, 0)?;
    let (mut new_indices, mut new_items) = (Scratch::new(nnz)?, Scratch::new(nnz)?);
    if nnz > 0 {
        // Once a line is full, its cursor is where the next one starts.
        let cursors = &mut starts[1..];
        count_each_index(lines, cursors)?;
        accumulate(cursors)?;
        let mut bands = Band::cut(lines, cursors, &mut new_indices, &mut new_items)?;
        for first in (0..nnz).step_by(ENTRIES_PER_TURN) {
            let entries = first..nnz.min(first + ENTRIES_PER_TURN);
            threads::for_each_item(bands.iter_mut().collect(), 8 * entries.len(), |band| {
                band.take(lines, items, entries.clone());
            })?;
        }
    }
    Ok((Lines::new(starts, new_indices, lines.count()), new_items))
}

fn count_each_index(lines: &Lines, counts: &mut [usize]) -> Result<()> {
    let merge = |counts: &mut [usize], others: &[usize]| {
        counts.iter_mut().zip(others).for_each(|(count, other)| *count += other);
    };
    let totals =
        Totals { width: 1, cost: 2, empty: 0, merge: &merge }.across(lines, &|entries, counts| {
            lines.indices()[entries].iter().for_each(|&index| counts[index as usize] += 1);
        })?;
    threads::for_each_chunk(counts, 1, |first, chunk| chunk.copy_from_slice(&totals[first..][..chunk.len()]))
}

/// Some consecutive new lines, which one thread fills. It must look for its entries in every old line.
struct Band<'a, W> {
    first_line: usize,
    first_entry: usize,
    /// The next free entry of each line.
    cursors: &'a mut [usize],
    indices: &'a mut [u32],
    items: &'a mut [W],
}

impl<'a, W: Word> Band<'a, W> {
    /// They have about equal shares of the entries. Their number changes no result.
    fn cut(
        old: &Lines,
        cursors: &'a mut [usize],
        indices: &'a mut [u32],
        items: &'a mut [W],
    ) -> Result<Vec<Self>> {
        let nnz = old.nnz();
        let count = (nnz / old.count() / LEAST_ENTRIES_PER_BAND).clamp(1, threads::count());
        let first_line = |band: usize| cursors.partition_point(|&start| start < nnz / count * band);
        let lines: Vec<_> = (0..count).map(first_line).chain([cursors.len()]).collect();
        let entries: Vec<_> = lines.iter().map(|&line| cursors.get(line).copied().unwrap_or(nnz)).collect();

        let cursors = split(cursors, lens(&lines))?;
        let places = split(indices, lens(&entries))?.into_iter().zip(split(items, lens(&entries))?);
        let bands = cursors.into_iter().zip(places).enumerate().map(|(band, (cursors, (indices, items)))| {
            Self { first_line: lines[band], first_entry: entries[band], cursors, indices, items }
        });
        Ok(bands.collect())
    }

    /// Moves in those of the old `entries` that belong to the band.
    fn take(&mut self, old: &Lines, items: &[W], entries: Range<usize>) {
        for (old_line, run) in runs(old.starts(), entries) {
            let (indices, items) = (&old.indices()[run.clone()], &items[run]);
            let skipped = indices.partition_point(|&index| (index as usize) < self.first_line);
            for (&index, &item) in indices[skipped..].iter().zip(&items[skipped..]) {
                let Some(cursor) = self.cursors.get_mut(index as usize - self.first_line) else { break };
                let place = *cursor - self.first_entry;
                (self.indices[place], self.items[place]) = (old_line as u32, item);
                *cursor += 1;
            }
        }
    }
}

fn lens(bounds: &[usize]) -> impl ExactSizeIterator<Item = usize> {
    bounds.windows(2).map(|pair| pair[1] - pair[0])
}
