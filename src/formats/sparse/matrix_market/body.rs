//! Parses the entries that a file lists.

use num_complex::Complex64;

use super::Entries;
use super::header::{Field, Format, Header, Symmetry};
use crate::error::Result;
use crate::formats::excerpt;
use crate::formats::sparse::Cause;
use crate::formats::sparse::lines::{Lines, take_part};
use crate::formats::sparse::numbers::{Numbers, whole_number};
use crate::formats::sparse::words::Words;
use crate::types::Scalar;

struct Part<'a> {
    rows: &'a mut [u32],
    columns: &'a mut [u32],
    values: &'a mut [u8],
}

/// The entries of an array have no positions yet.
pub(super) fn read(lines: &Lines, header: &Header, numbers: &Numbers) -> Result<Entries> {
    let blocks = lines.clone().into_blocks();
    let counts = blocks.measure(Lines::count_quickly)?;
    let count = counts.iter().sum();
    let positions = |entries| if header.format == Format::Coordinate { entries } else { 0 };
    let mut entries = Entries::allocate(header.shape, positions(count), numbers.allocate(count)?)?;

    let (mut rows, mut columns) = (&mut entries.rows[..], &mut entries.columns[..]);
    let mut values = &mut entries.values.data[..];
    let parts = counts.iter().map(|&len| Part {
        rows: take_part(&mut rows, positions(len)),
        columns: take_part(&mut columns, positions(len)),
        values: take_part(&mut values, len * numbers.dtype.size()),
    });
    blocks.parse(&mut parts.collect::<Vec<_>>(), |part, place, line| {
        Entry { line, words: Words::new(line), header, numbers }.parse_into(part, place)
    })?;
    check_count(count, lines, header)?;
    Ok(entries)
}

fn check_count(found: usize, lines: &Lines, header: &Header) -> Result<()> {
    let declared = header.count;
    if found as u64 == declared {
        return Ok(());
    }
    let doubt = if (found as u64) < declared { "; the file may be truncated" } else { "" };
    let cause = format!("the sizes call for {declared} lines of entries, but {found} follow{doubt}");
    Err(lines.complaint(header.line_of_sizes, &cause))
}

struct Entry<'a> {
    line: &'a str,
    words: Words<'a>,
    header: &'a Header<'a>,
    numbers: &'a Numbers,
}

impl Entry<'_> {
    #[inline]
    fn parse_into(mut self, part: &mut Part, place: usize) -> Result<(), Cause> {
        let mut is_diagonal = false;
        if self.header.format == Format::Coordinate {
            let [height, width] = self.header.shape;
            let (row, column) = (self.position("row", height)?, self.position("column", width)?);
            (part.rows[place], part.columns[place]) = (row, column);
            is_diagonal = row == column;
        }
        let value = match self.header.field {
            Field::Pattern if self.words.rest().is_empty() => Scalar::Int(1),
            Field::Pattern => return Err(self.malformed()),
            Field::Complex => {
                Scalar::Complex(Complex64::new(self.real()?.to_f64(), self.last_real()?.to_f64()))
            }
            Field::Real | Field::Integer | Field::Unsigned => self.last_real()?,
        };
        if self.header.symmetry == Symmetry::Skew {
            self.check_skew(value, is_diagonal)?;
        }
        self.numbers.store(value, part.values, place);
        Ok(())
    }

    #[inline]
    fn position(&mut self, axis: &str, len: usize) -> Result<u32, Cause> {
        let index = match self.words.digits_before(b' ') {
            Some(index) => index.into(),
            None => self.words.next().and_then(whole_number).ok_or_else(|| self.malformed())?,
        };
        if (1..=len as i128).contains(&index) {
            Ok((index - 1) as u32)
        } else {
            Err(format!("{axis} {index} is out of range: the {len} {axis}s are counted from 1"))
        }
    }

    #[inline]
    fn real(&mut self) -> Result<Scalar, Cause> {
        self.numbers.parse(self.words.next().ok_or_else(|| self.malformed())?)
    }

    /// No number has a space in it, so the words that are left need counting only to explain a failure.
    #[inline]
    fn last_real(&self) -> Result<Scalar, Cause> {
        let rest = self.words.rest();
        self.numbers
            .parse(rest)
            .map_err(|cause| if Words::new(rest).count() == 1 { cause } else { self.malformed() })
    }

    fn check_skew(&self, value: Scalar, is_diagonal: bool) -> Result<(), Cause> {
        match value {
            _ if is_diagonal && value.is_nonzero() => {
                Err("a skew-symmetric matrix has only zeros on its diagonal".into())
            }
            Scalar::Int(integer) if !self.numbers.holds(-integer) => Err(format!(
                "the mirror image of {integer} is out of the range of {}; pass a type: that holds it",
                self.numbers.dtype
            )),
            _ => Ok(()),
        }
    }

    #[cold]
    fn malformed(&self) -> Cause {
        let expected = match (self.header.format, self.header.field) {
            (Format::Coordinate, Field::Pattern) => "a row and a column",
            (Format::Coordinate, Field::Complex) => "a row, a column, a real part and an imaginary part",
            (Format::Coordinate, _) => "a row, a column and a value",
            (Format::Array, Field::Complex) => "a real part and an imaginary part",
            (Format::Array, _) => "one value",
        };
        format!(
            "the banner calls for {expected}, with spaces between numbers, but found {}",
            excerpt(self.line)
        )
    }
}
