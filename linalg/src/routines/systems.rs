//! Kernels that solve systems of equations.

use crate::failure::{Failure, Result};
use crate::least_squares::Fit;
use crate::lu::{self, Lu};
use crate::matrix::room;
use crate::number::Number;
use crate::problem::Problem;
use crate::triangular::Triangle;
use crate::{banded, cholesky};

pub fn solve<T: Number>(problem: &mut Problem) -> Result<()> {
    let par = problem.par();
    Lu::<T>::of(problem.operand(0), par)?.solve(problem.result_from_last_operand(), "solution", par)
}

pub fn inverse<T: Number>(problem: &mut Problem) -> Result<()> {
    let (matrix, par) = (problem.operand::<T>(0), problem.par());
    problem.results[0].doubles.fill(0.0);
    problem.result(0).diagonal_mut().fill(T::ONE);
    Lu::of(matrix, par)?.solve(problem.result(0), "inverse matrix", par)
}

pub fn solve_triangular<T: Number>(problem: &mut Problem) -> Result<()> {
    let (triangle, par) = (Triangle::<T>::of(problem.operand(0), problem.options.lower), problem.par());
    triangle.regular("solution")?.solve(problem.result_from_last_operand(), par);
    Ok(())
}

pub fn solve_lu<T: Number>(problem: &mut Problem) -> Result<()> {
    let (factors, par) = (problem.operand::<T>(0), problem.par());
    let mut pivots = room(factors.nrows())?;
    for &pivot in problem.operands[1].doubles {
        let is_row = pivot.fract() == 0.0 && (1.0..=factors.nrows() as f64).contains(&pivot);
        pivots.push(is_row.then(|| pivot as usize - 1).ok_or(Failure::Pivot { pivot })?);
    }
    match problem.options.transposed {
        true => lu::solve_transposed(factors, &pivots, problem.result_from_last_operand(), par),
        false => lu::solve(factors, &pivots, problem.result_from_last_operand(), "solution", par),
    }
}

pub fn solve_cholesky<T: Number>(problem: &mut Problem) -> Result<()> {
    let (factor, par) = (problem.operand::<T>(0), problem.par());
    let lower =
        if problem.options.lower { Triangle::lower(factor) } else { Triangle::upper(factor).adjoint() };
    cholesky::solve(lower, problem.result_from_last_operand(), par)
}

pub fn solve_banded<T: Number>(problem: &mut Problem) -> Result<()> {
    banded::solve::<T>(problem.operand(0), problem.options.subdiagonals, problem.result_from_last_operand())
}

pub fn solve_cholesky_banded<T: Number>(problem: &mut Problem) -> Result<()> {
    let factor = banded::lower_bands::<T>(problem.operand(0), problem.options.lower)?;
    banded::cholesky_solve(&factor, problem.result_from_last_operand())
}

pub fn least_squares<T: Number>(problem: &mut Problem) -> Result<()> {
    let fit = Fit::<T>::of(problem.operand(0), problem.operand(1), problem.options.cutoff, problem.par())?;
    problem.put(0, fit.solution.as_ref());
    problem.put_each(1, fit.residuals.into_iter().chain(std::iter::repeat(0.0)));
    problem.put_indices(2, [fit.rank]);
    problem.put_each(3, fit.singular_values);
    Ok(())
}
