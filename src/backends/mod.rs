//! What runs plans. A back end compiles each plan once, and keeps the result.

mod cache;
pub mod cpu;
pub mod gpu;
pub mod sparse;

use crate::error::Result;
use crate::plan::{Bindings, Plan};

pub trait Backend {
    /// Fills the outputs. The bindings [suit](Bindings::suit) the plan, and their shape is not empty.
    fn run(&self, plan: &Plan, bindings: &Bindings) -> Result<()>;
}
