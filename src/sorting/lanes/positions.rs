//! The stable index sort, as a plain sort of the 64-bit entries that [`super::digits`] makes.
//!
//! Equal digits are left in order of position, which makes the sort stable. If the keys have more
//! bits, each run of equal digits is sorted again by the next digit.

use super::digits::{Digit, Spread, Values};
use super::quicksort::Part;
use super::tasks::{SORT_COST, for_each_chunk, lanes_per_task, task_len};
use super::{kernels, parallel};
use crate::error::Result;
use crate::{simd, threads};

/// Writes the sorted positions of each run of `lane` values.
pub fn sort(values: &dyn Values, lane: usize, out: &mut [i64]) -> Result<()> {
    let Some(lanes) = lanes_per_task(out.len(), lane) else {
        let mut lanes = out.chunks_mut(lane).enumerate();
        return lanes.try_for_each(|(index, out)| sort_long_lane(values, index * lane, out));
    };
    for_each_chunk(out, lanes * lane, SORT_COST, &|start, out| {
        for (index, entries) in out.chunks_mut(lane).enumerate() {
            let digit = enter_lane(values, start + index * lane, entries);
            sort_entries(entries);
            finish(values, digit, entries);
        }
    })
}

/// Makes the entries of the lane at `start`, and gives the digit that they hold.
#[inline]
pub fn enter_lane(values: &dyn Values, start: usize, entries: &mut [i64]) -> Digit {
    let range = start..start + entries.len();
    let digit = Digit::first(range.clone(), values.spread(range));
    values.fill(digit, 0, entries);
    digit
}

pub fn sort_entries(entries: &mut [i64]) {
    // Runs of equal values arrive in order. For a few entries, asking costs more than sorting.
    if entries.len() <= 16 || !entries.is_sorted() {
        Part::new(entries, 0..entries.len()).settle(kernels::best());
    }
}

/// Turns entries that are sorted by `digit` into sorted positions.
pub fn finish(values: &dyn Values, digit: Digit, entries: &mut [i64]) {
    if let Some(next) = digit.next().filter(|_| has_ties(digit, entries)) {
        for run in entries.chunk_by_mut(|&a, &b| digit.ties(a, b)).filter(|run| run.len() > 1) {
            values.refill(next, run);
            sort_entries(run);
            finish(values, next, run);
        }
    }
    drop_digits(digit, entries);
}

/// Leaves only the position in each entry.
#[inline]
pub fn drop_digits(digit: Digit, entries: &mut [i64]) {
    simd::vectorized(
        #[inline(always)]
        move || entries.iter_mut().for_each(|entry| *entry = digit.position(*entry)),
    );
}

fn has_ties(digit: Digit, entries: &[i64]) -> bool {
    simd::vectorized(
        #[inline(always)]
        move || entries.iter().zip(&entries[1..]).fold(false, |any, (&a, &b)| any | digit.ties(a, b)),
    )
}

/// Writes the sorted positions of the lane at `start`, on all threads.
fn sort_long_lane(values: &dyn Values, start: usize, out: &mut [i64]) -> Result<()> {
    let digit = enter_long_lane(values, start, out)?;
    sort_long_run(values, digit, out, task_len(out.len()))
}

/// Makes the entries of the lane at `start`, on all threads, and gives the digit that they hold.
pub fn enter_long_lane(values: &dyn Values, start: usize, out: &mut [i64]) -> Result<Digit> {
    let (len, chunk_len) = (out.len(), task_len(out.len()));
    let spreads = threads::map(len.div_ceil(chunk_len), len, |chunk| {
        values.spread(start + chunk * chunk_len..start + len.min((chunk + 1) * chunk_len))
    })?;
    let digit = Digit::first(start..start + len, spreads.into_iter().fold(Spread::EMPTY, Spread::join));
    for_each_chunk(out, chunk_len, 4, &|start, chunk| values.fill(digit, start, chunk))?;
    Ok(digit)
}

/// Turns entries that hold `digit` into sorted positions, on all threads.
pub fn sort_long_run(
    values: &dyn Values,
    digit: Digit,
    mut entries: &mut [i64],
    chunk_len: usize,
) -> Result<()> {
    let len = entries.len();
    parallel::settle(entries, 0..len)?;

    let mut chunks = Vec::new();
    while !entries.is_empty() {
        let (end, long_run) = first_chunk(digit, entries, chunk_len);
        let (chunk, rest) = entries.split_at_mut(end);
        entries = rest;
        if let Some(next) = long_run {
            for_each_chunk(chunk, chunk_len, 4, &|_, piece| values.refill(next, piece))?;
            sort_long_run(values, next, chunk, chunk_len)?;
        } else {
            chunks.push(chunk);
        }
    }
    threads::for_each_item(chunks, 4 * len, |chunk| finish(values, digit, chunk))
}

/// Where to cut sorted entries without parting a run that needs another digit. If they start with a
/// run that is too long for one task, the cut is at its end, and that digit comes with it.
fn first_chunk(digit: Digit, entries: &[i64], chunk_len: usize) -> (usize, Option<Digit>) {
    let (Some(next), Some(&beyond)) = (digit.next(), entries.get(chunk_len)) else {
        return (chunk_len.min(entries.len()), None);
    };
    match entries[..chunk_len].partition_point(|&entry| !digit.ties(entry, beyond)) {
        0 => (entries.partition_point(|&entry| digit.ties(entry, beyond)), Some(next)),
        end => (end, None),
    }
}
