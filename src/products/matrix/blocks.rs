//! How a product is cut into tasks. Costs are in additions of one element.

use super::Factor;
use super::views::Outline;
use crate::tuning::MOST_UNDIVIDED_WORK;

/// The work to aim at in each task, out of `work` in all. Every cut has its price, so there are only a
/// dozen tasks until they get long: about a millisecond with wide vectors, and some tens without.
pub fn task_work(work: usize) -> usize {
    (work / 12).clamp(MOST_UNDIVIDED_WORK * 2 / 3, 5 << 20)
}

/// The product of a `rows` by `depth` matrix and a `depth` by `columns` one.
#[derive(Clone, Copy)]
pub struct ProductShape {
    pub rows: usize,
    pub columns: usize,
    pub depth: usize,
}

impl ProductShape {
    /// Saturates, since a broadcast factor can have any depth.
    #[inline]
    pub fn cost<T: Factor>(self) -> usize {
        const SET_UP: usize = 64;
        let outputs = self.rows * self.columns;
        let terms = outputs.saturating_mul(self.depth) / T::TERMS_PER_ADDITION;
        let inputs = (self.rows + self.columns).saturating_mul(self.depth);
        terms.saturating_add(inputs).saturating_add(outputs + SET_UP)
    }

    /// Halves this product of `a` and `b` until it costs at most `limit`.
    pub fn divide<T: Factor>(mut self, limit: usize, a: Outline, b: Outline) -> Self {
        while self.cost::<T>() > limit
            && let Some(half) = self.cheapest_half(a.has_contiguous_rows(), b.has_contiguous_rows())
        {
            self = half;
        }
        self
    }

    /// A cut makes both halves pass over the one matrix that it leaves whole, and may break the
    /// contiguous runs of the other two.
    fn cheapest_half(self, a_by_rows: bool, b_by_rows: bool) -> Option<Self> {
        /// What starting one more run costs, in elements read.
        const RUN: f64 = 64.0;
        let [rows, columns, depth] = [self.rows, self.columns, self.depth].map(|len| len as f64);

        // Packing a factor that lies by columns means transposing it, which is dearer for `b`.
        let (a_pass, a_row_cut, a_depth_cut) =
            if a_by_rows { (1.0, 0.0, rows * RUN) } else { (2.0, depth * RUN, 0.0) };
        let (b_pass, b_column_cut, b_depth_cut) =
            if b_by_rows { (2.0, depth * RUN, 0.0) } else { (8.0, 0.0, columns * RUN) };
        let out_pass = 8.0;

        // The kernels work on 6 rows and up to 64 columns at a time.
        let half = |len: usize, unit: usize| (len > unit).then(|| len.div_ceil(2).next_multiple_of(unit));
        let cuts = [
            half(self.rows, 6).map(|rows| (Self { rows, ..self }, b_pass * depth * columns + a_row_cut)),
            half(self.columns, 64)
                .map(|columns| (Self { columns, ..self }, (a_pass * depth + RUN) * rows + b_column_cut)),
            half(self.depth, 64)
                .map(|depth| (Self { depth, ..self }, out_pass * rows * columns + a_depth_cut + b_depth_cut)),
        ];
        cuts.into_iter().flatten().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(half, _)| half)
    }
}
