//! Eigenvalues and eigenvectors of any square matrix.

use faer::{ColMut, Mat, MatRef, Par, c64};

use crate::balance::Balanced;
use crate::failure::Result;
use crate::matrix::{
    complex, copy_of, for_each, from_fn, identity, list, normalise, product, slice, slice_mut, zeros,
};
use crate::number::{Number, subtract_multiple, vectorised};
use crate::schur::{Reduced, hessenberg};

/// The vectors are columns of length 1 whose largest element is real. Those that were not wanted have no rows.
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
    pub fn of<T: Number>(matrix: MatRef<T>, wanted: Wanted, par: Par) -> Result<Self> {
        let mut balanced = Balanced::of(matrix, true, true)?;
        let (side, scale) = (matrix.nrows(), normalise(&mut balanced.matrix)?);
        let mut schur = hessenberg(copy_of(balanced.matrix.as_ref())?, wanted.left || wanted.right, par)?;
        schur.iteration().run()?;
        let starts_pair = list((0..side).map(|row| row + 1 < side && schur.form[(row + 1, row)] != T::ZERO))?;
        let mut schur =
            Reduced { form: complex(schur.form.as_ref())?, basis: complex(schur.basis.as_ref())? };
        (0..side).filter(|&row| starts_pair[row]).for_each(|row| schur.iteration().standardise_pair(row));

        let vectors =
            |is_wanted: bool, find: fn(&Reduced<c64>, Par) -> Result<Mat<c64>>, factor_of| match is_wanted {
                true => unbalanced(&find(&schur, par)?, &balanced, factor_of),
                false => zeros(0, side),
            };
        let mut eigen = Self {
            values: from_fn(side, 1, |row, _| schur.form[(row, row)] * scale)?,
            left: vectors(wanted.left, left_vectors, f64::recip as fn(f64) -> f64)?,
            right: vectors(wanted.right, right_vectors, |scale| scale)?,
        };
        if T::IS_REAL {
            eigen.make_symmetric(&starts_pair);
        }
        Ok(eigen)
    }

    /// What belongs to a real matrix is real or comes in conjugate pairs, with the positive imaginary part first.
    fn make_symmetric(&mut self, starts_pair: &[bool]) {
        let mut index = 0;
        while index < starts_pair.len() {
            let is_first_negative = self.values[(index, 0)].im < 0.0;
            for parts in [self.values.transpose_mut(), self.left.as_mut(), self.right.as_mut()] {
                for mut row in parts.row_iter_mut() {
                    if starts_pair[index] {
                        let first = if is_first_negative { row[index].conj() } else { row[index] };
                        (row[index], row[index + 1]) = (first, first.conj());
                    } else {
                        row[index].im = 0.0;
                    }
                }
            }
            index += 1 + usize::from(starts_pair[index]);
        }
        // The vector of a repeated real eigenvalue may have had more than rounding errors in its imaginary part.
        self.left.col_iter_mut().chain(self.right.col_iter_mut()).for_each(standardise);
    }
}

fn right_vectors(schur: &Reduced<c64>, par: Par) -> Result<Mat<c64>> {
    product::<c64>(schur.basis.as_ref(), triangle_vectors(&schur.form)?.as_ref(), par)
}

/// They are the right ones of the adjoint, which is upper triangular when it is read from the end.
fn left_vectors(schur: &Reduced<c64>, par: Par) -> Result<Mat<c64>> {
    let mut mirrored = copy_of(schur.form.transpose().reverse_rows_and_cols())?;
    for_each(mirrored.as_mut(), Number::conjugate);
    product::<c64>(schur.basis.as_ref(), triangle_vectors(&mirrored)?.reverse_rows_and_cols(), par)
}

/// By back substitution. An eigenvalue that is repeated is moved by a rounding error.
fn triangle_vectors(upper: &Mat<c64>) -> Result<Mat<c64>> {
    /// With gaps no less than the reciprocal of this, no step overflows from elements within it.
    const LARGE: f64 = 1e100;
    let mut vectors = identity::<c64>(upper.nrows(), upper.ncols())?;
    for (index, vector) in vectors.col_iter_mut().enumerate() {
        let (vector, value) = (&mut slice_mut(vector)[..=index], upper[(index, index)]);
        let least_gap = (f64::EPSILON * value.rough_magnitude()).max(LARGE.recip());
        for row in (0..=index).rev() {
            if row < index {
                let gap = upper[(row, row)] - value;
                vector[row] =
                    vector[row].over(if gap.rough_magnitude() < least_gap { least_gap.into() } else { gap });
            }
            let size = vector[row].rough_magnitude();
            if size > LARGE {
                vector.iter_mut().for_each(|element| *element /= size);
            }
            let factor = vector[row];
            vectorised(
                #[inline(always)]
                || subtract_multiple(&mut vector[..row], slice(upper.col(row)), factor),
            );
        }
    }
    Ok(vectors)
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
