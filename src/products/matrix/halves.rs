//! Products of half floats, which are widened a piece at a time. The bits are those of a product of row-major
//! copies in single precision.

use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::{cast_slice, cast_slice_mut};

use super::kernels::{Loop, RealKernel};
use super::packing::copy_rows;
use super::views::{Batch, Matrix, Outline, Tile};
use super::{Blocks, Matrices};
use crate::error::{Error, Result};
use crate::kernels;
use crate::memory::prefetch;
use crate::tuning::{PACKED_ROWS, WIDENED_PIECE, WIDENED_RUN};
use crate::types::DType;

/// A factor. Half floats have contiguous rows or contiguous columns.
pub enum Source<'a> {
    Singles(Batch<'a, f32>),
    Halves(Batch<'a, u16>, DType),
}

impl<'a> Source<'a> {
    pub fn singles(matrices: Matrices<'a, f32>) -> Result<Self> {
        Batch::new(matrices).map(Self::Singles)
    }

    pub fn halves(matrices: Matrices<'a, u16>, dtype: DType) -> Result<Self> {
        Ok(Self::Halves(Batch::new(matrices)?, dtype))
    }

    fn len(&self) -> usize {
        match self {
            Self::Singles(batch) => batch.len(),
            Self::Halves(batch, _) => batch.len(),
        }
    }

    fn matrix(&self, index: usize) -> Part<'a> {
        match self {
            Self::Singles(batch) => Part::Singles(batch.matrix(index)),
            Self::Halves(batch, dtype) => {
                let halves = batch.matrix(index);
                let is_vector = halves.rows() == 1 || halves.columns() == 1;
                let row_stride = if is_vector { 1 } else { halves.columns() as isize };
                Part::Halves { halves, dtype: *dtype, row_stride }
            }
        }
    }
}

/// Like [`super::multiply`], for factors that are not empty.
pub fn multiply(a: &Source, b: &Source, out: &mut [f32]) -> Result<()> {
    let blocks = Blocks::new::<f32>(a.len(), a.matrix(0).outline(), b.matrix(0).outline());
    let refused_bytes = AtomicUsize::new(0);
    blocks.multiply(out, &|place, tile, adding| {
        let a = a.matrix(place.matrix).block([place.row, place.step], [place.shape.rows, place.shape.depth]);
        let b = b
            .matrix(place.matrix)
            .block([place.step, place.column], [place.shape.depth, place.shape.columns]);
        if let Err(Refused { bytes }) = multiply_in_pieces(a, b, tile, adding) {
            refused_bytes.store(bytes, Ordering::Relaxed);
        }
    })?;
    match refused_bytes.into_inner() {
        0 => Ok(()),
        bytes => Err(Error::OutOfMemory { bytes }.into()),
    }
}

struct Refused {
    bytes: usize,
}

fn multiply_in_pieces(a: Part, b: Part, out: &mut Tile<f32>, adding: bool) -> Result<(), Refused> {
    let kernel = RealKernel::choose(a.outline(), b.outline(), out);
    let [rows, depth, columns] = piece_shape(kernel, a, b);
    let (mut left_room, mut right_room) = (Room::default(), Room::default());
    for row in (0..a.outline().rows).step_by(rows) {
        for step in (0..a.outline().columns).step_by(depth) {
            let left = a.block([row, step], [rows, depth]).widened(&mut left_room)?;
            for column in (0..b.outline().columns).step_by(columns) {
                let right = b.block([step, column], [depth, columns]).widened(&mut right_room)?;
                kernel.run(left, right, &mut out.block([row, column], [rows, columns]), adding || step > 0);
            }
        }
    }
    Ok(())
}

/// The rows, depth and columns of a piece. Only sweeps can pause in the middle of their sums.
fn piece_shape(kernel: RealKernel, a: Part, b: Part) -> [usize; 3] {
    /// Rows that are read side by side.
    const FEW: usize = 8;
    let [rows, depth, columns] = [a.outline().rows, a.outline().columns, b.outline().columns];
    let lines = |len: usize| (WIDENED_PIECE / len).max(1).next_multiple_of(FEW);
    match (kernel.portable, b) {
        _ if !kernel.takes_parts() => [rows, depth, columns],
        (Loop::Sweeps, Part::Halves { halves, .. }) if halves.has_contiguous_rows() => {
            [rows, lines(columns.min(WIDENED_RUN)), WIDENED_RUN]
        }
        _ => {
            // Each piece of one factor passes over all of the other.
            let cut = |part: Part, len: usize, others: usize| match part {
                Part::Singles(_) => len,
                Part::Halves { .. } => lines(depth).max((4 * others).min(PACKED_ROWS)),
            };
            let piece_columns = cut(b, columns, rows).next_multiple_of(64);
            [cut(a, rows, columns), depth, piece_columns]
        }
    }
}

