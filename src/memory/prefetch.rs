//! Asking for memory before it is needed.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use super::CACHE_LINE;

/// Asks for `len` bytes from `start` to be brought near. Any address will do, since nothing is read.
#[inline]
pub fn prefetch(start: *const u8, len: usize) {
    prefetch_in_turn([start], 0, len);
}

/// Like [`prefetch`], for `len` bytes from `first` in several inputs. Memory serves them faster when it is asked for
/// a line of each in turn, and by an instruction for each.
#[inline(always)]
pub(super) fn prefetch_in_turn<const N: usize>(starts: [*const u8; N], first: usize, len: usize) {
    for offset in (0..len).step_by(CACHE_LINE) {
        for start in starts {
            prefetch_line(start.wrapping_add(first).wrapping_add(offset));
        }
    }
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch_line(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has it.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
