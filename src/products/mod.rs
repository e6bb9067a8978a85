//! Products of vectors and of stacks of matrices.

mod direct;
pub mod einsum;
pub mod matrix;
mod on_device;
mod widening;

use std::ops::Range;

use num_complex::{Complex32, Complex64};
use smallvec::SmallVec;

pub use direct::dot_contiguous;

use crate::array::Array;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::layout::{Axis, AxisSet, Layout, Shape, broadcast_shapes, checked_size};
use crate::memory::{Buffer, Scratch, Shared};
use crate::reductions::{self, Options, converted};
use crate::runtime;
use crate::try_vec;
use crate::tuning::MOST_WIDENED_WHOLE;
use crate::types::DType;
use matrix::halves::{self, Source};
use matrix::{Factor, Matrices};

/// Sums over the last axis of `left` and the second last of `right`, or its only one. Axes before the
/// last two are a stack of matrices, and broadcast. Both arrays have at least one dimension.
pub fn dot(left: &Array, right: &Array, dtype: DType) -> Result<Array> {
    let shape = dot_shape(left.shape(), right.shape())?;
    if shape.is_empty() {
        let (left, right) = (left.clone().into(), right.clone().into());
        return reductions::sum_of_products(&left, &right, dtype, &Options::along(AxisSet::ALL));
    }

    let batch = &shape[..left.ndim().max(right.ndim()).saturating_sub(2)];
    let device = Device::common([left.device(), right.device()]);
    if !device.is_cpu() {
        return converted(on_device::multiply(device, [left, right], dtype, batch)?.reshaped(&shape)?, dtype);
    }
    match widening::multiply(left, right, dtype, &shape)? {
        Some(product) => Ok(product),
        None => multiply_stacks([left, right], dtype, batch, &shape),
    }
}

fn multiply_stacks(
    [left, right]: [&Array; 2],
    dtype: DType,
    batch: &[usize],
    shape: &[usize],
) -> Result<Array> {
    let (a, b) = (Stack::new(left, dtype, batch, true)?, Stack::new(right, dtype, batch, false)?);
    let size = checked_size(shape)?;
    let product = match (dtype.working(), dtype.size()) {
        _ if a.dtype != dtype.working() || b.dtype != dtype.working() => multiply_halves(&a, &b, size),
        (DType::SFloat, _) => multiply::<f32>(&a, &b, size),
        (DType::DFloat, _) => multiply::<f64>(&a, &b, size),
        (DType::SComplex, _) => multiply::<Complex32>(&a, &b, size),
        (DType::DComplex, _) => multiply::<Complex64>(&a, &b, size),
        _ if !dtype.is_integer() => Err(Error::Unsupported { operation: "dot".into(), dtype }.into()),
        (_, 1) => multiply::<u8>(&a, &b, size),
        (_, 2) => multiply::<u16>(&a, &b, size),
        (_, 4) => multiply::<u32>(&a, &b, size),
        _ => multiply::<u64>(&a, &b, size),
    }?;
    converted(Array::from_buffer(dtype.working(), shape, product)?, dtype)
}

/// The shape of [`dot`]'s result, or the reason why there is none.
#[inline]
pub fn dot_shape(left: &[usize], right: &[usize]) -> Result<Shape> {
    match (left, right) {
        (&[rows, inner], &[other, columns]) if inner == other && rows.min(inner).min(columns) > 0 => {
            Ok(Shape::from_slice(&[rows, columns]))
        }
        _ => stacked_dot_shape(left, right),
    }
}

fn stacked_dot_shape(left: &[usize], right: &[usize]) -> Result<Shape> {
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
        ))
        .into()),
    }
}

fn multiply<T: Factor>(a: &Stack, b: &Stack, size: usize) -> Result<Buffer> {
    let mut product = Scratch::<T>::new(size)?;
    matrix::multiply(a.matrices(), b.matrices(), &mut product)?;
    Ok(product.into_buffer())
}

fn multiply_halves(a: &Stack, b: &Stack, size: usize) -> Result<Buffer> {
    let mut product = Scratch::<f32>::new(size)?;
    halves::multiply(&a.source()?, &b.source()?, &mut product)?;
    Ok(product.into_buffer())
}

