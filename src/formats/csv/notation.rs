//! How numbers and missing cells are spelled.

use super::formulas;
use super::options::ReadOptions;
use crate::formats::numerals::{fortran_exponent, is_nan_with_payload};

const MISSING: [&str; 11] = ["", "NA", "na", "N/A", "n/a", "#N/A", "#NA", "<NA>", "null", "NULL", "None"];

/// Marks that can only be meant to group digits: the no-break and thin spaces, and apostrophes.
const GROUP_MARKS: [char; 5] = ['\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];

/// Why a cell has no value.
pub(super) enum Fault {
    NotANumber,
    Missing { type_name: &'static str },
    DoesNotFit { type_name: &'static str },
}

#[derive(Clone, Copy)]
pub(super) struct Notation<'a> {
    pub decimal: char,
    pub thousands: Option<char>,
    missing: &'a [String],
}

impl<'a> Notation<'a> {
    pub fn new(decimal: char, options: &'a ReadOptions) -> Self {
        Self { decimal, thousands: options.thousands, missing: &options.missing }
    }

    /// Every notation that the options can describe, the plainest first.
    pub fn all() -> [Notation<'static>; 6] {
        [('.', None), (',', None), ('.', Some(',')), (',', Some('.')), ('.', Some(' ')), (',', Some(' '))]
            .map(|(decimal, thousands)| Notation { decimal, thousands, missing: &[] })
    }

    /// The value of `cell`, or NaN if it is missing. `spare` saves an allocation for each cell.
    #[inline]
    pub fn float(&self, cell: &str, spare: &mut String) -> Result<f64, Fault> {
        if self.is_declared_missing(cell) {
            return Ok(f64::NAN);
        }
        if self.decimal == '.'
            && let Ok(value) = cell.parse()
        {
            return Ok(value);
        }
        let value = self.respell(cell, spare).and_then(|plain| plain.parse().ok());
        value.or_else(|| self.is_missing(cell).then_some(f64::NAN)).ok_or(Fault::NotANumber)
    }

    pub fn accepts(&self, cell: &str) -> bool {
        self.respell(cell, &mut String::new()).is_some_and(|plain| plain.parse::<f64>().is_ok())
    }

    pub fn is_missing(&self, cell: &str) -> bool {
        MISSING.contains(&cell.trim()) || self.is_declared_missing(cell)
    }

    #[inline]
    pub fn is_declared_missing(&self, cell: &str) -> bool {
        self.missing.iter().any(|spelling| spelling == cell)
    }

    /// The values that stand for a missing cell, as Rust spells them.
    pub fn missing_numbers(&self, options: &ReadOptions) -> Vec<String> {
        let numbers = self.missing.iter().filter(|spelling| self.accepts(spelling));
        // A number is in both lists, to match as text too, but is not in the file's notation.
        let spelled_by_file = numbers.filter(|number| !options.missing_numbers.contains(number));
        let respelled =
            spelled_by_file.filter_map(|number| Some(self.respell(number, &mut String::new())?.to_owned()));
        respelled.chain(options.missing_numbers.iter().cloned()).collect()
    }

    /// Rewrites a number as Rust spells it. What is no number comes out as none, or unparsable.
    pub fn respell<'s>(&self, cell: &str, plain: &'s mut String) -> Option<&'s str> {
        plain.clear();
        let cell = cell.trim();
        let unsigned = cell.strip_prefix(['-', '\u{2212}', '+']).unwrap_or(cell);
        if cell.starts_with(['-', '\u{2212}']) {
            plain.push('-');
        }
        if unsigned.starts_with(['-', '+']) {
            return None;
        }
        if is_nan_with_payload(unsigned) {
            return Some("NaN");
        }

        let rest = self.copy_whole_part(unsigned, plain)?;
        match rest.strip_prefix(self.decimal) {
            // In `1, 2` the comma is a separator, not the end of a number.
            Some("") if self.decimal == ',' => return None,
            Some(fraction) => plain.extend([".", fraction]),
            None if rest.starts_with('.') => return None,
            None => plain.push_str(rest),
        }
        if let Some(place) = fortran_exponent(plain) {
            plain.replace_range(place..=place, "e");
        }
        Some(plain)
    }

    /// Copies the leading digits without the marks between their groups, and returns what follows.
    /// Groups have three digits, or two before the last as in India.
    fn copy_whole_part<'c>(&self, number: &'c str, plain: &mut String) -> Option<&'c str> {
        let (first, mut rest) = split_digits(number);
        plain.push_str(first);
        let groups_digits = |&mark: &char| {
            let beside_decimal = matches!(mark, '.' | ',') && number.contains(self.decimal);
            mark != self.decimal
                && (Some(mark) == self.thousands || GROUP_MARKS.contains(&mark) || beside_decimal)
        };
        let Some(mark) = rest.chars().next().filter(groups_digits) else {
            return Some(rest);
        };
        if !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return None;
        }
        while let Some(after_mark) = rest.strip_prefix(mark) {
            let (group, after_group) = split_digits(after_mark);
            if group.len() != 3 && !(group.len() == 2 && after_group.starts_with(mark)) {
                return None;
            }
            plain.push_str(group);
            rest = after_group;
        }
        Some(rest)
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// What a cell looks like while the file's notation is still unknown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Empty,
    /// A number in some notation, or a word for a missing one.
    Value,
    /// No number, but more like one than like a name: `12%`, `$5`, `#DIV/0!`, `?`.
    Garbled,
    Text,
}

pub(super) fn classify(cell: &str, options: &ReadOptions) -> Kind {
    if cell.is_empty() {
        return Kind::Empty;
    }
    let given = Notation::new(options.decimal.unwrap_or('.'), options);
    let is_plain_value = cell.parse::<f64>().is_ok() || given.is_missing(cell);
    let starts_with_letter = cell.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic);
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    if is_plain_value || is_nan_with_payload(cell.strip_prefix(['-', '+']).unwrap_or(cell)) {
        Kind::Value
    } else if (starts_with_letter && !is_spreadsheet_error) || formulas::is_surely_guarded_name(cell) {
        Kind::Text
    } else if given.accepts(cell) || Notation::all().iter().any(|notation| notation.accepts(cell)) {
        Kind::Value
    } else {
        Kind::Garbled
    }
}
