//! Adding to picked elements one after another, so that repeats accumulate.

use std::collections::HashMap;
use std::ops::Add;

use bytemuck::Pod;
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use super::Picked;
use crate::array::{Array, Writing};
use crate::error::{Error, Result};
use crate::layout::{Axis, Layout};
use crate::memory::Shared;
use crate::threads;
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Element, Scalar};
use crate::view::View;

/// The elements that are added to, over at least one axis.
struct Target<'a> {
    layout: &'a Layout,
    writing: Writing,
}

impl Picked {
    /// The additions are made in row-major order, so their rounding does not depend on the threads.
    pub fn scatter_add(&self, amounts: &Array) -> Result<()> {
        let (target, dtype) = (self.view(), self.view().dtype());
        let mut amounts = self.spread(amounts)?;
        if target.size() == 0 {
            return Ok(());
        }
        let distinct = amounts.layout().without_repeats()?;
        if distinct.size() == 1 {
            amounts = amounts.with_layout(distinct);
        }
        if Shared::ptr_eq(amounts.storage(), target.storage()) {
            amounts = amounts.copy()?;
        }
        let amounts = amounts.contiguous_view(dtype)?;
        let rows = if target.ndim() == 0 { target.expanded(0)? } else { target.clone() };

        let rows = Target { layout: rows.layout(), writing: target.open_to_write()? };
        match dtype {
            DType::Int8 | DType::UInt8 => accumulate(&rows, &amounts, u8::wrapping_add),
            DType::Int16 | DType::UInt16 => accumulate(&rows, &amounts, u16::wrapping_add),
            DType::Int32 | DType::UInt32 => accumulate(&rows, &amounts, u32::wrapping_add),
            DType::Int64 | DType::UInt64 => accumulate(&rows, &amounts, u64::wrapping_add),
            DType::HFloat => accumulate_widened::<f16>(&rows, &amounts),
            DType::BFloat => accumulate_widened::<bf16>(&rows, &amounts),
            DType::SFloat => accumulate::<f32>(&rows, &amounts, Add::add),
            DType::DFloat => accumulate::<f64>(&rows, &amounts, Add::add),
            DType::SComplex => accumulate::<Complex32>(&rows, &amounts, Add::add),
            DType::DComplex => accumulate::<Complex64>(&rows, &amounts, Add::add),
            _ => Err(Error::Unsupported { operation: "scatter_add".into(), dtype }.into()),
        }
    }
}

fn accumulate<T: Pod + Sync>(target: &Target, amounts: &View, add: impl Fn(T, T) -> T + Sync) -> Result<()> {
    update(target, amounts, |_, present, amount| add(present, amount))
}

/// A half float would soon stop growing, so each element shows the rounding of a sum that is kept beside it.
fn accumulate_widened<T: Element>(target: &Target, amounts: &View) -> Result<()> {
    let most = target.layout.size().min(target.writing.buffer().len() / size_of::<T>());
    let mut sums = HashMap::<isize, f64>::new();
    sums.try_reserve(most).map_err(|_| Error::OutOfMemory { bytes: most * size_of::<(isize, f64)>() })?;
    update(target, amounts, |offset, present: T, amount: T| {
        let sum = sums.entry(offset).or_insert(present.to_scalar().to_f64());
        *sum += amount.to_scalar().to_f64();
        T::from_scalar(Scalar::Float(*sum))
    })
}

/// Replaces each element by `add` of its offset, itself and its amount. `amounts` is contiguous, and has
/// one for each element or a single one for all.
fn update<T: Pod + Sync>(
    target: &Target,
    amounts: &View,
    mut add: impl FnMut(isize, T, T) -> T + Send,
) -> Result<()> {
    let amounts: &[T] = amounts.elements().unwrap_or_default();
    let Target { layout, writing } = target;
    let (width, across) = (layout.shape()[layout.ndim() - 1], &layout.axes()[layout.ndim() - 1]);
    let (size, step) = (layout.size(), usize::from(amounts.len() > 1));

    threads::for_each_in_order(size.div_ceil(WORK_PER_TASK), 4 * size, |task| {
        let (mut position, end) = (task * WORK_PER_TASK, size.min((task + 1) * WORK_PER_TASK));
        while position < end {
            let first_column = position % width;
            let row = layout.offset_at_flat(position) - across.offset(first_column);
            let stop = end.min(position - first_column + width);
            let amounts = (position..stop).map(|position| amounts[position * step]);
            match across {
                Axis::List(list) => {
                    let offsets = list.offsets()[first_column..].iter().map(|offset| row + offset);
                    writing.update_each(offsets.zip(amounts), &mut add);
                }
                Axis::Stride(stride) => {
                    let offsets = (first_column as isize..).map(|column| row + column * stride);
                    writing.update_each(offsets.zip(amounts), &mut add);
                }
            }
            position = stop;
        }
    })
}
