//! Totals over the entries, with the work shared among threads by entries.
//!
//! The cuts depend on the pattern alone, and what they part is merged in order. So no result depends on the threads.

use std::ops::Range;

use bytemuck::Pod;

use super::Lines;
use super::lines::partition_point;
use crate::error::Result;
use crate::memory::Scratch;
use crate::tuning::{
    ENTRIES_PER_TASK, ENTRIES_PER_TURN, LEAST_ENTRIES_PER_TASK, MOST_SCATTERED_PARTS, WORK_PER_TASK,
};
use crate::{threads, try_vec};

/// The running totals of each line, or of each index.
pub struct Totals<'a, S> {
    /// How many each has.
    pub width: usize,
    /// What an entry costs for each of them, in additions.
    pub cost: usize,
    pub empty: S,
    /// Folds the second totals into the first.
    pub merge: &'a (dyn Fn(&mut [S], &[S]) + Sync),
}

/// Adds some entries to totals, of which the first belong to the line with the given number.
type AddAlong<'a, S> = &'a (dyn Fn(Range<usize>, usize, &mut [S]) + Sync);

/// Adds some entries to the totals of all indices.
type AddAcross<'a, S> = &'a (dyn Fn(Range<usize>, &mut [S]) + Sync);

/// The place before an entry of a line.
#[derive(Clone, Copy)]
struct Cut {
    line: usize,
    entry: usize,
}

impl<S: Pod + Send + Sync> Totals<'_, S> {
    /// The totals of each line. A task owns the lines that end in it, and hands on what it has of the next.
    pub fn along(&self, lines: &Lines, add: AddAlong<S>) -> Result<Scratch<S>> {
        let mut totals = Scratch::new(lines.count().saturating_mul(self.width))?;
        if totals.is_empty() {
            return Ok(totals);
        }
        let cuts = cuts(lines, (ENTRIES_PER_TASK / self.width).max(LEAST_ENTRIES_PER_TASK))?;
        let head_of = |end: Cut, begin: Cut| lines.starts()[end.line].max(begin.entry)..end.entry;
        let parted_lines = || cuts.windows(2).filter(|pair| !head_of(pair[1], pair[0]).is_empty());
        let mut heads = Scratch::new(parted_lines().count().saturating_mul(self.width))?;

        let (mut unowned, mut unused, mut tasks) = (&mut totals[..], &mut heads[..], try_vec(cuts.len())?);
        for (&begin, &end) in cuts.iter().zip(&cuts[1..]) {
            let head = head_of(end, begin);
            let owned = unowned.split_off_mut(..(end.line - begin.line) * self.width);
            let handed_on = unused.split_off_mut(..if head.is_empty() { 0 } else { self.width });
            tasks.push([(begin.entry..head.start, begin.line, owned), (head, end.line, handed_on)]);
        }
        threads::for_each_item(tasks, self.work(lines.nnz() + lines.count()), |pieces| {
            for (entries, first_line, totals) in pieces {
                let totals = totals.expect("the cuts lie within the lines");
                totals.fill(self.empty);
                add(entries, first_line, totals);
            }
        })?;

        for (pair, head) in parted_lines().zip(heads.chunks(self.width)) {
            (self.merge)(&mut totals[pair[1].line * self.width..][..self.width], head);
        }
        Ok(totals)
    }

    /// The totals of each index. The entries are cut into a few parts, each with totals of its own.
    pub fn across(&self, lines: &Lines, add: AddAcross<S>) -> Result<Scratch<S>> {
        let (len, nnz) = (lines.line_len().saturating_mul(self.width), lines.nnz());
        if len == 0 {
            return Scratch::new(0);
        }
        // The more entries there are for each total, the less it costs to clear and merge one more part.
        let affordable = (nnz / len).isqrt().min(self.work(nnz) / WORK_PER_TASK);
        let count = 1 << affordable.clamp(1, MOST_SCATTERED_PARTS).ilog2();
        let mut parts = (0..count).map(|_| Scratch::filled(len, self.empty)).collect::<Result<Vec<_>>>()?;

        // A part may be long, so all take turns that are short enough for interrupts to be answered.
        let (share, turn) = (nnz.div_ceil(count), (ENTRIES_PER_TURN / self.width).max(1));
        for done in (0..share).step_by(turn) {
            let step = turn.min(share - done);
            let tasks = parts.iter_mut().enumerate().collect();
            threads::for_each_item(tasks, self.work(step * count), |(part, totals)| {
                let first = nnz.min(part * share + done);
                add(first..nnz.min(first + step), totals);
            })?;
        }

        let mut totals = parts.remove(0);
        threads::for_each_chunk(&mut totals, self.cost * parts.len(), |start, chunk| {
            parts.iter().for_each(|part| (self.merge)(chunk, &part[start..][..chunk.len()]));
        })?;
        Ok(totals)
    }

    fn work(&self, entries: usize) -> usize {
        entries.saturating_mul(self.width).saturating_mul(self.cost)
    }
}

/// Cuts about every `step` entries and lines, from the start to the end. Only a line longer than that is parted.
fn cuts(lines: &Lines, step: usize) -> Result<Vec<Cut>> {
    let (starts, total) = (lines.starts(), lines.nnz() + lines.count());
    let mut cuts = try_vec(total.div_ceil(step) + 1)?;
    cuts.extend((0..total).step_by(step).map(|reach| {
        let line = partition_point(starts.len(), |line| starts[line] + line <= reach) - 1;
        let within = reach - line - starts[line];
        Cut { line, entry: starts[line] + within - within % step }
    }));
    cuts.push(Cut { line: lines.count(), entry: lines.nnz() });
    Ok(cuts)
}
