//! The shape and type that a nested list calls for.

use magnus::{RArray, Value, prelude::*};
use rumo_core::layout::{MAX_DIMENSIONS, Shape, checked_size};
use rumo_core::types::{DType, Scalar};

use super::{Item, Pace};
use crate::error::{Error, Result};
use crate::interpreter::{ruby, values};
use crate::numbers;

#[derive(Default)]
pub struct Survey {
    shape: Shape,
    /// What the plain values need, and what the arrays among them have.
    of_values: Option<DType>,
    of_arrays: Option<DType>,
    pace: Pace,
}

impl Survey {
    pub fn of(list: RArray) -> Result<Self> {
        let mut survey = Self::default();
        survey.visit(list, 0)?;
        if checked_size(&survey.shape)? == 0 && survey.of_arrays.is_none() {
            // As in Numo, lists of nothing but empty lists make one empty axis.
            survey.shape = Shape::from_slice(&[0]);
            survey.of_values = survey.of_values.or(Some(DType::Int32));
        }
        Ok(survey)
    }

    /// The type that one value calls for; nil calls for none.
    pub fn type_of(given: Value) -> Result<Option<DType>> {
        Ok(match numbers::to_scalar(given)? {
            None if given.is_nil() => None,
            None if values::as_boolean(given).is_some() => Some(DType::Bit),
            Some(Scalar::Float(_)) if !given.is_kind_of(ruby().class_float()) => Some(DType::RObject),
            Some(number) => Some(type_of_number(number)),
            None => Some(DType::RObject),
        })
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn dtype(&self) -> Option<DType> {
        join(self.of_arrays, self.of_values)
    }

    fn reach(&mut self, depth: usize, len: usize) -> Result<()> {
        if depth >= MAX_DIMENSIONS {
            return Err(Error::argument(format!(
                "a list is nested more than {MAX_DIMENSIONS} deep, or holds itself"
            )));
        }
        if depth >= self.shape.len() {
            self.shape.resize(depth + 1, 0);
        }
        self.shape[depth] = self.shape[depth].max(len);
        Ok(())
    }

    fn visit(&mut self, list: RArray, depth: usize) -> Result<()> {
        self.reach(depth, 0)?;
        let (mut has_lists, mut longest_range, mut spread_len) = (false, 0, list.len());
        let mut previous = values::nil();
        for given in values::entries(list) {
            self.pace.tick()?;
            match Item::of(given)? {
                Item::Single => self.of_values = join(self.of_values, Self::type_of(given)?),
                // A list that is repeated need not be read again, however often it is nested so.
                Item::List(_) if values::is_same(given, previous) => {}
                Item::List(inner) => {
                    (has_lists, previous) = (true, given);
                    self.visit(inner, depth + 1)?;
                }
                Item::Array(array) => {
                    let array = array.array();
                    has_lists |= array.ndim() > 0;
                    self.of_arrays = join(self.of_arrays, Some(array.dtype()));
                    (depth + 1..).zip(array.shape()).try_for_each(|(depth, &len)| self.reach(depth, len))?;
                }
                Item::Range(steps) => {
                    let types =
                        [steps.first, steps.last, steps.step].map(|number| Some(type_of_number(number)));
                    self.of_values = types.into_iter().fold(self.of_values, join);
                    longest_range = longest_range.max(steps.count);
                    spread_len = spread_len.saturating_sub(1).saturating_add(steps.count);
                }
            }
        }
        if has_lists {
            self.reach(depth + 1, longest_range)?;
            return self.reach(depth, list.len());
        }
        self.reach(depth, spread_len)
    }
}

#[inline]
pub fn type_of_number(number: Scalar) -> DType {
    match number {
        Scalar::Int(int) if i32::try_from(int).is_ok() => DType::Int32,
        Scalar::Int(int) if i64::try_from(int).is_ok() => DType::Int64,
        Scalar::Int(_) => DType::RObject,
        Scalar::Float(_) => DType::DFloat,
        Scalar::Complex(_) => DType::DComplex,
    }
}

#[inline]
fn join(one: Option<DType>, other: Option<DType>) -> Option<DType> {
    one.zip(other).map(|(one, other)| one.promote(other)).or(one).or(other)
}
