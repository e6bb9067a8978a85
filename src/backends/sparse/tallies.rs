//! How the entries of a lane are folded. Partial results can be merged in any order.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::ops::Add;

use bytemuck::{Pod, Zeroable, cast};

use crate::kernels::is_nan;
use crate::types::{Element, Word};

pub(super) trait Tally: Sync {
    type Value: Element;
    type State: Word;
    const NEEDS_POSITIONS: bool = false;

    fn empty(&self) -> Self::State;

    /// Takes the value at a position within the lane.
    fn add(&self, state: Self::State, value: Self::Value, position: u32) -> Self::State;

    fn merge(&self, state: Self::State, other: Self::State) -> Self::State;

    /// Takes the values of one tile at most, and at least one.
    #[inline]
    fn add_run(&self, state: Self::State, values: &[Self::Value], positions: &[u32]) -> Self::State {
        self.add_each(state, values, positions)
    }

    #[inline]
    fn add_each(&self, state: Self::State, values: &[Self::Value], positions: &[u32]) -> Self::State {
        values
            .iter()
            .zip(positions)
            .fold(state, |state, (&value, &position)| self.add(state, value, position))
    }
}

/// A sum of doubles or their complex pairs.
#[derive(Default)]
pub(super) struct FloatSum<T>(PhantomData<T>);

impl<T: Element + Add<Output = T>> Tally for FloatSum<T> {
    type Value = T;
    type State = T;

    fn empty(&self) -> T {
        T::zeroed()
    }

    #[inline]
    fn add(&self, sum: T, value: T, _: u32) -> T {
        sum + value
    }

    #[inline]
    fn merge(&self, sum: T, other: T) -> T {
        sum + other
    }

    #[inline]
    fn add_run(&self, sum: T, values: &[T], _: &[u32]) -> T {
        let (groups, rest) = values.as_chunks::<4>();
        let add_group = |sums: [T; 4], group: &[T; 4]| std::array::from_fn(|lane| sums[lane] + group[lane]);
        let [a, b, c, d] = groups.iter().fold(Zeroable::zeroed(), add_group);
        sum + rest.iter().fold((a + b) + (c + d), |sum, &value| sum + value)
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

/// The first value that none `beats`, and its place. Only plain numbers may compete.
#[inline(always)]
fn first_unbeaten<T: Copy>(values: &[T], beats: impl Fn(T, T) -> bool) -> (usize, T) {
    values
        .iter()
        .copied()
        .enumerate()
        .fold((0, values[0]), |best, next| select_unpredictable(beats(next.1, best.1), next, best))
}

impl<T: Pod + PartialOrd> Extreme<T> {
    #[inline]
    fn prefers(&self, [value, position]: Candidate, [other, other_position]: Candidate) -> bool {
        let (value, other): (T, T) = (cast(value), cast(other));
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

    #[inline]
    fn add_run(&self, state: Candidate, values: &[T], positions: &[u32]) -> Candidate {
        if values.iter().fold(false, |has_nan, &value| has_nan | is_nan(value)) {
            return self.add_each(state, values, positions);
        }
        let (place, value) = match self.greatest {
            true => first_unbeaten(values, |value, best| value > best),
            false => first_unbeaten(values, |value, best| value < best),
        };
        self.add(state, value, positions[place])
    }
}
