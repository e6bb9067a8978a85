//! Sharing tasks among threads.

use std::collections::HashSet;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::Duration;

use rumo_core::error::Error;
use rumo_core::{lock, threads};

use crate::samples::on_threads;

/// Enough work to call for every thread.
const HEAVY: usize = usize::MAX;

/// Ends only if `count` threads each take a task at the same time.
fn meet(count: usize, then: impl Fn(usize) + Sync) {
    let barrier = Barrier::new(count);
    let run = |task| {
        barrier.wait();
        then(task);
    };
    threads::for_each(count, HEAVY, run).unwrap();
}

#[test]
fn every_task_runs_once_even_in_a_job_that_pauses() {
    for count in [1, 2, 7] {
        let runs: Vec<_> = (0..500).map(|_| AtomicUsize::new(0)).collect();
        let run = |task: usize| {
            thread::sleep(Duration::from_micros(300));
            runs[task].fetch_add(1, SeqCst) + task
        };
        let results = on_threads(count, || threads::map(runs.len(), HEAVY, run)).unwrap();
        assert!(results.into_iter().eq(0..runs.len()) && runs.iter().all(|runs| runs.load(SeqCst) == 1));
    }
}

#[test]
fn a_panic_in_any_task_reaches_the_caller_and_leaves_the_pool_working() {
    on_threads(4, || {
        for doomed in 0..4 {
            assert!(catch_unwind(|| meet(4, |task| assert_ne!(task, doomed))).is_err());
            let members = Mutex::new(HashSet::new());
            meet(4, |_| _ = lock(&members).insert(thread::current().id()));
            assert_eq!(lock(&members).len(), 4);
        }
    });
}

#[test]
fn a_job_does_not_wait_for_workers_that_another_has_taken() {
    let (busy, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    let occupy = |_| {
        busy.fetch_add(1, SeqCst);
        while !is_done.load(SeqCst) {
            thread::yield_now();
        }
    };
    on_threads(3, || {
        thread::scope(|scope| {
            scope.spawn(|| meet(3, occupy));
            while busy.load(SeqCst) < 3 {
                thread::yield_now();
            }
            let squares = threads::map(4, HEAVY, |task| task * task);
            is_done.store(true, SeqCst);
            assert_eq!(squares.unwrap(), [0, 1, 4, 9]);
        });
    });
}

#[test]
fn too_many_results_are_refused() {
    assert!(matches!(*threads::map(1 << 55, HEAVY, |task| task).unwrap_err(), Error::OutOfMemory { .. }));
}
