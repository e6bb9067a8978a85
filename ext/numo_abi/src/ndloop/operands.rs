//! Turning the arguments of a loop into contiguous arrays of the declared types, and making its outputs.

use magnus::rb_sys::AsRawValue;
use magnus::{Error, Fixnum, Symbol, Value, prelude::*};

use super::MAX_ARGUMENTS;
use super::structs::{Function, INPLACE, Input, Output};
use crate::array::{NArray, class_of, is_array_class};
use crate::boundary::{Result, ruby, unsupported, value};
use crate::contract::Access;
use crate::functions::lengths;
use crate::globals::{nary_eDimensionError, nary_eShapeError, sym_init, sym_loop_opt, sym_option};

#[derive(Clone, Copy)]
pub struct Operand {
    /// What the callback works on: the original, or a contiguous copy of it.
    pub array: NArray,
    pub original: NArray,
    pub access: Access,
    core_ndim: usize,
}

impl Operand {
    fn new(original: NArray, access: Access, core_ndim: usize) -> Result<Self> {
        let array = if original.is_contiguous() {
            original
        } else {
            NArray::from_value(original.object.funcall("dup", ())?)?
        };
        Ok(Self { array, original, access, core_ndim })
    }

    /// The lengths of the axes that are looped over, and of the core.
    pub fn shapes(&self) -> Result<(Vec<usize>, Vec<usize>)> {
        let mut outer = self.array.shape();
        let (needed, given) = (self.core_ndim, outer.len());
        let outer_ndim = given.checked_sub(needed).ok_or_else(|| {
            nary_eDimensionError.error(format!("needs an array of at least {needed} dimensions, not {given}"))
        })?;
        let core = outer.split_off(outer_ndim);
        Ok((outer, core))
    }

    pub fn write_back(&self) -> Result<()> {
        if self.access != Access::Read && self.array.object.as_raw() != self.original.object.as_raw() {
            self.original.object.funcall::<_, _, Value>("store", (self.array.object,))?;
        }
        Ok(())
    }
}

/// The arrays among the inputs, and then the outputs.
pub struct Operands {
    slots: [Option<Operand>; MAX_ARGUMENTS],
    /// The argument that was declared as `sym_option`.
    pub option: Value,
}

impl Operands {
    pub fn new() -> Self {
        Self { slots: [None; MAX_ARGUMENTS], option: ruby().qnil().as_value() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Operand> {
        self.slots.iter().map_while(Option::as_ref)
    }

    pub fn len(&self) -> usize {
        self.iter().count()
    }

    fn push(&mut self, operand: Operand) {
        self.slots[self.len()] = Some(operand);
    }

    pub fn add_input(&mut self, input: &Input, given: Value) -> Result<()> {
        let role = value(input.role);
        if let Some(setting) = Symbol::from_value(role) {
            return self.add_setting(setting, given);
        }
        let core_ndim = usize::try_from(input.core_ndim).map_err(|_| unsupported("a reducing ndloop"))?;
        let is_overwritten = input.role == ruby().qtrue().as_value().as_raw();
        let needs_cast = role.to_bool() && !is_overwritten && input.role != class_of(given).as_raw();
        let array = NArray::from_value(if needs_cast { role.funcall("cast", (given,))? } else { given })?;
        self.push(Operand::new(array, if is_overwritten { Access::Write } else { Access::Read }, core_ndim)?);
        Ok(())
    }

    fn add_setting(&mut self, setting: Symbol, given: Value) -> Result<()> {
        if sym_option.is(setting.as_raw()) {
            self.option = given;
        } else if !sym_init.is(setting.as_raw()) && !sym_loop_opt.is(setting.as_raw()) {
            return Err(unsupported(&format!("an ndloop with a {} argument", setting.inspect())));
        }
        Ok(())
    }

    /// The shape that the axes before each core broadcast to.
    pub fn outer_shape(&self) -> Result<Vec<usize>> {
        self.iter().try_fold(Vec::new(), |so_far, operand| broadcast(&so_far, &operand.shapes()?.0))
    }

    pub fn add_outputs(
        &mut self,
        function: &Function,
        outer_shape: &[usize],
        argument: impl Fn(usize) -> Result<Value>,
    ) -> Result<()> {
        for (number, output) in function.outputs().iter().enumerate() {
            // SAFETY: the extension gives a length for each axis that it declares.
            let core_shape = unsafe { lengths(output.core_ndim, output.core_shape) }?;
            let shape = [outer_shape, core_shape].concat();
            let class = output_class(function, output, &argument)?;
            let reused = self.inplace_input(class, &shape).filter(|_| number == 0 && function.has(INPLACE));
            let operand = match reused {
                Some(input) => Operand { access: Access::ReadWrite, core_ndim: core_shape.len(), ..input },
                None => Operand::new(NArray::unallocated(class, &shape)?, Access::Write, core_shape.len())?,
            };
            let is_first_value =
                |input: &Input| sym_init.is(input.role) && input.core_ndim as usize == number;
            if let Some(index) = function.inputs().iter().position(is_first_value) {
                operand.array.object.funcall::<_, _, Value>("store", (argument(index)?,))?;
            }
            self.push(operand);
        }
        Ok(())
    }

    fn inplace_input(&self, class: Value, shape: &[usize]) -> Option<Operand> {
        self.iter().copied().find(|Operand { original, .. }| {
            original.is_inplace()
                && class_of(original.object).as_raw() == class.as_raw()
                && original.shape() == shape
        })
    }
}

fn output_class(
    function: &Function,
    output: &Output,
    argument: impl Fn(usize) -> Result<Value>,
) -> Result<Value> {
    let mut class = value(output.class);
    if let Some(number) = Fixnum::from_value(class) {
        let index = number.to_usize()?;
        let input = function.inputs().get(index).ok_or_else(|| {
            Error::new(ruby().exception_index_error(), format!("a C extension's loop has no input {index}"))
        })?;
        class =
            if is_array_class(value(input.role)) { value(input.role) } else { class_of(argument(index)?) };
    }
    if is_array_class(class) {
        Ok(class)
    } else {
        Err(unsupported(&format!("an ndloop with a result of type {}", class.inspect())))
    }
}

fn broadcast(left: &[usize], right: &[usize]) -> Result<Vec<usize>> {
    let (mut shape, shorter) =
        if left.len() > right.len() { (left.to_vec(), right) } else { (right.to_vec(), left) };
    for (len, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            return Err(nary_eShapeError.error(format!("shapes {left:?} and {right:?} do not broadcast")));
        }
    }
    Ok(shape)
}
