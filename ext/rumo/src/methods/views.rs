//! Views that rearrange axes, and reshaping.

use magnus::{RArray, RClass, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::error::Error as Core;
use rumo_core::layout::{self, Axis, AxisSet, Layout, Shape, resolve_axis};
use rumo_core::types::DType;
use smallvec::SmallVec;

use super::attributes::shape_list;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, classes, operands};

/// A view of the receiver with the layout that `rearrange` makes of its array's.
fn rearranged(call: &Call, rearrange: impl FnOnce(&Array) -> Result<Layout>) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    call.answer(this.draft(array.with_layout(rearrange(&array)?)))
}

pub fn view(call: &Call) -> Result<Value> {
    let this = call.this()?;
    call.answer(this.draft(this.array()))
}

/// One field of each record, as an array of the given class with the field's own axes last.
pub fn field(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let class = RClass::try_convert(call.arguments[0])?;
    let (offset, shape) = (arguments::count(call.arguments[1])?, arguments::shape(&call.arguments[2..])?);
    let dtype = classes::element_type(class)?;
    if dtype == DType::Bit {
        return Err(Error::argument("a field cannot be a Bit"));
    }
    call.answer(this.draft_as(class, this.array().field(offset, dtype, &shape)?))
}

pub fn transpose(call: &Call) -> Result<Value> {
    rearranged(call, |array| match call.arguments {
        [] => Ok(array.layout().transposed()?),
        axes => Ok(array.layout().permuted(&permutation(axes, array.ndim())?)?),
    })
}

/// Non-negative axes rearrange as many leading ones, and negative axes as many trailing ones.
fn permutation(given: &[Value], ndim: usize) -> Result<Shape> {
    let axes = given.iter().map(|&axis| values::fixnum(axis)).collect::<Option<SmallVec<[i64; 4]>>>();
    let axes = axes.ok_or_else(|| Error::argument("the axes of transpose must be Integers"))?;
    let refused =
        || Error::argument(format!("{axes:?} is not a permutation of the first or last of {ndim} axes"));
    let spare = ndim.checked_sub(axes.len()).filter(|_| ndim > 1).ok_or_else(refused)?;

    let mut order: Shape = (0..ndim).collect();
    for (slot, &axis) in order[if axes[0] < 0 { spare } else { 0 }..].iter_mut().zip(&axes) {
        *slot = resolve_axis(axis, ndim).ok().filter(|_| (axis < 0) == (axes[0] < 0)).ok_or_else(refused)?;
    }
    if (0..ndim).all(|axis| order.contains(&axis)) { Ok(order) } else { Err(refused()) }
}

pub fn swapaxes(call: &Call) -> Result<Value> {
    rearranged(call, |array| {
        let mut order: Shape = (0..array.ndim()).collect();
        order.swap(
            arguments::axis(call.arguments[0], array.ndim())?,
            arguments::axis(call.arguments[1], array.ndim())?,
        );
        Ok(array.layout().permuted(&order)?)
    })
}

pub fn reverse(call: &Call) -> Result<Value> {
    let marked = call.this()?.marked_axes();
    rearranged(call, |array| {
        Ok(array.layout().reversed(arguments::axes(
            call.keyword("axis"),
            call.arguments,
            array.ndim(),
            marked,
        )?)?)
    })
}

pub fn flatten(call: &Call) -> Result<Value> {
    rearranged(call, |array| match array.ndim() {
        0 => Ok(array.layout().clone()),
        _ => Ok(array.layout().flattened(array.dtype().size())?),
    })
}

pub fn expand_dims(call: &Call) -> Result<Value> {
    rearranged(call, |array| {
        let position = arguments::axis(call.arguments[0], array.ndim() + 1)?;
        Ok(array.layout().with_axis(position, 1, Axis::Stride(0))?)
    })
}

pub fn diagonal(call: &Call) -> Result<Value> {
    let (lists, offsets): (Vec<Value>, Vec<Value>) = call
        .arguments
        .iter()
        .filter(|given| !given.is_nil())
        .partition(|&&given| RArray::from_value(given).is_some());
    if lists.len() > 1 || offsets.len() > 1 {
        return Err(Error::argument("diagonal takes one offset and one pair of axes"));
    }
    let above = offsets.first().map_or(Ok(0), |&offset| arguments::integer(offset))?;
    let axes = match call.arguments.iter().find_map(|&given| RArray::from_value(given)) {
        Some(list) if list.len() != 2 => {
            return Err(Error::argument("the axes of a diagonal must be a pair"));
        }
        Some(list) => {
            [arguments::integer(values::entry(list, 0))?, arguments::integer(values::entry(list, 1))?]
        }
        None => [-2, -1],
    };
    rearranged(call, |array| match axes.map(|axis| resolve_axis(axis, array.ndim())) {
        _ if array.ndim() < 2 => Err(Core::Axis { axis: -2, ndim: array.ndim() }.into()),
        [Ok(rows), Ok(columns)] if rows != columns => Ok(array.layout().diagonal(rows, columns, above)?),
        _ => Err(Error::argument(format!(
            "{axes:?} are not two different axes of {} dimensions",
            array.ndim()
        ))),
    })
}

