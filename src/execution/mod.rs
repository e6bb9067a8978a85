//! The one executor: plan → order and merge axes → split among threads → tiles → kernels.

mod blocks;
mod evaluator;
mod partition;
mod plan;
mod program;
mod reduce;
mod register;
mod scan;
mod stage;
mod store;
mod tile;
mod transfer;
mod view;

pub use partition::{Lanes, single_block};
pub use plan::{Action, Input, Lease, Plan, Term};
pub use reduce::{reduce, reduce_block, sum_block_of_products};
pub use register::Register;
pub use scan::scan;
pub use store::{NEW_STREAMED_BYTES, evaluate, store};
pub use tile::TILE;
pub use transfer::{gather_all, scatter_all};
pub use view::View;

use evaluator::{Evaluator, Place};
use program::Program;
use tile::{Grid, Tile};
use transfer::Target;
