//! Convolution as sums of products. Nothing is padded, so NaN and infinity reach only the results that they are in.

use std::num::Wrapping;
use std::ops::{Add, Mul, Range};

use bytemuck::Pod;
use num_traits::Zero;

use super::{Convolution, apply, reversed};
use crate::array::Array;
use crate::error::Result;
use crate::kernels::Op;
use crate::layout::{AxisSet, Shape, advance, checked_size};
use crate::memory::Scratch;
use crate::tuning::{CONVOLVED_PER_TASK, TAPS_PER_PASS};
use crate::types::{DType, Kind};
use crate::{simd, threads, try_vec};

/// So many sums fill the least vectors that are worth having.
const NARROW: usize = 8;
/// The partial sums of one long dot product.
const PARTIAL_SUMS: usize = 16;

trait Number: Pod + Send + Sync + Zero + Add<Output = Self> + Mul<Output = Self> {}

impl<T: Pod + Send + Sync + Zero + Mul<Output = T>> Number for T {}

/// The number of products of real numbers, give or take those at the edges.
pub fn cost(convolution: &Convolution) -> f64 {
    let parts = |array: &Array| (array.dtype().size() / array.dtype().real().size()) as f64;
    let Convolution { signal, kernel, part } = convolution;
    let places = part.iter().zip(signal.shape()).map(|(range, &len)| range.len().min(len) as f64);
    places.product::<f64>() * kernel.size() as f64 * parts(signal) * parts(kernel)
}

/// The operands are both `Int64`, or floats or complex numbers of one precision.
pub fn convolve(convolution: &Convolution) -> Result<Array> {
    let Convolution { signal, kernel, .. } = convolution;
    if [signal, kernel].iter().any(|operand| operand.dtype().kind() == Kind::Complex) {
        return by_parts(convolution);
    }
    if signal.ndim() == 0 {
        return apply(Op::Mul, &[signal, kernel]);
    }
    let axis = best_row_axis(convolution);
    let order = AxisSet::only(axis).moved_last(signal.ndim());
    let mut in_rows = convolution.with_operands(|array| array.permuted(&order))?;
    in_rows.part[axis..].rotate_left(1);
    let sums = match signal.dtype() {
        DType::SFloat => sum_up::<f32, 64>(&in_rows),
        DType::DFloat => sum_up::<f64, 32>(&in_rows),
        _ => sum_up::<Wrapping<i64>, 16>(&in_rows),
    };
    sums?.with_last_axis_at(axis)
}

/// A convolution of complex numbers from those of their parts.
fn by_parts(convolution: &Convolution) -> Result<Array> {
    let parts = |array: &Array| match array.dtype().kind() {
        Kind::Complex => Ok((apply(Op::Real, &[array])?, Some(apply(Op::Imag, &[array])?))),
        _ => Result::<_>::Ok((array.clone(), None)),
    };
    let of = |signal: &Array, kernel: &Array| convolve(&convolution.of(signal.clone(), kernel.clone()));
    let (re, im) = match (parts(&convolution.signal)?, parts(&convolution.kernel)?) {
        ((a, Some(b)), (c, Some(d))) => {
            (apply(Op::Sub, &[&of(&a, &c)?, &of(&b, &d)?])?, apply(Op::Add, &[&of(&a, &d)?, &of(&b, &c)?])?)
        }
        ((a, Some(b)), (c, None)) => (of(&a, &c)?, of(&b, &c)?),
        ((a, None), (c, Some(d))) => (of(&a, &c)?, of(&a, &d)?),
        ((a, None), (c, None)) => return of(&a, &c),
    };
    apply(Op::Complex, &[&re, &im])
}

/// The last axis, unless it is too short for vectors in both the result and the kernel, as an image's channels are.
fn best_row_axis(convolution: &Convolution) -> usize {
    let (shape, last) = (convolution.shape(), convolution.part.len() - 1);
    if shape[last].max(convolution.kernel.shape()[last]) >= PARTIAL_SUMS {
        return last;
    }
    (0..=last).max_by_key(|&axis| shape[axis]).unwrap_or(last)
}

