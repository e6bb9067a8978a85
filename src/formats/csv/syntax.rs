//! Cuts text into records and records into cells.
//!
//! Every cut is next to an ASCII byte, so slicing never splits a character.

use memchr::{memchr, memchr2, memchr3};

use super::comments;
use super::options::{ReadOptions, Separator};
use crate::error::Result;
use crate::threads;

/// Bytes of text that one thread handles between two looks for an interrupt.
pub(super) const BLOCK: usize = 1 << 17;

/// One line, or several if a quoted cell holds line ends.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    text: &'a str,
    pub separator: Separator,
    /// Counted from one.
    pub line: usize,
    /// Whether a blank line or a comment lies between this record and the one before.
    pub after_gap: bool,
}

impl<'a> Record<'a> {
    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn with_text(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub fn with_separator(self, separator: Separator) -> Self {
        Self { separator, ..self }
    }

    pub fn cells(&self) -> Cells<'a> {
        Cells { rest: Some(self.text), separator: self.separator }
    }

    /// The number of cells that are not empty.
    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells, less the empty ones at the end.
    pub fn extent(&self) -> usize {
        let filled = self.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        filled.last().map_or(0, |(index, _)| index + 1)
    }
}

pub(super) enum Line<'a> {
    Record(Record<'a>),
    Comment(Record<'a>),
}

/// The records of a text, without blank lines and comments. A clone is a bookmark.
#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    line: usize,
    pub separator: Separator,
    /// Once this is known, a full row of empty cells is a record and not a blank.
    pub table_width: Option<usize>,
    options: &'a ReadOptions,
}

impl<'a> Records<'a> {
    /// Starts after `skipped` lines, whose content is not looked at.
    pub fn new(text: &'a str, skipped: usize, separator: Separator, options: &'a ReadOptions) -> Self {
        let mut records = Self { rest: text, line: 1, separator, options, table_width: None };
        records.skip_through(skipped);
        records
    }

    /// The records of a text that starts at `line` of a file.
    pub fn from_line(text: &'a str, line: usize, separator: Separator, options: &'a ReadOptions) -> Self {
        Self { line, ..Self::new(text, 0, separator, options) }
    }

    /// The end of the last record that leaves `margin` bytes, as the bytes that it leaves and their first line.
    pub fn last_end_before(mut self, margin: usize) -> Option<(usize, usize)> {
        let mut end = None;
        while self.next().is_some() && self.bytes_left() >= margin {
            end = Some((self.bytes_left(), self.line));
        }
        end
    }

    /// Passes over every line up to and including line number `last`.
    pub fn skip_through(&mut self, last: usize) {
        while self.line <= last && !self.rest.is_empty() {
            self.take_line(first_line(self.rest).len());
        }
    }

    /// The line of the first record among the bare separators that spreadsheets leave below a table.
    pub fn bare_line_at_end(&self) -> Option<usize> {
        let separator = self.separator.as_char();
        let length = self.rest.trim_end_matches(|c: char| c == separator || c.is_whitespace()).len();
        let mut end = self.clone();
        let content = end.take_line(length + first_line(&self.rest[length..]).len());
        end.next().map(|record| record.line + count_line_ends(content.as_bytes()))
    }

