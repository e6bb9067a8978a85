//! Systems with a triangular matrix. Only that triangle is read.

use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place_with_conj, solve_unit_lower_triangular_in_place_with_conj,
};
use faer::{Conj, MatMut, MatRef, Par};

use crate::failure::{Failure, Result};
use crate::number::Number;

#[derive(Clone, Copy)]
pub struct Triangle<'a, T> {
    matrix: MatRef<'a, T>,
    is_lower: bool,
    has_unit_diagonal: bool,
    conj: Conj,
}

impl<'a, T: Number> Triangle<'a, T> {
    pub fn of(matrix: MatRef<'a, T>, is_lower: bool) -> Self {
        Self { matrix, is_lower, has_unit_diagonal: false, conj: Conj::No }
    }

    pub fn lower(matrix: MatRef<'a, T>) -> Self {
        Self::of(matrix, true)
    }

    pub fn upper(matrix: MatRef<'a, T>) -> Self {
        Self::of(matrix, false)
    }

    /// With ones in place of the diagonal.
    pub fn unit_lower(matrix: MatRef<'a, T>) -> Self {
        Self { has_unit_diagonal: true, ..Self::lower(matrix) }
    }

    pub fn transpose(self) -> Self {
        Self { matrix: self.matrix.transpose(), is_lower: !self.is_lower, ..self }
    }

    pub fn conjugate(self) -> Self {
        Self { conj: self.conj.compose(Conj::Yes), ..self }
    }

    pub fn adjoint(self) -> Self {
        self.transpose().conjugate()
    }

    /// Refuses a zero on the diagonal, saying what was `wanted`.
    pub fn regular(self, wanted: &'static str) -> Result<Self> {
        let has_zero = self.matrix.diagonal().column_vector().iter().any(|&element| element == T::ZERO);
        if has_zero { Err(Failure::Singular { wanted }) } else { Ok(self) }
    }

    /// Replaces the right-hand sides with the solutions.
    pub fn solve(self, sides: MatMut<T>, par: Par) {
        let (lower, sides) = match self.is_lower {
            true => (self.matrix, sides),
            false => (self.matrix.reverse_rows_and_cols(), sides.reverse_rows_mut()),
        };
        match self.has_unit_diagonal {
            true => solve_unit_lower_triangular_in_place_with_conj(lower, self.conj, sides, par),
            false => solve_lower_triangular_in_place_with_conj(lower, self.conj, sides, par),
        }
    }
}
