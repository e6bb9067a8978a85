//! The exception that each failure becomes.

use magnus::error::ErrorType;
use magnus::{ExceptionClass, Ruby, Value, prelude::*};
use rumo_core::error::Error as Core;

use crate::faults::Fault;
use crate::interpreter::{Interruption, ruby, values};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception on its way to Ruby, or the tag of a `throw` or `break` as an Integer. Being one word, it
/// lets every result travel in registers.
///
/// One that came from Ruby code must be passed on, never dropped: Ruby would keep the state of the `throw` or
/// `Thread#kill`, and crash on it at a later exception.
pub struct Error(Value);

pub enum Exit {
    Raise(Value),
    Jump(i32),
}

impl Error {
    pub fn into_exit(self) -> Exit {
        values::fixnum(self.0).map_or(Exit::Raise(self.0), |tag| Exit::Jump(tag as i32))
    }

    pub fn is_exception(&self) -> bool {
        values::fixnum(self.0).is_none()
    }

    #[cold]
    fn new(class: ExceptionClass, message: &str) -> Self {
        class.new_instance((message,)).map_or_else(Self::from, |exception| Self(exception.as_value()))
    }

    #[cold]
    fn standard(class: fn(&Ruby) -> ExceptionClass, message: impl Into<String>) -> Self {
        Self::new(class(&ruby()), &message.into())
    }

    #[cold]
    pub fn fault(fault: Fault, message: impl Into<String>) -> Self {
        Self::new(fault.class(), &message.into())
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
        let Some(code) = error.raw_os_error() else {
            return Self::standard(Ruby::exception_io_error, error.to_string());
        };
        let exception = ruby().exception_system_call_error().new_instance((code,));
        exception.map_or_else(Self::from, |exception| Self(exception.as_value()))
    }
}

impl From<magnus::Error> for Error {
    #[cold]
    fn from(error: magnus::Error) -> Self {
        match error.error_type() {
            ErrorType::Jump(tag) => Self(values::integer(*tag as i128)),
            ErrorType::Error(class, message) => Self::new(*class, message),
            ErrorType::Exception(exception) => Self(exception.as_value()),
        }
    }
}

impl From<Box<Core>> for Error {
    #[cold]
    fn from(error: Box<Core>) -> Self {
        (*error).into()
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
            Core::Linalg(_) => Self::fault(Fault::Linalg, message),
            Core::CrossedBounds => Self::fault(Fault::Operation, message),
            Core::Index { .. } | Core::Subscripts(_) | Core::OutsideStorage => Self::index(message),
            Core::Range { .. } | Core::TooManyElements { .. } => Self::range(message),
            Core::Argument(_) | Core::Format(_) | Core::TooManyBytes { .. } => Self::argument(message),
            Core::Unallocated | Core::Freed { .. } | Core::ReadOnly | Core::Device(_) | Core::Forked => {
                Self::runtime(message)
            }
            // In Numo, the promoted class would lack the method.
            Core::Unsupported { .. } => Self::standard(Ruby::exception_no_method_error, message),
            Core::ZeroDivision => Self::standard(Ruby::exception_zero_div_error, message),
            Core::OutOfMemory { .. } | Core::DeviceFull { .. } => {
                Self::standard(Ruby::exception_no_mem_error, message)
            }
            Core::Io(error) => Self::from_io(&error),
            Core::Interrupted(reason) => reason
                .downcast::<Interruption>()
                .map_or_else(|_| Self::runtime(message), |reason| reason.0.into()),
        }
    }
}
