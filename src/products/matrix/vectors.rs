//! Loops on explicit vectors, for real and integer products whose factors are read where they lie.
//! Each public function stores `a * b` in `out`, or adds it if `adding`.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{SimdElement, dispatch};

use super::Factor;
use super::strips::{deliver, for_each_strip};
use super::views::{Matrix, Tile};
use crate::memory::{CACHE_LINE, prefetch};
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

/// How a factor that is read as streams holds its elements.
pub trait Stored<T: Lane>: Copy {
    fn value(self) -> T;

    /// Takes exactly a vector's worth.
    fn vector<S: Simd>(simd: S, stored: &[Self]) -> T::Vector<S>;
}

impl<T: Lane> Stored<T> for T {
    #[inline(always)]
    fn value(self) -> T {
        self
    }

    #[inline(always)]
    fn vector<S: Simd>(simd: S, stored: &[T]) -> T::Vector<S> {
        T::Vector::from_slice(simd, stored)
    }
}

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
fn load<S: Simd, T: Lane>(simd: S, values: &[impl Stored<T>], start: usize) -> T::Vector<S> {
    Stored::vector(simd, &values[start..start + T::Vector::<S>::LEN])
}

/// Asks for what the next group of streams has in place of this `line`, which lies `distance` elements on. The processor
/// would find each new row only after missing its first lines.
#[inline(always)]
fn prefetch_below<T>(line: &[T], distance: isize) {
    prefetch(line.as_ptr().wrapping_offset(distance).cast(), 1);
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
                load::<S, T>(simd, onward, 0)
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

/// Takes each element as the dot product of a contiguous row and a contiguous column.
pub fn dots<T: Lane>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    // The longer side is read once, as streams; the other is read again for each group of streams.
    let is_swapped = a.rows() < b.columns();
    let (long, short) = if is_swapped { (b.transposed(), a) } else { (a, b.transposed()) };
    dots_of_rows(long, short, is_swapped, out, adding);
}

/// Like [`dots`], for the product of `long` and the transposed `short`, or its transpose if `is_swapped`.
pub fn dots_of_rows<T: Lane, L: Stored<T>>(
    long: Matrix<L>,
    short: Matrix<T>,
    is_swapped: bool,
    out: &mut Tile<T>,
    adding: bool,
) {
    dispatch!(simd::level(), simd => dots_with(simd, long, short, is_swapped, out, adding));
}

#[inline(always)]
fn dots_with<S: Simd, T: Lane, L: Stored<T>>(
    simd: S,
    long: Matrix<L>,
    short: Matrix<T>,
    is_swapped: bool,
    out: &mut Tile<T>,
    adding: bool,
) {
    for first in (0..long.rows()).step_by(STREAMS) {
        let mut streams = [long.row(long.rows() - 1); STREAMS];
        for (offset, stream) in streams.iter_mut().enumerate() {
            if first + offset < long.rows() {
                *stream = long.row(first + offset);
            }
        }
        for other in 0..short.rows() {
            let sums =
                dot_each(simd, &streams, short.row(other), STREAMS as isize * long.outline().row_stride);
            for (index, sum) in (first..long.rows()).zip(sums) {
                let out = if is_swapped { &mut out.row(other)[index] } else { &mut out.row(index)[other] };
                *out = if adding { out.plus(sum) } else { sum };
            }
        }
    }
}

