//! Kernels that factor a matrix in a fixed number of steps.

use crate::cholesky::Ldl;
use crate::failure::Result;
use crate::lu::Lu;
use crate::number::Number;
use crate::problem::Problem;
use crate::qr::{Qr, make_diagonal_real};
use crate::{banded, hermitian};

pub fn determinant<T: Number>(problem: &mut Problem) -> Result<()> {
    let lu = Lu::<T>::of(problem.operand(0), problem.par())?;
    problem.put_each(0, [lu.determinant()]);
    Ok(())
}

pub fn log_determinant<T: Number>(problem: &mut Problem) -> Result<()> {
    let (phase, logarithm) = Lu::<T>::of(problem.operand(0), problem.par())?.log_determinant();
    problem.put_each(0, [phase]);
    problem.put_each(1, [logarithm]);
    Ok(())
}

pub fn lu<T: Number>(problem: &mut Problem) -> Result<()> {
    let lu = Lu::<T>::of(problem.operand(0), problem.par())?;
    problem.put(0, lu.factors());
    problem.put_indices(1, lu.pivots.iter().map(|row| row + 1));
    problem.put_indices(2, lu.row_order()?);
    Ok(())
}

pub fn cholesky<T: Number>(problem: &mut Problem) -> Result<()> {
    let par = problem.par();
    if problem.options.lower {
        let mut factor = problem.working_copy::<T>(0)?;
        crate::cholesky::factor(factor.as_mut(), par)?;
        problem.put(0, factor.as_ref());
        return Ok(());
    }
    // The upper triangle is the lower one of the transpose, which is column-major where it lies.
    crate::cholesky::factor(problem.result_from_last_operand::<T>().transpose_mut(), par)
}

pub fn cholesky_banded<T: Number>(problem: &mut Problem) -> Result<()> {
    let mut factor = banded::lower_bands::<T>(problem.operand(0), problem.options.lower)?;
    banded::cholesky(&mut factor)?;
    if !problem.options.lower {
        factor = banded::upper_bands(factor.as_ref())?;
    }
    problem.put(0, factor.as_ref());
    Ok(())
}

pub fn ldl<T: Number>(problem: &mut Problem) -> Result<()> {
    let ldl = Ldl::of(hermitian::from_triangle::<T>(problem.operand(0), true)?, problem.par())?;
    problem.put(0, ldl.outer.as_ref());
    problem.put(1, ldl.middle.as_ref());
    problem.put_indices(2, ldl.order);
    Ok(())
}

/// R, and Q if there is a second result.
pub fn qr<T: Number>(problem: &mut Problem) -> Result<()> {
    let par = problem.par();
    let qr = Qr::<T>::of(problem.working_copy(0)?, par)?;
    let mut r = qr.r(problem.results[0].rows)?;
    let mut q = problem.results.get(1).map(|slot| qr.q(slot.columns, par)).transpose()?;
    make_diagonal_real(&mut r, q.as_mut());
    problem.put(0, r.as_ref());
    if let Some(q) = q {
        problem.put(1, q.as_ref());
    }
    Ok(())
}

pub fn qr_packed<T: Number>(problem: &mut Problem) -> Result<()> {
    let qr = Qr::<T>::of(problem.working_copy(0)?, problem.par())?;
    problem.put(0, qr.packed.as_ref());
    problem.put_each(1, qr.reflections().weights());
    Ok(())
}
