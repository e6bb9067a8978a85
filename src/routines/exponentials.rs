//! Sums of exponentials, taken relative to the greatest of each lane so that none overflows.

use super::{inexact_type, map, zip};
use crate::array::{Array, Operand};
use crate::elementwise;
use crate::error::Result;
use crate::kernels::Op;
use crate::math::Function;
use crate::reductions::{self, Options, Reduction, converted};
use crate::types::Scalar;

/// The exponentials of the elements less the `shifts` of their lanes, and the `totals` of those.
struct Exponentials {
    shifts: Array,
    terms: Array,
    totals: Array,
}

impl Exponentials {
    fn of(array: &Array, options: &Options) -> Result<Self> {
        let dtype = inexact_type(array.dtype()).working();
        let lanes = Options { keepdims: true, ..*options };
        let peaks = reductions::reduce(Reduction::Max, array, &Options { nan: false, ..lanes })?;
        let peaks = converted(peaks, dtype)?;
        // An infinity less itself is NaN, so a lane that peaks at one is left where it is.
        let is_finite = map(Op::IsFinite, &peaks)?.into();
        let shifts = elementwise::select(&is_finite, &peaks.into(), &Operand::Scalar(Scalar::Int(0)), dtype)?;

        let shifted = zip(Op::Sub, &converted(array.clone(), dtype)?, shifts.clone())?;
        let terms = map(Op::Math(Function::Exp), &shifted)?;
        let totals = reductions::reduce(Reduction::Sum, &terms, &lanes)?;
        Ok(Self { shifts, terms, totals })
    }
}

/// The logarithm of the sum of the exponentials of each lane.
pub fn logsumexp(array: &Array, options: &Options) -> Result<Array> {
    let Exponentials { shifts, totals, .. } = Exponentials::of(array, options)?;
    let logarithms = zip(Op::Add, &map(Op::Math(Function::Log), &totals)?, shifts)?;
    let shape = options.axes.remove_from(array.shape(), options.keepdims);
    converted(logarithms, inexact_type(array.dtype()))?.reshaped(&shape)
}

/// The exponential of each element as a share of the sum of those in its lane.
pub fn softmax(array: &Array, options: &Options) -> Result<Array> {
    let dtype = inexact_type(array.dtype());
    if array.size() == 0 {
        return Array::zeros(dtype, array.shape());
    }
    let Exponentials { terms, totals, .. } = Exponentials::of(array, options)?;
    converted(zip(Op::Div, &terms, totals)?, dtype)
}
