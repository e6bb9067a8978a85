//! Work that cannot be cut into short tasks. It runs on another thread while the caller answers interrupts, and an
//! interrupted caller leaves it to finish alone. That is why it must own all that it touches.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::{checkpoint, count};
use crate::error::{Error, Result};
use crate::process_local::ProcessLocal;
use crate::tuning::{DETACHED_STACK_BYTES, TIME_BEFORE_UNLOCKING, TIME_BETWEEN_LOOKS};
use crate::{host, lock};

/// Crates that bring their own parallel loops run them on rayon, whose global pool would hang after a fork.
#[derive(Default)]
struct Pools {
    /// The pool of [`count`] threads, between jobs.
    idle: Mutex<Option<Arc<ThreadPool>>>,
    is_taken: AtomicBool,
}

static POOLS: ProcessLocal<Pools> = ProcessLocal::new();

/// Runs `job` on one other thread. Like a task, it must not allocate buffers or open storage.
pub fn detached<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    checkpoint()?;
    run_on(start_pool(1)?, job, drop)
}

/// Like [`detached`], for a job with rayon's parallel loops in it. These get [`count`] threads, or only the job's own
/// while another such job runs.
pub fn detached_with_helpers<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    checkpoint()?;
    let pools = POOLS.get();
    let Some(turn) = Turn::take(pools) else { return detached(job) };
    let kept = lock(&pools.idle).take().filter(|pool| pool.current_num_threads() == count());
    let pool = kept.map_or_else(|| start_pool(count()), Ok)?;
    run_on(pool, job, move |pool| turn.end(pool))
}

/// The right to the pool of several threads.
struct Turn(&'static Pools);

impl Turn {
    fn take(pools: &'static Pools) -> Option<Self> {
        (!pools.is_taken.swap(true, Ordering::Acquire)).then(|| Self(pools))
    }

    fn end(self, pool: Arc<ThreadPool>) {
        *lock(&self.0.idle) = Some(pool);
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.is_taken.store(false, Ordering::Release);
    }
}

fn start_pool(threads: usize) -> Result<Arc<ThreadPool>> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(DETACHED_STACK_BYTES);
    let pool = builder.thread_name(|index| format!("rumo-long-{index}")).build();
    pool.map(Arc::new).map_err(|_| Error::OutOfMemory { bytes: threads * DETACHED_STACK_BYTES }.into())
}

/// `release` gets the pool when the job has ended, whether or not the caller still waits.
fn run_on<T: Send + 'static>(
    pool: Arc<ThreadPool>,
    job: impl FnOnce() -> T + Send + 'static,
    release: impl FnOnce(Arc<ThreadPool>) + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    pool.clone().spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(job));
        release(pool);
        // The caller may have gone.
        _ = sender.send(outcome);
    });
    Ok(wait_for(receiver)?.unwrap_or_else(|panic| resume_unwind(panic)))
}

fn wait_for<T: Send>(mut receiver: Receiver<thread::Result<T>>) -> Result<thread::Result<T>> {
    let process = std::process::id();
    let mut outcome = receiver.recv_timeout(TIME_BEFORE_UNLOCKING).ok();
    loop {
        if let Some(outcome) = outcome {
            return Ok(outcome);
        }
        checkpoint()?;
        // A trap handler may fork, and the job's thread is not in the child.
        if std::process::id() != process {
            return Err(Error::Forked.into());
        }
        let (stop, receiver) = (AtomicBool::new(false), &mut receiver);
        let (found, stopped) = (&mut outcome, &stop);
        let mut wait = move || {
            while found.is_none() && !stopped.load(Ordering::Relaxed) {
                *found = receiver.recv_timeout(TIME_BETWEEN_LOOKS).ok();
            }
        };
        host::current().run_unlocked(&mut wait, &stop);
    }
}
