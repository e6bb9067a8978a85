//! Running Ruby's collector when a [`Pacer`] says so: that of the host's memory, or of a device's.
//!
//! Ruby is not told of the buffers. It would collect after every 32 MB whatever that costs, and run a full
//! collection after every 128 MB, unless it heard of each free in time.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Instant;

use magnus::value::Lazy;
use magnus::{RModule, Value, kwargs, prelude::*};
use rumo_core::device::Device;
use rumo_core::memory::{Pacer, allowance, may_be_due, with_pacer};
use rumo_core::{graph, runtime};

use crate::error::Result;
use crate::interpreter::{finish_sweep, report_memory, ruby};

/// Freeing an object takes about as long as passing over this many that live.
const LIVE_SLOTS_PER_FREE: usize = 32;

/// The records of an array besides its elements, pending or not, take less than this.
const RECORD_BYTES: usize = 768;

/// How many more arrays may be made than freed before a collection. The pacer sees neither views, nor pending
/// results, nor the smallest arrays, and a large heap may have room for millions.
static ARRAYS_LEFT: AtomicIsize = AtomicIsize::new(0);

/// Its `garbage_collect` does what `GC.start` does, which programs wrap and tests stub.
static COLLECTOR: Lazy<RModule> = Lazy::new(|ruby| {
    let collector = ruby.module_new();
    collector.extend_object(ruby.module_gc()).expect("a new module is not frozen");
    collector
});

/// Counts an array that is made, as 1, or freed, as -1. An atomic sum would slow every call, and Ractors that
/// overwrite each other's counts only move a collection a little.
#[inline(always)]
pub fn count_array(change: isize) {
    ARRAYS_LEFT.store(ARRAYS_LEFT.load(Relaxed).wrapping_sub(change), Relaxed);
}

/// Gives the records a quarter of the allowance.
pub fn restart_count() {
    ARRAYS_LEFT.store((allowance() / 4 / RECORD_BYTES).max(1024) as isize, Relaxed);
}

#[inline(always)]
fn are_too_many_arrays() -> bool {
    ARRAYS_LEFT.load(Relaxed) < 0
}

/// This may run finalizers, so it is called before a method has begun.
#[inline(always)]
pub fn run_if_due() -> Result<()> {
    if may_be_due() || are_too_many_arrays() { run() } else { Ok(()) }
}

#[cold]
fn run() -> Result<()> {
    let is_due = || any_pacer(Pacer::is_due) || are_too_many_arrays();
    if !is_due() {
        return Ok(());
    }
    let may_collect = finish_sweep();
    if !may_collect {
        leave_to_ruby();
    } else if is_due() {
        collect_young()?;
        if graph::is_memory_tight() {
            runtime::finish_deferred_reductions()?;
        }
        if any_pacer(Pacer::is_full_due) {
            collect(true)?;
            each_pacer(Pacer::note_full_collection);
        }
    }
    Ok(())
}

/// Whether it holds for some pacer, given its allowance.
fn any_pacer(holds: fn(&Pacer, usize) -> bool) -> bool {
    with_pacer(|pacer| holds(pacer, allowance()))
        || Device::opened().any(|gpu| gpu.with_pacer(|pacer, allowance| holds(pacer, allowance)))
}

fn each_pacer(mut tell: impl FnMut(&mut Pacer)) {
    with_pacer(&mut tell);
    Device::opened().for_each(|gpu| gpu.with_pacer(|pacer, _| tell(pacer)));
}

/// Where only Ruby knows whether it may collect, it goes by its own limits.
fn leave_to_ruby() {
    let mut taken = 0;
    each_pacer(|pacer| {
        taken += pacer.young();
        pacer.restart();
    });
    restart_count();
    report_memory(taken);
}

fn collect_young() -> Result<()> {
    let ruby = ruby();
    let (majors, freed) = (ruby.gc_stat("major_gc_count")?, ruby.gc_stat("total_freed_objects")?);
    // A finalizer may call Rumo, which must not find the same collection due again.
    each_pacer(Pacer::restart);
    restart_count();
    let started = Instant::now();
    collect(false)?;
    let elapsed = started.elapsed();
    restart_count();
    // Ruby makes it a full collection when one is due anyway.
    if ruby.gc_stat("major_gc_count")? > majors {
        each_pacer(Pacer::note_full_collection);
        return Ok(());
    }
    // The dead would have had to be freed at any pace.
    let (live, freed) = (ruby.gc_stat("heap_live_slots")?, ruby.gc_stat("total_freed_objects")? - freed);
    let cost = elapsed.mul_f64(live as f64 / (1 + live + LIVE_SLOTS_PER_FREE * freed) as f64);
    each_pacer(|pacer| pacer.note_collection(cost));
    Ok(())
}

fn collect(is_full: bool) -> Result<()> {
    let ruby = ruby();
    let _: Value =
        ruby.get_inner(&COLLECTOR).funcall("garbage_collect", (kwargs!(&ruby, "full_mark" => is_full),))?;
    Ok(())
}
