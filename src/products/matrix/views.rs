//! Strided matrices whose bounds are checked once, tiles of an output that threads write side by
//! side, and the call that hands both to the `gemm` crate.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicPtr, Ordering};

use bytemuck::Pod;
use num_traits::One;

use super::Matrices;
use crate::error::{Error, Result};
use crate::threads;

/// Matrices that are not empty and lie wholly within their data.
pub struct Batch<'a, T>(Matrices<'a, T>);

impl<'a, T> Batch<'a, T> {
    #[inline(always)]
    pub fn new(mut matrices: Matrices<'a, T>) -> Result<Self> {
        assert!(matrices.rows > 0 && matrices.columns > 0);
        // How far a matrix reaches before and after its start.
        let (mut before, mut after) = (0_usize, 0_usize);
        let axes =
            [(matrices.rows, &mut matrices.row_stride), (matrices.columns, &mut matrices.column_stride)];
        for (len, stride) in axes {
            if len == 1 {
                // The stride is never used, and kernels look for strides of 1.
                *stride = 1;
            }
            let reach = if *stride < 0 { &mut before } else { &mut after };
            *reach = reach.saturating_add(stride.unsigned_abs().saturating_mul(len - 1));
        }
        let valid_starts = before..matrices.data.len().saturating_sub(after);
        let is_inside = matrices.starts.iter().all(|start| valid_starts.contains(start));
        if is_inside { Ok(Self(matrices)) } else { Err(Error::OutsideStorage.into()) }
    }

    pub fn len(&self) -> usize {
        self.0.starts.len()
    }

    #[inline]
    pub fn matrix(&self, index: usize) -> Matrix<'a, T> {
        let Matrices { data, starts, rows, columns, row_stride, column_stride } = self.0;
        Matrix { data, start: starts[index], rows, columns, row_stride, column_stride }
    }
}

/// How a matrix lies in memory, wherever that is.
#[derive(Clone, Copy)]
pub struct Outline {
    pub rows: usize,
    pub columns: usize,
    pub row_stride: isize,
    pub column_stride: isize,
}

impl Outline {
    pub fn has_contiguous_rows(self) -> bool {
        self.column_stride == 1
    }

    pub fn has_contiguous_columns(self) -> bool {
        self.row_stride == 1
    }
}

/// A matrix that is not empty and lies wholly within `data`.
#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    data: &'a [T],
    start: usize,
    rows: usize,
    columns: usize,
    row_stride: isize,
    column_stride: isize,
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// The matrix whose rows start `pitch` elements apart in `data`.
    #[inline(always)]
    pub fn row_major(data: &'a [T], [rows, columns]: [usize; 2], pitch: usize) -> Self {
        let last_row = rows.checked_sub(1).and_then(|last| last.checked_mul(pitch));
        assert!(columns > 0 && last_row.is_some_and(|start| columns <= data.len().saturating_sub(start)));
        Self { data, start: 0, rows, columns, row_stride: pitch as isize, column_stride: 1 }
    }

    #[inline(always)]
    pub fn outline(self) -> Outline {
        let Self { rows, columns, row_stride, column_stride, .. } = self;
        Outline { rows, columns, row_stride, column_stride }
    }

    pub fn rows(self) -> usize {
        self.rows
    }

    pub fn columns(self) -> usize {
        self.columns
    }

    pub fn has_contiguous_rows(self) -> bool {
        self.column_stride == 1
    }

    #[inline(always)]
    fn position(self, row: usize, column: usize) -> usize {
        assert!(row < self.rows && column < self.columns);
        self.start.wrapping_add_signed(row as isize * self.row_stride + column as isize * self.column_stride)
    }

    #[inline(always)]
    pub fn at(self, row: usize, column: usize) -> T {
        // SAFETY: `position` accepts only elements of the matrix, and those are all within `data`.
        unsafe { *self.data.get_unchecked(self.position(row, column)) }
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [T] {
        assert!(self.has_contiguous_rows());
        let start = self.position(row, 0);
        // SAFETY: these are the elements of a row of the matrix, and those are all within `data`.
        unsafe { self.data.get_unchecked(start..start + self.columns) }
    }

    /// So many rows from the `first` on, which must all exist.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn band(self, first: usize, rows: usize) -> Self {
        assert!(rows > 0 && rows <= self.rows && first <= self.rows - rows);
        Self { start: self.position(first, 0), rows, ..self }
    }

    /// The matrix with its rows continued to this length, if they are contiguous and the data goes on so far.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn widened(self, columns: usize) -> Option<Self> {
        let highest_row = self.start.max(self.position(self.rows - 1, 0));
        let fits = self.has_contiguous_rows() && (1..=self.data.len() - highest_row).contains(&columns);
        fits.then_some(Self { columns, ..self })
    }

    /// All the data from the start of a row on.
    #[inline(always)]
    pub fn data_from_row(self, row: usize) -> &'a [T] {
        &self.data[self.position(row, 0)..]
    }

    /// The block with this corner and shape, cut short at the matrix's edges.
    #[inline(always)]
    pub fn block(self, [row, column]: [usize; 2], [rows, columns]: [usize; 2]) -> Self {
        assert!(rows > 0 && columns > 0);
        let start = self.position(row, column);
        Self { start, rows: rows.min(self.rows - row), columns: columns.min(self.columns - column), ..self }
    }

    /// The same bits as elements of another type.
    pub fn cast<U: Pod>(self) -> Matrix<'a, U>
    where
        T: Pod,
    {
        const { assert!(size_of::<T>() == size_of::<U>()) };
        let Self { data, start, rows, columns, row_stride, column_stride } = self;
        Matrix { data: bytemuck::cast_slice(data), start, rows, columns, row_stride, column_stride }
    }

    pub fn transposed(self) -> Self {
        let Self { rows, columns, row_stride, column_stride, .. } = self;
        Self { rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride, ..self }
    }
}

