//! Subscripts: one element, or a copy of some rows and columns.

use std::ops::Range;

use super::Matrix;
use crate::array::Array;
use crate::error::{Error, Result};
use crate::indexing::{self, Subscript};
use crate::layout::{Axis, resolve_index};
use crate::memory::Scratch;
use crate::pattern::{Lines, Pattern, Recipe, build};
use crate::types::{Cell, DType, Scalar, Word, with_word};
use crate::{threads, try_vec};

impl Matrix {
    /// Negative indices count from the end.
    pub fn get(&self, row: i64, column: i64) -> Result<Scalar> {
        let [rows, columns] = self.shape();
        let [line, index] =
            self.pattern.major_first([resolve_index(row, rows)?, resolve_index(column, columns)?]);
        let lines = self.pattern.lines();
        match lines.indices_of(line).binary_search(&(index as u32)) {
            Ok(found) => self.values.get(self.values.layout().offset_at_flat(lines.starts()[line] + found)),
            Err(_) => Ok(Cell::zero(self.dtype()).value()),
        }
    }

    /// The block that a subscript for the rows and one for the columns select. An integer keeps its axis.
    pub fn select(&self, subscripts: [&Subscript; 2]) -> Result<Self> {
        let shape = self.shape();
        let [rows, columns] = [0, 1].map(|axis| Choice::new(subscripts[axis], shape[axis]));
        let choices = [rows?, columns?];
        let selected = choices.each_ref().map(Choice::len);
        Pattern::check_shape(selected)?;
        if choices.iter().zip(shape).all(|(choice, len)| choice.is_all(len)) {
            return Ok(self.clone());
        }

        let (source, [lines, indices]) = (self.pattern.lines(), self.pattern.major_first(choices));
        let [count, line_len] = self.pattern.major_first(selected);
        let indices = Placement::new(indices, source.line_len())?;
        let (dtype, values) = (self.dtype(), self.values_as(self.dtype())?);
        with_word!(dtype.size(), W => {
            let selection = Selection::<W> { source, values: values.as_slice(), lines, indices };
            Self::from_words(build(&selection, count, line_len)?, self.pattern.major(), dtype)
        })
    }
}

/// The positions that a subscript selects along one axis.
enum Choice {
    Span(Range<usize>),
    List(Scratch<u32>),
}

impl Choice {
    fn new(subscript: &Subscript, len: usize) -> Result<Self> {
        if matches!(subscript, Subscript::NewAxis | Subscript::Reduce)
            || matches!(subscript, Subscript::List(list) if list.ndim() != 1)
        {
            let message =
                "a sparse matrix takes an integer, a range, a flat list or a flat mask for each axis";
            return Err(Error::Subscripts(message.into()).into());
        }
        // The offsets in a vector of bytes are positions, and it needs no elements to have them.
        let bytes = Array::unallocated(DType::UInt8, &[len])?;
        let view = indexing::select(&bytes, std::slice::from_ref(subscript), true)?.view;
        let (layout, count) = (view.layout(), view.size());
        let (first, axis) = (layout.offset(), &layout.axes()[0]);
        if matches!(axis, Axis::Stride(1)) {
            return Ok(Self::Span(first as usize..first as usize + count));
        }
        let mut positions = Scratch::new(count)?;
        threads::for_each_chunk(&mut positions, 1, |start, chunk| {
            chunk
                .iter_mut()
                .zip(start..)
                .for_each(|(slot, index)| *slot = (first + axis.offset(index)) as u32);
        })?;
        Ok(Self::List(positions))
    }

    fn len(&self) -> usize {
        match self {
            Self::Span(span) => span.len(),
            Self::List(list) => list.len(),
        }
    }

    fn is_all(&self, len: usize) -> bool {
        matches!(self, Self::Span(span) if *span == (0..len))
    }

    fn get(&self, index: usize) -> usize {
        match self {
            Self::Span(span) => span.start + index,
            Self::List(list) => list[index] as usize,
        }
    }
}

/// Where a choice along the minor axis puts each index.
enum Placement {
    Span(Range<usize>),
    /// It has a line for each index, with the places to which that goes.
    Table(Pattern),
}

impl Placement {
    fn new(choice: Choice, line_len: usize) -> Result<Self> {
        let list = match choice {
            Choice::Span(span) => return Ok(Self::Span(span)),
            Choice::List(list) => list,
        };
        let count = list.len();
        let mut places = Scratch::<u32>::new(count)?;
        threads::for_each_chunk(&mut places, 1, |start, chunk| {
            chunk.iter_mut().zip(start as u32..).for_each(|(slot, place)| *slot = place);
        })?;
        let [indices, places] = [list, places].map(|numbers| Array::from_elements(&[count], numbers));
        let marks = Array::from_scalar(DType::Bit, Scalar::Int(1))?;
        Ok(Self::Table(Matrix::from_entries(&indices?, &places?, &marks, [line_len, count])?.pattern))
    }
}

struct Selection<'a, W> {
    source: &'a Lines,
    values: &'a [W],
    lines: Choice,
    indices: Placement,
}

impl<W> Selection<'_, W> {
    fn entries_of(&self, line: usize) -> Range<usize> {
        self.source.entries_of(self.lines.get(line))
    }

    fn entries_within(&self, line: usize, span: &Range<usize>) -> Range<usize> {
        let entries = self.entries_of(line);
        if span.len() == self.source.line_len() {
            return entries;
        }
        let indices = &self.source.indices()[entries.clone()];
        let before =
            |bound: usize| entries.start + indices.partition_point(|&index| (index as usize) < bound);
        before(span.start)..before(span.end)
    }
}

impl<W: Word> Recipe for Selection<'_, W> {
    type Item = W;
    /// Room to sort the entries of a line.
    type Workspace = Vec<(u32, usize)>;

    fn workspace(&self) -> Result<Self::Workspace> {
        try_vec(if let Placement::Table(table) = &self.indices { table.nnz() } else { 0 })
    }

    fn work(&self, line: usize) -> usize {
        self.entries_of(line).len() * if let Placement::Table(_) = self.indices { 8 } else { 1 }
    }

    fn count_entries(&self, line: usize, _: &mut Self::Workspace) -> usize {
        match &self.indices {
            Placement::Span(span) => self.entries_within(line, span).len(),
            Placement::Table(table) => {
                let (starts, indices) =
                    (table.lines().starts(), &self.source.indices()[self.entries_of(line)]);
                indices.iter().map(|&index| starts[index as usize + 1] - starts[index as usize]).sum()
            }
        }
    }

    fn write(&self, line: usize, placed: &mut Self::Workspace, indices: &mut [u32], values: &mut [W]) {
        let old_indices = self.source.indices();
        match &self.indices {
            Placement::Span(span) => {
                let entries = self.entries_within(line, span);
                values.copy_from_slice(&self.values[entries.clone()]);
                for (index, old) in indices.iter_mut().zip(&old_indices[entries]) {
                    *index = old - span.start as u32;
                }
            }
            Placement::Table(table) => {
                let (starts, places) = (table.lines().starts(), table.lines().indices());
                for entry in self.entries_of(line) {
                    let index = old_indices[entry] as usize;
                    placed
                        .extend(places[starts[index]..starts[index + 1]].iter().map(|&place| (place, entry)));
                }
                placed.sort_unstable_by_key(|&(place, _)| place);
                for ((index, value), (place, entry)) in indices.iter_mut().zip(values).zip(placed.drain(..)) {
                    (*index, *value) = (place, self.values[entry]);
                }
            }
        }
    }
}
