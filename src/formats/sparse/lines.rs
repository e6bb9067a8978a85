//! The lines of a file that hold data, and how threads share them.

use memchr::{memchr_iter, memchr2, memchr3};

use super::Cause;
use crate::error::{Error, Result};
use crate::threads;

/// The bytes of one task, which goes on to the end of its last line.
const BLOCK: usize = 1 << 16;

/// Parsing a byte of text costs about this many additions.
const WORK_PER_BYTE: usize = 4;

/// Yields each line that is not blank once its comment is gone, without the space around it.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    file: &'a str,
    rest: &'a str,
    comment_mark: u8,
}

impl<'a> Lines<'a> {
    pub fn new(file: &'a str, comment_mark: u8) -> Self {
        Self { file, rest: file, comment_mark }
    }

    /// The text above `line`, which is a slice of the file.
    pub fn above(&self, line: &str) -> &'a str {
        &self.file[..line.as_ptr().addr() - self.file.as_ptr().addr()]
    }

    /// Lines are counted only here, as an editor counts them, so that parsing need not.
    pub fn complaint(&self, line: &str, cause: &str) -> Box<Error> {
        let above = self.above(line).as_bytes();
        let lone_returns = memchr_iter(b'\r', above).filter(|place| above.get(place + 1) != Some(&b'\n'));
        let number = 1 + memchr_iter(b'\n', above).count() + lone_returns.count();
        Error::Format(format!("line {number}: {cause}")).into()
    }

    /// Like `count`. Unless a line is indented, its first byte tells whether it holds data, which vectorises.
    pub fn count_quickly(self) -> usize {
        /// Few enough for a count of one byte, which fills the most lanes.
        const RUN: usize = 192;
        let bytes = self.rest.as_bytes();
        if !bytes.first().copied().is_some_and(is_line_end) {
            return self.count();
        }
        let mut count = 0;
        for (earlier, run) in bytes.chunks(RUN).zip(bytes[1..].chunks(RUN)) {
            let (mut found, mut indented) = (0, 0);
            for (&before, &byte) in earlier.iter().zip(run) {
                let is_first = u8::from(is_line_end(before)) & u8::from(!is_line_end(byte));
                found += is_first & u8::from(byte != self.comment_mark);
                indented |= is_first & u8::from(byte <= b' ');
            }
            if indented != 0 {
                return self.count();
            }
            count += usize::from(found);
        }
        count
    }

    pub fn into_blocks(mut self) -> Blocks<'a> {
        let work = self.rest.len().saturating_mul(WORK_PER_BYTE);
        let mut blocks = Vec::new();
        while !self.rest.is_empty() {
            let (block, rest) = self.rest.split_at(end_of_line(self.rest, BLOCK.min(self.rest.len())));
            blocks.push(Self { rest: block, ..self });
            self.rest = rest;
        }
        Blocks { blocks, work }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        loop {
            let text = self.rest.trim_ascii_start();
            if text.is_empty() {
                return None;
            }
            let end = memchr3(b'\n', b'\r', self.comment_mark, text.as_bytes()).unwrap_or(text.len());
            let has_comment = text.as_bytes().get(end) == Some(&self.comment_mark);
            self.rest = &text[if has_comment { end_of_line(text, end) } else { end }..];
            if end > 0 {
                return Some(text[..end].trim_ascii_end());
            }
        }
    }
}

fn is_line_end(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

pub(super) fn end_of_line(text: &str, from: usize) -> usize {
    memchr2(b'\n', b'\r', &text.as_bytes()[from..]).map_or(text.len(), |distance| from + distance)
}

pub(super) struct Blocks<'a> {
    blocks: Vec<Lines<'a>>,
    work: usize,
}

impl<'a> Blocks<'a> {
    pub fn measure<T: Send>(&self, measure: impl Fn(Lines<'a>) -> T + Sync) -> Result<Vec<T>> {
        threads::map(self.blocks.len(), self.work, |block| measure(self.blocks[block].clone()))
    }

    /// Gives each line to `parse`, with its block's part of the result and its place in that block. Of several
    /// faults, the first in the file is reported.
    pub fn parse<P: Send>(
        &self,
        parts: &mut [P],
        parse: impl Fn(&mut P, usize, &str) -> Result<(), Cause> + Sync,
    ) -> Result<()> {
        let mut faults = vec![None; self.blocks.len()];
        let tasks = self.blocks.iter().zip(parts).zip(&mut faults).collect();
        threads::for_each_item(tasks, self.work, |((block, part), fault)| {
            let mut lines = block.clone().enumerate();
            *fault = lines.find_map(|(place, line)| Some((line, parse(part, place, line).err()?)));
        })?;
        match faults.into_iter().flatten().next() {
            Some((line, cause)) => Err(self.blocks[0].complaint(line, &cause)),
            None => Ok(()),
        }
    }
}

/// Takes a block's part from the front of what is left of a result.
pub(super) fn take_part<'a, T>(unassigned: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    unassigned.split_off_mut(..len).expect("the result has room for all that was counted")
}
