//! Parlett and Reinsch's balancing: an exact similarity that makes eigenvalues less sensitive to rounding.

use std::ops::Range;

use faer::perm::{swap_cols_idx, swap_rows_idx};
use faer::{Mat, MatRef};

use crate::failure::Result;
use crate::matrix::{copy_of, finite_extent, list};
use crate::number::Number;

pub struct Balanced<T> {
    pub matrix: Mat<T>,
    /// For each row and column, the one of the original that it was.
    pub order: Vec<usize>,
    /// The power of two by which each column was multiplied, and each row divided.
    pub scales: Vec<f64>,
    /// Outside these rows and columns the matrix is upper triangular.
    coupled: Range<usize>,
}

impl<T: Number> Balanced<T> {
    pub fn of(matrix: MatRef<T>, permutes: bool, scales: bool) -> Result<Self> {
        finite_extent(matrix)?;
        let coupled = 0..matrix.nrows();
        let (order, ones) = (list(coupled.clone())?, list(coupled.clone().map(|_| 1.0))?);
        let mut balanced = Self { matrix: copy_of(matrix)?, order, scales: ones, coupled };
        if permutes {
            balanced.isolate_eigenvalues();
        }
        while scales && balanced.even_out() {}
        Ok(balanced)
    }

    /// Moves the rows that hold only a diagonal element to the end, and such columns to the start.
    fn isolate_eigenvalues(&mut self) {
        while let Some(row) = self.coupled.clone().rfind(|&row| self.is_lone(self.matrix.as_ref(), row)) {
            self.coupled.end -= 1;
            self.exchange(row, self.coupled.end);
        }
        while let Some(column) =
            self.coupled.clone().find(|&column| self.is_lone(self.matrix.transpose(), column))
        {
            self.exchange(column, self.coupled.start);
            self.coupled.start += 1;
        }
    }

    fn is_lone(&self, matrix: MatRef<T>, row: usize) -> bool {
        self.coupled.clone().all(|column| column == row || matrix[(row, column)] == T::ZERO)
    }

    fn exchange(&mut self, one: usize, other: usize) {
        swap_rows_idx(self.matrix.as_mut(), one, other);
        swap_cols_idx(self.matrix.as_mut(), one, other);
        self.order.swap(one, other);
    }

    /// Brings the norm of each row near that of its column, and says whether that changed anything. Every change
    /// lowers the norm of the whole, so repeating this ends.
    fn even_out(&mut self) -> bool {
        /// A smaller gain is not worth another round.
        const WORTHWHILE: f64 = 0.95;
        const SAFE_SCALES: Range<f64> = 1e-140..1e140;
        let mut has_changed = false;
        for index in self.coupled.clone() {
            let column = self.matrix.get(self.coupled.clone(), index).norm_l2();
            let row = self.matrix.get(index, self.coupled.clone()).norm_l2();
            // The diagonal counts in both norms, which keeps a nearly triangular matrix from extreme scales.
            let factor = 2f64.powi(((row.log2() - column.log2()) / 2.0).round() as i32);
            let gains = column * factor + row / factor < WORTHWHILE * (column + row);
            if gains && SAFE_SCALES.contains(&(self.scales[index] * factor)) {
                self.matrix.row_mut(index).iter_mut().for_each(|element| *element = *element / factor);
                self.matrix.col_mut(index).iter_mut().for_each(|element| *element = *element * factor);
                self.scales[index] *= factor;
                has_changed = true;
            }
        }
        has_changed
    }
}
