//! Filters given by a difference equation, in the transposed direct form II.

use num_complex::Complex64;
use num_traits::Num;

use super::{Convolution, Mode, apply};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::kernels::Op;
use crate::layout::{AxisSet, Shape};
use crate::memory::{Buffer, Scratch};
use crate::reductions::converted;
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Element, Kind};
use crate::{runtime, threads, try_vec};

/// `a[0]·y[n] + a[1]·y[n-1] + … = b[0]·x[n] + b[1]·x[n-1] + …` along one axis.
pub struct Filter {
    b: Array,
    a: Array,
    axis: usize,
}

impl Filter {
    pub fn new(b: &Array, a: &Array, axis: usize) -> Result<Self> {
        if [b, a].iter().any(|coefficients| coefficients.ndim() > 1 || coefficients.size() == 0) {
            let shapes = format!("{:?} and {:?}", b.shape(), a.shape());
            return Err(
                Error::Shape(format!("coefficients must be vectors, and not empty, not {shapes}")).into()
            );
        }
        if !a.first()?.is_nonzero() {
            return Err(Error::Argument("the first coefficient of a must not be 0".into()).into());
        }
        Ok(Self { b: b.reshaped(&[b.size()])?, a: a.reshaped(&[a.size()])?, axis })
    }

    /// The filtered signal as `dtype`, which is inexact, and the final state. The filter starts at rest unless it is
    /// given a state.
    pub fn apply(&self, signal: &Array, initial: Option<&Array>, dtype: DType) -> Result<[Array; 2]> {
        let state = self.state_for(signal, initial, dtype.widest())?;
        let [filtered, state] = match dtype.kind() {
            _ if signal.size() == 0 => [Array::zeros(dtype, signal.shape())?, state.copy()?],
            _ if self.a.size() == 1 => self.convolve(signal, &state, dtype.working())?,
            Kind::Complex => self.feed_back::<Complex64>(signal, &state)?,
            _ => self.feed_back::<f64>(signal, &state)?,
        };
        Ok([converted(filtered, dtype)?, converted(state, dtype)?])
    }

    fn order(&self) -> usize {
        self.b.size().max(self.a.size()) - 1
    }

    fn state_for(&self, signal: &Array, initial: Option<&Array>, dtype: DType) -> Result<Array> {
        let mut shape = Shape::from_slice(signal.shape());
        shape[self.axis] = self.order();
        let Some(initial) = initial else { return Array::zeros(dtype, &shape) };
        let along_axis = initial.shape().iter().nth_back(shape.len() - 1 - self.axis);
        match initial.broadcast_to(&shape) {
            Ok(state) if along_axis == Some(&self.order()) => converted(state, dtype),
            _ => {
                Err(Error::Shape(format!("the state needs shape {shape:?}, not {:?}", initial.shape()))
                    .into())
            }
        }
    }

    /// The coefficients divided by `a[0]`.
    fn normalized(&self, coefficients: &Array, dtype: DType) -> Result<Array> {
        apply(Op::Div, &[&converted(coefficients.clone(), dtype)?, &self.a.cut(0, 0..1)?])
    }

    /// With no feedback, the state is what earlier samples add to the start, and later the overhang at the end.
    fn convolve(&self, signal: &Array, state: &Array, dtype: DType) -> Result<[Array; 2]> {
        let (axis, len, order) = (self.axis, signal.shape()[self.axis], self.order());
        let mut shape = Shape::from_elem(1, signal.ndim());
        shape[axis] = order + 1;
        let kernel = converted(self.normalized(&self.b, dtype.widest())?, dtype)?.reshaped(&shape)?;
        let full = Convolution::new(&converted(signal.clone(), dtype)?, &kernel, Mode::Full)?.compute()?;
        let start = full.cut(axis, 0..order)?;
        start.store_array(&apply(Op::Add, &[&start, state])?)?;
        Ok([full.cut(axis, 0..len)?.copy()?, full.cut(axis, len..len + order)?.copy()?])
    }

    /// In double precision whatever the type, since feedback magnifies rounding errors.
    fn feed_back<T: Element + Num>(&self, signal: &Array, state: &Array) -> Result<[Array; 2]> {
        let (len, order) = (signal.shape()[self.axis], self.order());
        let padded = |coefficients: &Array| {
            let given = self.normalized(coefficients, T::DTYPE)?.contiguous_view(T::DTYPE)?;
            let mut all = Scratch::<T>::from_buffer(Buffer::zeroed((order + 1) * size_of::<T>())?);
            all[..coefficients.size()].copy_from_slice(given.elements().unwrap_or_default());
            Result::<_>::Ok(all)
        };
        let (b, a) = (padded(&self.b)?, padded(&self.a)?);

        let lanes_last = AxisSet::only(self.axis).moved_last(signal.ndim());
        let (signal, state) = (signal.permuted(&lanes_last)?, state.permuted(&lanes_last)?);
        let private =
            |rows: &Array| runtime::private_elements::<T>(&rows.expr()?.cast(T::DTYPE)?, rows.shape());
        let (mut values, mut states) = (private(&signal)?, private(&state)?);
        run_on_rows(&b, &a, &mut values, &mut states, len)?;
        let restored = |rows: &Array, elements| {
            Array::from_elements(rows.shape(), elements)?.with_last_axis_at(self.axis)
        };
        Ok([restored(&signal, values)?, restored(&state, states)?])
    }
}

/// Filters each row of `len` values in place. A task takes a stretch of one long row, or several short rows.
fn run_on_rows<T: Element + Num>(
    b: &[T],
    a: &[T],
    values: &mut [T],
    states: &mut [T],
    len: usize,
) -> Result<()> {
    let order = b.len() - 1;
    let cost = 8 + 4 * order;
    let per_task = (16 * WORK_PER_TASK).div_ceil(cost);
    let (rows, rows_per_task) = (values.len() / len, per_task.div_ceil(len));
    for start in (0..len).step_by(per_task) {
        let stretch = start..len.min(start + per_task);
        let mut groups = try_vec(rows.div_ceil(rows_per_task))?;
        groups.extend(values.chunks_mut(rows_per_task * len).zip(states.chunks_mut(rows_per_task * order)));
        threads::for_each_item(groups, (rows * stretch.len()).saturating_mul(cost), |(values, states)| {
            for (row, state) in values.chunks_mut(len).zip(states.chunks_mut(order)) {
                let run = match order {
                    1 => run_in_registers::<T, 1>,
                    2 => run_in_registers::<T, 2>,
                    3 => run_in_registers::<T, 3>,
                    4 => run_in_registers::<T, 4>,
                    _ => run,
                };
                run(b, a, state, &mut row[stretch.clone()]);
            }
        })?;
    }
    Ok(())
}

fn run_in_registers<T: Element + Num, const ORDER: usize>(
    b: &[T],
    a: &[T],
    state: &mut [T],
    values: &mut [T],
) {
    let mut held: [T; ORDER] = std::array::from_fn(|index| state[index]);
    run(b, a, &mut held, values);
    state.copy_from_slice(&held);
}

#[inline(always)]
fn run<T: Element + Num>(b: &[T], a: &[T], state: &mut [T], values: &mut [T]) {
    let order = state.len();
    let (b, a) = (&b[..=order], &a[..=order]);
    for value in values {
        let x = *value;
        let y = state[0] + b[0] * x;
        for delay in 1..order {
            state[delay - 1] = state[delay] + b[delay] * x - a[delay] * y;
        }
        state[order - 1] = b[order] * x - a[order] * y;
        *value = y;
    }
}
