//! The functions that the rows of the operation tables name. Each takes a [`Call`](crate::call::Call).

pub mod attributes;
pub mod binary;
pub mod bits;
pub mod construct;
pub mod convert;
pub mod devices;
pub mod elementwise;
pub mod files;
pub mod fill;
pub mod gather;
pub mod index;
pub mod interchange;
pub mod interpolate;
pub mod iterate;
pub mod join;
pub mod math;
pub mod norms;
pub mod product;
pub mod random;
pub mod reduce;
pub mod search;
pub mod settings;
pub mod sort;
pub mod text;
pub mod triangles;
pub mod views;
