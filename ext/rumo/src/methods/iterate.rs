//! Blocks. Each element is read when its turn comes, so a block may change the array as it likes.

use magnus::{Value, prelude::*};
use rumo_core::layout::{Layout, Shape, advance};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{NArray, ruby, values};
use crate::{numbers, objects, operands, strict};

pub fn each(call: &Call, with_index: bool) -> Result<Value> {
    if !ruby().block_given() {
        return values::enumerator(call.receiver, ruby().to_symbol(call.name()));
    }
    let mut visitor = Visitor::new(&call.this()?, with_index);
    (0..visitor.view.ask(Layout::size)).try_for_each(|_| visitor.yield_next().map(drop))?;
    Ok(call.receiver)
}

pub fn map(call: &Call, with_index: bool) -> Result<Value> {
    if !ruby().block_given() {
        return values::enumerator(call.receiver, ruby().to_symbol(call.name()));
    }
    let mut visitor = Visitor::new(&call.this()?, with_index);
    let (dtype, shape) = (visitor.view.dtype(), visitor.view.ask(|layout| Shape::from_slice(layout.shape())));
    let element =
        |_| visitor.yield_next().and_then(|result| strict::check_numbers(result, dtype).map(|()| result));
    operands::deliver_copy(&[call.receiver], objects::tabulate(dtype, &shape, element)?)
}

/// An Enumerator that is dropped halfway takes its stack with it, and nothing there is ever released.
/// So the elements are held through a Ruby object.
struct Visitor {
    view: NArray,
    index: Shape,
    with_index: bool,
}

impl Visitor {
    fn new(source: &NArray, with_index: bool) -> Self {
        // As in Numo, a zero-dimensional array gives the index 0.
        let index = Shape::from_elem(0, source.ask(Layout::ndim).max(1));
        Self { view: source.derive(source.array()), index, with_index }
    }

    fn yield_next(&mut self) -> Result<Value> {
        let Self { view, index, with_index } = self;
        let offset = view.ask(|layout| layout.offset_at(index));
        let mut argument = view.get(offset)?;
        if *with_index {
            let list = values::list_with_room(1 + index.len())?;
            values::push(list, argument);
            index.iter().for_each(|&along| values::push(list, numbers::from_count(along)));
            argument = list.as_value();
        }
        view.ask(|layout| advance(index, layout.shape()));
        values::yield_value(argument)
    }
}
