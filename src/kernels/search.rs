//! Finding the first extreme value of one run, in vectors.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::folds::Rule;
use super::lane::Lane;
use super::rules::Extreme;
use crate::memory::{Lookahead, prefetch};
use crate::tuning::PREFETCH_BURST;
use crate::types::Kind;

/// So many matches fit the bits of a word.
const WINDOW: usize = 64;

/// Enough running extremes to hide the latency of a step.
const VECTORS: usize = 4;

/// A search for what [`Extreme`] with the same parameters would give.
#[derive(Clone, Copy)]
pub struct Search<S, T, const GREATEST: bool, const NAN_WINS: bool>(S, PhantomData<T>);

impl<S: Simd, T: Lane, const GREATEST: bool, const NAN_WINS: bool> Search<S, T, GREATEST, NAN_WINS> {
    const LEN: usize = <T::Vector<S>>::LEN;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(simd, PhantomData)
    }

    /// The run's extreme and its first place, if it beats `best`. Only then is the place looked for.
    #[inline(always)]
    pub fn beating(self, best: T, run: &[T], lookahead: Lookahead) -> Option<(T, usize)> {
        if run.len() < Self::LEN {
            return Self::beating_one_by_one(best, run);
        }
        let extreme = self.extreme(run, lookahead);
        if !Extreme::<T, GREATEST, NAN_WINS>::beats(extreme, best) {
            return None;
        }
        Some((extreme, self.find(run, extreme)?))
    }

    #[inline(never)]
    fn beating_one_by_one(best: T, run: &[T]) -> Option<(T, usize)> {
        run.iter().zip(0..).fold(None, |leader, (&value, index)| {
            let best = leader.map_or(best, |(leading, _)| leading);
            if Extreme::<T, GREATEST, NAN_WINS>::beats(value, best) { Some((value, index)) } else { leader }
        })
    }

    /// A run of nothing but NaNs that lose gives an infinity, which is not found in it.
    #[inline(always)]
    fn extreme(self, run: &[T], lookahead: Lookahead) -> T {
        let worst = <T::Vector<S>>::splat(self.0, Extreme::<T, GREATEST, true>::identity());
        let mut extremes = [worst; VECTORS];
        let (groups, rest) = run.split_at(run.len() - run.len() % (VECTORS * Self::LEN));
        for group in groups.chunks_exact(VECTORS * Self::LEN) {
            lookahead.assist(group);
            for (extreme, values) in extremes.iter_mut().zip(group.chunks_exact(Self::LEN)) {
                *extreme = Self::better(*extreme, self.load(values));
            }
        }
        let [a, b, c, d] = extremes;
        let mut extreme = Self::better(Self::better(a, b), Self::better(c, d));
        if !rest.is_empty() {
            let mut of_rest = Self::better(worst, self.load(&run[run.len() - Self::LEN..]));
            for values in rest.chunks_exact(Self::LEN) {
                of_rest = Self::better(of_rest, self.load(values));
            }
            extreme = Self::better(extreme, of_rest);
        }
        if NAN_WINS && extreme.simd_eq(extreme).any_false() {
            return Extreme::<T, GREATEST, false>::identity();
        }
        if GREATEST { extreme.reduce_max() } else { extreme.reduce_min() }
    }

    #[inline(always)]
    fn better(best: T::Vector<S>, values: T::Vector<S>) -> T::Vector<S> {
        // Beside a NaN, x86 gives the second operand.
        if const { !matches!(T::DTYPE.kind(), Kind::Float) || (cfg!(target_arch = "x86_64") && !NAN_WINS) } {
            return if GREATEST { values.max(best) } else { values.min(best) };
        }
        let is_beyond = if GREATEST { values.simd_gt(best) } else { values.simd_lt(best) };
        let wins = if NAN_WINS { is_beyond | !values.simd_eq(values) } else { is_beyond };
        wins.select(values, best)
    }

    #[inline(always)]
    fn find(self, run: &[T], extreme: T) -> Option<usize> {
        let (windows, rest) = run.as_chunks::<WINDOW>();
        for (number, window) in windows.iter().enumerate() {
            if size_of_val(run) >= PREFETCH_BURST {
                // Memory would be idle during a long second look, so the next run is asked for.
                prefetch(window.as_ptr().wrapping_add(run.len()).cast(), size_of_val(window));
            }
            if let Some(index) = self.find_in_window(window, extreme) {
                return Some(number * WINDOW + index);
            }
        }
        let start = run.len() - rest.len().max(Self::LEN);
        Some(start + self.find_in_window(&run[start..], extreme)?)
    }

    /// For one vector or more. There is no branch on the values, whose order cannot be guessed.
    #[inline(always)]
    fn find_in_window(self, window: &[T], extreme: T) -> Option<usize> {
        let last = window.len() - Self::LEN;
        let mut matches = self.matches(&window[last..], extreme) << last;
        for (number, values) in window.chunks_exact(Self::LEN).enumerate() {
            matches |= self.matches(values, extreme) << (number * Self::LEN);
        }
        (matches != 0).then_some(matches.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn matches(self, values: &[T], extreme: T) -> u64 {
        let values = self.load(values);
        let is_equal = values.simd_eq(<T::Vector<S>>::splat(self.0, extreme));
        if NAN_WINS { is_equal | !values.simd_eq(values) } else { is_equal }.to_bitmask()
    }

    #[inline(always)]
    fn load(self, values: &[T]) -> T::Vector<S> {
        <T::Vector<S>>::from_slice(self.0, values)
    }
}
