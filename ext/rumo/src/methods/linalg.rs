//! The native half of `Linalg`.

use magnus::{Symbol, Value, prelude::*};
use rumo_core::linalg::{self, Options, Routine};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::values;
use crate::{arguments, numbers, operands};

pub fn apply(call: &Call) -> Result<Value> {
    let name = Symbol::try_convert(call.arguments[0])?.name()?;
    let routine =
        Routine::named(&name).ok_or_else(|| Error::argument(format!("no routine is named {name}")))?;
    let options = Options {
        lower: call.flag("lower"),
        transposed: call.flag("transposed"),
        permute: call.flag("permute"),
        scale: call.flag("scale"),
        cutoff: call.keyword("cutoff").map_or(Ok(0.0), numbers::to_float)?,
        subdiagonals: call.keyword("subdiagonals").map_or(Ok(0), arguments::count)?,
    };
    let given = call.arguments[1..].iter().map(|&operand| Ok(arguments::narray(operand)?.array()));
    let results = linalg::apply(routine, &given.collect::<Result<Vec<_>>>()?, options)?;

    let list = values::list_with_room(results.len())?;
    for result in results {
        values::push(list, operands::extracted(result)?);
    }
    Ok(list.as_value())
}
