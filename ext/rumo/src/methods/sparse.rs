//! Making sparse matrices, taking them apart, and reducing them.

use magnus::{RArray, RClass, Symbol, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::indexing::Subscript;
use rumo_core::layout::{AxisSet, resolve_index};
use rumo_core::reductions::{Options, Reduction};
use rumo_core::sparse::{self, Matrix};

use super::{index, reduce};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::interpreter::{NArray, Sparse, ruby, values};
use crate::{arguments, classes, numbers, operands};

const COMPRESSIONS: [&str; 2] = ["rows", "columns"];

type Assembly = fn(&Array, &Array, &Array, [usize; 2]) -> rumo_core::error::Result<Matrix>;

pub fn this(call: &Call) -> Result<Matrix> {
    Sparse::matrix_of(call.receiver)
}

pub fn from_entries(call: &Call) -> Result<Value> {
    assemble(call, Matrix::from_entries)
}

pub fn from_csr(call: &Call) -> Result<Value> {
    assemble(call, Matrix::from_csr)
}

fn assemble(call: &Call, assembly: Assembly) -> Result<Value> {
    let indices =
        |position: usize| Ok::<_, Error>(operands::to_own_narray(call.arguments[position])?.array());
    let (lines, columns) = (indices(0)?, indices(1)?);
    let values = match call.keyword("type") {
        Some(class) => {
            operands::to_narray(call.arguments[2], classes::element_type(RClass::try_convert(class)?)?)?
        }
        None => operands::to_numbers(call.arguments[2])?,
    };
    let given = call.keyword("shape").ok_or_else(|| Error::argument("missing keyword: :shape"))?;
    let shape = arguments::shape(&[given])?;
    let Ok(shape) = shape[..].try_into() else {
        return Err(Error::fault(
            Fault::Shape,
            format!("a sparse matrix has two axes, not the shape {shape:?}"),
        ));
    };
    Sparse::wrap(assembly(&lines, &columns, &values.array(), shape)?)
}

/// Gives a blank receiver the matrix of the argument.
pub fn adopt(call: &Call) -> Result<Value> {
    Sparse::fill(call.receiver, Sparse::matrix_of(call.arguments[0])?)
}

pub fn stack(call: &Call, axis: usize) -> Result<Value> {
    let given = values::entries(RArray::try_convert(call.arguments[0])?);
    Sparse::wrap(sparse::stack(&given.map(Sparse::matrix_of).collect::<Result<Vec<_>>>()?, axis)?)
}

pub fn shape(call: &Call) -> Result<Value> {
    let [rows, columns] = this(call)?.shape().map(|len| values::integer(len as i128));
    Ok(values::pair(rows, columns))
}

pub fn nnz(call: &Call) -> Result<Value> {
    Ok(values::integer(this(call)?.nnz() as i128))
}

pub fn byte_size(call: &Call) -> Result<Value> {
    Ok(values::integer(this(call)?.byte_size() as i128))
}

pub fn dtype(call: &Call) -> Result<Value> {
    Ok(classes::of_type(this(call)?.dtype()).as_value())
}

pub fn compression(call: &Call) -> Result<Value> {
    Ok(ruby().sym_new(COMPRESSIONS[this(call)?.pattern().major()]).as_value())
}

pub fn compress(call: &Call) -> Result<Value> {
    let name = Symbol::from_value(call.arguments[0]).map(Symbol::name).transpose()?;
    let Some(major) = COMPRESSIONS.iter().position(|&known| name.as_deref() == Some(known)) else {
        let given = values::inspect(call.arguments[0])?;
        return Err(Error::argument(format!("the compression must be :rows or :columns, not {given}")));
    };
    Sparse::wrap(this(call)?.compressed(major)?)
}

pub fn transpose(call: &Call) -> Result<Value> {
    Sparse::wrap(this(call)?.transposed())
}

pub fn cast_to(call: &Call) -> Result<Value> {
    Sparse::wrap(this(call)?.cast(classes::element_type(RClass::try_convert(call.arguments[0])?)?)?)
}

pub fn compute(call: &Call) -> Result<Value> {
    this(call)?.compute()?;
    Ok(call.receiver)
}

pub fn explain(call: &Call) -> Result<Value> {
    Ok(ruby().str_new(&this(call)?.explain()).as_value())
}

pub fn to_dense(call: &Call) -> Result<Value> {
    Ok(NArray::new(this(call)?.to_dense()?).value())
}

pub fn entries(call: &Call) -> Result<Value> {
    list_of(this(call)?.entries()?)
}

pub fn to_csr(call: &Call) -> Result<Value> {
    list_of(this(call)?.to_csr()?)
}

pub fn first_entries(call: &Call) -> Result<Value> {
    let list = ruby().ary_new();
    for (place, value) in this(call)?.first_entries(arguments::count(call.arguments[0])?)? {
        list.push((place[0], place[1], values::number(value)))?;
    }
    Ok(list.as_value())
}

fn list_of(arrays: [Array; 3]) -> Result<Value> {
    let list = values::list_with_room(arrays.len())?;
    for array in arrays {
        values::push(list, NArray::new(array).value());
    }
    Ok(list.as_value())
}

pub fn get(call: &Call) -> Result<Value> {
    let matrix = this(call)?;
    match &index::parse(call.arguments)?[..] {
        &[Subscript::Index(row), Subscript::Index(column)] => Ok(values::number(matrix.get(row, column)?)),
        &[Subscript::Index(position)] => {
            let [rows, columns] = matrix.shape();
            let position = resolve_index(position, rows * columns)?;
            Ok(values::number(matrix.get((position / columns) as i64, (position % columns) as i64)?))
        }
        [rows, columns] => Sparse::wrap(matrix.select([rows, columns])?),
        _ => Err(Error::index(
            "a sparse matrix takes a subscript for its rows and one for its columns, or true",
        )),
    }
}

pub fn reduce(call: &Call, reduction: Reduction) -> Result<Value> {
    let options = options(call)?;
    reduce::hand_over(call, NArray::new(this(call)?.reduce(reduction, &options)?))
}

pub fn norm(call: &Call) -> Result<Value> {
    let (order, options) = (call.keyword("ord").map(numbers::to_float).transpose()?, options(call)?);
    reduce::hand_over(call, NArray::new(this(call)?.norm(order, &options)?))
}

fn options(call: &Call) -> Result<Options> {
    reduce::options(call, call.arguments, 2, AxisSet::NONE)
}
