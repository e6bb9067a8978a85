//! From the entries that a file lists to those that it means: with mirror images, and without an array's zeros.

use std::collections::HashSet;

use super::Entries;
use super::header::{Format, Header, Symmetry};
use crate::error::{Error, Result};
use crate::formats::sparse::lines::Lines;
use crate::formats::sparse::numbers::Numbers;
use crate::threads;
use crate::types::Scalar;

/// Entries between two looks for an interrupt.
const STEP: usize = 1 << 16;

pub(super) fn expand(listed: Entries, lines: &Lines, header: &Header, numbers: &Numbers) -> Result<Entries> {
    if header.format == Format::Coordinate && header.symmetry == Symmetry::General {
        return Ok(listed);
    }
    if let Some(line) = find_listed_mirror_image(&listed)?.and_then(|place| lines.clone().nth(place)) {
        let cause = "the mirror image of this entry is listed too, so both would count twice; \
                     a file that lists the whole matrix needs \"general\" in its banner";
        return Err(lines.complaint(line, cause));
    }

    let mut count = 0;
    for_each_meant(&listed, header, &mut |_, _, _| count += 1)?;
    let mut meant = Entries::allocate(header.shape, count, numbers.allocate(count)?)?;
    let (rows, columns, values) = (&mut meant.rows[..], &mut meant.columns[..], &mut meant.values.data[..]);
    let mut place = 0;
    for_each_meant(&listed, header, &mut |row, column, value| {
        (rows[place], columns[place]) = (row, column);
        numbers.store(value, values, place);
        place += 1;
    })?;
    Ok(meant)
}

fn for_each_meant(listed: &Entries, header: &Header, visit: &mut dyn FnMut(u32, u32, Scalar)) -> Result<()> {
    let (dtype, rows, columns) = (listed.values.dtype, &listed.rows[..], &listed.columns[..]);
    let mut in_array = ArrayPositions::new(header);
    for (place, element) in listed.values.data.chunks_exact(dtype.size()).enumerate() {
        pause_at(place)?;
        let value = Scalar::read(dtype, element);
        let (row, column) = match header.format {
            Format::Coordinate => (rows[place], columns[place]),
            Format::Array => in_array.advance(),
        };
        if header.format == Format::Array && !value.is_nonzero() {
            continue;
        }
        visit(row, column, value);
        if header.symmetry != Symmetry::General && row != column {
            visit(column, row, mirror_image(value, header.symmetry));
        }
    }
    Ok(())
}

fn mirror_image(value: Scalar, symmetry: Symmetry) -> Scalar {
    match (symmetry, value) {
        (Symmetry::Skew, Scalar::Int(integer)) => Scalar::Int(-integer),
        (Symmetry::Skew, Scalar::Float(float)) => Scalar::Float(-float),
        (Symmetry::Skew, Scalar::Complex(complex)) => Scalar::Complex(-complex),
        (Symmetry::Hermitian, Scalar::Complex(complex)) => Scalar::Complex(complex.conj()),
        _ => value,
    }
}

/// The format asks for the lower triangle, but files have the upper one too, or some entries of each.
fn find_listed_mirror_image(listed: &Entries) -> Result<Option<usize>> {
    let positions = listed.rows.iter().zip(listed.columns.iter());
    let is_lower = positions.clone().all(|(row, column)| row >= column);
    if is_lower || positions.clone().all(|(row, column)| row <= column) {
        return Ok(None);
    }
    let mut seen = HashSet::new();
    seen.try_reserve(positions.len()).map_err(|_| Error::OutOfMemory { bytes: 8 * positions.len() })?;
    for (place, (&row, &column)) in positions.enumerate() {
        pause_at(place)?;
        if row != column && seen.contains(&(column, row)) {
            return Ok(Some(place));
        }
        seen.insert((row, column));
    }
    Ok(None)
}

fn pause_at(place: usize) -> Result<()> {
    if place.is_multiple_of(STEP) { threads::checkpoint() } else { Ok(()) }
}

/// Goes down one column after another, through the whole matrix or its lower triangle.
struct ArrayPositions {
    row: usize,
    column: usize,
    height: usize,
    symmetry: Symmetry,
}

impl ArrayPositions {
    fn new(header: &Header) -> Self {
        let mut start = Self { row: 0, column: 0, height: header.shape[0], symmetry: header.symmetry };
        start.row = start.top_of_column();
        start
    }

    fn top_of_column(&self) -> usize {
        match self.symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric | Symmetry::Hermitian => self.column,
            Symmetry::Skew => self.column + 1,
        }
    }

    fn advance(&mut self) -> (u32, u32) {
        let position = (self.row as u32, self.column as u32);
        self.row += 1;
        if self.row == self.height {
            self.column += 1;
            self.row = self.top_of_column();
        }
        position
    }
}
