//! A sorting network over a few vector registers.
//!
//! The registers are the rows of a table that is sorted in column-major order. Most comparisons are
//! then between whole rows and need no shuffle; one transposition at the end restores memory order.
//!
//! Stages are written out, because the rows stay in registers only if every index is a constant.

use std::marker::PhantomData;

use super::{Key, KeyRegisters};

/// The form in which keys are compared.
pub(super) trait Order<K: Key, R: KeyRegisters<K>>: Copy {
    /// No key is higher.
    fn highest(self) -> K;

    fn encode(self, registers: R, keys: R::Vector) -> R::Vector;

    fn decode(self, registers: R, row: R::Vector) -> R::Vector;

    fn order(registers: R, a: R::Vector, b: R::Vector) -> [R::Vector; 2];
}

#[derive(Clone, Copy)]
pub struct AsIntegers;

impl<K: Key, R: KeyRegisters<K>> Order<K, R> for AsIntegers {
    #[inline(always)]
    fn highest(self) -> K {
        K::MAX
    }

    #[inline(always)]
    fn encode(self, _: R, keys: R::Vector) -> R::Vector {
        keys
    }

    #[inline(always)]
    fn decode(self, _: R, row: R::Vector) -> R::Vector {
        row
    }

    #[inline(always)]
    fn order(registers: R, a: R::Vector, b: R::Vector) -> [R::Vector; 2] {
        registers.order(a, b)
    }
}

/// Sorts as many keys as fit in the most rows.
#[inline(always)]
pub(super) fn sort<K: Key, R: KeyRegisters<K>, O: Order<K, R>>(registers: R, keys: &mut [K], order: O) {
    match keys.len().div_ceil(R::LEN) {
        ..=2 => sort_padded::<K, R, O, 2>(registers, keys, order),
        3..=4 => sort_padded::<K, R, O, 4>(registers, keys, order),
        5..=8 => sort_padded::<K, R, O, 8>(registers, keys, order),
        17.. if const { R::MOST_ROWS > 16 } => sort_padded::<K, R, O, 32>(registers, keys, order),
        _ => sort_padded::<K, R, O, 16>(registers, keys, order),
    }
}

#[inline(always)]
fn sort_padded<K: Key, R: KeyRegisters<K>, O: Order<K, R>, const ROWS: usize>(
    registers: R,
    keys: &mut [K],
    order: O,
) {
    registers.run(
        #[inline(always)]
        move || {
            let (whole, rest) = keys.split_at_mut(keys.len() / R::LEN * R::LEN);
            let last = whole.len() / R::LEN;
            let padding = registers.splat(order.highest());
            let mut rows = [order.encode(registers, padding); ROWS];
            if let Some(row) = rows.get_mut(last) {
                *row = order.encode(registers, registers.load_padded(rest, padding));
            }
            for (row, keys) in rows.iter_mut().zip(whole.chunks_exact(R::LEN)) {
                *row = order.encode(registers, registers.load(keys));
            }

            let rows = Table::<K, R, O, ROWS> { registers, rows, order: PhantomData }.sorted();

            for (&row, keys) in rows.iter().zip(whole.chunks_exact_mut(R::LEN)) {
                registers.store(order.decode(registers, row), keys);
            }
            if let Some(&row) = rows.get(last) {
                registers.store_part(order.decode(registers, row), rest);
            }
        },
    );
}

struct Table<K: Key, R: KeyRegisters<K>, O, const ROWS: usize> {
    registers: R,
    rows: [R::Vector; ROWS],
    order: PhantomData<O>,
}

impl<K: Key, R: KeyRegisters<K>, O: Order<K, R>, const ROWS: usize> Table<K, R, O, ROWS> {
    #[inline(always)]
    fn sorted(mut self) -> [R::Vector; ROWS] {
        self.merge_within_columns::<1>();
        self.merge_within_columns::<2>();
        self.merge_within_columns::<4>();
        self.merge_within_columns::<8>();
        self.merge_within_columns::<16>();

        self.merge_columns::<1>();
        self.merge_columns::<2>();
        self.merge_columns::<4>();
        self.merge_columns::<8>();
        self.merge_columns::<16>();
        self.merge_columns::<32>();

        self.interleave_rows::<1>();
        self.interleave_rows::<2>();
        self.interleave_rows::<4>();
        self.interleave_rows::<8>();
        self.interleave_rows::<16>();
        self.rows
    }

