//! Sums of products over labelled axes. The operands are contracted two at a time, as matrices where they can be.

mod labels;
mod order;
mod subscripts;
mod term;

use smallvec::SmallVec;

pub use subscripts::Subscripts;

use crate::array::Array;
use crate::device::Device;
use crate::error::Result;
use crate::layout::AxisSet;
use crate::memory::Shared;
use crate::threads;
use crate::types::DType;
use labels::{LabelSet, repeats};
use order::{Planner, Step};
use term::Term;

type Terms = SmallVec<[Term; 2]>;

/// A new row-major array of `dtype`, for the `operands` that the subscripts were made for.
pub fn contract(subscripts: &Subscripts, operands: &[Array], dtype: DType) -> Result<Array> {
    if subscripts.is_empty() {
        let device = Device::common(operands.iter().map(Array::device));
        return Array::zeros_on(device, dtype, &subscripts.result_shape());
    }
    let (output, working) = (LabelSet::of(&subscripts.output), dtype.working());
    let terms = terms_of(subscripts, operands)?;
    let [shared, _] = repeats(terms.iter().map(Term::set));
    let mut terms: Terms =
        terms.into_iter().map(|term| term.summed(output | shared, working)).collect::<Result<_>>()?;

    let planner = Planner { output, lengths: &subscripts.lengths };
    while terms.len() > 1 {
        let sets: SmallVec<[_; 4]> = terms.iter().map(Term::set).collect();
        let Step { pair: [first, second], kept } = planner.next_step(&sets);
        let other = terms.remove(second);
        terms[first] = terms[first].times(&other, kept, &subscripts.output, working)?;
        threads::checkpoint()?;
    }

    let result = terms[0].aligned(&subscripts.output)?;
    let is_new = !Shared::ptr_eq(result.storage(), operands[0].storage());
    if is_new && result.dtype() == dtype && result.is_contiguous() {
        Ok(result)
    } else {
        result.copy_as(dtype)
    }
}

/// For elements that only the host can multiply: views of the `operands` that broadcast together, and the axes of
/// their product to sum over. Those are the last ones, and there is at least one.
pub fn broadcast_factors(subscripts: &Subscripts, operands: &[Array]) -> Result<(Vec<Array>, AxisSet)> {
    let terms = terms_of(subscripts, operands)?;
    let all = terms.iter().fold(LabelSet::default(), |all, term| all | term.set());
    let mut labels = subscripts.output.clone();
    labels.extend((all & !LabelSet::of(&labels)).labels());
    let factors = terms.iter().map(|term| term.aligned(&labels)?.expanded(labels.len()));
    let summed = (subscripts.output.len()..=labels.len()).fold(AxisSet::NONE, AxisSet::with);
    Ok((factors.collect::<Result<_>>()?, summed))
}

fn terms_of(subscripts: &Subscripts, operands: &[Array]) -> Result<Terms> {
    operands.iter().zip(&subscripts.inputs).map(|(operand, labels)| Term::new(operand, labels)).collect()
}