/// Each pass adds the products with some of the taps, which keeps tasks short and rounding errors small. `WIDE` sums
/// stay in registers meanwhile.
fn sum_up<T: Number, const WIDE: usize>(convolution: &Convolution) -> Result<Array> {
    let (dtype, shape) = (convolution.signal.dtype(), convolution.shape());
    let mut sums = Scratch::<T>::new(checked_size(&shape)?)?;
    let views =
        [convolution.signal.contiguous_view(dtype)?, reversed(&convolution.kernel)?.contiguous_view(dtype)?];
    let [signal, taps] = views.each_ref().map(|view| view.elements::<T>().unwrap_or_default());

    for first in (0..taps.len()).step_by(TAPS_PER_PASS) {
        let places = first..taps.len().min(first + TAPS_PER_PASS);
        let (per_task, work) = (CONVOLVED_PER_TASK / places.len().max(WIDE), sums.len() * places.len() / 2);
        let pass = Pass { convolution, shape: &shape, signal, taps, places };
        let mut chunks = try_vec(sums.len().div_ceil(per_task))?;
        chunks.extend(sums.chunks_mut(per_task).zip((0..).step_by(per_task)));
        threads::for_each_item(chunks, work, |(chunk, start)| {
            if first == 0 {
                chunk.fill(T::zero());
            }
            pass.add_to::<WIDE>(start, chunk);
        })?;
        if first > 0 {
            threads::checkpoint()?;
        }
    }
    Array::from_buffer(dtype, &shape, sums.into_buffer())
}

struct Pass<'a, T> {
    convolution: &'a Convolution,
    /// Of the result.
    shape: &'a [usize],
    signal: &'a [T],
    /// The kernel in reverse.
    taps: &'a [T],
    /// The flat positions of the taps that this pass takes.
    places: Range<usize>,
}

/// A row of the signal and the taps that slide over it, which start at the result's column plus `shift`.
struct Term<'a, T> {
    row: &'a [T],
    taps: &'a [T],
    shift: isize,
}

impl<'a, T: Number> Pass<'a, T> {
    /// `sums` are the results from the flat position `start` on.
    fn add_to<const WIDE: usize>(&self, start: usize, mut sums: &mut [T]) {
        let (&width, outer_shape) = self.shape.split_last().expect("there is an axis");
        let (mut index, mut column) = (unravel(start / width, outer_shape), start % width);
        let mut terms = Vec::new();
        while !sums.is_empty() {
            let (row, rest) = sums.split_at_mut(sums.len().min(width - column));
            self.find_terms(&index, &mut terms);
            simd::vectorized(
                #[inline(always)]
                || add_to_row::<T, WIDE>(&terms, column, row),
            );
            advance(&mut index, outer_shape);
            (sums, column) = (rest, 0);
        }
    }

    /// The terms of the row of results at `index`.
    fn find_terms(&self, index: &[usize], terms: &mut Vec<Term<'a, T>>) {
        let Convolution { signal, kernel, part } = self.convolution;
        let (lengths, kernel_shape, last) = (signal.shape(), kernel.shape(), index.len());
        // The place in the signal that a tap meets for a result. It may lie outside.
        let meeting = |axis: usize, result: usize, tap: usize| {
            (part[axis].start + result + tap) as isize - (kernel_shape[axis] - 1) as isize
        };
        let kernel_width = kernel_shape[last];
        let kernel_rows = self.places.start / kernel_width..self.places.end.div_ceil(kernel_width);
        let mut tap_index = unravel(kernel_rows.start, &kernel_shape[..last]);

        terms.clear();
        for row_start in kernel_rows.map(|row| row * kernel_width) {
            let signal_row = (0..last).try_fold(0, |row, axis| {
                let place = usize::try_from(meeting(axis, index[axis], tap_index[axis])).ok()?;
                (place < lengths[axis]).then_some(row * lengths[axis] + place)
            });
            if let Some(signal_row) = signal_row {
                let taps = row_start.max(self.places.start)..(row_start + kernel_width).min(self.places.end);
                terms.push(Term {
                    row: &self.signal[signal_row * lengths[last]..][..lengths[last]],
                    shift: meeting(last, 0, taps.start - row_start),
                    taps: &self.taps[taps],
                });
            }
            advance(&mut tap_index, &kernel_shape[..last]);
        }
    }
}

