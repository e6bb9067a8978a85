//! Counting how often each integer occurs.

use super::{Options, Reduction, converted, reduce};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{AxisSet, broadcast_shapes, checked_size};
use crate::memory::{Buffer, Scratch};
use crate::threads;
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Element};

/// So few single-precision weights are added as Numo adds them, to the same last bit. More would drift.
const LONGEST_SINGLE_PRECISION_LANE: usize = 128;

/// For each lane along the last axis, the count of each value from 0 up, or the sum of its `weights`.
pub fn bincount(values: &Array, weights: Option<&Array>, least_bins: usize) -> Result<Array> {
    let Some(&lane) = values.shape().last() else {
        return Err(Error::Axis { axis: -1, ndim: 0 }.into());
    };
    let extreme = |reduction| reduce(reduction, values, &Options::along(AxisSet::ALL))?.first();
    if extreme(Reduction::Min)?.to_f64() < 0.0 {
        return Err(Error::Argument("bincount takes no negative values".into()).into());
    }
    let bins = least_bins.max((extreme(Reduction::Max)?.wrapped() as usize).saturating_add(1));

    let Some(weights) = weights else {
        let counts = tally(values, bins, |count: &mut u64, _| *count += 1)?;
        return converted(
            counts,
            if lane.max(bins) <= u32::MAX as usize { DType::UInt32 } else { DType::UInt64 },
        );
    };
    if weights.shape().last() != Some(&lane) {
        return Err(Error::Shape(format!(
            "weights of shape {:?} do not match {:?}",
            weights.shape(),
            values.shape()
        ))
        .into());
    }
    let shape = broadcast_shapes(values.shape(), weights.shape())?;
    let spread = |array: &Array| array.layout().broadcast_to(&shape).map(|layout| array.with_layout(layout));
    let view = spread(weights)?.contiguous_view(DType::DFloat)?;
    let amounts: &[f64] = view.elements().unwrap_or_default();
    if weights.dtype() == DType::SFloat && lane <= LONGEST_SINGLE_PRECISION_LANE {
        return tally(&spread(values)?, bins, |sum: &mut f32, position| *sum += amounts[position] as f32);
    }
    let sums = tally(&spread(values)?, bins, |sum: &mut f64, position| *sum += amounts[position])?;
    converted(sums, if weights.dtype() == DType::SFloat { DType::SFloat } else { DType::DFloat })
}

/// Calls `add` with the bin and the flat position of each value.
fn tally<T: Element>(values: &Array, bins: usize, add: impl Fn(&mut T, usize) + Sync) -> Result<Array> {
    let mut shape = values.shape().to_vec();
    let lane = std::mem::replace(&mut shape[values.ndim() - 1], bins);
    let mut totals = Scratch::<T>::from_buffer(Buffer::zeroed(checked_size(&shape)? * size_of::<T>())?);
    // No value is negative, so a signed one has the same bits.
    let view =
        values.contiguous_view(if values.dtype() == DType::Int64 { DType::Int64 } else { DType::UInt64 })?;
    let keys: &[u64] = view.elements().unwrap_or_default();

    let rows: &mut [T] = &mut totals;
    threads::for_each_in_order(keys.len().div_ceil(WORK_PER_TASK), 4 * keys.len(), |task| {
        let (mut position, end) = (task * WORK_PER_TASK, keys.len().min((task + 1) * WORK_PER_TASK));
        while position < end {
            let row = &mut rows[position / lane * bins..][..bins];
            let stop = end.min((position / lane + 1) * lane);
            for (position, &key) in (position..).zip(&keys[position..stop]) {
                // Only a racing writer can have made a key too large.
                row.get_mut(key as usize).into_iter().for_each(|total| add(total, position));
            }
            position = stop;
        }
    })?;
    Array::from_elements(&shape, totals)
}
