//! Francis's QR iteration with double shifts, which takes a Hessenberg form to Schur's. faer's own may go on for
//! hours at a repeated eigenvalue.

use std::ops::Range;

use faer::reborrow::ReborrowMut;
use faer::{Mat, MatMut};

use crate::failure::{Failure, Result};
use crate::matrix::slice_mut;
use crate::number::{Number, vectorised};

/// After so many sweeps that split nothing off, the shifts are taken to be in a cycle.
const PATIENCE: usize = 10;
const MOST_SWEEPS: usize = 50 * PATIENCE;

/// So many reflections are applied together to so many columns, which stay in cache meanwhile.
const BATCH: usize = 32;

pub struct Iteration<'a, T> {
    /// Its largest element is near 1.
    pub form: &'a mut Mat<T>,
    /// If it has no rows, only the blocks on the form's diagonal come out right.
    pub basis: &'a mut Mat<T>,
}

impl<T: Number> Iteration<'_, T> {
    pub fn run(mut self) -> Result<()> {
        let mut end = self.form.nrows();
        while end > 1 {
            end = self.split_off_block(end)?;
        }
        Ok(())
    }

    /// Iterates until the last one or two rows before `end` stand alone, and gives the first of them.
    fn split_off_block(&mut self, end: usize) -> Result<usize> {
        for sweep in 1..=MOST_SWEEPS {
            let start = self.deflate(end, sweep > 2 * PATIENCE);
            if end - start > 2 {
                let shifts = self.shifts(end, sweep % PATIENCE == 0);
                self.chase_bulge(start..end, self.first_column(start, shifts));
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
        let (form, last) = (&*self.form, end - 1);
        if is_stuck {
            let coupling = form[(last, last - 1)].magnitude() + form[(last - 1, last - 2)].magnitude();
            let centre = form[(last, last)] + T::from(0.7 * coupling);
            return [centre, centre, T::from(-0.4 * coupling * coupling)];
        }
        [form[(last - 1, last - 1)], form[(last, last)], form[(last - 1, last)] * form[(last, last - 1)]]
    }

    /// Of the product of the two shifted matrices. The differences come first, so that a cluster is resolved.
    fn first_column(&self, start: usize, [first, second, product]: [T; 3]) -> [T; 3] {
        let at = |row: usize, column: usize| self.form[(start + row, start + column)];
        [
            (at(0, 0) - first) * (at(0, 0) - second) - product + at(0, 1) * at(1, 0),
            at(1, 0) * (at(0, 0) - first + (at(1, 1) - second)),
            at(1, 0) * at(2, 1),
        ]
    }

    fn chase_bulge(&mut self, block: Range<usize>, first_column: [T; 3]) {
        let (reach, last) = (self.reach(&block), block.end - 2);
        for first in (block.start..last).step_by(BATCH) {
            let rows = first..last.min(first + BATCH);
            let near = reach.start..rows.end + 2;
            let mut batch = [Reflection::of([T::ZERO; 3]); BATCH];
            for (row, reflection) in rows.clone().zip(&mut batch) {
                *reflection =
                    if row == block.start { Reflection::of(first_column) } else { self.clear_bulge(row) };
                self.apply(reflection, row, near.clone(), block.end);
            }
            for start in (near.end..reach.end).step_by(BATCH) {
                for (row, reflection) in rows.clone().zip(&batch) {
                    reflection.mix_rows(self.form.get_mut(row.., start..reach.end.min(start + BATCH)));
                }
            }
        }
        let reflection = self.clear_bulge::<2>(last);
        self.apply(&reflection, last, reach, block.end);
    }

    /// The rows and columns that a change of a block must be carried to.
    fn reach(&self, block: &Range<usize>) -> Range<usize> {
        if self.basis.nrows() == 0 { block.clone() } else { 0..self.form.nrows() }
    }

    /// Reflects the column before `row`, so that it ends at that row.
    fn clear_bulge<const N: usize>(&mut self, row: usize) -> Reflection<T, N> {
        let bulge = &mut slice_mut(self.form.col_mut(row - 1))[row..row + N];
        let reflection = Reflection::of(std::array::from_fn(|index| bulge[index]));
        bulge.fill(T::ZERO);
        bulge[0] = reflection.image;
        reflection
    }

    /// Makes the block at `row` triangular or, if it is real and its eigenvalues are not, its diagonal equal.
    pub fn standardise_pair(&mut self, row: usize) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| self.form[(row + i, row + j)]);
        let (half_gap, reach) = ((a - d) * 0.5, self.reach(&(row..row + 2)));
        let discriminant = half_gap * half_gap + b * c;
        if T::IS_REAL && discriminant.real_part() < 0.0 {
            let (sine, cosine) = ((d - a).real_part().atan2((b + c).real_part()) / 2.0).sin_cos();
            return self.apply(&Reflection::of([cosine.into(), sine.into()]), row, reach, row + 2);
        }
        let (sum, difference) = (half_gap + discriminant.root(), half_gap - discriminant.root());
        let eigenvector = [if sum.magnitude() < difference.magnitude() { difference } else { sum }, c];
        self.apply(&Reflection::of(eigenvector), row, reach, row + 2);
        self.form[(row + 1, row)] = T::ZERO;
    }

    /// The similarity in the rows and columns from `row` on, of a block that stops at `end`.
    fn apply<const N: usize>(
        &mut self,
        reflection: &Reflection<T, N>,
        row: usize,
        reach: Range<usize>,
        end: usize,
    ) {
        reflection.mix_rows(self.form.get_mut(row.., row..reach.end));
        reflection.mix_columns(self.form.get_mut(reach.start..end.min(row + N + 1), row..));
        reflection.mix_columns(self.basis.get_mut(.., row..));
    }
}

