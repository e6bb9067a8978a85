//! The exponential, square root and logarithm of a matrix, after Higham's "Functions of Matrices".

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Mat, MatRef, Par, c64, unzip, zip};

use crate::failure::{Failure, Result};
use crate::hermitian::{Spectrum, is_hermitian};
use crate::lu::Lu;
use crate::matrix::{
    complex, copy_of, for_each, from_fn, identity, list, normalise, one_norm, product, slice, slice_mut,
    zeros,
};
use crate::number::{Number, subtract_multiple};
use crate::schur::{Reduced, schur};
use crate::triangular::Triangle;

/// Halves the matrix until the Padé approximant of degree 13 is exact to rounding, and squares that back.
pub fn exponential<T: Number>(matrix: MatRef<T>, par: Par) -> Result<Mat<T>> {
    /// The greatest norm at which the approximant is exact.
    const REACH: f64 = 4.25;
    let mut matrix = copy_of(matrix)?;
    let scale = normalise(&mut matrix)?;
    let halvings = (log_growth(matrix.as_ref())? + (scale / REACH).log2()).ceil().max(0.0) as i32;
    let factor = 2f64.powi(scale.log2() as i32 - halvings);
    for_each(matrix.as_mut(), |element| element * factor);

    let mut result = pade_exponential(matrix.as_ref(), par)?;
    let is_triangular = is_upper(matrix.as_ref()) || is_upper(matrix.transpose());
    let mut exponents = list(matrix.diagonal().column_vector().iter().copied())?;
    for _ in 0..halvings {
        result = product::<T>(result.as_ref(), result.as_ref(), par)?;
        // Squaring would lose a small exponent beside a large one. For a triangle the diagonal is known.
        for (index, exponent) in exponents.iter_mut().enumerate().filter(|_| is_triangular) {
            *exponent = *exponent * 2.0;
            result[(index, index)] = exponent.exponential();
        }
    }
    Ok(result)
}

fn is_upper<T: Number>(matrix: MatRef<T>) -> bool {
    (0..matrix.nrows()).all(|row| (0..row).all(|column| matrix[(row, column)] == T::ZERO))
}

/// The binary logarithm of a bound on the k-th roots of the norms of high powers. For a nearly triangular matrix
/// this is far below the norm, and each halving too many costs a bit of the result.
fn log_growth<T: Number>(matrix: MatRef<T>) -> Result<f64> {
    /// The approximant's error starts with the 27th power, and these two add up to each power from there on.
    const POWERS: [usize; 2] = [5, 6];
    let mut sums = list((0..matrix.ncols()).map(|_| 1.0))?;
    let (mut log_norm, mut bound) = (0.0, f64::NEG_INFINITY);
    for power in 1..=POWERS[1] {
        let weighted =
            |column| slice::<T>(column).iter().zip(&sums).map(|(a, sum)| a.rough_magnitude() * sum).sum();
        sums = list(matrix.col_iter().map(weighted))?;
        let norm = sums.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        sums.iter_mut().for_each(|sum| *sum /= norm);
        log_norm += norm.log2();
        if POWERS.contains(&power) {
            bound = bound.max(log_norm / power as f64);
        }
    }
    Ok(bound)
}

fn pade_exponential<T: Number>(matrix: MatRef<T>, par: Par) -> Result<Mat<T>> {
    const DEGREE: usize = 13;
    let mut coefficients = [1.0; DEGREE + 1];
    for power in 1..=DEGREE {
        let ratio = (DEGREE + 1 - power) as f64 / (power * (2 * DEGREE + 1 - power)) as f64;
        coefficients[power] = coefficients[power - 1] * ratio;
    }
    let second = product::<T>(matrix, matrix, par)?;
    let fourth = product::<T>(second.as_ref(), second.as_ref(), par)?;
    let sixth = product::<T>(fourth.as_ref(), second.as_ref(), par)?;
    let powers = [&second, &fourth, &sixth];

    // The polynomial in the square with every other coefficient from `first` on.
    let every_other = |first: usize| -> Result<Mat<T>> {
        let (mut low, mut high) =
            (zeros(matrix.nrows(), matrix.ncols())?, zeros(matrix.nrows(), matrix.ncols())?);
        low.diagonal_mut().fill(coefficients[first].into());
        for (index, power) in powers.into_iter().enumerate() {
            add_multiple(&mut low, power, coefficients[first + 2 + 2 * index]);
            add_multiple(&mut high, power, coefficients[first + 8 + 2 * index]);
        }
        add_multiple(&mut low, &product::<T>(sixth.as_ref(), high.as_ref(), par)?, 1.0);
        Ok(low)
    };
    let odd = product::<T>(matrix, every_other(1)?.as_ref(), par)?;
    let mut numerator = every_other(0)?;
    let mut denominator = copy_of(numerator.as_ref())?;
    add_multiple(&mut numerator, &odd, 1.0);
    add_multiple(&mut denominator, &odd, -1.0);
    Lu::of(denominator.as_ref(), par)?.solve(numerator.as_mut(), "exponential", par)?;
    Ok(numerator)
}

fn add_multiple<T: Number>(sum: &mut Mat<T>, term: &Mat<T>, factor: f64) {
    zip!(sum.as_mut(), term.as_ref()).for_each(|unzip!(sum, term)| *sum += *term * factor);
}

