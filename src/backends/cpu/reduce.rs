//! Plans that end in a reduction: map each tile, combine, finish.
//!
//! The four strategies are cases of one [`Partition`]. With everything reduced, or few results, there
//! are few groups and the threads share their chunks. With the innermost axis reduced, vectors run
//! along the lanes; with it kept, they run across them.

use std::ops::Range;

use super::partition::Partition;
use super::transfer::Rows;
use super::walked::Part;
use super::{Compiled, Evaluator, Program, Register, Target, Tile, blocks};
use crate::error::{Error, Result};
use crate::kernels::{self, Accumulator, BAND, Fold, FoldShape, Op, Portion, Start};
use crate::plan::Bindings;
use crate::threads;
use crate::tuning::{
    LONG_LANE, MOST_SEQUENTIAL_ADDITIONS, MOST_TASK_WORK, TASKS_AT_ONCE, TASKS_PER_THREAD, WIDE_RESULT,
};
use crate::types::DType;
use crate::view::View;

/// Folds each lane into `result`.
pub(super) fn reduce(
    compiled: &Compiled,
    bindings: &Bindings,
    part: Part,
    fold: Fold,
    result: &View,
) -> Result<()> {
    let start = start_of(fold, compiled.dtype())?;
    let partition = Partition::new(part.shape(), &bindings.lanes, compiled.dtype().size());
    let mut program = Program::new(compiled, bindings);
    program.walk(part, &partition.order);
    if partition.is_in_order() {
        program.expect_tiles_in_order();
    }
    let target = Target::new(part.walk(result, &partition.order))?;
    let work = part.work(program.cost);
    let job = Job { program, partition: &partition, start, target, dtype: result.dtype(), work };
    if partition.chunks == 1 { job.run_by_groups() } else { job.run_by_chunks() }
}

/// Folds contiguous values that make a single tile, into `out` as `dtype`.
#[inline]
pub fn reduce_block(
    values: &[u8],
    from: DType,
    block: FoldShape,
    fold: Fold,
    dtype: DType,
    out: &mut [u8],
) -> Result<()> {
    let mut totals = start_of(fold, from)?(block.outer * block.inner, 0);
    blocks::add(&mut *totals, Portion::at_hand(values, block, 0), &mut Register::default());
    totals.finish(dtype, out);
    Ok(())
}

/// Like [`reduce_block`] for the sums of the products of two factors, of which one may be a single value.
#[inline]
pub fn sum_block_of_products(
    factors: [&[u8]; 2],
    dtype: DType,
    block: FoldShape,
    out: &mut [u8],
) -> Result<()> {
    let ([left, right], results) = (factors, block.outer * block.inner);
    let mut totals = start_of(Fold::Sum, dtype)?(results, 0);
    let is_one_run = results == 1 && left.len() == right.len();
    if !(is_one_run && totals.add_products(0, factors)) {
        let mut products = Register::default();
        let products = products.bytes_mut(left.len().max(right.len()));
        assert!(kernels::run(Op::Mul, dtype, [left, right, &[]], products));
        blocks::add(&mut *totals, Portion::at_hand(products, block, 0), &mut Register::default());
    }
    totals.finish(dtype, out);
    Ok(())
}

#[inline]
pub fn start_of(fold: Fold, dtype: DType) -> Result<Start> {
    fold.for_type(dtype).ok_or_else(|| Error::Unsupported { operation: format!("{fold:?}"), dtype }.into())
}

struct Job<'a> {
    program: Program<'a>,
    partition: &'a Partition,
    start: Start,
    target: Target<'a>,
    /// Of the results.
    dtype: DType,
    work: usize,
}

impl<'a> Job<'a> {
    fn run_by_groups(&self) -> Result<()> {
        let (groups, per_task) = (self.partition.groups, self.partition.groups_per_task());
        threads::for_each(groups.div_ceil(per_task), self.work, |task| {
            let mut worker = self.worker();
            for group in task * per_task..groups.min((task + 1) * per_task) {
                let mut totals = worker.fold_chunk(group, 0);
                worker.write(group, &mut *totals);
            }
        })
    }

