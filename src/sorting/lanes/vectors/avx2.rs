//! Keys of 32 and 64 bits in AVX2's registers.

use std::arch::x86_64::__m256i;

use bytemuck::cast;
use pulp::x86::V3;

use super::doubles::{self, Doubles};
use super::{Key, KeyRegisters, ORDERS_OF_EIGHT, splitting_orders};
use crate::simd::registers::words;

static ORDERS_OF_FOUR: [[u8; 8]; 16] = splitting_orders(2);

impl<K: Key> KeyRegisters<K> for V3 {
    const MOST_ROWS: usize = 16;

    #[inline(always)]
    fn order(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        let Self { avx2, .. } = self;
        if words::<K>() == 1 {
            return [avx2._mm256_min_epi32(a, b), avx2._mm256_max_epi32(a, b)];
        }
        let change = avx2._mm256_and_si256(avx2._mm256_cmpgt_epi64(a, b), avx2._mm256_xor_si256(a, b));
        [avx2._mm256_xor_si256(a, change), avx2._mm256_xor_si256(b, change)]
    }

    #[inline(always)]
    fn interleave(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        let Self { avx2, .. } = self;
        let (low, high) = match words::<K>() {
            1 => (avx2._mm256_unpacklo_epi32(a, b), avx2._mm256_unpackhi_epi32(a, b)),
            _ => (avx2._mm256_unpacklo_epi64(a, b), avx2._mm256_unpackhi_epi64(a, b)),
        };
        [avx2._mm256_permute2x128_si256::<0x20>(low, high), avx2._mm256_permute2x128_si256::<0x31>(low, high)]
    }

    #[inline(always)]
    fn split(self, vector: __m256i, pivot: __m256i) -> (__m256i, usize) {
        let Self { avx, avx2, .. } = self;
        let (highs, orders): (_, &[_]) = match words::<K>() {
            1 => (avx._mm256_movemask_ps(cast(avx2._mm256_cmpgt_epi32(vector, pivot))), &ORDERS_OF_EIGHT),
            _ => (avx._mm256_movemask_pd(cast(avx2._mm256_cmpgt_epi64(vector, pivot))), &ORDERS_OF_FOUR),
        };
        let order = avx2._mm256_cvtepu8_epi32(cast([orders[highs as usize], [0; 8]]));
        (avx2._mm256_permutevar8x32_epi32(vector, order), highs.count_ones() as usize)
    }

    #[inline(always)]
    fn sort_short(self, keys: &mut [K]) {
        doubles::sort_short(self, keys);
    }
}

impl Doubles for V3 {
    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        self.avx2._mm256_add_epi64(a, b)
    }

    #[inline(always)]
    fn order_doubles(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        [cast(self.avx._mm256_min_pd(cast(a), cast(b))), cast(self.avx._mm256_max_pd(cast(a), cast(b)))]
    }
}
