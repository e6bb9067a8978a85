//! Products of half floats, which are widened a vector or a piece at a time. The bits are those of a product of row-major
//! copies in single precision.

use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use half::{bf16, f16};

use super::kernels::{Loop, RealKernel};
use super::packing::{aligned, copy_rows, words_for};
use super::vectors::{Stored, dots_of_rows, sweeps};
use super::views::{Batch, Matrix, Outline, Tile};
use super::{Blocks, Matrices};
use crate::error::{Error, Result};
use crate::kernels;
use crate::tuning::{PACKED_ROWS, WIDENED_PIECE};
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
        if let Err(Refused { bytes }) = multiply_block(a, b, tile, adding) {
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

impl Stored<f32> for f16 {
    #[inline(always)]
    fn value(self) -> f32 {
        self.to_f32()
    }

    #[inline(always)]
    fn vector<S: Simd>(simd: S, stored: &[Self]) -> S::f32s {
        let mut vector = S::f32s::splat(simd, 0.0);
        kernels::widen_halves(simd.level(), stored, vector.as_mut_slice());
        vector
    }
}

impl Stored<f32> for bf16 {
    /// Unlike `to_f32`, this does not stop to make a NaN quiet. The arithmetic does.
    #[inline(always)]
    fn value(self) -> f32 {
        f32::from_bits(u32::from(self.to_bits()) << u16::BITS)
    }

    #[inline(always)]
    fn vector<S: Simd>(simd: S, stored: &[Self]) -> S::f32s {
        let mut vector = S::f32s::splat(simd, 0.0);
        vector.as_mut_slice().iter_mut().zip(stored).for_each(|(value, half)| *value = half.value());
        vector
    }
}

/// A factor that is read once, along its rows, is widened in registers.
fn multiply_block(a: Part, b: Part, out: &mut Tile<f32>, adding: bool) -> Result<(), Refused> {
    let kernel = RealKernel::choose(a.outline(), b.outline(), out);
    let mut room = Room::default();
    match (kernel.portable, a, b) {
        (Loop::Dots, Part::Halves { halves, dtype, .. }, _)
            if halves.has_contiguous_rows() && halves.rows() >= b.outline().columns =>
        {
            let columns = b.widened(&mut room)?.transposed();
            match dtype {
                DType::HFloat => dots_of_rows(halves.cast::<f16>(), columns, false, out, adding),
                _ => dots_of_rows(halves.cast::<bf16>(), columns, false, out, adding),
            }
        }
        (Loop::Sweeps, _, Part::Halves { halves, dtype, .. }) if halves.has_contiguous_rows() => {
            let rows = a.widened(&mut room)?;
            match dtype {
                DType::HFloat => sweeps(rows, halves.cast::<f16>(), out, adding),
                _ => sweeps(rows, halves.cast::<bf16>(), out, adding),
            }
        }
        _ => multiply_in_pieces(kernel, a, b, out, adding)?,
    }
    Ok(())
}

fn multiply_in_pieces(
    kernel: RealKernel,
    a: Part,
    b: Part,
    out: &mut Tile<f32>,
    adding: bool,
) -> Result<(), Refused> {
    let (rows, depth, columns) = (a.outline().rows, a.outline().columns, b.outline().columns);
    // Each piece of one factor passes over all the `others` of the second, which must not be most of its work.
    let cut = |part: Part, len: usize, others: usize| match part {
        Part::Halves { .. } if kernel.takes_parts() => {
            (WIDENED_PIECE / depth).max((4 * others).min(PACKED_ROWS))
        }
        _ => len,
    };
    // These are whole numbers of the rows and columns that kernels take at once.
    let piece_rows = cut(a, rows, columns).next_multiple_of(24);
    let piece_columns = cut(b, columns, rows).next_multiple_of(64);

    let (mut left_room, mut right_room) = (Room::default(), Room::default());
    for row in (0..rows).step_by(piece_rows) {
        let left = a.block([row, 0], [piece_rows, depth]).widened(&mut left_room)?;
        for column in (0..columns).step_by(piece_columns) {
            let right = b.block([0, column], [depth, piece_columns]).widened(&mut right_room)?;
            kernel.run(left, right, &mut out.block([row, column], [piece_rows, piece_columns]), adding);
        }
    }
    Ok(())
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
    widened: Vec<u64>,
    by_rows: Vec<u64>,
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
        let widened = grown(&mut room.widened, rows * pitch.max(columns))?;
        if pitch > columns {
            for (row, out) in widened.chunks_exact_mut(pitch).enumerate() {
                widen(&[halves.at(row, 0)], dtype, &mut out[..1]);
            }
        } else if halves.has_contiguous_rows() {
            widen_rows(halves, dtype, widened);
        } else {
            let by_rows = grown(&mut room.by_rows, rows * columns)?;
            copy_rows(halves, by_rows);
            widen(by_rows, dtype, widened);
        }
        Ok(Matrix::row_major(widened, shape, pitch))
    }
}

fn grown<T: Pod>(room: &mut Vec<u64>, len: usize) -> Result<&mut [T], Refused> {
    let missing = words_for::<T>(len).saturating_sub(room.len());
    room.try_reserve_exact(missing).map_err(|_| Refused { bytes: len * size_of::<T>() })?;
    Ok(aligned(room, len))
}

fn widen_rows(halves: Matrix<u16>, dtype: DType, out: &mut [f32]) {
    let Outline { rows, columns, row_stride, .. } = halves.outline();
    if row_stride == columns as isize {
        return widen(&halves.data_from_row(0)[..rows * columns], dtype, out);
    }
    for (row, out) in out.chunks_exact_mut(columns).enumerate() {
        widen(halves.row(row), dtype, out);
    }
}

fn widen(halves: &[u16], dtype: DType, out: &mut [f32]) {
    kernels::convert(dtype, DType::SFloat, cast_slice(halves), cast_slice_mut(out));
}
