//! The shortest of the solutions that leave the least residual.

use faer::{Mat, MatRef, Par};

use crate::failure::Result;
use crate::matrix::{copy_of, list, product};
use crate::number::Number;
use crate::qr::Qr;
use crate::svd::{Svd, Vectors};
use crate::triangular::Triangle;

pub struct Fit<T> {
    pub solution: Mat<T>,
    /// The sum of the squared residuals of each column, if the rank is full. A wide matrix has none.
    pub residuals: Vec<f64>,
    pub rank: usize,
    pub singular_values: Vec<f64>,
}

impl<T: Number> Fit<T> {
    /// Singular values of at most `cutoff` times the largest count as zero.
    pub fn of(matrix: MatRef<T>, sides: MatRef<T>, cutoff: f64, par: Par) -> Result<Self> {
        let (rows, columns) = matrix.shape();
        if rows < columns {
            return Self::by_svd(matrix, sides, cutoff, par);
        }
        let qr = Qr::of(copy_of(matrix)?, par)?;
        let mut sides = copy_of(sides)?;
        qr.reflections().apply_adjoint(sides.as_mut(), par)?;
        let (reached, missed) = sides.split_at_row(columns);
        let fit = Self::triangular(qr.r(columns)?.as_ref(), reached, cutoff, par)?;
        Ok(Self { residuals: list(missed.col_iter().map(|column| column.squared_norm_l2()))?, ..fit })
    }

    /// Singular vectors cost most of the time, and a full rank does not need them.
    fn triangular(upper: MatRef<T>, sides: MatRef<T>, cutoff: f64, par: Par) -> Result<Self> {
        let svd = Svd::of(upper, Vectors::No, par)?;
        let rank = svd.rank(cutoff);
        let Some(upper) = Triangle::upper(upper).regular("fit").ok().filter(|_| rank == upper.ncols()) else {
            return Self::by_svd(upper, sides, cutoff, par);
        };
        let mut solution = copy_of(sides)?;
        upper.solve(solution.as_mut(), par);
        Ok(Self { solution, residuals: Vec::new(), rank, singular_values: svd.values })
    }

    fn by_svd(matrix: MatRef<T>, sides: MatRef<T>, cutoff: f64, par: Par) -> Result<Self> {
        let svd = Svd::of(matrix, Vectors::Thin, par)?;
        let rank = svd.rank(cutoff);
        let mut weights = product::<T>(svd.left.subcols(0, rank).adjoint(), sides, par)?;
        for (row, &value) in weights.row_iter_mut().zip(&svd.values) {
            row.iter_mut().for_each(|weight| *weight = *weight / value);
        }
        let solution = product::<T>(svd.right.subcols(0, rank), weights.as_ref(), par)?;
        Ok(Self { solution, residuals: Vec::new(), rank, singular_values: svd.values })
    }
}
