//! Counting numbers in bins.

use std::sync::{Mutex, PoisonError};

use crate::array::Array;
use crate::error::{Error, Result};
use crate::memory::{Buffer, Lookahead, Scratch};
use crate::sorting::searching::{Side, search, search_cost};
use crate::tuning::{PLACED_AT_ONCE, WORK_PER_TASK};
use crate::types::{DType, Element};
use crate::{lock, simd, threads};

/// So many values stay in the first-level cache from one loop to the next.
const BLOCK: usize = 256;

/// How many `values` lie from each of the rising `bounds` up to but not at the next, or the sum of their
/// `weights`, taken in order. All are read as flat doubles.
pub fn totals(values: &Array, bounds: &Array, weights: Option<&Array>) -> Result<Array> {
    if bounds.size() < 2 || weights.is_some_and(|weights| weights.size() != values.size()) {
        return Err(Error::Shape("a histogram needs two bounds, and a weight for each value".into()).into());
    }
    let (values, bounds) = (values.contiguous_view(DType::DFloat)?, bounds.contiguous_view(DType::DFloat)?);
    let (values, bins) =
        (values.elements().unwrap_or_default(), Bins::new(bounds.elements().unwrap_or_default()));
    let Some(weights) = weights else { return bins.counts(values) };
    let view = weights.contiguous_view(DType::DFloat)?;
    let weights: &[f64] = view.elements().unwrap_or_default();
    bins.tally(values, |sum: &mut f64, position| *sum += weights[position])
}

struct Bins<'a> {
    bounds: &'a [f64],
    /// None unless the bounds are about evenly spaced.
    scale: Option<Scale>,
}

impl<'a> Bins<'a> {
    fn new(bounds: &'a [f64]) -> Self {
        Self { bounds, scale: Scale::fitting(bounds) }
    }

    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Each task counts on its own, unless there are so many bins that merging them would cost as much.
    fn counts(&self, values: &[f64]) -> Result<Array> {
        if self.len() > WORK_PER_TASK / 8 {
            return self.tally(values, |count: &mut i64, _| *count += 1);
        }
        let totals = Mutex::new(self.zeros::<i64>()?);
        threads::for_each(values.len().div_ceil(WORK_PER_TASK), values.len() * self.cost(), |task| {
            let share = &values[task * WORK_PER_TASK..values.len().min((task + 1) * WORK_PER_TASK)];
            let (mut counts, mut places) = (vec![0; self.len()], [0; BLOCK]);
            for block in share.chunks(BLOCK) {
                let places = &mut places[..block.len()];
                self.place(block, places);
                add_to_bins(&mut counts, places, |count, _| *count += 1);
            }
            lock(&totals).iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        })?;
        Array::from_elements(&[self.len()], totals.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Calls `add` with the bin and the position of each value. Threads find the bins, and one adds, so that
    /// sums do not depend on them.
    fn tally<T: Element>(&self, values: &[f64], add: impl Fn(&mut T, usize)) -> Result<Array> {
        let mut totals = self.zeros()?;
        let mut places = Scratch::<i64>::new(values.len().min(PLACED_AT_ONCE))?;
        for (batch, first) in values.chunks(PLACED_AT_ONCE).zip((0..).step_by(PLACED_AT_ONCE)) {
            let places = &mut places[..batch.len()];
            threads::for_each_chunk(places, self.cost(), |start, places| {
                self.place(&batch[start..], places)
            })?;
            add_to_bins(&mut totals, places, |total, index| add(total, first + index));
        }
        Array::from_elements(&[self.len()], totals)
    }

    fn zeros<T: Element>(&self) -> Result<Scratch<T>> {
        Buffer::zeroed(self.len() * size_of::<T>()).map(Scratch::from_buffer)
    }

    /// Of placing one value, in additions.
    fn cost(&self) -> usize {
        search_cost(if self.scale.is_some() { 2 } else { self.bounds.len() })
    }

    /// Fills `places` with how many bounds each of the first `values` has reached. For NaN that is none or all.
    fn place(&self, values: &[f64], places: &mut [i64]) {
        match self.scale {
            Some(scale) => scale.place(self.bounds, values, places),
            None => search(self.bounds.len(), |index| self.bounds[index], values, Side::Right, places),
        }
    }
}

/// Calls `add` with the total and the index of each place that lies in a bin.
#[inline]
fn add_to_bins<T>(totals: &mut [T], places: &[i64], add: impl Fn(&mut T, usize)) {
    for (index, &place) in places.iter().enumerate() {
        if let Some(total) = totals.get_mut((place - 1) as usize) {
            add(total, index);
        }
    }
}

/// A rising map from values to the numbers of bounds, which takes each bound to its own. A value then lies
/// strictly between the neighbours of the bound that it is taken to, whatever the rounding.
#[derive(Clone, Copy)]
struct Scale {
    origin: f64,
    bins_per_unit: f64,
    last: f64,
}

impl Scale {
    fn fitting(bounds: &[f64]) -> Option<Self> {
        let (origin, last) = (bounds[0], bounds.len() - 1);
        let scale = Self { origin, bins_per_unit: last as f64 / (bounds[last] - origin), last: last as f64 };
        let is_rising = scale.bins_per_unit > 0.0 && scale.bins_per_unit.is_finite();
        let fits = |(number, &bound): (usize, &f64)| scale.nearest(bound) == number;
        (is_rising && bounds.iter().enumerate().all(fits)).then_some(scale)
    }

    #[inline(always)]
    fn nearest(self, value: f64) -> usize {
        // From here to twice this, the low bits of a double count whole numbers.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let steps = (value - self.origin) * self.bins_per_unit;
        let above_zero = if steps > 0.0 { steps } else { 0.0 };
        let within = if above_zero < self.last { above_zero } else { self.last };
        ((within + WHOLE).to_bits() - WHOLE.to_bits()) as usize
    }

    fn place(self, bounds: &[f64], values: &[f64], places: &mut [i64]) {
        simd::vectorized(
            #[inline(always)]
            || {
                for (places, values) in places.chunks_mut(BLOCK).zip(values.chunks(BLOCK)) {
                    Lookahead::Straight.fetch(values.as_ptr().cast(), size_of_val(values));
                    for (place, &value) in places.iter_mut().zip(values) {
                        *place = self.nearest(value) as i64;
                    }
                    for (place, &value) in places.iter_mut().zip(values) {
                        *place += i64::from(value >= bounds[*place as usize]);
                    }
                }
            },
        );
    }
}
