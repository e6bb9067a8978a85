//! Unitary reductions to Hessenberg's and Schur's forms. faer exports only the QZ iteration, which gives Schur's
//! form of one matrix when the other is the identity.

use faer::dyn_stack::MemStack;
use faer::linalg::evd::ComputeEigenvectors;
use faer::linalg::evd::hessenberg::{hessenberg_in_place, hessenberg_in_place_scratch};
use faer::linalg::gevd::gen_hessenberg::{generalized_hessenberg, generalized_hessenberg_scratch};
use faer::linalg::gevd::{GevdParams, qz_cplx, qz_real};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::{Auto, Mat, MatRef, Par, c64};

use crate::failure::{Failure, Result};
use crate::matrix::{copy_of, for_each, identity, normalise, upper_part, workspace, zeros};
use crate::number::Number;
use crate::qr::{Qr, Reflections};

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
pub fn schur<T: Iterate>(mut matrix: Mat<T>, par: Par) -> Result<Reduced<T>> {
    let (side, scale) = (matrix.nrows(), normalise(&mut matrix)?);
    let Reduced { form, basis } = hessenberg(matrix, par)?;
    let mut pencil =
        Pencil { a: form, b: identity(side, side)?, left: copy_of(basis.as_ref())?, right: basis };
    pencil.triangulate(par)?;
    // B is now both triangular and unitary, so diagonal, and the two bases differ by just those phases.
    for (row, &phase) in pencil.a.row_iter_mut().zip(pencil.b.diagonal().column_vector().iter()) {
        row.iter_mut().for_each(|element| *element = *element * phase.phase().conjugate() * scale);
    }
    Ok(Reduced { form: pencil.a, basis: pencil.right })
}

/// Two matrices, as `left`, times `a` or `b`, times the adjoint of `right`.
pub struct Pencil<T> {
    pub a: Mat<T>,
    pub b: Mat<T>,
    pub left: Mat<T>,
    pub right: Mat<T>,
}

impl<T: Iterate> Pencil<T> {
    /// The generalised Schur form.
    pub fn of(a: MatRef<T>, b: MatRef<T>, par: Par) -> Result<Self> {
        let (side, mut a, mut b) = (a.nrows(), copy_of(a)?, copy_of(b)?);
        let scales = [normalise(&mut a)?, normalise(&mut b)?];
        let qr = Qr::of(b, par)?;
        qr.reflections().apply_adjoint(a.as_mut(), par)?;
        let mut pencil = Self { a, b: qr.r(side)?, left: qr.q(side, par)?, right: identity(side, side)? };

        let params = <GevdParams as Auto<T>>::auto().hessenberg;
        let mut memory = workspace(generalized_hessenberg_scratch::<T>(side, params))?;
        let Self { a, b, left, right } = &mut pencil;
        let (left, right, stack) = (Some(left.as_mut()), Some(right.as_mut()), MemStack::new(&mut memory));
        generalized_hessenberg(a.as_mut(), b.as_mut(), left, right, par, stack, params);

        pencil.triangulate(par)?;
        for (matrix, scale) in [&mut pencil.a, &mut pencil.b].into_iter().zip(scales) {
            for_each(matrix.as_mut(), |element| element * scale);
        }
        Ok(pencil)
    }

    /// From a Hessenberg `a` and a triangular `b`.
    fn triangulate(&mut self, par: Par) -> Result<()> {
        T::iterate(self, par)?;
        self.a = upper_part(self.a.as_ref(), 1)?;
        self.b = upper_part(self.b.as_ref(), 0)?;
        // faer does not report an iteration that gave up.
        let is_coupled = |row: usize| self.a[(row, row - 1)] != T::ZERO;
        let is_unfinished = |row: usize| is_coupled(row) && (!T::IS_REAL || (row > 1 && is_coupled(row - 1)));
        if !self.a.is_all_finite() || (1..self.a.nrows()).any(is_unfinished) {
            return Err(Failure::NoConvergence);
        }
        Ok(())
    }
}

/// The QZ iteration, which faer has in a real and a complex form.
pub trait Iterate: Number {
    fn iterate(pencil: &mut Pencil<Self>, par: Par) -> Result<()>;
}

impl Iterate for c64 {
    fn iterate(Pencil { a, b, left, right }: &mut Pencil<Self>, par: Par) -> Result<()> {
        let (side, params) = (a.nrows(), <GevdParams as Auto<Self>>::auto().schur);
        let (mut alpha, mut beta) = (zeros(side, 1)?, zeros(side, 1)?);
        qz_cplx::hessenberg_to_qz(
            a.as_mut(),
            b.as_mut(),
            Some(left.as_mut()),
            Some(right.as_mut()),
            alpha.col_mut(0),
            beta.col_mut(0),
            ComputeEigenvectors::Yes,
            par,
            params,
            MemStack::new(&mut workspace(qz_cplx::hessenberg_to_qz_scratch::<Self>(side, par, params))?),
        );
        Ok(())
    }
}

impl Iterate for f64 {
    fn iterate(Pencil { a, b, left, right }: &mut Pencil<Self>, par: Par) -> Result<()> {
        let (side, params) = (a.nrows(), <GevdParams as Auto<Self>>::auto().schur);
        let (mut real, mut imaginary, mut beta) = (zeros(side, 1)?, zeros(side, 1)?, zeros(side, 1)?);
        qz_real::hessenberg_to_qz(
            a.as_mut(),
            b.as_mut(),
            Some(left.as_mut()),
            Some(right.as_mut()),
            real.col_mut(0),
            imaginary.col_mut(0),
            beta.col_mut(0),
            ComputeEigenvectors::Yes,
            par,
            params,
            MemStack::new(&mut workspace(qz_real::hessenberg_to_qz_scratch::<Self>(side, par, params))?),
        );
        Ok(())
    }
}
