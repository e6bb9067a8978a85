//! Norms of vectors and matrices, taken in double precision.

use super::steps::{inexact_type, map, zip};
use super::{Options, Reduction, converted, reduce};
use crate::array::{Array, Operand};
use crate::error::{Error, Result};
use crate::kernels::Op;
use crate::layout::{AxisSet, Shape};
use crate::math::Function;
use crate::types::{DType, Scalar};

/// A sum of powers below this may have lost digits to underflow.
const LEAST_SAFE_SUM: f64 = f64::MIN_POSITIVE / f64::EPSILON;

/// What a norm is taken of: a dense array, or a sparse matrix. A second operand takes the type of the first.
pub trait Terms: Sized {
    fn dtype(&self) -> DType;
    fn shape(&self) -> Shape;
    fn converted(&self, dtype: DType) -> Result<Self>;
    fn map(&self, op: Op) -> Result<Self>;
    fn zip(&self, op: Op, other: &Operand) -> Result<Self>;
    fn reduce(&self, reduction: Reduction, options: &Options) -> Result<Array>;
}

impl Terms for Array {
    fn dtype(&self) -> DType {
        self.dtype()
    }

    fn shape(&self) -> Shape {
        self.shape().into()
    }

    fn converted(&self, dtype: DType) -> Result<Self> {
        converted(self.clone(), dtype)
    }

    fn map(&self, op: Op) -> Result<Self> {
        map(op, self)
    }

    fn zip(&self, op: Op, other: &Operand) -> Result<Self> {
        zip(op, self, other.clone())
    }

    fn reduce(&self, reduction: Reduction, options: &Options) -> Result<Array> {
        reduce(reduction, self, options)
    }
}

/// The norm of each lane: Euclidean over any axes unless there is an `order`. That is the order of a
/// vector norm along one axis, and of a matrix norm along two.
pub fn norm(array: &impl Terms, order: Option<f64>, options: &Options) -> Result<Array> {
    let (dtype, shape) = (inexact_type(array.dtype()), array.shape());
    let values = array.converted(dtype.widest())?;
    let lanes = Lanes { axes: options.axes, skips_nan: options.nan };
    let axes: Shape = (0..shape.len()).filter(|&axis| options.axes.contains(axis)).collect();

    let norms = match (order, &axes[..]) {
        (None, _) => lanes.power_norm(&values, 2.0),
        (Some(order), [] | [_]) if !order.is_nan() => lanes.vector_norm(&values, order),
        (Some(order), &[rows, columns]) if order.abs() == 1.0 || order.is_infinite() => {
            let summed =
                Lanes { axes: AxisSet::only(if order.is_infinite() { columns } else { rows }), ..lanes };
            lanes.extreme(&summed.sum(&values.map(Op::Abs)?)?, order > 0.0)
        }
        (Some(order), _) => Err(Error::Argument(format!(
            "no norm of order {order} along {} axes: give one axis, or 1, -1 or an infinity for a matrix",
            axes.len()
        ))
        .into()),
    }?;
    converted(norms, dtype.real())?.reshaped(&options.axes.remove_from(&shape, options.keepdims))
}

/// Reduced axes keep a length of one.
#[derive(Clone, Copy)]
struct Lanes {
    axes: AxisSet,
    skips_nan: bool,
}

impl Lanes {
    fn reduce(self, reduction: Reduction, values: &impl Terms, nan: bool) -> Result<Array> {
        values.reduce(reduction, &Options { keepdims: true, nan, ..Options::along(self.axes) })
    }

    fn sum(self, values: &impl Terms) -> Result<Array> {
        self.reduce(Reduction::Sum, values, self.skips_nan)
    }

    fn extreme(self, values: &impl Terms, greatest: bool) -> Result<Array> {
        self.reduce(if greatest { Reduction::Max } else { Reduction::Min }, values, !self.skips_nan)
    }

    fn vector_norm(self, values: &impl Terms, order: f64) -> Result<Array> {
        if order.is_infinite() {
            return self.extreme(&values.map(Op::Abs)?, order > 0.0);
        }
        if order != 0.0 {
            return self.power_norm(values, order);
        }
        let counted = values.map(Op::Abs)?.zip(if self.skips_nan { Op::Gt } else { Op::Ne }, &float(0.0))?;
        self.sum(&counted.converted(DType::DFloat)?)
    }

    fn power_norm(self, values: &impl Terms, order: f64) -> Result<Array> {
        let sums = self.sum(&powers(values, order)?)?;
        if are_safe(&sums)? {
            return roots(&sums, order);
        }
        // Measured against the one with the greatest power, those that matter neither overflow nor vanish.
        let magnitudes = values.map(Op::Abs)?;
        let units = zip(Op::Max, &self.extreme(&magnitudes, order > 0.0)?, float(f64::MIN_POSITIVE))?;
        let units = zip(Op::Min, &units, float(f64::MAX))?;
        let sums = self.sum(&powers(&magnitudes.zip(Op::Div, &units.clone().into())?, order)?)?;
        zip(Op::Mul, &roots(&sums, order)?, units)
    }
}

fn float(value: f64) -> Operand {
    Operand::Scalar(Scalar::Float(value))
}

fn powers<T: Terms>(values: &T, order: f64) -> Result<T> {
    if order == 2.0 { values.map(Op::AbsSquared) } else { values.map(Op::Abs)?.zip(Op::Pow, &float(order)) }
}

fn roots(sums: &Array, order: f64) -> Result<Array> {
    if order == 2.0 { map(Op::Math(Function::Sqrt), sums) } else { zip(Op::Pow, sums, float(order.recip())) }
}

fn are_safe(sums: &Array) -> Result<bool> {
    let extreme = |reduction| reduce(reduction, sums, &Options::along(AxisSet::ALL))?.first();
    Ok(extreme(Reduction::Min)?.to_f64() >= LEAST_SAFE_SUM && extreme(Reduction::Max)?.to_f64().is_finite())
}
