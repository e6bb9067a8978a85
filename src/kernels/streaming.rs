//! Going around the cache, and ahead of it. An ordinary store first reads the line that it is about to overwrite, which
//! for a large result is a third of all the traffic to memory.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};

/// Copies `values` to `out`. [`finish_streaming`] must follow before anything reads it.
#[cfg(target_arch = "x86_64")]
pub fn stream(values: &[u8], out: &mut [u8]) {
    use crate::memory::CACHE_LINE as LINE;
    // Only whole lines skip the read.
    let (head, rest) = out.split_at_mut(out.as_ptr().align_offset(LINE).min(out.len()));
    let (lines, tail) = rest.as_chunks_mut::<LINE>();
    let (sources, last) = values[head.len()..].as_chunks::<LINE>();
    if !head.is_empty() || !tail.is_empty() {
        head.copy_from_slice(&values[..head.len()]);
        tail.copy_from_slice(last);
    }
    for (line, source) in lines.iter_mut().zip(sources) {
        let (line, source) = (line.as_mut_ptr().cast::<__m128i>(), source.as_ptr().cast::<__m128i>());
        for part in 0..LINE / size_of::<__m128i>() {
            // SAFETY: both point to a whole line, the first is aligned, and every x86-64 has these instructions.
            unsafe { _mm_stream_si128(line.add(part), _mm_loadu_si128(source.add(part))) };
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn stream(values: &[u8], out: &mut [u8]) {
    out.copy_from_slice(values);
}

/// Makes what this thread has streamed visible in the usual order.
pub fn finish_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction.
    unsafe {
        _mm_sfence();
    }
}

/// Asks for `len` bytes from `start` to be brought near. Any address will do, since nothing is read.
#[inline]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch(start: *const u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..len).step_by(crate::memory::CACHE_LINE) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: a prefetch never faults, and every x86-64 has it.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(offset).cast()) };
    }
}
