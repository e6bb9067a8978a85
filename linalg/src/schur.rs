//! Unitary reductions to Hessenberg's and Schur's forms.

use faer::dyn_stack::MemStack;
use faer::linalg::evd::hessenberg::{hessenberg_in_place, hessenberg_in_place_scratch};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::{Mat, Par};

use crate::failure::Result;
use crate::francis::Iteration;
use crate::matrix::{for_each, identity, normalise, upper_part, workspace, zeros};
use crate::number::Number;
use crate::qr::Reflections;

/// A matrix as `basis`, times `form`, times the adjoint of `basis`.
pub struct Reduced<T> {
    pub form: Mat<T>,
    /// It has no rows if it was not wanted.
    pub basis: Mat<T>,
}

pub fn hessenberg<T: Number>(mut matrix: Mat<T>, with_basis: bool, par: Par) -> Result<Reduced<T>> {
    let side = matrix.nrows();
    let mut basis = identity(if with_basis { side } else { 0 }, side)?;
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
    if with_basis {
        Reflections { vectors: matrix.get(1.., ..side - 1), factors: factors.as_ref() }
            .expand(basis.get_mut(1.., 1..), par)?;
    }
    Ok(Reduced { form: upper_part(matrix.as_ref(), 1)?, basis })
}

/// The form is upper triangular, but for a block of two rows at each complex pair of a real matrix's eigenvalues.
pub fn schur<T: Number>(mut matrix: Mat<T>, par: Par) -> Result<Reduced<T>> {
    let scale = normalise(&mut matrix)?;
    let mut reduced = hessenberg(matrix, true, par)?;
    reduced.iteration().run()?;
    for_each(reduced.form.as_mut(), |element| element * scale);
    Ok(reduced)
}

impl<T> Reduced<T> {
    pub fn iteration(&mut self) -> Iteration<'_, T> {
        Iteration { form: &mut self.form, basis: &mut self.basis }
    }
}
