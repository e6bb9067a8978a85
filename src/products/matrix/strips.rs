//! Products taken a strip of columns at a time, so that the sums stay in registers. They need no
//! set-up, which makes them the choice for tiny and narrow matrices.

use super::Factor;
use super::views::{Matrix, Tile};
use crate::tuning::STRIP_DEPTH;

/// The most columns that `narrow` takes at a time.
pub const NARROW: usize = 4;

/// Calls `multiply(a, b, column, adding)` on blocks at most `width` columns wide, which together
/// store the product, or add it if `adding`.
#[inline(always)]
pub fn for_each_strip<T: Factor>(
    a: Matrix<T>,
    b: Matrix<T>,
    width: usize,
    adding: bool,
    mut multiply: impl FnMut(Matrix<T>, Matrix<T>, usize, bool),
) {
    for step in (0..b.rows()).step_by(STRIP_DEPTH) {
        let a = a.block([0, step], [a.rows(), STRIP_DEPTH]);
        for column in (0..b.columns()).step_by(width) {
            multiply(a, b.block([step, column], [STRIP_DEPTH, width]), column, adding || step > 0);
        }
    }
}

/// Stores `a * b` in `out`, or adds it if `adding`, for any layout and without vectors.
#[inline]
pub fn narrow<T: Factor>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    if b.columns() <= NARROW && b.rows() <= STRIP_DEPTH {
        any_strip(a, b, out, 0, adding);
    } else {
        for_each_strip(a, b, NARROW, adding, |a, b, column, adding| any_strip(a, b, out, column, adding));
    }
}

#[inline]
fn any_strip<T: Factor>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, column: usize, adding: bool) {
    match b.columns() {
        1 => strip::<T, 1>(a, b, out, column, adding),
        2 => strip::<T, 2>(a, b, out, column, adding),
        3 => strip::<T, 3>(a, b, out, column, adding),
        _ => strip::<T, NARROW>(a, b, out, column, adding),
    }
}

#[inline(never)]
fn strip<T: Factor, const WIDTH: usize>(
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut Tile<T>,
    column: usize,
    adding: bool,
) {
    assert!(b.columns() == WIDTH && b.rows() == a.columns());
    for row in 0..a.rows() {
        let mut sums = [T::zeroed(); WIDTH];
        for step in 0..a.columns() {
            let scale = a.at(row, step);
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum = sum.plus(scale.times(b.at(step, column)));
            }
        }
        deliver(&sums, &mut out.row(row)[column..][..WIDTH], adding);
    }
}

/// Stores or adds as many of `sums` as `out` has room for.
#[inline(always)]
pub fn deliver<T: Factor>(sums: &[T], out: &mut [T], adding: bool) {
    if adding {
        out.iter_mut().zip(sums).for_each(|(out, &sum)| *out = out.plus(sum));
    } else if out.len() == sums.len() {
        // Kept apart so that it compiles to one move.
        out.copy_from_slice(sums);
    } else {
        out.copy_from_slice(&sums[..out.len()]);
    }
}
