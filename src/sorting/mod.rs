//! Sorting arrays along sets of axes.

pub mod lanes;
pub(crate) mod searching;
mod top_k;

pub use searching::{Side, search_numbers, search_sorted};
pub use top_k::top_k;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::kernels::Op;
use crate::layout::{AxisSet, Shape, resolve_index};
use crate::memory::{Buffer, Scratch};
use crate::reductions::{self, Options, converted};
use crate::types::{DType, Element, Scalar, with_element};
use crate::{elementwise, runtime, try_vec};

/// An array with the axes of its lanes moved last, so that in row-major order each lane is one run.
struct Runs {
    array: Array,
    order: Shape,
    lane: usize,
}

impl Runs {
    fn new(array: &Array, axes: AxisSet) -> Result<Self> {
        reductions::refuse_empty(array.shape())?;
        let order = axes.moved_last(array.ndim());
        Ok(Self { array: array.permuted(&order)?, lane: axes.pick(array.shape()).product(), order })
    }

    fn dtype(&self) -> DType {
        self.array.dtype().working()
    }

    /// A private copy, which no other thread can change under the sort.
    fn copy<T: Element>(&self) -> Result<Scratch<T>> {
        match self.array.small_copy(T::DTYPE)? {
            Some(buffer) => Ok(Scratch::from_buffer(buffer)),
            None => runtime::private_elements(&self.array.expr()?.cast(T::DTYPE)?, self.array.shape()),
        }
    }

    /// A row-major array of `dtype` with the axes back in their places.
    fn restore(&self, results: Buffer, from: DType, dtype: DType) -> Result<Array> {
        let results = Array::from_buffer(from, self.array.shape(), results)?;
        if self.order.is_sorted() {
            return converted(results, dtype);
        }
        let mut inverse: Shape = (0..self.order.len()).collect();
        inverse.sort_by_key(|&position| self.order[position]);
        results.permuted(&inverse)?.copy_as(dtype)
    }

    /// Ranks within a lane, counted from its start, in order and without repeats.
    fn rising(&self, ranks: &[i64]) -> Result<Vec<usize>> {
        let mut rising = try_vec(ranks.len())?;
        for &rank in ranks {
            rising.push(resolve_index(rank, self.lane)?);
        }
        rising.sort_unstable();
        rising.dedup();
        Ok(rising)
    }

    fn unordered(&self) -> Error {
        Error::Unsupported { operation: "sorting".into(), dtype: self.array.dtype() }
    }
}

/// Each lane in rising order, with NaN last.
pub fn sort(array: &Array, axes: AxisSet) -> Result<Array> {
    let runs = Runs::new(array, axes)?;
    let sorted = with_element!(runs.dtype(), real T => {
        let mut values = runs.copy::<T>()?;
        lanes::sort(&mut values, runs.lane)?;
        values.into_buffer()
    }, _ => return Err(runs.unordered().into()));
    runs.restore(sorted, runs.dtype(), array.dtype())
}

/// The positions that sort each lane, stably: within the whole array if `flat`, or else within the lane.
pub fn sort_positions(array: &Array, axes: AxisSet, flat: bool) -> Result<Array> {
    let runs = Runs::new(array, axes)?;
    let view = runs.array.contiguous_view(runs.dtype())?;
    let mut positions = Scratch::<i64>::new(array.size())?;
    with_element!(runs.dtype(),
        real T => lanes::argsort::<T>(view.elements().unwrap_or_default(), runs.lane, &mut positions)?,
        _ => return Err(runs.unordered().into()));
    if flat {
        reductions::make_flat(&mut positions, array.shape(), axes)?;
    }
    let dtype = DType::for_positions(if flat { array.size() } else { runs.lane });
    runs.restore(positions.into_buffer(), DType::Int64, dtype)
}

/// Each lane with the elements of `ranks` where a sort would put them, no greater one before and no less one after.
/// Negative ranks count from the end.
pub fn partition(array: &Array, axis: usize, ranks: &[i64]) -> Result<Array> {
    let runs = Runs::new(array, AxisSet::only(axis))?;
    let ranks = runs.rising(ranks)?;
    let parted = with_element!(runs.dtype(), real T => {
        let mut values = runs.copy::<T>()?;
        lanes::partition(&mut values, runs.lane, &ranks)?;
        values.into_buffer()
    }, _ => return Err(runs.unordered().into()));
    runs.restore(parted, runs.dtype(), array.dtype())
}

/// The positions within each lane that would [`partition`] it.
pub fn partition_positions(array: &Array, axis: usize, ranks: &[i64]) -> Result<Array> {
    let runs = Runs::new(array, AxisSet::only(axis))?;
    let (ranks, view) = (runs.rising(ranks)?, runs.array.contiguous_view(runs.dtype())?);
    let mut positions = Scratch::<i64>::new(array.size())?;
    with_element!(runs.dtype(),
        real T => lanes::argpartition::<T>(view.elements().unwrap_or_default(), runs.lane, &ranks, &mut positions)?,
        _ => return Err(runs.unordered().into()));
    runs.restore(positions.into_buffer(), DType::Int64, DType::for_positions(runs.lane))
}

/// Numbers whose order is the opposite, though NaN still sorts last. Doing this again gives the array back.
pub fn mirrored(array: &Array) -> Result<Array> {
    let op = if array.dtype().is_integer() { Op::Not } else { Op::Neg };
    elementwise::apply(op, array.dtype(), &[&array.clone().into()], None)
}

/// The middle of each lane, in the array's own type.
pub fn median(array: &Array, options: &Options) -> Result<Array> {
    let runs = Runs::new(array, options.axes)?;
    let shape = options.axes.remove_from(array.shape(), options.keepdims);
    let medians = with_element!(runs.dtype(), real T => {
        let mut middles = Scratch::<[T; 2]>::new(array.size() / runs.lane)?;
        lanes::middles(&mut runs.copy::<T>()?, runs.lane, !options.nan, &mut middles)?;
        let mut medians = Scratch::<T>::new(middles.len())?;
        medians.iter_mut().zip(&*middles).for_each(|(median, &pair)| *median = midpoint(pair));
        Array::from_elements(&shape, medians)?
    }, _ => return Err(runs.unordered().into()));
    converted(medians, array.dtype())
}

fn midpoint<T: Element>(pair: [T; 2]) -> T {
    T::from_scalar(match pair.map(T::to_scalar) {
        [Scalar::Int(low), Scalar::Int(high)] => Scalar::Int((low + high) / 2),
        [low, high] => Scalar::Float(low.to_f64().midpoint(high.to_f64())),
    })
}
