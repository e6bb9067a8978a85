//! Reductions of arrays along sets of axes.

mod bincount;
mod direct;
mod exponentials;
mod moments;
mod norms;
mod peaks;
mod positions;
mod steps;
mod table;

pub use bincount::bincount;
pub use direct::reduce_to_number;
pub use exponentials::{Shares, logsumexp, softmax};
pub use norms::{Terms, norm};
pub use peaks::relative_to_peaks;
pub use positions::{flat_positions, make_flat};
pub(crate) use steps::inexact_type;

use crate::array::{Array, Operand, Reader};
use crate::elementwise;
use crate::error::{Error, Result};
use crate::graph::{self, Expr, Reduce};
use crate::kernels::{Fold, Op, Scan};
use crate::layout::{AxisSet, Shape, checked_size};
use crate::plan::{Lanes, Sink};
use crate::runtime;
use crate::schedule::Request;
use crate::tuning::LEAST_BANDED_BYTES;
use crate::types::{DType, Kind, Scalar};
use table::SingleFold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    KahanSum,
    Prod,
    Min,
    Max,
    Ptp,
    Mean,
    Var,
    Stddev,
    Rms,
    /// The position within the lane.
    ArgMin,
    ArgMax,
    /// The flat position within the whole array.
    MinIndex,
    MaxIndex,
    CountTrue,
    CountFalse,
    All,
    Any,
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub axes: AxisSet,
    pub keepdims: bool,
    /// Turns the usual treatment of NaN around: sums and moments skip it, and extremes propagate it.
    pub nan: bool,
    /// What a variance takes from the count before dividing by it.
    pub ddof: f64,
}

impl Options {
    pub fn along(axes: AxisSet) -> Self {
        Self { axes, keepdims: false, nan: false, ddof: 1.0 }
    }

    fn shape_of(&self, reduced: Array, shape: &[usize]) -> Result<Array> {
        if self.keepdims { Ok(reduced) } else { reduced.reshaped(&self.axes.remove_from(shape, false)) }
    }
}

pub fn refuse_empty(shape: &[usize]) -> Result<()> {
    if shape.contains(&0) { Err(Error::EmptyReduction { shape: shape.to_vec() }.into()) } else { Ok(()) }
}

/// The type of a sum or product: integers and bits widen to 64 bits.
pub fn total_type(dtype: DType) -> DType {
    if dtype.is_integer() { dtype.widest() } else { dtype.for_arithmetic() }
}

#[inline]
pub fn reduce(reduction: Reduction, array: &Array, options: &Options) -> Result<Array> {
    match direct::reduce(reduction, array, options)? {
        Some(result) => Ok(result),
        None => reduce_by_plan(reduction, array, options),
    }
}

fn reduce_by_plan(reduction: Reduction, array: &Array, options: &Options) -> Result<Array> {
    use Reduction::*;
    let (dtype, nan_wins) = (array.dtype(), options.nan);
    let lanes = match reduction {
        ArgMin | ArgMax | MinIndex | MaxIndex => Lanes::in_order(array.layout(), options.axes),
        _ => Lanes::in_any_order(array.layout(), options.axes),
    };
    let mut input = Folder::new(array.shape(), lanes, options.nan && dtype.is_inexact())?;
    input.is_deferred = is_worth_deferring(reduction, array, options);
    let values = input.read(array)?.cast(dtype.working())?;
    if let Some(single) = reduction.as_single_fold(dtype, options.nan, input.lane_len(), array.size()) {
        return options.shape_of(input.single_fold(&values, single)?, array.shape());
    }

    let reduced = match reduction {
        Min | Max | All | Any | ArgMin | ArgMax | CountTrue => unreachable!("it is always a single fold"),
        Sum => input.sum(&values, total_type(dtype)),
        KahanSum => input.compensated_sum(&values),
        Prod => input.fold(
            &input.replacing_nan(&values.cast(total_type(dtype).widest())?, 1)?,
            Fold::Product,
            total_type(dtype),
        ),
        None => combine(
            Op::Not,
            &[input.fold(&values, Fold::Extreme { greatest: true, nan_wins }, dtype)?.into()],
        ),
        Ptp => {
            let [least, greatest] = input.extremes(&values, nan_wins, dtype)?;
            combine(Op::Sub, &[greatest.into(), least.into()])
        }
        Mean | Var | Stddev | Rms => moments::moment(reduction, &input, &values, dtype, options.ddof),
        MinIndex | MaxIndex => {
            let position = Fold::Position { greatest: reduction == MaxIndex, nan_wins };
            flat_positions(&input.fold(&values, position, DType::Int64)?, array.shape(), options.axes)
        }
        CountFalse => input.sum(&values.map(Op::Not)?, DType::Int64),
    }?;
    options.shape_of(reduced, array.shape())
}

