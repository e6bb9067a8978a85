//! Joining arrays, with one write for each element of the result.

use std::ops::Range;

use crate::array::Array;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::layout::{Shape, checked_size};
use crate::memory::Buffer;
use crate::tuning::{SHORTCUT_COPY_BYTES, WORK_PER_TASK};
use crate::types::DType;
use crate::{kernels, threads};

/// Joins `pieces` along one of `ndim` axes. A piece with fewer axes gains leading ones, as in broadcasting.
pub fn concatenate(pieces: &[Array], dtype: DType, ndim: usize, axis: usize) -> Result<Array> {
    let shape = joined_shape(pieces, ndim, axis)?;
    let device = Device::common(pieces.iter().map(Array::device));
    // The pieces cover the result, which nobody sees unless every one of them has been stored.
    let mut buffer = Buffer::on(device, checked_size(&shape)?.saturating_mul(dtype.size()))?;
    let step = shape[axis + 1..].iter().fold(dtype.size(), |bytes, &len| bytes.saturating_mul(len));
    // The host's values are not safe from its collector until the result belongs to an object.
    let checkpoint = || if dtype == DType::RObject { Ok(()) } else { threads::checkpoint() };

    let (mut start, mut work, mut planned) = (0, 0, Vec::new());
    for piece in pieces {
        let place = start..start + length_along(piece, ndim, axis);
        start = place.end;
        let copies_directly = device.is_cpu() && piece.dtype() == dtype && is_small(piece);
        if !(copies_directly && copy_rows(piece, buffer.bytes_mut(), shape[axis] * step, &place, step)) {
            planned.push((piece, place));
        }
        work += piece.size();
        if work > WORK_PER_TASK {
            work = 0;
            checkpoint()?;
        }
    }
    let result = Array::from_buffer(dtype, &shape, buffer)?;
    for (piece, place) in planned {
        result.cut(axis, place)?.store_array(piece)?;
        checkpoint()?;
    }
    Ok(result)
}

/// Joins `layers` of one shape along a new axis.
pub fn stack(layers: &[Array], dtype: DType, axis: usize) -> Result<Array> {
    let pieces = layers.iter().map(|layer| layer.expanded(axis)).collect::<Result<Vec<_>>>()?;
    concatenate(&pieces, dtype, pieces.first().map_or(1, Array::ndim), axis)
}

fn joined_shape(pieces: &[Array], ndim: usize, axis: usize) -> Result<Shape> {
    let Some(first) = pieces.first() else {
        return Err(Error::Argument("there are no arrays to join".into()).into());
    };
    let mut shape: Shape = (0..ndim).map(|other| length_along(first, ndim, other)).collect();
    shape[axis] = 0;
    for piece in pieces {
        let fits = |other: usize| other == axis || length_along(piece, ndim, other) == shape[other];
        if piece.ndim() > ndim || !(0..ndim).all(fits) {
            return Err(Error::Shape(format!(
                "cannot join shapes {:?} and {:?} along axis {axis}",
                first.shape(),
                piece.shape()
            ))
            .into());
        }
        shape[axis] = shape[axis].saturating_add(length_along(piece, ndim, axis));
    }
    Ok(shape)
}

/// The length of one of `ndim` axes, of which the piece has the last.
fn length_along(piece: &Array, ndim: usize, axis: usize) -> usize {
    (axis + piece.ndim()).checked_sub(ndim).map_or(1, |own| piece.shape()[own])
}

fn is_small(piece: &Array) -> bool {
    piece.takes_shortcuts()
        && (1..=SHORTCUT_COPY_BYTES).contains(&piece.size().saturating_mul(piece.dtype().size()))
}

/// Copies a piece to `place` in each row of the result, which is counted in units of `step` bytes. Gives false
/// unless the piece is contiguous and computed.
fn copy_rows(piece: &Array, result: &mut [u8], pitch: usize, place: &Range<usize>, step: usize) -> bool {
    let Some(range) = piece.layout().contiguous_bytes(piece.dtype().size()) else { return false };
    let Some(buffer) = piece.storage().buffer() else { return false };
    kernels::copy_rows(buffer.bytes_in(range), place.len() * step, &mut result[place.start * step..], pitch);
    true
}