    fn run_by_chunks(&self) -> Result<()> {
        let (chunks, per_task) = (self.partition.chunks, self.chunks_per_task());
        let tasks_in_group = chunks.div_ceil(per_task);
        let tasks = self.partition.groups * tasks_in_group;
        let mut pending = Pairs::default();
        for first in (0..tasks).step_by(TASKS_AT_ONCE) {
            let count = TASKS_AT_ONCE.min(tasks - first);
            let partials = threads::map(count, self.work / tasks * count, |index| {
                let (group, start) =
                    ((first + index) / tasks_in_group, (first + index) % tasks_in_group * per_task);
                self.worker().fold_chunks(group, start..chunks.min(start + per_task))
            })?;
            for (task, partial) in (first..).zip(partials) {
                pending.push(partial);
                if task % tasks_in_group == tasks_in_group - 1 {
                    self.worker().write(task / tasks_in_group, &mut *pending.take());
                }
            }
        }
        Ok(())
    }

    /// Wide partial results cost page faults to hold and time to merge on one thread, so a task merges several.
    /// With a power of two, the same ones meet in [`Pairs`] as if it had not, and the threads leave no trace.
    fn chunks_per_task(&self) -> usize {
        let block = self.partition.full_block();
        if block.outer * block.inner < WIDE_RESULT {
            return 1;
        }
        let all = self.partition.groups * self.partition.chunks;
        let for_sharing = all / (TASKS_PER_THREAD * threads::count());
        let for_interrupts = MOST_TASK_WORK / self.work.div_ceil(all).max(1);
        1 << for_sharing.min(for_interrupts).max(1).ilog2()
    }

    fn worker(&self) -> Worker<'_, 'a> {
        let tile = Tile::whole(&self.partition.shape);
        Worker { job: self, evaluator: Evaluator::new(&self.program), tile, spare: Default::default() }
    }
}

struct Worker<'j, 'a> {
    job: &'j Job<'a>,
    evaluator: Evaluator<'j, 'a>,
    tile: Tile,
    spare: [Register; 2],
}

impl Worker<'_, '_> {
    fn fold_chunks(&mut self, group: usize, chunks: Range<usize>) -> Box<dyn Accumulator> {
        if chunks.len() == 1 {
            return self.fold_chunk(group, chunks.start);
        }
        let mut pending = Pairs::default();
        chunks.for_each(|chunk| pending.push(self.fold_chunk(group, chunk)));
        pending.take()
    }

    fn fold_chunk(&mut self, group: usize, chunk: usize) -> Box<dyn Accumulator> {
        self.job.partition.move_to_group(&mut self.tile, group);
        self.fold_tiles(self.job.partition.tiles_of(chunk))
    }

    fn fold_tiles(&mut self, mut tiles: Range<usize>) -> Box<dyn Accumulator> {
        let partition = self.job.partition;
        let first = partition.move_along(&mut self.tile, tiles.start);
        let block = partition.block(&self.tile.extent);
        let steps_per_tile = if blocks::runs_along_lanes(block) { 1 } else { block.reduced };
        if tiles.len() > (MOST_SEQUENTIAL_ADDITIONS / steps_per_tile).max(1) {
            let middle = tiles.start.midpoint(tiles.end);
            let mut totals = self.fold_tiles(tiles.start..middle);
            totals.merge(self.fold_tiles(middle..tiles.end));
            return totals;
        }

        let mut totals = (self.job.start)(block.outer * block.inner, first);
        if partition.full_block().reduced == 1 && block.inner > 1 {
            while tiles.len() >= BAND && self.add_band(&mut *totals, tiles.start) {
                tiles.start += BAND;
            }
        }
        for index in tiles {
            let position = partition.move_along(&mut self.tile, index);
            self.add_tile(&mut *totals, position);
        }
        totals
    }

