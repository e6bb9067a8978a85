//! Sorting and selection within each lane of a contiguous buffer.
//!
//! Values become integer [`keys`], and one vectorised [`quicksort`] serves every operation. Short
//! lanes are shared among the threads; a long one is itself split among them. Each result is fully
//! determined by the input, so the number of threads cannot show in it.

mod digits;
mod kernels;
mod keys;
mod parallel;
mod positions;
mod quicksort;
mod selection;
mod tasks;
#[cfg(test)]
mod tests;
// Vectors of 128 bits hold too few keys to pay for a network's extra comparisons.
#[cfg(target_arch = "x86_64")]
mod vectors;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::cast_slice_mut;

pub use self::keys::Sortable;
use self::keys::{Codec, Key, codec};
use self::quicksort::Part;
pub use self::selection::{argpartition, partition};
use self::tasks::{SORT_COST, for_each_chunk, lanes_per_task, task_len};
use crate::error::Result;
use crate::threads;

/// Sorts each run of `lane` values, with NaN last. An interrupt leaves `values` meaningless.
pub fn sort<T: Sortable>(values: &mut [T], lane: usize) -> Result<()> {
    sort_keys(cast_slice_mut(values), lane, codec::<T>())
}

/// Writes the positions within each lane that would sort it. Ties keep their order; the two zeros tie,
/// and NaNs tie for last. Values that change meanwhile still give each lane a permutation.
pub fn argsort<T: Sortable>(values: &[T], lane: usize, out: &mut [i64]) -> Result<()> {
    assert_eq!(values.len(), out.len(), "each value has one position");
    positions::sort(&values, lane, out)
}

/// Writes each lane's lower and upper middle element, among its numbers if `skip_nan`. Both are NaN if
/// there is no number, or a NaN that is not skipped. Leaves `values` meaningless.
pub fn middles<T: Sortable>(values: &mut [T], lane: usize, skip_nan: bool, out: &mut [[T; 2]]) -> Result<()> {
    assert_eq!(values.len(), out.len() * lane, "each lane has one pair of middles");
    middle_keys(cast_slice_mut(values), lane, skip_nan, cast_slice_mut(out), codec::<T>())
}

fn sort_keys<K: Key>(keys: &mut [K], lane: usize, codec: Codec<K>) -> Result<()> {
    let len = keys.len();
    let Some(lanes) = lanes_per_task(len, lane) else {
        encode_in_parallel(keys, codec)?;
        keys.chunks_mut(lane).try_for_each(|keys| parallel::settle(keys, 0..lane))?;
        return for_each_chunk(keys, task_len(len), 1, &|_, keys| (codec.decode)(keys));
    };
    for_each_chunk(keys, lanes * lane, SORT_COST, &|_, keys| {
        let kernels = kernels::best();
        (codec.encode)(keys);
        keys.chunks_mut(lane).for_each(|keys| Part::new(keys, 0..lane).settle(kernels));
        (codec.decode)(keys);
    })
}

fn middle_keys<K: Key>(
    keys: &mut [K],
    lane: usize,
    skip_nan: bool,
    out: &mut [[K; 2]],
    codec: Codec<K>,
) -> Result<()> {
    let ends = |keys: &[K], wanted: Range<usize>| [keys[wanted.start], keys[wanted.end - 1]];
    let Some(lanes) = lanes_per_task(keys.len(), lane) else {
        for (keys, out) in keys.chunks_mut(lane).zip(out) {
            let wanted = middle_positions(lane, encode_in_parallel(keys, codec)?, skip_nan);
            parallel::settle(keys, wanted.clone())?;
            *out = ends(keys, wanted);
            (codec.decode)(out);
        }
        return Ok(());
    };
    let work = keys.len() * SORT_COST / 4;
    let groups = keys.chunks_mut(lanes * lane.max(1)).zip(out.chunks_mut(lanes)).collect();
    threads::for_each_item(groups, work, |(keys, out)| {
        let kernels = kernels::best();
        let has_nan = (codec.encode)(keys) > 0;
        for (keys, out) in keys.chunks_mut(lane).zip(&mut *out) {
            let nans = if has_nan { keys.iter().filter(|&&key| (codec.is_nan)(key)).count() } else { 0 };
            let wanted = middle_positions(lane, nans, skip_nan);
            Part::new(keys, wanted.clone()).settle(kernels);
            *out = ends(keys, wanted);
        }
        (codec.decode)(out.as_flattened_mut());
    })
}

fn encode_in_parallel<K: Key>(values: &mut [K], codec: Codec<K>) -> Result<usize> {
    let nans = AtomicUsize::new(0);
    for_each_chunk(values, task_len(values.len()), 1, &|_, chunk| {
        nans.fetch_add((codec.encode)(chunk), Ordering::Relaxed);
    })?;
    Ok(nans.into_inner())
}

/// Where the one or two middles are in a sorted lane. The last position stands for NaN.
fn middle_positions(lane: usize, nans: usize, skip_nan: bool) -> Range<usize> {
    let numbers = lane - nans;
    if numbers == 0 || (nans > 0 && !skip_nan) { lane - 1..lane } else { (numbers - 1) / 2..numbers / 2 + 1 }
}