/// Sole access to a rectangle of a row-major matrix.
pub struct Tile<'a, T> {
    corner: *mut T,
    rows: usize,
    columns: usize,
    row_stride: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T> Tile<'a, T> {
    pub fn new(matrix: &'a mut [T], rows: usize, columns: usize) -> Self {
        assert!(rows.checked_mul(columns) == Some(matrix.len()));
        Self { corner: matrix.as_mut_ptr(), rows, columns, row_stride: columns, borrow: PhantomData }
    }

    /// Whether the whole matrix, and so the tile, is a single column.
    pub fn is_contiguous_column(&self) -> bool {
        self.row_stride == 1
    }

    /// So many rows from the `first` on, which must all exist.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn band(&mut self, first: usize, rows: usize) -> Tile<'_, T> {
        assert!(rows > 0 && rows <= self.rows && first <= self.rows - rows);
        Tile { corner: self.corner.wrapping_add(first * self.row_stride), rows, ..*self }
    }

    /// A contiguous column as one row.
    pub fn column_as_row(&mut self) -> Tile<'_, T> {
        assert!(self.is_contiguous_column());
        Tile { corner: self.corner, rows: 1, columns: self.rows, row_stride: self.rows, borrow: PhantomData }
    }

    /// The part with this corner and shape, cut short at the tile's edges.
    #[inline(always)]
    pub fn block(&mut self, [row, column]: [usize; 2], [rows, columns]: [usize; 2]) -> Tile<'_, T> {
        assert!(row < self.rows && column < self.columns && rows > 0 && columns > 0);
        Tile {
            corner: self.corner.wrapping_add(row * self.row_stride + column),
            rows: rows.min(self.rows - row),
            columns: columns.min(self.columns - column),
            ..*self
        }
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [T] {
        assert!(row < self.rows);
        // SAFETY: the row is part of the tile, which is borrowed for as long as the slice lives.
        unsafe { std::slice::from_raw_parts_mut(self.corner.add(row * self.row_stride), self.columns) }
    }
}

/// A division of consecutive row-major matrices into tiles. A task takes the same tile of several.
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub tile_rows: usize,
    pub tile_columns: usize,
    pub matrices_per_task: usize,
}

impl Grid {
    fn tiles(&self) -> [usize; 2] {
        [self.rows.div_ceil(self.tile_rows), self.columns.div_ceil(self.tile_columns)]
    }

    pub fn tasks(&self, matrices: usize) -> usize {
        let [down, across] = self.tiles();
        matrices.div_ceil(self.matrices_per_task) * down * across
    }

    /// Calls `run(matrix, corner, tile)` for every tile of `out`, on all threads.
    pub fn for_each_tile<T: Send>(
        &self,
        out: &mut [T],
        work: usize,
        run: impl Fn(usize, [usize; 2], &mut Tile<T>) + Sync,
    ) -> Result<()> {
        let matrices = out.len() / self.rows / self.columns;
        let [down, across] = self.tiles();
        // Atomic only so that the threads may share it.
        let out = AtomicPtr::new(out.as_mut_ptr());
        threads::for_each(self.tasks(matrices), work, |task| {
            let (row, column) = (task / across % down * self.tile_rows, task % across * self.tile_columns);
            let rows = self.tile_rows.min(self.rows - row);
            let columns = self.tile_columns.min(self.columns - column);
            let first = task / across / down * self.matrices_per_task;
            for matrix in (first..matrices).take(self.matrices_per_task) {
                let offset = (matrix * self.rows + row) * self.columns + column;
                // SAFETY: the tile is within `out`, which is borrowed until all tasks have ended. Each task
                // runs once, and no two have a tile in common.
                let corner = unsafe { out.load(Ordering::Relaxed).add(offset) };
                let mut tile = Tile { corner, rows, columns, row_stride: self.columns, borrow: PhantomData };
                run(matrix, [row, column], &mut tile);
            }
        })
    }
}

/// Stores `a * b` in `out`, or adds it if `adding`. Panics unless `T` is a real or complex float.
pub fn gemm<T: One + 'static>(a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>, adding: bool) {
    assert!(a.rows == out.rows && b.columns == out.columns && a.columns == b.rows);
    // SAFETY: the shapes agree, so only elements of the three views are touched. `out` is exclusive, and
    // so overlaps neither factor.
    unsafe {
        gemm::gemm(
            out.rows,
            out.columns,
            a.columns,
            out.corner,
            1,
            out.row_stride as isize,
            adding,
            a.data.as_ptr().add(a.start),
            a.column_stride,
            a.row_stride,
            b.data.as_ptr().add(b.start),
            b.column_stride,
            b.row_stride,
            T::one(),
            T::one(),
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}
