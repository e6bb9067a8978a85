//! Rumo's engine. Each group of modules uses only those listed before it.
//!
//! | Layer | Modules |
//! |---|---|
//! | Ground | [`error`], [`tuning`], [`host`], [`simd`], [`shortcuts`], [`threads`], [`device`], [`memory`], [`types`], [`layout`], [`view`], [`pattern`] |
//! | Loops over slices | [`math`], [`kernels`], [`random`], [`formats`] |
//! | Describing work | [`plan`], [`graph`], [`schedule`] |
//! | Running it | [`backends`], [`runtime`] |
//! | Arrays and their storage | [`array`] |
//! | Operations on arrays | [`bytes`], [`elementwise`], [`fill`], [`reductions`], [`indexing`], [`windows`], [`sorting`], [`products`] |
//! | Built on those | [`decimals`], [`excerpt`], [`joining`], [`triangles`], [`interpolation`], [`histogram`], [`sampling`], [`linalg`], [`fourier`], [`filters`], [`sparse`], [`files`] |

pub mod array;
pub mod backends;
pub mod bytes;
pub mod decimals;
pub mod device;
pub mod elementwise;
pub mod error;
pub mod excerpt;
pub mod files;
pub mod fill;
pub mod filters;
pub mod formats;
pub mod fourier;
pub mod graph;
pub mod histogram;
pub mod host;
pub mod indexing;
pub mod interpolation;
pub mod joining;
pub mod kernels;
pub mod layout;
pub mod linalg;
pub mod math;
pub mod memory;
pub mod pattern;
pub mod plan;
mod process_local;
pub mod products;
pub mod random;
pub mod reductions;
pub mod runtime;
pub mod sampling;
pub mod schedule;
pub mod shortcuts;
pub mod simd;
pub mod sorting;
pub mod sparse;
mod spin_lock;
pub mod threads;
pub mod triangles;
pub mod tuning;
pub mod types;
pub mod view;
pub mod windows;

use std::sync::{Mutex, MutexGuard, PoisonError};

use error::{Error, Result};

/// No lock here guards a state that a panic could leave half changed, so poisoning is ignored.
#[inline(always)]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether an environment variable says no.
fn is_switched_off(variable: &str) -> bool {
    std::env::var(variable)
        .is_ok_and(|text| ["0", "false", "off", "no"].contains(&text.trim().to_lowercase().as_str()))
}

/// An empty vector with room for `len` items, for lengths that come from the user.
pub fn try_vec<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    match items.try_reserve_exact(len) {
        Ok(()) => Ok(items),
        Err(_) => Err(Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }.into()),
    }
}
