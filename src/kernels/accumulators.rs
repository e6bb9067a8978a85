//! The running state of a reduction, for one tile of its results.

use std::any::Any;

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::{Complex32, Complex64};
use smallvec::SmallVec;

use super::float::any_nan;
use super::folds::{self, BAND, Rule, Run};
use super::lane::Lane;
use super::positions::Positions;
use super::rules::{Compensated, Exact, Extreme, Product, Sum};
use super::{convert, loops};
use crate::memory::Lookahead;
use crate::tuning::PARTIAL_RESULTS;
use crate::types::{DType, Element, with_element};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Integers wrap around at 64 bits; floats are added in double precision.
    Sum,
    /// Of `Int64` or `UInt64`, as a float, with one rounding and no overflow.
    ExactSum,
    /// Of `DFloat`.
    CompensatedSum,
    /// Of the widest type of each kind.
    Product,
    Extreme {
        greatest: bool,
        nan_wins: bool,
    },
    /// Where the first extreme value is.
    Position {
        greatest: bool,
        nan_wins: bool,
    },
}

/// The shape of a tile as a reduction sees it: `reduced` lies between two kept axes.
#[derive(Clone, Copy, Debug)]
pub struct FoldShape {
    pub outer: usize,
    pub reduced: usize,
    pub inner: usize,
}

impl FoldShape {
    /// Whether the innermost axis is kept, but too short to fill vectors that the reduced one could.
    pub fn has_few_columns(self) -> bool {
        (2..=16).contains(&self.inner) && self.reduced >= 64
    }
}

/// The values of one block, in row-major order.
#[derive(Clone, Copy)]
pub struct Portion<'a> {
    pub values: &'a [u8],
    pub block: FoldShape,
    /// Where they start along the reduced axes.
    pub position: usize,
    /// It changes no result.
    pub lookahead: Lookahead,
}

impl<'a> Portion<'a> {
    /// For values that are in cache.
    #[inline]
    pub fn at_hand(values: &'a [u8], block: FoldShape, position: usize) -> Self {
        Self { values, block, position, lookahead: Lookahead::Straight }
    }
}

/// Takes one run of values, piece by piece. All pieces but the last have a multiple of [`PARTIAL_RESULTS`] values.
pub trait Sink {
    fn take(&mut self, piece: &[u8]);

    /// The partial sums, if whole groups of doubles may be added to them in place of being taken.
    fn sums(&mut self) -> Option<&mut [f64; PARTIAL_RESULTS]> {
        None
    }
}

impl<F: FnMut(&[u8])> Sink for F {
    fn take(&mut self, piece: &[u8]) {
        self(piece);
    }
}

pub type Feed<'a> = &'a mut dyn FnMut(&mut dyn Sink);

pub trait Accumulator: Any + Send {
    /// Whether each result must see its values one by one in order.
    fn keeps_order(&self) -> bool;

    /// Folds in a portion, whose results start at number `slot`. Portions must come in order of position.
    fn add(&mut self, slot: usize, portion: Portion);

    /// Like [`Self::add`] for the one run of result `slot`, which `feed` gives piece by piece.
    fn add_pieces(&mut self, slot: usize, position: usize, feed: Feed);

    /// Like [`Self::add_pieces`] for the products of two runs, which are never stored. The bits are the same.
    /// Gives false, having done nothing, if there is no such shortcut.
    fn add_products(&mut self, _slot: usize, _factors: [&[u8]; 2]) -> bool {
        false
    }

    /// Like [`Self::add`] for several consecutive rows of results.
    fn add_band(&mut self, slot: usize, rows: [&[u8]; BAND], position: usize);

    /// Folds in an accumulator of the same kind that saw later values.
    fn merge(&mut self, later: Box<dyn Accumulator>);

    fn finish(&mut self, dtype: DType, out: &mut [u8]);
}

/// Makes an accumulator for `len` results, whose first value will be at `position`.
pub type Start = fn(len: usize, position: usize) -> Box<dyn Accumulator>;

impl Fold {
    pub fn for_type(self, dtype: DType) -> Option<Start> {
        Some(match (self, dtype) {
            (_, DType::Bit) => return self.for_type(DType::UInt8),
            (Self::Sum, DType::SFloat) => Totals::<Sum<f32, f64>>::start,
            (Self::Sum, DType::DFloat) => Totals::<Sum<f64, f64>>::start,
            (Self::Sum, DType::SComplex) => Totals::<Sum<Complex32, Complex64>>::start,
            (Self::Sum, DType::DComplex) => Totals::<Sum<Complex64, Complex64>>::start,
            (Self::Sum, _) => {
                with_element!(dtype, integer T => Totals::<Sum<T, u64>>::start, _ => return None)
            }
            (Self::ExactSum, DType::Int64) => Totals::<Exact<i64>>::start,
            (Self::ExactSum, DType::UInt64) => Totals::<Exact<u64>>::start,
            (Self::CompensatedSum, DType::DFloat) => Totals::<Compensated>::start,
            (Self::Product, DType::Int64 | DType::UInt64) => Totals::<Product<u64, u64>>::start,
            (Self::Product, DType::DFloat) => Totals::<Product<f64, f64>>::start,
            (Self::Product, DType::DComplex) => Totals::<Product<Complex64, Complex64>>::start,
            (Self::Extreme { greatest, nan_wins } | Self::Position { greatest, nan_wins }, _) => {
                match (dtype, nan_wins) {
                    (DType::SFloat, true) => self.extreme::<f32, true>(greatest),
                    (DType::DFloat, true) => self.extreme::<f64, true>(greatest),
                    _ => with_element!(dtype, real T => self.extreme::<T, false>(greatest), _ => return None),
                }
            }
            _ => return None,
        })
    }

