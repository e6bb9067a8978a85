//! The singular value decomposition.

use faer::dyn_stack::MemStack;
use faer::linalg::svd::{ComputeSvdVectors, SvdParams, svd, svd_scratch};
use faer::{Auto, Mat, MatRef, Par};

use crate::failure::{Failure, Result};
use crate::matrix::{copy_of, for_each, list, normalise, workspace, zeros};
use crate::number::Number;
use crate::qr::Qr;

pub type Vectors = ComputeSvdVectors;

/// The matrix is `left`, times the diagonal of the `values`, times the adjoint of `right`.
pub struct Svd<T> {
    /// The largest first.
    pub values: Vec<f64>,
    pub left: Mat<T>,
    pub right: Mat<T>,
}

impl<T: Number> Svd<T> {
    /// Without `vectors`, both matrices have no columns.
    pub fn of(matrix: MatRef<T>, vectors: Vectors, par: Par) -> Result<Self> {
        if matrix.nrows() < matrix.ncols() {
            let Self { values, mut left, mut right } = Self::of(matrix.transpose(), vectors, par)?;
            for_each(left.as_mut(), T::conjugate);
            for_each(right.as_mut(), T::conjugate);
            return Ok(Self { values, left: right, right: left });
        }
        let mut matrix = copy_of(matrix)?;
        let scale = normalise(&mut matrix)?;
        let is_tall = matrix.nrows() > 2 * matrix.ncols();
        let mut svd = match is_tall {
            true => Self::through_qr(matrix, vectors, par)?,
            false => Self::directly(matrix.as_ref(), vectors, par)?,
        };
        svd.values.iter_mut().for_each(|value| *value *= scale);
        Ok(svd)
    }

    fn through_qr(matrix: Mat<T>, vectors: Vectors, par: Par) -> Result<Self> {
        let (rows, columns) = matrix.shape();
        let qr = Qr::of(matrix, par)?;
        let svd = Self::directly(qr.r(columns)?.as_ref(), vectors, par)?;
        if vectors == Vectors::No {
            return Ok(svd);
        }
        Ok(Self { left: qr.q_times(svd.left.as_ref(), width(vectors, rows, columns), par)?, ..svd })
    }

    fn directly(matrix: MatRef<T>, vectors: Vectors, par: Par) -> Result<Self> {
        let (rows, columns) = matrix.shape();
        // A tall matrix has been through our own QR.
        let params = SvdParams { qr_ratio_threshold: f64::INFINITY, ..<SvdParams as Auto<T>>::auto() };
        let mut values = zeros::<T>(columns, 1)?;
        let mut left = zeros(rows, width(vectors, rows, columns))?;
        let mut right = zeros(columns, width(vectors, columns, columns))?;
        let mut memory = workspace(svd_scratch::<T>(rows, columns, vectors, vectors, par, params.into()))?;
        let is_wanted = vectors != Vectors::No;
        svd(
            matrix,
            values.col_mut(0).as_diagonal_mut(),
            is_wanted.then(|| left.as_mut()),
            is_wanted.then(|| right.as_mut()),
            par,
            MemStack::new(&mut memory),
            params.into(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        Ok(Self { values: list(values.col(0).iter().map(|value| value.real_part()))?, left, right })
    }

    /// How many values exceed `cutoff` times the largest.
    pub fn rank(&self, cutoff: f64) -> usize {
        self.values.iter().take_while(|&&value| value > cutoff * self.values[0]).count()
    }
}

fn width(vectors: Vectors, full: usize, thin: usize) -> usize {
    match vectors {
        Vectors::No => 0,
        Vectors::Thin => thin,
        Vectors::Full => full,
    }
}
