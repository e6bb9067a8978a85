//! The exception that each failure becomes.

use magnus::{ExceptionClass, Ruby, prelude::*};
use rumo_core::error::Error as Core;

use crate::classes::{self, Fault};
use crate::interpreter::{Interruption, ruby};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception, or a `throw` or `break`, on its way to Ruby.
pub struct Error(pub magnus::Error);

impl Error {
    #[cold]
    fn standard(class: fn(&Ruby) -> ExceptionClass, message: impl Into<String>) -> Self {
        Self(magnus::Error::new(class(&ruby()), message.into()))
    }

    #[cold]
    pub fn fault(fault: Fault, message: impl Into<String>) -> Self {
        Self(magnus::Error::new(classes::exception(fault), message.into()))
    }

    pub fn argument(message: impl Into<String>) -> Self {
        Self::standard(Ruby::exception_arg_error, message)
    }

    pub fn wrong_type(message: impl Into<String>) -> Self {
        Self::standard(Ruby::exception_type_error, message)
    }

    pub fn index(message: impl Into<String>) -> Self {
        Self::standard(Ruby::exception_index_error, message)
    }

    pub fn range(message: impl Into<String>) -> Self {
        Self::standard(Ruby::exception_range_error, message)
    }

    pub fn runtime(message: impl Into<String>) -> Self {
        Self::standard(Ruby::exception_runtime_error, message)
    }

    pub fn plain(message: impl Into<String>) -> Self {
        Self::standard(Ruby::exception_standard_error, message)
    }

    fn from_io(error: &std::io::Error) -> Self {
        let ruby = ruby();
        let errno = error.raw_os_error().map(|code| ruby.exception_system_call_error().new_instance((code,)));
        match errno {
            Some(Ok(exception)) => Self(exception.into()),
            _ => Self::standard(Ruby::exception_io_error, error.to_string()),
        }
    }
}

impl From<magnus::Error> for Error {
    fn from(error: magnus::Error) -> Self {
        Self(error)
    }
}

impl From<Core> for Error {
    #[cold]
    fn from(error: Core) -> Self {
        let message = error.to_string();
        match error {
            Core::Broadcast { .. } | Core::Shape(_) | Core::EmptyReduction { .. } => {
                Self::fault(Fault::Shape, message)
            }
            Core::Axis { .. } | Core::TooManyDimensions { .. } => Self::fault(Fault::Dimension, message),
            Core::Cast { .. } => Self::fault(Fault::Cast, message),
            Core::AbsOverflow(_) => Self::fault(Fault::Value, message),
            Core::CrossedBounds => Self::fault(Fault::Operation, message),
            Core::Index { .. } | Core::Subscripts(_) | Core::OutsideStorage => Self::index(message),
            Core::Range { .. } | Core::TooManyElements { .. } => Self::range(message),
            Core::Argument(_) | Core::Format(_) | Core::TooManyBytes { .. } => Self::argument(message),
            Core::Unallocated | Core::ReadOnly => Self::runtime(message),
            // In Numo, the promoted class would lack the method.
            Core::Unsupported { .. } => Self::standard(Ruby::exception_no_method_error, message),
            Core::ZeroDivision => Self::standard(Ruby::exception_zero_div_error, message),
            Core::OutOfMemory { .. } => Self::standard(Ruby::exception_no_mem_error, message),
            Core::Io(error) => Self::from_io(&error),
            Core::Interrupted(reason) => reason
                .downcast::<Interruption>()
                .map_or_else(|_| Self::runtime(message), |reason| Self(reason.0)),
        }
    }
}
