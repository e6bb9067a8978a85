//! Where each matrix of a stack of operands or results lies.

use std::ops::Range;

use rumo_linalg::Slot;
use smallvec::SmallVec;

use crate::array::Array;
use crate::error::Result;
use crate::layout::{Layout, checked_size};
use crate::memory::Scratch;
use crate::types::DType;
use crate::view::View;

/// One for each operand or result.
pub type Parts<T> = SmallVec<[T; 4]>;

/// How one matrix, vector or number lies in memory.
#[derive(Clone, Copy)]
struct Extent {
    rows: usize,
    columns: usize,
    doubles: usize,
}

impl Extent {
    fn new(shape: &[usize], dtype: DType) -> Result<Self> {
        let mut lengths = shape.iter().rev().copied();
        let (columns, rows) = (lengths.next().unwrap_or(1), lengths.next().unwrap_or(1));
        Ok(Self { rows, columns, doubles: checked_size(shape)? * (dtype.size() / size_of::<f64>()) })
    }

    fn of(self, items: Range<usize>) -> Range<usize> {
        items.start * self.doubles..items.end * self.doubles
    }

    fn slot<Doubles>(self, doubles: Doubles) -> Slot<Doubles> {
        Slot { doubles, rows: self.rows, columns: self.columns }
    }
}

pub struct Input {
    elements: View,
    extent: Extent,
    /// For each position in the stack, which of this operand's matrices stands there.
    numbers: Layout,
}

impl Input {
    pub fn new(operand: &Array, dtype: DType, own_axes: usize, stack: &[usize]) -> Result<Self> {
        let (own_stack, shape) = operand.shape().split_at(operand.ndim() - own_axes);
        let numbers = Layout::contiguous(own_stack, 1)?.broadcast_to(stack)?;
        Ok(Self { elements: operand.contiguous_view(dtype)?, extent: Extent::new(shape, dtype)?, numbers })
    }

    /// The matrices at consecutive positions in the stack.
    pub fn slots(&self, positions: Range<usize>) -> impl Iterator<Item = Slot<&[f64]>> {
        let doubles =
            self.elements.bytes().filter(|bytes| !bytes.is_empty()).map_or(&[][..], bytemuck::cast_slice);
        let numbers = positions.map(|position| self.numbers.offset_at_flat(position) as usize);
        numbers.map(|number| self.extent.slot(&doubles[self.extent.of(number..number + 1)]))
    }
}

pub struct Output {
    doubles: Scratch<f64>,
    extent: Extent,
    dtype: DType,
}

impl Output {
    pub fn new(shape: &[usize], dtype: DType, stack: &[usize]) -> Result<Self> {
        let extent = Extent::new(shape, dtype)?;
        Ok(Self {
            doubles: Scratch::new(extent.doubles.saturating_mul(checked_size(stack)?))?,
            extent,
            dtype,
        })
    }

    pub fn into_array(self, shape: &[usize], dtype: DType) -> Result<Array> {
        let computed = Array::from_buffer(self.dtype, shape, self.doubles.into_buffer())?;
        if self.dtype == dtype { Ok(computed) } else { computed.copy_as(dtype) }
    }
}

/// The outputs of consecutive positions in the stack.
pub struct Share<'a> {
    pub positions: Range<usize>,
    outputs: Parts<(Extent, &'a mut [f64])>,
}

impl<'a> Share<'a> {
    pub fn of(outputs: &'a mut [Output], positions: Range<usize>) -> Self {
        let part = |output: &'a mut Output| {
            (output.extent, &mut output.doubles[output.extent.of(positions.clone())])
        };
        Self { outputs: outputs.iter_mut().map(part).collect(), positions }
    }

    pub fn take_front(&mut self, count: usize) -> Self {
        let (start, count) = (self.positions.start, count.min(self.positions.len()));
        self.positions.start += count;
        let front = |(extent, doubles): &mut (Extent, &'a mut [f64])| {
            (*extent, doubles.split_off_mut(..count * extent.doubles).unwrap_or_default())
        };
        Self { positions: start..start + count, outputs: self.outputs.iter_mut().map(front).collect() }
    }

    /// Puts the results of the next position in `slots`.
    pub fn advance(&mut self, slots: &mut [Slot<&'a mut [f64]>]) {
        for (slot, (extent, doubles)) in slots.iter_mut().zip(&mut self.outputs) {
            *slot = extent.slot(doubles.split_off_mut(..extent.doubles).unwrap_or_default());
        }
    }
}
