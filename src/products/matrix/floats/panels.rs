//! Products taken a panel of columns at a time. The sums for a few rows of a panel stay in registers, and each
//! gains its terms in order, so their bits do not depend on the shape of a panel.

use std::cell::RefCell;
use std::hint::black_box;

use super::arithmetic::Arithmetic;
use crate::memory::prefetch;
use crate::products::matrix::factor::Real;
use crate::products::matrix::packing::{aligned, copy_rows};
use crate::products::matrix::views::{Matrix, Tile};
use crate::tuning::{
    FAR_FACTOR_BYTES, NEAR_FACTOR_BYTES, PACKED_ROWS, PANELS_TO_PACK_FOR, ROWS_TO_PACK_FAR_FOR,
    ROWS_TO_PACK_FOR, SHALLOW_DEPTH, SHALLOW_ROWS,
};

thread_local! {
    /// For copies of parts of the two factors, about a megabyte at most.
    static LEFT_ROOM: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
    static RIGHT_ROOM: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The order of additions: terms are taken in runs, and within each in sequence.
#[derive(Clone, Copy)]
pub struct Summation {
    /// Whether a term is rounded only with its sum.
    pub fused: bool,
    pub run: usize,
    pub start: Start,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// Each run starts from zero, and is then added to the output.
    Afresh,
    /// Each run goes on from the output, and the first from zero.
    Carried,
    /// Like `Carried`, but a first term of negative zero is kept.
    FirstTerm,
}

/// One run of a summation.
#[derive(Clone, Copy)]
struct Run {
    summation: Summation,
    /// Whether the output holds earlier terms.
    adding: bool,
}

/// Stores `a * b` in `out`, or adds it if `adding`.
pub fn multiply<T: Real, R: Arithmetic<T>>(
    registers: R,
    summation: Summation,
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut Tile<T>,
    adding: bool,
) {
    let mut step = 0;
    while step < b.rows() {
        let run = Run { summation, adding: adding || step > 0 };
        let (a, b) =
            (a.block([0, step], [a.rows(), summation.run]), b.block([step, 0], [summation.run, b.columns()]));
        let panels = b.columns().div_ceil(R::PANEL_VECTORS * R::LEN);
        let is_far = span_of_rows(a.transposed()) > 2 * NEAR_FACTOR_BYTES;
        if !a.has_contiguous_rows() && a.rows() > 2 && panels >= if is_far { 2 } else { PANELS_TO_PACK_FOR } {
            LEFT_ROOM.with_borrow_mut(|room| by_packed_rows(registers, run, a, b, out, room));
        } else if panels > 1 && is_bound_by_output(a, b) {
            for first in (0..a.rows()).step_by(SHALLOW_ROWS) {
                let out = &mut out.block([first, 0], [SHALLOW_ROWS, b.columns()]);
                by_panels(registers, run, a.block([first, 0], [SHALLOW_ROWS, b.rows()]), b, out);
            }
        } else {
            by_panels(registers, run, a, b, out);
        }
        step += summation.run;
    }
}

#[inline(always)]
fn is_bound_by_output<T: Real>(a: Matrix<T>, b: Matrix<T>) -> bool {
    let is_large = a.rows() * b.columns() * size_of::<T>() > FAR_FACTOR_BYTES;
    is_large && b.rows() <= SHALLOW_DEPTH && b.has_contiguous_rows()
}

/// The bytes from a matrix's first row to past its last.
#[inline(always)]
fn span_of_rows<T: Real>(matrix: Matrix<T>) -> usize {
    matrix.outline().row_stride.unsigned_abs().saturating_mul(matrix.rows() * size_of::<T>())
}

#[inline(never)]
fn by_packed_rows<T: Real, R: Arithmetic<T>>(
    registers: R,
    run: Run,
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut Tile<T>,
    room: &mut Vec<u64>,
) {
    let rows = a.rows().div_ceil(a.rows().div_ceil(PACKED_ROWS)).next_multiple_of(6);
    for first in (0..a.rows()).step_by(rows) {
        let a = a.block([first, 0], [rows, a.columns()]);
        let packed = aligned(room, a.rows() * a.columns());
        copy_rows(a, packed);
        let a = Matrix::row_major(packed, [a.rows(), a.columns()], a.columns());
        by_panels(registers, run, a, b, &mut out.block([first, 0], [rows, b.columns()]));
    }
}

fn by_panels<T: Real, R: Arithmetic<T>>(
    registers: R,
    run: Run,
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut Tile<T>,
) {
    let width = R::PANEL_VECTORS * R::LEN;
    let is_worth_packing = match span_of_rows(b) {
        _ if b.outline().row_stride.unsigned_abs() <= width => false,
        ..=NEAR_FACTOR_BYTES => false,
        span if span <= FAR_FACTOR_BYTES => a.rows() >= ROWS_TO_PACK_FOR,
        _ => a.rows() >= ROWS_TO_PACK_FAR_FOR,
    };
    for column in (0..b.columns()).step_by(width) {
        let panel = b.block([0, column], [b.rows(), width]);
        let out = &mut out.block([0, column], [a.rows(), width]);
        // Places beyond the panel hold whatever follows it, and are dropped.
        let columns = panel.columns().next_multiple_of(R::LEN);
        match panel.widened(columns).filter(|_| !is_worth_packing) {
            Some(panel) => any_panel(registers, run, &a, &panel, out),
            None => RIGHT_ROOM.with_borrow_mut(|room| {
                let packed = aligned(room, panel.rows() * panel.columns() + R::LEN);
                registers.run(
                    #[inline(always)]
                    || copy_rows(panel, packed),
                );
                let panel = Matrix::row_major(packed, [panel.rows(), columns], panel.columns());
                any_panel(registers, run, &a, &panel, out);
            }),
        }
    }
}

#[inline(always)]
fn any_panel<T: Real, R: Arithmetic<T>>(
    registers: R,
    run: Run,
    a: &Matrix<T>,
    b: &Matrix<T>,
    out: &mut Tile<T>,
) {
    if run.summation.fused {
        panel_by_width::<T, R, true>(registers, run, a, b, out);
    } else {
        panel_by_width::<T, R, false>(registers, run, a, b, out);
    }
}

#[inline(never)]
fn panel_by_width<T: Real, R: Arithmetic<T>, const FUSED: bool>(
    registers: R,
    run: Run,
    a: &Matrix<T>,
    b: &Matrix<T>,
    out: &mut Tile<T>,
) {
    match b.columns() / R::LEN {
        1 => Panel::<T, R, FUSED, 1> { registers, run, a, b }.multiply::<8>(out),
        3 if const { R::PANEL_VECTORS > 2 } => {
            Panel::<T, R, FUSED, 3> { registers, run, a, b }.multiply::<6>(out)
        }
        4 if const { R::PANEL_VECTORS > 2 } => {
            Panel::<T, R, FUSED, 4> { registers, run, a, b }.multiply::<6>(out)
        }
        _ => Panel::<T, R, FUSED, 2> { registers, run, a, b }.multiply::<6>(out),
    }
}

/// The product of `a` and a `b` whose rows are so many `VECTORS`.
#[derive(Clone, Copy)]
struct Panel<'a, T, R, const FUSED: bool, const VECTORS: usize> {
    registers: R,
    run: Run,
    a: &'a Matrix<'a, T>,
    b: &'a Matrix<'a, T>,
}

