//! Kernels for eigenvalues, singular values, and the forms and functions that rest on them.

use crate::balance::Balanced;
use crate::eigen::{Eigen, Wanted};
use crate::failure::Result;
use crate::functions;
use crate::hermitian::{Spectrum, from_triangle};
use crate::matrix::for_each;
use crate::number::Number;
use crate::problem::Problem;
use crate::schur::Reduced;
use crate::svd::{Svd, Vectors};

pub fn svd<T: Number>(problem: &mut Problem) -> Result<()> {
    let vectors = match &*problem.results {
        [_, left, right] if left.rows == left.columns && right.rows == right.columns => Vectors::Full,
        [_, _, _] => Vectors::Thin,
        _ => Vectors::No,
    };
    let mut svd = Svd::<T>::of(problem.operand(0), vectors, problem.par())?;
    problem.put_each(0, svd.values);
    if vectors != Vectors::No {
        for_each(svd.right.as_mut(), T::conjugate);
        problem.put(1, svd.left.as_ref());
        problem.put(2, svd.right.transpose());
    }
    Ok(())
}

/// A second operand is the metric.
pub fn eigh<T: Number>(problem: &mut Problem) -> Result<()> {
    let (with_vectors, par) = (problem.results.len() > 1, problem.par());
    let operand = |position| from_triangle::<T>(problem.operand(position), problem.options.lower);
    let spectrum = match problem.operands.len() {
        1 => Spectrum::of(operand(0)?, with_vectors, par)?,
        _ => Spectrum::generalised(operand(0)?, operand(1)?, with_vectors, par)?,
    };
    put_spectrum(problem, spectrum)
}

pub fn eigh_tridiagonal(problem: &mut Problem) -> Result<()> {
    let spectrum = Spectrum::of_tridiagonal(problem.operand(0), problem.results.len() > 1, problem.par())?;
    put_spectrum(problem, spectrum)
}

fn put_spectrum<T: Number>(problem: &mut Problem, spectrum: Spectrum<T>) -> Result<()> {
    problem.put_each(0, spectrum.values);
    if problem.results.len() > 1 {
        problem.put(1, spectrum.vectors.as_ref());
    }
    Ok(())
}

/// The values, then the right vectors, then the left ones.
pub fn eig<T: Number>(problem: &mut Problem) -> Result<()> {
    let count = problem.results.len();
    let eigen =
        Eigen::of::<T>(problem.operand(0), Wanted { right: count > 1, left: count > 2 }, problem.par())?;
    let results = [eigen.values.transpose(), eigen.right.as_ref(), eigen.left.as_ref()];
    results.into_iter().take(count).enumerate().for_each(|(position, result)| problem.put(position, result));
    Ok(())
}

pub fn balance<T: Number>(problem: &mut Problem) -> Result<()> {
    let balanced = Balanced::<T>::of(problem.operand(0), problem.options.permute, problem.options.scale)?;
    problem.put(0, balanced.matrix.as_ref());
    problem.put_each(1, balanced.scales);
    problem.put_indices(2, balanced.order);
    Ok(())
}

pub fn hessenberg<T: Number>(problem: &mut Problem) -> Result<()> {
    let reduced = crate::schur::hessenberg::<T>(problem.working_copy(0)?, true, problem.par())?;
    put_reduced(problem, reduced)
}

pub fn schur<T: Number>(problem: &mut Problem) -> Result<()> {
    let reduced = crate::schur::schur::<T>(problem.working_copy(0)?, problem.par())?;
    put_reduced(problem, reduced)
}

fn put_reduced<T: Number>(problem: &mut Problem, reduced: Reduced<T>) -> Result<()> {
    problem.put(0, reduced.form.as_ref());
    problem.put(1, reduced.basis.as_ref());
    Ok(())
}

pub fn exponential<T: Number>(problem: &mut Problem) -> Result<()> {
    let result = functions::exponential::<T>(problem.operand(0), problem.par())?;
    problem.put(0, result.as_ref());
    Ok(())
}

pub fn square_root<T: Number>(problem: &mut Problem) -> Result<()> {
    let result = functions::square_root::<T>(problem.operand(0), problem.par())?;
    problem.put(0, result.as_ref());
    Ok(())
}

pub fn logarithm<T: Number>(problem: &mut Problem) -> Result<()> {
    let result = functions::logarithm::<T>(problem.operand(0), problem.par())?;
    problem.put(0, result.as_ref());
    Ok(())
}
