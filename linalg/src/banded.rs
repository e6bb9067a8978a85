//! Band matrices, in time and memory that grow only with their length. A matrix here has one row for each diagonal,
//! the highest first, and each element keeps its column.

use faer::perm::swap_rows_idx;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef};

use crate::failure::{Failure, Result};
use crate::matrix::{copy_into, from_fn, slice, slice_mut, zeros};
use crate::number::{Number, largest, subtract_multiple};

/// Gaussian elimination with partial pivoting.
pub fn solve<T: Number>(bands: MatRef<T>, subdiagonals: usize, mut sides: MatMut<T>) -> Result<()> {
    let side = bands.ncols();
    // Exchanges of rows fill in as many more diagonals above as there are below.
    let main = bands.nrows() - 1;
    let mut work = zeros(bands.nrows() + subdiagonals, side)?;
    copy_into(work.get_mut(subdiagonals.., ..), bands);

    for step in 0..side {
        let below = subdiagonals.min(side - 1 - step);
        let (done, later) = work.split_at_col_mut(step + 1);
        let column = &mut slice_mut(done.col_mut(step))[main..=main + below];
        let pivot = largest(column);
        column.swap(0, pivot);
        let (diagonal, multipliers) = (column[0], &mut column[1..]);
        if diagonal == T::ZERO {
            return Err(Failure::Singular { wanted: "solution" });
        }
        multipliers.iter_mut().for_each(|element| *element = element.over(diagonal));
        for (start, other) in (0..main).rev().zip(later.col_iter_mut()) {
            let other = &mut slice_mut(other)[start..];
            other.swap(0, pivot);
            let factor = other[0];
            subtract_multiple(&mut other[1..], multipliers, factor);
        }
        swap_rows_idx(sides.rb_mut(), step, step + pivot);
        subtract_row(sides.rb_mut(), step, step + 1, multipliers);
    }

    for step in (0..side).rev() {
        let (above, column) = (main.min(step), slice(work.col(step)));
        divide_row(sides.rb_mut(), step, column[main]);
        subtract_row(sides.rb_mut(), step, step - above, &column[main - above..main]);
    }
    Ok(())
}

/// The main diagonal and those below it, from those of a Hermitian matrix on either side.
pub fn lower_bands<T: Number>(bands: MatRef<T>, is_lower: bool) -> Result<Mat<T>> {
    let (count, side) = bands.shape();
    from_fn(count, side, |distance, column| match column + distance < side {
        true if is_lower => bands[(distance, column)],
        true => bands[(count - 1 - distance, column + distance)].conjugate(),
        false => T::ZERO,
    })
}

/// The bands of the adjoint of a lower triangular matrix.
pub fn upper_bands<T: Number>(lower: MatRef<T>) -> Result<Mat<T>> {
    let (count, side) = lower.shape();
    from_fn(count, side, |row, column| {
        let distance = count - 1 - row;
        column.checked_sub(distance).map_or(T::ZERO, |start| lower[(distance, start)].conjugate())
    })
}

/// Replaces the lower bands of a positive definite matrix with those of its Cholesky factor.
pub fn cholesky<T: Number>(lower: &mut Mat<T>) -> Result<()> {
    for step in 0..lower.ncols() {
        let (done, later) = lower.split_at_col_mut(step + 1);
        let column = slice_mut(done.col_mut(step));
        let root = column[0].real_part().sqrt();
        if root.is_nan() || root == 0.0 {
            return Err(Failure::Indefinite { order: step + 1 });
        }
        column.iter_mut().for_each(|element| *element = *element / root);
        column[0] = root.into();
        for (distance, other) in (1..column.len()).zip(later.col_iter_mut()) {
            subtract_multiple(slice_mut(other), &column[distance..], column[distance].conjugate());
        }
    }
    Ok(())
}

pub fn cholesky_solve<T: Number>(factor: &Mat<T>, mut sides: MatMut<T>) -> Result<()> {
    let (count, side) = factor.shape();
    let column_at = |step: usize| &slice(factor.col(step))[..count.min(side - step)];
    if factor.row(0).iter().any(|&element| element == T::ZERO) {
        return Err(Failure::Singular { wanted: "solution" });
    }
    for step in 0..side {
        let column = column_at(step);
        divide_row(sides.rb_mut(), step, column[0]);
        subtract_row(sides.rb_mut(), step, step + 1, &column[1..]);
    }
    for step in (0..side).rev() {
        let column = column_at(step);
        for (row, element) in (step..).zip(column).skip(1) {
            subtract_row(sides.rb_mut(), row, step, &[element.conjugate()]);
        }
        divide_row(sides.rb_mut(), step, column[0].conjugate());
    }
    Ok(())
}

fn divide_row<T: Number>(matrix: MatMut<T>, row: usize, divisor: T) {
    matrix.row_mut(row).iter_mut().for_each(|element| *element = element.over(divisor));
}

/// Takes multiples of the row `source` from the rows that start at `first`.
fn subtract_row<T: Number>(mut matrix: MatMut<T>, source: usize, first: usize, multipliers: &[T]) {
    for (row, &multiplier) in (first..).zip(multipliers) {
        for column in 0..matrix.ncols() {
            let term = matrix.rb()[(source, column)] * multiplier;
            matrix[(row, column)] -= term;
        }
    }
}
