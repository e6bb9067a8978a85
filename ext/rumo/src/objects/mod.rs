//! `RObject`: elements are Ruby's values, and operations on them are Ruby's methods.
//!
//! Those methods may do anything to the arrays involved. So each operation reads its operands into Ruby
//! Arrays first, where the collector sees them, and makes its result from another.

pub mod composites;
pub mod elementwise;
pub mod reductions;

use magnus::{RArray, Value};
use rumo_core::array::Array;
use rumo_core::layout::checked_size;
use rumo_core::memory::Buffer;
use rumo_core::threads;
use rumo_core::types::DType;

use crate::error::Result;
use crate::interpreter::{NArray, values};
use crate::nested::{self, Pace};
use crate::{numbers, operands};

/// A new `RObject` that has `element` everywhere.
pub fn filled(shape: &[usize], element: Value) -> Result<NArray> {
    let object = NArray::new(Array::zeros(DType::RObject, shape)?);
    operands::fill(&object.array(), element)?;
    Ok(object)
}

/// The engine answers no interrupts while it moves Ruby's values, so long stores go this many at a time.
const SLAB: usize = 1 << 20;

/// Whether memory sets no bound on the time to write a view, because it is large and its indices repeat.
pub fn is_endless(view: &Array) -> bool {
    view.size() > SLAB && !view.layout().is_one_to_one()
}

/// Overwrites one `RObject` with another.
pub fn store(destination: &Array, source: &NArray) -> Result<()> {
    if !is_endless(destination) {
        return Ok(destination.store_array(&source.array())?);
    }
    // Code that runs between the slabs cannot change a private copy, nor let its values be collected.
    let private = NArray::new(source.array().copy()?);
    let source = private.array();
    let destination =
        (destination.ndim()..source.ndim()).try_fold(destination.clone(), |view, _| view.expanded(0))?;
    store_in_slabs(&destination, &source.broadcast_to(destination.shape())?)
}

/// In row-major order, so that the last write to an element wins.
fn store_in_slabs(destination: &Array, source: &Array) -> Result<()> {
    let outermost = destination.shape().iter().position(|&len| len > 1);
    let Some(axis) = outermost.filter(|_| destination.size() > SLAB) else {
        destination.store_array(source)?;
        return Ok(threads::checkpoint()?);
    };
    let len = destination.shape()[axis];
    [0..len / 2, len / 2..len]
        .into_iter()
        .try_for_each(|half| store_in_slabs(&destination.cut(axis, half.clone())?, &source.cut(axis, half)?))
}

/// A new array of any type, whose elements in row-major order are those of `element(0..)`.
pub fn tabulate(
    dtype: DType,
    shape: &[usize],
    mut element: impl FnMut(usize) -> Result<Value>,
) -> Result<NArray> {
    let (size, item) = (checked_size(shape)?, dtype.size());
    let mut pace = Pace::default();
    let mut next =
        |position: usize| pace.tick().and_then(|()| numbers::to_element(dtype, element(position)?));
    if dtype == DType::RObject {
        let object = NArray::new(Array::zeros(dtype, shape)?);
        let array = object.array();
        (0..size).try_for_each(|position| {
            Ok::<_, crate::error::Error>(array.set((position * item) as isize, next(position)?)?)
        })?;
        return Ok(object);
    }
    let mut buffer = Buffer::new(size * item)?;
    for (position, bytes) in buffer.bytes_mut().chunks_exact_mut(item).enumerate() {
        next(position)?.write(dtype, bytes);
    }
    Ok(NArray::new(Array::from_buffer(dtype, shape, buffer)?))
}

pub fn from_list(dtype: DType, shape: &[usize], list: RArray) -> Result<NArray> {
    tabulate(dtype, shape, |position| Ok(values::entry(list, position)))
}

/// Converts to or from `RObject`.
pub fn cast(source: &NArray, dtype: DType) -> Result<NArray> {
    let array = source.array();
    from_list(dtype, array.shape(), nested::to_flat_list(source, array.shape())?)
}
