//! Gaussian elimination with partial pivoting, by halves. faer's own makes NaN of a singular matrix, which has
//! factors and a determinant too.

use faer::linalg::matmul::matmul;
use faer::perm::swap_rows_idx;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, MatRef, Par};

use crate::failure::Result;
use crate::matrix::{columns_of, list, slice, slice_mut};
use crate::number::{Number, largest, subtract_multiple, vectorised};
use crate::triangular::Triangle;

/// So few columns are eliminated one by one.
const NARROW: usize = 8;

/// The upper factor, with the lower one under its diagonal.
pub struct Lu<T> {
    /// Column by column. faer's matrices are aligned, and allocating that costs more than factoring a small one.
    elements: Vec<T>,
    shape: (usize, usize),
    /// Step `i` exchanged row `i` with row `pivots[i]`.
    pub pivots: Vec<usize>,
}

impl<T: Number> Lu<T> {
    pub fn of(matrix: MatRef<T>, par: Par) -> Result<Self> {
        let shape @ (rows, columns) = matrix.shape();
        let (mut elements, mut pivots) = (columns_of(matrix)?, list(0..rows.min(columns))?);
        let factors = MatMut::from_column_major_slice_mut(&mut elements, rows, columns);
        let (mut left, right) = factors.split_at_col_mut(pivots.len());
        factor(left.rb_mut(), &mut pivots, par);
        eliminate(left.rb(), &pivots, right, par);
        Ok(Self { elements, shape, pivots })
    }

    pub fn factors(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice(&self.elements, self.shape.0, self.shape.1)
    }

    /// For each row of the factors, the row of the matrix that it came from.
    pub fn row_order(&self) -> Result<Vec<usize>> {
        let mut order = list(0..self.shape.0)?;
        exchange(&mut order, &self.pivots);
        Ok(order)
    }

    pub fn solve(&self, sides: MatMut<T>, wanted: &'static str, par: Par) -> Result<()> {
        solve(self.factors(), &self.pivots, sides, wanted, par)
    }

    fn diagonal(&self) -> impl Iterator<Item = T> {
        self.factors().diagonal().column_vector().iter().copied()
    }

    fn parity(&self) -> T {
        let exchanges = self.pivots.iter().enumerate().filter(|&(row, &pivot)| row != pivot).count();
        if exchanges % 2 == 0 { T::ONE } else { -T::ONE }
    }

    pub fn determinant(&self) -> T {
        let within_range =
            |product: T, pivot: T| Some(product * pivot).filter(|next| next.rough_magnitude().is_normal());
        self.diagonal().try_fold(self.parity(), within_range).unwrap_or_else(|| {
            let (phase, logarithm) = self.log_determinant();
            phase * logarithm.exp()
        })
    }

    /// The phase of the determinant, or zero, and the logarithm of its magnitude.
    pub fn log_determinant(&self) -> (T, f64) {
        let logarithm = self.diagonal().fold(0.0, |sum, pivot| sum + pivot.magnitude().ln());
        let phase = self.diagonal().fold(self.parity(), |product, pivot| product * pivot.phase());
        (if logarithm == f64::NEG_INFINITY { T::ZERO } else { phase }, logarithm)
    }
}

pub fn solve<T: Number>(
    factors: MatRef<T>,
    pivots: &[usize],
    mut sides: MatMut<T>,
    wanted: &'static str,
    par: Par,
) -> Result<()> {
    let upper = Triangle::upper(factors).regular(wanted)?;
    for (row, &pivot) in pivots.iter().enumerate() {
        swap_rows_idx(sides.rb_mut(), row, pivot);
    }
    Triangle::unit_lower(factors).solve(sides.rb_mut(), par);
    upper.solve(sides, par);
    Ok(())
}

pub fn solve_transposed<T: Number>(
    factors: MatRef<T>,
    pivots: &[usize],
    mut sides: MatMut<T>,
    par: Par,
) -> Result<()> {
    Triangle::upper(factors).regular("solution")?.transpose().solve(sides.rb_mut(), par);
    Triangle::unit_lower(factors).transpose().solve(sides.rb_mut(), par);
    for (row, &pivot) in pivots.iter().enumerate().rev() {
        swap_rows_idx(sides.rb_mut(), row, pivot);
    }
    Ok(())
}

/// The panel is at least as tall as it is wide.
fn factor<T: Number>(panel: MatMut<T>, pivots: &mut [usize], par: Par) {
    // Wide vectors would only cost so short a column time.
    if panel.nrows() <= NARROW {
        return factor_narrow(panel, pivots);
    }
    if panel.ncols() <= NARROW {
        return vectorised(
            #[inline(always)]
            || factor_narrow(panel, pivots),
        );
    }
    let half = (panel.ncols() / 2).next_multiple_of(NARROW);
    let (mut left, mut right) = panel.split_at_col_mut(half);
    let (earlier, later) = pivots.split_at_mut(half);
    factor(left.rb_mut(), earlier, par);
    eliminate(left.rb(), earlier, right.rb_mut(), par);
    factor(right.get_mut(half.., ..), later, par);
    exchange_rows(left.get_mut(half.., ..), later);
    later.iter_mut().for_each(|pivot| *pivot += half);
}

/// Does to the columns on the `right` what was done to the factored ones.
fn eliminate<T: Number>(factored: MatRef<T>, pivots: &[usize], mut right: MatMut<T>, par: Par) {
    if right.ncols() == 0 {
        return;
    }
    exchange_rows(right.rb_mut(), pivots);
    let (triangle, multipliers) = factored.split_at_row(pivots.len());
    let (mut top, rest) = right.split_at_row_mut(pivots.len());
    Triangle::unit_lower(triangle).solve(top.rb_mut(), par);
    matmul(rest, Accum::Add, multipliers, top.rb(), -T::ONE, par);
}

#[inline(always)]
fn factor_narrow<T: Number>(mut panel: MatMut<T>, pivots: &mut [usize]) {
    for step in 0..panel.ncols() {
        let (mut done, rest) = panel.rb_mut().split_at_col_mut(step);
        let column = slice_mut(rest.col_mut(0));
        exchange(column, &pivots[..step]);
        for earlier in 0..step {
            let (above, below) = column.split_at_mut(earlier + 1);
            subtract_multiple(below, &slice(done.rb().col(earlier))[earlier + 1..], above[earlier]);
        }

        pivots[step] = step + largest(&column[step..]);
        column.swap(step, pivots[step]);
        swap_rows_idx(done.rb_mut(), step, pivots[step]);
        // A quotient is exactly 1 for equal rows, which a product with the reciprocal need not be.
        let pivot = column[step];
        if pivot != T::ZERO {
            column[step + 1..].iter_mut().for_each(|element| *element = element.over(pivot));
        }
    }
}

fn exchange_rows<T>(matrix: MatMut<T>, pivots: &[usize]) {
    for column in matrix.col_iter_mut() {
        exchange(slice_mut(column), pivots);
    }
}

fn exchange<T>(items: &mut [T], pivots: &[usize]) {
    for (row, &pivot) in pivots.iter().enumerate() {
        items.swap(row, pivot);
    }
}
