//! Sharing a stack among threads: small matrices are tasks, and a large one has all threads to itself.

use std::cell::Cell;
use std::sync::{Arc, Mutex};

use rumo_linalg::{Failure, Options, Problem, Routine, Slot};

use super::stacks::{Input, Output, Parts, Share};
use crate::error::{Error, Result};
use crate::layout::{Shape, checked_size};
use crate::process_local::ProcessLocal;
use crate::tuning::{MOST_WORK_IN_A_MATRIX_TASK, WORK_PER_TASK, WORK_PER_THREAD_IN_A_MATRIX};
use crate::{lock, memory, threads, try_vec};

/// A failure, and the position in the stack at which it happened.
type Outcome = Result<(), (usize, Failure)>;

pub struct Batch {
    pub routine: &'static Routine,
    pub options: Options,
    pub is_complex: bool,
    pub inputs: Parts<Input>,
    pub stack: Shape,
    /// Of one position in the stack.
    pub work: usize,
}

impl Batch {
    pub fn run(self, mut outputs: Vec<Output>) -> Result<Vec<Output>> {
        let batch = Arc::new(self);
        let mut outcome = batch.attempt(&mut outputs)?;
        if let Err((_, Failure::OutOfMemory { .. })) = outcome {
            memory::reclaim();
            outcome = batch.attempt(&mut outputs)?;
        }
        outcome.map(|()| outputs).map_err(|(position, failure)| batch.error(position, failure).into())
    }

    fn attempt(self: &Arc<Self>, outputs: &mut Vec<Output>) -> Result<Outcome> {
        let count = checked_size(&self.stack)?;
        let threads = (self.work / WORK_PER_THREAD_IN_A_MATRIX).clamp(1, threads::count());
        if self.work <= MOST_WORK_IN_A_MATRIX_TASK && count >= threads {
            return self.as_tasks(Share::of(outputs, 0..count));
        }
        for position in 0..count {
            let (batch, mut own) = (self.clone(), std::mem::take(outputs));
            let outcome;
            (outcome, *outputs) = threads::detached_with_helpers(move || {
                let prepared =
                    rayon_core::broadcast(|_| prepare_thread()).into_iter().collect::<Result<(), _>>();
                let solve = |()| batch.solve(Share::of(&mut own, position..position + 1), threads);
                (prepared.map_err(|failure| (position, failure)).and_then(solve), own)
            })?;
            if outcome.is_err() {
                return Ok(outcome);
            }
        }
        Ok(Ok(()))
    }

    fn as_tasks(&self, mut all: Share) -> Result<Outcome> {
        let (count, per_task) = (all.positions.len(), (WORK_PER_TASK / self.work).max(1));
        if count <= per_task {
            return Ok(self.solve(all, 1));
        }
        let mut shares = try_vec(count.div_ceil(per_task))?;
        shares.extend((0..count).step_by(per_task).map(|_| all.take_front(per_task)));
        let failures = Mutex::new(None::<(usize, Failure)>);
        threads::for_each_item(shares, count.saturating_mul(self.work), |share| {
            if let Err(failed) = self.solve(share, 1) {
                let mut first = lock(&failures);
                *first = first.filter(|known| known.0 < failed.0).or(Some(failed));
            }
        })?;
        Ok(lock(&failures).map_or(Ok(()), Err))
    }

    fn solve(&self, mut share: Share, threads: usize) -> Outcome {
        prepare_thread().map_err(|failure| (share.positions.start, failure))?;
        let mut inputs: Parts<_> =
            self.inputs.iter().map(|input| input.slots(share.positions.clone())).collect();
        let mut operands: Parts<_> = self.routine.operands.iter().map(|_| Slot::default()).collect();
        let mut results: Parts<_> = self.routine.results.iter().map(|_| Slot::default()).collect();
        share.positions.clone().try_for_each(|position| {
            operands
                .iter_mut()
                .zip(inputs.iter_mut().flat_map(Iterator::next))
                .for_each(|(slot, next)| *slot = next);
            share.advance(&mut results);
            let mut problem =
                Problem { operands: &operands, results: &mut results, options: self.options, threads };
            self.routine.run(&mut problem, self.is_complex).map_err(|failure| (position, failure))
        })
    }

    fn error(&self, mut position: usize, failure: Failure) -> Error {
        let mut index = self.stack.clone();
        for len in index.iter_mut().rev() {
            (position, *len) = (position / *len, position % *len);
        }
        let place = if index.is_empty() { String::new() } else { format!(" (at {index:?} in the stack)") };
        match failure {
            Failure::OutOfMemory { bytes } => Error::OutOfMemory { bytes },
            Failure::Pivot { .. } => Error::Argument(format!("{failure}{place}")),
            _ => Error::Linalg(format!("{failure}{place}")),
        }
    }
}

fn prepare_thread() -> Result<(), Failure> {
    thread_local!(static IS_PREPARED: Cell<bool> = const { Cell::new(false) });
    static ONE_AT_A_TIME: ProcessLocal<Mutex<()>> = ProcessLocal::new();
    if !IS_PREPARED.get() {
        let _turn = lock(ONE_AT_A_TIME.get());
        rumo_linalg::prepare_thread()?;
        IS_PREPARED.set(true);
    }
    Ok(())
}
