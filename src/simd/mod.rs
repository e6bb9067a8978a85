//! What the processor is, and the choice of instruction set, settled once at run time.

#[cfg(target_arch = "x86_64")]
pub mod registers;

use std::sync::LazyLock;

use fearless_simd::Level;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Simd;
#[cfg(target_arch = "x86_64")]
use pulp::x86::{V3, V4};

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let best = Level::new();
    match std::env::var("RUMO_SIMD").as_deref() {
        Ok("baseline") => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => best.as_avx2().map_or(best, Level::Avx2),
        _ => best,
    }
});

#[inline]
pub fn level() -> Level {
    *LEVEL
}

#[inline]
pub fn level_in_use() -> &'static Level {
    &LEVEL
}

/// For the few kernels that are written in a processor's own instructions. Unlike a [`Level`], this counts the
/// first processors with AVX-512, whose clock slows for it: those kernels gain much more than that costs.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2(V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(V4),
}

#[inline]
pub fn instruction_set() -> &'static InstructionSet {
    static CHOSEN: LazyLock<InstructionSet> = LazyLock::new(|| match std::env::var("RUMO_SIMD").as_deref() {
        Ok("baseline") => InstructionSet::Baseline,
        #[cfg(target_arch = "x86_64")]
        name => {
            let avx512 = V4::try_new().filter(|_| name != Ok("avx2")).map(InstructionSet::Avx512);
            avx512.or(V3::try_new().map(InstructionSet::Avx2)).unwrap_or(InstructionSet::Baseline)
        }
        #[cfg(not(target_arch = "x86_64"))]
        _ => InstructionSet::Baseline,
    });
    &CHOSEN
}

#[inline]
pub fn name() -> &'static str {
    match level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => "avx512",
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => "avx2",
        _ => "baseline",
    }
}

#[cfg(target_arch = "x86_64")]
pub fn is_intel() -> bool {
    static IS_INTEL: LazyLock<bool> = LazyLock::new(|| {
        let vendor = raw_cpuid::CpuId::new().get_vendor_info();
        vendor.is_some_and(|vendor| vendor.as_str() == "GenuineIntel")
    });
    *IS_INTEL
}

#[cfg(not(target_arch = "x86_64"))]
pub fn is_intel() -> bool {
    false
}

/// Runs `work` as compiled for the instruction set in use.
///
/// Only inlined code is compiled again, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    match level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => simd.vectorize(work),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => simd.vectorize(work),
        _ => work(),
    }
}
