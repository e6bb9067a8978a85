//! What a plan needs to run on the entries of a sparse matrix, of which each of its terms has one value.

use crate::pattern::Pattern;

#[derive(Clone, Default)]
pub struct Entries {
    /// The slots of the dense inputs, each with the pattern at whose entries it is read.
    pub samples: Vec<(usize, Pattern)>,
    /// The matrix and the axis that a reduction runs along, unless it takes all entries together.
    pub lanes: Option<(Pattern, usize)>,
}

impl Entries {
    /// None for an input that has a value for each entry already.
    pub fn pattern_of(&self, slot: usize) -> Option<&Pattern> {
        self.samples.iter().find(|(sampled, _)| *sampled == slot).map(|(_, pattern)| pattern)
    }
}
