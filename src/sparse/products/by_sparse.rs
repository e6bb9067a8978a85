//! The product of two matrices in compressed rows, by Gustavson's method: a row of the result is a weighted sum of
//! rows of the right factor, which is gathered in a dense one.

use bytemuck::Zeroable;

use crate::array::Array;
use crate::error::Result;
use crate::pattern::{Lines, Pattern, Recipe, build};
use crate::sparse::Matrix;
use crate::sparse::number::{InNumbers, Number};
use crate::try_vec;

pub(super) struct BySparse<'a> {
    pub left: &'a Matrix,
    pub right: &'a Matrix,
}

impl InNumbers for BySparse<'_> {
    type Output = Result<Matrix>;

    fn run<T: Number>(self) -> Result<Matrix> {
        let views = [self.left.values_as(T::DTYPE)?, self.right.values_as(T::DTYPE)?];
        let left = Factor::<T>::new(self.left.pattern.lines(), views[0].as_slice());
        let right = Factor::<T>::new(self.right.pattern.lines(), views[1].as_slice());
        let [rows, columns] = [self.left.shape()[0], self.right.shape()[1]];
        let (lines, sums) = build(&Product { left, right, columns }, rows, columns)?;
        let values = Array::from_elements(&[lines.nnz()], sums)?;
        Ok(Matrix::new(Pattern::new(lines, 0), values))
    }
}

struct Factor<'a, T> {
    starts: &'a [usize],
    indices: &'a [u32],
    values: &'a [T],
}

impl<'a, T> Factor<'a, T> {
    fn new(lines: &'a Lines, values: &'a [T]) -> Self {
        Self { starts: lines.starts(), indices: lines.indices(), values }
    }

    #[inline]
    fn row(&self, row: usize) -> (&'a [u32], &'a [T]) {
        let entries = self.starts[row]..self.starts[row + 1];
        (&self.indices[entries.clone()], &self.values[entries])
    }
}

struct Product<'a, T> {
    left: Factor<'a, T>,
    right: Factor<'a, T>,
    columns: usize,
}

/// A set of columns that is emptied in a time that follows its members, and not its length.
struct Marks {
    words: Vec<u64>,
    /// The numbers of the words that are not zero, and room for one more.
    touched: Vec<u32>,
    count: usize,
}

impl Marks {
    fn new(len: usize) -> Result<Self> {
        let words = len.div_ceil(64);
        Ok(Self { words: zeros(words)?, touched: zeros(words + 1)?, count: 0 })
    }

    #[inline]
    fn add_all(&mut self, columns: &[u32]) {
        let mut count = self.count;
        for &column in columns {
            let word = &mut self.words[column as usize / 64];
            // A branch here would be mispredicted half of the time.
            self.touched[count] = column / 64;
            count += usize::from(*word == 0);
            *word |= 1 << (column % 64);
        }
        self.count = count;
    }

    /// Empties the set, and gives each of its words with its number.
    fn drain(&mut self) -> impl Iterator<Item = (u32, u64)> {
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        touched.iter().map(|&number| (number, std::mem::take(&mut self.words[number as usize])))
    }

    fn sort(&mut self) {
        self.touched[..self.count].sort_unstable();
    }
}

impl<T: Number> Recipe for Product<'_, T> {
    type Item = T::Sum;
    /// Both are clear between two rows.
    type Workspace = (Marks, Vec<T::Sum>);

    fn workspace(&self) -> Result<Self::Workspace> {
        Ok((Marks::new(self.columns)?, zeros(self.columns)?))
    }

    fn work(&self, row: usize) -> usize {
        self.left.row(row).0.iter().map(|&inner| 4 * self.right.row(inner as usize).0.len() + 8).sum()
    }

    fn count_entries(&self, row: usize, (marks, _): &mut Self::Workspace) -> usize {
        self.left.row(row).0.iter().for_each(|&inner| marks.add_all(self.right.row(inner as usize).0));
        marks.drain().map(|(_, word)| word.count_ones() as usize).sum()
    }

    fn write(
        &self,
        row: usize,
        (marks, sums): &mut Self::Workspace,
        indices: &mut [u32],
        values: &mut [T::Sum],
    ) {
        let (inners, factors) = self.left.row(row);
        for (&inner, &factor) in inners.iter().zip(factors) {
            let (columns, terms) = self.right.row(inner as usize);
            marks.add_all(columns);
            for (&column, &term) in columns.iter().zip(terms) {
                sums[column as usize] = T::add_product(sums[column as usize], factor, term);
            }
        }
        marks.sort();
        let mut next = 0;
        for (number, mut word) in marks.drain() {
            while word != 0 {
                let column = number * 64 + word.trailing_zeros();
                indices[next] = column;
                values[next] = std::mem::replace(&mut sums[column as usize], Zeroable::zeroed());
                (next, word) = (next + 1, word & (word - 1));
            }
        }
    }
}

fn zeros<T: Zeroable + Copy>(len: usize) -> Result<Vec<T>> {
    let mut zeros = try_vec(len)?;
    zeros.resize(len, T::zeroed());
    Ok(zeros)
}