impl<T: Real, R: Arithmetic<T>, const FUSED: bool, const VECTORS: usize> Panel<'_, T, R, FUSED, VECTORS> {
    #[inline(always)]
    fn multiply<const MOST_ROWS: usize>(&self, out: &mut Tile<T>) {
        let next = self.take_rows::<MOST_ROWS>(0, out);
        let next = self.take_rows::<2>(next, out);
        self.take_rows::<1>(next, out);
    }

    /// Takes `ROWS` at a time from the `first` on, and says which is the first that is left.
    #[inline(always)]
    fn take_rows<const ROWS: usize>(&self, first: usize, out: &mut Tile<T>) -> usize {
        let end = self.a.rows() - (self.a.rows() - first) % ROWS;
        if first < end {
            self.registers.run(
                #[inline(always)]
                move || {
                    // Copies stay in registers, where the originals would be read again after each store.
                    let (panel, a, b, width) = (*self, *self.a, *self.b, VECTORS * R::LEN);
                    let mut out = out.block([0, 0], [a.rows(), width]);
                    assert!(b.has_contiguous_rows() && b.columns() == width && b.rows() == a.columns());
                    let mut row = first;
                    while row < end {
                        panel.multiply_rows::<ROWS>(a.band(row, ROWS), b, &mut out.band(row, ROWS));
                        row += ROWS;
                    }
                },
            );
        }
        end
    }

    #[inline(always)]
    fn multiply_rows<const ROWS: usize>(&self, a: Matrix<T>, b: Matrix<T>, out: &mut Tile<T>) {
        let Self { registers, run: Run { summation: Summation { start, .. }, adding }, .. } = *self;
        let zero = if start == Start::FirstTerm { -T::zeroed() } else { T::zeroed() };
        let mut sums = [[registers.splat(zero); VECTORS]; ROWS];
        if adding && start != Start::Afresh {
            for (row, sums) in sums.iter_mut().enumerate() {
                *sums = self.load_row(out.row(row));
            }
        } else {
            for row in 0..ROWS {
                prefetch(out.row(row).as_ptr().cast(), VECTORS * R::LEN * size_of::<T>());
            }
        }

        // Neither loop is unrolled: given several steps, the compiler loads them all first and runs out of registers.
        if FUSED && ROWS > 2 && a.has_contiguous_rows() {
            // Rows that share one index need almost no work on addresses, once their spacing is hidden.
            let mut rows = [a.row(0); ROWS];
            for (index, row) in rows.iter_mut().enumerate() {
                *row = a.row(index);
            }
            rows = black_box(rows);
            for row in &mut rows {
                *row = &row[..b.rows()];
            }
            #[expect(clippy::needless_range_loop, reason = "the step goes along each row, not over the rows")]
            for step in 0..b.rows() {
                self.add_step(
                    #[inline(always)]
                    |row| rows[row][step],
                    b.row(step),
                    &mut sums,
                );
            }
        } else {
            for step in 0..b.rows() {
                self.add_step(
                    #[inline(always)]
                    |row| a.at(row, step),
                    b.row(step),
                    &mut sums,
                );
            }
        }

        let adding = adding && start == Start::Afresh;
        for (row, sums) in sums.iter().enumerate() {
            self.deliver_row(sums, out.row(row), adding);
        }
    }

    #[inline(always)]
    fn add_step<const ROWS: usize>(
        &self,
        scale_of: impl Fn(usize) -> T,
        terms: &[T],
        sums: &mut [[R::Vector; VECTORS]; ROWS],
    ) {
        let terms = self.load_whole(terms);
        for (row, sums) in sums.iter_mut().enumerate() {
            let scale = self.registers.splat(scale_of(row));
            for (sum, terms) in sums.iter_mut().zip(terms) {
                *sum = self.registers.add_product::<FUSED>(*sum, terms, scale);
            }
        }
    }

    #[inline(always)]
    fn load_whole(&self, row: &[T]) -> [R::Vector; VECTORS] {
        let mut vectors = [self.registers.splat(T::zeroed()); VECTORS];
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = self.registers.load(&row[index * R::LEN..][..R::LEN]);
        }
        vectors
    }

    /// For a row of the output, whose last vector may not be full.
    #[inline(always)]
    fn load_row(&self, row: &[T]) -> [R::Vector; VECTORS] {
        let (whole, last) = row.split_at((VECTORS - 1) * R::LEN);
        let mut vectors = [self.registers.load_up_to(last); VECTORS];
        for (vector, values) in vectors.iter_mut().zip(whole.chunks_exact(R::LEN)) {
            *vector = self.registers.load(values);
        }
        vectors
    }

    #[inline(always)]
    fn deliver_row(&self, sums: &[R::Vector; VECTORS], row: &mut [T], adding: bool) {
        let (whole, last) = row.split_at_mut((VECTORS - 1) * R::LEN);
        for index in 0..VECTORS - 1 {
            self.registers.deliver(sums[index], &mut whole[index * R::LEN..][..R::LEN], adding);
        }
        self.registers.deliver(sums[VECTORS - 1], last, adding);
    }
}