/// Whether a reduction is a statistic of rows that is likely to be applied to them, and has something to gain from
/// running together with that. None of these can fail later for want of a kernel.
fn is_worth_deferring(reduction: Reduction, array: &Array, options: &Options) -> bool {
    use Reduction::*;
    let mut are_reduced = (0..array.ndim()).map(|axis| options.axes.contains(axis));
    options.keepdims
        && matches!(reduction, Sum | Prod | Min | Max | Mean | Var | Stddev | Rms)
        && array.dtype().kind() == Kind::Float
        && array.device().is_cpu()
        && graph::should_defer(array.size(), array.device())
        && !graph::is_memory_tight()
        && (!options.axes.contains(0)
            && are_reduced.clone().is_sorted()
            && are_reduced.next_back() == Some(true))
        && (array.size() * array.dtype().size() >= LEAST_BANDED_BYTES || array.storage().is_pending())
}

/// The least and the greatest of each lane. Unlike two reductions, this is one use of a pending array.
pub fn extremes(array: &Array, options: &Options) -> Result<[Array; 2]> {
    if array.takes_shortcuts() && array.storage().pending().is_none() {
        return Ok([reduce(Reduction::Min, array, options)?, reduce(Reduction::Max, array, options)?]);
    }
    let input = Folder::new(array.shape(), Lanes::in_any_order(array.layout(), options.axes), false)?;
    let values = array.expr()?.cast(array.dtype().working())?;
    let [least, greatest] = input.extremes(&values, options.nan, array.dtype())?;
    Ok([options.shape_of(least, array.shape())?, options.shape_of(greatest, array.shape())?])
}

/// The sums of the products of two operands cast to `dtype`, in that type.
pub fn sum_of_products(left: &Operand, right: &Operand, dtype: DType, options: &Options) -> Result<Array> {
    if let Some(result) = direct::sum_of_products(left, right, dtype, options)? {
        return Ok(result);
    }
    let shape = elementwise::result_shape(&[left, right])?;
    let lanes = match left {
        Operand::Array(array) if array.shape() == &shape[..] => {
            Lanes::in_any_order(array.layout(), options.axes)
        }
        _ => Lanes::row_major(shape.len(), options.axes),
    };
    let input = Folder::new(&shape, lanes, false)?;
    let read = |operand: &Operand| Reader::now().read(operand, dtype)?.cast(dtype.working());
    let (left, right) = (read(left)?, read(right)?);
    graph::keep_reused([&left, &right]);

    let mut products = left.zip(Op::Mul, &right)?;
    if options.nan && dtype.is_inexact() {
        let either_is_nan = left.map(Op::IsNan)?.zip(Op::Or, &right.map(Op::IsNan)?)?;
        products = either_is_nan.select(&Expr::constant(products.dtype(), Scalar::Int(0)), &products)?;
    }
    options.shape_of(input.sum(&products, dtype)?, &shape)
}

/// The running sums, products or extremes along the lanes, in the array's own type and shape.
pub fn scan(array: &Array, scan: Scan, axes: AxisSet) -> Result<Array> {
    refuse_empty(array.shape())?;
    let (values, lanes) =
        (array.expr()?.cast(scan.working_type(array.dtype()))?, Lanes::row_major(array.ndim(), axes));
    let scanned = Array::from_view(runtime::run_along(&values, array.shape(), &lanes, Sink::Scan(scan))?);
    converted(scanned, array.dtype())
}

