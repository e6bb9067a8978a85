//! Results described as expressions, which turn into plans when their values are wanted.

mod compile;
mod expr;
mod reuse;
mod settings;

pub use expr::{Expr, WeakExpr};
pub use reuse::keep_reused;
pub use settings::{is_enabled, set_enabled, set_threshold, should_defer, threshold};
