//! Working copies, which are column-major as faer prefers, and made without an allocation that could abort.

use faer::dyn_stack::{MemBuffer, StackReq};
use faer::linalg::matmul::matmul;
use faer::reborrow::ReborrowMut;
use faer::traits::Conjugate;
use faer::{Accum, ColMut, ColRef, Mat, MatMut, MatRef, Par, c64};

use crate::failure::{Failure, Result};
use crate::number::Number;

/// So many rows stay in cache while their columns are read.
const BAND: usize = 32;

pub fn from_fn<T>(rows: usize, columns: usize, element: impl FnMut(usize, usize) -> T) -> Result<Mat<T>> {
    let bytes = rows.saturating_mul(columns).saturating_mul(size_of::<T>());
    let mut matrix = Mat::new();
    matrix.try_reserve(rows, columns).map_err(|_| Failure::OutOfMemory { bytes })?;
    matrix.resize_with(rows, columns, element);
    Ok(matrix)
}

pub fn zeros<T: Number>(rows: usize, columns: usize) -> Result<Mat<T>> {
    from_fn(rows, columns, |_, _| T::ZERO)
}

pub fn identity<T: Number>(rows: usize, columns: usize) -> Result<Mat<T>> {
    let mut matrix = zeros(rows, columns)?;
    matrix.diagonal_mut().fill(T::ONE);
    Ok(matrix)
}

pub fn copy_of<T: Number>(source: MatRef<T>) -> Result<Mat<T>> {
    let mut copy = zeros(source.nrows(), source.ncols())?;
    copy_into(copy.as_mut(), source);
    Ok(copy)
}

pub fn complex<T: Number>(source: MatRef<T>) -> Result<Mat<c64>> {
    from_fn(source.nrows(), source.ncols(), |row, column| source[(row, column)].to_complex())
}

/// Goes by bands of rows, which stay in cache if one of the two is row-major.
pub fn copy_into<T: Number>(mut target: MatMut<T>, source: MatRef<T>) {
    if target.row_stride() != 1 && target.col_stride() == 1 {
        return copy_into(target.transpose_mut(), source.transpose());
    }
    if source.row_stride() == 1 || target.row_stride() != 1 {
        return target.copy_from(source);
    }
    for start in (0..source.nrows()).step_by(BAND) {
        let band = source.subrows(start, BAND.min(source.nrows() - start));
        for (column, elements) in target.rb_mut().col_iter_mut().zip(band.col_iter()) {
            slice_mut(column)[start..]
                .iter_mut()
                .zip(elements.iter())
                .for_each(|(slot, &element)| *slot = element);
        }
    }
}

/// A copy with zeros where the row exceeds the column by more than `subdiagonals`.
pub fn upper_part<T: Number>(source: MatRef<T>, subdiagonals: usize) -> Result<Mat<T>> {
    from_fn(source.nrows(), source.ncols(), |row, column| {
        if row <= column + subdiagonals { source[(row, column)] } else { T::ZERO }
    })
}

pub fn for_each<T: Number>(matrix: MatMut<T>, change: impl Fn(T) -> T) {
    for column in matrix.col_iter_mut() {
        column.iter_mut().for_each(|element| *element = change(*element));
    }
}

pub fn product<T: Number>(
    left: MatRef<impl Conjugate<Canonical = T>>,
    right: MatRef<impl Conjugate<Canonical = T>>,
    par: Par,
) -> Result<Mat<T>> {
    let mut product = zeros(left.nrows(), right.ncols())?;
    matmul(product.as_mut(), Accum::Replace, left, right, T::ONE, par);
    Ok(product)
}

/// An empty vector with room for `len` items.
pub fn room<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items
        .try_reserve_exact(len)
        .map_err(|_| Failure::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) })?;
    Ok(items)
}

pub fn list<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = room(items.len())?;
    list.extend(items);
    Ok(list)
}

/// The elements, column by column.
pub fn columns_of<T: Number>(matrix: MatRef<T>) -> Result<Vec<T>> {
    let (rows, columns) = matrix.shape();
    let mut elements = room(rows * columns)?;
    if rows <= BAND {
        matrix.col_iter().for_each(|column| elements.extend((0..rows).map(|row| column[row])));
    } else {
        elements.resize(rows * columns, T::ZERO);
        copy_into(MatMut::from_column_major_slice_mut(&mut elements, rows, columns), matrix);
    }
    Ok(elements)
}

pub fn workspace(needs: StackReq) -> Result<MemBuffer> {
    MemBuffer::try_new(needs).map_err(|_| Failure::OutOfMemory { bytes: needs.size_bytes() })
}

pub fn slice<T>(column: ColRef<'_, T>) -> &[T] {
    column.try_as_col_major().expect("working copies are column-major").as_slice()
}

pub fn slice_mut<T>(column: ColMut<'_, T>) -> &mut [T] {
    column.try_as_col_major_mut().expect("working copies are column-major").as_slice_mut()
}

/// The greatest magnitude of a real or imaginary part, for a routine that would iterate in vain on NaN.
pub fn finite_extent<T: Number>(matrix: MatRef<T>) -> Result<f64> {
    if matrix.is_all_finite() { Ok(matrix.norm_max()) } else { Err(Failure::NotFinite) }
}

/// Divides by a power of two near the largest element, and gives that power. This is exact, and keeps the squares
/// that iterations take from overflowing or vanishing.
pub fn normalise<T: Number>(matrix: &mut Mat<T>) -> Result<f64> {
    const MOST_EXPONENT: f64 = 1000.0;
    let extent = finite_extent(matrix.as_ref())?;
    let exponent =
        if extent == 0.0 { 0.0 } else { extent.log2().floor().clamp(-MOST_EXPONENT, MOST_EXPONENT) };
    let inverse = 2f64.powi(-exponent as i32);
    for_each(matrix.as_mut(), |element| element * inverse);
    Ok(inverse.recip())
}

/// The greatest sum of the magnitudes in a column.
pub fn one_norm<T: Number>(matrix: MatRef<T>) -> f64 {
    let sums = matrix.col_iter().map(|column| column.iter().map(|element| element.magnitude()).sum());
    sums.fold(0.0, f64::max)
}
