//! Eigenvalues and eigenvectors of any square matrix.

use faer::dyn_stack::MemStack;
use faer::linalg::evd::{ComputeEigenvectors, evd_cplx, evd_real, evd_scratch};
use faer::{ColMut, Mat, MatMut, MatRef, Par, c64};

use crate::balance::Balanced;
use crate::failure::{Failure, Result};
use crate::matrix::{for_each, from_fn, normalise, slice_mut, workspace, zeros};
use crate::number::Number;
use crate::svd::{Svd, Vectors};

/// The vectors are columns of length 1 whose largest element is real. Those that were not wanted are left out.
pub struct Eigen {
    /// One column.
    pub values: Mat<c64>,
    pub left: Mat<c64>,
    pub right: Mat<c64>,
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub left: bool,
    pub right: bool,
}

impl Eigen {
    pub fn of<T: Diagonalise>(matrix: MatRef<T>, wanted: Wanted, par: Par) -> Result<Self> {
        let mut balanced = Balanced::of(matrix, true, true)?;
        let scale = normalise(&mut balanced.matrix)?;
        let mut eigen = T::diagonalise(balanced.matrix.as_ref(), wanted, par)?;
        // faer does not report an iteration that gave up, but leaves its values as they were.
        if !eigen.values.is_all_finite() {
            return Err(Failure::NoConvergence);
        }
        eigen.replace_overflowed(balanced.matrix.as_ref(), par)?;
        for_each(eigen.values.as_mut(), |value| value * scale);
        eigen.left = unbalanced(&eigen.left, &balanced, f64::recip)?;
        eigen.right = unbalanced(&eigen.right, &balanced, |scale| scale)?;
        Ok(eigen)
    }

    /// Back substitution overflows in a long Jordan chain. The null spaces of A − λ I hold those vectors too.
    fn replace_overflowed<T: Number>(&mut self, matrix: MatRef<T>, par: Par) -> Result<()> {
        let side = matrix.nrows();
        let mut latest: Option<(c64, Svd<c64>)> = None;
        for (vectors, is_left) in [(&mut self.left, true), (&mut self.right, false)] {
            for (mut vector, &value) in vectors.col_iter_mut().zip(self.values.col(0).iter()) {
                if vector.norm_l2().is_finite() {
                    continue;
                }
                let svd = match latest.take() {
                    Some((shift, svd)) if shift == value => svd,
                    _ => Svd::of(shifted(matrix, value)?.as_ref(), Vectors::Thin, par)?,
                };
                vector.copy_from(if is_left { &svd.left } else { &svd.right }.col(side - 1));
                latest = Some((value, svd));
            }
        }
        Ok(())
    }
}

fn shifted<T: Number>(matrix: MatRef<T>, shift: c64) -> Result<Mat<c64>> {
    from_fn(matrix.nrows(), matrix.ncols(), |row, column| {
        matrix[(row, column)].to_complex() - if row == column { shift } else { c64::ZERO }
    })
}

fn unbalanced<T>(vectors: &Mat<c64>, balanced: &Balanced<T>, factor_of: fn(f64) -> f64) -> Result<Mat<c64>> {
    let mut original = zeros(vectors.nrows(), vectors.ncols())?;
    for (mut target, source) in original.col_iter_mut().zip(vectors.col_iter()) {
        let length = source.norm_l2();
        for ((&row, &scale), &element) in balanced.order.iter().zip(&balanced.scales).zip(source.iter()) {
            target[row] = element / length * factor_of(scale);
        }
        standardise(target);
    }
    Ok(original)
}

/// Real vectors stay as they are but for their length.
fn standardise(vector: ColMut<c64>) {
    let length = vector.norm_l2();
    let vector = slice_mut(vector);
    vector.iter_mut().for_each(|element| *element /= length);
    let largest = (0..vector.len()).max_by(|&a, &b| vector[a].norm_sqr().total_cmp(&vector[b].norm_sqr()));
    if let Some(largest) = largest.filter(|&largest| vector[largest].im != 0.0) {
        let turn = vector[largest].phase().conj();
        vector.iter_mut().for_each(|element| *element *= turn);
        vector[largest].im = 0.0;
    }
}

/// The QR algorithm, which faer has in a real and a complex form.
pub trait Diagonalise: Number {
    fn diagonalise(matrix: MatRef<Self>, wanted: Wanted, par: Par) -> Result<Eigen>;
}

impl Diagonalise for c64 {
    fn diagonalise(matrix: MatRef<Self>, wanted: Wanted, par: Par) -> Result<Eigen> {
        let Blanks { mut values, mut left, mut right, mut memory } = Blanks::new(matrix, wanted, par)?;
        let (diagonal, stack) = (values.col_mut(0).as_diagonal_mut(), MemStack::new(&mut memory));
        evd_cplx(
            matrix,
            diagonal,
            if_wanted(&mut left),
            if_wanted(&mut right),
            par,
            stack,
            Default::default(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        Ok(Eigen { values, left, right })
    }
}

impl Diagonalise for f64 {
    fn diagonalise(matrix: MatRef<Self>, wanted: Wanted, par: Par) -> Result<Eigen> {
        let Blanks { values: mut real, mut left, mut right, mut memory } = Blanks::new(matrix, wanted, par)?;
        let mut imaginary = zeros(matrix.nrows(), 1)?;
        evd_real(
            matrix,
            real.col_mut(0).as_diagonal_mut(),
            imaginary.col_mut(0).as_diagonal_mut(),
            if_wanted(&mut left),
            if_wanted(&mut right),
            par,
            MemStack::new(&mut memory),
            Default::default(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        let values = from_fn(matrix.nrows(), 1, |row, _| c64::new(real[(row, 0)], imaginary[(row, 0)]))?;
        Ok(Eigen { left: unpaired(&left, &values)?, right: unpaired(&right, &values)?, values })
    }
}

/// Two columns hold the real and imaginary parts of the first of two conjugate vectors.
fn unpaired(parts: &Mat<f64>, values: &Mat<c64>) -> Result<Mat<c64>> {
    let mut vectors = from_fn(parts.nrows(), parts.ncols(), |row, column| parts[(row, column)].into())?;
    let mut complex = (0..parts.ncols()).filter(|&column| values[(column, 0)].im != 0.0);
    while let (Some(first), Some(second)) = (complex.next(), complex.next()) {
        for row in 0..parts.nrows() {
            let element = c64::new(parts[(row, first)], parts[(row, second)]);
            (vectors[(row, first)], vectors[(row, second)]) = (element, element.conj());
        }
    }
    Ok(vectors)
}

struct Blanks<T> {
    values: Mat<T>,
    left: Mat<T>,
    right: Mat<T>,
    memory: faer::dyn_stack::MemBuffer,
}

impl<T: Number> Blanks<T> {
    fn new(matrix: MatRef<T>, wanted: Wanted, par: Par) -> Result<Self> {
        let side = matrix.nrows();
        let vectors = |is_wanted| zeros(side, if is_wanted { side } else { 0 });
        let any =
            if wanted.left || wanted.right { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
        Ok(Self {
            values: from_fn(side, 1, |_, _| f64::NAN.into())?,
            left: vectors(wanted.left)?,
            right: vectors(wanted.right)?,
            memory: workspace(evd_scratch::<T>(side, any, any, par, Default::default()))?,
        })
    }
}

fn if_wanted<T>(vectors: &mut Mat<T>) -> Option<MatMut<'_, T>> {
    (vectors.ncols() > 0).then(|| vectors.as_mut())
}
