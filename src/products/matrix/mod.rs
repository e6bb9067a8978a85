//! Batched matrix products over slices.

use num_complex::Complex;

use crate::error::Result;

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

impl<T: Copy> Matrices<'_, T> {
    fn at(&self, matrix: usize, row: usize, column: usize) -> T {
        let offset = row as isize * self.row_stride + column as isize * self.column_stride;
        self.data[self.starts[matrix].wrapping_add_signed(offset)]
    }
}

/// An element type that matrices can be multiplied in. Integers wrap.
pub trait Factor: Copy + Default + Send + Sync + 'static {
    /// `self + a * b`.
    fn add_product(self, a: Self, b: Self) -> Self;
}

macro_rules! factors {
    ($($type:ty),* => $add_product:expr) => {$(
        impl Factor for $type {
            fn add_product(self, a: Self, b: Self) -> Self {
                $add_product(self, a, b)
            }
        }
    )*};
}

factors!(f32, f64, Complex<f32>, Complex<f64> => |sum: Self, a: Self, b| sum + a * b);
factors!(u8, u16, u32, u64 => |sum: Self, a: Self, b| sum.wrapping_add(a.wrapping_mul(b)));

/// Multiplies each matrix of `a` by its partner in `b`, into the row-major `[batch, a.rows, b.columns]`.
pub fn multiply<T: Factor>(a: Matrices<T>, b: Matrices<T>, out: &mut [T]) -> Result<()> {
    for (position, out) in out.iter_mut().enumerate() {
        let (row, column) = (position / b.columns % a.rows, position % b.columns);
        let matrix = position / b.columns / a.rows;
        let add = |sum: T, step| sum.add_product(a.at(matrix, row, step), b.at(matrix, step, column));
        *out = (0..a.columns).fold(T::default(), add);
    }
    Ok(())
}
