//! Matrix products that have a sparse factor, or that are wanted only at the entries of one.

mod by_dense;
mod by_sparse;
mod sampled;

use super::number::InNumbers;
use super::{Matrix, Mixed, check_type};
use crate::array::{Array, Operand};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::reductions::converted;
use crate::tuning::MOST_SCATTERED_COLUMNS;
use crate::types::DType;
use by_dense::ByDense;
use by_sparse::BySparse;
use sampled::Sampled;

/// The product of two matrices, or of a matrix and a vector. It is sparse if both factors are.
pub fn dot(left: &Mixed, right: &Mixed) -> Result<Mixed> {
    let dense = match (left, right) {
        (Mixed::Sparse(left), Mixed::Sparse(right)) => return by_sparse(left, right).map(Mixed::Sparse),
        (Mixed::Sparse(left), Mixed::Dense(Operand::Array(right))) => {
            check_shapes(&left.shape(), right.shape())?;
            by_dense(left, right)?
        }
        (Mixed::Dense(Operand::Array(left)), Mixed::Sparse(right)) => {
            check_shapes(left.shape(), &right.shape())?;
            let product = by_dense(&right.transposed(), &left.transposed()?)?;
            if product.ndim() == 1 { product } else { product.transposed()?.copy()? }
        }
        _ => return Err(Error::Shape("dot takes a vector or a matrix: for a number, write *".into()).into()),
    };
    Ok(Mixed::Dense(dense.into()))
}

impl Matrix {
    /// The product of two dense matrices, at the entries of this one.
    pub fn sampled_dot(&self, left: &Array, right: &Array) -> Result<Self> {
        check_shapes(left.shape(), right.shape())?;
        if !matches!((left.shape(), right.shape()), (&[rows, _], &[_, columns]) if [rows, columns] == self.shape())
        {
            let factors = format!("{:?} and {:?}", left.shape(), right.shape());
            let message =
                format!("the product of shapes {factors} does not have the shape {:?}", self.shape());
            return Err(Error::Shape(message).into());
        }
        let dtype = product_type(left.dtype(), right.dtype())?;
        let factors = [converted(left.clone(), dtype)?, converted(right.transposed()?, dtype)?];
        let sums = Sampled { lines: self.pattern.lines(), factors: self.pattern.major_first(factors) }
            .run_for(dtype)?;
        Ok(self.with_values(converted(sums, dtype)?))
    }
}

fn by_dense(matrix: &Matrix, dense: &Array) -> Result<Array> {
    let dtype = product_type(matrix.dtype(), dense.dtype())?;
    let is_wide = dense.shape().get(1).is_some_and(|&columns| columns > MOST_SCATTERED_COLUMNS);
    let matrix = if is_wide { matrix.compressed(0)? } else { matrix.clone() };
    let sums = ByDense { matrix: &in_type(&matrix, dtype)?, dense: &converted(dense.clone(), dtype)? }
        .run_for(dtype)?;
    converted(sums, dtype)
}

fn by_sparse(left: &Matrix, right: &Matrix) -> Result<Matrix> {
    check_shapes(&left.shape(), &right.shape())?;
    Pattern::check_shape([left.shape()[0], right.shape()[1]])?;
    if (left.pattern.major(), right.pattern.major()) == (1, 1) {
        return Ok(by_sparse(&right.transposed(), &left.transposed())?.transposed());
    }
    let dtype = product_type(left.dtype(), right.dtype())?;
    let [left, right] = [left, right].map(|factor| in_type(&factor.compressed(0)?, dtype));
    BySparse { left: &left?, right: &right? }.run_for(dtype)?.cast(dtype)
}

/// The values are computed first, so that a matrix that is used again has them.
fn in_type(matrix: &Matrix, dtype: DType) -> Result<Matrix> {
    matrix.compute()?;
    matrix.cast(dtype)
}

fn product_type(left: DType, right: DType) -> Result<DType> {
    check_type(left).and(check_type(right)).map(|()| left.promote(right).for_arithmetic())
}

fn check_shapes(left: &[usize], right: &[usize]) -> Result<()> {
    let reason = match [left.len(), right.len()] {
        [1 | 2, 1 | 2] if left.last() == right.first() => return Ok(()),
        [1 | 2, 1 | 2] => "the inner lengths differ",
        _ => "beside a sparse matrix, a factor must be a vector or a matrix",
    };
    Err(Error::Shape(format!("cannot multiply shapes {left:?} and {right:?}: {reason}")).into())
}
