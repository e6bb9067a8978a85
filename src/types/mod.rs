//! The element types: what each is, how they combine, and how single values convert.

mod dtype;
mod element;
mod scalar;

pub use dtype::{DType, Kind};
pub use element::{Bit, Element, Word};
pub use scalar::Scalar;
