//! Sparse matrices as text, with an entry or a row on each line.
//!
//! A reader counts what the lines hold, allocates that much and no more, and has threads parse blocks of lines
//! straight into the result. Values are held as elements of any type, so that no code is compiled for each.

pub mod libsvm;
mod lines;
pub mod matrix_market;
mod numbers;
mod printing;
mod unpacking;
mod words;

/// Why a line is refused, in words that follow its number.
type Cause = String;
