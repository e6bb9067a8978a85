//! Nested Ruby Arrays, to and from arrays.
//!
//! Lists may be ragged, and are padded with zeros. A range among numbers stands for its elements, and
//! among lists for a list of its own. An NArray stands for a nested list.

mod emit;
mod fill;
mod survey;

pub use emit::{map_to_nested_lists, to_flat_list, to_nested_lists};
pub use fill::{build, build_flat};
pub use survey::{Survey, type_of_number};

use magnus::{RArray, Value, prelude::*};
use rumo_core::threads;
use rumo_core::types::{DType, Scalar};

use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{NArray, values};
use crate::numbers;

/// The array that a nested list describes, of `dtype` or else of the type that its values call for.
pub fn to_array(list: RArray, dtype: Option<DType>) -> Result<NArray> {
    let survey = Survey::of(list)?;
    let dtype = dtype
        .or(survey.dtype())
        .ok_or_else(|| Error::fault(Fault::Cast, "cannot tell the type of a list of nil"))?;
    build(list, dtype, survey.shape())
}

/// What a list can hold.
enum Item {
    Single,
    List(RArray),
    Array(NArray),
    Range(Steps),
}

impl Item {
    #[inline]
    fn of(given: Value) -> Result<Self> {
        if values::fixnum(given).is_some() || values::as_float(given).is_some() {
            return Ok(Self::Single);
        }
        if let Some(list) = RArray::from_value(given) {
            return Ok(Self::List(list));
        }
        if let Some(array) = NArray::from_value(given) {
            return Ok(Self::Array(array));
        }
        Ok(values::as_sequence(given)?
            .map(|sequence| Steps::of(&sequence))
            .transpose()?
            .map_or(Self::Single, Self::Range))
    }
}

/// The numbers of a range.
struct Steps {
    first: Scalar,
    step: Scalar,
    last: Scalar,
    count: usize,
}

impl Steps {
    fn of(sequence: &values::Sequence) -> Result<Self> {
        if sequence.first.is_nil() || sequence.last.is_nil() {
            return Err(Error::argument("a range of elements needs both its ends"));
        }
        let number = numbers::require_scalar;
        let (first, last, step) = (number(sequence.first)?, number(sequence.last)?, number(sequence.step)?);
        let count = match (first, last, step) {
            (Scalar::Int(first), Scalar::Int(last), Scalar::Int(step)) if step != 0 => {
                let reach = last.saturating_sub(first).saturating_mul(step.signum());
                (reach.saturating_sub(sequence.excludes_last.into()).div_euclid(step.saturating_abs()) as f64)
                    + 1.0
            }
            _ => float_count([first, last, step].map(Scalar::to_f64), sequence.excludes_last),
        };
        if !count.is_finite() {
            return Err(Error::argument("a range of elements must be finite"));
        }
        Ok(Self { first, step, last, count: count as usize })
    }

    fn nth(&self, index: usize) -> Scalar {
        match (self.first, self.step) {
            (Scalar::Int(first), Scalar::Int(step)) => {
                Scalar::Int(first.wrapping_add(step.wrapping_mul(index as i128)))
            }
            (first, step) => Scalar::Float(first.to_f64() + step.to_f64() * index as f64),
        }
    }
}

/// As Ruby counts the steps of a float range: an end that is missed only by rounding counts as reached.
fn float_count([first, last, step]: [f64; 3], excludes_last: bool) -> f64 {
    if excludes_last && first == last {
        return 0.0;
    }
    let rounding = ((first.abs() + last.abs() + (last - first).abs()) / step.abs() * f64::EPSILON).min(0.5);
    ((last - first) / step + if excludes_last { -rounding } else { rounding }).floor() + 1.0
}

/// Answers interrupts now and then in a loop over Ruby values.
#[derive(Default)]
pub struct Pace(usize);

impl Pace {
    const VALUES_BETWEEN: usize = 1 << 16;

    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.tick_for(1)
    }

    #[inline]
    fn tick_for(&mut self, values: usize) -> Result<()> {
        self.0 += values;
        if self.0 >= Self::VALUES_BETWEEN {
            self.0 = 0;
            threads::checkpoint()?;
        }
        Ok(())
    }
}
