//! Arrays of pixels in PNG files.

use super::numpy::{source, to_array};
use crate::array::Array;
use crate::error::Result;
use crate::formats::{Sink, png};

pub fn read_png(bytes: &[u8]) -> Result<Array> {
    to_array(png::read(bytes)?)
}

pub fn write_png(sink: &mut dyn Sink, pixels: &Array) -> Result<()> {
    // What is no picture is refused before anything is computed or copied.
    png::kind_of(pixels.dtype(), pixels.shape())?;
    png::write(sink, source(&pixels.contiguous_view(pixels.dtype())?))
}
