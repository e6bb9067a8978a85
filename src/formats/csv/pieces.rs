//! Reading a table of any length in bounded memory. Its first piece settles the outline, which the others keep.

use encoding_rs::Decoder;

use super::options::{ReadOptions, Separator};
use super::outline::Outline;
use super::syntax::Records;
use super::{Table, convert, decimal, separator};
use crate::error::Error;
use crate::types::DType;

/// So much text is converted at a time, and as much again lies ready, in which a quoted cell can find its end.
const PIECE: usize = 1 << 20;

/// Gives the next bytes of a file, until there are none.
pub type More<'a, E> = &'a mut dyn FnMut() -> Result<Option<Vec<u8>>, E>;

/// `take` gets the rows in order, many at a time.
pub fn read_in_pieces<E: From<Box<Error>>>(
    more: More<E>,
    dtype: DType,
    options: &ReadOptions,
    take: &mut dyn FnMut(Table) -> Result<(), E>,
) -> Result<(), E> {
    options.check()?;
    let decoder = options.decoder().new_decoder();
    let mut window = Window { more, options, decoder, text: String::new(), line: 1, has_ended: false };
    let (top, separator) = window.take_piece(None)?;
    let mut records = separator::split(&top, options)?;
    records.separator = separator;
    let outline = Outline::find(records, options)?;
    let mut mark = decimal::find(&outline, options)?;
    take(convert(&outline, mark, dtype, options)?)?;

    while !window.text.is_empty() {
        let line = window.line;
        let (piece, _) = window.take_piece(Some(separator))?;
        let outline = outline.continued(Records::from_line(&piece, line, separator, options), options)?;
        if mark.is_none() {
            mark = decimal::find(&outline, options)?;
        }
        take(convert(&outline, mark, dtype, options)?)?;
    }
    Ok(())
}

/// The text that has been read and not yet converted. After a piece has been taken, it is empty only at the end.
struct Window<'a, 'more, E> {
    more: More<'more, E>,
    options: &'a ReadOptions,
    decoder: Decoder,
    text: String,
    /// Of the file, at which the text starts.
    line: usize,
    has_ended: bool,
}

impl<E: From<Box<Error>>> Window<'_, '_, E> {
    /// Some whole records, and their separator, which is not `known` at the top of the file.
    fn take_piece(&mut self, known: Option<Separator>) -> Result<(String, Separator), E> {
        let mut wanted = 2 * PIECE;
        loop {
            while !self.has_ended && self.text.len() < wanted {
                self.read_more()?;
            }
            let records = match known {
                Some(separator) => Records::from_line(&self.text, self.line, separator, self.options),
                None => separator::split(&self.text, self.options)?,
            };
            let separator = records.separator;
            let cut = if self.has_ended { Some((0, self.line)) } else { records.last_end_before(PIECE) };
            if let Some((bytes_left, line)) = cut {
                let rest = self.text.split_off(self.text.len() - bytes_left);
                self.line = line;
                return Ok((std::mem::replace(&mut self.text, rest), separator));
            }
            wanted = 2 * self.text.len();
        }
    }

    fn read_more(&mut self) -> Result<(), E> {
        let bytes = (self.more)()?.unwrap_or_default();
        self.has_ended = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(usize::MAX);
        self.text.try_reserve(room).map_err(|_| Box::new(Error::OutOfMemory { bytes: room }))?;
        _ = self.decoder.decode_to_string(&bytes, &mut self.text, self.has_ended);
        Ok(())
    }
}
