//! Multiplying complex numbers where they lie in a vector.
//!
//! The compiler would part the real and imaginary halves and weave them again, which takes longer than the arithmetic.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use num_complex::Complex;
use num_traits::Float;

use super::lane::Lane;
use super::loops::Io;
use crate::simd;

/// The bytes within which a shuffle moves.
const BLOCK: usize = 16;

#[inline(never)]
pub fn multiply<T: Lane + Float>(io: Io) -> bool {
    // The product has the same bits either way round, so a single factor can go second.
    let (a, b) = if io.a.len() < io.b.len() { (io.b, io.a) } else { (io.a, io.b) };
    let (a, b, out): (&[T], &[T], &mut [T]) = (cast_slice(a), cast_slice(b), cast_slice_mut(io.out));
    let done = dispatch!(simd::level(), simd => in_vectors(simd, a, b, out));

    let (a, b): (&[Complex<T>], &[Complex<T>]) = (cast_slice(a), cast_slice(b));
    for (index, product) in cast_slice_mut(out).iter_mut().enumerate().skip(done / 2) {
        *product = a[index] * b[index.min(b.len() - 1)];
    }
    true
}

/// Multiplies as many parts as fill vectors, and gives their number.
#[inline(always)]
fn in_vectors<S: Simd, T: Lane + Float>(simd: S, a: &[T], b: &[T], out: &mut [T]) -> usize {
    let len = <T::Vector<S>>::LEN;
    let places = a.chunks_exact(len).zip(out.chunks_exact_mut(len));
    if let &[re, im] = b {
        let y = <T::Vector<S>>::from_fn(simd, |lane| [re, im][lane % 2]);
        for (x, out) in places {
            product::<S, T>(simd, SimdBase::from_slice(simd, x), y).store_slice(out);
        }
    } else {
        for ((x, out), y) in places.zip(b.chunks_exact(len)) {
            product::<S, T>(simd, SimdBase::from_slice(simd, x), SimdBase::from_slice(simd, y))
                .store_slice(out);
        }
    }
    a.len() - a.len() % len
}

#[inline(always)]
fn product<S: Simd, T: Lane + Float>(simd: S, x: T::Vector<S>, y: T::Vector<S>) -> T::Vector<S> {
    let signs = <T::Vector<S>>::from_fn(simd, |lane| [-T::one(), T::one()][lane % 2]);
    x * parts::<S, T>(simd, y, [0, 0])
        + parts::<S, T>(simd, x, [1, 0]) * (parts::<S, T>(simd, y, [1, 1]) * signs)
}

/// Each number, remade from the `chosen` of its own two parts.
#[inline(always)]
fn parts<S: Simd, T: Lane>(simd: S, numbers: T::Vector<S>, chosen: [usize; 2]) -> T::Vector<S> {
    let source = |byte: usize| {
        let (lane, offset) = (byte % BLOCK / size_of::<T>(), byte % size_of::<T>());
        ((lane - lane % 2 + chosen[lane % 2]) * size_of::<T>() + offset) as u8
    };
    numbers.swizzle_dyn_within_blocks(<T::Vector<S> as SimdBase<S>>::ByteVector::from_fn(simd, source))
}
