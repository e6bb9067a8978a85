//! Which loop suits a block. Each function stores `a * b` in `out`, or adds it if `adding`.

use num_complex::Complex;
use num_traits::One;

use super::factor::{Factor, Real};
#[cfg(target_arch = "x86_64")]
use super::floats;
use super::strips::{NARROW, narrow};
use super::vectors::{Lane, dots, sweeps, wide_strips};
use super::views::{Matrix, Outline, Tile, gemm};
use crate::tuning::{FEW_VECTORS, LEAST_GEMM_TERMS};

/// A portable loop, and with it an order of additions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loop {
    Narrow,
    WideStrips,
    Dots,
    Sweeps,
    /// Sweeps of the transposed product, whose one row is the output's one column.
    SweepsDown,
    Gemm,
}

/// The loop for a real product. But for `gemm`, it gives each part of the product the bits that it gives the whole.
#[derive(Clone, Copy)]
pub struct RealKernel {
    pub portable: Loop,
    /// A faster loop with the same bits.
    #[cfg(target_arch = "x86_64")]
    native: Option<floats::Kernel>,
}

impl RealKernel {
    #[inline(always)]
    pub fn choose<T: Real>(a: Outline, b: Outline, out: &Tile<T>) -> Self {
        let (rows, columns) = (a.rows, b.columns);
        let is_skinny = rows.min(columns) <= FEW_VECTORS && rows.max(columns) > FEW_VECTORS;
        let is_small = rows * columns * a.columns <= LEAST_GEMM_TERMS;
        let portable = match is_skinny.then(|| by_streams(a, b, out)).flatten() {
            Some(streams) => streams,
            None if is_narrow::<T>(a, b) => Loop::Narrow,
            None if is_small && columns > NARROW && b.has_contiguous_rows() => Loop::WideStrips,
            None => Loop::Gemm,
        };
        Self {
            portable,
            #[cfg(target_arch = "x86_64")]
            native: floats::Kernel::like(portable, a, b, out),
        }
    }

    /// Whether the product may be taken some rows and columns at a time.
    pub fn takes_parts(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.native.is_some() {
            return true;
        }
        self.portable != Loop::Gemm
    }

    #[inline(always)]
    pub fn run<T: Real>(self, a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
        #[cfg(target_arch = "x86_64")]
        if let Some(native) = self.native {
            return native.run(a, b, out, adding);
        }
        match self.portable {
            Loop::Gemm => gemm(a, b, out, adding),
            own => run_own(own, a, b, out, adding),
        }
    }
}

#[inline]
pub fn reals<T: Real>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    RealKernel::choose(a.outline(), b.outline(), out).run(a, b, out, adding);
}

#[inline]
pub fn complexes<T: Real>(
    a: Matrix<Complex<T>>,
    b: Matrix<Complex<T>>,
    out: &mut Tile<Complex<T>>,
    adding: bool,
) where
    Complex<T>: Factor + One,
{
    if is_narrow::<Complex<T>>(a.outline(), b.outline()) {
        return narrow(a, b, out, adding);
    }
    #[cfg(target_arch = "x86_64")]
    if floats::shallow::multiply(a, b, out, adding) {
        return;
    }
    gemm(a, b, out, adding);
}

#[inline]
pub fn integers<T: Lane>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    let is_wide = b.columns() > NARROW && b.has_contiguous_rows();
    let streams = by_streams(a.outline(), b.outline(), out).filter(|_| !is_wide || a.rows() <= FEW_VECTORS);
    run_own(streams.unwrap_or(if is_wide { Loop::WideStrips } else { Loop::Narrow }), a, b, out, adding);
}

#[inline(always)]
fn run_own<T: Lane>(own: Loop, a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    match own {
        Loop::Narrow => narrow(a, b, out, adding),
        Loop::WideStrips => wide_strips(a, b, out, adding),
        Loop::Dots => dots(a, b, out, adding),
        Loop::Sweeps => sweeps(a, b, out, adding),
        Loop::SweepsDown => sweeps(b.transposed(), a.transposed(), &mut out.column_as_row(), adding),
        Loop::Gemm => unreachable!("the loop is one of our own"),
    }
}

/// Whether no axis of the product would fill a vector, other than one that `a` is merely long in.
#[inline(always)]
fn is_narrow<T>(a: Outline, b: Outline) -> bool {
    let is_shallow = a.columns <= 8;
    let is_tiny = is_shallow && a.rows.max(b.columns) <= 6 && !b.has_contiguous_rows();
    is_tiny || (b.columns <= NARROW && (is_shallow || (a.rows <= FEW_VECTORS && !suits_dots::<T>(a, b))))
}

/// The loop along long contiguous runs, if there are any.
#[inline(always)]
fn by_streams<T>(a: Outline, b: Outline, out: &Tile<T>) -> Option<Loop> {
    const LONG_RUN: usize = 64;
    if suits_dots::<T>(a, b) {
        Some(Loop::Dots)
    } else if b.has_contiguous_rows() && b.columns >= LONG_RUN {
        Some(Loop::Sweeps)
    } else if a.has_contiguous_columns() && a.rows >= LONG_RUN && out.is_contiguous_column() {
        Some(Loop::SweepsDown)
    } else {
        None
    }
}

/// Whether `dots` can take this product, and its vectors would be full.
#[inline(always)]
fn suits_dots<T>(a: Outline, b: Outline) -> bool {
    a.has_contiguous_rows() && b.has_contiguous_columns() && a.columns * size_of::<T>() >= 128
}