    fn add_tile(&mut self, totals: &mut dyn Accumulator, position: usize) {
        let (partition, [computed, transposed]) = (self.job.partition, &mut self.spare);
        let block = partition.block(&self.tile.extent);
        let is_by_lanes = block.inner == 1 && (block.outer == 1 || block.reduced >= LONG_LANE);
        let lookahead = self.job.program.lookahead;
        if let Some(values) = self.evaluator.in_place(&self.tile) {
            return blocks::add(totals, Portion { values, block, position, lookahead }, transposed);
        }
        if !is_by_lanes {
            let values = self.evaluator.values(&self.tile, computed);
            return blocks::add(totals, Portion::at_hand(values, block, position), transposed);
        }
        if self.lanes_are_rows(block) {
            let (evaluator, [computed, _]) = (&mut self.evaluator, &mut self.spare);
            let inputs = evaluator.find_rows(&self.tile);
            for slot in 0..block.outer {
                evaluator.enter_row(&inputs, slot);
                totals.add_pieces(slot, position, &mut |sink| {
                    evaluator.feed_run(block.reduced, computed, sink)
                });
            }
            return;
        }
        let (mut lane, [computed, _]) = (self.tile.clone(), &mut self.spare);
        for slot in 0..block.outer {
            partition.narrow_to_lane(&mut lane, &self.tile, slot);
            let evaluator = &mut self.evaluator;
            if !evaluator.factors(&lane).is_some_and(|factors| totals.add_products(slot, factors)) {
                totals.add_pieces(slot, position, &mut |sink| evaluator.feed(&lane, computed, sink));
            }
        }
    }

    /// Whether the tile's inputs can be found once for all its lanes, which a product has no need of.
    fn lanes_are_rows(&self, block: FoldShape) -> bool {
        let program = &self.job.program;
        block.outer > 1
            && self.tile.extent.ends_with(&[block.outer, block.reduced])
            && !(program.stages.is_empty() || program.is_product())
            && program.inputs.iter().all(Rows::exist_in)
    }

    /// Adds several tiles that are one row each, if they can be read in place.
    fn add_band(&mut self, totals: &mut dyn Accumulator, first: usize) -> bool {
        let mut rows = [&[][..]; BAND];
        for (index, row) in (first..).zip(&mut rows) {
            self.job.partition.move_along(&mut self.tile, index);
            let Some(values) = self.evaluator.in_place(&self.tile) else { return false };
            *row = values;
        }
        blocks::add_band(totals, rows, self.job.program.dtype.size(), first);
        true
    }

    fn write(&mut self, group: usize, totals: &mut dyn Accumulator) {
        let Job { partition, target, dtype, .. } = self.job;
        partition.move_to_group(&mut self.tile, group);
        partition.collapse(&mut self.tile);
        target.write(&self.tile, &mut self.spare[0], |out, _| totals.finish(*dtype, out));
    }
}

/// Merges partial results as they come, always two of the same rank, like the carries of a counter.
#[derive(Default)]
struct Pairs {
    ranked: Vec<(u32, Box<dyn Accumulator>)>,
}

impl Pairs {
    fn push(&mut self, mut later: Box<dyn Accumulator>) {
        let mut rank = 0;
        while let Some((_, mut earlier)) = self.ranked.pop_if(|(top, _)| *top == rank) {
            earlier.merge(later);
            (rank, later) = (rank + 1, earlier);
        }
        self.ranked.push((rank, later));
    }

    fn take(&mut self) -> Box<dyn Accumulator> {
        let merged = self.ranked.drain(..).map(|(_, partial)| partial).rev().reduce(|later, mut earlier| {
            earlier.merge(later);
            earlier
        });
        merged.expect("a group has at least one chunk")
    }
}
