//! An array's elements as Ruby Arrays.

use std::ops::Range;

use magnus::{RArray, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::kernels;
use rumo_core::types::{DType, Kind};
use rumo_core::view::View;

use super::Pace;
use crate::error::Result;
use crate::interpreter::{NArray, values};

/// Lists nested as the array's axes are. No axes give a list of one.
pub fn to_nested_lists(source: &NArray) -> Result<RArray> {
    let array = source.array();
    emit(&array, nesting_of(&array))
}

/// Like [`to_nested_lists`], with `convert` of each element.
pub fn map_to_nested_lists(source: &NArray, convert: impl FnMut(Value) -> Result<Value>) -> Result<RArray> {
    let array = source.array();
    emit_one_by_one(&array, nesting_of(&array), convert)
}

/// The elements, broadcast to `shape`, as one list in row-major order.
pub fn to_flat_list(source: &NArray, shape: &[usize]) -> Result<RArray> {
    let array = source.array().broadcast_to(shape)?;
    emit(&array, &[array.size()])
}

fn nesting_of(array: &Array) -> &[usize] {
    if array.ndim() == 0 { &[1] } else { array.shape() }
}

fn emit(array: &Array, shape: &[usize]) -> Result<RArray> {
    // The copy of a view that repeats its elements could be of any size.
    let is_worth_batches = array.size() > 0 && array.layout().is_one_to_one();
    match Batches::wide_type(array.dtype()).filter(|_| is_worth_batches) {
        Some(wide) => {
            let mut batches = Batches::new(array.contiguous_view(array.dtype())?, wide);
            nest(shape, &mut |list, len, pace| batches.append(list, len, pace), &mut Pace::default())
        }
        None => emit_one_by_one(array, shape, Ok),
    }
}

fn emit_one_by_one(
    array: &Array,
    shape: &[usize],
    mut convert: impl FnMut(Value) -> Result<Value>,
) -> Result<RArray> {
    // Numbers can be read from a buffer that the array has meanwhile let go of. Ruby's values cannot.
    let view = (array.dtype() != DType::RObject).then(|| array.view()).transpose()?;
    let mut offsets = view.as_ref().map_or(array.layout(), |view| view.layout()).offsets();
    let mut append = |list, len, pace: &mut Pace| {
        offsets.by_ref().take(len).try_for_each(|offset| {
            let element = match &view {
                Some(view) => values::number(view.get(offset)),
                None => values::element_of(array, offset)?,
            };
            values::push(list, convert(element)?);
            pace.tick()
        })
    };
    nest(shape, &mut append, &mut Pace::default())
}

/// `append` adds so many of the next elements to an innermost list.
fn nest(
    shape: &[usize],
    append: &mut impl FnMut(RArray, usize, &mut Pace) -> Result<()>,
    pace: &mut Pace,
) -> Result<RArray> {
    let (len, inner) = (shape[0], &shape[1..]);
    let list = values::list_with_room(len)?;
    if inner.is_empty() {
        return append(list, len, pace).map(|()| list);
    }
    for _ in 0..len {
        values::push(list, nest(inner, append, pace)?.as_value());
        pace.tick()?;
    }
    Ok(list)
}

const BATCH: usize = 64;

/// Real numbers, made into Ruby's values a batch at a time. It must stay on the stack, where the collector
/// finds them.
struct Batches {
    /// Contiguous.
    view: View,
    wide: DType,
    converted: usize,
    values: [Value; BATCH],
    unused: Range<usize>,
}

impl Batches {
    /// `Int64` or `DFloat`, if it holds every value of `dtype`.
    fn wide_type(dtype: DType) -> Option<DType> {
        match dtype.kind() {
            Kind::Float => Some(DType::DFloat),
            Kind::Bit | Kind::Signed | Kind::Unsigned if dtype != DType::UInt64 => Some(DType::Int64),
            _ => None,
        }
    }

    fn new(view: View, wide: DType) -> Self {
        Self { view, wide, converted: 0, values: [values::nil(); BATCH], unused: 0..0 }
    }

    fn append(&mut self, list: RArray, mut len: usize, pace: &mut Pace) -> Result<()> {
        while len > 0 {
            if self.unused.is_empty() {
                pace.tick_for(BATCH)?;
                self.convert_next();
            }
            let count = len.min(self.unused.len());
            values::extend(list, &self.values[self.unused.start..][..count]);
            self.unused.start += count;
            len -= count;
        }
        Ok(())
    }

    fn convert_next(&mut self) {
        let (dtype, count) = (self.view.dtype(), BATCH.min(self.view.layout().size() - self.converted));
        let bytes = self.view.bytes().unwrap_or_default();
        let narrow = &bytes[self.converted * dtype.size()..][..count * dtype.size()];
        let words = &mut [0u64; BATCH][..count];
        kernels::convert(dtype, self.wide, narrow, bytemuck::cast_slice_mut(words));

        let pairs = self.values.iter_mut().zip(words);
        if self.wide == DType::DFloat {
            pairs.for_each(|(value, word)| *value = values::float(f64::from_bits(*word)));
        } else {
            pairs.for_each(|(value, word)| *value = values::integer((*word as i64).into()));
        }
        (self.converted, self.unused) = (self.converted + count, 0..count);
    }
}
