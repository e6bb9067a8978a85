//! The back end for plans that a sparse matrix drives: entries → tiles → the CPU's kernels.

mod lanes;
mod tallies;
mod tiles;

use super::Backend;
use super::cpu::{start_of, write_whole};
use crate::error::Result;
use crate::kernels::{Fold, FoldShape, Portion};
use crate::plan::{Bindings, Plan, Sink};
use crate::threads;
use crate::tuning::ENTRIES_PER_TASK;
use crate::types::DType;
use tiles::Tiles;

/// It takes plans with one output, which is new.
pub struct Sparse;

impl Backend for Sparse {
    fn run(&self, plan: &Plan, bindings: &Bindings) -> Result<()> {
        let entries = bindings.entries.as_deref().expect("a sparse matrix drives the plan");
        assert!(bindings.are_outputs_new);
        let (tiles, mut outcome) = (Tiles::new(plan, bindings, entries)?, Ok(()));
        write_whole(&bindings.outputs[0], |out| {
            outcome = match (plan.outputs[0].sink, &entries.lanes) {
                (Sink::Store, _) => store(&tiles, out),
                (Sink::Reduce(fold, dtype), None) => reduce_all(&tiles, fold, dtype, out),
                (Sink::Reduce(fold, dtype), Some((pattern, axis))) => {
                    lanes::Job { tiles: &tiles, pattern, axis: *axis, dtype, out }.reduce(fold)
                }
                (Sink::Scan(_), _) => unreachable!("a scan would fill the zeros"),
            };
        })?;
        outcome
    }
}

fn store(tiles: &Tiles, out: &mut [u8]) -> Result<()> {
    let item = tiles.dtype().size();
    let tasks = out.chunks_mut(ENTRIES_PER_TASK * item).enumerate().collect();
    threads::for_each_item(tasks, tiles.nnz() * tiles.cost(), |(task, out): (usize, &mut [u8])| {
        tiles.write(task * ENTRIES_PER_TASK, out);
    })
}

/// Only the entries take part.
fn reduce_all(tiles: &Tiles, fold: Fold, dtype: DType, out: &mut [u8]) -> Result<()> {
    let (start, nnz) = (start_of(fold, tiles.dtype())?, tiles.nnz());
    let parts = threads::map(nnz.div_ceil(ENTRIES_PER_TASK), nnz * tiles.cost(), |task| {
        let first = task * ENTRIES_PER_TASK;
        let mut part = start(1, first);
        tiles.for_each(first..nnz.min(first + ENTRIES_PER_TASK), &mut |tile, values| {
            let block = FoldShape { outer: 1, reduced: tile.len(), inner: 1 };
            part.add(0, Portion::at_hand(values, block, tile.start));
        });
        part
    })?;
    let mut parts = parts.into_iter();
    let mut total = parts.next().expect("there are entries");
    parts.for_each(|part| total.merge(part));
    total.finish(dtype, out);
    Ok(())
}
