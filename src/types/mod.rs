//! The element types: what each is, how they combine, and how single values convert.

mod dtype;
mod element;
mod scalar;

pub use dtype::{DType, Kind};
pub use element::{Bit, Element, Word};
pub(crate) use element::{with_element, with_word};
pub use scalar::{Cell, Scalar};
