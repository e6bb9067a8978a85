//! Partitioning each lane around the elements of some ranks.
//!
//! The order between those is open, and shows how the work was cut. So here tasks have one length, whatever the number
//! of threads.

use std::convert::Infallible;
use std::ops::Range;

use bytemuck::cast_slice_mut;

use super::digits::{Digit, Values};
use super::keys::{Codec, Key, Sortable, codec};
use super::quicksort::Part;
use super::tasks::{SHORTEST_TASK, SORT_COST, for_each_chunk};
use super::{encode_in_parallel, kernels, parallel, positions};
use crate::error::Result;
use crate::{simd, threads};

const TASK_LEN: usize = 1 << 16;
const COST: usize = SORT_COST / 4;

/// Each doubling of the number of ranks costs another selection, so for more than these a sort is as quick.
const MOST_RANKS: usize = 16;

/// Gives each of the rising, distinct `ranks` in each lane the value that a sort would, with no greater one before it
/// and no less one after it. An interrupt leaves `values` meaningless.
pub fn partition<T: Sortable>(values: &mut [T], lane: usize, ranks: &[usize]) -> Result<()> {
    if ranks.len() > MOST_RANKS {
        return super::sort(values, lane);
    }
    partition_keys(cast_slice_mut(values), lane, ranks, codec::<T>())
}

/// Writes the positions within each lane that would [`partition`] it.
pub fn argpartition<T: Sortable>(values: &[T], lane: usize, ranks: &[usize], out: &mut [i64]) -> Result<()> {
    if ranks.len() > MOST_RANKS {
        return super::argsort(values, lane, out);
    }
    partition_positions(&values, lane, ranks, out)
}

fn partition_keys<K: Key>(keys: &mut [K], lane: usize, ranks: &[usize], codec: Codec<K>) -> Result<()> {
    if lane > TASK_LEN {
        encode_in_parallel(keys, codec)?;
        keys.chunks_mut(lane).try_for_each(|keys| select_in_long_lane(keys, ranks))?;
        return for_each_chunk(keys, TASK_LEN, 1, &|_, keys| (codec.decode)(keys));
    }
    for_each_chunk(keys, whole_lanes(lane), COST, &|_, keys| {
        (codec.encode)(keys);
        keys.chunks_mut(lane).for_each(|keys| select_in_lane(keys, ranks));
        (codec.decode)(keys);
    })
}

/// Selects by the first digit of each value, and sorts the lane after all if that leaves a rank in doubt.
fn partition_positions(values: &dyn Values, lane: usize, ranks: &[usize], out: &mut [i64]) -> Result<()> {
    if lane > TASK_LEN {
        let mut lanes = out.chunks_mut(lane).enumerate();
        return lanes.try_for_each(|(index, out)| partition_long_lane(values, index * lane, ranks, out));
    }
    for_each_chunk(out, whole_lanes(lane), COST, &|start, out| {
        for (index, entries) in out.chunks_mut(lane).enumerate() {
            let digit = positions::enter_lane(values, start + index * lane, entries);
            select_in_lane(entries, ranks);
            if ranks.iter().any(|&rank| has_rival(digit, entries[rank], entries)) {
                positions::sort_entries(entries);
                positions::finish(values, digit, entries);
            } else {
                positions::drop_digits(digit, entries);
            }
        }
    })
}

fn partition_long_lane(
    values: &dyn Values,
    start: usize,
    ranks: &[usize],
    entries: &mut [i64],
) -> Result<()> {
    let digit = positions::enter_long_lane(values, start, entries)?;
    select_in_long_lane(entries, ranks)?;
    let len = entries.len();
    let doubts = threads::map(len.div_ceil(TASK_LEN), len * ranks.len(), |task| {
        let chunk = &entries[task * TASK_LEN..len.min((task + 1) * TASK_LEN)];
        ranks.iter().any(|&rank| has_rival(digit, entries[rank], chunk))
    })?;
    if doubts.contains(&true) {
        return positions::sort_long_run(values, digit, entries, TASK_LEN);
    }
    for_each_chunk(entries, TASK_LEN, 1, &|_, chunk| positions::drop_digits(digit, chunk))
}

/// Whether one of `others` ties with `entry`, and could differ from it in a later digit.
fn has_rival(digit: Digit, entry: i64, others: &[i64]) -> bool {
    digit.next().is_some()
        && simd::vectorized(
            #[inline(always)]
            move || {
                others.iter().fold(false, |any, &other| any | (digit.ties(entry, other) & (other != entry)))
            },
        )
}

/// The elements of a task that takes short lanes whole.
fn whole_lanes(lane: usize) -> usize {
    (SHORTEST_TASK / lane).max(1) * lane
}

fn select_in_lane<K: Key>(keys: &mut [K], ranks: &[usize]) {
    let kernels = kernels::best();
    let Ok(()) = select::<K, Infallible>(keys, 0, ranks, &|keys, wanted| {
        Part::new(keys, wanted).settle(kernels);
        Ok(())
    });
}

fn select_in_long_lane<K: Key>(keys: &mut [K], ranks: &[usize]) -> Result<()> {
    select(keys, 0, ranks, &|keys, wanted| parallel::settle_in_tasks_of(TASK_LEN, keys, wanted))
}

type Settle<'a, K, E> = dyn Fn(&mut [K], Range<usize>) -> Result<(), E> + 'a;

/// Settles the middle one of `ranks` together with its direct neighbours, and then the keys on each side. `start` is
/// the rank of the first key.
fn select<K, E>(keys: &mut [K], start: usize, ranks: &[usize], settle: &Settle<K, E>) -> Result<(), E> {
    let runs = || ranks.chunk_by(|rank, next| rank + 1 == *next);
    let Some(run) = runs().nth(runs().count() / 2) else { return Ok(()) };
    let (first, end) = (run[0], run[0] + run.len());
    settle(keys, first - start..end - start)?;

    let earlier = ranks.partition_point(|&rank| rank < first);
    select(&mut keys[..first - start], start, &ranks[..earlier], settle)?;
    select(&mut keys[end - start..], end, &ranks[earlier + run.len()..], settle)
}
