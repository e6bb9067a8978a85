//! Plans that end in a reduction of each row or column, in which the zeros that are not stored take part.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{Zeroable, cast, cast_slice};
use num_complex::Complex64;

use super::tallies::{ExactSum, Extreme, FloatSum, Tally};
use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::kernels::{self, Fold};
use crate::memory::Scratch;
use crate::pattern::{Pattern, Totals, runs};
use crate::threads;
use crate::tuning::ENTRIES_PER_TILE;
use crate::types::{DType, Element};

pub(super) struct Job<'a> {
    /// Their values have the widest type of their kind.
    pub tiles: &'a Tiles<'a>,
    pub pattern: &'a Pattern,
    /// That a lane runs along.
    pub axis: usize,
    pub dtype: DType,
    pub out: &'a mut [u8],
}

impl Job<'_> {
    pub fn reduce(self, fold: Fold) -> Result<()> {
        match (fold, self.tiles.dtype()) {
            (Fold::Sum, DType::DFloat) => self.sum(FloatSum::<f64>::default(), |sum| sum),
            (Fold::Sum, DType::DComplex) => self.sum(FloatSum::<Complex64>::default(), |sum| sum),
            (Fold::Sum | Fold::ExactSum, DType::Int64) => self.sum_integers::<i64>(fold),
            (Fold::Sum | Fold::ExactSum, DType::UInt64) => self.sum_integers::<u64>(fold),
            (_, DType::DFloat) => self.extreme::<f64>(fold),
            (_, DType::Int64) => self.extreme::<i64>(fold),
            (_, DType::UInt64) => self.extreme::<u64>(fold),
            _ => Err(self.unsupported(fold)),
        }
    }

    fn unsupported(&self, fold: Fold) -> Box<Error> {
        Error::Unsupported { operation: format!("{fold:?}"), dtype: self.tiles.dtype() }.into()
    }

    fn sum_integers<T: Element + Default + Into<i128>>(self, fold: Fold) -> Result<()> {
        match fold {
            Fold::ExactSum => self.sum(ExactSum::<T>::default(), |state| cast::<_, i128>(state) as f64),
            _ => self.sum(ExactSum::<T>::default(), |state| cast::<_, i128>(state) as i64),
        }
    }

    fn sum<S: Tally, T: Element>(self, tally: S, total: impl Fn(S::State) -> T + Sync) -> Result<()> {
        let states = self.tally(&tally)?;
        let states = &states[..];
        self.finish(|lane| total(states[lane]))
    }

    fn extreme<T: Element + PartialOrd>(self, fold: Fold) -> Result<()> {
        let (Fold::Extreme { greatest, nan_wins } | Fold::Position { greatest, nan_wins }) = fold else {
            return Err(self.unsupported(fold));
        };
        let tally = Extreme { greatest, nan_wins, value: PhantomData::<T> };
        let (states, lines) = (self.tally(&tally)?, self.pattern.lines());
        let gaps_across = (!self.is_along_lines()).then(|| lines.first_gaps_across()).transpose()?;
        let lane_len = self.pattern.shape()[self.axis];
        // Of the zeros that are not stored, only the first can win.
        let winner = |lane: usize| {
            let gap = gaps_across.as_ref().map_or_else(|| lines.first_gap(lane), |gaps| gaps[lane] as usize);
            if gap < lane_len {
                tally.add(states[lane], Zeroable::zeroed(), gap as u32)
            } else {
                states[lane]
            }
        };
        match fold {
            Fold::Extreme { .. } => self.finish(|lane| cast::<_, T>(winner(lane)[0])),
            _ => self.finish(|lane| winner(lane)[1]),
        }
    }

    fn is_along_lines(&self) -> bool {
        self.axis == self.pattern.minor()
    }

    /// The state of each lane once it has taken its entries.
    fn tally<S: Tally>(&self, tally: &S) -> Result<Scratch<S::State>> {
        let (tiles, lines) = (self.tiles, self.pattern.lines());
        let (starts, indices) = (lines.starts(), lines.indices());
        let merge = |states: &mut [S::State], others: &[S::State]| {
            states.iter_mut().zip(others).for_each(|(state, &other)| *state = tally.merge(*state, other));
        };
        let totals = Totals { width: 1, cost: tiles.cost() + 2, empty: tally.empty(), merge: &merge };
        let within = |run: &Range<usize>, tile: &Range<usize>| run.start - tile.start..run.end - tile.start;

        if self.is_along_lines() {
            return totals.along(lines, &|entries, first_line, states| {
                tiles.for_each(entries, &mut |tile, values| {
                    let values: &[S::Value] = cast_slice(values);
                    for (line, run) in runs(starts, tile.clone()) {
                        let state = &mut states[line - first_line];
                        *state = tally.add_run(*state, &values[within(&run, &tile)], &indices[run]);
                    }
                });
            });
        }
        totals.across(lines, &|entries, states| {
            tiles.for_each(entries, &mut |tile, values| {
                let values: &[S::Value] = cast_slice(values);
                let mut scatter = |(line, run): (usize, Range<usize>)| {
                    for (&value, &index) in values[within(&run, &tile)].iter().zip(&indices[run]) {
                        let state = &mut states[index as usize];
                        *state = tally.add(*state, value, line as u32);
                    }
                };
                match S::NEEDS_POSITIONS {
                    true => runs(starts, tile.clone()).for_each(scatter),
                    false => scatter((0, tile.clone())),
                }
            });
        })
    }

    /// Writes the result of each lane in the type that is wanted.
    fn finish<T: Element>(self, result: impl Fn(usize) -> T + Sync) -> Result<()> {
        let (dtype, item) = (self.dtype, self.dtype.size());
        let work = 4 * self.out.len() / item;
        let tasks = self.out.chunks_mut(ENTRIES_PER_TILE * item).enumerate().collect();
        threads::for_each_item(tasks, work, |(task, out): (usize, &mut [u8])| {
            let results: Vec<T> = (task * ENTRIES_PER_TILE..).take(out.len() / item).map(&result).collect();
            kernels::convert(T::DTYPE, dtype, cast_slice(&results), out);
        })
    }
}
