//! Plans that end in a store.

use super::transfer::Rows;
use super::walked::{Part, Walked};
use super::{Compiled, Evaluator, Grid, Place, Program, Register, Span, Target, Tile};
use crate::error::Result;
use crate::layout::Shape;
use crate::plan::Bindings;
use crate::tuning::{
    CROSSWISE_TILE_BYTES, LEAST_ROW_BYTES, LEAST_STREAMED_ROW_BYTES, NEW_STREAMED_BYTES, STORE_RUN_BYTES,
    STORE_TILE_BYTES, STREAMED_BYTES, WORK_PER_TASK,
};
use crate::types::DType;
use crate::view::View;
use crate::{kernels, threads};

/// It walks the axes in the order of the destination's memory, merged where all operands allow.
pub(super) fn store(compiled: &Compiled, bindings: &Bindings, part: Part, destination: &View) -> Result<()> {
    let mut order = destination.layout().memory_order();
    order.retain(|axis| part.shape()[*axis] > 1);
    let mut program = Program::storing(compiled, bindings, destination);
    program.walk(part, &order);
    let mut written = part.walk(destination, &order);
    merge_axes(&mut written, &mut program.inputs);
    let target = Target::new(written)?;
    let shape: Shape = target.view().steps().iter().map(|step| step.len()).collect();
    let is_one_to_one = destination.layout().is_one_to_one();

    let (widest, item) = (program.widest, program.dtype.size());
    let least_streamed = if bindings.are_outputs_new { NEW_STREAMED_BYTES } else { STREAMED_BYTES };
    // A mask of doubles is too small a part of the traffic to be worth the detour.
    let is_streamed = item * 8 > widest
        && destination.layout().size() * item >= least_streamed
        && target.view().innermost_stride() == Some(item as isize)
        && is_one_to_one
        && !program.is_in_place;

    let crosswise = program.inputs.iter().find_map(crosswise_axis);
    if crosswise.is_none() {
        program.expect_tiles_in_order();
    }
    let row = shape.last().copied().unwrap_or(1);
    let least_row_bytes = if is_streamed { LEAST_STREAMED_ROW_BYTES } else { LEAST_ROW_BYTES };
    let operands = || program.inputs.iter().chain([target.view()]);
    let is_by_rows = (least_row_bytes..STORE_TILE_BYTES).contains(&(row * widest))
        && is_one_to_one
        && !program.stages.is_empty()
        && operands().all(Rows::exist_in);
    let grid = match crosswise {
        _ if is_by_rows => Grid::new(&shape, shape.len() - 2, STORE_RUN_BYTES / widest),
        Some(axis) if is_one_to_one => Grid::blocked(&shape, axis, CROSSWISE_TILE_BYTES / widest),
        _ if operands().all(Walked::has_runs) => {
            Grid::new(&shape, 0, row.clamp(STORE_TILE_BYTES / widest, STORE_RUN_BYTES / widest))
        }
        _ => Grid::new(&shape, 0, STORE_TILE_BYTES / widest),
    };

    let place = match (is_streamed, program.is_in_place) {
        (true, _) => Place::Streamed,
        // Each element has just been read.
        (_, true) => Place::Near,
        _ => Place::Cold,
    };
    // Writing costs as much as an addition.
    let cost = (program.cost + 1) * widest.div_ceil(8);
    let tiles = grid.count(0..shape.len());
    let tiles_per_task = (WORK_PER_TASK / (cost.min(4) * grid.steps().iter().product::<usize>())).max(1);
    let run = |task: usize| {
        let (mut evaluator, mut spare, mut tile) =
            (Evaluator::new(&program), Register::default(), Tile::whole(&shape));
        for index in task * tiles_per_task..tiles.min((task + 1) * tiles_per_task) {
            grid.place(&mut tile, 0..shape.len(), index);
            if is_by_rows {
                evaluator.write_rows(&tile, target.rows(&tile), place);
                continue;
            }
            let mut produce = |out: Span, is_destination| {
                evaluator.write(&tile, out, if is_destination { place } else { Place::Near });
            };
            if is_streamed {
                target.stream(&tile, &mut spare, |out, is_destination| produce(out.into(), is_destination));
            } else {
                target.overwrite(&tile, &mut spare, produce);
            }
        }
        if is_streamed {
            kernels::finish_streaming();
        }
    };

    let (tasks, work) = (tiles.div_ceil(tiles_per_task), part.work(cost));
    if program.dtype == DType::RObject {
        // The host's collector must not run while its values are on the move.
        (0..tasks).for_each(run);
        Ok(())
    } else if is_one_to_one {
        threads::for_each(tasks, work, run)
    } else {
        // Where indices repeat, the last write wins.
        threads::for_each_in_order(tasks, work, run)
    }
}

#[inline]
fn merge_axes(destination: &mut Walked, inputs: &mut [Walked]) {
    for axis in (0..destination.steps().len().saturating_sub(1)).rev() {
        if destination.can_merge(axis) && inputs.iter().all(|input| input.can_merge(axis)) {
            destination.merge(axis);
            inputs.iter_mut().for_each(|input| input.merge(axis));
        }
    }
}

/// The axis along which a view is densest, if that is not the innermost one.
fn crosswise_axis(view: &Walked) -> Option<usize> {
    let (innermost, outer) = view.steps().split_last()?;
    let innermost = innermost.stride()?.unsigned_abs();
    let strides =
        outer.iter().enumerate().filter_map(|(axis, step)| Some((step.stride()?.unsigned_abs(), axis)));
    strides.filter(|&(stride, _)| stride != 0 && stride < innermost).min().map(|(_, axis)| axis)
}
