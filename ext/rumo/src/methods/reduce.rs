//! Reductions, and the keywords that they share.

use magnus::Value;
use rumo_core::array::Array;
use rumo_core::kernels::{Op, Running, Scan};
use rumo_core::layout::AxisSet;
use rumo_core::reductions::{self, Options, Reduction};
use rumo_core::types::DType;

use super::elementwise::apply;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::values::pair;
use crate::interpreter::{Draft, NArray, values};
use crate::{arguments, numbers, objects, operands};

/// The options of a call whose `positional` arguments are axes.
#[inline]
pub fn options(call: &Call, positional: &[Value], ndim: usize, marked: AxisSet) -> Result<Options> {
    let mut options = Options::along(arguments::axes(call.keyword("axis"), positional, ndim, marked)?);
    if call.has_keyword_besides("axis") {
        (options.keepdims, options.nan) = (call.flag("keepdims"), call.flag("nan"));
        options.ddof = call.keyword("ddof").map_or(Ok(options.ddof), numbers::to_float)?;
    }
    Ok(options)
}

/// The receiver's array, and the options of a call whose arguments are all axes.
#[inline]
pub fn input(call: &Call, this: &NArray) -> Result<(Array, Options)> {
    let array = this.array();
    let options = options(call, call.arguments, array.ndim(), this.marked_axes())?;
    Ok((array, options))
}

/// The index reductions. As in Numo, a zero-dimensional array gives 0 whatever axis is named.
pub fn position(call: &Call, reduction: Reduction) -> Result<Value> {
    if call.this()?.ask(|layout| layout.ndim() == 0) && call.keyword("out").is_none() {
        return Ok(values::integer(0));
    }
    reduce(call, reduction)
}

pub fn reduce(call: &Call, reduction: Reduction) -> Result<Value> {
    let this = call.this()?;
    let takes_all = call.arguments.is_empty() && !call.has_keywords() && this.marked_axes() == AxisSet::NONE;
    if takes_all
        && this.is_plain()
        && let Some(number) = this.reduce_to_number(reduction)?
    {
        return Ok(values::number(number));
    }
    let (array, options) = input(call, &this)?;
    if array.dtype() != DType::RObject && !call.has_keyword_besides("axis") {
        let result = reductions::reduce(reduction, &array, &options)?;
        return if result.ndim() == 0 { values::first_of(&result) } else { call.answer(Draft::new(result)) };
    }
    let dtype = call.working_type()?;
    let (this, array) = as_type(this, array, dtype)?;
    let result = match call.keyword("initial") {
        Some(initial) => with_initial(reduction, &this, &array, &options, initial)?,
        None => reduce_any(reduction, &this, &array, &options)?,
    };
    hand_over(call, operands::cast(&result, dtype.unwrap_or(result.dtype()))?)
}

/// An object and its array, cast if a type is given. A large cast is left pending, and joins the pass that reads it.
fn as_type(this: NArray, array: Array, dtype: Option<DType>) -> Result<(NArray, Array)> {
    let Some(dtype) = dtype.filter(|&dtype| dtype != array.dtype()) else { return Ok((this, array)) };
    let cast = operands::cast(&this.derive(array), dtype)?;
    let array = cast.array();
    Ok((cast, array))
}

fn reduce_any(reduction: Reduction, this: &NArray, array: &Array, options: &Options) -> Result<NArray> {
    match array.dtype() {
        DType::RObject => objects::reductions::reduce(reduction, this, array, options),
        _ => Ok(NArray::new(reductions::reduce(reduction, array, options)?)),
    }
}

/// Folds `initial` in as one more element of each lane, which may then be empty.
fn with_initial(
    reduction: Reduction,
    this: &NArray,
    array: &Array,
    options: &Options,
    initial: Value,
) -> Result<NArray> {
    let (op, dtype) = match (reduction, options.nan) {
        (Reduction::Sum, _) => (Op::Add, reductions::total_type(array.dtype())),
        (Reduction::Prod, _) => (Op::Mul, reductions::total_type(array.dtype())),
        (Reduction::Min, nan) => (if nan { Op::MinOrNan } else { Op::Min }, array.dtype()),
        (_, nan) => (if nan { Op::MaxOrNan } else { Op::Max }, array.dtype()),
    };
    if let (Some((least, most)), Some(number)) = (dtype.integer_range(), numbers::to_scalar(initial)?)
        && !(least as f64..=most as f64).contains(&number.to_f64())
    {
        return Err(Error::range(format!("initial: {number} is out of range for {dtype}")));
    }
    let start =
        NArray::new(Array::unallocated(dtype, &options.axes.remove_from(array.shape(), options.keepdims))?);
    operands::store(&start.array(), initial)?;
    if array.size() == 0 {
        return Ok(start);
    }
    let reduced = reduce_any(reduction, this, array, options)?;
    arguments::narray(match dtype {
        DType::RObject => objects::elementwise::binary(op, [start.value(), reduced.value()], &[])?,
        _ => apply(op, dtype, &[&start.array().into(), &reduced.array().into()], &[])?,
    })
}

/// Stores the result in the array that `out:` names, or else gives it, as a number if it has no axes.
pub fn hand_over(call: &Call, result: NArray) -> Result<Value> {
    let Some(out) = call.keyword("out") else { return operands::extract(result.value()) };
    let (destination, source) = (arguments::narray(out)?.writable()?, result.array());
    if destination.shape() != source.shape() {
        let (given, needed) = (destination.shape(), source.shape());
        return Err(Error::fault(
            Fault::Shape,
            format!("out: has shape {given:?}, but the result has {needed:?}"),
        ));
    }
    operands::store(&destination, result.value()).map(|()| out)
}