pub fn square_root<T: Number>(matrix: MatRef<T>, par: Par) -> Result<Mat<c64>> {
    let Reduced { mut form, basis } = triangular_form(matrix, par)?;
    take_root(&mut form)?;
    restored(&form, &basis, par)
}

/// Takes square roots until the matrix is near the identity, and doubles the logarithm of that back.
pub fn logarithm<T: Number>(matrix: MatRef<T>, par: Par) -> Result<Mat<c64>> {
    /// Within this distance of the identity, [`quadrature_logarithm`] is exact to rounding.
    const REACH: f64 = 0.25;
    /// Each root at least halves the distance, once the diagonal is near 1.
    const MOST_ROOTS: i32 = 1100;
    let Reduced { mut form, basis } = triangular_form(matrix, par)?;
    Triangle::upper(form.as_ref()).regular("logarithm")?;
    let diagonal = list(form.diagonal().column_vector().iter().map(|value| value.ln()))?;
    let unit = identity(form.nrows(), form.ncols())?;
    for roots in 0..MOST_ROOTS {
        let mut offset = copy_of(form.as_ref())?;
        add_multiple(&mut offset, &unit, -1.0);
        if one_norm(offset.as_ref()) <= REACH {
            let mut logarithm = quadrature_logarithm(&offset, par)?;
            for_each(logarithm.as_mut(), |element| element * 2f64.powi(roots));
            logarithm.diagonal_mut().column_vector_mut().copy_from(faer::ColRef::from_slice(&diagonal));
            return restored(&logarithm, &basis, par);
        }
        take_root(&mut form)?;
    }
    Err(Failure::NoConvergence)
}

/// log(I + X), as the integral of X (I + t X)⁻¹ from 0 to 1.
fn quadrature_logarithm(offset: &Mat<c64>, par: Par) -> Result<Mat<c64>> {
    /// Gauss and Legendre's seven nodes and weights.
    const RULE: [(f64, f64); 7] = [
        (0.025_446_043_828_620_736, 0.064_742_483_084_434_85),
        (0.129_234_407_200_302_77, 0.139_852_695_744_638_32),
        (0.297_077_424_311_301_4, 0.190_915_025_252_559_46),
        (0.5, 0.208_979_591_836_734_7),
        (0.702_922_575_688_698_5, 0.190_915_025_252_559_46),
        (0.870_765_592_799_697_2, 0.139_852_695_744_638_32),
        (0.974_553_956_171_379_3, 0.064_742_483_084_434_85),
    ];
    let side = offset.nrows();
    let mut sum = zeros(side, side)?;
    for (node, weight) in RULE {
        let (mut system, mut term) = (identity(side, side)?, copy_of(offset.as_ref())?);
        add_multiple(&mut system, offset, node);
        Triangle::upper(system.as_ref()).solve(term.as_mut(), par);
        add_multiple(&mut sum, &term, weight);
    }
    Ok(sum)
}

/// The complex Schur form, with each negative eigenvalue on the upper side of the branch cut.
fn triangular_form<T: Number>(matrix: MatRef<T>, par: Par) -> Result<Reduced<c64>> {
    let side = matrix.nrows();
    if is_hermitian(matrix) {
        let Spectrum { values, vectors } = Spectrum::of(copy_of(matrix)?, true, par)?;
        let form =
            from_fn(side, side, |row, column| if row == column { values[row].into() } else { c64::ZERO })?;
        return Ok(Reduced { form, basis: complex(vectors.as_ref())? });
    }
    let mut reduced = schur(complex(matrix)?, par)?;
    let noise = noise_in(&reduced.form);
    for value in reduced.form.diagonal_mut().column_vector_mut().iter_mut() {
        if value.re < -noise && value.im.abs() <= noise {
            value.im = 0.0;
        }
    }
    Ok(reduced)
}

/// What rounding may have added to an element of a Schur form.
fn noise_in(form: &Mat<c64>) -> f64 {
    8.0 * f64::EPSILON * form.nrows() as f64 * form.norm_max()
}

/// Björck and Hammarling's recurrence, for an upper triangular matrix.
fn take_root(form: &mut Mat<c64>) -> Result<()> {
    let noise = noise_in(form);
    for index in 0..form.ncols() {
        let (done, mut rest) = form.split_at_col_mut(index);
        let column = slice_mut(rest.rb_mut().col_mut(0));
        column[index] = column[index].sqrt();
        for row in (0..index).rev() {
            let earlier = slice(done.rb().col(row));
            let root = match earlier[row] + column[index] {
                c64::ZERO if column[row].norm() <= noise => c64::ZERO,
                c64::ZERO => return Err(Failure::Singular { wanted: "square root" }),
                sum => column[row].over(sum),
            };
            column[row] = root;
            subtract_multiple(&mut column[..row], earlier, root);
        }
    }
    Ok(())
}

fn restored(form: &Mat<c64>, basis: &Mat<c64>, par: Par) -> Result<Mat<c64>> {
    product::<c64>(product::<c64>(basis.as_ref(), form.as_ref(), par)?.as_ref(), basis.adjoint(), par)
}
