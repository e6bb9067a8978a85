//! What an array says about itself, and its flags.

use magnus::{Value, prelude::*};
use rumo_core::layout::Shape;

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{ruby, values};
use crate::{classes, numbers};

pub fn shape(call: &Call) -> Result<Value> {
    Ok(shape_list(&call.this()?.ask(|layout| Shape::from_slice(layout.shape()))))
}

pub fn shape_list(shape: &[usize]) -> Value {
    ruby().ary_from_iter(shape.iter().copied()).as_value()
}

pub fn ndim(call: &Call) -> Result<Value> {
    Ok(numbers::from_count(call.this()?.ask(|layout| layout.ndim())))
}

pub fn size(call: &Call) -> Result<Value> {
    Ok(numbers::from_count(call.this()?.ask(|layout| layout.size())))
}

pub fn is_empty(call: &Call) -> Result<Value> {
    Ok(values::boolean(call.this()?.ask(|layout| layout.size() == 0)))
}

pub fn byte_size(call: &Call) -> Result<Value> {
    let array = call.this()?.array();
    Ok(numbers::from_count(rumo_core::bytes::packed_len(array.dtype(), array.size())))
}

pub fn element_byte_size(call: &Call) -> Result<Value> {
    Ok(classes::element_byte_size(call.class_type()?))
}

/// Numo also looks at the stride of an axis of length one, so some views that are contiguous in fact say no.
pub fn is_contiguous(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    Ok(values::boolean(!this.is_view() || array.layout().has_row_major_strides(array.dtype().size())))
}

/// As in Numo, only a view is ever in column-major order.
pub fn is_fortran_contiguous(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let array = this.array();
    let reversed: Shape = (0..array.ndim()).rev().collect();
    Ok(values::boolean(this.is_view() && array.permuted(&reversed)?.is_contiguous()))
}

pub fn is_row_major(_call: &Call) -> Result<Value> {
    Ok(values::boolean(true))
}

pub fn is_column_major(_call: &Call) -> Result<Value> {
    Ok(values::boolean(false))
}

pub fn inplace(call: &Call) -> Result<Value> {
    let this = call.this()?;
    let view = this.derive(this.array());
    view.set_inplace(true);
    Ok(view.value())
}

pub fn set_inplace(call: &Call, inplace: bool) -> Result<Value> {
    call.this()?.set_inplace(inplace);
    Ok(call.receiver)
}

pub fn is_inplace(call: &Call) -> Result<Value> {
    Ok(values::boolean(call.this()?.is_inplace()))
}

pub fn free(call: &Call) -> Result<Value> {
    let this = call.this()?;
    if !this.is_view() {
        this.writable()?.storage().free();
    }
    Ok(call.receiver)
}

pub fn compute(call: &Call) -> Result<Value> {
    let this = call.this()?;
    if this.is_at_hand() {
        return Ok(call.receiver);
    }
    let array = this.array();
    if array.storage().is_allocated() {
        array.compute()?;
    }
    if !array.device().is_cpu() {
        array.device().gpu()?.synchronize()?;
    }
    Ok(call.receiver)
}

pub fn explain(call: &Call) -> Result<Value> {
    Ok(ruby().str_new(&call.this()?.array().explain()?).as_value())
}

pub fn is_allocated(call: &Call) -> Result<Value> {
    Ok(values::boolean(call.this()?.array().storage().is_allocated()))
}