/// `count_true` and `count_false`, which find none in an empty array.
pub fn count(call: &Call, reduction: Reduction) -> Result<Value> {
    let (array, options) = input(call, &call.this()?)?;
    if array.size() > 0 {
        return reduce(call, reduction);
    }
    let shape = options.axes.remove_from(array.shape(), options.keepdims);
    hand_over(call, NArray::new(Array::zeros(DType::Int64, &shape)?))
}

/// `all?`, `any?` and `none?`: true or false without arguments, and otherwise a `Bit` array.
pub fn test(call: &Call, reduction: Reduction) -> Result<Value> {
    let (array, options) = input(call, &call.this()?)?;
    if array.size() == 0 {
        return Ok(values::boolean(reduction == Reduction::None));
    }
    let result = reductions::reduce(reduction, &array, &options)?;
    match (call.arguments, call.has_keywords(), call.keyword("out")) {
        ([], false, _) if result.ndim() == 0 => Ok(values::boolean(result.first()?.is_nonzero())),
        (_, _, None) => Ok(NArray::new(result).value()),
        _ => hand_over(call, NArray::new(result)),
    }
}

pub fn minmax(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let (array, options) = input(call, &this)?;
    if array.dtype() != DType::RObject {
        let [least, greatest] = reductions::extremes(&array, &options)?;
        return Ok(pair(operands::extracted(least)?, operands::extracted(greatest)?));
    }
    let extreme = |reduction| operands::extract(reduce_any(reduction, &this, &array, &options)?.value());
    Ok(pair(extreme(Reduction::Min)?, extreme(Reduction::Max)?))
}

pub fn mulsum(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let dtype = call.working_type()?;
    let given = match NArray::from_value(call.arguments[0]) {
        None if numbers::to_scalar(call.arguments[0])?.is_none() => {
            factor_from(call.arguments[0], &this, dtype)?.value()
        }
        _ => call.arguments[0],
    };
    let own_ndim = this.array().ndim();
    let ndim = NArray::from_value(given).map_or(0, |other| other.array().ndim()).max(own_ndim);
    let options = options(call, &call.arguments[1..], ndim, this.marked_axes().shifted(ndim - own_ndim))?;
    hand_over(call, sum_of_products([call.receiver, given], dtype, &options)?)
}

/// A list or number as a factor of `this`. It takes the type of the product if that is given, keeps its own beside
/// a mask, and otherwise takes that of `this`.
pub fn factor_from(given: Value, this: &NArray, dtype: Option<DType>) -> Result<NArray> {
    let dtype = match (dtype, this.dtype()) {
        (Some(dtype), _) => dtype,
        (None, DType::Bit) => {
            operands::common_type(&[this.value(), given])?.unwrap_or(DType::Bit).for_arithmetic()
        }
        (None, own) => own,
    };
    operands::beside(given, dtype)
}

/// In `dtype` if it is given. The first value is an array.
pub fn sum_of_products(given: [Value; 2], dtype: Option<DType>, options: &Options) -> Result<NArray> {
    if operands::involves_objects(&given) || dtype == Some(DType::RObject) {
        let products = arguments::narray(objects::elementwise::binary(Op::Mul, given, &[])?)?;
        let sums = objects::reductions::reduce(Reduction::Sum, &products, &products.array(), options)?;
        return operands::cast(&sums, dtype.unwrap_or(DType::RObject));
    }
    let left = arguments::narray(given[0])?.array();
    let right = operands::operand(given[1], left.dtype())?;
    let dtype = dtype.unwrap_or(right.promote(left.dtype()).for_arithmetic());
    operands::check_fit(&right, dtype)?;
    Ok(NArray::new(reductions::sum_of_products(&left.into(), &right, dtype, options)?))
}

pub fn scan(call: &Call, running: Running) -> Result<Value> {
    let this = call.this()?;
    let (array, options) = input(call, &this)?;
    let is_extreme = matches!(running, Running::Min | Running::Max);
    let dtype = call.working_type()?.unwrap_or(array.dtype().for_arithmetic());
    let (this, array) = as_type(this, array, Some(dtype))?;
    // Extremes skip NaN unless `nan:` is given, and sums and products only if it is.
    let scan = Scan { running, skip_nan: options.nan != is_extreme };
    let result = match array.dtype() {
        DType::RObject => objects::reductions::scan(&this, &array, scan, options.axes)?,
        _ => NArray::new(reductions::scan(&array, scan, options.axes)?),
    };
    operands::deliver_copy(&[call.receiver], result)
}

pub fn bincount(call: &Call) -> Result<Value> {
    let least_bins = call.keyword("minlength").map_or(Ok(0), arguments::count)?;
    let weights = call.optional(0).map(|weights| match NArray::from_value(weights) {
        Some(single) if single.dtype() == DType::SFloat => Ok(single.array()),
        _ => operands::to_narray(weights, DType::DFloat).map(|weights| weights.array()),
    });
    let counts = reductions::bincount(&call.this()?.array(), weights.transpose()?.as_ref(), least_bins)?;
    Ok(NArray::new(counts).value())
}
