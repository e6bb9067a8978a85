//! A Ruby IO as a Rust stream. Ruby does the waiting, so a pipe blocks no other thread and can be interrupted.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use magnus::{RString, Value, prelude::*};

use crate::error::{Error, Result};
use crate::interpreter::{ruby, values};

/// It holds Ruby values, and so stays on the stack.
pub struct Stream {
    io: Value,
    /// The String that a true IO reads into. Other readers may take only a length.
    spare: Option<RString>,
    is_text: bool,
    /// What the IO raised. It is kept here because a codec would box it, out of the collector's sight.
    failure: Option<Error>,
}

impl Stream {
    pub fn binary(io: Value) -> Self {
        let spare = io.is_kind_of(ruby().class_io()).then(|| ruby().str_buf_new(0));
        Self { io, spare, is_text: false, failure: None }
    }

    /// A stream that is written in whole characters of UTF-8.
    pub fn text(io: Value) -> Self {
        Self { is_text: true, ..Self::binary(io) }
    }

    /// Runs a codec on the stream. What the IO raised comes before what the codec made of that.
    pub fn run<T>(mut self, codec: impl FnOnce(&mut Self) -> rumo_core::error::Result<T>) -> Result<T> {
        let outcome = codec(&mut self);
        self.failure.map_or_else(|| Ok(outcome?), Err)
    }

    fn attempt<T>(&mut self, call: impl FnOnce(&Self) -> Result<T>) -> io::Result<T> {
        if self.failure.is_none() {
            match call(self) {
                Ok(value) => return Ok(value),
                Err(error) => self.failure = Some(error),
            }
        }
        Err(ErrorKind::Other.into())
    }

    fn read_some(&self, buffer: &mut [u8]) -> Result<usize> {
        let piece: Option<RString> = match self.spare {
            Some(spare) => self.io.funcall("read", (buffer.len(), spare)),
            None => self.io.funcall("read", (buffer.len(),)),
        }?;
        let Some(piece) = piece else { return Ok(0) };
        values::with_bytes(piece, |bytes| {
            let room = buffer.get_mut(..bytes.len());
            room.ok_or_else(|| Error::argument("read gave more bytes than were asked for"))?
                .copy_from_slice(bytes);
            Ok(bytes.len())
        })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.read_some(buffer))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| {
            let encoding = if stream.is_text { ruby().utf8_encoding() } else { ruby().ascii8bit_encoding() };
            let _: Value = stream.io.funcall("write", (ruby().enc_str_new(bytes, encoding),))?;
            Ok(bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Stream {
    /// An offset outside the file comes from corrupt data, so it is not left to the IO to refuse.
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        let mut ask = |question| self.attempt(|stream| Ok(stream.io.funcall::<_, _, u64>(question, ())?));
        let size = ask("size")?;
        let target = match place {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(distance) => size.checked_add_signed(distance),
            SeekFrom::Current(distance) => ask("pos")?.checked_add_signed(distance),
        };
        let target = target.filter(|&target| target <= size).ok_or(ErrorKind::UnexpectedEof)?;
        self.attempt(|stream| Ok(stream.io.funcall::<_, _, Value>("seek", (target,)).map(|_| target)?))
    }
}
