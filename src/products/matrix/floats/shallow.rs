//! Complex products of one or two terms, as in the butterflies of a Fourier transform.

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;
use num_traits::One;
use pulp::x86::V3;

use super::arithmetic::Arithmetic;
use crate::products::matrix::factor::{Factor, Real};
use crate::products::matrix::views::{Matrix, Tile};
use crate::simd::registers::Registers;
use crate::simd::{self, InstructionSet};
use crate::tuning::SHALLOW_COLUMNS;

/// Stores `a * b` in `out`, or adds it if `adding`, with the bits that `gemm` gives. Says whether the product was
/// of this kind.
pub fn multiply<T: Real>(
    a: Matrix<Complex<T>>,
    b: Matrix<Complex<T>>,
    out: &mut Tile<Complex<T>>,
    adding: bool,
) -> bool
where
    Complex<T>: Factor + One,
{
    let registers: V3 = match *simd::instruction_set() {
        _ if b.rows() > 2 || !b.has_contiguous_rows() || b.outline().row_stride <= 1 => return false,
        InstructionSet::Baseline => return false,
        InstructionSet::Avx2(registers) => registers,
        InstructionSet::Avx512(registers) => *registers,
    };
    Registers::<T>::run(
        registers,
        #[inline(always)]
        move || {
            for column in (0..b.columns()).step_by(SHALLOW_COLUMNS) {
                let b = b.block([0, column], [b.rows(), SHALLOW_COLUMNS]);
                for row in 0..a.rows() {
                    let sums = cast_slice_mut(&mut out.row(row)[column..][..b.columns()]);
                    for step in 0..b.rows() {
                        // `gemm` scales by one, which an infinity or a negative zero shows.
                        let scale = Complex::one().times(a.at(row, step));
                        deliver_multiples(
                            registers,
                            scale,
                            cast_slice(b.row(step)),
                            sums,
                            adding || step > 0,
                        );
                    }
                }
            }
        },
    );
    true
}

/// The `terms` and `sums` are real and imaginary parts in turn.
#[inline(always)]
fn deliver_multiples<T: Real, R: Arithmetic<T>>(
    registers: R,
    scale: Complex<T>,
    terms: &[T],
    sums: &mut [T],
    adding: bool,
) {
    let (terms, rest) = terms.split_at(terms.len() / R::LEN * R::LEN);
    let (sums, rest_sums) = sums.split_at_mut(terms.len());
    for (terms, sums) in terms.chunks_exact(R::LEN).zip(sums.chunks_exact_mut(R::LEN)) {
        registers.deliver(multiples(registers, terms, scale), sums, adding);
    }
    if !rest.is_empty() {
        registers.deliver(multiples(registers, rest, scale), rest_sums, adding);
    }
}

#[inline(always)]
fn multiples<T: Real, R: Arithmetic<T>>(registers: R, terms: &[T], scale: Complex<T>) -> R::Vector {
    let terms = registers.load_up_to(terms);
    let straight = registers.times(terms, registers.splat(scale.re));
    let crosswise = registers.blend(registers.splat(-scale.im), registers.splat(scale.im), 1);
    registers.add_product::<false>(straight, registers.partners(terms, 1), crosswise)
}
