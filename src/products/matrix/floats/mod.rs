//! Products of floats in the registers of AVX2 and AVX-512. Each loop here stands in for a portable one or for one of
//! `gemm`'s, and adds in the same order, so that choosing it shows only on the clock.

mod arithmetic;
mod panels;
pub mod shallow;
mod short_dots;

use fearless_simd::Level;
use pulp::x86::{V3, V4};

use self::arithmetic::Arithmetic;
use self::panels::{Start, Summation};
use super::factor::Real;
use super::kernels::Loop;
use super::views::{Matrix, Outline, Tile};
use crate::simd::{self, InstructionSet};
use crate::tuning::{
    FAR_FACTOR_BYTES, LEAST_PANEL_TERMS, SHORT_DOT_BYTES, SHORT_FUSED_DOT_BYTES, STRIP_DEPTH,
};

#[derive(Clone, Copy)]
pub struct Kernel {
    width: Width,
    method: Method,
}

#[derive(Clone, Copy)]
enum Width {
    Avx2(V3),
    Avx512(V4),
}

#[derive(Clone, Copy)]
enum Method {
    Panels(Summation),
    /// Panels of the transposed product, whose one row is the output's one column.
    PanelsDown(Summation),
    ShortDots {
        fused: bool,
    },
}

impl Kernel {
    /// The stand-in for a loop, where there is a faster one.
    #[inline(always)]
    pub fn like<T: Real>(portable: Loop, a: Outline, b: Outline, out: &Tile<T>) -> Option<Self> {
        if a.rows * a.columns * b.columns < LEAST_PANEL_TERMS {
            return None;
        }
        let widest = match *simd::instruction_set() {
            InstructionSet::Baseline => return None,
            InstructionSet::Avx2(registers) => Width::Avx2(registers),
            InstructionSet::Avx512(registers) => Width::Avx512(registers),
        };
        let is_near = |stride: isize| {
            stride.unsigned_abs().saturating_mul(a.columns) <= FAR_FACTOR_BYTES / size_of::<T>()
        };
        let sweeps = Summation { fused: false, run: STRIP_DEPTH, start: Start::Carried };
        let method = match portable {
            Loop::Narrow if b.columns == 1 || a.columns * b.columns < 8 => return None,
            Loop::Narrow | Loop::WideStrips => Method::Panels(Summation { start: Start::Afresh, ..sweeps }),
            Loop::Sweeps if is_near(b.row_stride) || a.columns <= 8 => Method::Panels(sweeps),
            Loop::SweepsDown if is_near(a.column_stride) => Method::PanelsDown(sweeps),
            Loop::Dots if a.columns * size_of::<T>() <= SHORT_DOT_BYTES && a.rows.max(b.columns) >= 8 => {
                Method::ShortDots { fused: false }
            }
            Loop::Gemm => Self::like_gemm::<T>(widest, a, b, out.is_contiguous_column())?,
            Loop::Sweeps | Loop::SweepsDown | Loop::Dots => return None,
        };
        let width = match method {
            // The length of a vector decides the order of a dot product's additions.
            Method::ShortDots { fused: false } => match simd::level() {
                Level::Avx512(_) => widest,
                Level::Avx2(_) => widest.halved(),
                _ => return None,
            },
            Method::Panels(_) if b.columns * size_of::<T>() <= 32 => widest.halved(),
            _ => widest,
        };
        Some(Self { width, method })
    }

    /// Follows the cases of `gemm`, which works on the transposed product unless the output is one column.
    #[inline(always)]
    fn like_gemm<T: Real>(width: Width, a: Outline, b: Outline, is_column: bool) -> Option<Method> {
        let (rows, depth, columns) = (a.rows, a.columns, b.columns);
        let goes_backwards = if is_column { a.column_stride < 0 } else { b.row_stride < 0 };
        let carried = |fused| Summation { fused, run: STRIP_DEPTH, start: Start::FirstTerm };
        if goes_backwards {
            None
        } else if a.has_contiguous_rows() && b.has_contiguous_columns() && rows * columns <= 256 {
            let is_short =
                depth * size_of::<T>() <= SHORT_FUSED_DOT_BYTES && rows.max(columns) * size_of::<T>() >= 32;
            is_short.then_some(Method::ShortDots { fused: true })
        } else if is_column {
            (depth > 2 && a.has_contiguous_columns()).then_some(Method::PanelsDown(carried(true)))
        } else if depth <= 2 {
            Some(Method::Panels(carried(false)))
        } else if rows == 1 || columns == 1 {
            (rows == 1 && b.has_contiguous_rows()).then_some(Method::Panels(carried(true)))
        } else {
            let run = match (depth, rows.max(columns)) {
                (..=512, _) | (_, ..=64) => 512,
                _ => {
                    let panel_bytes = if matches!(width, Width::Avx512(_)) { 256 } else { 64 };
                    let size = size_of::<T>();
                    gemm_common::cache::kernel_params(columns, rows, depth, panel_bytes / size, 6, size).kc
                }
            };
            Some(Method::Panels(Summation { fused: true, run, start: Start::Afresh }))
        }
    }

    /// Stores `a * b` in `out`, or adds it if `adding`.
    #[inline]
    pub fn run<T: Real>(self, a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
        match self.width {
            Width::Avx2(registers) => self.method.run(registers, a, b, out, adding),
            Width::Avx512(registers) => self.method.run(registers, a, b, out, adding),
        }
    }
}

impl Method {
    #[inline(always)]
    fn run<T: Real, R: Arithmetic<T>>(
        self,
        registers: R,
        a: Matrix<T>,
        b: Matrix<T>,
        out: &mut Tile<T>,
        adding: bool,
    ) {
        match self {
            Self::Panels(summation) => panels::multiply(registers, summation, a, b, out, adding),
            Self::PanelsDown(summation) => {
                panels::multiply(
                    registers,
                    summation,
                    b.transposed(),
                    a.transposed(),
                    &mut out.column_as_row(),
                    adding,
                );
            }
            Self::ShortDots { fused: true } => {
                short_dots::multiply::<T, R, true>(registers, a, b, out, adding)
            }
            Self::ShortDots { fused: false } => {
                short_dots::multiply::<T, R, false>(registers, a, b, out, adding)
            }
        }
    }
}

impl Width {
    fn halved(self) -> Self {
        match self {
            Self::Avx512(registers) => Self::Avx2(*registers),
            narrow => narrow,
        }
    }
}
