//! A sparse matrix times a dense vector or matrix.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::array::Array;
use crate::error::Result;
use crate::layout::Shape;
use crate::pattern::{Totals, runs};
use crate::simd;
use crate::sparse::Matrix;
use crate::sparse::number::{InNumbers, Number};

pub(super) struct ByDense<'a> {
    pub matrix: &'a Matrix,
    pub dense: &'a Array,
}

impl InNumbers for ByDense<'_> {
    type Output = Result<Array>;

    fn run<T: Number>(self) -> Result<Array> {
        let (values, dense) = (self.matrix.values_as(T::DTYPE)?, self.dense.contiguous_view(T::DTYPE)?);
        let (lines, width) = (self.matrix.pattern.lines(), self.dense.shape().get(1).copied().unwrap_or(1));
        let (starts, indices) = (lines.starts(), lines.indices());
        let factors =
            Factors::<T> { starts, indices, values: values.as_slice(), dense: dense.as_slice(), width };

        let merge = |sums: &mut [T::Sum], others: &[T::Sum]| {
            sums.iter_mut().zip(others).for_each(|(sum, &other)| *sum = sum.plus(other));
        };
        let totals =
            Totals { width, cost: if width == 1 { 4 } else { 1 }, empty: Zeroable::zeroed(), merge: &merge };
        let sums = match self.matrix.pattern.major() {
            0 => totals.along(lines, &|entries, first_row, sums| factors.gather(entries, first_row, sums)),
            _ => totals.across(lines, &|entries, sums| factors.scatter(entries, sums)),
        }?;

        let mut shape = Shape::from_slice(self.dense.shape());
        shape[0] = self.matrix.shape()[0];
        Array::from_elements(&shape, sums)
    }
}

#[derive(Clone, Copy)]
struct Factors<'a, T> {
    starts: &'a [usize],
    indices: &'a [u32],
    values: &'a [T],
    /// In rows of `width`.
    dense: &'a [T],
    width: usize,
}

impl<T: Number> Factors<'_, T> {
    /// For compressed rows: each sums the dense rows that its entries name.
    fn gather(self, entries: Range<usize>, first_row: usize, sums: &mut [T::Sum]) {
        if self.width == 1 {
            for (row, run) in runs(self.starts, entries) {
                [sums[row - first_row]] = self.sum_rows::<1, 4>(run, self.dense, 1);
            }
            return;
        }
        simd::vectorized(
            #[inline(always)]
            || {
                for (row, run) in runs(self.starts, entries) {
                    let sums = &mut sums[(row - first_row) * self.width..][..self.width];
                    let rest = self.sum_blocks::<16, 1>(&run, sums);
                    let rest = self.sum_blocks::<4, 2>(&run, rest);
                    self.sum_blocks::<1, 2>(&run, rest);
                }
            },
        );
    }

    /// Fills as much of the end of a row as blocks of `WIDTH` columns do, and gives the rest.
    #[inline(always)]
    fn sum_blocks<'s, const WIDTH: usize, const CHAINS: usize>(
        self,
        run: &Range<usize>,
        sums: &'s mut [T::Sum],
    ) -> &'s mut [T::Sum] {
        let first = self.width - sums.len();
        let (blocks, rest) = sums.as_chunks_mut::<WIDTH>();
        for (number, block) in blocks.iter_mut().enumerate() {
            *block = self.sum_rows::<WIDTH, CHAINS>(
                run.clone(),
                &self.dense[first + number * WIDTH..],
                self.width,
            );
        }
        rest
    }

    /// The first `WIDTH` elements of rows that lie `pitch` apart, weighted and summed. The sums stay in registers,
    /// in several chains where one would leave each addition waiting for the last.
    #[inline(always)]
    fn sum_rows<const WIDTH: usize, const CHAINS: usize>(
        self,
        run: Range<usize>,
        dense: &[T],
        pitch: usize,
    ) -> [T::Sum; WIDTH] {
        let mut chains = [[T::Sum::zeroed(); WIDTH]; CHAINS];
        let (indices, last_indices) = self.indices[run.clone()].as_chunks::<CHAINS>();
        let (values, last_values) = self.values[run].as_chunks::<CHAINS>();
        for (indices, values) in indices.iter().zip(values) {
            for chain in 0..CHAINS {
                add_multiple(
                    &mut chains[chain],
                    values[chain],
                    &dense[indices[chain] as usize * pitch..][..WIDTH],
                );
            }
        }
        let mut sums = chains[0];
        for chain in &chains[1..] {
            sums.iter_mut().zip(chain).for_each(|(sum, &other)| *sum = sum.plus(other));
        }
        for (&index, &value) in last_indices.iter().zip(last_values) {
            add_multiple(&mut sums, value, &dense[index as usize * pitch..][..WIDTH]);
        }
        sums
    }

    /// For compressed columns: each adds its dense row to the rows that its entries name.
    fn scatter(self, entries: Range<usize>, sums: &mut [T::Sum]) {
        if self.width == 1 {
            return self.scatter_rows(entries, sums, 1);
        }
        simd::vectorized(
            #[inline(always)]
            || self.scatter_rows(entries, sums, self.width),
        );
    }

    #[inline(always)]
    fn scatter_rows(self, entries: Range<usize>, sums: &mut [T::Sum], width: usize) {
        for (column, run) in runs(self.starts, entries) {
            let row = &self.dense[column * width..][..width];
            for (&index, &value) in self.indices[run.clone()].iter().zip(&self.values[run]) {
                add_multiple(&mut sums[index as usize * width..][..width], value, row);
            }
        }
    }
}

#[inline(always)]
fn add_multiple<T: Number>(sums: &mut [T::Sum], factor: T, row: &[T]) {
    for (sum, &element) in sums.iter_mut().zip(row) {
        *sum = T::add_product(*sum, factor, element);
    }
}
