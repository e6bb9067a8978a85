//! The running state of a search for the places of extremes.

use std::hint::select_unpredictable;

use bytemuck::cast_slice;
use fearless_simd::dispatch;
use smallvec::SmallVec;

use super::accumulators::{Accumulator, Feed, FoldShape, Portion, filled, same_kind};
use super::convert;
use super::folds::{BAND, Rule};
use super::lane::Lane;
use super::rules::Extreme;
use super::search::Search;
use crate::memory::Lookahead;
use crate::simd;
use crate::types::DType;

pub struct Positions<T, const GREATEST: bool, const NAN_WINS: bool> {
    best: SmallVec<[T; 4]>,
    positions: SmallVec<[i64; 4]>,
}

impl<T: Lane, const GREATEST: bool, const NAN_WINS: bool> Positions<T, GREATEST, NAN_WINS> {
    /// If no value beats the identity they all equal it, and then the first position is right.
    pub fn start(len: usize, position: usize) -> Box<dyn Accumulator> {
        let best = filled(Extreme::<T, GREATEST, NAN_WINS>::identity(), len);
        Box::new(Self { best, positions: filled(position as i64, len) })
    }

    #[inline(always)]
    fn beats(value: T, best: T) -> bool {
        Extreme::<T, GREATEST, NAN_WINS>::beats(value, best)
    }

    /// The better of two values with their positions, or the first if they tie.
    #[inline(always)]
    fn contest((best, position): (T, i64), (value, here): (T, i64)) -> (T, i64) {
        let wins = Self::beats(value, best);
        (select_unpredictable(wins, value, best), select_unpredictable(wins, here, position))
    }

    fn add_runs(&mut self, slot: usize, values: &[T], len: usize, position: usize, lookahead: Lookahead) {
        let states = self.best[slot..].iter_mut().zip(&mut self.positions[slot..]);
        dispatch!(simd::level(), simd => {
            let search = Search::<_, T, GREATEST, NAN_WINS>::new(simd);
            for ((best, place), run) in states.zip(values.chunks_exact(len)) {
                if let Some((value, index)) = search.beating(*best, run, lookahead) {
                    (*best, *place) = (value, (position + index) as i64);
                }
            }
        });
    }

    fn add_columns(
        &mut self,
        slot: usize,
        values: &[T],
        block: FoldShape,
        position: usize,
        lookahead: Lookahead,
    ) {
        let columns = block.inner;
        let states =
            self.best[slot..].chunks_exact_mut(columns).zip(self.positions[slot..].chunks_exact_mut(columns));
        simd::vectorized(
            #[inline(always)]
            || {
                for ((best, positions), matrix) in states.zip(values.chunks_exact(block.reduced * columns)) {
                    for (row, here) in matrix.chunks_exact(columns).zip(position as i64..) {
                        lookahead.assist(row);
                        for ((best, position), &value) in best.iter_mut().zip(positions.iter_mut()).zip(row) {
                            (*best, *position) = Self::contest((*best, *position), (value, here));
                        }
                    }
                }
            },
        );
    }
}

impl<T: Lane, const GREATEST: bool, const NAN_WINS: bool> Accumulator for Positions<T, GREATEST, NAN_WINS> {
    fn keeps_order(&self) -> bool {
        true
    }

    fn add(&mut self, slot: usize, Portion { values, block, position, lookahead }: Portion) {
        match block.inner {
            1 => self.add_runs(slot, cast_slice(values), block.reduced, position, lookahead),
            _ => self.add_columns(slot, cast_slice(values), block, position, lookahead),
        }
    }

    fn add_band(&mut self, slot: usize, rows: [&[u8]; BAND], first: usize) {
        let [a, b, c, d] = rows.map(cast_slice::<u8, T>);
        let states = self.best[slot..].iter_mut().zip(&mut self.positions[slot..]);
        simd::vectorized(
            #[inline(always)]
            move || {
                for (((((best, position), &a), &b), &c), &d) in states.zip(a).zip(b).zip(c).zip(d) {
                    let mut leader = (*best, *position);
                    for (value, here) in [a, b, c, d].into_iter().zip(first as i64..) {
                        leader = Self::contest(leader, (value, here));
                    }
                    (*best, *position) = leader;
                }
            },
        );
    }

    fn add_pieces(&mut self, slot: usize, mut position: usize, feed: Feed) {
        feed(&mut |piece: &[u8]| {
            let values = cast_slice(piece);
            self.add_runs(slot, values, values.len(), position, Lookahead::Straight);
            position += values.len();
        });
    }

    fn merge(&mut self, later: Box<dyn Accumulator>) {
        let later = same_kind::<Self>(later);
        let rivals = later.best.iter().zip(&later.positions);
        for ((best, position), (&value, &here)) in self.best.iter_mut().zip(&mut self.positions).zip(rivals) {
            (*best, *position) = Self::contest((*best, *position), (value, here));
        }
    }

    fn finish(&mut self, dtype: DType, out: &mut [u8]) {
        convert(DType::Int64, dtype, cast_slice(&self.positions), out);
    }
}
