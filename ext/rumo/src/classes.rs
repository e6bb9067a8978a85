//! The classes and their constants, and the type that each stands for.

use std::mem::discriminant;
use std::sync::OnceLock;

use magnus::value::Opaque;
use magnus::{RClass, RModule, Ruby, Value, prelude::*};
use rumo_core::types::{DType, Kind, Scalar};

use crate::error::{Error, Result};
use crate::faults;
use crate::interpreter::values::{self, is_same, pinned};
use crate::interpreter::{Sparse, define_allocator, ruby};

struct Classes {
    narray: Opaque<RClass>,
    record: Opaque<RClass>,
    nmath: Opaque<RModule>,
    generator: Opaque<RClass>,
    sparse: Opaque<RClass>,
    /// In the order of [`DType::ALL`].
    types: Vec<Opaque<RClass>>,
}

static CLASSES: OnceLock<Classes> = OnceLock::new();
static MATH_MODULES: [OnceLock<Opaque<RModule>>; DType::ALL.len()] =
    [const { OnceLock::new() }; DType::ALL.len()];

#[inline]
fn classes() -> &'static Classes {
    CLASSES.get().expect("the classes are defined before any method")
}

/// The module that a front door has prepared, under whichever name it was born with.
pub fn top_module(ruby: &Ruby) -> Result<RModule, magnus::Error> {
    ruby.class_object().const_get("Rumo")
}

pub fn define(ruby: &Ruby) -> Result<(), magnus::Error> {
    let rumo = top_module(ruby)?;
    let narray = rumo.define_class("NArray", ruby.class_object())?;
    narray.undef_default_alloc_func();
    faults::define(ruby, narray)?;
    let define_type = |dtype: DType| rumo.define_class(dtype.name(), narray);

    CLASSES.get_or_init({
        let types =
            DType::ALL.into_iter().map(|dtype| define_type(dtype).map(pinned)).collect::<Result<_, _>>()?;
        let nmath = pinned(rumo.define_module("NMath")?);
        let record = rumo.define_class("Struct", narray)?;
        define_allocator(record);
        let generator = pinned(rumo.define_class("RandomGenerator", ruby.class_object())?);
        let sparse = pinned(rumo.define_class("Sparse", ruby.class_object())?);
        move || Classes { narray: pinned(narray), record: pinned(record), nmath, generator, sparse, types }
    });
    sparse().define_alloc_func::<Sparse>();
    DType::ALL.into_iter().try_for_each(|dtype| {
        define_allocator(of_type(dtype));
        define_constants(ruby, dtype)
    })
}

fn define_constants(ruby: &Ruby, dtype: DType) -> Result<(), magnus::Error> {
    let class = of_type(dtype);
    class.const_set("ELEMENT_BIT_SIZE", if dtype == DType::Bit { 1 } else { 8 * dtype.size() })?;
    class.const_set("ELEMENT_BYTE_SIZE", element_byte_size(dtype))?;
    class.const_set("CONTIGUOUS_STRIDE", dtype.size())?;
    if let Some((least, greatest)) = dtype.integer_range().filter(|_| dtype.is_integer()) {
        class.const_set("MIN", values::integer(least))?;
        class.const_set("MAX", values::integer(greatest))?;
    }
    if let Some([least, greatest, epsilon]) = dtype.float_limits() {
        class.const_set("MIN", least)?;
        class.const_set("MAX", greatest)?;
        class.const_set("EPSILON", epsilon)?;
    }

    let upcast = ruby.hash_new();
    let plain = [ruby.class_array(), ruby.class_integer(), ruby.class_float(), ruby.class_complex()];
    for other in plain.into_iter().chain(DType::ALL.map(of_type)) {
        upcast.aset(other, promote(dtype, other).map(of_type))?;
    }
    upcast.freeze();
    class.const_set("UPCAST", upcast)
}

pub fn element_byte_size(dtype: DType) -> Value {
    if dtype == DType::Bit { values::float(0.125) } else { values::integer(dtype.size() as i128) }
}

/// The type of a result that mixes an array of `dtype` with an instance of `other`.
pub fn promote(dtype: DType, other: RClass) -> Option<DType> {
    let ruby = ruby();
    let examples = [
        (ruby.class_array(), Scalar::Int(0)),
        (ruby.class_integer(), Scalar::Int(0)),
        (ruby.class_float(), Scalar::Float(0.0)),
        (ruby.class_complex(), Scalar::Complex(Default::default())),
    ];
    match examples.into_iter().find(|&(class, _)| is_same(class, other)) {
        Some((_, example)) => Some(example.promote(dtype)),
        None => type_of(other).filter(|other| other.kind() != Kind::Record).map(|other| dtype.promote(other)),
    }
}

pub fn define_math(dtype: DType) -> Result<RModule, magnus::Error> {
    let module = of_type(dtype).define_module("Math")?;
    if let Some(number) = number(dtype) {
        MATH_MODULES[number].get_or_init(|| pinned(module));
    }
    Ok(module)
}

/// The type whose `Math` module this is.
pub fn type_of_math(module: Value) -> Option<DType> {
    let is_it = |known: &OnceLock<Opaque<RModule>>| {
        known.get().is_some_and(|&known| is_same(ruby().get_inner(known), module))
    };
    MATH_MODULES.iter().position(is_it).map(|number| DType::ALL[number])
}

#[inline]
fn number(dtype: DType) -> Option<usize> {
    DType::ALL.iter().position(|known| discriminant(known) == discriminant(&dtype))
}

#[inline]
pub fn of_type(dtype: DType) -> RClass {
    number(dtype).map_or_else(record, |number| ruby().get_inner(classes().types[number]))
}

/// The base of the classes that `Struct.new` makes.
pub fn record() -> RClass {
    ruby().get_inner(classes().record)
}

pub fn generator() -> RClass {
    ruby().get_inner(classes().generator)
}

pub fn sparse() -> RClass {
    ruby().get_inner(classes().sparse)
}

pub fn narray() -> RClass {
    ruby().get_inner(classes().narray)
}

pub fn nmath() -> RModule {
    ruby().get_inner(classes().nmath)
}

/// The type of one of the built-in classes, and none for a subclass.
#[inline]
pub fn exact_type_of(class: RClass) -> Option<DType> {
    // The floats come last, and are asked for most.
    let position = classes().types.iter().rposition(|&known| is_same(ruby().get_inner(known), class));
    position.map(|number| DType::ALL[number])
}

#[inline]
pub fn type_of(class: RClass) -> Option<DType> {
    exact_type_of(class)
        .or_else(|| DType::ALL.into_iter().find(|&dtype| class.is_inherited(of_type(dtype))))
        .or_else(|| record_type(class))
}

fn record_type(class: RClass) -> Option<DType> {
    let bytes = class.is_inherited(record()).then(|| values::constant(class, c"ELEMENT_BYTE_SIZE"))??;
    Some(DType::Record(values::fixnum(bytes)?.try_into().ok()?))
}

/// The type of a class that must have one.
#[inline]
pub fn element_type(class: RClass) -> Result<DType> {
    let abstract_class = || {
        Error::wrong_type(format!(
            "{} has no element type: use a class such as DFloat",
            values::name_of(class)
        ))
    };
    type_of(class).ok_or_else(abstract_class)
}