pub fn reshape(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    let shape = new_shape(call.arguments, array.size())?;
    call.answer(this.draft(array.copy_on_write()?.reshaped(&shape)?))
}

pub fn reshape_in_place(call: &Call) -> Result<Value> {
    let this = call.this()?;
    this.check_not_frozen()?;
    let array = this.array();
    if !array.is_contiguous() {
        return Err(Error::plain("cannot change shape of non-contiguous NArray"));
    }
    this.replace(array.reshaped(&new_shape(call.arguments, array.size())?)?)?;
    Ok(call.receiver)
}

/// Lengths given one by one, or as a single Array.
fn new_shape(given: &[Value], size: usize) -> Result<Shape> {
    match (given.len(), given.first().copied().and_then(RArray::from_value)) {
        (0, _) => Err(Error::argument("reshape needs a shape")),
        (1, Some(list)) => completed_shape(&values::entries(list).collect::<SmallVec<[_; 4]>>(), size),
        _ => completed_shape(given, size),
    }
}

/// One length may be left open, as -1, nil or true. None of Ruby's code runs while they are read.
fn completed_shape(given: &[Value], size: usize) -> Result<Shape> {
    let is_open = |&length: &Value| {
        length.is_nil() || values::as_boolean(length) == Some(true) || values::fixnum(length) == Some(-1)
    };
    let length = |length: &Value| match values::fixnum(*length) {
        _ if is_open(length) => Ok(1),
        Some(_) => arguments::count(*length),
        None => Err(Error::argument(format!(
            "a length must be an Integer, nil or true, not {}",
            values::class_name(*length)
        ))),
    };
    let mut shape = given.iter().map(length).collect::<Result<Shape>>()?;
    let known = shape.iter().fold(1, |known: usize, &len| known.saturating_mul(len));
    match (given.iter().filter(|length| is_open(length)).count(), given.iter().position(is_open)) {
        (0, _) if known == size => {}
        (1, Some(open)) if known > 0 && size.is_multiple_of(known) => shape[open] = size / known,
        (0 | 1, _) => {
            return Err(Error::argument(format!("{size} elements do not fill the shape {shape:?}")));
        }
        _ => return Err(Error::argument("only one length may be left open")),
    }
    Ok(shape)
}

pub fn squeeze(call: &Call) -> Result<Value> {
    rearranged(call, |array| {
        let shape = array.shape();
        let axes = arguments::axes(call.keyword("axis"), call.arguments, shape.len(), AxisSet::ALL)?;
        if axes != AxisSet::ALL && axes.pick(shape).any(|len| len != 1) {
            return Err(Core::Shape(format!("only axes of length 1 can be squeezed out of {shape:?}")).into());
        }
        let kept: Shape = (0..shape.len()).filter(|&axis| !axes.contains(axis) || shape[axis] != 1).collect();
        Ok(array.layout().permuted(&kept)?)
    })
}

pub fn broadcast_to(call: &Call) -> Result<Value> {
    let shape = arguments::shape(call.arguments)?;
    frozen_at(&call.this()?, &shape)
}

fn frozen_at(object: &NArray, shape: &[usize]) -> Result<Value> {
    Ok(frozen_view(object, object.array().broadcast_to(shape)?))
}

/// For a view that may show an element more than once, so that a write through it would be ambiguous.
pub fn frozen_view(base: &NArray, array: Array) -> Value {
    let view = base.derive(array).value();
    view.freeze();
    view
}

pub fn broadcast_shapes(call: &Call) -> Result<Value> {
    let shapes = call.arguments.iter().map(|&given| arguments::shape(&[given]));
    Ok(shape_list(&common_shape(shapes)?))
}

pub fn broadcast_arrays(call: &Call) -> Result<Value> {
    let (sources, views) = (ruby().ary_new(), ruby().ary_new());
    for &given in call.arguments {
        values::push(sources, operands::to_own_narray(given)?.value());
    }
    let objects = values::entries(sources).map(arguments::narray);
    let shape = common_shape(objects.clone().map(|object| Ok(object?.array().shape().into())))?;
    for object in objects {
        values::push(views, frozen_at(&object?, &shape)?);
    }
    Ok(views.as_value())
}

fn common_shape(mut shapes: impl Iterator<Item = Result<Shape>>) -> Result<Shape> {
    shapes.try_fold(Shape::new(), |common, shape| Ok(layout::broadcast_shapes(&common, &shape?)?))
}

pub fn reinterpret(call: &Call) -> Result<Value> {
    let (this, class) = (call.this()?, RClass::try_convert(call.arguments[0])?);
    call.answer(this.draft_as(class, this.array().reinterpret(classes::element_type(class)?)?))
}
