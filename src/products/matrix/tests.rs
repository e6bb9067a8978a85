use std::fmt::Debug;

use num_complex::Complex;

use super::{Batch, Blocks, Factor, Matrices, ProductShape, multiply};
use crate::error::Error;

#[derive(Clone, Copy, Debug)]
enum Order {
    Rows,
    Columns,
    /// Backwards on both axes, with gaps.
    Reversed,
    /// One row, broadcast.
    Repeated,
}

/// Values that depend on the position alone and have no short period.
fn noise(index: usize) -> u64 {
    (index as u64 + 1).wrapping_pow(3).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(24)
}

/// Whole numbers, so that float sums are exact in any order.
fn small(bits: u64) -> f32 {
    (bits % 7) as f32 - 3.0
}

struct Operand<T> {
    data: Vec<T>,
    starts: Vec<usize>,
    shape: [usize; 2],
    strides: [isize; 2],
}

impl<T: Factor> Operand<T> {
    fn new(batch: usize, [rows, columns]: [usize; 2], order: Order, make: fn(u64) -> T) -> Self {
        let len = rows * columns;
        let (span, start, strides) = match order {
            Order::Rows => (len, 0, [columns as isize, 1]),
            Order::Columns => (len, 0, [1, rows as isize]),
            Order::Reversed => (2 * len + 1, 2 * len, [-2 * columns as isize, -2]),
            Order::Repeated => (columns, 0, [0, 1]),
        };
        let data = (0..batch * span).map(|index| make(noise(index + rows))).collect();
        let starts = (0..batch).rev().map(|matrix| matrix * span + start).collect();
        Self { data, starts, shape: [rows, columns], strides }
    }

    fn matrices(&self) -> Matrices<'_, T> {
        let ([rows, columns], [row_stride, column_stride]) = (self.shape, self.strides);
        Matrices { data: &self.data, starts: &self.starts, rows, columns, row_stride, column_stride }
    }

    fn at(&self, matrix: usize, row: usize, column: usize) -> T {
        let offset = row as isize * self.strides[0] + column as isize * self.strides[1];
        self.data[self.starts[matrix].wrapping_add_signed(offset)]
    }
}

fn check<T: Factor + PartialEq + Debug>(shape: [usize; 4], orders: [Order; 2], make: fn(u64) -> T) {
    let [batch, rows, depth, columns] = shape;
    let a = Operand::new(batch, [rows, depth], orders[0], make);
    let b = Operand::new(batch, [depth, columns], orders[1], make);
    // All ones are a NaN in floats, which would show if the output were read before it is written.
    let mut out = vec![T::zeroed(); batch * rows * columns];
    bytemuck::cast_slice_mut(&mut out).fill(u8::MAX);
    multiply(a.matrices(), b.matrices(), &mut out).unwrap();

    for (position, &actual) in out.iter().enumerate() {
        let (matrix, row, column) =
            (position / columns / rows, position / columns % rows, position % columns);
        let terms = (0..depth).map(|step| a.at(matrix, row, step).times(b.at(matrix, step, column)));
        assert_eq!(actual, terms.fold(T::zeroed(), T::plus), "{shape:?} {orders:?} at {position}");
    }
}

fn check_small_shapes<T: Factor + PartialEq + Debug>(make: fn(u64) -> T) {
    const ORDERS: [Order; 4] = [Order::Rows, Order::Columns, Order::Reversed, Order::Repeated];
    const LENGTHS: [usize; 10] = [0, 1, 1, 2, 3, 4, 5, 9, 35, 67];
    for case in 0..400 {
        let [rows, depth, columns] = [0, 1, 2].map(|axis| LENGTHS[noise(3 * case + axis) as usize % 10]);
        check([1 + case % 3 / 2, rows, depth, columns], [ORDERS[case % 4], ORDERS[case / 4 % 4]], make);
    }
}

#[test]
fn every_type_and_layout_agrees_with_the_definition() {
    check_small_shapes(small);
    check_small_shapes(|bits| f64::from(small(bits)));
    check_small_shapes(|bits| Complex::new(small(bits), small(bits >> 8)));
    check_small_shapes(|bits| Complex::<f64>::new(small(bits).into(), small(bits >> 8).into()));
    check_small_shapes(|bits| bits as u8);
    check_small_shapes(|bits| bits as u16);
    check_small_shapes(|bits| bits as u32);
    check_small_shapes(|bits| bits);
}

#[test]
fn products_that_are_cut_into_blocks_agree_too() {
    let shapes = [
        [1, 131, 90, 197],
        [1, 1, 150_001, 1],
        [2, 3, 20_001, 5],
        [1, 601, 503, 1],
        [1, 1, 503, 601],
        [1, 30_001, 3, 3],
        [3001, 3, 3, 3],
        [1, 449, 1, 451],
        [1, 2, 300, 9],
    ];
    for shape in shapes {
        for orders in [[Order::Rows; 2], [Order::Columns; 2], [Order::Reversed, Order::Rows]] {
            check(shape, orders, |bits| f64::from(small(bits)));
            check(shape, orders, |bits| bits as u32);
        }
    }
}

#[test]
fn slabs_that_take_several_rounds_are_each_added_once() {
    let whole = ProductShape { rows: 5, columns: 70, depth: 1000 };
    let a = Operand::new(1, [whole.rows, whole.depth], Order::Rows, |bits| bits);
    let b = Operand::new(1, [whole.depth, whole.columns], Order::Rows, |bits| bits);
    let mut expected = [0; 5 * 70];
    multiply(a.matrices(), b.matrices(), &mut expected).unwrap();

    let (a, b) = (Batch::new(a.matrices()).unwrap(), Batch::new(b.matrices()).unwrap());
    // Few tiles share the slabs among copies of the output; many take them one by one.
    for (rows, columns) in [(5, 70), (3, 64), (1, 2)] {
        let mut out = [1; 5 * 70];
        let blocks = Blocks { batch: 1, whole, block: ProductShape { rows, columns, depth: 7 } };
        let done = blocks.multiply(&mut out, &|place, tile, adding| {
            u64::multiply(place.of_left(&a), place.of_right(&b), tile, adding);
        });
        done.unwrap();
        assert_eq!(out, expected);
    }
}

#[test]
fn matrices_outside_their_data_are_refused() {
    let good =
        Matrices { data: &[1.0; 4], starts: &[0], rows: 2, columns: 2, row_stride: 2, column_stride: 1 };
    let bad = [
        Matrices { starts: &[1], ..good },
        Matrices { column_stride: -1, ..good },
        Matrices { row_stride: isize::MAX, column_stride: isize::MAX, ..good },
        Matrices { row_stride: isize::MIN, ..good },
    ];
    for bad in bad {
        assert!(matches!(*multiply(good, bad, &mut [0.0; 4]).unwrap_err(), Error::OutsideStorage));
        assert!(matches!(*multiply(bad, good, &mut [0.0; 4]).unwrap_err(), Error::OutsideStorage));
    }
}
