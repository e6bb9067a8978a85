//! Which results are deferred.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::device::Device;

/// A smaller temporary costs less to compute than to describe.
const DEFAULT_THRESHOLD: usize = 768;

static ENABLED: LazyLock<AtomicBool> =
    LazyLock::new(|| AtomicBool::new(!crate::is_switched_off("RUMO_FUSION")));

static THRESHOLD: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let chosen = std::env::var("RUMO_FUSION_THRESHOLD").ok().and_then(|text| text.trim().parse().ok());
    AtomicUsize::new(chosen.unwrap_or(DEFAULT_THRESHOLD).max(1))
});

pub fn is_enabled() -> bool {
    ENABLED.load(Relaxed)
}

pub fn set_enabled(enabled: bool) {
    ENABLED.store(enabled, Relaxed);
}

/// The least number of elements in a deferred result.
pub fn threshold() -> usize {
    THRESHOLD.load(Relaxed)
}

pub fn set_threshold(elements: usize) {
    THRESHOLD.store(elements.max(1), Relaxed);
}

/// On a GPU, even the smallest operation costs a launch.
#[inline]
pub fn should_defer(size: usize, device: Device) -> bool {
    (size >= threshold() || !device.is_cpu()) && is_enabled()
}
