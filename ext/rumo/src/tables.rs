//! The method tables that the generator writes, and their registration with Ruby.

use magnus::{Ruby, Value, prelude::*};
use rumo_core::fourier::{Direction, Family};
use rumo_core::kernels::{Op, Running};
use rumo_core::math::Function;
use rumo_core::random::Distribution;
use rumo_core::reductions::{Reduction, Shares};
use rumo_core::triangles::Side;
use rumo_core::types::DType;

use crate::call::{self, Call, Operation};
use crate::classes;
use crate::error::Result;
use crate::interpreter::boundary::{self, Dispatch, Entry, Kind, Reply, entry};
use crate::methods::*;

include!(concat!(env!("OUT_DIR"), "/method_tables.rs"));

/// Runs the rows of [`OPERATIONS`].
struct Rows;

impl Dispatch for Rows {
    #[inline]
    fn run(number: usize, receiver: Value, arguments: &[Value]) -> Result<Reply> {
        Call::run(number, &OPERATIONS[number], receiver, arguments)
    }
}

pub struct Table {
    owner: Owner,
    scope: Scope,
    methods: &'static [Method],
}

enum Owner {
    Rumo,
    RandomGenerator,
    Sparse,
    NArray,
    NMath,
    Struct,
    #[expect(clippy::upper_case_acronyms, reason = "the generator spells owners as Ruby does")]
    FFT,
    Type(DType),
}

enum Scope {
    Instance,
    Class,
    Math,
}

struct Method {
    name: &'static str,
    private: bool,
    entry: Entry,
}

pub fn register(ruby: &Ruby) -> Result<(), magnus::Error> {
    let rumo = classes::top_module(ruby)?;
    for &(name, dtype) in TYPE_ALIASES {
        rumo.const_set(name, classes::of_type(dtype))?;
    }
    for table in TABLES {
        let owner = match (&table.owner, &table.scope) {
            (Owner::Rumo, _) => rumo.as_value(),
            (Owner::RandomGenerator, _) => classes::generator().as_value(),
            (Owner::Sparse, _) => classes::sparse().as_value(),
            (Owner::NArray, _) => classes::narray().as_value(),
            (Owner::Struct, _) => classes::record().as_value(),
            (Owner::NMath, _) => classes::nmath().as_value(),
            (Owner::FFT, _) => rumo.define_module("FFT")?.as_value(),
            (Owner::Type(dtype), Scope::Math) => classes::define_math(*dtype)?.as_value(),
            (Owner::Type(dtype), _) => classes::of_type(*dtype).as_value(),
        };
        let holder =
            if let Scope::Class = table.scope { owner.funcall("singleton_class", ())? } else { owner };
        for method in table.methods {
            let kind = match table.scope {
                Scope::Math => Kind::ModuleFunction,
                _ if method.private => Kind::Private,
                _ => Kind::Public,
            };
            boundary::define_method(holder, method.name, kind, method.entry);
        }
    }
    call::intern_keywords(ruby, &OPERATIONS);
    Ok(())
}
