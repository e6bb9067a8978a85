//! Spreading tasks over threads, in a way that can pause for the host's interrupts.

mod detached;
mod loan;
mod pace;
mod team;
mod workers;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub use detached::{detached, detached_with_helpers};
pub use team::{MAX_THREADS, count, set_count};

use crate::error::Result;
use crate::tuning::{TIME_BEFORE_RECRUITING, TIME_BEFORE_UNLOCKING, WORK_PER_TASK, WORK_PER_THREAD};
use crate::{host, lock, try_vec};
use pace::Pace;
use team::Team;

/// Runs `run(0..tasks)` in no particular order; `work` is their total cost in additions of one element.
///
/// Interrupts are handled between tasks, so each must be short. A task may run without the host's
/// lock: it must not allocate buffers, open storage or start tasks of its own.
#[inline]
pub fn for_each(tasks: usize, work: usize, run: impl Fn(usize) + Sync) -> Result<()> {
    if work < 2 * WORK_PER_THREAD {
        (0..tasks).for_each(run);
        return Ok(());
    }
    share_out(tasks, work, count(), &run)
}

/// Like [`for_each`], but the tasks run one after another, in order.
pub fn for_each_in_order(tasks: usize, work: usize, run: impl FnMut(usize) + Send) -> Result<()> {
    if work < 2 * WORK_PER_THREAD {
        (0..tasks).for_each(run);
        return Ok(());
    }
    let run = Mutex::new(run);
    share_out(tasks, work, 1, &|task| lock(&run)(task))
}

/// Like [`for_each`], with one task for each item.
pub fn for_each_item<T: Send>(items: Vec<T>, work: usize, run: impl Fn(T) + Sync) -> Result<()> {
    hand_out(items.into_iter(), work, run)
}

fn hand_out<T: Send>(
    items: impl ExactSizeIterator<Item = T>,
    work: usize,
    run: impl Fn(T) + Sync,
) -> Result<()> {
    let mut slots = try_vec(items.len())?;
    slots.extend(items.map(|item| Mutex::new(Some(item))));
    for_each(slots.len(), work, |task| {
        if let Some(item) = lock(&slots[task]).take() {
            run(item);
        }
    })
}

/// Calls `run(start, chunk)` on consecutive chunks of `values`, each element costing `cost` additions.
pub fn for_each_chunk<T: Send>(
    values: &mut [T],
    cost: usize,
    run: impl Fn(usize, &mut [T]) + Sync,
) -> Result<()> {
    let len = (WORK_PER_TASK / cost.max(1)).max(1);
    if values.len() <= len {
        run(0, values);
        return Ok(());
    }
    let work = values.len().saturating_mul(cost);
    hand_out(values.chunks_mut(len).enumerate(), work, |(index, chunk)| run(index * len, chunk))
}

/// The results of `run(0..tasks)`, in order, computed as by [`for_each`].
pub fn map<T: Send>(tasks: usize, work: usize, run: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
    let (mut slots, mut results) = (try_vec(tasks)?, try_vec(tasks)?);
    slots.resize_with(tasks, || Mutex::new(None));
    for_each(tasks, work, |task| *lock(&slots[task]) = Some(run(task)))?;
    results.extend(slots.iter().filter_map(|slot| lock(slot).take()));
    Ok(results)
}

/// Lets the host handle its interrupts in the middle of long serial work.
pub fn checkpoint() -> Result<()> {
    host::current().poll_interrupts()
}

fn share_out(tasks: usize, work: usize, most_threads: usize, run: &(dyn Fn(usize) + Sync)) -> Result<()> {
    // One call may run many jobs, each too short to be interrupted in its middle.
    checkpoint()?;
    let pace = Pace::begin_job();
    let team = most_threads.min(tasks).min(work / pace.work_per_thread());
    let queue = Queue::new(tasks, team.max(1), pace.linger());
    let stop = AtomicBool::new(false);

    queue.work(&queue.recruit(), run, &stop, Some(TIME_BEFORE_UNLOCKING));
    while !queue.is_empty() {
        checkpoint()?;
        stop.store(false, Ordering::Relaxed);
        let mut outcome = Ok(());
        // A panic must not unwind through the host's frames.
        let mut work = || outcome = catch_unwind(AssertUnwindSafe(|| queue.work_until_stopped(run, &stop)));
        host::current().run_unlocked(&mut work, &stop);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }
    pace.end_job();
    Ok(())
}

/// Each member of the team starts on a share of its own, which keeps its memory in its own cache from
/// one job to the next, and then helps with the shares of the others.
struct Queue {
    shares: Vec<Share>,
    /// How long the workers stay awake afterwards.
    linger: Duration,
}

#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

impl Queue {
    fn new(tasks: usize, team: usize, linger: Duration) -> Self {
        let shares = (0..team).map(|member| Share::new(tasks * member / team..tasks * (member + 1) / team));
        Self { shares: shares.collect(), linger }
    }

    fn is_empty(&self) -> bool {
        self.shares.iter().all(|share| share.next.load(Ordering::Relaxed) >= share.end)
    }

    fn recruit(&self) -> Team {
        Team::recruit(self.shares.len())
    }

    fn work_until_stopped(&self, run: &(dyn Fn(usize) + Sync), stop: &AtomicBool) {
        while !self.is_empty() && !stop.load(Ordering::Relaxed) {
            let team = self.recruit();
            let is_short_handed = team.size() < self.shares.len();
            self.work(&team, run, stop, is_short_handed.then_some(TIME_BEFORE_RECRUITING));
        }
    }

    fn work(&self, team: &Team, run: &(dyn Fn(usize) + Sync), stop: &AtomicBool, time: Option<Duration>) {
        let deadline = time.map(|time| Instant::now() + time);
        let time_is_up = AtomicBool::new(false);
        team.run(self.linger, &|member| {
            let (before, after) = self.shares.split_at(member);
            for share in after.iter().chain(before) {
                while let Some(task) = share.take() {
                    run(task);
                    if member == 0 && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                        time_is_up.store(true, Ordering::Relaxed);
                    }
                    if time_is_up.load(Ordering::Relaxed) || stop.load(Ordering::Relaxed) {
                        return;
                    }
                }
            }
        });
    }
}

impl Share {
    fn new(tasks: Range<usize>) -> Self {
        Self { next: AtomicUsize::new(tasks.start), end: tasks.end }
    }

    fn take(&self) -> Option<usize> {
        let task = self.next.fetch_add(1, Ordering::Relaxed);
        (task < self.end).then_some(task)
    }
}
