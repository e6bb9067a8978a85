//! Reads whole numbers exactly, however they are spelled: `12`, `12.0` or `1.2e+01`.

use std::ops::Range;

use super::notation::{Fault, Notation};
use crate::formats::numerals::exact_integer;
use crate::types::DType;

pub(super) struct Integers<'a> {
    notation: Notation<'a>,
    range: Range<i128>,
    missing: Vec<i128>,
    type_name: &'static str,
}

impl<'a> Integers<'a> {
    /// A reader for `dtype`, if that holds whole numbers.
    pub fn of(dtype: DType, notation: Notation<'a>, missing: &[String]) -> Option<Self> {
        let count = || 1 << (8 * dtype.size());
        let range = match dtype {
            DType::Bit => 0..2,
            DType::UInt8 | DType::UInt16 | DType::UInt32 | DType::UInt64 => 0..count(),
            DType::Int8 | DType::Int16 | DType::Int32 | DType::Int64 => -count() / 2..count() / 2,
            _ => return None,
        };
        let missing = missing.iter().filter_map(|number| exact_integer(number)).collect();
        Some(Self { notation, range, missing, type_name: dtype.name() })
    }

    pub fn is_signed(&self) -> bool {
        self.range.start < 0
    }

    #[inline]
    pub fn parse(&self, cell: &str, spare: &mut String) -> Result<i128, Fault> {
        let value = match cell.parse::<i64>() {
            Ok(value) if !self.notation.is_declared_missing(cell) => Some(i128::from(value)),
            _ => self.parse_respelled(cell, spare)?,
        };
        match value {
            Some(value) if self.missing.contains(&value) => Err(Fault::Missing { type_name: self.type_name }),
            Some(value) if self.range.contains(&value) => Ok(value),
            _ => Err(Fault::DoesNotFit { type_name: self.type_name }),
        }
    }

    fn parse_respelled(&self, cell: &str, spare: &mut String) -> Result<Option<i128>, Fault> {
        if self.notation.float(cell, spare)?.is_nan() {
            return Err(Fault::Missing { type_name: self.type_name });
        }
        Ok(self.notation.respell(cell, spare).and_then(exact_integer))
    }
}
