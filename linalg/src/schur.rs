//! Unitary reductions to Hessenberg's and Schur's forms. faer does not export its iteration for the second.

use std::ops::Range;

use faer::dyn_stack::MemStack;
use faer::linalg::evd::hessenberg::{hessenberg_in_place, hessenberg_in_place_scratch};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::{Mat, MatMut, Par, unzip, zip};

use crate::failure::{Failure, Result};
use crate::matrix::{for_each, identity, normalise, upper_part, workspace, zeros};
use crate::number::Number;
use crate::qr::Reflections;

/// After so many sweeps that split nothing off, the shifts are taken to be in a cycle.
const PATIENCE: usize = 10;
const MOST_SWEEPS: usize = 50 * PATIENCE;

/// A matrix as `basis`, times `form`, times the adjoint of `basis`.
pub struct Reduced<T> {
    pub form: Mat<T>,
    pub basis: Mat<T>,
}

pub fn hessenberg<T: Number>(mut matrix: Mat<T>, par: Par) -> Result<Reduced<T>> {
    let side = matrix.nrows();
    let mut basis = identity(side, side)?;
    if side <= 2 {
        return Ok(Reduced { form: matrix, basis });
    }
    let block = recommended_block_size::<T>(side - 1, side - 1);
    let mut factors = zeros(block, side - 1)?;
    let mut memory = workspace(hessenberg_in_place_scratch::<T>(side, block, par, Default::default()))?;
    hessenberg_in_place(
        matrix.as_mut(),
        factors.as_mut(),
        par,
        MemStack::new(&mut memory),
        Default::default(),
    );
    Reflections { vectors: matrix.get(1.., ..side - 1), factors: factors.as_ref() }
        .expand(basis.get_mut(1.., 1..), par)?;
    Ok(Reduced { form: upper_part(matrix.as_ref(), 1)?, basis })
}

/// The form is upper triangular, but for a block of two rows at each complex pair of a real matrix's eigenvalues.
pub fn schur<T: Number>(mut matrix: Mat<T>, par: Par) -> Result<Reduced<T>> {
    let scale = normalise(&mut matrix)?;
    let mut reduced = hessenberg(matrix, par)?;
    let mut end = reduced.form.nrows();
    while end > 1 {
        end = reduced.split_off_block(end)?;
    }
    for_each(reduced.form.as_mut(), |element| element * scale);
    Ok(reduced)
}

/// Francis's QR iteration with double shifts, for a Hessenberg form whose largest element is near 1.
impl<T: Number> Reduced<T> {
    /// Iterates until the last one or two rows before `end` stand alone, and gives the first of them.
    fn split_off_block(&mut self, end: usize) -> Result<usize> {
        for sweep in 1..=MOST_SWEEPS {
            let start = self.deflate(end, sweep > 2 * PATIENCE);
            if end - start > 2 {
                self.chase_bulge(start..end, self.shifts(end, sweep % PATIENCE == 0));
                continue;
            }
            if end - start == 2 {
                self.standardise_pair(start);
            }
            return Ok(start);
        }
        Err(Failure::NoConvergence)
    }

    /// Clears the last negligible element of the subdiagonal, and gives its row. That is judged by its neighbours,
    /// which keeps small eigenvalues accurate, or at last by the whole matrix.
    fn deflate(&mut self, end: usize, is_overdue: bool) -> usize {
        let size = |row: usize, column: usize| self.form[(row, column)].rough_magnitude();
        let least = if is_overdue { 1.0 } else { f64::EPSILON };
        let limit = |row: usize| f64::EPSILON * least.max(size(row - 1, row - 1) + size(row, row));
        let Some(row) = (1..end).rfind(|&row| size(row, row - 1) <= limit(row)) else { return 0 };
        self.form[(row, row - 1)] = T::ZERO;
        row
    }

    /// The two shifts are the eigenvalues of a 2 × 2 matrix, which is given by its diagonal and the product of its
    /// other two elements.
    fn shifts(&self, end: usize, is_stuck: bool) -> [T; 3] {
        let (form, last) = (&self.form, end - 1);
        if is_stuck {
            let coupling = form[(last, last - 1)].magnitude() + form[(last - 1, last - 2)].magnitude();
            let centre = form[(last, last)] + T::from(0.7 * coupling);
            return [centre, centre, T::from(-0.4 * coupling * coupling)];
        }
        [form[(last - 1, last - 1)], form[(last, last)], form[(last - 1, last)] * form[(last, last - 1)]]
    }

    fn chase_bulge(&mut self, rows: Range<usize>, [first, second, product]: [T; 3]) {
        let at = |row: usize, column: usize| self.form[(rows.start + row, rows.start + column)];
        // The first column of the product of the two shifted matrices.
        let top = (at(0, 0) - first) * (at(0, 0) - second) - product + at(0, 1) * at(1, 0);
        let (middle, bottom) = (at(1, 0) * (at(0, 0) - first + (at(1, 1) - second)), at(1, 0) * at(2, 1));
        let length = middle.magnitude().hypot(bottom.magnitude());
        self.rotate(rows.start + 1, middle, bottom);
        self.rotate(rows.start, top, length.into());

        for column in rows.start..rows.end - 2 {
            for row in (column + 2..rows.end.min(column + 4)).rev() {
                self.rotate(row - 1, self.form[(row - 1, column)], self.form[(row, column)]);
                self.form[(row, column)] = T::ZERO;
            }
        }
    }

    /// Makes the block at `row` triangular or, if it is real and its eigenvalues are not, its diagonal equal.
    fn standardise_pair(&mut self, row: usize) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| self.form[(row + i, row + j)]);
        let half_gap = (a - d) * 0.5;
        let discriminant = half_gap * half_gap + b * c;
        if T::IS_REAL && discriminant.real_part() < 0.0 {
            let (sine, cosine) = ((d - a).real_part().atan2((b + c).real_part()) / 2.0).sin_cos();
            return self.rotate(row, cosine.into(), sine.into());
        }
        let (sum, difference) = (half_gap + discriminant.root(), half_gap - discriminant.root());
        self.rotate(row, if sum.magnitude() < difference.magnitude() { difference } else { sum }, c);
        self.form[(row + 1, row)] = T::ZERO;
    }

    /// The similarity in `row` and the next that turns the vector (x, y) onto the first axis.
    fn rotate(&mut self, row: usize, x: T, y: T) {
        /// No bulge reaches further from the diagonal.
        const REACH: usize = 3;
        let length = x.magnitude().hypot(y.magnitude());
        if !length.is_normal() {
            return;
        }
        let (cosine, sine) = (x / length, y / length);
        let (left, bottom) = (row.saturating_sub(REACH), self.form.nrows().min(row + REACH + 1));
        let rows = self.form.get_mut(.., left..).transpose_mut();
        rotate_columns(rows, row, cosine.conjugate(), sine.conjugate());
        rotate_columns(self.form.get_mut(..bottom, ..), row, cosine, sine);
        rotate_columns(self.basis.as_mut(), row, cosine, sine);
    }
}

fn rotate_columns<T: Number>(matrix: MatMut<T>, first: usize, cosine: T, sine: T) {
    let (one, other) = matrix.two_cols_mut(first, first + 1);
    zip!(one, other).for_each(|unzip!(x, y)| {
        (*x, *y) = (cosine * *x + sine * *y, cosine.conjugate() * *y - sine.conjugate() * *x);
    });
}
