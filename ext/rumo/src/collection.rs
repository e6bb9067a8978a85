//! Running Ruby's collector when the engine's [`Pacer`] says so.
//!
//! Ruby is not told of the buffers. It would collect after every 32 MB whatever that costs, and run a full
//! collection after every 128 MB, unless it heard of each free in time.

use std::time::Instant;

use magnus::value::Lazy;
use magnus::{RModule, Value, kwargs, prelude::*};
use rumo_core::memory::{Pacer, allowance, may_be_due, with_pacer};

use crate::error::Result;
use crate::interpreter::{finish_sweep, report_memory, ruby};

/// Freeing an object takes about as long as passing over this many that live.
const LIVE_SLOTS_PER_FREE: usize = 32;

/// Its `garbage_collect` does what `GC.start` does, which programs wrap and tests stub.
static COLLECTOR: Lazy<RModule> = Lazy::new(|ruby| {
    let collector = ruby.module_new();
    collector.extend_object(ruby.module_gc()).expect("a new module is not frozen");
    collector
});

/// This may run finalizers, so it is called before a method has begun.
#[inline(always)]
pub fn run_if_due() -> Result<()> {
    if may_be_due() { run() } else { Ok(()) }
}

#[cold]
fn run() -> Result<()> {
    let is_due = || with_pacer(|pacer| pacer.is_due(allowance()));
    if !is_due() {
        return Ok(());
    }
    let may_collect = finish_sweep();
    if !may_collect {
        leave_to_ruby();
    } else if is_due() {
        collect_young()?;
        if with_pacer(|pacer| pacer.is_full_due(allowance())) {
            collect(true)?;
            with_pacer(Pacer::note_full_collection);
        }
    }
    Ok(())
}

/// Where only Ruby knows whether it may collect, it goes by its own limits.
fn leave_to_ruby() {
    let taken = with_pacer(|pacer| {
        let young = pacer.young();
        pacer.restart();
        young
    });
    report_memory(0, taken);
}

fn collect_young() -> Result<()> {
    let ruby = ruby();
    let (majors, freed) = (ruby.gc_stat("major_gc_count")?, ruby.gc_stat("total_freed_objects")?);
    // A finalizer may call Rumo, which must not find the same collection due again.
    with_pacer(Pacer::restart);
    let started = Instant::now();
    collect(false)?;
    let elapsed = started.elapsed();
    // Ruby makes it a full collection when one is due anyway.
    if ruby.gc_stat("major_gc_count")? > majors {
        with_pacer(Pacer::note_full_collection);
        return Ok(());
    }
    // The dead would have had to be freed at any pace.
    let (live, freed) = (ruby.gc_stat("heap_live_slots")?, ruby.gc_stat("total_freed_objects")? - freed);
    let cost = elapsed.mul_f64(live as f64 / (1 + live + LIVE_SLOTS_PER_FREE * freed) as f64);
    with_pacer(|pacer| pacer.note_collection(cost));
    Ok(())
}

fn collect(is_full: bool) -> Result<()> {
    let ruby = ruby();
    let _: Value =
        ruby.get_inner(&COLLECTOR).funcall("garbage_collect", (kwargs!(&ruby, "full_mark" => is_full),))?;
    Ok(())
}
