//! The parts of matrices on either side of a diagonal.

use crate::array::{Array, Operand};
use crate::elementwise;
use crate::error::{Error, Result};
use crate::layout::{Axis, Layout};
use crate::memory::Scratch;
use crate::threads;
use crate::types::{Bit, DType, Scalar};

#[derive(Clone, Copy)]
pub enum Side {
    Above,
    Below,
}

/// A mask for `matrices` that is set on one side of a diagonal, which lies `offset` above the main one.
///
/// It is a view with one element for each diagonal, so it takes next to no memory or time.
pub fn beyond_diagonal(matrices: &Array, side: Side, offset: i64) -> Result<Array> {
    let &[.., rows @ 1..=usize::MAX, columns @ 1..=usize::MAX] = matrices.shape() else {
        return Err(Error::Shape(format!("shape {:?} has no diagonals", matrices.shape())).into());
    };
    let main = rows as isize - 1;
    let boundary = (offset as isize).saturating_add(main);
    let mut diagonals = Scratch::<Bit>::new(rows + columns - 1)?;
    threads::for_each_chunk(&mut diagonals, 1, |start, chunk| {
        for (bit, diagonal) in chunk.iter_mut().zip(start as isize..) {
            *bit = Bit(u8::from(match side {
                Side::Above => diagonal > boundary,
                Side::Below => diagonal < boundary,
            }));
        }
    })?;
    let diagonals = Array::from_elements(&[diagonals.len()], diagonals)?;
    diagonals.settle_on(matrices.device());
    let matrix = Layout::from_dimensions(main, [(rows, Axis::Stride(-1)), (columns, Axis::Stride(1))])?;
    Ok(diagonals.with_layout(matrix.broadcast_to(matrices.shape())?))
}

/// Writes zeros where `mask` is set, in numbers or bits that no two indices share.
pub fn clear(matrices: &Array, mask: Array) -> Result<()> {
    let (dtype, values, mask) = (matrices.dtype(), Operand::from(matrices.clone()), Operand::from(mask));
    let cleared = elementwise::compute(&[&values], Some(matrices), |reader| {
        let zero = reader.read(&Operand::Scalar(Scalar::Int(0)), dtype)?;
        reader.read(&mask, DType::Bit)?.select(&zero, &reader.read(&values, dtype)?)
    });
    cleared.map(drop)
}
