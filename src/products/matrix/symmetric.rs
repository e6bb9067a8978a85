//! The product of a matrix with its own transpose, of which only the upper triangle has to be computed.

use super::blocks::ProductShape;
use super::views::Tile;
use super::{Factor, Matrices, Place};
use crate::error::Result;
use crate::tuning::LEAST_SYMMETRIC_SIDE;
use crate::{threads, try_vec};

/// Whether `b` is the transpose of the single matrix `a`, and large enough to repay the mirroring.
pub fn is_worthwhile<T>(a: &Matrices<T>, b: &Matrices<T>) -> bool {
    a.rows.min(a.columns) >= LEAST_SYMMETRIC_SIDE
        && std::ptr::eq(a.data, b.data)
        && a.starts.len() == 1
        && a.starts == b.starts
        && (a.rows, a.row_stride, a.column_stride) == (b.columns, b.column_stride, b.row_stride)
}

/// A block and its tile, without the rows and the panels of columns that lie wholly below the diagonal.
pub fn upper_part<'a, T>(place: Place, tile: &'a mut Tile<T>) -> Option<(Place, Tile<'a, T>)> {
    const PANEL: usize = 64;
    let Place { row, column, shape, .. } = place;
    let rows = (column + shape.columns).saturating_sub(row).min(shape.rows);
    if rows == 0 {
        return None;
    }
    let skipped = row.saturating_sub(column) / PANEL * PANEL;
    let shape = ProductShape { rows, columns: shape.columns - skipped, ..shape };
    Some((
        Place { column: column + skipped, shape, ..place },
        tile.block([0, skipped], [rows, shape.columns]),
    ))
}

/// Copies the upper triangle of a square matrix into the lower one.
pub fn mirror<T: Factor>(matrix: &mut [T], side: usize) -> Result<()> {
    /// So many rows are written side by side, which uses the whole of each cache line that is read.
    const BAND: usize = 16;
    let (mut lefts, mut rights) = (try_vec(side)?, try_vec(side)?);
    for (row, elements) in matrix.chunks_mut(side).enumerate() {
        let (left, right) = elements.split_at_mut(row);
        lefts.push(left);
        rights.push(&*right);
    }
    threads::for_each_item(lefts.chunks_mut(BAND).collect(), side * side, |band| {
        let first = band[0].len();
        for (column, right) in rights[..first + band.len() - 1].iter().enumerate() {
            let below = (column + 1).saturating_sub(first);
            for (left, &element) in band[below..].iter_mut().zip(&right[first + below - column..]) {
                left[column] = element;
            }
        }
    })
}
