//! Runs the routines of `rumo-linalg` on arrays: any type, any view, and stacks of matrices that broadcast.

mod batch;
mod signature;
mod stacks;

pub use rumo_linalg::{Options, Routine};

use crate::array::Array;
use crate::error::{Error, Result};
use batch::Batch;
use signature::{Lengths, Precision};
use stacks::{Input, Output};

/// The results of `routine` for each matrix of the stack. Single precision is computed in double, and rounded once.
pub fn apply(routine: &'static Routine, operands: &[Array], options: Options) -> Result<Vec<Array>> {
    let lengths = Lengths::of(routine, operands)?;
    let precision = Precision::of(routine, operands)?;
    if options.subdiagonals >= lengths.get('b').unwrap_or(usize::MAX) {
        return Err(Error::Shape("the bands must include the main diagonal".into()).into());
    }
    let shapes =
        routine.results.iter().map(|part| lengths.stacked_shape(part)).collect::<Result<Vec<_>>>()?;
    let types = routine.results.iter().map(|part| precision.result_type(part.kind));
    if shapes.iter().all(|shape| shape.contains(&0)) {
        return types.zip(&shapes).map(|(dtype, shape)| Array::zeros(dtype, shape)).collect();
    }

    let inputs = routine.operands.iter().zip(operands).map(|(part, operand)| {
        Input::new(operand, precision.working_type(part.kind), part.axes.len(), lengths.stack())
    });
    let inputs = inputs.collect::<Result<_>>()?;
    let outputs = routine
        .results
        .iter()
        .map(|part| Output::new(&lengths.shape(part), precision.working_type(part.kind), lengths.stack()));
    let outputs = outputs.collect::<Result<_>>()?;
    let (stack, work) = (lengths.stack().into(), lengths.work(routine, precision.is_complex)?);
    let batch = Batch { routine, options, is_complex: precision.is_complex, inputs, stack, work };

    let results = batch.run(outputs)?.into_iter().zip(&shapes).zip(types);
    results.map(|((output, shape), dtype)| output.into_array(shape, dtype)).collect()
}
