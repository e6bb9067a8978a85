//! The transforms of the module `FFT`.

use magnus::Value;
use rumo_core::array::Array;
use rumo_core::fourier::{Cosine, Direction, Extent, Family, Norm, Transform};
use rumo_core::layout::resolve_axis;
use rumo_core::types::Kind;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::NArray;
use crate::{arguments, operands};

/// The axes that a function takes unless it is told others.
#[derive(Clone, Copy)]
pub enum Over {
    /// The last, with `axis:` and `n:`. The others have `axes:` and `shape:`.
    One,
    Two,
    All,
}

pub fn transform(call: &Call, family: Family, direction: Direction, over: Over) -> Result<Value> {
    let norms = [("backward", Norm::Backward), ("ortho", Norm::Ortho), ("forward", Norm::Forward)];
    let norm = arguments::choice(call, "norm", &norms)?.unwrap_or(Norm::Backward);
    let array = operands::to_numbers(call.arguments[0])?.array();
    if family == Family::FromReal && array.dtype().kind() == Kind::Complex {
        return Err(Error::wrong_type(format!("{} takes real numbers, not {}", call.name(), array.dtype())));
    }
    let extents = extents(call, &array, over)?;
    Ok(NArray::new(Transform { family, direction, norm }.apply(&array, &extents)?).value())
}

pub fn cosine(call: &Call, direction: Direction, over: Over) -> Result<Value> {
    let cosine = match call.keyword("type").map_or(Ok(2), arguments::integer)? {
        1 => Cosine::First,
        2 => Cosine::Second,
        3 => Cosine::Third,
        4 => Cosine::Fourth,
        other => return Err(Error::argument(format!("type: must be 1, 2, 3 or 4, not {other}"))),
    };
    transform(call, Family::Cosine(cosine), direction, over)
}

fn extents(call: &Call, array: &Array, over: Over) -> Result<Vec<Extent>> {
    if let Over::One = over {
        let axis = resolve_axis(call.keyword("axis").map_or(Ok(-1), arguments::integer)?, array.ndim())?;
        return Ok(vec![Extent { axis, points: call.keyword("n").map(arguments::count).transpose()? }]);
    }
    let lengths = call.keyword("shape").map(arguments::integers).transpose()?;
    let last = |count: usize| (-(count as i64)..0).collect();
    let axes = match (call.keyword("axes"), over) {
        (Some(given), _) => arguments::integers(given)?,
        (None, Over::Two) => last(2),
        (None, _) => last(lengths.as_ref().map_or(array.ndim(), Vec::len)),
    };
    if let Some(lengths) = lengths.as_ref().filter(|lengths| lengths.len() != axes.len()) {
        return Err(Error::argument(format!(
            "shape: {lengths:?} needs one length for each of the axes {axes:?}"
        )));
    }
    let extent = |(position, &axis): (usize, &i64)| {
        let axis = resolve_axis(axis, array.ndim())?;
        let points = match lengths.as_ref().map(|lengths| lengths[position]) {
            Some(-1) => Some(array.shape()[axis]),
            Some(length @ ..0) => {
                return Err(Error::argument(format!("shape: cannot have the length {length}")));
            }
            length => length.map(|length| length as usize),
        };
        Ok(Extent { axis, points })
    };
    axes.iter().enumerate().map(extent).collect()
}
