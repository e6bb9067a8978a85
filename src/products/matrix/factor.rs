//! The element types of a product.

use std::ops::{Add, Mul, Neg};

use bytemuck::Pod;
use num_complex::Complex;
use num_traits::One;

use super::kernels;
use super::vectors::Lane;
use super::views::{Matrix, Tile};

/// An element type that matrices can be multiplied in. Integers wrap, so the unsigned types serve for
/// the signed ones too.
pub trait Factor: Pod + Send + Sync {
    /// How many terms of a large product cost as much as one element of a plain addition.
    const TERMS_PER_ADDITION: usize;

    fn plus(self, other: Self) -> Self;

    fn times(self, other: Self) -> Self;

    /// Stores `a * b` in `out`, or adds it if `adding`, on this thread.
    fn multiply(a: Matrix<Self>, b: Matrix<Self>, out: &mut Tile<Self>, adding: bool);
}

pub trait Real: Lane + One + Neg<Output = Self> {}

impl Real for f32 {}
impl Real for f64 {}

macro_rules! factors {
    ($($type:ty),*: $plus:ident, $times:ident, $kernel:path, $terms:expr) => {$(
        impl Factor for $type {
            const TERMS_PER_ADDITION: usize = $terms;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.$plus(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.$times(other)
            }

            fn multiply(a: Matrix<Self>, b: Matrix<Self>, out: &mut Tile<Self>, adding: bool) {
                $kernel(a, b, out, adding);
            }
        }
    )*};
}

factors!(f32, f64: add, mul, kernels::reals, 64 / size_of::<Self>());
factors!(Complex<f32>, Complex<f64>: add, mul, kernels::complexes, 32 / size_of::<Self>());
factors!(u8, u16, u32, u64: wrapping_add, wrapping_mul, kernels::integers, 2);