/// Whether `array` has half floats that a product in `dtype` should widen only as it comes to them.
fn is_widened_in_pieces(array: &Array, dtype: DType) -> bool {
    let own = array.dtype();
    let mut matrix_axes = array.layout().dimensions().skip(array.ndim().saturating_sub(2));
    own != own.working()
        && [own, own.working()].contains(&dtype)
        && array.size() > MOST_WIDENED_WHOLE
        && matrix_axes.any(|(len, axis)| len > 1 && axis.stride() == Some(own.size() as isize))
}

/// A factor whose matrices step by whole elements. A vector is a single row or column.
struct Stack {
    dtype: DType,
    buffer: Shared<Buffer>,
    /// The part of the buffer that has the elements.
    bytes: Range<usize>,
    /// Where in that each matrix starts, once the stack is broadcast.
    starts: SmallVec<[usize; 1]>,
    rows: (usize, isize),
    columns: (usize, isize),
}

impl Stack {
    #[inline(always)]
    fn new(array: &Array, dtype: DType, batch: &[usize], is_left: bool) -> Result<Self> {
        let has_whole_steps = |layout: &Layout| {
            let is_whole = |bytes: isize| bytes.trailing_zeros() >= array.dtype().size().trailing_zeros();
            is_whole(layout.offset()) && layout.axes().iter().all(|axis| axis.stride().is_some_and(is_whole))
        };
        let mut layout = array.layout();
        let is_usable = (array.dtype() == dtype.working() || is_widened_in_pieces(array, dtype))
            && has_whole_steps(layout);
        let stored = if is_usable { array.dtype() } else { dtype.working() };
        let shift = stored.size().trailing_zeros();
        let converted;
        let buffer = if is_usable {
            array.buffer()?
        } else {
            converted = runtime::evaluate(&array.expr()?.cast(dtype)?.cast(dtype.working())?, array.shape())?;
            layout = converted.layout();
            converted.buffer().clone()
        };

        let step = |axis: &Axis| axis.stride().unwrap_or(0) >> shift;
        let (rows, columns) = match (layout.shape(), layout.axes()) {
            ([.., rows, columns], [.., down, across]) => ((*rows, step(down)), (*columns, step(across))),
            (shape, axes) if is_left => ((1, 1), (shape[0], step(&axes[0]))),
            (shape, axes) => ((shape[0], step(&axes[0])), (1, 1)),
        };
        let (low, high) = layout
            .span()
            .filter(|_| layout.size() > 0)
            .map_or((0, 0), |(low, high)| (low, high + (1 << shift)));
        let starts = match batch {
            [] => SmallVec::from_buf([(layout.offset() - low) as usize >> shift]),
            _ => starts_of(layout, batch, low, shift)?,
        };
        Ok(Self { dtype: stored, buffer, bytes: low as usize..high as usize, starts, rows, columns })
    }

    fn source(&self) -> Result<Source<'_>> {
        match self.dtype {
            DType::SFloat => Source::singles(self.matrices()),
            dtype => Source::halves(self.matrices(), dtype),
        }
    }

    #[inline(always)]
    fn matrices<T: Factor>(&self) -> Matrices<'_, T> {
        let ((rows, row_stride), (columns, column_stride)) = (self.rows, self.columns);
        let data = bytemuck::cast_slice(self.buffer.bytes_in(self.bytes.clone()));
        Matrices { data, starts: &self.starts, rows, columns, row_stride, column_stride }
    }
}

/// The first element of each matrix, counted from the byte `low`, for elements of `1 << shift` bytes.
fn starts_of(layout: &Layout, batch: &[usize], low: isize, shift: u32) -> Result<SmallVec<[usize; 1]>> {
    let stack =
        layout.permuted(&(0..layout.ndim().saturating_sub(2)).collect::<Shape>())?.broadcast_to(batch)?;
    let mut starts = try_vec(stack.size())?;
    starts.extend(stack.offsets().map(|offset| (offset - low) as usize >> shift));
    Ok(SmallVec::from_vec(starts))
}
