//! Reductions, in which the zeros that are not stored count too. Their results are dense.

use super::Matrix;
use crate::array::{Array, Operand};
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::kernels::{Fold, Op};
use crate::layout::{AxisSet, Shape};
use crate::reductions::{self, Options, Reduction, Terms, converted, inexact_type, total_type};
use crate::types::{DType, Kind, Scalar};
use crate::{elementwise, runtime};

const ZERO: Scalar = Scalar::Int(0);

impl Matrix {
    /// Takes sums, means, extremes and their positions. `CountTrue` counts the elements that are not zero.
    pub fn reduce(&self, reduction: Reduction, options: &Options) -> Result<Array> {
        use Reduction::{ArgMax, ArgMin, CountTrue, Max, Mean, Min, Sum};
        if reduction != CountTrue {
            reductions::refuse_empty(&self.shape())?;
        }
        let axis = (0..2).find(|&axis| !options.axes.contains(1 - axis));
        let lanes = Lanes { matrix: self, axis, nan: options.nan && self.dtype().is_inexact() };
        let reduced = match (reduction, axis) {
            (Sum, _) => lanes.sum(Fold::Sum, total_type(self.dtype())),
            (Mean, _) => lanes.mean(),
            (CountTrue, _) => lanes.count(|values| values.with(Op::Ne, ZERO)),
            (Min | Max | ArgMin | ArgMax, _) if self.dtype().kind() == Kind::Complex => {
                Err(self.unsupported(reduction))
            }
            (Min | Max | ArgMin | ArgMax, Some(_)) => lanes.extreme(reduction),
            (Min | Max, None) => lanes.extreme_of_all(reduction),
            (ArgMin | ArgMax, None) => lanes.position_among_all(reduction),
            _ => Err(self.unsupported(reduction)),
        }?;
        reduced.reshaped(&options.axes.remove_from(&self.shape(), options.keepdims))
    }

    /// As [`reductions::norm`].
    pub fn norm(&self, order: Option<f64>, options: &Options) -> Result<Array> {
        let norms = reductions::norm(self, order, options)?;
        if !order.is_some_and(|order| order < 0.0) || (0..2).all(|axis| options.axes.contains(axis)) {
            return Ok(norms);
        }
        // The negative power of a zero is infinite, which makes the norm of its lane zero.
        let is_full = self.cast(DType::Bit)?.reduce(Reduction::Min, options)?;
        let stays = norms.map(Op::IsNan)?.zip(Op::Or, &is_full.into())?;
        elementwise::select(&stays.into(), &norms.clone().into(), &Operand::Scalar(ZERO), norms.dtype())
    }

    fn unsupported(&self, reduction: Reduction) -> Box<Error> {
        Error::Unsupported { operation: format!("{reduction:?}").to_lowercase(), dtype: self.dtype() }.into()
    }
}

/// Operations visit only the entries. So a norm of a negative order misses the zeros, which [`Matrix::norm`] mends.
impl Terms for Matrix {
    fn dtype(&self) -> DType {
        self.dtype()
    }

    fn shape(&self) -> Shape {
        self.shape()[..].into()
    }

    fn converted(&self, dtype: DType) -> Result<Self> {
        self.cast(dtype)
    }

    fn map(&self, op: Op) -> Result<Self> {
        Ok(self.with_values(self.values.map(op)?))
    }

    fn zip(&self, op: Op, other: &Operand) -> Result<Self> {
        self.zip_entries(op, self.dtype(), 0, other)
    }

    fn reduce(&self, reduction: Reduction, options: &Options) -> Result<Array> {
        self.reduce(reduction, options)
    }
}

/// Its results are vectors, with an element for each lane.
#[derive(Clone, Copy)]
struct Lanes<'a> {
    matrix: &'a Matrix,
    /// None if the whole matrix is one lane.
    axis: Option<usize>,
    /// As in [`Options`].
    nan: bool,
}

impl Lanes<'_> {
    /// Folds a formula of the values, which gives zero for zero.
    fn fold(self, fold: Fold, dtype: DType, formula: impl FnOnce(Expr) -> Result<Expr>) -> Result<Array> {
        let Matrix { pattern, values } = self.matrix;
        if pattern.nnz() == 0 {
            return Array::zeros(dtype, &[self.axis.map_or(1, |axis| pattern.shape()[1 - axis])]);
        }
        let terms = formula(values.expr()?.cast(values.dtype().for_arithmetic().widest())?)?;
        Ok(Array::from_view(runtime::reduce_entries(&terms, pattern, self.axis, fold, dtype)?))
    }

    fn sum(self, fold: Fold, dtype: DType) -> Result<Array> {
        self.fold(fold, dtype, |values| if self.nan { values.with(Op::NanTo, ZERO) } else { Ok(values) })
    }

    fn count(self, test: impl FnOnce(Expr) -> Result<Expr>) -> Result<Array> {
        self.fold(Fold::Sum, DType::Int64, |values| test(values)?.cast(DType::Int64))
    }

    fn mean(self) -> Result<Array> {
        let (dtype, shape) = (self.matrix.dtype(), self.matrix.shape());
        let (fold, wide) =
            (if dtype.is_inexact() { Fold::Sum } else { Fold::ExactSum }, inexact_type(dtype).widest());
        let sums = self.sum(fold, wide)?;
        let mut len =
            Operand::Scalar(Scalar::Int(self.axis.map_or(shape[0] * shape[1], |axis| shape[axis]) as i128));
        if self.nan {
            let skipped = self.count(|values| values.map(Op::IsNan))?.into();
            len = elementwise::apply(Op::Sub, DType::Int64, &[&len, &skipped], None)?.into();
        }
        converted(sums.zip(Op::Div, &len)?, inexact_type(dtype))
    }

    /// For lanes along an axis.
    fn extreme(self, reduction: Reduction) -> Result<Array> {
        let (greatest, nan_wins) = (matches!(reduction, Reduction::Max | Reduction::ArgMax), self.nan);
        if matches!(reduction, Reduction::Min | Reduction::Max) {
            return self.fold(Fold::Extreme { greatest, nan_wins }, self.matrix.dtype(), Ok);
        }
        let lane_len = self.matrix.shape()[self.axis.unwrap_or_default()];
        self.fold(Fold::Position { greatest, nan_wins }, DType::for_positions(lane_len), Ok)
    }

    fn extreme_of_all(self, reduction: Reduction) -> Result<Array> {
        let of_lines = Self { axis: Some(self.matrix.pattern.minor()), ..self }.extreme(reduction)?;
        self.among(&of_lines, reduction)
    }

    /// The first in row-major order is in the first row that has one.
    fn position_among_all(self, reduction: Reduction) -> Result<Array> {
        let (rows, [count, row_len]) = (Self { axis: Some(1), ..self }, self.matrix.shape());
        let extremes =
            rows.extreme(if reduction == Reduction::ArgMax { Reduction::Max } else { Reduction::Min })?;
        let row = self.among(&extremes, reduction)?.first()?.wrapped() as usize;
        let columns = rows.extreme(reduction)?;
        let column = columns.get(columns.layout().offset_at_flat(row))?.wrapped() as usize;
        Array::from_scalar(
            DType::for_positions(count * row_len),
            Scalar::Int((row * row_len + column) as i128),
        )
    }

    fn among(self, results: &Array, reduction: Reduction) -> Result<Array> {
        reductions::reduce(reduction, results, &Options { nan: self.nan, ..Options::along(AxisSet::ALL) })
    }
}
