//! Small arrays skip the planning.

use super::{Options, Reduction, SingleFold};
use crate::array::{Array, Operand};
use crate::backends::cpu;
use crate::error::Result;
use crate::kernels::{self, FoldShape};
use crate::memory::Buffer;
use crate::tuning::LONG_TILE;
use crate::types::{Cell, DType, Kind, Scalar};

/// The result, if the array is one tile and the reduction is a single fold of it.
#[inline]
pub fn reduce(reduction: Reduction, array: &Array, options: &Options) -> Result<Option<Array>> {
    let Some(block) = cpu::single_fold_shape(array.layout(), options.axes) else { return Ok(None) };
    let Some(folding) = Folding::new(reduction, array, block, options.nan) else { return Ok(None) };
    let Some(elements) = array.elements(array, array.dtype())? else { return Ok(None) };
    let mut results = Buffer::new(block.outer * block.inner * folding.single.dtype.size())?;
    folding.run(elements.bytes(), results.bytes_mut())?;
    let shape = options.axes.remove_from(array.shape(), options.keepdims);
    Array::from_buffer(folding.single.dtype, &shape, results).map(Some)
}

/// Like [`reduce`] over all axes of a contiguous, computed array, with no array made for the result. None
/// of the host's code runs.
#[inline]
pub fn reduce_to_number(reduction: Reduction, array: &Array) -> Result<Option<Scalar>> {
    let block = FoldShape { outer: 1, reduced: array.size(), inner: 1 };
    let folding =
        Folding::new(reduction, array, block, false).filter(|_| (1..=LONG_TILE).contains(&array.size()));
    let Some(folding) = folding else { return Ok(None) };
    let mut result = Cell::zero(folding.single.dtype);
    let folded = array.peek(|values| folding.run(values, result.bytes_mut())).transpose()?;
    Ok(folded.map(|()| result.value()))
}

/// A reduction as a single fold of one block.
struct Folding {
    single: SingleFold,
    block: FoldShape,
    from: DType,
}

impl Folding {
    #[inline(always)]
    fn new(reduction: Reduction, array: &Array, block: FoldShape, nan: bool) -> Option<Self> {
        // A half float would have to be widened first.
        let from = Some(array.dtype()).filter(|&dtype| dtype == dtype.working())?;
        Some(Self { single: reduction.as_single_fold(from, nan, block.reduced, array.size())?, block, from })
    }

    #[inline(always)]
    fn run(&self, values: &[u8], out: &mut [u8]) -> Result<()> {
        let SingleFold { fold, dtype, then } = self.single;
        cpu::reduce_block(values, self.from, self.block, fold, dtype, out)?;
        if let Some((op, operand)) = then {
            // A kernel cannot read what it writes, so the results pass through the stack.
            let (operand, mut room) = (Cell::new(dtype, operand), [0u64; 32]);
            let room: &mut [u8] = bytemuck::cast_slice_mut(&mut room);
            for results in out.chunks_mut(room.len()) {
                let folded = &mut room[..results.len()];
                folded.copy_from_slice(results);
                kernels::run(op, dtype, [folded, operand.bytes(), &[]], results);
            }
        }
        Ok(())
    }
}

/// The result, if the left operand is one tile, and the right one broadcasts to it.
pub fn sum_of_products(
    left: &Operand,
    right: &Operand,
    dtype: DType,
    options: &Options,
) -> Result<Option<Array>> {
    let (Operand::Array(left), Operand::Array(right)) = (left, right) else { return Ok(None) };
    let is_number = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned | Kind::Float | Kind::Complex);
    let is_plain = is_number && dtype == dtype.working() && !options.nan;
    let block = cpu::single_fold_shape(left.layout(), options.axes).filter(|_| is_plain);
    let Some(block) = block else { return Ok(None) };
    let Some((a, b)) = left.elements(left, dtype)?.zip(right.elements(left, dtype)?) else {
        return Ok(None);
    };

    let mut sums = Buffer::new(block.outer * block.inner * dtype.size())?;
    cpu::sum_block_of_products([a.bytes(), b.bytes()], dtype, block, sums.bytes_mut())?;
    Array::from_buffer(dtype, &options.axes.remove_from(left.shape(), options.keepdims), sums).map(Some)
}
