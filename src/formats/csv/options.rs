//! What a caller can say about a file. Error messages name these fields as keywords.

use crate::error::Result;
use crate::formats::{excerpt, refuse};
use crate::layout::range::Range;

/// Whatever is left at its default is worked out from the file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub separator: Option<Separator>,
    /// `.` or `,`.
    pub decimal: Option<char>,
    /// The mark between groups of digits.
    pub thousands: Option<char>,
    /// Lines to ignore at the top, counted as an editor counts them.
    pub skip_rows: usize,
    /// `true`: the table's first row holds names, even if they are numbers. `false`: nothing above
    /// the data is to be passed over.
    pub header: Option<bool>,
    /// Further spellings of a missing cell, matched as text. Rows of bare separators are missing
    /// cells within the table and blank lines above or below it; `""` here keeps those too.
    pub missing: Vec<String>,
    /// The columns to read, in this order. The others may hold anything.
    pub columns: Option<Vec<Column>>,
}

#[derive(Clone, Debug)]
pub enum Column {
    /// Counted from zero, or from the end if negative.
    Index(isize),
    /// Several, as a subscript names them.
    Range(Range),
    /// As spelled in the header.
    Name(String),
}

/// The ASCII character between cells. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separator(pub(super) u8);

impl Separator {
    pub const COMMA: Self = Self(b',');
    pub const SEMICOLON: Self = Self(b';');
    pub const TAB: Self = Self(b'\t');
    pub const BAR: Self = Self(b'|');
    pub const SPACES: Self = Self(b' ');

    pub fn new(text: &str) -> Result<Self> {
        match *text.as_bytes() {
            [byte @ (b' ' | b'\t')] => Ok(Self(byte)),
            [byte] if byte.is_ascii_punctuation() && !b"\"#+-.".contains(&byte) => Ok(Self(byte)),
            _ => refuse(format!(
                "separator: must be a space, a tab or one punctuation mark other than \" # + - and ., not {}",
                excerpt(text)
            )),
        }
    }

    pub(super) fn as_char(self) -> char {
        char::from(self.0)
    }
}

impl ReadOptions {
    pub(super) fn check(&self) -> Result<()> {
        if self.decimal.is_some_and(|mark| !matches!(mark, '.' | ',')) {
            return refuse("decimal: must be \".\" or \",\"");
        }
        if self.thousands.is_some_and(|mark| mark.is_alphanumeric() || matches!(mark, '+' | '-')) {
            return refuse("thousands: cannot be a digit, a letter or a sign");
        }
        if self.thousands.is_some() && self.thousands == self.decimal {
            return refuse("decimal: and thousands: must differ");
        }
        if self.columns.as_ref().is_some_and(Vec::is_empty) {
            return refuse("columns: must name at least one column");
        }
        Ok(())
    }

    /// Choosing a column by name implies that there is a header.
    pub(super) fn has_header(&self) -> Option<bool> {
        let by_name = self.columns.iter().flatten().any(|column| matches!(column, Column::Name(_)));
        self.header.or(by_name.then_some(true))
    }
}
