//! Subscripts. All give live views, but for a lone index array of several dimensions.

mod gather;
mod lists;
mod masks;
mod offsets;
pub(crate) mod on_device;
mod recent_masks;
mod scatter_add;
mod shuffle;

pub use gather::Picked;
pub use lists::at_points;
pub use masks::{masked, nonzero};
pub use shuffle::{permutation_from, shared_permutation, shuffled};

use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::range::{Range, Steps};
use crate::layout::{Axis, AxisSet, Dimensions, Layout, Shape, resolve_index};
use crate::types::DType;

#[derive(Clone)]
pub enum Subscript {
    Index(i64),
    Range(Range),
    /// Integers, or a `Bit` mask.
    List(Array),
    /// A whole axis, marked as the one that a later reduction takes.
    Reduce,
    /// All the axes that no other subscript takes.
    Rest,
    NewAxis,
}

/// The subscripts that [`strided_block`] takes.
#[derive(Clone, Copy)]
pub enum Cut {
    Index(i64),
    Range(Range),
    All,
}

/// Where a store goes. If there is a `shape`, values must take it, and then fill the view in row-major order.
pub struct Destination {
    pub view: Array,
    pub shape: Option<Shape>,
}

pub struct Selection {
    pub view: Array,
    pub marked: AxisSet,
}

/// The block that one subscript for each axis selects. A single subscript counts flat positions.
/// An integer drops its axis unless `keep_dims`.
#[inline]
pub fn select(array: &Array, subscripts: &[Subscript], keep_dims: bool) -> Result<Selection> {
    match subscripts {
        [Subscript::List(list)] => {
            Ok(Selection { view: lists::at_list(array, list)?, marked: AxisSet::NONE })
        }
        [Subscript::Index(_) | Subscript::Range(_) | Subscript::Reduce] if array.ndim() != 1 => {
            let flat = array.with_layout(array.layout().flattened(array.dtype().size())?);
            select_block(&flat, subscripts, keep_dims)
        }
        _ => select_block(array, subscripts, keep_dims).map_err(|error| with_advice(error, subscripts)),
    }
}

/// A mask or list of several axes among other subscripts is a habit from NumPy.
#[cold]
fn with_advice(mut error: Box<Error>, subscripts: &[Subscript]) -> Box<Error> {
    if let Error::Subscripts(message) = &mut *error
        && subscripts.iter().any(|subscript| matches!(subscript, Subscript::List(list) if list.ndim() > 1))
    {
        *message += "; for a mask or indices of several axes, read with gather(mask, true) and write with \
                     scatter(mask, true, values)";
    }
    error
}

/// The commonest views: an index or a range for each of a few strided axes, of which some remain. None for any
/// others and for subscripts out of range, which are for [`select`]. None of the host's code runs.
#[inline(always)]
pub fn strided_block<T: Copy>(
    array: &Array,
    subscripts: &[T],
    cut: impl Fn(T) -> Option<Cut>,
) -> Option<Array> {
    const MOST_AXES: usize = 6;
    let layout = array.layout();
    if subscripts.len() != layout.ndim() || layout.size() == 0 {
        return None;
    }
    let (mut kept, mut ndim, mut offset) = ([(0, 0); MOST_AXES], 0, layout.offset());
    for ((&subscript, &len), axis) in subscripts.iter().zip(layout.shape()).zip(layout.axes()) {
        let axis = Axis::Stride(axis.stride()?);
        let (count, (shift, axis)) = match cut(subscript)? {
            Cut::Index(index) => {
                offset += axis.offset(resolve_index(index, len).ok()?);
                continue;
            }
            Cut::All => (len, (0, axis)),
            Cut::Range(range) => {
                let Steps { start, step, count } = range.within(len).ok()?;
                (count, axis.slice(start, step, count).ok()?)
            }
        };
        *kept.get_mut(ndim)? = (count, axis.stride()?);
        (ndim, offset) = (ndim + 1, offset + shift);
    }
    if ndim == 0 {
        return None;
    }
    Some(array.with_layout(Layout::strided(offset, &kept[..ndim]).ok()?))
}