fn unravel(mut position: usize, shape: &[usize]) -> Shape {
    let mut index = Shape::from_slice(shape);
    for place in index.iter_mut().rev() {
        (*place, position) = (position % *place, position / *place);
    }
    index
}

/// Where every tap meets the signal, vectors run across neighbouring results. Elsewhere each result is a dot product.
#[inline(always)]
fn add_to_row<T: Number, const WIDE: usize>(terms: &[Term<T>], first: usize, sums: &mut [T]) {
    let Some(interior) =
        terms.iter().map(Term::interior).reduce(|a, b| a.start.max(b.start)..a.end.min(b.end))
    else {
        return;
    };
    let mut done = 0;
    while done < sums.len() {
        let (column, rest) = (first + done, &mut sums[done..]);
        done += match if interior.contains(&column) { interior.len() } else { 0 } {
            room if room >= WIDE && rest.len() > NARROW => {
                add_block::<T, WIDE>(terms, column, interior.end, rest)
            }
            NARROW.. => add_block::<T, NARROW>(terms, column, interior.end, rest),
            _ => {
                for term in terms {
                    rest[0] = rest[0] + term.at(column);
                }
                1
            }
        };
    }
}

/// Adds to the first of `sums`, which start at `column`, and says to how many. A block that would pass the `end` of
/// the interior is moved back.
#[inline(always)]
fn add_block<T: Number, const LEN: usize>(
    terms: &[Term<T>],
    column: usize,
    end: usize,
    sums: &mut [T],
) -> usize {
    let start = column.min(end - LEN);
    let mut block = [T::zero(); LEN];
    for term in terms {
        let values = &term.row[start.wrapping_add_signed(term.shift)..];
        for (window, &tap) in values.windows(LEN).zip(term.taps) {
            for (sum, &value) in block.iter_mut().zip(window) {
                *sum = *sum + value * tap;
            }
        }
    }
    // Indexing a copy leaves the block itself in registers.
    let finished = block;
    let wanted = &finished[column - start..];
    sums.iter_mut().zip(wanted).for_each(|(sum, &more)| *sum = *sum + more);
    wanted.len().min(sums.len())
}

impl<T: Number> Term<'_, T> {
    /// The columns of the results for which every tap meets the row.
    #[inline(always)]
    fn interior(&self) -> Range<usize> {
        let end = (self.row.len() + 1) as isize - self.taps.len() as isize - self.shift;
        (-self.shift).max(0) as usize..end.max(0) as usize
    }

    #[inline(always)]
    fn at(&self, column: usize) -> T {
        let start = column as isize + self.shift;
        let values = self.row.get(start.max(0) as usize..).unwrap_or_default();
        let taps = self.taps.get((-start).max(0) as usize..).unwrap_or_default();
        let len = values.len().min(taps.len());
        dot(&values[..len], &taps[..len])
    }
}

#[inline(always)]
fn dot<T: Number>(a: &[T], b: &[T]) -> T {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) =
        (a.as_chunks::<PARTIAL_SUMS>(), b.as_chunks::<PARTIAL_SUMS>());
    let of_rest = a_rest.iter().zip(b_rest).fold(T::zero(), |sum, (&x, &y)| sum + x * y);
    if a_blocks.is_empty() {
        return of_rest;
    }
    let mut partial = [T::zero(); PARTIAL_SUMS];
    for (xs, ys) in a_blocks.iter().zip(b_blocks) {
        for ((sum, &x), &y) in partial.iter_mut().zip(xs).zip(ys) {
            *sum = *sum + x * y;
        }
    }
    partial.into_iter().fold(of_rest, Add::add)
}
