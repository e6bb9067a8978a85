//! The product of two dense matrices, at the entries of a sparse one.

use bytemuck::Zeroable;

use crate::array::Array;
use crate::error::Result;
use crate::memory::Scratch;
use crate::pattern::{Lines, runs};
use crate::sparse::number::{InNumbers, Number};
use crate::view::View;
use crate::{simd, threads};

pub(super) struct Sampled<'a> {
    pub lines: &'a Lines,
    /// The first has a row for each line, and the second one as long for each index.
    pub factors: [Array; 2],
}

impl InNumbers for Sampled<'_> {
    type Output = Result<Array>;

    fn run<T: Number>(self) -> Result<Array> {
        let (starts, indices, depth) =
            (self.lines.starts(), self.lines.indices(), self.factors[0].shape()[1]);
        let views = [self.factors[0].contiguous_view(T::DTYPE)?, self.factors[1].contiguous_view(T::DTYPE)?];
        let [of_lines, of_indices] = views.each_ref().map(View::as_slice::<T>);

        let mut sums = Scratch::<T::Sum>::new(indices.len())?;
        threads::for_each_chunk(&mut sums, 4 + depth / 2, |first, chunk| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (line, run) in runs(starts, first..first + chunk.len()) {
                        let (row, sums) =
                            (&of_lines[line * depth..][..depth], &mut chunk[run.start - first..]);
                        for (sum, &index) in sums.iter_mut().zip(&indices[run]) {
                            *sum = inner_product(row, &of_indices[index as usize * depth..][..depth]);
                        }
                    }
                },
            );
        })?;
        Array::from_elements(&[indices.len()], sums)
    }
}

#[inline(always)]
fn inner_product<T: Number>(left: &[T], right: &[T]) -> T::Sum {
    const LANES: usize = 4;
    let ((left_groups, left_rest), (right_groups, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [T::Sum::zeroed(); LANES];
    for (left, right) in left_groups.iter().zip(right_groups) {
        for lane in 0..LANES {
            sums[lane] = T::add_product(sums[lane], left[lane], right[lane]);
        }
    }
    let sum = sums[0].plus(sums[2]).plus(sums[1].plus(sums[3]));
    left_rest.iter().zip(right_rest).fold(sum, |sum, (&left, &right)| T::add_product(sum, left, right))
}
