//! The Ruby side of Rumo: converts arguments, calls the engine and maps its errors.
//!
//! A call comes in at [`interpreter::boundary`], which finds its row in the generated tables, and goes on
//! to a function in [`methods`].

mod arguments;
mod c_interface;
mod call;
mod classes;
mod collection;
mod error;
mod faults;
mod interpreter;
mod methods;
mod nested;
mod numbers;
mod objects;
mod operands;
mod placement;
mod scopes;
mod shifts;
mod strict;
mod tables;

#[magnus::init(name = "rumo")]
fn init(ruby: &magnus::Ruby) -> Result<(), magnus::Error> {
    interpreter::prepare(ruby)?;
    placement::read_environment();
    strict::read_environment();
    collection::restart_count();
    classes::define(ruby)?;
    tables::register(ruby)?;
    shifts::register(ruby)?;
    interpreter::memory_view::register(ruby)?;
    c_interface::register(ruby)
}
