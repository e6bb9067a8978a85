//! Writing a nested list into a new array, padded or cut to fit.

use magnus::{RArray, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::layout::{Layout, checked_size};
use rumo_core::memory::Buffer;
use rumo_core::types::{DType, Scalar};

use super::{Item, Pace, Steps};
use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{NArray, values};
use crate::{numbers, objects, operands, strict};

pub fn build(list: RArray, dtype: DType, shape: &[usize]) -> Result<NArray> {
    let mut filler = Filler::new(dtype, shape)?;
    if filler.layout.size() > 0 {
        filler.list(list, 0, 0)?;
    }
    filler.finish()
}

/// The one-dimensional array of `elements`, if they are all plain numbers.
#[inline]
pub fn build_flat(
    elements: impl ExactSizeIterator<Item = Value> + Clone,
    dtype: DType,
) -> Result<Option<Array>> {
    operands::refuse_record(dtype)?;
    let is_plain =
        |element: Value| values::fixnum(element).is_some() || magnus::Float::from_value(element).is_some();
    if dtype == DType::RObject || !elements.clone().all(is_plain) {
        return Ok(None);
    }
    let len = elements.len();
    let mut buffer = Buffer::new(len * dtype.size())?;
    // With the type a constant, the loops of the commonest ones make no choice for each element.
    match dtype {
        DType::DFloat => convert_all(elements, DType::DFloat, buffer.bytes_mut()),
        DType::SFloat => convert_all(elements, DType::SFloat, buffer.bytes_mut()),
        DType::Int32 => convert_all(elements, DType::Int32, buffer.bytes_mut()),
        _ => convert_all(elements, dtype, buffer.bytes_mut()),
    }?;
    Ok(Some(Array::from_buffer(dtype, &[len], buffer)?))
}

#[inline(always)]
fn convert_all(elements: impl Iterator<Item = Value>, dtype: DType, out: &mut [u8]) -> Result<()> {
    for (element, bytes) in elements.zip(out.chunks_exact_mut(dtype.size())) {
        numbers::to_element(dtype, element)?.write(dtype, bytes);
    }
    Ok(())
}

struct Filler {
    dtype: DType,
    /// Its offsets are flat positions.
    layout: Layout,
    sink: Sink,
    pace: Pace,
}

enum Sink {
    Numbers(Buffer),
    /// Ruby's values go straight into an object, where the collector sees them.
    Objects(NArray, Array),
}

impl Filler {
    fn new(dtype: DType, shape: &[usize]) -> Result<Self> {
        operands::refuse_record(dtype)?;
        let sink = if dtype == DType::RObject {
            let object = objects::filled(shape, values::integer(0))?;
            let array = object.array();
            Sink::Objects(object, array)
        } else {
            Sink::Numbers(Buffer::zeroed(checked_size(shape)?.saturating_mul(dtype.size()))?)
        };
        Ok(Self { dtype, layout: Layout::contiguous(shape, 1)?, sink, pace: Pace::default() })
    }

    fn finish(self) -> Result<NArray> {
        match self.sink {
            Sink::Numbers(buffer) => {
                Ok(NArray::new(Array::from_buffer(self.dtype, self.layout.shape(), buffer)?))
            }
            Sink::Objects(object, _) => Ok(object),
        }
    }

    #[inline]
    fn put(&mut self, position: usize, element: Scalar) -> Result<()> {
        let offset = position * self.dtype.size();
        match &mut self.sink {
            Sink::Numbers(buffer) => element.write(self.dtype, &mut buffer.bytes_mut()[offset..]),
            Sink::Objects(_, array) => array.set(offset as isize, element)?,
        }
        self.pace.tick()
    }

    /// The length of the axis at `depth`, and the step between its elements. No axis means one element.
    fn axis(&self, depth: usize) -> (usize, usize) {
        self.layout.dimensions().nth(depth).map_or((1, 1), |(len, axis)| (len, axis.offset(1) as usize))
    }

    fn list(&mut self, list: RArray, depth: usize, start: usize) -> Result<()> {
        let (len, step) = self.axis(depth);
        let is_innermost = depth + 1 >= self.layout.ndim();
        let mut index = 0;
        for (number, given) in values::entries(list).enumerate() {
            // Converting an element may have shortened the list.
            if index >= len || number >= list.len() {
                self.check_fit(|| index < len)?;
                break;
            }
            let position = start + index * step;
            index += 1;
            let item = Item::of(given)?;
            self.check_fit(|| self.fits(&item, depth, len + 1 - index))?;
            match item {
                Item::Single if given.is_nil() && !is_innermost => {}
                Item::Single => self.put(position, numbers::to_element(self.dtype, given)?)?,
                Item::Range(steps) if is_innermost => {
                    index = index - 1 + self.range(&steps, position, len + 1 - index, 1)?
                }
                Item::Range(steps) => {
                    let (len, step) = self.axis(depth + 1);
                    self.range(&steps, position, len, step)?;
                }
                // As in Numo, a list where a number belongs is passed over.
                Item::List(_) if is_innermost => index -= 1,
                Item::List(inner) => self.list(inner, depth + 1, position)?,
                Item::Array(array) => self.array(&array, depth + 1, position)?,
            }
        }
        self.check_fit(|| index == len)?;
        self.pace.tick()
    }

    /// Whether an item of the list at `depth` needs no padding or cutting, with so much `room` left in that list.
    fn fits(&self, item: &Item, depth: usize, room: usize) -> bool {
        let inner = self.layout.shape().get(depth + 1..).unwrap_or_default();
        match item {
            Item::Single => inner.is_empty(),
            Item::List(_) => !inner.is_empty(),
            Item::Range(steps) if inner.is_empty() => steps.count <= room,
            Item::Range(steps) => inner == [steps.count],
            Item::Array(array) => array.ask(|layout| layout.shape() == inner),
        }
    }

    #[inline(always)]
    fn check_fit(&self, fits: impl FnOnce() -> bool) -> Result<()> {
        let complaint = || {
            format!(
                "a list would be cut or padded with zeros to fit the shape {:?}: give each of its rows the full \
                 length or, to store one row in many, make an array of that row",
                self.layout.shape()
            )
        };
        strict::refuse_if(|| !fits(), complaint)
    }

    /// Writes at most `room` numbers of a range, and says how many.
    fn range(&mut self, steps: &Steps, start: usize, room: usize, step: usize) -> Result<usize> {
        let count = steps.count.min(room);
        for index in 0..count {
            let number = steps.nth(index);
            let element = if self.dtype == DType::RObject {
                values::to_word(values::number(float_if_exact(number)))
            } else {
                number
            };
            self.put(start + index * step, element)?;
        }
        Ok(count)
    }

    /// Writes an array into the corner of the block that starts at `depth`.
    fn array(&mut self, given: &NArray, depth: usize, start: usize) -> Result<()> {
        let given = operands::cast(given, self.dtype)?;
        let mut source = given.array();
        if source.ndim() > self.layout.ndim().saturating_sub(depth) {
            return Err(self.too_deep());
        }
        for axis in 0..source.ndim() {
            let len = source.shape()[axis].min(self.axis(depth + axis).0);
            source = source.cut(axis, 0..len)?;
        }
        let steps = self.layout.axes().iter().skip(depth).cloned();
        let corner = Layout::from_dimensions(start as isize, source.shape().iter().copied().zip(steps))?;

        if let (Sink::Numbers(buffer), Some(range)) = (&mut self.sink, corner.contiguous_bytes(1)) {
            let item = self.dtype.size();
            let view = source.contiguous_view(self.dtype)?;
            buffer.bytes_mut()[range.start * item..range.end * item]
                .copy_from_slice(view.bytes().unwrap_or_default());
            return Ok(rumo_core::threads::checkpoint()?);
        }
        let mut pairs = corner.offsets().zip(source.layout().offsets());
        pairs.try_for_each(|(position, offset)| self.put(position as usize, source.get(offset)?))
    }

    fn too_deep(&self) -> Error {
        Error::fault(
            Fault::Shape,
            format!("a list is nested too deep for the shape {:?}", self.layout.shape()),
        )
    }
}

/// As in Numo, a range gives an `RObject` floats. An integer that a float would round stays as it is.
fn float_if_exact(number: Scalar) -> Scalar {
    match number {
        Scalar::Int(int) if int.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => Scalar::Float(int as f64),
        other => other,
    }
}
