//! Keys of 32 and 64 bits in AVX-512's registers.

use std::arch::x86_64::__m512i;

use bytemuck::cast;
use pulp::x86::V4;

use super::doubles::{self, Doubles};
use super::{Key, KeyRegisters, ORDERS_OF_EIGHT};
use crate::simd::registers::{from_words, words};

impl<K: Key> KeyRegisters<K> for V4 {
    const MOST_ROWS: usize = 32;

    #[inline(always)]
    fn order(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        let Self { avx512f, .. } = self;
        let low = match words::<K>() {
            1 => avx512f._mm512_min_epi32(a, b),
            _ => avx512f._mm512_min_epi64(a, b),
        };
        // Intel's cores have one unit for extremes of integers, and two for this exclusive or of all three.
        [low, avx512f._mm512_ternarylogic_epi32::<0x96>(a, b, low)]
    }

    #[inline(always)]
    fn interleave(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        // The words of `b` are numbered from 16 on.
        let source = |word: usize| {
            let (place, part) = (word / words::<K>(), word % words::<K>());
            place % 2 * 16 + place / 2 * words::<K>() + part
        };
        [
            self.avx512f._mm512_permutex2var_epi32(a, from_words::<16, _>(source), b),
            self.avx512f._mm512_permutex2var_epi32(a, from_words::<16, _>(|word| source(16 + word)), b),
        ]
    }

    #[inline(always)]
    fn split(self, vector: __m512i, pivot: __m512i) -> (__m512i, usize) {
        let Self { avx512f, .. } = self;
        if words::<K>() == 1 {
            let highs = avx512f._mm512_cmpgt_epi32_mask(vector, pivot);
            let high_keys = avx512f._mm512_maskz_compress_epi32(highs, vector);
            let at_end = avx512f._mm512_permutexvar_epi32(from_words::<16, _>(|word| 15 - word), high_keys);
            return (avx512f._mm512_mask_compress_epi32(at_end, !highs, vector), highs.count_ones() as usize);
        }
        let highs = avx512f._mm512_cmpgt_epi64_mask(vector, pivot);
        let order = avx512f._mm512_cvtepu8_epi64(cast([ORDERS_OF_EIGHT[usize::from(highs)], [0; 8]]));
        (avx512f._mm512_permutexvar_epi64(order, vector), highs.count_ones() as usize)
    }

    #[inline(always)]
    fn sort_short(self, keys: &mut [K]) {
        doubles::sort_short(self, keys);
    }
}

impl Doubles for V4 {
    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        self.avx512f._mm512_add_epi64(a, b)
    }

    #[inline(always)]
    fn order_doubles(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        [
            cast(self.avx512f._mm512_min_pd(cast(a), cast(b))),
            cast(self.avx512f._mm512_max_pd(cast(a), cast(b))),
        ]
    }
}
