//! How reductions and scans cut up their input. Nothing here depends on the number of threads, on the
//! instruction set or on how the input is computed, so neither do the results.

use std::ops::Range;

use super::{Grid, Tile};
use crate::kernels::FoldShape;
use crate::layout::{AxisSet, Layout, Shape};
use crate::plan::Lanes;
use crate::tuning::{
    CHUNKS_PER_JOB, LONG_TILE, MOST_CHUNK_BYTES, MOST_COLUMNS_OF_LONG_TILE, SMALLEST_GOOD_TILE, TILE,
    WORK_PER_TASK,
};

/// A tile is a [`FoldShape`] over the innermost axes. Tiles along the kept axes are *groups* of lanes; each
/// group's tiles along the reduced axes are cut into *chunks*, which threads take one at a time.
pub(super) struct Partition {
    /// The axes that are walked, outermost first.
    pub order: Shape,
    pub shape: Shape,
    reduced: AxisSet,
    /// The first axes of a block's `reduced` and `inner` parts.
    bounds: [usize; 2],
    grid: Grid,
    pub groups: usize,
    pub chunks: usize,
    tiles_in_group: usize,
    tiles_in_chunk: usize,
}

impl Partition {
    /// For values of `item` bytes.
    pub fn new(shape: &[usize], lanes: &Lanes, item: usize) -> Self {
        let is_reduced = |axis: &usize| lanes.axes.contains(*axis);
        let mut order: Shape = lanes.order.iter().copied().filter(|&axis| shape[axis] > 1).collect();
        let mut starts = block_starts(&order, is_reduced);
        if starts[0] > 0
            && order[starts[0]..].iter().map(|&axis| shape[axis]).product::<usize>() < SMALLEST_GOOD_TILE
        {
            order[..starts[2]].sort_by_key(is_reduced);
            starts = block_starts(&order, is_reduced);
        }

        let shape: Shape = order.iter().map(|&axis| shape[axis]).collect();
        let walked = (0..order.len()).filter(|&position| is_reduced(&order[position]));
        let reduced = walked.fold(AxisSet::NONE, AxisSet::with);
        let columns = shape[starts[2]..].iter().product();
        let grid = Grid::new(&shape, starts[0], tile_size(item, columns));
        let groups = grid.count((0..shape.len()).filter(|&axis| !reduced.contains(axis)));
        let tiles_in_group = grid.count((0..shape.len()).filter(|&axis| reduced.contains(axis)));
        let bounds = [starts[1], starts[2]];
        let mut partition = Self {
            order,
            shape,
            reduced,
            bounds,
            grid,
            groups,
            chunks: 1,
            tiles_in_group,
            tiles_in_chunk: 1,
        };
        if tiles_in_group > 1 {
            partition.cut_chunks(item);
        }
        partition
    }

    /// A chunk must hold enough work for a task, and far more values than partial results to merge.
    fn cut_chunks(&mut self, item: usize) {
        let block = self.full_block();
        let size = block.outer * block.reduced * block.inner;
        let for_work = WORK_PER_TASK / size;
        let for_merging = 128 / block.reduced;
        let for_sharing = self.groups.saturating_mul(self.tiles_in_group) / CHUNKS_PER_JOB;
        // A narrow result may come from wider terms.
        let most = MOST_CHUNK_BYTES / item.max(4) / size.max(TILE);
        let wanted = for_work.max(for_merging).max(for_sharing).clamp(1, most);
        self.chunks = self.tiles_in_group.div_ceil(wanted);
        self.tiles_in_chunk = self.tiles_in_group.div_ceil(self.chunks);
        self.chunks = self.tiles_in_group.div_ceil(self.tiles_in_chunk);
    }

    /// How many whole groups make a task, when they are not cut into chunks.
    pub fn groups_per_task(&self) -> usize {
        (WORK_PER_TASK / (self.tiles_in_group * self.grid.steps().iter().product::<usize>())).max(1)
    }

