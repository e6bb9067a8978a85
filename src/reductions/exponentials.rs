//! Sums of exponentials, taken relative to the greatest of each lane so that none overflows.

use super::steps::{inexact_type, map, zip};
use super::{Options, Reduction, converted, reduce};
use crate::array::{Array, Operand};
use crate::elementwise;
use crate::error::Result;
use crate::graph::{Expr, Reduce};
use crate::kernels::{Fold, Op};
use crate::math::Function;
use crate::plan::Lanes;
use crate::types::Scalar;

/// The logarithm of the sum of the exponentials of each lane.
pub fn logsumexp(array: &Array, options: &Options) -> Result<Array> {
    let dtype = inexact_type(array.dtype()).working();
    let lanes = Options { keepdims: true, ..*options };
    let peaks = converted(reduce(Reduction::Max, array, &Options { nan: false, ..lanes })?, dtype)?;

    // The term of a peak is 1, in which much smaller ones would be lost, so peaks are counted apart.
    let values = converted(array.clone(), dtype)?;
    let is_peak = || zip(Op::Eq, &values, peaks.clone());
    let terms = map(Op::Math(Function::Exp), &zip(Op::Sub, &values, peaks.clone())?)?;
    let lesser =
        elementwise::select(&is_peak()?.into(), &Operand::Scalar(Scalar::Int(0)), &terms.into(), dtype)?;
    let peak_counts = reduce(Reduction::CountTrue, &is_peak()?, &lanes)?;
    let ties = zip(Op::Sub, &peak_counts, Operand::Scalar(Scalar::Int(1)))?;
    let excess = zip(Op::Add, &reduce(Reduction::Sum, &lesser, &lanes)?, ties)?;

    // A lane of nothing but skipped NaN has no peak, and is a sum of no terms.
    let peaks = zip(Op::NanTo, &peaks, Operand::Scalar(Scalar::Int(0)))?;
    let logarithms = zip(Op::Add, &map(Op::Math(Function::Log1p), &excess)?, peaks)?;
    let shape = options.axes.remove_from(array.shape(), options.keepdims);
    converted(logarithms, inexact_type(array.dtype()))?.reshaped(&shape)
}

#[derive(Clone, Copy, Debug)]
pub enum Shares {
    Plain,
    Logarithmic,
}

/// The exponential of each element as a share of the sum of those in its lane.
pub fn softmax(array: &Array, options: &Options, shares: Shares) -> Result<Array> {
    let dtype = inexact_type(array.dtype());
    if array.size() == 0 {
        return Array::zeros(dtype, array.shape());
    }
    let operand = array.clone().into();
    elementwise::compute(&[&operand], None, |reader| {
        let lanes = Lanes::in_any_order(array.layout(), options.axes);
        let fold = |values: &Expr, fold: Fold, lanes: Lanes| {
            values.reduce(Reduce { fold, shape: array.shape().into(), lanes }, values.dtype())
        };
        let values = reader.read(&operand, dtype.working())?;
        let zero = Expr::constant(values.dtype(), Scalar::Int(0));
        let peaks = fold(&values, Fold::Extreme { greatest: true, nan_wins: false }, lanes)?;
        let shifts = peaks.map(Op::IsFinite)?.select(&peaks, &zero)?;
        let exponents = values.zip(Op::Sub, &shifts)?;
        let terms = exponents.map(Op::Math(Function::Exp))?;
        let summed = if options.nan { terms.zip(Op::NanTo, &zero)? } else { terms.clone() };
        let totals = fold(&summed, Fold::Sum, Lanes::row_major(array.ndim(), options.axes))?;
        match shares {
            Shares::Plain => terms.zip(Op::Div, &totals)?.cast(dtype),
            Shares::Logarithmic => exponents.zip(Op::Sub, &totals.map(Op::Math(Function::Log))?)?.cast(dtype),
        }
    })
}
