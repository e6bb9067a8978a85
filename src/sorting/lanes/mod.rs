//! Sorting and selection within each lane of a contiguous buffer.

use std::cmp::Ordering;

use crate::error::Result;

/// A real number type.
pub trait Sortable: Copy + PartialOrd + Send + Sync + 'static {}

impl Sortable for i8 {}
impl Sortable for i16 {}
impl Sortable for i32 {}
impl Sortable for i64 {}
impl Sortable for u8 {}
impl Sortable for u16 {}
impl Sortable for u32 {}
impl Sortable for u64 {}
impl Sortable for f32 {}
impl Sortable for f64 {}

fn is_nan<T: Sortable>(value: &T) -> bool {
    value.partial_cmp(value).is_none()
}

fn nan_last<T: Sortable>(a: &T, b: &T) -> Ordering {
    a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}

/// Sorts each run of `lane` values, with NaN last.
pub fn sort<T: Sortable>(values: &mut [T], lane: usize) -> Result<()> {
    values.chunks_mut(lane.max(1)).for_each(|lane| lane.sort_unstable_by(nan_last));
    Ok(())
}

/// Writes the positions that would sort each lane, stably and with NaN last.
pub fn argsort<T: Sortable>(values: &[T], lane: usize, out: &mut [i64]) -> Result<()> {
    for (lane, out) in values.chunks(lane.max(1)).zip(out.chunks_mut(lane.max(1))) {
        let mut pairs: Vec<_> = lane.iter().copied().zip(0..).collect();
        pairs.sort_by(|a, b| nan_last(&a.0, &b.0));
        out.iter_mut().zip(pairs).for_each(|(out, pair)| *out = pair.1);
    }
    Ok(())
}

/// Writes the lower and upper middle element of each lane.
pub fn middles<T: Sortable>(values: &mut [T], lane: usize, skip_nan: bool, out: &mut [[T; 2]]) -> Result<()> {
    sort(values, lane)?;
    for (lane, out) in values.chunks(lane.max(1)).zip(out) {
        let numbers = lane.partition_point(|value| !is_nan(value));
        *out = if numbers == 0 || (numbers < lane.len() && !skip_nan) {
            [lane[numbers]; 2]
        } else {
            [lane[(numbers - 1) / 2], lane[numbers / 2]]
        };
    }
    Ok(())
}
