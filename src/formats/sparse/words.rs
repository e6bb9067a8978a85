//! The words of a line, which runs of spaces and tabs divide.

use memchr::memchr2;

/// No number of this many digits overflows 64 bits.
const MOST_DIGITS: usize = 19;

/// The line neither starts nor ends with a space.
pub(super) struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Takes plain digits and the byte `end` after them, if those come next. Nearly every index is written so,
    /// and this reads it in the pass that finds its end.
    #[inline]
    pub fn digits_before(&mut self, end: u8) -> Option<u64> {
        let mut number = 0;
        for (place, byte) in self.rest.bytes().enumerate() {
            if byte.is_ascii_digit() && place < MOST_DIGITS {
                number = number * 10 + u64::from(byte - b'0');
            } else if byte == end && place > 0 {
                self.rest = self.rest[place + 1..].trim_ascii_start();
                return Some(number);
            } else {
                break;
            }
        }
        None
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let end = memchr2(b' ', b'\t', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest.trim_ascii_start();
        (!word.is_empty()).then_some(word)
    }
}
