//! Numo's C interface on Rumo's arrays, so that extensions compiled against Numo run as they are.
//!
//! This is a library of its own, loaded by `rumo/numo` alone, because its symbols would clash with the real
//! gem's. It has no engine in it: it reaches arrays through their Ruby methods and the table in [`contract`].
//!
//! Every exported function is called by C code on a Ruby thread that holds the interpreter's lock, with
//! the arguments that Numo's headers declare. Every `unsafe` block here rests on that.
#![allow(unsafe_code)]

mod array;
mod boundary;
mod contract;
mod functions;
mod globals;
mod ndloop;
mod unsupported;

#[magnus::init(name = "numo_abi")]
fn init(ruby: &magnus::Ruby) -> boundary::Result<()> {
    array::connect(ruby)?;
    globals::define(ruby)
}
