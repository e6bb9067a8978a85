//! Which two terms to contract next. Costs are counts of multiplications, as floats, which cannot overflow.

use smallvec::SmallVec;

use super::labels::{LabelSet, repeats};
use super::subscripts::Lengths;

/// Up to this many terms every order is tried: 180 of them.
const MOST_TERMS_SEARCHED: usize = 5;

/// Of more terms than this, only the first are candidates.
const MOST_CANDIDATES: usize = 32;

pub struct Planner<'a> {
    pub output: LabelSet,
    pub lengths: &'a Lengths,
}

#[derive(Clone, Copy)]
pub struct Step {
    /// The positions of the two terms, in rising order.
    pub pair: [usize; 2],
    /// Their labels that the result or another term still needs.
    pub kept: LabelSet,
}

impl Planner<'_> {
    /// There are at least two terms.
    pub fn next_step(&self, terms: &[LabelSet]) -> Step {
        let rank = |step: Step| match terms.len() {
            2 => 0.0,
            ..=MOST_TERMS_SEARCHED => self.total_cost(terms, step),
            _ => self.growth(terms, step),
        };
        let ranked = self.steps(terms).map(|step| (rank(step), step));
        ranked.min_by(|one, other| one.0.total_cmp(&other.0)).expect("two terms make a pair").1
    }

    fn steps(&self, terms: &[LabelSet]) -> impl Iterator<Item = Step> {
        let [twice, thrice] = repeats(terms.iter().copied());
        let pairs = (1..terms.len().min(MOST_CANDIDATES))
            .flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs.map(move |pair| {
            let [one, other] = pair.map(|position| terms[position]);
            let in_third_term = thrice | (twice & !(one & other));
            Step { pair, kept: (one | other) & (self.output | in_third_term) }
        })
    }

    /// Of this step and the best ones after it.
    fn total_cost(&self, terms: &[LabelSet], Step { pair: [first, second], kept }: Step) -> f64 {
        let mut rest = SmallVec::<[_; MOST_TERMS_SEARCHED]>::from_slice(terms);
        rest[first] = kept;
        rest.remove(second);
        let later = self.steps(&rest).map(|step| self.total_cost(&rest, step)).min_by(f64::total_cmp);
        self.size(terms[first] | terms[second]) + later.unwrap_or(0.0)
    }

    /// How many more elements the terms have after the step. An outer product is the last resort.
    fn growth(&self, terms: &[LabelSet], Step { pair, kept }: Step) -> f64 {
        let [one, other] = pair.map(|position| terms[position]);
        if (one & other).is_empty() && !one.is_empty() && !other.is_empty() {
            return f64::INFINITY;
        }
        self.size(kept) - self.size(one) - self.size(other)
    }

    fn size(&self, labels: LabelSet) -> f64 {
        labels.labels().map(|label| self.lengths[usize::from(label)] as f64).product()
    }
}
