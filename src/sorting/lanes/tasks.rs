//! How sorting work is cut into tasks.

use crate::error::Result;
use crate::threads;

/// The cost of sorting, per element, in additions.
pub const SORT_COST: usize = 16;

/// Limits on the elements in a task: enough to be worth handing out, and done in some 10 ms without
/// vectors, since interrupts wait for a task's end.
pub const SHORTEST_TASK: usize = 1 << 14;
const LONGEST_TASK: usize = 1 << 19;

/// The most elements to give one task, out of `len`: a few tasks for each thread.
pub fn task_len(len: usize) -> usize {
    len.div_ceil(3 * threads::count()).clamp(SHORTEST_TASK, LONGEST_TASK)
}

/// How many whole lanes make a task, or `None` if a lane should be split among tasks.
pub fn lanes_per_task(len: usize, lane: usize) -> Option<usize> {
    assert!(len.is_multiple_of(lane), "lanes fill the buffer");
    let keeps_threads_busy = lane <= LONGEST_TASK && len >= lane * threads::count();
    (lane <= SHORTEST_TASK || keeps_threads_busy).then(|| (SHORTEST_TASK / lane.max(1)).max(1))
}

/// Calls `run(start, chunk)` on chunks of `chunk_len` keys, each key costing `cost` additions.
pub fn for_each_chunk<K: Send>(
    keys: &mut [K],
    chunk_len: usize,
    cost: usize,
    run: &(dyn Fn(usize, &mut [K]) + Sync),
) -> Result<()> {
    match keys.len() {
        0 => {}
        len @ ..=SHORTEST_TASK if len <= chunk_len => run(0, keys),
        len => {
            let chunks = keys.chunks_mut(chunk_len).enumerate().collect();
            threads::for_each_item(chunks, len * cost, |(index, chunk)| run(index * chunk_len, chunk))?;
        }
    }
    Ok(())
}
