//! Element-wise operations, which visit only the entries for as long as the other elements stay zero.

use super::Matrix;
use super::merge::merge;
use crate::array::{Array, Operand};
use crate::elementwise;
use crate::error::{Error, Result};
use crate::kernels::{Op, Zero};
use crate::layout::broadcast_shapes;
use crate::types::DType;

/// An operand or a result of either kind.
pub enum Mixed {
    Sparse(Matrix),
    Dense(Operand),
}

impl Mixed {
    /// What stands for it while the type of a result is settled.
    pub fn typed(&self) -> Operand {
        match self {
            Self::Sparse(matrix) => matrix.values.clone().into(),
            Self::Dense(operand) => operand.clone(),
        }
    }
}

impl Matrix {
    /// Applies `op` to the matrix cast to `dtype`.
    pub fn map(&self, op: Op, dtype: DType) -> Result<Self> {
        self.map_values(&op.name(), |values| elementwise::apply(op, dtype, &[values], None))
    }

    /// Applies an element-wise formula, which is refused under its `name` unless it keeps zero.
    pub fn map_values(&self, name: &str, formula: impl Fn(&Operand) -> Result<Array>) -> Result<Self> {
        if formula(&Array::zeros(self.dtype(), &[1])?.into())?.first()?.is_nonzero() {
            return Err(would_fill(name));
        }
        Ok(self.with_values(formula(&self.values.clone().into())?))
    }

    /// Applies `op` at the entries alone. The matrix is operand number `side`, and `other` broadcasts to its shape.
    pub(super) fn zip_entries(&self, op: Op, dtype: DType, side: usize, other: &Operand) -> Result<Self> {
        let (own, other) = (self.values.clone().into(), self.sample(other)?);
        Ok(self.with_values(apply_in_order(op, dtype, side, &own, &other)?))
    }

    /// A dense operand at each entry. If it is pending, so is this, and it is never computed at its own shape.
    fn sample(&self, dense: &Operand) -> Result<Operand> {
        let Operand::Array(array) = dense else { return Ok(dense.clone()) };
        let shape = self.shape();
        if broadcast_shapes(&shape, array.shape())?[..] != shape {
            return Err(would_broadcast(&shape, array.shape()));
        }
        let values = self.values.clone().into();
        Ok(elementwise::compute(&[&values], None, |reader| reader.read_array(array)?.sample(&self.pattern))?
            .into())
    }
}

/// Applies `op` to operands cast to `dtype`, of which at least one is sparse.
pub fn zip(op: Op, dtype: DType, operands: [&Mixed; 2]) -> Result<Mixed> {
    match operands {
        [Mixed::Sparse(left), Mixed::Sparse(right)] => zip_sparse(op, dtype, left, right).map(Mixed::Sparse),
        [Mixed::Sparse(matrix), Mixed::Dense(dense)] => zip_dense(op, dtype, matrix, 0, dense),
        [Mixed::Dense(dense), Mixed::Sparse(matrix)] => zip_dense(op, dtype, matrix, 1, dense),
        [Mixed::Dense(left), Mixed::Dense(right)] => {
            Ok(Mixed::Dense(elementwise::apply(op, dtype, &[left, right], None)?.into()))
        }
    }
}

fn zip_sparse(op: Op, dtype: DType, left: &Matrix, right: &Matrix) -> Result<Matrix> {
    if left.shape() != right.shape() {
        broadcast_shapes(&left.shape(), &right.shape())?;
        return Err(would_broadcast(&left.shape(), &right.shape()));
    }
    let keeps_own = match op.zero() {
        Zero::Lost => return Err(would_fill(&op.name())),
        Zero::IfAll => [true, true],
        Zero::IfFirst => [true, false],
        Zero::IfAny => [false, false],
    };
    merge(op, dtype, [left, right], keeps_own)
}

/// The matrix is operand number `side`.
fn zip_dense(op: Op, dtype: DType, matrix: &Matrix, side: usize, dense: &Operand) -> Result<Mixed> {
    let zero = op.zero();
    if zero == Zero::IfAny || (zero == Zero::IfFirst && side == 0) {
        return matrix.zip_entries(op, dtype, side, dense).map(Mixed::Sparse);
    }
    // Nothing can be divided by the zeros, whatever it is.
    if dense.shape().is_empty() && zero != Zero::IfFirst {
        let number = on_cpu(dense)?;
        let formula = |values: &Operand| apply_in_order(op, dtype, side, values, &number);
        return matrix.map_values(&op.name(), formula).map(Mixed::Sparse);
    }
    if zero != Zero::IfAll && !op.is_comparison() {
        return Err(would_fill(&op.name()));
    }
    broadcast_shapes(&matrix.shape(), dense.shape())?;
    Ok(Mixed::Dense(apply_in_order(op, dtype, side, &matrix.to_dense()?.into(), dense)?.into()))
}

fn on_cpu(single: &Operand) -> Result<Operand> {
    match single {
        Operand::Array(array) => Ok(Array::from_scalar(array.dtype(), array.first()?)?.into()),
        Operand::Scalar(_) => Ok(single.clone()),
    }
}

/// `own` is operand number `side`.
fn apply_in_order(op: Op, dtype: DType, side: usize, own: &Operand, other: &Operand) -> Result<Array> {
    match side {
        0 => elementwise::apply(op, dtype, &[own, other], None),
        _ if op.is_comparison() => elementwise::apply(op.mirrored(), dtype, &[own, other], None),
        _ => elementwise::apply(op, dtype, &[other, own], None),
    }
}

fn would_fill(operation: &str) -> Box<Error> {
    Error::Argument(format!("{operation} would fill the zeros of a sparse matrix: call to_dense first"))
        .into()
}

fn would_broadcast(shape: &[usize], other: &[usize]) -> Box<Error> {
    let shapes = format!("shapes {shape:?} and {other:?}");
    Error::Shape(format!("a sparse matrix is not broadcast, as {shapes} would need: call to_dense first"))
        .into()
}
