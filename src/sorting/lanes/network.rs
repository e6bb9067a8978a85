//! A bitonic sorting network over a few vector registers.
//!
//! The registers are the rows of a table that is sorted in column-major order. Most comparisons are
//! then between whole rows and need no shuffle; one transposition at the end restores memory order.

use fearless_simd::prelude::*;

use super::keys::Key;

pub const MAX_ROWS: usize = 16;

/// Sorts up to four keys, which is quicker than filling a register.
#[inline]
pub fn sort_few<K: Key>(keys: &mut [K]) {
    let order = |a: &mut K, b: &mut K| (*a, *b) = ((*a).min(*b), (*a).max(*b));
    match keys {
        [a, b] => order(a, b),
        [a, b, c] => {
            order(a, c);
            order(a, b);
            order(b, c);
        }
        [a, b, c, d] => {
            order(a, b);
            order(c, d);
            order(a, c);
            order(b, d);
            order(b, c);
        }
        _ => debug_assert!(keys.len() < 2),
    }
}

/// Sorts as many keys as fit in `MAX_ROWS` vectors.
pub fn sort<S: Simd, K: Key>(simd: S, keys: &mut [K]) {
    simd.vectorize(
        #[inline(always)]
        || match keys.len().div_ceil(K::Vector::<S>::LEN) {
            ..=2 => sort_padded::<S, K, 2>(simd, keys),
            3..=4 => sort_padded::<S, K, 4>(simd, keys),
            5..=8 => sort_padded::<S, K, 8>(simd, keys),
            _ => sort_padded::<S, K, MAX_ROWS>(simd, keys),
        },
    );
}

#[inline(always)]
fn sort_padded<S: Simd, K: Key, const ROWS: usize>(simd: S, keys: &mut [K]) {
    let padding = K::Vector::splat(simd, K::MAX);
    let mut rows = [padding; ROWS];
    for (row, keys) in rows.iter_mut().zip(keys.chunks(K::Vector::<S>::LEN)) {
        copy(keys, row.as_mut_slice());
    }
    sort_table(&mut rows);
    for (row, keys) in rows.iter().zip(keys.chunks_mut(K::Vector::<S>::LEN)) {
        copy(row.as_slice(), keys);
    }
}

/// Copies as much as fits. The usual case is kept apart so that it compiles to one move.
#[inline(always)]
fn copy<K: Key>(from: &[K], to: &mut [K]) {
    if from.len() == to.len() {
        to.copy_from_slice(from);
    } else {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
    }
}

#[inline(always)]
fn sort_table<S: Simd, V: SimdBase<S>, const ROWS: usize>(rows: &mut [V; ROWS]) {
    merge_within_columns::<S, V, ROWS, 2>(rows);
    merge_within_columns::<S, V, ROWS, 4>(rows);
    merge_within_columns::<S, V, ROWS, 8>(rows);
    merge_within_columns::<S, V, ROWS, 16>(rows);
    for stage in 0..V::LEN.ilog2() {
        merge_columns(rows, 1 << stage);
    }
    for _ in 0..ROWS.ilog2() {
        let before = *rows;
        for upper in 0..ROWS / 2 {
            (rows[2 * upper], rows[2 * upper + 1]) = before[upper].interleave(before[upper + ROWS / 2]);
        }
    }
}

/// Merges pairs of sorted runs in each column into runs of `RUN` keys.
#[inline(always)]
fn merge_within_columns<S: Simd, V: SimdBase<S>, const ROWS: usize, const RUN: usize>(rows: &mut [V; ROWS]) {
    if RUN <= ROWS {
        order_rows(rows, RUN - 1);
        settle_rows(rows, RUN / 2);
    }
}

/// Merges pairs of sorted runs that are each `run` columns wide.
#[inline(always)]
fn merge_columns<S: Simd, V: SimdBase<S>, const ROWS: usize>(rows: &mut [V; ROWS], run: usize) {
    let simd = rows[0].token();
    let mirror = Pairing::<S, V>::new(simd, 2 * run - 1);
    for top in 0..ROWS / 2 {
        let bottom = ROWS - 1 - top;
        let partners = mirror.partners(rows[bottom]);
        let (low, high) = (rows[top].min(partners), rows[top].max(partners));
        rows[top] = mirror.is_second.select(high, low);
        rows[bottom] = mirror.partners(mirror.is_second.select(low, high));
    }
    for stage in (0..run.ilog2()).rev() {
        let pairing = Pairing::<S, V>::new(simd, 1 << stage);
        for row in rows.iter_mut() {
            let partners = pairing.partners(*row);
            *row = pairing.is_second.select(row.max(partners), row.min(partners));
        }
    }
    settle_rows(rows, ROWS);
}

/// Sorts every bitonic run of `run` keys in each column.
#[inline(always)]
fn settle_rows<S: Simd, V: SimdBase<S>, const ROWS: usize>(rows: &mut [V; ROWS], run: usize) {
    // Written out, because the rows stay in registers only if every index is a constant.
    if run > 8 {
        order_rows(rows, 8);
    }
    if run > 4 {
        order_rows(rows, 4);
    }
    if run > 2 {
        order_rows(rows, 2);
    }
    if run > 1 {
        order_rows(rows, 1);
    }
}

/// Orders each pair of rows whose numbers differ in the bits of `flip`.
#[inline(always)]
fn order_rows<S: Simd, V: SimdBase<S>, const ROWS: usize>(rows: &mut [V; ROWS], flip: usize) {
    for first in 0..ROWS {
        let second = first ^ flip;
        if first < second {
            (rows[first], rows[second]) = (rows[first].min(rows[second]), rows[first].max(rows[second]));
        }
    }
}

/// Pairs the columns whose numbers differ in the bits of `flip`.
struct Pairing<S: Simd, V: SimdBase<S>> {
    partner_bytes: V::ByteVector,
    is_second: V::Mask,
}

impl<S: Simd, V: SimdBase<S>> Pairing<S, V> {
    #[inline(always)]
    fn new(simd: S, flip: usize) -> Self {
        // Entry `n` has a one in every place whose number has bit `n` set.
        const PLACES_WITH_BIT: [u64; 6] = [
            0xAAAA_AAAA_AAAA_AAAA,
            0xCCCC_CCCC_CCCC_CCCC,
            0xF0F0_F0F0_F0F0_F0F0,
            0xFF00_FF00_FF00_FF00,
            0xFFFF_0000_FFFF_0000,
            0xFFFF_FFFF_0000_0000,
        ];
        let byte_flip = flip * size_of::<V::Element>();
        Self {
            partner_bytes: V::ByteVector::from_fn(simd, |byte| byte as u8 ^ byte_flip as u8),
            is_second: V::Mask::from_bitmask(simd, PLACES_WITH_BIT[flip.ilog2() as usize]),
        }
    }

    #[inline(always)]
    fn partners(&self, row: V) -> V {
        row.swizzle_dyn(self.partner_bytes)
    }
}