    fn extreme<T: Lane, const NAN_WINS: bool>(self, greatest: bool) -> Start {
        match (self, greatest) {
            (Self::Position { .. }, true) => Positions::<T, true, NAN_WINS>::start,
            (Self::Position { .. }, false) => Positions::<T, false, NAN_WINS>::start,
            (_, true) => Totals::<Extreme<T, true, NAN_WINS>>::start,
            (_, false) => Totals::<Extreme<T, false, NAN_WINS>>::start,
        }
    }
}

/// A state that can be written out as a result.
trait Finished: Sized {
    fn write(states: &mut [Self], dtype: DType, out: &mut [u8]);
}

impl<T: Element> Finished for T {
    fn write(states: &mut [T], dtype: DType, out: &mut [u8]) {
        // Which of its NaNs a sum ends up with depends on the loop that took it, so all become the same one.
        if T::DTYPE.real() == DType::DFloat {
            let parts: &mut [f64] = cast_slice_mut(states);
            if parts.len() <= PARTIAL_RESULTS || any_nan(parts) {
                parts.iter_mut().filter(|part| part.is_nan()).for_each(|part| *part = f64::NAN);
            }
        }
        convert(T::DTYPE, dtype, cast_slice(states), out);
    }
}

impl Finished for i128 {
    fn write(states: &mut [Self], _: DType, out: &mut [u8]) {
        loops::map(states, cast_slice_mut(out), |sum| sum as f64);
    }
}

impl Finished for [f64; 2] {
    fn write(states: &mut [Self], _: DType, out: &mut [u8]) {
        loops::map(states, cast_slice_mut(out), |[sum, lost]| if sum.is_finite() { sum + lost } else { sum });
    }
}

struct Totals<R: Rule>(SmallVec<[R::State; 4]>);

impl<R: Rule<State: Finished>> Totals<R> {
    fn start(len: usize, _position: usize) -> Box<dyn Accumulator> {
        Box::new(Self(filled(R::identity(), len)))
    }
}

impl<R: Rule<State: Finished>> Accumulator for Totals<R> {
    fn keeps_order(&self) -> bool {
        false
    }

    fn add(&mut self, slot: usize, Portion { values, block, lookahead, .. }: Portion) {
        let states = &mut self.0[slot..];
        match block.inner {
            1 => folds::fold_runs::<R>(states, cast_slice(values), block.reduced, lookahead),
            columns if block.has_few_columns() => {
                let matrices = cast_slice(values).chunks_exact(block.reduced * columns);
                for (states, matrix) in states.chunks_exact_mut(columns).zip(matrices) {
                    folds::fold_few_columns::<R>(states, matrix, lookahead);
                }
            }
            columns => {
                folds::fold_columns::<R>(states, cast_slice(values), block.reduced, columns, lookahead)
            }
        }
    }

    fn add_band(&mut self, slot: usize, rows: [&[u8]; BAND], _position: usize) {
        folds::fold_band::<R>(&mut self.0[slot..], rows.map(cast_slice));
    }

    fn add_products(&mut self, slot: usize, [left, right]: [&[u8]; 2]) -> bool {
        let total = R::fold_products(cast_slice(left), cast_slice(right));
        total.map(|total| self.0[slot] = R::combine(self.0[slot], total)).is_some()
    }

    fn add_pieces(&mut self, slot: usize, _position: usize, feed: Feed) {
        let mut run = Run::<R>::new();
        feed(&mut run);
        self.0[slot] = R::combine(self.0[slot], run.total());
    }

    fn merge(&mut self, later: Box<dyn Accumulator>) {
        for (state, &later) in self.0.iter_mut().zip(&same_kind::<Self>(later).0) {
            *state = R::combine(*state, later);
        }
    }

    fn finish(&mut self, dtype: DType, out: &mut [u8]) {
        R::State::write(&mut self.0, dtype, out);
    }
}

/// Quicker than `smallvec!`, which pushes its values one by one.
#[inline]
pub(super) fn filled<T: Copy>(value: T, len: usize) -> SmallVec<[T; 4]> {
    if len <= 4 { SmallVec::from_buf_and_len([value; 4], len) } else { SmallVec::from_vec(vec![value; len]) }
}

pub(super) fn same_kind<A: Accumulator>(accumulator: Box<dyn Accumulator>) -> Box<A> {
    (accumulator as Box<dyn Any>).downcast().expect("one reduction has one kind of accumulator")
}
