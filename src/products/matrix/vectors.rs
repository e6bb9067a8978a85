//! Loops on explicit vectors, for real and integer products whose factors are read where they lie.
//! Each public function stores `a * b` in `out`, or adds it if `adding`.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{SimdElement, dispatch};

use super::Factor;
use super::strips::{deliver, for_each_strip};
use super::views::{Matrix, Tile};
use crate::simd;

/// Rows that are read side by side. Where they run out, the last is repeated and its sums dropped.
const STREAMS: usize = 4;

/// An element that vector registers hold.
pub trait Lane: Factor + SimdElement {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
}

macro_rules! lanes {
    ($($type:ty: $vector:ident),*) => {$(
        impl Lane for $type {
            type Vector<S: Simd> = S::$vector;
        }
    )*};
}

lanes!(f32: f32s, f64: f64s, u8: u8s, u16: u16s, u32: u32s, u64: u64s);

/// For a `b` with contiguous rows: takes one vector's worth of columns at a time.
pub fn wide_strips<T: Lane>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    dispatch!(simd::level(), simd => for_each_strip(
        a,
        b,
        lanes_of::<_, T>(simd),
        adding,
        #[inline(always)]
        |a, b, column, adding| wide_strip(simd, a, b, out, column, adding),
    ));
}

#[inline(always)]
fn load<S: Simd, T: Lane>(simd: S, values: &[T], start: usize) -> T::Vector<S> {
    T::Vector::from_slice(simd, &values[start..start + T::Vector::<S>::LEN])
}

fn lanes_of<S: Simd, T: Lane>(_: S) -> usize {
    T::Vector::<S>::LEN
}

#[inline(always)]
fn wide_strip<S: Simd, T: Lane>(
    simd: S,
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut Tile<T>,
    column: usize,
    adding: bool,
) {
    assert!(b.rows() == a.columns() && b.has_contiguous_rows());
    for first in (0..a.rows()).step_by(STREAMS) {
        let rows: [_; STREAMS] = array::from_fn(|offset| (first + offset).min(a.rows() - 1));
        let mut sums = [T::Vector::splat(simd, T::zeroed()); STREAMS];
        for step in 0..a.columns() {
            // Lanes beyond the strip hold whatever follows it, and are dropped.
            let onward = b.data_from_row(step);
            let terms = if onward.len() >= T::Vector::<S>::LEN {
                load(simd, onward, 0)
            } else {
                padded(simd, onward)
            };
            for (sums, row) in sums.iter_mut().zip(rows) {
                *sums += terms * a.at(row, step);
            }
        }
        for (row, sums) in (first..a.rows()).zip(&sums) {
            deliver(sums.as_slice(), &mut out.row(row)[column..][..b.columns()], adding);
        }
    }
}

/// The last few elements of the data, filled up with zeros.
#[inline(always)]
fn padded<S: Simd, T: Lane>(simd: S, rest: &[T]) -> T::Vector<S> {
    T::Vector::from_fn(simd, |lane| rest.get(lane).copied().unwrap_or_default())
}

/// Whether `dots` can take this product, and its vectors would be full.
pub fn suits_dots<T: Factor>(a: Matrix<T>, b: Matrix<T>) -> bool {
    a.has_contiguous_rows() && b.transposed().has_contiguous_rows() && a.columns() * size_of::<T>() >= 128
}

/// Takes each element as the dot product of a contiguous row and a contiguous column.
pub fn dots<T: Lane>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    dispatch!(simd::level(), simd => dots_with(simd, a, b, out, adding));
}

#[inline(always)]
fn dots_with<S: Simd, T: Lane>(simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    // The longer side is read once, as streams; the other is read again for each group of streams.
    let is_swapped = a.rows() < b.columns();
    let (long, short) = if is_swapped { (b.transposed(), a) } else { (a, b.transposed()) };
    for first in (0..long.rows()).step_by(STREAMS) {
        let mut streams = [long.row(long.rows() - 1); STREAMS];
        for (offset, stream) in streams.iter_mut().enumerate() {
            if first + offset < long.rows() {
                *stream = long.row(first + offset);
            }
        }
        for other in 0..short.rows() {
            let sums = dot_each(simd, &streams, short.row(other));
            for (index, sum) in (first..long.rows()).zip(sums) {
                let out = if is_swapped { &mut out.row(other)[index] } else { &mut out.row(index)[other] };
                *out = if adding { out.plus(sum) } else { sum };
            }
        }
    }
}

/// The dot product of each stream with `scales`, which fills at least one vector.
#[inline(always)]
fn dot_each<S: Simd, T: Lane>(simd: S, streams: &[&[T]; STREAMS], scales: &[T]) -> [T; STREAMS] {
    let (len, width) = (scales.len(), T::Vector::<S>::LEN);
    let zeros = T::Vector::<S>::splat(simd, T::zeroed());
    let streams = streams.map(|stream| &stream[..len]);

    let mut sums = [zeros; STREAMS];
    let mut start = 0;
    while start + width < len {
        for (sums, stream) in sums.iter_mut().zip(streams) {
            *sums += load(simd, stream, start) * load(simd, scales, start);
        }
        start += width;
    }
    // The last vector overlaps the one before, whose lanes must not count twice.
    let last = len - width;
    let is_new = <T::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, u64::MAX << (start - last));
    let mut totals = [T::zeroed(); STREAMS];
    for ((total, sums), stream) in totals.iter_mut().zip(sums).zip(streams) {
        *total =
            (sums + is_new.select(load(simd, stream, last) * load(simd, scales, last), zeros)).reduce_sum();
    }
    totals
}

/// Whether `sweeps` can take a product with `b`, and its vectors would be full.
pub fn suits_sweeps<T: Factor>(b: Matrix<T>) -> bool {
    b.has_contiguous_rows() && b.columns() >= 64
}

/// Takes each row as a sum of multiples of the contiguous rows of `b`, which is read only once.
pub fn sweeps<T: Lane>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    if !adding {
        (0..a.rows()).for_each(|row| out.row(row).fill(T::zeroed()));
    }
    for first in (0..b.rows()).step_by(STREAMS) {
        let count = STREAMS.min(b.rows() - first);
        let steps: [_; STREAMS] = array::from_fn(|offset| first + offset.min(count - 1));
        let streams = steps.map(|step| b.row(step));
        for row in 0..a.rows() {
            let scales = steps.map(|step| a.at(row, step));
            dispatch!(simd::level(), simd => add_multiples(simd, out.row(row), scales, &streams, count));
        }
    }
}

/// Adds multiples of the first `count` streams to `sums`.
#[inline(always)]
fn add_multiples<S: Simd, T: Lane>(
    simd: S,
    sums: &mut [T],
    scales: [T; STREAMS],
    streams: &[&[T]; STREAMS],
    count: usize,
) {
    let width = T::Vector::<S>::LEN;
    let whole = sums.len() / width * width;
    let streams = streams.map(|stream| &stream[..sums.len()]);
    for start in (0..whole).step_by(width) {
        let mut vector = load(simd, sums, start);
        for index in (0..STREAMS).filter(|&index| index < count) {
            vector += load(simd, streams[index], start) * scales[index];
        }
        vector.store_slice(&mut sums[start..start + width]);
    }
    for (column, sum) in sums.iter_mut().enumerate().skip(whole) {
        *sum = (0..count).fold(*sum, |sum, index| sum.plus(streams[index][column].times(scales[index])));
    }
}
