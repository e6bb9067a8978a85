//! What one run of a routine reads and writes.

use std::num::NonZero;

use faer::{MatMut, MatRef, Par};

use crate::failure::Result;
use crate::matrix::{copy_into, copy_of};
use crate::number::Number;

/// A row-major matrix of doubles, or of pairs of them. A vector is one row, and a number one element.
#[derive(Clone, Copy, Default)]
pub struct Slot<Doubles> {
    pub doubles: Doubles,
    pub rows: usize,
    pub columns: usize,
}

/// Each routine reads those that it has a use for.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Which triangle is read or written.
    pub lower: bool,
    pub transposed: bool,
    /// What balancing may do.
    pub permute: bool,
    pub scale: bool,
    /// The share of the largest singular value up to which one counts as zero.
    pub cutoff: f64,
    pub subdiagonals: usize,
}

pub struct Problem<'a, 'results> {
    pub operands: &'a [Slot<&'a [f64]>],
    /// Their contents are arbitrary, and are all overwritten unless the routine fails.
    pub results: &'a mut [Slot<&'results mut [f64]>],
    pub options: Options,
    /// More than one needs a rayon pool around the call.
    pub threads: usize,
}

impl<'a> Problem<'a, '_> {
    pub(crate) fn par(&self) -> Par {
        NonZero::new(self.threads).filter(|threads| threads.get() > 1).map_or(Par::Seq, Par::Rayon)
    }

    pub(crate) fn operand<T: Number>(&self, position: usize) -> MatRef<'a, T> {
        let Slot { doubles, rows, columns } = self.operands[position];
        MatRef::from_row_major_slice(bytemuck::cast_slice(doubles), rows, columns)
    }

    pub(crate) fn working_copy<T: Number>(&self, position: usize) -> Result<faer::Mat<T>> {
        copy_of(self.operand(position))
    }

    pub(crate) fn result<T: Number>(&mut self, position: usize) -> MatMut<'_, T> {
        let Slot { doubles, rows, columns } = &mut self.results[position];
        let numbers = bytemuck::cast_slice_mut(doubles);
        match *columns {
            1 => MatMut::from_column_major_slice_mut(numbers, *rows, 1),
            _ => MatMut::from_column_major_slice_mut(numbers, *columns, *rows).transpose_mut(),
        }
    }

    /// The first result, as a copy of the last operand.
    pub(crate) fn result_from_last_operand<T: Number>(&mut self) -> MatMut<'_, T> {
        let sides = self.operands[self.operands.len() - 1].doubles;
        self.results[0].doubles.copy_from_slice(sides);
        self.result(0)
    }

    pub(crate) fn put<T: Number>(&mut self, position: usize, matrix: MatRef<T>) {
        copy_into(self.result(position), matrix);
    }

    pub(crate) fn put_each<T: Number>(&mut self, position: usize, numbers: impl IntoIterator<Item = T>) {
        let slots: &mut [T] = bytemuck::cast_slice_mut(self.results[position].doubles);
        slots.iter_mut().zip(numbers).for_each(|(slot, number)| *slot = number);
    }

    pub(crate) fn put_indices(&mut self, position: usize, indices: impl IntoIterator<Item = usize>) {
        self.put_each(position, indices.into_iter().map(|index| index as f64));
    }
}
