//! A sparse matrix as dense arrays.

use super::Matrix;
use crate::array::Array;
use crate::error::Result;
use crate::layout::checked_size;
use crate::memory::{Buffer, Scratch};
use crate::pattern::{Lines, runs};
use crate::threads;
use crate::types::{DType, Element, Scalar, Word, with_word};

impl Matrix {
    /// The row, the column and the value of each entry, in row-major order.
    pub fn entries(&self) -> Result<[Array; 3]> {
        let by_rows = self.compressed(0)?;
        let (lines, shape) = (by_rows.pattern.lines(), self.shape());
        let (rows, columns) = (line_of_each(lines.starts())?, vector(lines.indices())?);
        Ok([positions(&rows, shape[0])?, positions(&columns, shape[1])?, by_rows.copy_of_values()?])
    }

    /// The first entry of each row and their number, and the column and the value of each entry.
    pub fn to_csr(&self) -> Result<[Array; 3]> {
        let by_rows = self.compressed(0)?;
        let lines = by_rows.pattern.lines();
        let starts = vector::<u64>(bytemuck::cast_slice(lines.starts()))?;
        let columns = positions(&vector(lines.indices())?, lines.line_len())?;
        Ok([positions(&starts, lines.nnz() + 1)?, columns, by_rows.copy_of_values()?])
    }

    /// The row, the column and the value of up to `count` entries, in the order in which they are stored.
    pub fn first_entries(&self, count: usize) -> Result<Vec<([usize; 2], Scalar)>> {
        let (lines, values) = (self.pattern.lines(), self.values_as(self.dtype())?);
        let with_lines = runs(lines.starts(), 0..count.min(self.nnz()))
            .flat_map(|(line, run)| run.map(move |entry| [line, entry]));
        let place =
            |[line, entry]: [usize; 2]| self.pattern.major_first([line, lines.indices()[entry] as usize]);
        Ok(with_lines.map(place).zip(values.values()).collect())
    }

    pub fn to_dense(&self) -> Result<Array> {
        let (dtype, lines, values) = (self.dtype(), self.pattern.lines(), self.values_as(self.dtype())?);
        let shape = [lines.count(), lines.line_len()];
        let mut buffer = Buffer::zeroed(checked_size(&shape)? * dtype.size())?;
        if self.nnz() > 0 {
            with_word!(dtype.size(), W => {
                scatter::<W>(lines, values.as_slice(), bytemuck::cast_slice_mut(buffer.bytes_mut()))?;
            });
        }
        let by_lines = Array::from_buffer(dtype, &shape, buffer)?;
        if self.pattern.major() == 0 { Ok(by_lines) } else { by_lines.permuted(&[1, 0])?.copy() }
    }

    fn copy_of_values(&self) -> Result<Array> {
        self.compute()?;
        self.values.copy_on_write()
    }
}

/// The line of each entry, as `UInt32`.
pub(super) fn line_of_each(starts: &[usize]) -> Result<Array> {
    let mut lines = Scratch::<u32>::new(starts[starts.len() - 1])?;
    threads::for_each_chunk(&mut lines, 1, |first, chunk| {
        for (line, run) in runs(starts, first..first + chunk.len()) {
            chunk[run.start - first..run.end - first].fill(line as u32);
        }
    })?;
    Array::from_elements(&[lines.len()], lines)
}

fn vector<T: Element>(values: &[T]) -> Result<Array> {
    let mut copy = Scratch::<T>::new(values.len())?;
    threads::for_each_chunk(&mut copy, 1, |first, chunk| {
        chunk.copy_from_slice(&values[first..][..chunk.len()])
    })?;
    Array::from_elements(&[values.len()], copy)
}

/// Unsigned numbers below `bound`, in the signed type that positions have everywhere.
fn positions(unsigned: &Array, bound: usize) -> Result<Array> {
    let dtype = DType::for_positions(bound);
    if dtype.size() == unsigned.dtype().size() {
        unsigned.field(0, dtype, &[])
    } else {
        unsigned.copy_as(dtype)
    }
}

fn scatter<W: Word>(lines: &Lines, values: &[W], dense: &mut [W]) -> Result<()> {
    let (line_len, indices) = (lines.line_len(), lines.indices());
    // Touching a new page costs more than the entries on it, so the work is shared by the page.
    threads::for_each_chunk(dense, 1, |first, chunk| {
        let end = first + chunk.len();
        for line in first / line_len..end.div_ceil(line_len) {
            let (entries, offset) = (lines.entries_of(line), line * line_len);
            let skipped =
                indices[entries.clone()].partition_point(|&index| offset + (index as usize) < first);
            let places =
                (entries.start + skipped..entries.end).map(|entry| (offset + indices[entry] as usize, entry));
            for (place, entry) in places.take_while(|&(place, _)| place < end) {
                chunk[place - first] = values[entry];
            }
        }
    })
}
