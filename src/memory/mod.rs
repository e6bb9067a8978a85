//! Where elements live: fallible, pooled allocations, which set the pace of the host's collector.

mod block;
mod buffer;
mod huge_pages;
mod local;
mod lookahead;
mod mapping;
mod pacer;
mod pool;
mod prefetch;

pub use buffer::{Buffer, Scratch};
pub use lookahead::Lookahead;
pub use mapping::{is_mapped, reserve};
pub use pacer::{Pacer, allowance, set_allowance};
pub use pool::{may_be_due, reclaim, size_class, with_pacer};
pub use prefetch::prefetch;

pub const CACHE_LINE: usize = 64;

/// A counted pointer to a part of an array. Atomic steps are most of what a small array costs, and having no
/// weak references spares one in each release.
pub type Shared<T> = triomphe::Arc<T>;
