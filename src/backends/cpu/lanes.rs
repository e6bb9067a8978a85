//! Running a kernel that needs whole lanes, such as a Fourier transform, along any axis of any view.

use std::sync::Mutex;

use super::transfer::Region;
use super::walked::Part;
use super::{Grid, Register, Target, Tile};
use crate::error::Result;
use crate::layout::{AxisSet, Shape};
use crate::memory::Scratch;
use crate::tuning::{CROSSWISE_TILE_BYTES, LANE_TILE_BYTES};
use crate::view::View;
use crate::{lock, threads};

/// Some lanes as contiguous rows, and the place of their results.
pub struct LaneTile<'a> {
    /// The number of the first lane, counting in row-major order. The others follow it.
    pub first: usize,
    pub input: &'a [u8],
    pub output: &'a mut [u8],
    pub scratch: &'a mut [u8],
}

/// What a kernel needs for its lanes, each of which must be short enough for a task.
pub struct LaneKernel<'a> {
    /// Of one lane, in additions.
    pub cost: usize,
    pub scratch_bytes: usize,
    pub run: &'a (dyn Fn(LaneTile) + Sync),
}

/// Fills each lane along `axis` of `output` from that of `input`. The views are not empty and share no memory, and
/// their other axes have the same lengths.
pub fn map_lanes(input: &View, output: &View, axis: usize, kernel: LaneKernel) -> Result<()> {
    let order = AxisSet::only(axis).moved_last(input.layout().ndim());
    let across = AxisSet::only(axis).remove_from(input.layout().shape(), false);
    let [input_len, output_len] = [input, output].map(|view| view.layout().shape()[axis]);
    let [source, target] = [input, output].map(|view| Part::whole(view.layout().shape()).walk(view, &order));
    let are_rows = source.has_runs() && target.has_runs();
    let target = Target::new(target)?;

    let input_bytes = input_len * input.dtype().size();
    let lane_bytes = input_bytes.max(output_len * output.dtype().size());
    let tile_bytes = if are_rows { LANE_TILE_BYTES } else { CROSSWISE_TILE_BYTES };
    let grid = Grid::new(&across, 0, (tile_bytes / lane_bytes).max(1));
    let tiles = grid.count(0..across.len());
    let scratches = Scratches::new(tiles.min(threads::count()), kernel.scratch_bytes)?;

    let work = across.iter().product::<usize>().saturating_mul(kernel.cost);
    threads::for_each(tiles, work, |index| {
        let mut lanes = Tile::whole(&across);
        grid.place(&mut lanes, 0..across.len(), index);
        let first = lanes.origin.iter().zip(&across).fold(0, |first, (origin, len)| first * len + origin);

        let (region, mut gathered) = (Region::of(&source, &along(&lanes, input_len)), Register::default());
        let input = region.borrow().unwrap_or_else(|| {
            let rows = gathered.bytes_mut(lanes.size() * input_bytes);
            region.gather(rows);
            rows
        });
        target.write(&along(&lanes, output_len), &mut Register::default(), |output, _| {
            scratches.lend(|scratch| (kernel.run)(LaneTile { first, input, output, scratch }));
        });
    })
}

/// The tile with one more axis, taken whole.
fn along(lanes: &Tile, len: usize) -> Tile {
    let with = |outer: &Shape, last: usize| outer.iter().copied().chain([last]).collect();
    Tile { origin: with(&lanes.origin, 0), extent: with(&lanes.extent, len) }
}

/// Working memory for each thread of a job. It is allocated beforehand, where that can fail.
struct Scratches(Vec<Mutex<Scratch<u8>>>);

impl Scratches {
    fn new(count: usize, bytes: usize) -> Result<Self> {
        (0..count).map(|_| Scratch::new(bytes).map(Mutex::new)).collect::<Result<_>>().map(Self)
    }

    /// A task waits for its turn only if threads have been added since the job began.
    fn lend(&self, work: impl FnOnce(&mut [u8])) {
        let idle = self.0.iter().find_map(|scratch| scratch.try_lock().ok());
        work(&mut idle.unwrap_or_else(|| lock(&self.0[0])));
    }
}