/// I − weight · v · vᴴ, where v starts with 1.
#[derive(Clone, Copy)]
struct Reflection<T, const N: usize> {
    vector: [T; N],
    weight: f64,
    /// The first element of what it makes of the column that it was made for. The others are zero.
    image: T,
}

impl<T: Number, const N: usize> Reflection<T, N> {
    fn of(column: [T; N]) -> Self {
        let length = column.iter().fold(0.0, |length: f64, element| length.hypot(element.magnitude()));
        if !length.is_normal() {
            return Self { vector: [T::ZERO; N], weight: 0.0, image: column[0] };
        }
        let (phase, head) = (column[0].phase(), column[0].magnitude() + length);
        let vector = column.map(|element| element * phase.conjugate() / head);
        Self { vector, weight: head / length, image: -phase * length }
    }

    #[inline(always)]
    fn reflect(vector: &[T; N], weight: f64, mut elements: [T; N]) -> [T; N] {
        let share =
            (1..N).fold(elements[0], |sum, index| sum + vector[index].conjugate() * elements[index]) * weight;
        elements[0] -= share;
        (1..N).for_each(|index| elements[index] -= vector[index] * share);
        elements
    }

    /// Multiplies the first rows from the left.
    fn mix_rows(&self, matrix: MatMut<T>) {
        for column in matrix.col_iter_mut() {
            let top = slice_mut(column).first_chunk_mut().expect("the reflection lies within the matrix");
            *top = Self::reflect(&self.vector, self.weight, *top);
        }
    }

    /// Multiplies the first columns from the right.
    fn mix_columns(&self, mut matrix: MatMut<T>) {
        let (rows, vector, weight) = (matrix.nrows(), self.vector.map(T::conjugate), self.weight);
        let mut rest = matrix.rb_mut().col_iter_mut().map(slice_mut);
        let mut columns: [_; N] =
            std::array::from_fn(|_| rest.next().expect("the reflection lies within the matrix"));
        vectorised(
            #[inline(always)]
            move || {
                assert!(columns.iter().all(|column| column.len() == rows));
                #[expect(clippy::needless_range_loop, reason = "the row runs within each of the columns")]
                for row in 0..rows {
                    let mixed =
                        Self::reflect(&vector, weight, std::array::from_fn(|index| columns[index][row]));
                    (0..N).for_each(|index| columns[index][row] = mixed[index]);
                }
            },
        );
    }
}
