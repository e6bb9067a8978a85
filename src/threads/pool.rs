//! The worker threads, and the setting of how many there are.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::lock;
use crate::process_local::ProcessLocal;

pub const MAX_THREADS: usize = 1024;

static COUNT: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let chosen = std::env::var("RUMO_THREADS").ok().and_then(|text| text.trim().parse().ok());
    let count = chosen.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    AtomicUsize::new(count.min(MAX_THREADS))
});

static WORKERS: ProcessLocal<Mutex<Option<Arc<ThreadPool>>>> = ProcessLocal::new();

/// How many threads share a large job, the caller included.
pub fn count() -> usize {
    COUNT.load(Ordering::Relaxed)
}

pub fn set_count(count: usize) -> Result<()> {
    if !(1..=MAX_THREADS).contains(&count) {
        return Err(Error::Argument(format!("the number of threads must be between 1 and {MAX_THREADS}")));
    }
    COUNT.store(count, Ordering::Relaxed);
    Ok(())
}

/// Runs `work(0)` on the caller and `work(1..team)` on workers, and returns when all have ended.
/// If the system refuses to start threads, only `work(0)` runs.
pub(super) fn run_team(team: usize, work: &(dyn Fn(usize) + Sync)) {
    let Some(pool) = (team > 1).then(workers).flatten() else {
        return work(0);
    };
    pool.in_place_scope(|scope| {
        for member in 1..team {
            scope.spawn(move |_| work(member));
        }
        work(0);
    });
}

fn workers() -> Option<Arc<ThreadPool>> {
    let wanted = count().saturating_sub(1).max(1);
    let mut pool = lock(WORKERS.get());
    if pool.as_ref().is_none_or(|pool| pool.current_num_threads() != wanted) {
        let builder =
            ThreadPoolBuilder::new().num_threads(wanted).thread_name(|index| format!("rumo-{index}"));
        *pool = builder.build().ok().map(Arc::new);
    }
    pool.clone()
}
