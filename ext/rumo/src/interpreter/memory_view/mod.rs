//! Ruby's MemoryView protocol, by which extensions share memory without knowing of each other.

mod export;
mod import;

pub use export::register;
pub use import::Borrowed;
