//! PNG pictures of one to four channels: grey, grey and alpha, RGB, or RGBA.

use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, Decoder, DecodingError, Encoder, InterlaceInfo, Transformations};

use super::npy::{Contents, Source};
use super::{Sink, refuse};
use crate::error::{Error, Result};
use crate::memory::{Buffer, Scratch};
use crate::types::DType;
use crate::{threads, try_vec};

const COLOURS: [ColorType; 4] =
    [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba];

/// No deflated data expands by more.
const GREATEST_COMPRESSION: usize = 1032;

/// As libpng's default. A row is the unit of work, and the codec keeps several.
const MOST_COLUMNS: usize = 1_000_000;

/// Gives rows, columns and, if there are several, channels. A palette becomes RGB, transparency a channel, and
/// fewer bits than 8 are scaled up.
pub fn read(bytes: &[u8]) -> Result<Contents> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(corrupt)?;
    let (height, width) = (info.height as usize, info.width as usize);
    check_size(height, width)?;
    if height * width * info.bits_per_pixel() / 8 / GREATEST_COMPRESSION > bytes.len() {
        return refuse(format!("a PNG file of {} bytes cannot hold {height} x {width} pixels", bytes.len()));
    }

    let mut reader = decoder.read_info().map_err(corrupt)?;
    let (colour, depth) = reader.output_color_type();
    let dtype = if depth == BitDepth::Sixteen { DType::UInt16 } else { DType::UInt8 };
    let pixel = colour.samples() * dtype.size();
    let mut data = Scratch::<u8>::from_buffer(Buffer::zeroed(height * width * pixel)?);
    let mut line = 0;
    while let Some(row) = reader.next_interlaced_row().map_err(corrupt)? {
        threads::checkpoint()?;
        // An animation may start with a frame that is smaller than the picture.
        match (row.interlace(), data.chunks_mut(width * pixel).nth(line)) {
            (InterlaceInfo::Adam7(pass), _) => {
                png::expand_interlaced_row(&mut data, width * pixel, row.data(), pass, 8 * pixel as u8);
            }
            (_, Some(place)) if place.len() == row.data().len() => place.copy_from_slice(row.data()),
            _ => return refuse("the first frame of the PNG file does not fill the picture"),
        }
        line += 1;
    }
    if dtype == DType::UInt16 {
        threads::for_each_chunk(data.as_chunks_mut().0, 1, |_, samples| swap_big_endian(samples))?;
    }
    let shape = [height, width].into_iter().chain(Some(colour.samples()).filter(|&channels| channels > 1));
    Ok(Contents { dtype, shape: shape.collect(), fortran_order: false, data })
}

fn corrupt(error: DecodingError) -> Error {
    Error::Format(format!("not a whole PNG file: {error}"))
}

fn check_size(height: usize, width: usize) -> Result<()> {
    if (1..=i32::MAX as usize).contains(&height) && (1..=MOST_COLUMNS).contains(&width) {
        return Ok(());
    }
    refuse(format!("a picture needs a row and 1 to {MOST_COLUMNS} columns, not {height} x {width} pixels"))
}

/// Between that byte order and this machine's.
fn swap_big_endian(samples: &mut [[u8; 2]]) {
    samples.iter_mut().for_each(|sample| *sample = u16::from_be_bytes(*sample).to_ne_bytes());
}

/// The kind of picture that an array makes.
pub fn kind_of(dtype: DType, shape: &[usize]) -> Result<(ColorType, BitDepth)> {
    let colour = match *shape {
        [_, _] => COLOURS[0],
        [_, _, channels @ 1..=4] => COLOURS[channels - 1],
        _ => {
            let message =
                format!("a picture has rows, columns and at most 4 channels, not the shape {shape:?}");
            return Err(Error::Shape(message).into());
        }
    };
    check_size(shape[0], shape[1])?;
    match dtype {
        DType::UInt8 => Ok((colour, BitDepth::Eight)),
        DType::UInt16 => Ok((colour, BitDepth::Sixteen)),
        _ => refuse(format!(
            "{dtype} of shape {shape:?} is no picture: cast the pixels to UInt8 (0 to 255) or UInt16, or a matrix \
             to DFloat for a heat map"
        )),
    }
}

pub fn write(sink: &mut dyn Sink, picture: Source) -> Result<()> {
    let mut output = Output { sink, failure: None };
    let outcome = encode(&mut output, picture);
    output.failure.map_or(outcome, Err)
}

fn encode(output: &mut Output, Source { dtype, shape, data }: Source) -> Result<()> {
    const CHUNK_BYTES: usize = 1 << 18;
    let (colour, depth) = kind_of(dtype, shape)?;
    let mut encoder = Encoder::new(output, shape[1] as u32, shape[0] as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES).map_err(io::Error::from)?;
    let mut samples = try_vec(data.len() / shape[0])?;
    for row in data.chunks(data.len() / shape[0]) {
        row.clone_into(&mut samples);
        if depth == BitDepth::Sixteen {
            swap_big_endian(samples.as_chunks_mut().0);
        }
        stream.write_all(&samples)?;
    }
    stream.finish().map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}

/// A sink for the encoder, which knows only errors of input and output. Interrupts are answered in its writes, since
/// the encoder writes on while it is dropped, and nothing may call the host after one.
struct Output<'a> {
    sink: &'a mut dyn Sink,
    failure: Option<Box<Error>>,
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.failure.is_none() {
            self.failure = self.sink.write_bytes(bytes).err();
        }
        if self.failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
