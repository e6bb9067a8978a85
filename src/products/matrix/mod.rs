//! Batched matrix products over slices.
//!
//! A product is cut into [`blocks`] by its shape and strides alone, so the number of threads cannot
//! show in the result. For each block, [`kernels`] chooses between the `gemm` crate and our own loops, which
//! serve integers, most real products on x86-64, and the shapes that `gemm` is slow on.

mod blocks;
mod factor;
#[cfg(target_arch = "x86_64")]
mod floats;
pub mod halves;
mod kernels;
mod packing;
mod strips;
mod symmetric;
#[cfg(test)]
mod tests;
mod vectors;
mod views;

use self::blocks::ProductShape;
pub use self::factor::Factor;
use self::views::{Batch, Grid, Matrix, Outline, Tile};
use crate::error::Result;
use crate::memory::Scratch;
use crate::threads;
use crate::tuning::{ENOUGH_PRODUCT_TASKS, MOST_PARTIAL_PRODUCTS, MOST_UNDIVIDED_WORK};

/// A batch of equally shaped matrices within `data`. Strides count elements.
#[derive(Clone, Copy, Debug)]
pub struct Matrices<'a, T> {
    pub data: &'a [T],
    /// Where each matrix has its first row and column.
    pub starts: &'a [usize],
    pub rows: usize,
    pub columns: usize,
    pub row_stride: isize,
    pub column_stride: isize,
}

/// Multiplies each matrix of `a` by its partner in `b`, into the row-major `[batch, a.rows, b.columns]`.
pub fn multiply<T: Factor>(a: Matrices<T>, b: Matrices<T>, out: &mut [T]) -> Result<()> {
    let (batch, whole) =
        (a.starts.len(), ProductShape { rows: a.rows, columns: b.columns, depth: a.columns });
    assert!(b.starts.len() == batch && b.rows == whole.depth, "the factors fit each other");
    assert_eq!(out.len(), batch * whole.rows * whole.columns, "the output fits the product");
    if out.is_empty() || whole.depth == 0 {
        return threads::for_each_chunk(out, 1, |_, chunk| chunk.fill(T::zeroed()));
    }

    let is_symmetric = symmetric::is_worthwhile(&a, &b);
    let (a, b) = (Batch::new(a)?, Batch::new(b)?);
    if whole.cost::<T>().saturating_mul(batch) > MOST_UNDIVIDED_WORK {
        let blocks = Blocks::new::<T>(batch, a.matrix(0).outline(), b.matrix(0).outline());
        let multiply_block = |place: Place, tile: &mut Tile<T>, adding| {
            T::multiply(place.of_left(&a), place.of_right(&b), tile, adding);
        };
        if !is_symmetric {
            return blocks.multiply(out, &multiply_block);
        }
        blocks.multiply(out, &|place, tile, adding| {
            if let Some((place, mut tile)) = symmetric::upper_part(place, tile) {
                multiply_block(place, &mut tile, adding);
            }
        })?;
        return symmetric::mirror(out, whole.rows);
    }
    let mut rest = out;
    for index in 0..batch {
        let (out, later) = rest.split_at_mut(whole.rows * whole.columns);
        T::multiply(a.matrix(index), b.matrix(index), &mut Tile::new(out, whole.rows, whole.columns), false);
        rest = later;
    }
    Ok(())
}

/// A batch of products, cut into blocks.
struct Blocks {
    batch: usize,
    whole: ProductShape,
    block: ProductShape,
}

/// Where one block lies in its batch.
#[derive(Clone, Copy)]
struct Place {
    matrix: usize,
    row: usize,
    column: usize,
    step: usize,
    shape: ProductShape,
}

impl Place {
    fn of_left<'a, T: Copy>(self, a: &Batch<'a, T>) -> Matrix<'a, T> {
        a.matrix(self.matrix).block([self.row, self.step], [self.shape.rows, self.shape.depth])
    }

    fn of_right<'a, T: Copy>(self, b: &Batch<'a, T>) -> Matrix<'a, T> {
        b.matrix(self.matrix).block([self.step, self.column], [self.shape.depth, self.shape.columns])
    }
}

/// Stores the product of a block in its tile, or adds it if told to.
type MultiplyBlock<'a, T> = dyn Fn(Place, &mut Tile<T>, bool) + Sync + 'a;

impl Blocks {
    fn new<T: Factor>(batch: usize, a: Outline, b: Outline) -> Self {
        let whole = ProductShape { rows: a.rows, columns: b.columns, depth: a.columns };
        let work = whole.cost::<T>().saturating_mul(batch);
        let limit = if work > MOST_UNDIVIDED_WORK { blocks::task_work(work) } else { work };
        Self { batch, whole, block: whole.divide::<T>(limit, a, b) }
    }

    fn multiply<T: Factor>(&self, out: &mut [T], multiply_block: &MultiplyBlock<T>) -> Result<()> {
        let &Self { batch, whole, block } = self;
        let work = whole.cost::<T>().saturating_mul(batch);
        let grid = Grid {
            rows: whole.rows,
            columns: whole.columns,
            tile_rows: block.rows,
            tile_columns: block.columns,
            matrices_per_task: (blocks::task_work(work) / block.cost::<T>()).max(1),
        };

        // The inner dimension is cut into slabs, and those are dealt out to `copies` of the output. Each
        // round adds one slab to each copy.
        let slabs = whole.depth.div_ceil(block.depth);
        let copies =
            slabs.min(ENOUGH_PRODUCT_TASKS / grid.tasks(batch)).min(MOST_PARTIAL_PRODUCTS / out.len()).max(1);
        let rounds = slabs.div_ceil(copies);
        let accumulate = |sums: &mut [T]| {
            (0..rounds).try_for_each(|round| {
                grid.for_each_tile(sums, work / rounds, |matrix, [row, column], tile| {
                    let (copy, matrix) =
                        if copies == 1 { (0, matrix) } else { (matrix / batch, matrix % batch) };
                    let step = (round * copies + copy) * block.depth;
                    if step < whole.depth {
                        multiply_block(Place { matrix, row, column, step, shape: block }, tile, round > 0);
                    }
                })?;
                threads::checkpoint()
            })
        };
        if copies == 1 {
            return accumulate(out);
        }
        let mut partials = Scratch::new(copies * out.len())?;
        accumulate(&mut partials)?;
        add_up(&partials, out)
    }
}

/// Sums the copies of `out` that lie one after another in `partials`.
fn add_up<T: Factor>(partials: &[T], out: &mut [T]) -> Result<()> {
    let len = out.len();
    threads::for_each_chunk(out, partials.len() / len, |start, sums| {
        sums.fill(T::zeroed());
        for partial in partials.chunks(len) {
            sums.iter_mut().zip(&partial[start..]).for_each(|(sum, &term)| *sum = sum.plus(term));
        }
    })
}
