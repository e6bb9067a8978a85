//! On x86-64, faer's first product on a thread reserves room to pack its factors, and aborts if there is none.

use std::hint::black_box;

use faer::Par;
use gemm_common::cache::CACHE_INFO;

use crate::failure::Result;
use crate::matrix::{product, room, zeros};

/// Makes this thread take that room now, unless a trial shows that it cannot be had. No two threads may do so at once.
pub fn prepare_thread() -> Result<()> {
    /// A smaller product would not be packed.
    const SIDE: usize = 32;
    let factor = zeros::<f64>(SIDE, SIDE)?;
    if cfg!(target_arch = "x86_64") {
        black_box(room::<u8>(most_packing_bytes())?);
    }
    product::<f64>(factor.as_ref(), factor.as_ref(), Par::Seq).map(|product| drop(black_box(product)))
}

/// The room is twice the last-level caches of all cores. `CACHE_INFO` has the share of one of a core's two threads.
fn most_packing_bytes() -> usize {
    const LEAST_CACHE: usize = 16 << 20;
    2 * LEAST_CACHE.max(CACHE_INFO[2].cache_bytes * 2 * num_cpus::get_physical())
}
