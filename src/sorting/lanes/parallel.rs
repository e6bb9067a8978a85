//! The quicksort of one long lane, as rounds of short tasks. Each round splits every part that is too
//! long for one task; a last one settles the pieces.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::kernels;
use super::keys::Key;
use super::quicksort::Part;
use super::tasks::{SORT_COST, task_len};
use crate::error::Result;
use crate::threads;

/// Gives the `wanted` positions the keys that they would have if `keys` were sorted.
pub fn settle<K: Key>(keys: &mut [K], wanted: Range<usize>) -> Result<()> {
    settle_in_tasks_of(task_len(keys.len()), keys, wanted)
}

/// Like [`settle`]. The order in which the other keys are left depends on `task_len`.
pub fn settle_in_tasks_of<K: Key>(task_len: usize, keys: &mut [K], wanted: Range<usize>) -> Result<()> {
    threads::checkpoint()?;
    if is_sorted(keys, task_len)? {
        return Ok(());
    }
    // A selection passes over its keys about twice.
    let cost = if wanted.len() == keys.len() { SORT_COST } else { 2 };

    let mut parts = vec![Part::new(keys, wanted)];
    let mut pieces = Vec::new();
    while !parts.is_empty() {
        parts.retain(|part| !part.is_settled());
        pieces.extend(parts.extract_if(.., |part| part.keys.len() <= task_len));
        parts = split_all(parts, task_len)?;
        threads::checkpoint()?;
    }

    let work = total_len(&pieces) * cost;
    threads::for_each_item(pieces, work, |piece| piece.settle(kernels::best()))
}

fn is_sorted<K: Key>(keys: &[K], chunk_len: usize) -> Result<bool> {
    // A glance at the start spares most lanes the waking of threads.
    if !keys.iter().take(64).is_sorted() {
        return Ok(false);
    }
    let with_next_key = |chunk: usize| &keys[chunk * chunk_len..keys.len().min((chunk + 1) * chunk_len + 1)];
    let is_sorted = AtomicBool::new(true);
    threads::for_each(keys.len().div_ceil(chunk_len), keys.len(), |chunk| {
        is_sorted.fetch_and(with_next_key(chunk).is_sorted(), Ordering::Relaxed);
    })?;
    Ok(is_sorted.into_inner())
}

fn total_len<K>(parts: &[Part<K>]) -> usize {
    parts.iter().map(|part| part.keys.len()).sum()
}

/// Partitions each chunk of each part by itself, then swaps the keys that lie on the wrong side of
/// their part's border.
fn split_all<K: Key>(mut parts: Vec<Part<K>>, chunk_len: usize) -> Result<Vec<Part<K>>> {
    let kernels = kernels::best();
    let work = 2 * total_len(&parts);
    let pivots: Vec<K> = parts.iter().map(|part| part.pivot(kernels)).collect();
    let mut lows: Vec<_> = parts.iter().map(|part| vec![0; part.keys.len().div_ceil(chunk_len)]).collect();

    let mut chunks = Vec::new();
    for ((part, lows), &pivot) in parts.iter_mut().zip(&mut lows).zip(&pivots) {
        chunks.extend(part.keys.chunks_mut(chunk_len).zip(lows).map(|(keys, lows)| (keys, lows, pivot)));
    }
    threads::for_each_item(chunks, work, |(keys, lows, pivot)| *lows = kernels.partition(keys, pivot))?;

    let swaps = parts.iter_mut().zip(&lows).flat_map(|(part, lows)| misplaced(part.keys, chunk_len, lows));
    threads::for_each_item(swaps.collect(), work / 2, |[highs, lows]| highs.swap_with_slice(lows))?;

    let parts = parts.into_iter().zip(pivots).zip(lows);
    Ok(parts.flat_map(|((part, pivot), lows)| part.split(pivot, lows.iter().sum())).collect())
}

/// Pairs runs of high keys before the border with equally long runs of low keys after it.
fn misplaced<'a, K>(keys: &'a mut [K], chunk_len: usize, lows: &[usize]) -> Vec<[&'a mut [K]; 2]> {
    let border: usize = lows.iter().sum();
    let (mut early_highs, mut late_lows) = (Vec::new(), Vec::new());
    for (index, (chunk, &lows)) in keys.chunks_mut(chunk_len).zip(lows).enumerate() {
        let border = border.saturating_sub(index * chunk_len).min(chunk.len());
        if lows < border {
            early_highs.push(&mut chunk[lows..border]);
        } else if border < lows {
            late_lows.push(&mut chunk[border..lows]);
        }
    }

    let mut pairs = Vec::new();
    while let (Some(highs), Some(lows)) = (early_highs.last(), late_lows.last()) {
        let len = highs.len().min(lows.len());
        pairs.push([take(&mut early_highs, len), take(&mut late_lows, len)]);
    }
    pairs
}

/// Removes `len` keys from the last run, and the run itself if that empties it.
fn take<'a, K>(runs: &mut Vec<&'a mut [K]>, len: usize) -> &'a mut [K] {
    let (taken, rest) = runs.pop().unwrap_or_default().split_at_mut(len);
    if !rest.is_empty() {
        runs.push(rest);
    }
    taken
}
