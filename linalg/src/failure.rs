//! Why a routine has no result.

pub type Result<T> = std::result::Result<T, Failure>;

/// The first two are worded as in numo-linalg-alt, since programs match on them.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Failure {
    #[error("The matrix is singular, and the {wanted} could not be computed.")]
    Singular { wanted: &'static str },

    #[error(
        "the leading principal minor of order {order} is not positive, and the factorization could not be completed."
    )]
    Indefinite { order: usize },

    #[error("the iteration did not converge")]
    NoConvergence,

    #[error("the matrix holds NaN or infinity")]
    NotFinite,

    #[error("the pivot {pivot} is not a row of the matrix, counted from 1")]
    Pivot { pivot: f64 },

    #[error("failed to allocate {bytes} bytes")]
    OutOfMemory { bytes: usize },
}
