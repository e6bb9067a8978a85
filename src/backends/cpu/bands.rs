//! Several plans over the same rows, run one after another on each band of them.

use std::sync::{Arc, Mutex};

use super::walked::Part;
use super::{Compiled, Grid, Tile, compiled, run_part};
use crate::error::Result;
use crate::layout::Shape;
use crate::plan::{Bindings, Lanes, Plan, Sink};
use crate::tuning::{BAND_BYTES, LONG_TILE, SHORT_AXIS};
use crate::{lock, threads};

/// Whether a plan gives the same bits a band at a time, with rows counted by `axes` leading axes. A row that is
/// neither short nor longer than a tile is folded in the same way whatever rows lie around it.
pub fn runs_in_bands(plan: &Plan, shape: &[usize], lanes: &Lanes, axes: usize) -> bool {
    let row: usize = shape[axes..].iter().product();
    let folds_rows = || {
        (0..shape.len()).all(|axis| lanes.axes.contains(axis) == (axis >= axes))
            && lanes.order.iter().filter(|&&axis| shape[axis] > 1).is_sorted()
    };
    (1..=LONG_TILE).contains(&row)
        && plan.outputs.iter().all(|output| match output.sink {
            Sink::Store => true,
            Sink::Reduce(..) => row >= SHORT_AXIS && folds_rows(),
            Sink::Scan(_) => false,
        })
}

pub struct Bands {
    /// Over the axes that count the rows.
    grid: Grid,
    plans: Vec<Arc<Vec<Compiled>>>,
    work: usize,
}

impl Bands {
    /// For plans that each [run in bands](runs_in_bands) at their shape, and read no positions.
    pub fn new<'a>(axes: usize, passes: impl Iterator<Item = (&'a Plan, &'a [usize])>) -> Result<Self> {
        let (mut plans, mut rows, mut row_bytes, mut work) = (Vec::new(), &[][..], 1, 0usize);
        for (plan, shape) in passes {
            plans.push(compiled(plan)?);
            rows = &shape[..axes];
            row_bytes = row_bytes.max(shape[axes..].iter().product::<usize>() * plan.widest());
            work = work.saturating_add(shape.iter().product::<usize>().saturating_mul(plan.cost() + 1));
        }
        Ok(Self { grid: Grid::new(rows, 0, (BAND_BYTES / row_bytes).max(1)), plans, work })
    }

    fn axes(&self) -> usize {
        self.grid.steps().len()
    }

    fn count(&self) -> usize {
        self.grid.count(0..self.axes())
    }

    /// How many threads can take part.
    pub fn threads(&self) -> usize {
        threads::count().min(self.count())
    }

    /// The shape of one band of values of the `whole` shape.
    pub fn shape_of_one(&self, whole: &[usize]) -> Shape {
        self.grid.steps().iter().chain(&whole[self.axes()..]).copied().collect()
    }

    /// There are bindings of all the plans for each thread. A view with the [shape of one](Self::shape_of_one)
    /// band holds whichever that thread is working on.
    pub fn run(&self, for_each_thread: Vec<Vec<Bindings>>) -> Result<()> {
        let for_each_thread: Vec<_> = for_each_thread.into_iter().map(Mutex::new).collect();
        let outcomes = Mutex::new(Ok(()));
        threads::for_each(self.count(), self.work, |band| {
            // Threads take their bands from far apart, so each tends to find the bindings that it had before.
            let (before, after) = for_each_thread.split_at(band * for_each_thread.len() / self.count());
            let idle = after.iter().chain(before).find_map(|bindings| bindings.try_lock().ok());
            if let Err(error) = self.run_band(band, &idle.unwrap_or_else(|| lock(&after[0]))) {
                *lock(&outcomes) = Err(error);
            }
        })?;
        std::mem::replace(&mut *lock(&outcomes), Ok(()))
    }

    fn run_band(&self, band: usize, bindings: &[Bindings]) -> Result<()> {
        self.plans.iter().zip(bindings).try_for_each(|(outputs, bindings)| {
            assert!(bindings.have_types_of(&outputs[0].plan));
            let mut tile = Tile::whole(&bindings.shape);
            self.grid.place(&mut tile, 0..self.axes(), band);
            run_part(outputs, bindings, Part::band(&bindings.shape, &tile))
        })
    }
}
