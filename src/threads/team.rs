//! The setting of how many threads there are, and the teams that are formed of them.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use super::loan;
use super::workers::Workers;
use crate::error::{Error, Result};
use crate::lock;
use crate::process_local::ProcessLocal;

pub const MAX_THREADS: usize = 1024;

static COUNT: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let chosen = std::env::var("RUMO_THREADS").ok().and_then(|text| text.trim().parse().ok());
    let count = chosen.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    AtomicUsize::new(count.min(MAX_THREADS))
});

static WORKERS: ProcessLocal<Mutex<Option<Arc<Workers>>>> = ProcessLocal::new();

/// How many threads share a large job, the caller included.
pub fn count() -> usize {
    COUNT.load(Ordering::Relaxed)
}

pub fn set_count(count: usize) -> Result<()> {
    if !(1..=MAX_THREADS).contains(&count) {
        return Err(
            Error::Argument(format!("the number of threads must be between 1 and {MAX_THREADS}")).into()
        );
    }
    COUNT.store(count, Ordering::Relaxed);
    Ok(())
}

/// The caller and the workers that were idle. Waiting for one that is busy with another caller's job
/// would make a short job as long as that one.
pub(super) struct Team {
    workers: Option<Arc<Workers>>,
    helpers: usize,
}

impl Team {
    /// At most `size` threads. If the system refuses to start any, the caller is alone.
    pub fn recruit(size: usize) -> Self {
        let workers = (size > 1).then(workers).flatten();
        let helpers = workers.as_ref().map_or(0, |workers| workers.take(size - 1));
        Self { workers, helpers }
    }

    pub fn size(&self) -> usize {
        1 + self.helpers
    }

    /// Runs `work(0)` on the caller and `work(1..size)` on the workers that wake in time, and returns when
    /// all have ended. The workers then `linger` for another job.
    pub fn run(&self, linger: Duration, work: &(dyn Fn(usize) + Sync)) {
        let Some(workers) = self.workers.as_ref().filter(|_| self.helpers > 0) else {
            return work(0);
        };
        loan::share(workers, self.helpers, linger, work);
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        if let Some(workers) = &self.workers {
            workers.give_back(self.helpers);
        }
    }
}

fn workers() -> Option<Arc<Workers>> {
    let wanted = count().saturating_sub(1).max(1);
    let mut workers = lock(WORKERS.get());
    if workers.as_ref().is_none_or(|workers| workers.count() != wanted) {
        *workers = Workers::start(wanted).map(Arc::new);
    }
    workers.clone()
}
