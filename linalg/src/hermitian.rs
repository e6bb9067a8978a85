//! Eigenvalues and eigenvectors of Hermitian matrices.

use faer::dyn_stack::MemStack;
use faer::linalg::evd::{
    ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch, tridiagonal_self_adjoint_evd,
};
use faer::{Mat, MatRef, Par};

use crate::cholesky;
use crate::failure::{Failure, Result};
use crate::matrix::{copy_of, from_fn, list, normalise, workspace, zeros};
use crate::number::Number;
use crate::triangular::Triangle;

/// The Hermitian matrix that has this one's lower or upper triangle.
pub fn from_triangle<T: Number>(matrix: MatRef<T>, is_lower: bool) -> Result<Mat<T>> {
    from_fn(matrix.nrows(), matrix.ncols(), |row, column| match row == column {
        true => matrix[(row, row)].real_part().into(),
        false if (row > column) == is_lower => matrix[(row, column)],
        false => matrix[(column, row)].conjugate(),
    })
}

pub fn is_hermitian<T: Number>(matrix: MatRef<T>) -> bool {
    let is_mirrored = |row, column| matrix[(row, column)] == matrix[(column, row)].conjugate();
    (0..matrix.ncols()).all(|column| (0..=column).all(|row| is_mirrored(row, column)))
}

pub struct Spectrum<T> {
    /// The least first.
    pub values: Vec<f64>,
    /// As columns, or none if they were not wanted.
    pub vectors: Mat<T>,
}

impl<T: Number> Spectrum<T> {
    pub fn of(mut matrix: Mat<T>, with_vectors: bool, par: Par) -> Result<Self> {
        let (side, scale) = (matrix.nrows(), normalise(&mut matrix)?);
        let (mut values, mut vectors) = blanks(side, with_vectors)?;
        let wanted = if with_vectors { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
        let mut memory = workspace(self_adjoint_evd_scratch::<T>(side, wanted, par, Default::default()))?;
        self_adjoint_evd(
            matrix.as_ref(),
            values.col_mut(0).as_diagonal_mut(),
            with_vectors.then(|| vectors.as_mut()),
            par,
            MemStack::new(&mut memory),
            Default::default(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        Self::scaled(&values, vectors, scale)
    }

    /// Solves A v = λ B v for a positive definite `metric` B, in which the vectors are orthonormal.
    pub fn generalised(mut matrix: Mat<T>, mut metric: Mat<T>, with_vectors: bool, par: Par) -> Result<Self> {
        cholesky::factor(metric.as_mut(), par)?;
        let lower = Triangle::lower(metric.as_ref());
        lower.solve(matrix.as_mut(), par);
        lower.conjugate().solve(matrix.transpose_mut(), par);
        let mut spectrum = Self::of(matrix, with_vectors, par)?;
        lower.adjoint().solve(spectrum.vectors.as_mut(), par);
        Ok(spectrum)
    }

    fn scaled(values: &Mat<T>, vectors: Mat<T>, scale: f64) -> Result<Self> {
        Ok(Self { values: list(values.col(0).iter().map(|value| value.real_part() * scale))?, vectors })
    }
}

impl Spectrum<f64> {
    /// The first row of `bands` is the diagonal, and the second starts with the one beside it.
    pub fn of_tridiagonal(bands: MatRef<f64>, with_vectors: bool, par: Par) -> Result<Self> {
        let mut bands = copy_of(bands.transpose())?;
        let (side, scale) = (bands.nrows(), normalise(&mut bands)?);
        let (mut values, mut vectors) = blanks(side, with_vectors)?;
        let needs = match with_vectors {
            true => self_adjoint_evd_scratch::<f64>(side, ComputeEigenvectors::Yes, par, Default::default()),
            false => faer::linalg::temp_mat_scratch::<f64>(side, 1).array(2),
        };
        tridiagonal_self_adjoint_evd(
            bands.col(0).as_diagonal(),
            bands.col(1).as_diagonal(),
            values.col_mut(0).as_diagonal_mut(),
            with_vectors.then(|| vectors.as_mut()),
            par,
            MemStack::new(&mut workspace(needs)?),
            Default::default(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        Self::scaled(&values, vectors, scale)
    }
}

fn blanks<T: Number>(side: usize, with_vectors: bool) -> Result<(Mat<T>, Mat<T>)> {
    Ok((zeros(side, 1)?, zeros(side, if with_vectors { side } else { 0 })?))
}
