//! The CPU's back end: order and merge axes → split among threads → tiles → kernels.

mod bands;
mod blocks;
mod compile;
mod evaluator;
mod formula;
mod lanes;
mod partition;
mod program;
mod reduce;
mod register;
mod run;
mod scan;
mod span;
mod stage;
mod store;
mod tile;
mod transfer;
mod walked;

pub use bands::{Bands, runs_in_bands};
pub(super) use formula::Formula;
pub use lanes::{LaneKernel, LaneTile, map_lanes};
pub use partition::single_fold_shape;
pub(super) use reduce::start_of;
pub use reduce::{reduce_block, sum_block_of_products};
pub use register::Register;
pub(super) use transfer::write_whole;
pub use transfer::{copy_all, gather_all, scatter_all};

use std::sync::Arc;

use super::Backend;
use super::cache::Cache;
use crate::error::Result;
use crate::memory::Scratch;
use crate::plan::{Bindings, Plan, Sink};
use crate::process_local::ProcessLocal;
use crate::threads;
use crate::types::DType;
use crate::view::View;
use compile::Compiled;
use evaluator::{Evaluator, Place};
use program::Program;
use span::Span;
use tile::{Grid, Tile};
use transfer::Target;
use walked::Part;

static COMPILED: ProcessLocal<Cache<Plan, Vec<Compiled>>> = ProcessLocal::new();

/// It computes the outputs of a plan one after another.
pub struct Cpu;

impl Backend for Cpu {
    fn run(&self, plan: &Plan, bindings: &Bindings) -> Result<()> {
        assert!(bindings.suit(plan));
        let outputs = compiled(plan)?;
        if let [only] = &outputs[..]
            && !only.reads_positions
            && run::try_as_one_run(only, bindings, &bindings.outputs[0])?
        {
            return Ok(());
        }
        run_part(&outputs, bindings, Part::whole(&bindings.shape))
    }
}

fn compiled(plan: &Plan) -> Result<Arc<Vec<Compiled>>> {
    COMPILED.get().get_or_compile(plan, || Ok(Compiled::outputs_of(plan)))
}

fn run_part(outputs: &[Compiled], bindings: &Bindings, part: Part) -> Result<()> {
    for (compiled, destination) in outputs.iter().zip(&bindings.outputs) {
        let extended =
            compiled.reads_positions.then(|| with_positions(bindings).map(Box::new)).transpose()?;
        let bindings = extended.as_deref().unwrap_or(bindings);
        match compiled.sink {
            Sink::Store => store::store(compiled, bindings, part, destination),
            Sink::Reduce(fold, _) => reduce::reduce(compiled, bindings, part, fold, destination),
            Sink::Scan(scan) => scan::scan(compiled, bindings, part, scan, destination),
        }?;
    }
    Ok(())
}

/// The bindings, with the position of each element as one more input.
fn with_positions(bindings: &Bindings) -> Result<Bindings> {
    let mut positions = Scratch::<i64>::new(bindings.size())?;
    threads::for_each_chunk(&mut positions, 1, |start, chunk| {
        chunk.iter_mut().zip(start as i64..).for_each(|(slot, position)| *slot = position);
    })?;
    let mut extended = bindings.clone();
    extended.inputs.push(View::contiguous(DType::Int64, &bindings.shape, positions.into_buffer())?);
    Ok(extended)
}
