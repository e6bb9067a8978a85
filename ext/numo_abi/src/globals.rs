//! The variables that Numo's headers declare, under their C names.
#![allow(non_upper_case_globals)]

use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

use magnus::rb_sys::AsRawValue;
use magnus::{Error, ExceptionClass, Ruby, Value, prelude::*};
use rb_sys::VALUE;

use crate::boundary::{Result, value};

/// A `VALUE` that is set once, before any extension that reads it has loaded.
#[repr(transparent)]
pub struct Global(AtomicUsize);

impl Global {
    pub fn get(&self) -> Value {
        value(self.0.load(Relaxed) as VALUE)
    }

    pub fn is(&self, raw: VALUE) -> bool {
        self.get().as_raw() == raw
    }

    /// For a variable that holds an exception class.
    pub fn error(&self, message: String) -> Error {
        Error::new(ExceptionClass::from_value(self.get()).expect("an exception class"), message)
    }

    fn set(&self, ruby: &Ruby, object: Value) {
        ruby.gc_register_mark_object(object);
        self.0.store(object.as_raw() as usize, Relaxed);
    }
}

/// Exports each variable, and lists them all as `$list`.
macro_rules! globals {
    ($list:ident { $($name:ident = $meaning:literal,)* }) => {
        $(#[unsafe(no_mangle)] pub static $name: Global = Global(AtomicUsize::new(0));)*
        static $list: &[(&Global, &str)] = &[$((&$name, $meaning)),*];
    };
}

globals!(CONSTANTS {
    rb_mNumo = "Numo",
    rb_cArithSeq = "Enumerator::ArithmeticSequence",
    numo_cNArray = "Rumo::NArray",
    numo_cBit = "Rumo::Bit",
    numo_cInt8 = "Rumo::Int8",
    numo_cInt16 = "Rumo::Int16",
    numo_cInt32 = "Rumo::Int32",
    numo_cInt64 = "Rumo::Int64",
    numo_cUInt8 = "Rumo::UInt8",
    numo_cUInt16 = "Rumo::UInt16",
    numo_cUInt32 = "Rumo::UInt32",
    numo_cUInt64 = "Rumo::UInt64",
    numo_cSFloat = "Rumo::SFloat",
    numo_cDFloat = "Rumo::DFloat",
    numo_cSComplex = "Rumo::SComplex",
    numo_cDComplex = "Rumo::DComplex",
    numo_cRObject = "Rumo::RObject",
    nary_eCastError = "Rumo::NArray::CastError",
    nary_eShapeError = "Rumo::NArray::ShapeError",
    nary_eOperationError = "Rumo::NArray::OperationError",
    nary_eDimensionError = "Rumo::NArray::DimensionError",
    nary_eValueError = "Rumo::NArray::ValueError",
});

globals!(SYMBOLS {
    sym_init = "init",
    sym_loop_opt = "loop_opt",
    sym_option = "option",
    sym_reduce = "reduce",
});

#[unsafe(no_mangle)]
static na_debug_flag: AtomicI32 = AtomicI32::new(0);

pub fn define(ruby: &Ruby) -> Result<()> {
    for &(global, path) in CONSTANTS {
        global.set(ruby, ruby.class_object().funcall("const_get", (path,))?);
    }
    for &(global, name) in SYMBOLS {
        global.set(ruby, ruby.sym_new(name).as_value());
    }
    Ok(())
}