/// A block of a factor.
#[derive(Clone, Copy)]
enum Part<'a> {
    Singles(Matrix<'a, f32>),
    /// With the stride that its rows would have in a copy of the whole factor.
    Halves {
        halves: Matrix<'a, u16>,
        dtype: DType,
        row_stride: isize,
    },
}

#[derive(Default)]
struct Room {
    widened: Vec<f32>,
    by_columns: Vec<f32>,
}

impl<'a> Part<'a> {
    fn outline(self) -> Outline {
        match self {
            Self::Singles(singles) => singles.outline(),
            Self::Halves { halves, row_stride, .. } => {
                Outline { row_stride, column_stride: 1, ..halves.outline() }
            }
        }
    }

    fn block(self, corner: [usize; 2], shape: [usize; 2]) -> Self {
        match self {
            Self::Singles(singles) => Self::Singles(singles.block(corner, shape)),
            Self::Halves { halves, dtype, row_stride } => {
                Self::Halves { halves: halves.block(corner, shape), dtype, row_stride }
            }
        }
    }

    fn widened(self, room: &'a mut Room) -> Result<Matrix<'a, f32>, Refused> {
        let (halves, dtype, row_stride) = match self {
            Self::Singles(singles) => return Ok(singles),
            Self::Halves { halves, dtype, row_stride } => (halves, dtype, row_stride),
        };
        let shape @ [rows, columns] = [halves.rows(), halves.columns()];
        // `gemm` goes by which strides are one, so a last block of one column must not look like a vector.
        let pitch = if row_stride == 1 { 1 } else { columns.max(2) };
        let row_len = pitch.max(columns);
        let widened = grown(&mut room.widened, rows * row_len)?;
        if pitch > columns {
            for (row, out) in widened.chunks_exact_mut(pitch).enumerate() {
                widen(&[halves.at(row, 0)], dtype, &mut out[..1]);
            }
        } else if halves.has_contiguous_rows() && (columns > 1 || rows == 1) {
            widen_rows(halves, dtype, widened);
        } else {
            let by_columns = grown(&mut room.by_columns, rows * columns)?;
            widen_rows(halves.transposed(), dtype, by_columns);
            copy_rows(Matrix::row_major(by_columns, [columns, rows], rows).transposed(), widened);
        }
        Ok(Matrix::row_major(widened, shape, pitch))
    }
}

fn grown(values: &mut Vec<f32>, len: usize) -> Result<&mut [f32], Refused> {
    if let Some(more) = len.checked_sub(values.len()) {
        values.try_reserve_exact(more).map_err(|_| Refused { bytes: len * size_of::<f32>() })?;
        values.resize(len, 0.0);
    }
    Ok(&mut values[..len])
}

/// Meanwhile asks for the rows that follow, or for what follows in each row, as the next piece will need.
fn widen_rows(halves: Matrix<u16>, dtype: DType, out: &mut [f32]) {
    let Outline { rows, columns, row_stride, .. } = halves.outline();
    let widen_run = |run: &[u16], out: &mut [f32], ahead: usize| {
        prefetch(run.as_ptr().wrapping_add(ahead).cast(), size_of_val(run));
        widen(run, dtype, out);
    };
    if row_stride == columns as isize || rows == 1 {
        let all = &halves.data_from_row(0)[..rows * columns];
        for (run, out) in all.chunks(WIDENED_RUN).zip(out.chunks_mut(WIDENED_RUN)) {
            widen_run(run, out, WIDENED_PIECE);
        }
    } else {
        for (row, out) in out.chunks_exact_mut(columns).enumerate() {
            widen_run(halves.row(row), out, columns);
        }
    }
}

fn widen(halves: &[u16], dtype: DType, out: &mut [f32]) {
    kernels::convert(dtype, DType::SFloat, cast_slice(halves), cast_slice_mut(out));
}
