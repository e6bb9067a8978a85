//! Plans that end in a running sum, product or extreme.

use super::partition::Partition;
use super::walked::Part;
use super::{Compiled, Evaluator, Program, Register, Target, Tile};
use crate::error::{Error, Result};
use crate::kernels::{Scan, Scanner};
use crate::plan::Bindings;
use crate::threads;
use crate::view::View;

/// Scans each lane into `result`.
pub(super) fn scan(
    compiled: &Compiled,
    bindings: &Bindings,
    part: Part,
    scan: Scan,
    result: &View,
) -> Result<()> {
    let dtype = compiled.dtype();
    let scanner =
        scan.for_type(dtype).ok_or_else(|| Error::Unsupported { operation: format!("{scan:?}"), dtype })?;
    let partition = Partition::new(part.shape(), &bindings.lanes, dtype.size());
    let mut program = Program::new(compiled, bindings);
    program.walk(part, &partition.order);
    let target = Target::new(part.walk(result, &partition.order))?;
    let work = part.work(program.cost + 2);
    let job = Job { program, target, partition: &partition, scanner, work };
    match partition.chunks {
        1 => job.run_by_groups(),
        _ if scan.is_divisible(dtype) => job.run_by_chunks(),
        _ => job.run_in_order(),
    }
}

struct Job<'a> {
    program: Program<'a>,
    target: Target<'a>,
    partition: &'a Partition,
    scanner: Scanner,
    work: usize,
}

impl Job<'_> {
    fn run_by_groups(&self) -> Result<()> {
        let (groups, per_task) = (self.partition.groups, self.partition.groups_per_task());
        threads::for_each(groups.div_ceil(per_task), self.work, |task| {
            for group in task * per_task..groups.min((task + 1) * per_task) {
                self.advance(group, &mut self.fresh_states(group));
            }
        })
    }

    /// Scans every chunk on its own, and then adds to each what came before it.
    fn run_by_chunks(&self) -> Result<()> {
        let chunks = self.partition.chunks;
        let mut states = threads::map(self.partition.groups * chunks, self.work, |number| {
            let mut states = self.fresh_states(number);
            self.advance(number, &mut states);
            states
        })?;
        for (group, states) in states.chunks_exact_mut(chunks).enumerate() {
            let mut before = self.fresh_states(group * chunks);
            for totals in states {
                let start = before.clone();
                (self.scanner.skip)(&mut before, totals);
                *totals = start;
            }
        }
        threads::for_each(states.len(), self.work, |number| {
            if number % chunks > 0 {
                self.rebase(number, &states[number]);
            }
        })
    }

    fn run_in_order(&self) -> Result<()> {
        let mut states = Vec::new();
        threads::for_each_in_order(self.partition.groups * self.partition.chunks, self.work, |number| {
            if number % self.partition.chunks == 0 {
                states = self.fresh_states(number);
            }
            self.advance(number, &mut states);
        })
    }

    /// Chunks are numbered group by group.
    fn first_tile(&self, number: usize) -> Tile {
        let mut tile = Tile::whole(&self.partition.shape);
        self.partition.move_to_group(&mut tile, number / self.partition.chunks);
        tile
    }

    fn fresh_states(&self, number: usize) -> Vec<u64> {
        let mut tile = self.first_tile(number);
        self.partition.collapse(&mut tile);
        (self.scanner.start)(tile.size())
    }

    fn for_each_tile(&self, number: usize, mut visit: impl FnMut(&Tile)) {
        let mut tile = self.first_tile(number);
        for index in self.partition.tiles_of(number % self.partition.chunks) {
            self.partition.move_along(&mut tile, index);
            visit(&tile);
        }
    }

    fn advance(&self, number: usize, states: &mut [u64]) {
        let mut evaluator = Evaluator::new(&self.program);
        let (mut computed, mut spare) = (Register::default(), Register::default());
        self.for_each_tile(number, |tile| {
            let (values, block) = (evaluator.values(tile, &mut computed), self.partition.block(&tile.extent));
            self.target.write(tile, &mut spare, |out, _| (self.scanner.advance)(states, values, block, out));
        });
    }

    fn rebase(&self, number: usize, states: &[u64]) {
        let mut spare = Register::default();
        self.for_each_tile(number, |tile| {
            let block = self.partition.block(&tile.extent);
            self.target.update(tile, &mut spare, |results| (self.scanner.rebase)(states, block, results));
        });
    }
}
