//! The exception classes under `NArray`.

use std::sync::OnceLock;

use magnus::value::Opaque;
use magnus::{ExceptionClass, RClass, Ruby, prelude::*};

use crate::interpreter::ruby;
use crate::interpreter::values::pinned;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Cast,
    Shape,
    Operation,
    Dimension,
    Value,
    Linalg,
    Strict,
}

const FAULTS: [Fault; 7] = [
    Fault::Cast,
    Fault::Shape,
    Fault::Operation,
    Fault::Dimension,
    Fault::Value,
    Fault::Linalg,
    Fault::Strict,
];

static CLASSES: OnceLock<Vec<Opaque<ExceptionClass>>> = OnceLock::new();

pub fn define(ruby: &Ruby, narray: RClass) -> Result<(), magnus::Error> {
    let define =
        |fault: Fault| narray.define_error(format!("{fault:?}Error"), ruby.exception_standard_error());
    let classes = FAULTS.into_iter().map(|fault| define(fault).map(pinned)).collect::<Result<_, _>>()?;
    CLASSES.get_or_init(|| classes);
    Ok(())
}

impl Fault {
    pub fn class(self) -> ExceptionClass {
        ruby().get_inner(CLASSES.get().expect("the classes are defined before any method")[self as usize])
    }
}