    pub fn contains(&self, byte: u8) -> bool {
        memchr(byte, self.rest.as_bytes()).is_some()
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// Visits records until `visit` gives a value, and honours interrupts on the way.
    pub fn search<T>(self, mut visit: impl FnMut(Record<'a>) -> Option<T>) -> Result<Option<T>> {
        self.search_lines(|line| match line {
            Line::Record(record) => visit(record),
            Line::Comment(_) => None,
        })
    }

    /// Like `search`, but visits the comments too.
    pub fn search_lines<T>(mut self, mut visit: impl FnMut(Line<'a>) -> Option<T>) -> Result<Option<T>> {
        let mut checked_at = self.bytes_left();
        while let Some(line) = self.next_line(self.line) {
            if let Some(found) = visit(line) {
                return Ok(Some(found));
            }
            if checked_at - self.bytes_left() > BLOCK {
                threads::checkpoint()?;
                checked_at = self.bytes_left();
            }
        }
        Ok(None)
    }

    /// Takes `length` bytes and the line end after them.
    fn take_line(&mut self, length: usize) -> &'a str {
        let (text, rest) = self.rest.split_at(length);
        let line_end = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
        self.rest = &rest[line_end..];
        self.line += 1;
        text
    }

    fn take_record(&mut self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let mut end = 0;
        loop {
            end = memchr3(b'\n', b'\r', b'"', &bytes[end..]).map_or(bytes.len(), |offset| end + offset);
            if bytes.get(end) != Some(&b'"') {
                return self.take_line(end);
            }
            let opens_cell = self.separator.is_cell_start(&bytes[..end]);
            let length = if opens_cell { self.separator.quoted_length(&bytes[end..]) } else { None };
            let passed = &bytes[end..end + length.unwrap_or(1)];
            self.line += count_line_ends(passed);
            end += passed.len();
        }
    }

    fn is_blank(&self, text: &str) -> bool {
        let separator = self.separator.as_char();
        if text.starts_with(|c: char| c != separator && c != '"' && !c.is_whitespace()) {
            return false;
        }
        if self.separator == Separator::SPACES || !text.contains(separator) {
            let is_empty_cell = self.table_width == Some(1) && self.options.keeps_empty_rows();
            let is_skipped_cell = self.options.skip_blanks && text.trim() == "\"\"";
            return (text.trim().is_empty() && !is_empty_cell) || is_skipped_cell;
        }
        let is_bare = text.chars().all(|c| c == separator || c == '"' || c.is_whitespace());
        let is_full = |width| text.matches(separator).count() + 1 >= width;
        is_bare && (self.options.skip_blanks || !self.table_width.is_some_and(is_full))
    }

    #[inline]
    fn starts_with_mark(&self) -> bool {
        let line = self.separator.skip_padding(self.rest);
        self.options.comment.text().is_some_and(|mark| line.starts_with(mark))
    }

    /// The next line that is not blank. It comes after a gap if it is below `expected_line`.
    #[inline]
    fn next_line(&mut self, expected_line: usize) -> Option<Line<'a>> {
        while !self.rest.is_empty() {
            let (separator, line) = (self.separator, self.line);
            let record = |text| Record { text, separator, line, after_gap: line > expected_line };
            if self.starts_with_mark() {
                let marked = record(first_line(self.rest));
                if !comments::is_plainly_a_row(&marked, self.options) {
                    self.take_line(marked.text.len());
                    return Some(Line::Comment(marked));
                }
            }
            let text = self.take_record();
            if !self.is_blank(text) {
                return Some(Line::Record(record(text)));
            }
        }
        None
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let expected_line = self.line;
        loop {
            if let Line::Record(record) = self.next_line(expected_line)? {
                return Some(record);
            }
        }
    }
}

/// The cells of a record, without padding and enclosing quotes.
pub(super) struct Cells<'a> {
    rest: Option<&'a str>,
    separator: Separator,
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        let separator = self.separator;
        let rest = separator.skip_padding(self.rest?);
        let bytes = rest.as_bytes();
        let quoted = match bytes.first() {
            Some(b'"') => separator.quoted_length(bytes),
            None if separator == Separator::SPACES => return None,
            _ => None,
        };
        let start = quoted.unwrap_or(0);
        let length = bytes[start..].iter().position(|&byte| separator.matches(byte));
        let end = length.map_or(bytes.len(), |length| start + length);
        self.rest = rest.get(end + 1..);
        Some(match quoted {
            Some(length) => rest[1..length - 1].trim_ascii(),
            None => rest[..end].trim_ascii_end(),
        })
    }
}

impl Separator {
    #[inline]
    fn matches(self, byte: u8) -> bool {
        byte == self.0 || (self == Self::SPACES && byte == b'\t')
    }

    #[inline]
    fn is_padding(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self != Self::TAB)
    }

    #[inline]
    fn skip_padding(self, text: &str) -> &str {
        &text[text.bytes().take_while(|&byte| self.is_padding(byte)).count()..]
    }

    /// Whether `neighbours`, which lead away from a quote, put it at the edge of a cell.
    fn borders<'a>(self, mut neighbours: impl Iterator<Item = &'a u8>) -> bool {
        let nearest = neighbours.find(|&&byte| self.matches(byte) || !self.is_padding(byte));
        nearest.is_none_or(|&byte| self.matches(byte) || matches!(byte, b'\n' | b'\r'))
    }

    fn is_cell_start(self, before: &[u8]) -> bool {
        self.borders(before.iter().rev())
    }

    /// The length of the quoted cell that `bytes` starts with. A quote that is not closed at the end
    /// of a cell is plain text, so a stray one cannot swallow the rows below it.
    fn quoted_length(self, bytes: &[u8]) -> Option<usize> {
        let mut end = 1;
        loop {
            end += memchr(b'"', &bytes[end..])? + 1;
            if bytes.get(end) != Some(&b'"') {
                return self.borders(bytes[end..].iter()).then_some(end);
            }
            end += 1;
        }
    }
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

fn count_line_ends(bytes: &[u8]) -> usize {
    let ends_line = |index: usize| match bytes[index] {
        b'\r' => bytes.get(index + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    (0..bytes.len()).filter(|&index| ends_line(index)).count()
}
