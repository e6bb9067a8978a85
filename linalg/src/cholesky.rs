//! Factors of Hermitian matrices, of which only the lower triangle is read.

use faer::dyn_stack::MemStack;
use faer::linalg::cholesky::lblt::factor as bunch_kaufman;
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};
use faer::reborrow::ReborrowMut;
use faer::{Mat, MatMut, Par};

use crate::failure::{Failure, Result};
use crate::matrix::{finite_extent, from_fn, list, workspace, zeros};
use crate::number::Number;
use crate::triangular::Triangle;

/// Replaces a positive definite matrix with the lower triangular L whose product with its adjoint it is.
pub fn factor<T: Number>(mut matrix: MatMut<T>, par: Par) -> Result<()> {
    let mut memory = workspace(cholesky_in_place_scratch::<T>(matrix.nrows(), par, Default::default()))?;
    cholesky_in_place(
        matrix.rb_mut(),
        Default::default(),
        par,
        MemStack::new(&mut memory),
        Default::default(),
    )
    .map_err(|LltError::NonPositivePivot { index }| Failure::Indefinite { order: index + 1 })?;
    for (index, column) in matrix.col_iter_mut().enumerate() {
        column.get_mut(..index).fill(T::ZERO);
    }
    Ok(())
}

pub fn solve<T: Number>(lower: Triangle<T>, mut sides: MatMut<T>, par: Par) -> Result<()> {
    lower.regular("solution")?.solve(sides.rb_mut(), par);
    lower.adjoint().solve(sides, par);
    Ok(())
}

/// Any Hermitian matrix as L D Lᴴ.
pub struct Ldl<T> {
    /// Its rows, taken in `order`, make a lower triangle with a unit diagonal.
    pub outer: Mat<T>,
    /// Blocks of one or two rows along the diagonal.
    pub middle: Mat<T>,
    pub order: Vec<usize>,
}

impl<T: Number> Ldl<T> {
    pub fn of(mut matrix: Mat<T>, par: Par) -> Result<Self> {
        finite_extent(matrix.as_ref())?;
        let side = matrix.nrows();
        let (mut subdiagonal, mut order, mut places) = (zeros::<T>(side, 1)?, list(0..side)?, list(0..side)?);
        let mut memory =
            workspace(bunch_kaufman::cholesky_in_place_scratch::<usize, T>(side, par, Default::default()))?;
        bunch_kaufman::cholesky_in_place(
            matrix.as_mut(),
            subdiagonal.col_mut(0).as_diagonal_mut(),
            &mut order,
            &mut places,
            par,
            MemStack::new(&mut memory),
            Default::default(),
        );

        let outer = from_fn(side, side, |row, column| match places[row] {
            place if place > column => matrix[(place, column)],
            place if place == column => T::ONE,
            _ => T::ZERO,
        })?;
        let middle = from_fn(side, side, |row, column| match row as isize - column as isize {
            0 => matrix[(row, row)].real_part().into(),
            1 => subdiagonal[(column, 0)],
            -1 => subdiagonal[(row, 0)].conjugate(),
            _ => T::ZERO,
        })?;
        Ok(Self { outer, middle, order })
    }
}
