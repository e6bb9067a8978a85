//! Dot products of short rows. A vector's worth of them is taken at once, so that adding up the places of their
//! sums takes one shuffle for each.

use super::arithmetic::Arithmetic;
use crate::products::matrix::factor::Real;
use crate::products::matrix::views::{Matrix, Tile};

/// The most places in a vector.
const PLACES: usize = 16;

/// Stores `a * b` in `out`, or adds it if `adding`, for contiguous rows of `a` and contiguous columns of `b`.
/// The additions are those of `gemm` if `FUSED`, or else those of the portable `dots`.
pub fn multiply<T: Real, R: Arithmetic<T>, const FUSED: bool>(
    registers: R,
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut Tile<T>,
    adding: bool,
) {
    if out.is_contiguous_column() {
        by_groups::<T, R, FUSED>(registers, b.transposed(), a, &mut out.column_as_row(), false, adding);
    } else if b.columns() >= a.rows().min(R::LEN) {
        by_groups::<T, R, FUSED>(registers, a, b.transposed(), out, false, adding);
    } else {
        by_groups::<T, R, FUSED>(registers, b.transposed(), a, out, true, adding);
    }
}

/// Multiplies each row of `singles` by each group of the rows of `grouped`. A group's results lie along a row
/// of `out`, or down a column if `goes_down`.
#[inline(never)]
fn by_groups<T: Real, R: Arithmetic<T>, const FUSED: bool>(
    registers: R,
    singles: Matrix<T>,
    grouped: Matrix<T>,
    out: &mut Tile<T>,
    goes_down: bool,
    adding: bool,
) {
    registers.run(
        #[inline(always)]
        move || {
            for first in (0..grouped.rows()).step_by(R::LEN) {
                // Where rows run out, the last is repeated and its sums dropped.
                let count = R::LEN.min(grouped.rows() - first);
                let mut group = [grouped.row(first); PLACES];
                for (offset, row) in group[..R::LEN].iter_mut().enumerate() {
                    *row = grouped.row(first + offset.min(count - 1));
                }
                for single in 0..singles.rows() {
                    let sums =
                        sums::<T, R, FUSED>(registers, &group, &singles.row(single)[..grouped.columns()]);
                    let totals = totals::<T, R, FUSED>(registers, sums);
                    if !goes_down {
                        registers.deliver(totals, &mut out.row(single)[first..][..count], adding);
                        continue;
                    }
                    let mut column = [T::zeroed(); PLACES];
                    registers.store(totals, &mut column[..R::LEN]);
                    for (row, &total) in (first..).zip(&column[..count]) {
                        let out = &mut out.row(row)[single];
                        *out = if adding { out.plus(total) } else { total };
                    }
                }
            }
        },
    );
}

/// For each row, the sums of its products with `scales` by place.
#[inline(always)]
fn sums<T: Real, R: Arithmetic<T>, const FUSED: bool>(
    registers: R,
    rows: &[&[T]; PLACES],
    scales: &[T],
) -> [R::Vector; PLACES] {
    let (len, zeros) = (scales.len(), registers.splat(T::zeroed()));
    let mut sums = [zeros; PLACES];
    let whole = len / R::LEN * R::LEN;
    for start in (0..whole).step_by(R::LEN) {
        let scales = registers.load(&scales[start..][..R::LEN]);
        for place in 0..R::LEN {
            let terms = registers.load(&rows[place][..len][start..][..R::LEN]);
            sums[place] = registers.add_product::<FUSED>(sums[place], terms, scales);
        }
    }
    if whole < len && FUSED {
        let scales = registers.load_padded(&scales[whole..], zeros);
        for place in 0..R::LEN {
            let terms = registers.load_padded(&rows[place][whole..len], zeros);
            sums[place] = registers.fused_mul_add(terms, scales, sums[place]);
        }
    } else if whole < len {
        // The last vector overlaps the one before, whose places must not count twice.
        let last = len - R::LEN;
        let scales = registers.load(&scales[last..]);
        for place in 0..R::LEN {
            let products = registers.times(registers.load(&rows[place][last..len]), scales);
            sums[place] = registers.plus(sums[place], registers.cleared(products, whole - last));
        }
    }
    sums
}

/// The vector that has the total of each of the `sums` in that one's place.
#[inline(always)]
fn totals<T: Real, R: Arithmetic<T>, const FUSED: bool>(
    registers: R,
    mut sums: [R::Vector; PLACES],
) -> R::Vector {
    fold::<T, R, 8, 8>(registers, &mut sums);
    fold::<T, R, 4, 4>(registers, &mut sums);
    if !FUSED && size_of::<T>() == size_of::<f32>() {
        // Portable vectors add up their last four singles by neighbours.
        sums.swap(1, 2);
        fold::<T, R, 2, 1>(registers, &mut sums);
        fold::<T, R, 1, 2>(registers, &mut sums);
    } else {
        fold::<T, R, 2, 2>(registers, &mut sums);
        fold::<T, R, 1, 1>(registers, &mut sums);
    }
    sums[0]
}

/// Leaves `HALF` vectors of twice as many, by adding the places that differ in `BIT`. Those of the later half
/// end up in the places that have it.
#[inline(always)]
fn fold<T: Real, R: Arithmetic<T>, const HALF: usize, const BIT: usize>(
    registers: R,
    sums: &mut [R::Vector; PLACES],
) {
    if const { HALF < R::LEN } {
        for index in 0..HALF {
            let (earlier, later) = (sums[index], sums[index + HALF]);
            let partners = registers.partners(registers.blend(later, earlier, BIT), BIT);
            sums[index] = registers.plus(registers.blend(earlier, later, BIT), partners);
        }
    }
}
