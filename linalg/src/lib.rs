//! Matrix decompositions in double precision, on faer.
//!
//! A [`Routine`] works on one set of row-major matrices, and knows nothing of arrays, stacks or Ruby. Nothing here
//! that is public is generic, so that faer is compiled once, with this crate.

mod balance;
mod banded;
mod cholesky;
mod eigen;
mod failure;
mod francis;
mod functions;
mod hermitian;
mod least_squares;
mod lu;
mod matrix;
mod number;
mod packing;
mod problem;
mod qr;
mod routines;
mod schur;
mod svd;
mod triangular;

pub use failure::Failure;
pub use packing::prepare_thread;
pub use problem::{Options, Problem, Slot};
pub use routines::{Kind, Part, Routine};