/// Like [`select`], but the result is always a live view, so that a store reaches the array.
pub fn select_to_write(array: &Array, subscripts: &[Subscript]) -> Result<Destination> {
    match subscripts {
        [Subscript::List(list)] if list.ndim() > 1 && list.dtype() != DType::Bit => {
            let view = lists::at_flat_list(array, list)?;
            Ok(Destination { view, shape: Some(list.shape().into()) })
        }
        _ => Ok(Destination { view: select(array, subscripts, false)?.view, shape: None }),
    }
}

#[inline(always)]
fn select_block(array: &Array, subscripts: &[Subscript], keep_dims: bool) -> Result<Selection> {
    let layout = array.layout();
    let rest = rest_len(subscripts, layout.ndim())?;
    let mut dimensions = layout.dimensions();
    let (mut marked, mut shift) = (AxisSet::NONE, 0isize);

    let block = Layout::build(layout.offset(), |block| {
        for subscript in subscripts {
            let taken = match subscript {
                Subscript::NewAxis => 0,
                Subscript::Rest => rest,
                _ => 1,
            };
            if let Subscript::NewAxis = subscript {
                block.push(1, &Axis::Stride(array.dtype().size() as isize));
            }
            for (len, axis) in dimensions.by_ref().take(taken) {
                if let Subscript::Reduce = subscript {
                    marked = marked.with(block.ndim());
                }
                shift = shift.wrapping_add(take(block, subscript, len, axis, keep_dims)?);
            }
        }
        Ok(())
    })?;
    Ok(Selection { view: array.with_layout(block.into_shifted(shift)), marked })
}

/// How many axes a `Rest` among these subscripts stands for.
#[inline]
fn rest_len(subscripts: &[Subscript], ndim: usize) -> Result<usize> {
    let (mut rests, mut given) = (0, 0);
    for subscript in subscripts {
        match subscript {
            Subscript::Rest => rests += 1,
            Subscript::NewAxis => {}
            _ => given += 1,
        }
    }
    match rests {
        0 if given == ndim => Ok(0),
        1 if given <= ndim => Ok(ndim - given),
        0 | 1 => Err(wrong_count(given, ndim).into()),
        _ => Err(Error::Subscripts("only one subscript may stand for the rest of the axes".into()).into()),
    }
}

fn wrong_count(given: usize, ndim: usize) -> Error {
    Error::Subscripts(format!(
        "{given} subscripts for {ndim} dimensions: give one for each, or a single flat one"
    ))
}

/// Why [`Layout::offset_of`] found nothing at these indices.
pub fn no_such_element(shape: &[usize], indices: &[i64]) -> Box<Error> {
    let lens = if indices.len() == 1 { &[shape.iter().product()] } else { shape };
    let stray = indices.iter().zip(lens).find_map(|(&index, &len)| resolve_index(index, len).err());
    stray
        .filter(|_| indices.len() == lens.len())
        .unwrap_or_else(|| wrong_count(indices.len(), shape.len()).into())
}

/// Adds what one subscript leaves of one axis, and gives the bytes by which it moves the start.
#[inline(always)]
fn take(
    block: &mut Dimensions,
    subscript: &Subscript,
    len: usize,
    axis: &Axis,
    keep_dims: bool,
) -> Result<isize> {
    match subscript {
        Subscript::Index(index) => {
            // Among other kinds of subscript, Numo reports an integer as it does a range.
            let out_of_range = |_| Error::Range { subscript: format!("index {index}"), len };
            if keep_dims {
                block.push(1, &Axis::Stride(0));
            }
            Ok(axis.offset(resolve_index(*index, len).map_err(out_of_range)?))
        }
        Subscript::Range(range) if !range.is_all() => {
            let Steps { start, step, count } = range.within(len)?;
            let (shift, axis) = axis.slice(start, step, count)?;
            block.push(count, &axis);
            Ok(shift)
        }
        Subscript::List(list) => {
            let offsets = lists::offsets_along(list, len, axis)?;
            block.push(offsets.len(), &Axis::List(offsets));
            Ok(0)
        }
        _ => {
            block.push(len, axis);
            Ok(0)
        }
    }
}
