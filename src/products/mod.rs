//! Products of vectors and of stacks of matrices.

pub mod matrix;

use num_complex::{Complex32, Complex64};
use smallvec::{SmallVec, smallvec};

use crate::array::Array;
use crate::error::{Error, Result};
use crate::execution::View;
use crate::layout::{Axis, AxisSet, Layout, Shape, broadcast_shapes, checked_size};
use crate::memory::{Buffer, Scratch, try_vec};
use crate::reductions::{self, Options, converted};
use crate::types::DType;
use matrix::{Factor, Matrices};

/// Sums over the last axis of `left` and the second last of `right`, or its only one. Axes before the
/// last two are a stack of matrices, and broadcast. Both arrays have at least one dimension.
pub fn dot(left: &Array, right: &Array, dtype: DType) -> Result<Array> {
    let shape = dot_shape(left.shape(), right.shape())?;
    if shape.is_empty() {
        let (left, right) = (left.clone().into(), right.clone().into());
        return reductions::sum_of_products(&left, &right, dtype, &Options::along(AxisSet::ALL));
    }

    let (a, b) = (Stack::new(left, dtype, true)?, Stack::new(right, dtype, false)?);
    let batch = &shape[..a.depth().max(b.depth())];
    let size = checked_size(&shape)?;
    let product = match (dtype.working(), dtype.size()) {
        (DType::SFloat, _) => multiply::<f32>(&a, &b, batch, size),
        (DType::DFloat, _) => multiply::<f64>(&a, &b, batch, size),
        (DType::SComplex, _) => multiply::<Complex32>(&a, &b, batch, size),
        (DType::DComplex, _) => multiply::<Complex64>(&a, &b, batch, size),
        _ if !dtype.is_integer() => Err(Error::Unsupported { operation: "dot".into(), dtype }),
        (_, 1) => multiply::<u8>(&a, &b, batch, size),
        (_, 2) => multiply::<u16>(&a, &b, batch, size),
        (_, 4) => multiply::<u32>(&a, &b, batch, size),
        _ => multiply::<u64>(&a, &b, batch, size),
    }?;
    converted(Array::from_buffer(dtype.working(), &shape, product)?, dtype)
}

/// The shape of [`dot`]'s result, or the reason why there is none.
pub fn dot_shape(left: &[usize], right: &[usize]) -> Result<Shape> {
    reductions::refuse_empty(left)?;
    reductions::refuse_empty(right)?;
    let (left_stack, left_matrix) = left.split_at(left.len().saturating_sub(2));
    let (right_stack, right_matrix) = right.split_at(right.len().saturating_sub(2));
    match (left_matrix.split_last(), right_matrix.split_first()) {
        (Some((inner, rows)), Some((other, columns))) if inner == other => {
            let mut shape = broadcast_shapes(left_stack, right_stack)?;
            shape.extend(rows.iter().chain(columns).copied());
            Ok(shape)
        }
        _ => Err(Error::Shape(format!(
            "cannot multiply shapes {left:?} and {right:?}: the inner lengths differ"
        ))),
    }
}

fn multiply<T: Factor + bytemuck::Pod>(a: &Stack, b: &Stack, batch: &[usize], size: usize) -> Result<Buffer> {
    let mut product = Scratch::<T>::new(size)?;
    matrix::multiply(a.matrices(&a.starts(batch)?), b.matrices(&b.starts(batch)?), &mut product)?;
    Ok(product.into_buffer())
}

/// A factor whose last two axes step by whole elements. A vector is a single row or column.
struct Stack {
    view: View,
    rows: (usize, isize),
    columns: (usize, isize),
}

impl Stack {
    fn new(array: &Array, dtype: DType, is_left: bool) -> Result<Self> {
        let item = dtype.working().size() as isize;
        let is_whole = |axis: &Axis| axis.stride().is_some_and(|stride| stride % item == 0);
        let layout = array.layout();
        let view = if array.dtype() == dtype.working()
            && layout.offset() % item == 0
            && layout.axes().iter().all(is_whole)
        {
            array.view()?
        } else {
            array.expr()?.cast(dtype)?.cast(dtype.working())?.evaluate(array.shape())?
        };

        let mut steps =
            view.layout().dimensions().rev().map(|(len, axis)| (len, axis.stride().unwrap_or(0) / item));
        let last = steps.next().unwrap_or((1, 1));
        let (rows, columns) = match steps.next() {
            Some(rows) => (rows, last),
            None if is_left => ((1, 1), last),
            None => (last, (1, 1)),
        };
        drop(steps);
        Ok(Self { view, rows, columns })
    }

    /// How many axes come before the matrices.
    fn depth(&self) -> usize {
        self.view.layout().ndim().saturating_sub(2)
    }

    /// Where each matrix starts, once the stack is broadcast to `batch`.
    fn starts(&self, batch: &[usize]) -> Result<SmallVec<[usize; 1]>> {
        let (layout, item) = (self.view.layout(), self.view.dtype().size());
        if batch.is_empty() {
            return Ok(smallvec![layout.offset() as usize / item]);
        }
        let stack: Layout = layout.permuted(&(0..self.depth()).collect::<Shape>())?.broadcast_to(batch)?;
        let mut starts = try_vec(stack.size())?;
        starts.extend(stack.offsets().map(|offset| offset as usize / item));
        Ok(SmallVec::from_vec(starts))
    }

    fn matrices<'a, T: bytemuck::Pod>(&'a self, starts: &'a [usize]) -> Matrices<'a, T> {
        let bytes = self.view.buffer().bytes();
        let ((rows, row_stride), (columns, column_stride)) = (self.rows, self.columns);
        let data = bytemuck::cast_slice(&bytes[..bytes.len() - bytes.len() % size_of::<T>()]);
        Matrices { data, starts, rows, columns, row_stride, column_stride }
    }
}
