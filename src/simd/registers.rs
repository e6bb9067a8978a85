//! Moving values of 32 and 64 bits into, out of and within the vector registers of x86-64.

use std::arch::x86_64::{__m256i, __m512i};
use std::array;

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};
use pulp::Simd;
use pulp::x86::{V3, V4};

/// The registers of one instruction set, as vectors of `T`. Places in a vector are numbered from its first value.
pub trait Registers<T>: Copy + Sync {
    type Vector: Copy;
    const LEN: usize;

    /// Runs `work` as compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: T) -> Self::Vector;

    fn load(self, values: &[T]) -> Self::Vector;

    fn store(self, vector: Self::Vector, values: &mut [T]);

    /// Like `load`, for fewer values than fill a vector.
    fn load_padded(self, values: &[T], padding: Self::Vector) -> Self::Vector;

    fn store_part(self, vector: Self::Vector, values: &mut [T]);

    /// Exchanges the values whose places differ in the bits of `flip`.
    fn partners(self, vector: Self::Vector, flip: usize) -> Self::Vector;

    /// The values of `set` in the places that have `bit`, and those of `clear` in the others.
    fn blend(self, clear: Self::Vector, set: Self::Vector, bit: usize) -> Self::Vector;
}

/// How many words of 32 bits a value has. Shuffles move words, and so serve both widths.
pub const fn words<T>() -> usize {
    size_of::<T>() / size_of::<u32>()
}

/// A one for every place whose number has `bit`.
#[inline(always)]
pub const fn places_with(bit: usize) -> u64 {
    (u64::MAX / ((1 << bit) + 1)) << bit
}

#[inline(always)]
fn read<T: Pod, V: Pod>(values: &[T]) -> V {
    let mut vector = [V::zeroed()];
    cast_slice_mut(&mut vector).copy_from_slice(values);
    vector[0]
}

/// The vector of `N` words that `word` gives.
#[inline(always)]
pub fn from_words<const N: usize, V: Pod>(word: impl Fn(usize) -> usize) -> V {
    read(&array::from_fn::<_, N, _>(|place| word(place) as u32))
}

/// All ones in the first `count` words, and zeros in the others.
#[inline(always)]
pub fn first_words(registers: V3, count: usize) -> __m256i {
    registers
        .avx2
        ._mm256_cmpgt_epi32(registers.avx._mm256_set1_epi32(count as i32), from_words::<8, _>(|word| word))
}

impl<T: Pod> Registers<T> for V3 {
    type Vector = __m256i;
    const LEN: usize = size_of::<__m256i>() / size_of::<T>();

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, value: T) -> __m256i {
        match words::<T>() {
            1 => self.avx._mm256_set1_epi32(cast(value)),
            _ => self.avx._mm256_set1_epi64x(cast(value)),
        }
    }

    #[inline(always)]
    fn load(self, values: &[T]) -> __m256i {
        read(values)
    }

    #[inline(always)]
    fn store(self, vector: __m256i, values: &mut [T]) {
        values.copy_from_slice(cast_slice(&[vector]));
    }

    #[inline(always)]
    fn load_padded(self, values: &[T], padding: __m256i) -> __m256i {
        let is_value = first_words(self, values.len() * words::<T>());
        self.avx2._mm256_blendv_epi8(padding, cast(self.partial_load_u32s(cast_slice(values))), is_value)
    }

    #[inline(always)]
    fn store_part(self, vector: __m256i, values: &mut [T]) {
        self.partial_store_u32s(cast_slice_mut(values), cast(vector));
    }

    #[inline(always)]
    fn partners(self, vector: __m256i, flip: usize) -> __m256i {
        self.avx2._mm256_permutevar8x32_epi32(vector, from_words::<8, _>(|word| word ^ (flip * words::<T>())))
    }

    #[inline(always)]
    fn blend(self, clear: __m256i, set: __m256i, bit: usize) -> __m256i {
        match bit * words::<T>() {
            1 => self.avx2._mm256_blend_epi32::<0b1010_1010>(clear, set),
            2 => self.avx2._mm256_blend_epi32::<0b1100_1100>(clear, set),
            _ => self.avx2._mm256_blend_epi32::<0b1111_0000>(clear, set),
        }
    }
}

impl<T: Pod> Registers<T> for V4 {
    type Vector = __m512i;
    const LEN: usize = size_of::<__m512i>() / size_of::<T>();

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, value: T) -> __m512i {
        match words::<T>() {
            1 => self.avx512f._mm512_set1_epi32(cast(value)),
            _ => self.avx512f._mm512_set1_epi64(cast(value)),
        }
    }

    #[inline(always)]
    fn load(self, values: &[T]) -> __m512i {
        read(values)
    }

    #[inline(always)]
    fn store(self, vector: __m512i, values: &mut [T]) {
        values.copy_from_slice(cast_slice(&[vector]));
    }

    #[inline(always)]
    fn load_padded(self, values: &[T], padding: __m512i) -> __m512i {
        let is_padding = u16::MAX << (values.len() * words::<T>());
        self.avx512f._mm512_mask_blend_epi32(
            is_padding,
            cast(self.partial_load_u32s(cast_slice(values))),
            padding,
        )
    }

    #[inline(always)]
    fn store_part(self, vector: __m512i, values: &mut [T]) {
        self.partial_store_u32s(cast_slice_mut(values), cast(vector));
    }

    #[inline(always)]
    fn partners(self, vector: __m512i, flip: usize) -> __m512i {
        self.avx512f
            ._mm512_permutexvar_epi32(from_words::<16, _>(|word| word ^ (flip * words::<T>())), vector)
    }

    #[inline(always)]
    fn blend(self, clear: __m512i, set: __m512i, bit: usize) -> __m512i {
        match words::<T>() {
            1 => self.avx512f._mm512_mask_blend_epi32(places_with(bit) as u16, clear, set),
            _ => self.avx512f._mm512_mask_blend_epi64(places_with(bit) as u8, clear, set),
        }
    }
}
