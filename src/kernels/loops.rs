//! The loops that every element-wise kernel is an instance of.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::simd;

/// The bytes of a kernel's first two operands and of its output.
///
/// Each loop gives true, so that a kernel table can answer "is there one?" by running it.
pub struct Io<'a> {
    pub a: &'a [u8],
    pub b: &'a [u8],
    pub out: &'a mut [u8],
}

impl Io<'_> {
    #[inline(never)]
    pub fn map<T: Pod, R: Pod>(self, function: impl Fn(T) -> R) -> bool {
        let (a, out) = (cast_slice(self.a), cast_slice_mut(self.out));
        simd::vectorized(
            #[inline(always)]
            || map(a, out, function),
        );
        true
    }

    #[inline(never)]
    pub fn zip<T: Pod, R: Pod>(self, function: impl Fn(T, T) -> R) -> bool {
        let (a, b, out) = (cast_slice(self.a), cast_slice(self.b), cast_slice_mut(self.out));
        simd::vectorized(
            #[inline(always)]
            || match (a, b) {
                (_, &[y]) => map(a, out, |x| function(x, y)),
                (&[x], _) => map(b, out, |y| function(x, y)),
                _ => zip(a, b, out, function),
            },
        );
        true
    }

    /// Like [`Self::map`], for a function that vector instructions do not help. It is compiled once.
    #[inline(never)]
    pub fn map_each<T: Pod, R: Pod>(self, function: impl Fn(T) -> R) -> bool {
        map(cast_slice(self.a), cast_slice_mut(self.out), function);
        true
    }

    /// Like [`Self::zip`], for a function that vector instructions do not help. It is compiled once.
    #[inline(never)]
    pub fn zip_each<T: Pod, R: Pod>(self, function: impl Fn(T, T) -> R) -> bool {
        let (a, b): (&[T], &[T]) = (cast_slice(self.a), cast_slice(self.b));
        for (index, result) in cast_slice_mut(self.out).iter_mut().enumerate() {
            *result = function(a[index.min(a.len() - 1)], b[index.min(b.len() - 1)]);
        }
        true
    }

    pub fn map_slice<T: Pod, R: Pod>(self, kernel: fn(&[T], &mut [R])) -> bool {
        kernel(cast_slice(self.a), cast_slice_mut(self.out));
        true
    }

    /// Runs a kernel that needs operands of equal length, repeating a single element for it.
    pub fn zip_slices<T: Pod>(self, kernel: fn(&[T], &[T], &mut [T])) -> bool {
        const CHUNK: usize = 256;
        let (a, b, out) = (cast_slice(self.a), cast_slice(self.b), cast_slice_mut(self.out));
        match (a, b) {
            _ if a.len() == b.len() => kernel(a, b, out),
            (_, &[y]) => {
                let repeated = [y; CHUNK];
                for (a, out) in a.chunks(CHUNK).zip(out.chunks_mut(CHUNK)) {
                    kernel(a, &repeated[..a.len()], out);
                }
            }
            _ => {
                let repeated = [a[0]; CHUNK];
                for (b, out) in b.chunks(CHUNK).zip(out.chunks_mut(CHUNK)) {
                    kernel(&repeated[..b.len()], b, out);
                }
            }
        }
        true
    }
}

#[inline(always)]
pub fn map<T: Copy, R>(a: &[T], out: &mut [R], function: impl Fn(T) -> R) {
    for (result, &x) in out.iter_mut().zip(a) {
        *result = function(x);
    }
}

#[inline(always)]
pub fn zip<T: Copy, U: Copy, R>(a: &[T], b: &[U], out: &mut [R], function: impl Fn(T, U) -> R) {
    for ((result, &x), &y) in out.iter_mut().zip(a).zip(b) {
        *result = function(x, y);
    }
}
