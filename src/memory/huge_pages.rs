//! Huge pages, which make a pass over a large array about twice as fast.
#![allow(unsafe_code)]

use memmap2::MmapMut;

/// Only a hint: small pages serve too.
#[cfg(target_os = "linux")]
pub fn request(pages: &MmapMut) {
    static ALLOWED: std::sync::Once = std::sync::Once::new();
    ALLOWED.call_once(allow_where_requested);
    let _ = pages.advise(memmap2::Advice::HugePage);
}

#[cfg(not(target_os = "linux"))]
pub fn request(_pages: &MmapMut) {}

/// Ruby turns huge pages off for the whole process, so that its heap stays shared after a fork. They are
/// turned on again only if that reaches no memory but what asks for them, which the heap does not.
#[cfg(target_os = "linux")]
fn allow_where_requested() {
    const EXCEPT_ADVISED: libc::c_ulong = 2;
    // SAFETY: this option takes only integers.
    let disable = |on: libc::c_ulong, flags: libc::c_ulong| unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, on, flags, 0usize, 0usize)
    };

    let mode = std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled").unwrap_or_default();
    if mode.contains("[madvise]") {
        disable(0, 0);
    } else {
        // Linux before 6.18 refuses this, and nothing changes.
        disable(1, EXCEPT_ADVISED);
    }
}
