//! Everything that can go wrong in the engine.

use std::any::Any;
use std::sync::Arc;

use crate::types::DType;

/// Boxed, so that small results travel in registers.
pub type Result<T, E = Box<Error>> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("shapes {left:?} and {right:?} cannot be broadcast together")]
    Broadcast { left: Vec<usize>, right: Vec<usize> },

    /// Shapes that do not suit the operation, for another reason than broadcasting.
    #[error("{0}")]
    Shape(String),

    #[error("cannot reduce an empty array of shape {shape:?}")]
    EmptyReduction { shape: Vec<usize> },

    #[error("axis {axis} is out of range for an array of {ndim} dimensions")]
    Axis { axis: i64, ndim: usize },

    #[error("an array can have at most {limit} dimensions, not {ndim}")]
    TooManyDimensions { ndim: usize, limit: usize },

    #[error("the shape {shape:?} has too many elements")]
    TooManyElements { shape: Vec<usize> },

    #[error("an array of shape {shape:?} is too large for any memory")]
    TooManyBytes { shape: Vec<usize> },

    #[error("index {index} is out of range for an axis of length {len}")]
    Index { index: i128, len: usize },

    #[error("{subscript} is out of range for an axis of length {len}")]
    Range { subscript: String, len: usize },

    /// Subscripts that do not suit the array, for another reason than their values.
    #[error("{0}")]
    Subscripts(String),

    #[error("{0}")]
    Argument(String),

    #[error("a view would reach outside its storage")]
    OutsideStorage,

    #[error("{operation} is not defined for {dtype}")]
    Unsupported { operation: String, dtype: DType },

    #[error("cannot cast {from} to {to}")]
    Cast { from: DType, to: DType },

    #[error("the absolute value of {0}::MIN does not fit the type")]
    AbsOverflow(DType),

    #[error("min is greater than max")]
    CrossedBounds,

    #[error("divided by 0")]
    ZeroDivision,

    #[error("cannot read an unallocated array: fill it or store into it first")]
    Unallocated,

    #[error("this array was freed at the end of {by}: return it from the block, or call `keep` on it")]
    Freed { by: Arc<String> },

    #[error("cannot write to a read-only array")]
    ReadOnly,

    #[error("failed to allocate {bytes} bytes")]
    OutOfMemory { bytes: usize },

    #[error("{device} is out of memory")]
    DeviceFull { device: String },

    /// A device that is missing, cannot be used, or has failed.
    #[error("{0}")]
    Device(String),

    /// A matrix that has no such decomposition.
    #[error("{0}")]
    Linalg(String),

    #[error("this call was running on another thread when the process forked, and cannot go on in the child")]
    Forked,

    /// Stored data that is corrupt, or of a kind that cannot be read.
    #[error("{0}")]
    Format(String),

    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// The host stopped the work; the payload is its own reason.
    #[error("interrupted")]
    Interrupted(Box<dyn Any + Send + Sync>),
}

impl From<std::io::Error> for Box<Error> {
    fn from(error: std::io::Error) -> Self {
        Self::new(error.into())
    }
}
