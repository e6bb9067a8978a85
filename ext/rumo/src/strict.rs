//! Strict mode, which refuses the mistakes that Numo answers with a wrong result. Each check passes while it is off.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use magnus::{RArray, Value};
use rumo_core::array::Array;
use rumo_core::elementwise;
use rumo_core::kernels::Op;
use rumo_core::types::{DType, Kind};

use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{NArray, values};
use crate::{numbers, operands};

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn read_environment() {
    set(std::env::var_os("RUMO_STRICT").is_some_and(|value| !value.is_empty() && value != "0"));
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub fn set(is_on: bool) {
    IS_ON.store(is_on, Relaxed);
}

/// `complaint` says what would happen, and what to write instead.
#[inline(always)]
pub fn refuse_if(is_mistake: impl FnOnce() -> bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if is_on() && is_mistake() { Err(refusal(complaint())) } else { Ok(()) }
}

#[cold]
fn refusal(complaint: String) -> Error {
    Error::fault(Fault::Strict, format!("{complaint} (refused by Rumo.strict)"))
}

/// For Ruby's numbers, alone or in a list, that are about to take the type of an array.
#[inline(always)]
pub fn check_numbers(given: Value, dtype: DType) -> Result<()> {
    if is_on() && dtype.is_integer() { check_integers(given, dtype) } else { Ok(()) }
}

/// For a list that takes the type of an array to compute with it. Even whole floats would change the result.
pub fn check_operand(given: Value, dtype: DType) -> Result<()> {
    if !is_on() || !dtype.is_integer() {
        return Ok(());
    }
    let Some(own) = own_numbers(given)? else { return Ok(()) };
    if own.ndim() > 0 && own.dtype().kind() == Kind::Float {
        return Err(refusal(format!("the floats in the list would become {dtype} first: write DFloat[...]")));
    }
    check_fit(own, dtype)
}

#[cold]
fn check_integers(given: Value, dtype: DType) -> Result<()> {
    own_numbers(given)?.map_or(Ok(()), |own| check_fit(own, dtype))
}

fn check_fit(own: Array, dtype: DType) -> Result<()> {
    let complaint = match own.dtype().kind() {
        Kind::Float if has_fraction(&own)? => {
            format!("{dtype} would cut off the fractions: use a DFloat array, or round the numbers first")
        }
        Kind::Signed if !elementwise::equal(elementwise::cast(own.clone(), dtype)?, own)? => {
            format!(
                "a number would wrap around in {dtype}: cast the array to a wider type, or clip the numbers"
            )
        }
        _ => return Ok(()),
    };
    Err(refusal(complaint))
}

/// In the type that they call for. Whatever is no number is left for the operation to refuse.
fn own_numbers(given: Value) -> Result<Option<Array>> {
    if RArray::from_value(given).is_none() && numbers::to_scalar(given)?.is_none() {
        return Ok(None);
    }
    Ok(Some(operands::to_numbers(given)?.array()))
}

fn has_fraction(floats: &Array) -> Result<bool> {
    let whole = elementwise::apply(Op::Trunc, floats.dtype(), &[&floats.clone().into()], None)?;
    Ok(!elementwise::equal(whole, floats.clone())?)
}

/// For the operands of an operation that has found none of them fit to take its result.
pub fn check_none_is_inplace(given: &[Value], result: DType) -> Result<()> {
    let marked = given.iter().filter_map(|&value| NArray::from_value(value)).find(NArray::is_inplace);
    let Some(own) = marked.filter(|_| is_on()).map(|array| array.dtype()) else { return Ok(()) };
    let complaint = match own {
        _ if own == result => {
            "the result has another shape, so the inplace array would not be updated: leave out inplace"
                .into()
        }
        // Nobody expects a comparison to overwrite numbers.
        _ if result == DType::Bit => return Ok(()),
        _ => format!(
            "the result is {result}, so the inplace {own} array would not be updated: leave out inplace, or \
             start from an array of {result}"
        ),
    };
    Err(refusal(complaint))
}

/// For the subscripts of `[]`, `[]=` and their kin.
#[inline(always)]
pub fn check_subscripts(given: &[Value]) -> Result<()> {
    if is_on() { check_each_subscript(given) } else { Ok(()) }
}

#[inline(never)]
fn check_each_subscript(given: &[Value]) -> Result<()> {
    let all = || given.iter().map(|&subscript| values::as_boolean(subscript));
    refuse_if(
        || all().all(|truth| truth.is_some()) && all().any(|truth| truth == Some(false)),
        || "false selects everything here: for a mask write a.eq(x), and for everything :rest".into(),
    )?;
    refuse_if(
        || given.iter().any(|&subscript| values::is_same(subscript, values::nil())),
        || "nil selects a whole axis: write true for that, or :new for a new axis".into(),
    )?;
    given.iter().try_for_each(|&subscript| check_index(subscript))
}

fn check_index(given: Value) -> Result<()> {
    if values::fixnum(given).is_some() {
        return Ok(());
    }
    match NArray::from_value(given).map_or_else(|| own_numbers(given), |object| Ok(Some(object.array())))? {
        Some(own) if own.dtype().kind() == Kind::Float && has_fraction(&own)? => {
            Err(refusal("an index would lose its fraction: round it first".into()))
        }
        _ => Ok(()),
    }
}
