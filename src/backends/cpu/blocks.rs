//! Feeding the values of one tile to a reduction, in the way that fills vectors best.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Register;
use crate::kernels::{self, Accumulator, BAND, FoldShape, Portion};
use crate::memory::{Lookahead, prefetch};
use crate::tuning::{BAND_PIECE_BYTES, LANES_TRANSPOSED, SHORT_AXIS};
use crate::types::with_word;

/// Whether a block's vectors are better laid along its lanes than across them.
#[inline]
pub fn runs_along_lanes(block: FoldShape) -> bool {
    match block.inner {
        1 => block.reduced >= SHORT_AXIS || block.outer < SHORT_AXIS / 2,
        _ => block.has_few_columns(),
    }
}

#[inline]
pub fn add(totals: &mut dyn Accumulator, portion: Portion, spare: &mut Register) {
    let block = portion.block;
    match (block.inner, runs_along_lanes(block)) {
        (1, false) => add_short_lanes(totals, portion, spare),
        (2.., true) if totals.keeps_order() => add_few_columns(totals, portion, spare),
        _ => totals.add(0, portion),
    }
}

fn add_short_lanes(totals: &mut dyn Accumulator, portion: Portion, spare: &mut Register) {
    let Portion { values, block, position, lookahead } = portion;
    let lane_bytes = values.len() / block.outer;
    for (index, lanes) in values.chunks(LANES_TRANSPOSED * lane_bytes).enumerate() {
        let transposed = transpose(lanes, block.reduced, lane_bytes / block.reduced, lookahead, spare);
        let (slot, row_bytes) = (index * LANES_TRANSPOSED, transposed.len() / block.reduced);
        // A search may see its last row again, since a tie goes to the first.
        let banded = if totals.keeps_order() { block.reduced } else { block.reduced / BAND * BAND };
        let row = |index: usize| &transposed[index.min(block.reduced - 1) * row_bytes..][..row_bytes];
        for first in (0..banded).step_by(BAND) {
            totals.add_band(slot, std::array::from_fn(|offset| row(first + offset)), position + first);
        }
        if banded < block.reduced {
            let rest =
                FoldShape { outer: 1, reduced: block.reduced - banded, inner: lanes.len() / lane_bytes };
            totals.add(slot, Portion::at_hand(&transposed[banded * row_bytes..], rest, position + banded));
        }
    }
}

fn add_few_columns(totals: &mut dyn Accumulator, portion: Portion, spare: &mut Register) {
    let Portion { values, block: FoldShape { outer, reduced, inner }, position, lookahead } = portion;
    for (index, matrix) in values.chunks_exact(values.len() / outer).enumerate() {
        let transposed = transpose(matrix, inner, matrix.len() / (reduced * inner), lookahead, spare);
        let lanes = FoldShape { outer: inner, reduced, inner: 1 };
        totals.add(index * inner, Portion::at_hand(transposed, lanes, position));
    }
}

fn transpose<'a>(
    matrix: &[u8],
    columns: usize,
    item: usize,
    lookahead: Lookahead,
    spare: &'a mut Register,
) -> &'a [u8] {
    let out = spare.bytes_mut(matrix.len());
    with_word!(item, T => kernels::transpose::<T>(cast_slice(matrix), columns, columns, cast_slice_mut(out), lookahead));
    out
}

/// Folds in consecutive rows of all the results, of `item` bytes an element. The processor cannot guess
/// where the next rows start, so they are asked for on the way.
pub fn add_band(totals: &mut dyn Accumulator, rows: [&[u8]; BAND], item: usize, position: usize) {
    let pitch = rows[1].as_ptr().addr().wrapping_sub(rows[0].as_ptr().addr());
    for start in (0..rows[0].len()).step_by(BAND_PIECE_BYTES) {
        let pieces = rows.map(|row| &row[start..row.len().min(start + BAND_PIECE_BYTES)]);
        for piece in pieces {
            prefetch(piece.as_ptr().wrapping_add(pitch.wrapping_mul(BAND)), piece.len());
        }
        totals.add_band(start / item, pieces, position);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::Fold;
    use crate::types::DType;

    fn folded(fold: Fold, values: &[f64], block: FoldShape, lookahead: Lookahead) -> Vec<f64> {
        let mut results = vec![0.0; block.outer * block.inner];
        let mut totals = fold.for_type(DType::DFloat).unwrap()(results.len(), 0);
        let portion = Portion { values: cast_slice(values), block, position: 0, lookahead };
        add(&mut *totals, portion, &mut Register::default());
        totals.finish(DType::DFloat, cast_slice_mut(&mut results));
        results
    }

    #[test]
    fn looking_ahead_changes_no_bit() {
        let (greatest, nan_wins) = (true, false);
        let folds = [Fold::Sum, Fold::Extreme { greatest, nan_wins }, Fold::Position { greatest, nan_wins }];
        for [outer, reduced, inner] in
            [[1, 8191, 1], [7, 1001, 1], [900, 3, 1], [2, 999, 3], [1, 1001, 8], [3, 9, 99]]
        {
            let block = FoldShape { outer, reduced, inner };
            let values: Vec<_> = (0..outer * reduced * inner).map(|index| (index as f64).tan()).collect();
            for fold in folds {
                let straight = folded(fold, &values, block, Lookahead::Straight);
                assert_eq!(
                    straight,
                    folded(fold, &values, block, Lookahead::AcrossPages),
                    "{fold:?} {block:?}"
                );
            }
        }
    }
}