/// The dot product of each stream with `scales`, which fills at least one vector.
#[inline(always)]
fn dot_each<'a, S: Simd, T: Lane, L: Stored<T>>(
    simd: S,
    streams: &[&'a [L]; STREAMS],
    scales: &[T],
    below: isize,
) -> [T; STREAMS] {
    let (len, width) = (scales.len(), T::Vector::<S>::LEN);
    let zeros = T::Vector::<S>::splat(simd, T::zeroed());
    let streams @ [first, second, third, fourth] = streams.map(|stream| &stream[..len]);

    let mut sums = [zeros; STREAMS];
    let line = CACHE_LINE / size_of::<L>();
    let lines = |stream: &'a [L]| stream[..len - 1].chunks_exact(line);
    let side_by_side = lines(first).zip(lines(second)).zip(lines(third).zip(lines(fourth)));
    for (((first, second), (third, fourth)), scales) in side_by_side.zip(scales.chunks_exact(line)) {
        for (sums, stream) in sums.iter_mut().zip([first, second, third, fourth]) {
            prefetch_below(stream, below);
            for vector in 0..line / width {
                *sums +=
                    load::<S, T>(simd, stream, vector * width) * load::<S, T>(simd, scales, vector * width);
            }
        }
    }
    let mut start = (len - 1) / line * line;
    while start + width < len {
        for (sums, stream) in sums.iter_mut().zip(streams) {
            *sums += load::<S, T>(simd, stream, start) * load::<S, T>(simd, scales, start);
        }
        start += width;
    }
    // The last vector overlaps the one before, whose lanes must not count twice.
    let last = len - width;
    let is_new = <T::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, u64::MAX << (start - last));
    let mut totals = [T::zeroed(); STREAMS];
    for ((total, sums), stream) in totals.iter_mut().zip(sums).zip(streams) {
        *total = (sums
            + is_new.select(load::<S, T>(simd, stream, last) * load::<S, T>(simd, scales, last), zeros))
        .reduce_sum();
    }
    totals
}

/// Takes each row as a sum of multiples of the contiguous rows of `b`, which is read only once.
pub fn sweeps<T: Lane, L: Stored<T>>(a: Matrix<T>, b: Matrix<L>, out: &mut Tile<T>, adding: bool) {
    if !adding {
        (0..a.rows()).for_each(|row| out.row(row).fill(T::zeroed()));
    }
    dispatch!(simd::level(), simd => {
        let whole = b.rows() / STREAMS * STREAMS;
        for first in (0..whole).step_by(STREAMS) {
            add_multiples::<_, T, L, STREAMS>(simd, a, b, first, out);
        }
        for first in whole..b.rows() {
            add_multiples::<_, T, L, 1>(simd, a, b, first, out);
        }
    });
}

/// Adds multiples of `ROWS` rows of `b`, from the `first` on, to each row of `out`.
#[inline(always)]
fn add_multiples<S: Simd, T: Lane, L: Stored<T>, const ROWS: usize>(
    simd: S,
    a: Matrix<T>,
    b: Matrix<L>,
    first: usize,
    out: &mut Tile<T>,
) {
    let (len, width, line) = (b.columns(), T::Vector::<S>::LEN, CACHE_LINE / size_of::<L>());
    let below = ROWS as isize * b.outline().row_stride;
    let mut streams = [b.row(first); ROWS];
    for (offset, stream) in streams.iter_mut().enumerate() {
        *stream = b.row(first + offset);
    }
    for row in 0..a.rows() {
        let sums = &mut out.row(row)[..len];
        let mut scales = [T::zeroed(); ROWS];
        for (offset, scale) in scales.iter_mut().enumerate() {
            *scale = a.at(row, first + offset);
        }
        let mut start = 0;
        while start + line <= len {
            let mut lines = streams;
            for stream in &mut lines {
                *stream = &stream[start..][..line];
                prefetch_below(stream, below);
            }
            let sums = &mut sums[start..][..line];
            for vector in 0..line / width {
                add_to_vector(simd, sums, &lines, scales, vector * width);
            }
            start += line;
        }
        while start + width <= len {
            add_to_vector(simd, sums, &streams, scales, start);
            start += width;
        }
        for (column, sum) in sums.iter_mut().enumerate().skip(start) {
            *sum = (0..ROWS)
                .fold(*sum, |sum, index| sum.plus(streams[index][column].value().times(scales[index])));
        }
    }
}

#[inline(always)]
fn add_to_vector<S: Simd, T: Lane, L: Stored<T>, const ROWS: usize>(
    simd: S,
    sums: &mut [T],
    streams: &[&[L]; ROWS],
    scales: [T; ROWS],
    start: usize,
) {
    let mut vector = load::<S, T>(simd, sums, start);
    for (stream, scale) in streams.iter().zip(scales) {
        vector += load::<S, T>(simd, stream, start) * scale;
    }
    vector.store_slice(&mut sums[start..start + T::Vector::<S>::LEN]);
}
