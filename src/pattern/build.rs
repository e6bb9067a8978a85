//! Making new lines on all threads: each is measured, and then written in its place.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use bytemuck::Pod;

use super::Lines;
use crate::error::Result;
use crate::memory::Scratch;
use crate::tuning::WORK_PER_TASK;
use crate::{lock, threads, try_vec};

/// How each line is made. Its methods run in [tasks](threads::for_each).
pub trait Recipe: Sync {
    /// What goes with each entry: its value, or where that is to be found.
    type Item: Pod + Send + Sync;
    /// What a thread keeps from one line to the next.
    type Workspace: Send;

    fn workspace(&self) -> Result<Self::Workspace>;

    /// The rough cost of a line, in additions.
    fn work(&self, line: usize) -> usize;

    fn count_entries(&self, line: usize, workspace: &mut Self::Workspace) -> usize;

    /// Writes as many entries as were counted, with rising indices.
    fn write(
        &self,
        line: usize,
        workspace: &mut Self::Workspace,
        indices: &mut [u32],
        items: &mut [Self::Item],
    );
}

/// `count` lines of `line_len` elements, and an item for each of their entries.
pub fn build<R: Recipe>(recipe: &R, count: usize, line_len: usize) -> Result<(Lines, Scratch<R::Item>)> {
    let mut starts = Scratch::<usize>::new(count + 1)?;
    threads::for_each_chunk(&mut starts[..count], 4, |first, chunk| {
        chunk.iter_mut().zip(first..).for_each(|(work, line)| *work = recipe.work(line) + 1);
    })?;
    let work = accumulate(&mut starts)?;
    let batches = batches(&starts)?;
    let crew = Crew { recipe, idle: Mutex::default(), failure: OnceLock::new() };

    let lens = split(&mut starts, batches.iter().map(Range::len))?;
    threads::for_each_item(batches.iter().zip(lens).collect(), work, |(batch, lens)| {
        crew.with_workspace(|workspace| {
            batch.clone().zip(lens).for_each(|(line, len)| *len = recipe.count_entries(line, workspace));
        });
    })?;
    let crew = crew.unless_failed()?;
    let nnz = accumulate(&mut starts)?;

    let (mut indices, mut items) = (Scratch::new(nnz)?, Scratch::new(nnz)?);
    let lens = || batches.iter().map(|batch| starts[batch.end] - starts[batch.start]);
    let places = split(&mut indices, lens())?.into_iter().zip(split(&mut items, lens())?);
    threads::for_each_item(batches.iter().zip(places).collect(), work, |(batch, (indices, items))| {
        let bounds = &starts[batch.start..=batch.end];
        crew.with_workspace(|workspace| {
            for (line, pair) in batch.clone().zip(bounds.windows(2)) {
                let place = pair[0] - bounds[0]..pair[1] - bounds[0];
                recipe.write(line, workspace, &mut indices[place.clone()], &mut items[place]);
            }
        });
    })?;
    crew.unless_failed()?;
    Ok((Lines::new(starts, indices, line_len), items))
}

/// Lends workspaces, so that no more are made than there are threads at work.
struct Crew<'a, R: Recipe> {
    recipe: &'a R,
    idle: Mutex<Vec<R::Workspace>>,
    failure: OnceLock<Box<crate::error::Error>>,
}

impl<R: Recipe> Crew<'_, R> {
    fn with_workspace(&self, run: impl FnOnce(&mut R::Workspace)) {
        let idle = lock(&self.idle).pop();
        match idle.map_or_else(|| self.recipe.workspace(), Ok) {
            Ok(mut workspace) => {
                run(&mut workspace);
                lock(&self.idle).push(workspace);
            }
            Err(error) => _ = self.failure.set(error),
        }
    }

    fn unless_failed(mut self) -> Result<Self> {
        self.failure.take().map_or(Ok(self), Err)
    }
}

/// Replaces each count by the sum of those before it, and gives the last sum. The last count is ignored.
pub(super) fn accumulate(counts: &mut [usize]) -> Result<usize> {
    let (mut sum, len) = (0usize, counts.len());
    threads::for_each_in_order(len.div_ceil(WORK_PER_TASK), len, |task| {
        for count in &mut counts[task * WORK_PER_TASK..len.min((task + 1) * WORK_PER_TASK)] {
            sum = sum.saturating_add(std::mem::replace(count, sum));
        }
    })?;
    Ok(counts[len - 1])
}

/// Runs of lines that each make a task, given the work before each line.
fn batches(work_before: &[usize]) -> Result<Vec<Range<usize>>> {
    let count = work_before.len() - 1;
    let (mut batches, mut first) = (try_vec(count.min(work_before[count] / WORK_PER_TASK + 1))?, 0);
    while first < count {
        let enough = work_before[first].saturating_add(WORK_PER_TASK);
        let end = work_before.partition_point(|&work| work < enough).clamp(first + 1, count);
        batches.push(first..end);
        first = end;
    }
    Ok(batches)
}

pub(super) fn split<T>(
    mut rest: &mut [T],
    lens: impl ExactSizeIterator<Item = usize>,
) -> Result<Vec<&mut [T]>> {
    let mut pieces = try_vec(lens.len())?;
    pieces.extend(lens.map(|len| rest.split_off_mut(..len).expect("the pieces make up the whole")));
    Ok(pieces)
}
