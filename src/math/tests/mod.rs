//! These run on the instruction set that `RUMO_SIMD` selects.

mod complex;
mod real;
mod wide;
