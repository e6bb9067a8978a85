//! Plans whose operands are each one short run of memory. They need no tiles, and cost little to set up.

use super::reduce::start_of;
use super::transfer::{whole_span, write_whole};
use super::{Compiled, Evaluator, Place, Program, Register};
use crate::error::Result;
use crate::kernels::Fold;
use crate::plan::{Bindings, Sink};
use crate::shortcuts;
use crate::tuning::{LONG_TILE, NEW_STREAMED_BYTES, WORK_PER_THREAD};
use crate::types::DType;
use crate::view::View;

/// Fills the destination and gives true, if the plan is such.
#[inline]
pub(super) fn try_as_one_run(compiled: &Compiled, bindings: &Bindings, destination: &View) -> Result<bool> {
    let size = bindings.size();
    let is_run = |view: &View| {
        view.layout().contiguous_bytes(view.dtype().size()).is_some() && view.layout().size() == size
    };
    if compiled.stages.is_empty() || !shortcuts::are_enabled() || !bindings.inputs.iter().all(is_run) {
        return Ok(false);
    }
    match compiled.sink {
        Sink::Store if is_run(destination) && is_one_task(compiled, size) => {
            store(compiled, bindings, destination)
        }
        // A lane is folded in the order of the walk, and in one piece if it is one tile.
        Sink::Reduce(fold, _)
            if destination.layout().size() == 1
                && (2..=LONG_TILE).contains(&size)
                && bindings.lanes.order.is_sorted() =>
        {
            reduce(compiled, bindings, fold, destination)
        }
        _ => return Ok(false),
    }
    .map(|()| true)
}

fn is_one_task(compiled: &Compiled, size: usize) -> bool {
    size.saturating_mul(compiled.dtype().size()) < NEW_STREAMED_BYTES
        && size * (compiled.cost + 1) * compiled.widest.div_ceil(8) < 2 * WORK_PER_THREAD
        && compiled.dtype() != DType::RObject
}

fn store(compiled: &Compiled, bindings: &Bindings, destination: &View) -> Result<()> {
    let program = Program::storing(compiled, bindings, destination);
    let place = if program.is_in_place { Place::Near } else { Place::Cold };
    let mut evaluator = Evaluator::new(&program);
    evaluator.take_whole_inputs();
    evaluator.write_run(bindings.size(), whole_span(destination)?, place);
    Ok(())
}

fn reduce(compiled: &Compiled, bindings: &Bindings, fold: Fold, result: &View) -> Result<()> {
    let mut totals = start_of(fold, compiled.dtype())?(1, 0);
    let program = Program::new(compiled, bindings);
    let (mut evaluator, mut spare) = (Evaluator::new(&program), Register::default());
    evaluator.take_whole_inputs();
    totals.add_pieces(0, 0, &mut |sink| evaluator.feed_run(bindings.size(), &mut spare, sink));
    write_whole(result, |out| totals.finish(result.dtype(), out))
}
