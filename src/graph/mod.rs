//! Results described as expressions. Nothing here computes an array.

mod constants;
mod expr;
mod footprint;
mod lease;
mod reuse;
mod sample;
mod settings;

pub use expr::{Derivation, Expr, ExprId, Input, Reduce, State, WeakExpr};
pub use footprint::{is_memory_tight, most_kept_bytes};
pub use lease::Lease;
pub use reuse::{keep_reused, reused};
pub use settings::{is_enabled, set_enabled, set_threshold, should_defer, threshold};
