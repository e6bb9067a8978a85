//! The names that a contraction gives to axes.

use std::ops::{BitAnd, BitOr, Not};

use smallvec::SmallVec;

/// Below [`LABEL_COUNT`].
pub type Label = u8;

/// One for each axis.
pub type Labels = SmallVec<[Label; 8]>;

/// Enough for the axes of two arrays, or for those of one and all letters.
pub const LABEL_COUNT: usize = u128::BITS as usize;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LabelSet(u128);

impl LabelSet {
    pub fn of(labels: &[Label]) -> Self {
        Self(labels.iter().fold(0, |set, &label| set | 1 << label))
    }

    pub fn contains(self, label: Label) -> bool {
        self.0 >> label & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those of `labels` that are in the set, in their order.
    pub fn pick(self, labels: &[Label]) -> Labels {
        labels.iter().copied().filter(|&label| self.contains(label)).collect()
    }

    /// In rising order.
    pub fn labels(mut self) -> impl Iterator<Item = Label> {
        std::iter::from_fn(move || {
            let lowest = self.0.checked_sub(1).map(|_| self.0.trailing_zeros() as Label)?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl BitAnd for LabelSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LabelSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for LabelSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The labels that occur at least twice, and at least three times, in some sets.
pub fn repeats(sets: impl IntoIterator<Item = LabelSet>) -> [LabelSet; 2] {
    let [mut once, mut twice, mut thrice] = [LabelSet::default(); 3];
    for set in sets {
        (once, twice, thrice) = (once | set, twice | (once & set), thrice | (twice & set));
    }
    [twice, thrice]
}
