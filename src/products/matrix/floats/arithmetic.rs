//! Arithmetic on vectors of either real type.

use std::arch::x86_64::{__m256i, __m512i};

use bytemuck::cast;
use pulp::x86::{V3, V4};

use crate::products::matrix::factor::Real;
use crate::simd::registers::{Registers, first_words, words};

pub trait Arithmetic<T: Real>: Registers<T> {
    /// The most vectors across a panel, which leaves registers for six rows of sums.
    const PANEL_VECTORS: usize;

    fn plus(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn times(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn fused_mul_add(self, a: Self::Vector, b: Self::Vector, sum: Self::Vector) -> Self::Vector;

    /// Zeros in the first `count` places.
    fn cleared(self, vector: Self::Vector, count: usize) -> Self::Vector;

    #[inline(always)]
    fn add_product<const FUSED: bool>(
        self,
        sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector {
        if FUSED { self.fused_mul_add(a, b, sum) } else { self.plus(sum, self.times(a, b)) }
    }

    /// Loads at most a vector's worth of values.
    #[inline(always)]
    fn load_up_to(self, values: &[T]) -> Self::Vector {
        if values.len() == Self::LEN {
            self.load(values)
        } else {
            self.load_padded(values, self.splat(T::zeroed()))
        }
    }

    /// Stores or adds as many of `sums` as `out` has room for.
    #[inline(always)]
    fn deliver(self, sums: Self::Vector, out: &mut [T], adding: bool) {
        let sums = if adding { self.plus(self.load_up_to(out), sums) } else { sums };
        if out.len() == Self::LEN { self.store(sums, out) } else { self.store_part(sums, out) }
    }
}

impl<T: Real> Arithmetic<T> for V3 {
    const PANEL_VECTORS: usize = 2;

    #[inline(always)]
    fn plus(self, a: __m256i, b: __m256i) -> __m256i {
        match words::<T>() {
            1 => cast(self.avx._mm256_add_ps(cast(a), cast(b))),
            _ => cast(self.avx._mm256_add_pd(cast(a), cast(b))),
        }
    }

    #[inline(always)]
    fn times(self, a: __m256i, b: __m256i) -> __m256i {
        match words::<T>() {
            1 => cast(self.avx._mm256_mul_ps(cast(a), cast(b))),
            _ => cast(self.avx._mm256_mul_pd(cast(a), cast(b))),
        }
    }

    #[inline(always)]
    fn fused_mul_add(self, a: __m256i, b: __m256i, sum: __m256i) -> __m256i {
        match words::<T>() {
            1 => cast(self.fma._mm256_fmadd_ps(cast(a), cast(b), cast(sum))),
            _ => cast(self.fma._mm256_fmadd_pd(cast(a), cast(b), cast(sum))),
        }
    }

    #[inline(always)]
    fn cleared(self, vector: __m256i, count: usize) -> __m256i {
        self.avx2._mm256_andnot_si256(first_words(self, count * words::<T>()), vector)
    }
}

impl<T: Real> Arithmetic<T> for V4 {
    const PANEL_VECTORS: usize = 4;

    #[inline(always)]
    fn plus(self, a: __m512i, b: __m512i) -> __m512i {
        match words::<T>() {
            1 => cast(self.avx512f._mm512_add_ps(cast(a), cast(b))),
            _ => cast(self.avx512f._mm512_add_pd(cast(a), cast(b))),
        }
    }

    #[inline(always)]
    fn times(self, a: __m512i, b: __m512i) -> __m512i {
        match words::<T>() {
            1 => cast(self.avx512f._mm512_mul_ps(cast(a), cast(b))),
            _ => cast(self.avx512f._mm512_mul_pd(cast(a), cast(b))),
        }
    }

    #[inline(always)]
    fn fused_mul_add(self, a: __m512i, b: __m512i, sum: __m512i) -> __m512i {
        match words::<T>() {
            1 => cast(self.avx512f._mm512_fmadd_ps(cast(a), cast(b), cast(sum))),
            _ => cast(self.avx512f._mm512_fmadd_pd(cast(a), cast(b), cast(sum))),
        }
    }

    #[inline(always)]
    fn cleared(self, vector: __m512i, count: usize) -> __m512i {
        self.avx512f._mm512_maskz_mov_epi32(u16::MAX << (count * words::<T>()), vector)
    }
}