    /// Batcher's odd-even merge of each two sorted runs of `RUN` keys in a column.
    #[inline(always)]
    fn merge_within_columns<const RUN: usize>(&mut self) {
        if const { RUN < ROWS } {
            self.order_rows::<RUN>();
            self.order_inner_rows::<RUN, 8>();
            self.order_inner_rows::<RUN, 4>();
            self.order_inner_rows::<RUN, 2>();
            self.order_inner_rows::<RUN, 1>();
        }
    }

    /// The bitonic merge of each two sorted runs that are `RUN` columns wide.
    #[inline(always)]
    fn merge_columns<const RUN: usize>(&mut self) {
        if const { RUN < R::LEN } {
            self.order_mirrored::<RUN>();
            self.order_columns::<RUN, 16>();
            self.order_columns::<RUN, 8>();
            self.order_columns::<RUN, 4>();
            self.order_columns::<RUN, 2>();
            self.order_columns::<RUN, 1>();
            self.order_rows::<16>();
            self.order_rows::<8>();
            self.order_rows::<4>();
            self.order_rows::<2>();
            self.order_rows::<1>();
        }
    }

    /// Orders each pair of rows whose numbers differ in `BIT`.
    #[inline(always)]
    fn order_rows<const BIT: usize>(&mut self) {
        if const { BIT < ROWS } {
            for pair in 0..ROWS / 2 {
                self.order_pair(Self::nth_without(BIT, pair), BIT);
            }
        }
    }

    /// Within each two runs, orders the rows that have `BIT` with those that are as many rows further on.
    #[inline(always)]
    fn order_inner_rows<const RUN: usize, const BIT: usize>(&mut self) {
        if const { BIT < RUN } {
            for index in 0..ROWS / (2 * RUN) * (RUN - BIT) {
                let (runs, pair) = (index / (RUN - BIT), index % (RUN - BIT));
                self.order_pair(runs * 2 * RUN + Self::nth_without(BIT, pair) + BIT, BIT);
            }
        }
    }

    /// The `nth` number that lacks `bit`.
    #[inline(always)]
    fn nth_without(bit: usize, nth: usize) -> usize {
        nth / bit * 2 * bit + nth % bit
    }

    #[inline(always)]
    fn order_pair(&mut self, first: usize, distance: usize) {
        let second = first + distance;
        [self.rows[first], self.rows[second]] = O::order(self.registers, self.rows[first], self.rows[second]);
    }

    /// Orders each key of a run with the one that is as far from the end of the next run.
    #[inline(always)]
    fn order_mirrored<const RUN: usize>(&mut self) {
        let Self { registers, rows, .. } = self;
        for top in 0..ROWS / 2 {
            let bottom = ROWS - 1 - top;
            let [low, high] = O::order(*registers, rows[top], registers.partners(rows[bottom], 2 * RUN - 1));
            rows[top] = registers.blend(low, high, RUN);
            rows[bottom] = registers.partners(registers.blend(high, low, RUN), 2 * RUN - 1);
        }
    }

    /// Within each run, orders each pair of columns whose numbers differ in `BIT`.
    #[inline(always)]
    fn order_columns<const RUN: usize, const BIT: usize>(&mut self) {
        if const { BIT < RUN } {
            for row in &mut self.rows {
                let [low, high] = O::order(self.registers, *row, self.registers.partners(*row, BIT));
                *row = self.registers.blend(low, high, BIT);
            }
        }
    }

    /// Done once for each `BIT` of a row's number, this turns column-major order into row-major.
    #[inline(always)]
    fn interleave_rows<const BIT: usize>(&mut self) {
        if const { BIT < ROWS } {
            let before = self.rows;
            for upper in 0..ROWS / 2 {
                [self.rows[2 * upper], self.rows[2 * upper + 1]] =
                    self.registers.interleave(before[upper], before[upper + ROWS / 2]);
            }
        }
    }
}
