//! How the entries of a lane are folded. Partial results can be merged in any order.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable, cast};

use crate::types::{Element, Word};

pub(super) trait Tally: Sync {
    type Value: Element;
    type State: Word;
    const NEEDS_POSITIONS: bool = false;

    fn empty(&self) -> Self::State;

    /// Takes the value at a position within the lane.
    fn add(&self, state: Self::State, value: Self::Value, position: u32) -> Self::State;

    fn merge(&self, state: Self::State, other: Self::State) -> Self::State;

    /// Takes the values of one tile at most.
    #[inline]
    fn add_run(&self, state: Self::State, values: &[Self::Value], positions: &[u32]) -> Self::State {
        values
            .iter()
            .zip(positions)
            .fold(state, |state, (&value, &position)| self.add(state, value, position))
    }
}

/// A sum of doubles or their complex pairs, beside what rounding has taken from it.
#[derive(Default)]
pub(super) struct FloatSum<T>(PhantomData<T>);

impl<T: Element + Add<Output = T> + Sub<Output = T>> FloatSum<T> {
    pub fn total([sum, mut lost]: [T; 2]) -> T {
        // What is lost beside an infinity is NaN.
        let parts: &mut [f64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut lost));
        parts.iter_mut().filter(|part| !part.is_finite()).for_each(|part| *part = 0.0);
        sum + lost
    }
}

impl<T: Element + Add<Output = T> + Sub<Output = T>> Tally for FloatSum<T> {
    type Value = T;
    type State = [T; 2];

    fn empty(&self) -> [T; 2] {
        Zeroable::zeroed()
    }

    /// Knuth's two-sum, which needs no branch.
    #[inline]
    fn add(&self, [sum, lost]: [T; 2], value: T, _: u32) -> [T; 2] {
        let next = sum + value;
        let taken = next - sum;
        [next, lost + ((sum - (next - taken)) + (value - taken))]
    }

    #[inline]
    fn merge(&self, [sum, lost]: [T; 2], [other, also_lost]: [T; 2]) -> [T; 2] {
        self.add([sum, lost + also_lost], other, 0)
    }

    /// A tile is too short for plain sums to drift.
    #[inline]
    fn add_run(&self, state: [T; 2], values: &[T], _: &[u32]) -> [T; 2] {
        let (groups, rest) = values.as_chunks::<4>();
        let add_group = |sums: [T; 4], group: &[T; 4]| std::array::from_fn(|lane| sums[lane] + group[lane]);
        let [a, b, c, d] = groups.iter().fold(Zeroable::zeroed(), add_group);
        self.add(state, rest.iter().fold((a + b) + (c + d), |sum, &value| sum + value), 0)
    }
}

/// A sum of 64-bit integers in 128 bits. They are kept as two words, since no buffer need be aligned for more.
#[derive(Default)]
pub(super) struct ExactSum<T>(PhantomData<T>);

impl<T: Element + Into<i128>> Tally for ExactSum<T> {
    type Value = T;
    type State = [u64; 2];

    fn empty(&self) -> [u64; 2] {
        [0; 2]
    }

    #[inline]
    fn add(&self, state: [u64; 2], value: T, _: u32) -> [u64; 2] {
        self.merge(state, cast::<i128, _>(value.into()))
    }

    #[inline]
    fn merge(&self, state: [u64; 2], other: [u64; 2]) -> [u64; 2] {
        cast(cast::<_, i128>(state) + cast::<_, i128>(other))
    }
}

/// The first of the greatest or least 64-bit values.
pub(super) struct Extreme<T> {
    pub greatest: bool,
    pub nan_wins: bool,
    pub value: PhantomData<T>,
}

/// The bits of a value, and its position.
pub(super) type Candidate = [u64; 2];

const NOBODY: Candidate = [0, u64::MAX];

impl<T: Pod + PartialOrd> Extreme<T> {
    #[inline]
    fn prefers(&self, [value, position]: Candidate, [other, other_position]: Candidate) -> bool {
        let (value, other): (T, T) = (cast(value), cast(other));
        let is_nan = |value: T| value.partial_cmp(&value).is_none();
        match value.partial_cmp(&other) {
            Some(Ordering::Greater) => self.greatest,
            Some(Ordering::Less) => !self.greatest,
            None if is_nan(value) != is_nan(other) => is_nan(value) == self.nan_wins,
            _ => position < other_position,
        }
    }
}

impl<T: Element + PartialOrd> Tally for Extreme<T> {
    type Value = T;
    type State = Candidate;
    const NEEDS_POSITIONS: bool = true;

    fn empty(&self) -> Candidate {
        NOBODY
    }

    #[inline]
    fn add(&self, state: Candidate, value: T, position: u32) -> Candidate {
        self.merge(state, [cast(value), position.into()])
    }

    #[inline]
    fn merge(&self, state: Candidate, other: Candidate) -> Candidate {
        if state == NOBODY || (other != NOBODY && self.prefers(other, state)) { other } else { state }
    }
}
