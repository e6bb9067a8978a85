//! Going around the cache. An ordinary store first reads the line that it is about to
//! overwrite, which for a large result is a third of all the traffic to memory.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_mm_sfence, _mm_stream_si128, _mm256_stream_si256, _mm512_stream_si512};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::memory::CACHE_LINE;
use crate::simd;

/// Copies `values` to `out`. [`finish_streaming`] must follow before anything reads it.
pub fn stream(values: &[u8], out: &mut [u8]) {
    // Only whole lines skip the read.
    let (head, rest) = out.split_at_mut(out.as_ptr().align_offset(CACHE_LINE).min(out.len()));
    let (lines, tail) = rest.as_chunks_mut::<CACHE_LINE>();
    let (sources, last) = values[head.len()..].as_chunks::<CACHE_LINE>();
    if !head.is_empty() || !tail.is_empty() {
        head.copy_from_slice(&values[..head.len()]);
        tail.copy_from_slice(last);
    }
    // SAFETY: the head has taken what comes before the first line.
    dispatch!(simd::level(), simd => unsafe { stream_lines(simd, sources.as_flattened(), lines.as_flattened_mut()) });
}

/// Streams to `out` what `make(position, strip)` writes for each strip of it.
pub fn stream_made<T: Pod>(out: &mut [T], make: impl Fn(usize, &mut [T])) {
    const STRIP: usize = 256;
    let mut strip = [T::zeroed(); STRIP];
    for (index, out) in out.chunks_mut(STRIP).enumerate() {
        let strip = &mut strip[..out.len()];
        make(index * STRIP, strip);
        stream(cast_slice(strip), cast_slice_mut(out));
    }
    finish_streaming();
}

/// # Safety
/// `lines` starts on a cache line.
#[inline(always)]
unsafe fn stream_lines<S: Simd>(simd: S, values: &[u8], lines: &mut [u8]) {
    for (out, values) in lines.chunks_exact_mut(S::u8s::LEN).zip(values.chunks_exact(S::u8s::LEN)) {
        // SAFETY: vectors divide a line, so each is aligned.
        unsafe { stream_vector(S::u8s::from_slice(simd, values), out.as_mut_ptr().cast()) };
    }
}

/// # Safety
/// `out` is writable and aligned, and the vector is of the instruction set's own width.
#[inline(always)]
pub(super) unsafe fn stream_vector<S: Simd, V: SimdBase<S>>(vector: V, out: *mut V) {
    // SAFETY: an instruction set has the store for its own width, and each copy is of the same size.
    unsafe {
        match size_of::<V>() {
            #[cfg(target_arch = "x86_64")]
            64 => _mm512_stream_si512(out.cast(), std::mem::transmute_copy(&vector)),
            #[cfg(target_arch = "x86_64")]
            32 => _mm256_stream_si256(out.cast(), std::mem::transmute_copy(&vector)),
            #[cfg(target_arch = "x86_64")]
            16 => _mm_stream_si128(out.cast(), std::mem::transmute_copy(&vector)),
            _ => out.write(vector),
        }
    }
}

/// Makes what this thread has streamed visible in the usual order.
pub fn finish_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction.
    unsafe {
        _mm_sfence();
    }
}
