//! Reads a word as an index, or as an element of the type that was asked for.

use super::Cause;
use crate::error::Result;
use crate::formats::excerpt;
use crate::formats::npy::Contents;
use crate::formats::numerals::{exact_integer, fortran_exponent, is_nan_with_payload};
use crate::memory::Scratch;
use crate::types::{DType, Scalar};

pub(super) struct Numbers {
    pub dtype: DType,
    range: Option<(i128, i128)>,
    /// The keyword that chose the type.
    keyword: &'static str,
}

impl Numbers {
    pub fn new(dtype: DType, keyword: &'static str) -> Self {
        Self { dtype, range: dtype.integer_range(), keyword }
    }

    /// A vector whose elements are all still to be stored.
    pub fn allocate(&self, len: usize) -> Result<Contents> {
        let data = Scratch::new(len.saturating_mul(self.dtype.size()))?;
        Ok(Contents { dtype: self.dtype, shape: vec![len], fortran_order: false, data })
    }

    /// Not inlined, as it has a branch for every type.
    #[inline(never)]
    pub fn store(&self, value: Scalar, elements: &mut [u8], place: usize) {
        value.write(self.dtype, &mut elements[place * self.dtype.size()..]);
    }

    pub fn holds(&self, integer: i128) -> bool {
        self.range.is_none_or(|(least, greatest)| (least..=greatest).contains(&integer))
    }

    /// A real number, which is also how each part of a complex one is read.
    #[inline]
    pub fn parse(&self, word: &str) -> Result<Scalar, Cause> {
        let value = match self.range {
            Some(_) => whole_number(word).filter(|&integer| self.holds(integer)).map(Scalar::Int),
            None => self.float(word).or_else(|| self.float(&respell(word))).map(Scalar::Float),
        };
        value.ok_or_else(|| self.refusal(word))
    }

    /// Single precision is rounded straight from the digits: by way of a double, a few values would change.
    #[inline]
    fn float(&self, word: &str) -> Option<f64> {
        if self.dtype.real() == DType::SFloat {
            word.parse::<f32>().ok().map(f64::from)
        } else {
            word.parse().ok()
        }
    }

    #[cold]
    fn refusal(&self, word: &str) -> Cause {
        let (quoted, Self { dtype, keyword, .. }) = (excerpt(word), self);
        if self.float(&respell(word)).is_none() {
            return format!("{quoted} is not a number");
        }
        format!("{quoted} is not a whole number in the range of {dtype}; pass a {keyword}: that holds it")
    }
}

/// The exact value of `12`, `12.0` or `1.2e+01`.
#[inline]
pub(super) fn whole_number(word: &str) -> Option<i128> {
    word.parse::<i64>().ok().map(i128::from).or_else(|| whole_float(word))
}

fn whole_float(word: &str) -> Option<i128> {
    let literal = respell(word);
    literal.parse::<f64>().ok()?;
    exact_integer(literal.trim_start_matches('+'))
}

/// Rewrites what C and Fortran print as Rust spells it. Anything else stays as it is.
#[cold]
fn respell(word: &str) -> String {
    if is_nan_with_payload(word.strip_prefix(['-', '+']).unwrap_or(word)) {
        return "NaN".into();
    }
    let mut literal = word.to_owned();
    if let Some(place) = fortran_exponent(word) {
        literal.replace_range(place..=place, "e");
    } else if let Some(place) = letterless_exponent(word) {
        literal.insert(place, 'e');
    }
    literal
}

/// Where the exponent of `0.15-100` starts. Fortran drops the letter to make room for a third digit.
fn letterless_exponent(word: &str) -> Option<usize> {
    let (mantissa, digits) = word.rsplit_once(['+', '-'])?;
    let has_letter = mantissa.ends_with(['e', 'E']);
    (mantissa.contains('.') && !has_letter && digits.len() == 3).then_some(mantissa.len())
}
