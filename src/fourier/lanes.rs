//! One step of a transform, run on every lane of an array.

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;
use rumo_fft::Plan;

use super::Real;
use super::cache::{self, Cached};
use super::long::{self, Long, PASS_COST};
use super::recipe::{Piece, Recipe, Step};
use crate::array::Array;
use crate::backends::cpu::{LaneKernel, LaneTile, map_lanes};
use crate::device::Device;
use crate::error::Result;
use crate::layout::{AxisSet, Shape};
use crate::memory::Scratch;
use crate::threads;
use crate::tuning::{LONGEST_SHORT_TRANSFORM, STRIP_BYTES};
use crate::types::DType;
use crate::view::View;

/// All that is worth keeping from one step of a form and length to the next.
struct Prepared<T: Real> {
    twiddles: Scratch<Complex<T>>,
    method: Method<T>,
}

enum Method<T: Real> {
    Short(Plan<T>),
    Long(Box<Long<T>>),
}

impl<T: Real> Prepared<T> {
    fn new(step: &Step) -> Result<Self> {
        let method = match step.complex_len() {
            len @ ..=LONGEST_SHORT_TRANSFORM => Method::Short(long::short_plan(len)?),
            len => Method::Long(Box::new(Long::new(len)?)),
        };
        Ok(Self { twiddles: step.twiddles()?, method })
    }
}

impl<T: Real> Cached for Prepared<T> {
    fn bytes(&self) -> usize {
        let of_method = match &self.method {
            Method::Short(plan) => plan.bytes(),
            Method::Long(plan) => plan.bytes(),
        };
        size_of_val(&*self.twiddles) + of_method
    }
}

/// The input is not empty, and has the type and length that the step takes. The result is row-major.
pub fn transform<T: Real>(step: &Step, input: &Array, dtype: DType, shape: &[usize]) -> Result<Array> {
    // A length that no memory holds fails here, before any time goes into planning for it.
    let output = View::allocate(dtype, shape, Device::CPU)?;
    let prepared = cache::get_or_make((step.form, step.points), || Prepared::<T>::new(step))?;
    let recipe = Recipe::new(step, &prepared.twiddles);
    match &prepared.method {
        Method::Short(plan) => {
            side_by_side(step, &recipe, plan, &input.view()?, &output)?;
            Ok(Array::from_view(output))
        }
        Method::Long(plan) => {
            drop(output);
            one_by_one(step, &recipe, plan, input, dtype)
        }
    }
}

/// Each task takes some lanes. The shortest go to rustfft in batches, since a call costs as much as one of them.
fn side_by_side<T: Real>(
    step: &Step,
    recipe: &Recipe<T>,
    plan: &Plan<T>,
    input: &View,
    output: &View,
) -> Result<()> {
    let len = plan.row_len();
    let batch = (STRIP_BYTES / T::COMPLEX.size()).div_ceil(len);
    let input_len = step.input_len() * parts::<T>(input.dtype());
    let output_len = step.output_len() * parts::<T>(output.dtype());
    let run = |tile: LaneTile| {
        let (rows, scratch) = cast_slice_mut(tile.scratch).split_at_mut(batch * len);
        if recipe.is_plain() {
            return plan.transform(cast_slice(tile.input), cast_slice_mut(tile.output), scratch);
        }
        let inputs = cast_slice::<_, T>(tile.input).chunks(batch * input_len);
        for (inputs, outputs) in inputs.zip(cast_slice_mut(tile.output).chunks_mut(batch * output_len)) {
            let rows = &mut rows[..inputs.len() / input_len * len];
            if recipe.is_packed_already() {
                plan.transform(cast_slice(inputs), rows, scratch);
            } else {
                for (lane, row) in inputs.chunks(input_len).zip(rows.chunks_mut(len)) {
                    recipe.pack(lane, Piece::at(0, row));
                }
                plan.transform_in_place(rows, scratch);
            }
            for (row, lane) in rows.chunks(len).zip(outputs.chunks_mut(output_len)) {
                recipe.unpack(row, Piece::at(0, lane));
            }
        }
    };
    let scratch_bytes = (batch * len + plan.scratch_len()) * T::COMPLEX.size();
    map_lanes(input, output, step.axis, LaneKernel { cost: long::cost(len), scratch_bytes, run: &run })
}

/// The threads share each pass over each lane.
fn one_by_one<T: Real>(
    step: &Step,
    recipe: &Recipe<T>,
    plan: &Long<T>,
    input: &Array,
    dtype: DType,
) -> Result<Array> {
    let order = AxisSet::only(step.axis).moved_last(input.ndim());
    let rows = input.permuted(&order)?.contiguous_view(input.dtype())?;
    let input_len = step.input_len() * parts::<T>(input.dtype());
    let output_len = step.output_len() * parts::<T>(dtype);
    let lanes = rows.elements::<T>().unwrap_or_default().chunks(input_len);

    let mut results = Scratch::<T>::new(lanes.len() * output_len)?;
    for (lane, result) in lanes.zip(results.chunks_mut(output_len)) {
        let mut packed = Scratch::new(step.complex_len())?;
        threads::for_each_chunk(&mut packed, PASS_COST, |start, chunk| {
            recipe.pack(lane, Piece::at(start, chunk));
        })?;
        let spectrum = plan.transform(packed)?;
        threads::for_each_chunk(result, PASS_COST, |start, chunk| {
            recipe.unpack(long::numbers(&spectrum), Piece::at(start, chunk));
        })?;
    }

    let mut shape = Shape::from_slice(rows.layout().shape());
    shape[input.ndim() - 1] = step.output_len();
    Array::from_buffer(dtype, &shape, results.into_buffer())?.with_last_axis_at(step.axis)
}

/// How many real numbers an element is.
fn parts<T>(dtype: DType) -> usize {
    dtype.size() / size_of::<T>()
}
