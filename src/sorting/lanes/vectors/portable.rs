//! Keys of any width in portable vectors.

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512};

use super::{Key, KeyRegisters};
use crate::simd::registers::{Registers, places_with};

pub trait Portable: Simd {}

impl Portable for Avx2 {}
impl Portable for Avx512 {}

type Mask<S, K> = <<K as Key>::Vector<S> as SimdBase<S>>::Mask;
type Bytes<S, K> = <<K as Key>::Vector<S> as SimdBase<S>>::ByteVector;

impl<S: Portable, K: Key> Registers<K> for S {
    type Vector = K::Vector<S>;
    const LEN: usize = K::Vector::<S>::LEN;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, key: K) -> Self::Vector {
        Self::Vector::splat(self, key)
    }

    #[inline(always)]
    fn load(self, keys: &[K]) -> Self::Vector {
        Self::Vector::from_slice(self, keys)
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector, keys: &mut [K]) {
        vector.store_slice(keys);
    }

    #[inline(always)]
    fn load_padded(self, keys: &[K], mut padding: Self::Vector) -> Self::Vector {
        padding.as_mut_slice()[..keys.len()].copy_from_slice(keys);
        padding
    }

    #[inline(always)]
    fn store_part(self, vector: Self::Vector, keys: &mut [K]) {
        keys.copy_from_slice(&vector.as_slice()[..keys.len()]);
    }

    #[inline(always)]
    fn partners(self, vector: Self::Vector, flip: usize) -> Self::Vector {
        vector.swizzle_dyn(Bytes::<S, K>::from_fn(self, |byte| (byte ^ (flip * size_of::<K>())) as u8))
    }

    #[inline(always)]
    fn blend(self, clear: Self::Vector, set: Self::Vector, bit: usize) -> Self::Vector {
        Mask::<S, K>::from_bitmask(self, places_with(bit)).select(set, clear)
    }
}

impl<S: Portable, K: Key> KeyRegisters<K> for S {
    const MOST_ROWS: usize = 16;

    #[inline(always)]
    fn order(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        [a.min(b), a.max(b)]
    }

    #[inline(always)]
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        a.interleave(b).into()
    }

    #[inline(always)]
    fn split(self, vector: Self::Vector, pivot: Self::Vector) -> (Self::Vector, usize) {
        let is_high = vector.simd_gt(pivot);
        let split = vector.compress_merge(!is_high, vector.compress(is_high).reverse());
        (split, is_high.to_bitmask().count_ones() as usize)
    }
}
