//! Blocks. Each element is read when its turn comes, so a block may change the array as it likes.

use magnus::{Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::layout::{Offsets, Shape, advance};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{ruby, values};
use crate::{numbers, objects, operands};

pub fn each(call: &Call, with_index: bool) -> Result<Value> {
    if !ruby().block_given() {
        return values::enumerator(call.receiver, ruby().to_symbol(call.name()));
    }
    let array = call.this()?.array();
    let mut visitor = Visitor::new(&array, with_index);
    (0..array.size()).try_for_each(|_| visitor.yield_next().map(drop))?;
    Ok(call.receiver)
}

pub fn map(call: &Call, with_index: bool) -> Result<Value> {
    if !ruby().block_given() {
        return values::enumerator(call.receiver, ruby().to_symbol(call.name()));
    }
    let array = call.this()?.array();
    let mut visitor = Visitor::new(&array, with_index);
    operands::deliver_copy(
        &[call.receiver],
        objects::tabulate(array.dtype(), array.shape(), |_| visitor.yield_next())?,
    )
}

struct Visitor<'a> {
    array: &'a Array,
    offsets: Offsets<'a>,
    /// As in Numo, a zero-dimensional array gives the index 0.
    index: Option<Shape>,
}

impl<'a> Visitor<'a> {
    fn new(array: &'a Array, with_index: bool) -> Self {
        Self {
            array,
            offsets: array.layout().offsets(),
            index: with_index.then(|| Shape::from_elem(0, array.ndim().max(1))),
        }
    }

    fn yield_next(&mut self) -> Result<Value> {
        let offset = self.offsets.next().unwrap_or_default();
        let element = numbers::from_element(self.array.dtype(), self.array.get(offset)?);
        let Some(index) = &mut self.index else { return values::yield_value(element) };
        let arguments = values::list_with_room(1 + index.len())?;
        values::push(arguments, element);
        index.iter().for_each(|&along| values::push(arguments, numbers::from_count(along)));
        advance(index, self.array.shape());
        values::yield_value(arguments.as_value())
    }
}