/// The array itself if it has the type, or else a cast.
#[inline]
pub(crate) fn converted(array: Array, dtype: DType) -> Result<Array> {
    if array.dtype() == dtype { Ok(array) } else { elementwise::cast(array, dtype) }
}

/// Applies `op` to partial results, in the type of the first.
fn combine(op: Op, operands: &[Operand]) -> Result<Array> {
    let Operand::Array(first) = &operands[0] else { unreachable!("partial results are arrays") };
    let operands: smallvec::SmallVec<[_; 2]> = operands.iter().collect();
    elementwise::apply(op, first.dtype(), &operands, None)
}

/// Folds expressions of one shape along the same lanes. Reduced axes keep a length of one.
struct Folder {
    shape: Shape,
    lanes: Lanes,
    skips_nan: bool,
    /// Whether its results are left pending.
    is_deferred: bool,
}

impl Folder {
    fn new(shape: &[usize], lanes: Lanes, skips_nan: bool) -> Result<Self> {
        refuse_empty(shape)?;
        checked_size(shape)?;
        Ok(Self { shape: Shape::from_slice(shape), lanes, skips_nan, is_deferred: false })
    }

    /// Nothing is deferred any more if the elements may change, or are too long a formula.
    fn read(&mut self, array: &Array) -> Result<Expr> {
        let mut reader = if self.is_deferred { Reader::lazily() } else { Reader::now() };
        let values = reader.read_array(array)?;
        self.is_deferred = reader.is_lazy() && values.may_grow();
        if !self.is_deferred {
            graph::keep_reused([&values]);
        }
        Ok(values)
    }

    /// Like [`Self::read`], for a result of this folder, which nothing else can write.
    fn read_result(&self, result: &Array) -> Result<Expr> {
        if self.is_deferred { Reader::lazily().read_array(result) } else { result.expr() }
    }

    fn lane_len(&self) -> usize {
        self.lanes.axes.pick(&self.shape).product()
    }

    fn fold(&self, values: &Expr, fold: Fold, dtype: DType) -> Result<Array> {
        if self.is_deferred {
            let reduce = Reduce { fold, shape: self.shape.clone(), lanes: self.lanes.clone() };
            let result = Array::pending(
                values.reduce(reduce, dtype)?,
                &self.lanes.axes.remove_from(&self.shape, true),
            )?;
            runtime::defer_reduction(&self.read_result(&result)?)?;
            return Ok(result);
        }
        Ok(Array::from_view(runtime::run_along(values, &self.shape, &self.lanes, Sink::Reduce(fold, dtype))?))
    }

    fn single_fold(&self, values: &Expr, single: SingleFold) -> Result<Array> {
        let folded = self.fold(values, single.fold, single.dtype)?;
        match single.then {
            Some((op, operand)) => combine(op, &[folded.into(), Operand::Scalar(operand)]),
            None => Ok(folded),
        }
    }

    fn extremes(&self, values: &Expr, nan_wins: bool, dtype: DType) -> Result<[Array; 2]> {
        let outputs = &[false, true]
            .map(|greatest| (values, Sink::Reduce(Fold::Extreme { greatest, nan_wins }, dtype)));
        let views = runtime::run(Request { shape: &self.shape, lanes: Some(&self.lanes), outputs })?;
        Ok([0, 1].map(|output| Array::from_view(views[output].clone())))
    }

    fn replacing_nan(&self, values: &Expr, identity: i128) -> Result<Expr> {
        if self.skips_nan { values.with(Op::NanTo, Scalar::Int(identity)) } else { Ok(values.clone()) }
    }

    fn sum(&self, values: &Expr, dtype: DType) -> Result<Array> {
        self.fold(&self.replacing_nan(values, 0)?, Fold::Sum, dtype)
    }

    fn compensated_sum(&self, values: &Expr) -> Result<Array> {
        let values = self.replacing_nan(values, 0)?;
        let sum = |part: &Expr| self.fold(part, Fold::CompensatedSum, DType::DFloat);
        if values.dtype().kind() != Kind::Complex {
            return sum(&values);
        }
        combine(Op::Complex, &[sum(&values.map(Op::Real)?)?.into(), sum(&values.map(Op::Imag)?)?.into()])
    }
}