    pub fn tiles_of(&self, chunk: usize) -> Range<usize> {
        chunk * self.tiles_in_chunk..self.tiles_in_group.min((chunk + 1) * self.tiles_in_chunk)
    }

    fn axes(&self, reduced: bool) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.shape.len()).filter(move |&axis| self.reduced.contains(axis) == reduced)
    }

    /// Whether taking each group's tiles in turn takes them all in row-major order.
    pub fn is_in_order(&self) -> bool {
        let is_cut = |&axis: &usize| self.grid.steps()[axis] < self.shape[axis];
        (0..self.shape.len()).filter(is_cut).map(|axis| self.reduced.contains(axis)).is_sorted()
    }

    pub fn move_to_group(&self, tile: &mut Tile, group: usize) {
        self.grid.place(tile, self.axes(false), group);
    }

    /// Moves to the `index`th tile of the same group, and gives its first position within the lanes.
    #[inline]
    pub fn move_along(&self, tile: &mut Tile, index: usize) -> usize {
        self.grid.place(tile, self.axes(true), index);
        self.axes(true).fold(0, |position, axis| position * self.shape[axis] + tile.origin[axis])
    }

    /// Makes `lane`, a copy of a tile whose innermost axes are reduced, the part that result `slot` folds.
    #[inline]
    pub fn narrow_to_lane(&self, lane: &mut Tile, tile: &Tile, mut slot: usize) {
        for axis in (0..self.bounds[0]).rev().filter(|&axis| tile.extent[axis] > 1) {
            (lane.origin[axis], lane.extent[axis]) = (tile.origin[axis] + slot % tile.extent[axis], 1);
            slot /= tile.extent[axis];
        }
    }

    /// Shrinks a tile to one element of each of its lanes.
    pub fn collapse(&self, tile: &mut Tile) {
        self.axes(true).for_each(|axis| (tile.origin[axis], tile.extent[axis]) = (0, 1));
    }

    pub fn full_block(&self) -> FoldShape {
        self.block(self.grid.steps())
    }

    #[inline]
    pub fn block(&self, extent: &[usize]) -> FoldShape {
        let [reduced, inner] = self.bounds;
        let size = |part: &[usize]| part.iter().product();
        FoldShape {
            outer: size(&extent[..reduced]),
            reduced: size(&extent[reduced..inner]),
            inner: size(&extent[inner..]),
        }
    }
}

/// Long tiles cost less to find, but a tile's results must stay in the first-level cache.
fn tile_size(item: usize, columns: usize) -> usize {
    let narrowness = (8 / item).clamp(1, 4);
    if columns <= MOST_COLUMNS_OF_LONG_TILE { LONG_TILE * narrowness.min(2) } else { TILE * narrowness }
}

/// The block that a row-major input is, if it would be a single tile whatever its type.
#[inline]
pub fn single_fold_shape(layout: &Layout, axes: AxisSet) -> Option<FoldShape> {
    let mut block = FoldShape { outer: 1, reduced: 1, inner: 1 };
    for (axis, &len) in layout.shape().iter().enumerate().rev().filter(|&(_, &len)| len > 1) {
        match axes.contains(axis) {
            true if block.outer > 1 => return None,
            true => block.reduced *= len,
            false if block.reduced > 1 => block.outer *= len,
            false => block.inner *= len,
        }
    }
    (1..=tile_size(size_of::<f64>(), block.inner)).contains(&layout.size()).then_some(block)
}

/// Where the last kept, reduced and kept runs of axes start. Any of them may be empty.
fn block_starts(order: &[usize], is_reduced: impl Fn(&usize) -> bool) -> [usize; 3] {
    let start_of_run = |end: usize, reduced: bool| {
        order[..end].iter().rposition(|axis| is_reduced(axis) != reduced).map_or(0, |before| before + 1)
    };
    let inner = start_of_run(order.len(), false);
    let reduced = start_of_run(inner, true);
    [start_of_run(reduced, false), reduced, inner]
}
