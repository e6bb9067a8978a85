//! Works out whether a file writes decimal points or decimal commas.

use memchr::memchr2;

use super::complaints;
use super::notation::Notation;
use super::options::{ReadOptions, Separator};
use super::outline::Outline;
use crate::error::Result;

/// The first cell that can be read in only one way decides for the whole file, if there is one. A file with nothing
/// but the likes of `1,234` is refused, and so is `1.234` between semicolons, which are the
/// separator of countries that group digits with points.
pub(super) fn find(outline: &Outline, options: &ReadOptions) -> Result<Option<char>> {
    match (options.decimal, options.thousands) {
        (Some(mark), _) => return Ok(Some(mark)),
        (_, Some('.')) => return Ok(Some(',')),
        (_, Some(',')) => return Ok(Some('.')),
        _ => {}
    }
    let separator = outline.data.separator;
    let sign_of_comma = if separator == Separator::COMMA { b'"' } else { b',' };
    let (point, comma) = (Notation::new('.', options), Notation::new(',', options));
    let mut doubt = None;

    let decided = outline.data.clone().search(|record| {
        memchr2(b'.', sign_of_comma, record.text().as_bytes())?;
        for (index, cell) in record.cells().enumerate() {
            if !cell.contains(['.', ',']) || !outline.reads(index) || point.is_declared_missing(cell) {
                continue;
            }
            let Some(notation) = [point, comma].into_iter().find(|notation| notation.accepts(cell)) else {
                continue;
            };
            let mut rival = if notation.decimal == '.' { comma } else { point };
            rival.thousands = Some(notation.decimal);
            let is_customary = notation.decimal == '.' && separator != Separator::SEMICOLON;
            if is_customary || !rival.accepts(cell) {
                return Some(notation.decimal);
            }
            doubt.get_or_insert((record.line, index, cell, notation.decimal));
        }
        None
    })?;

    match (decided, doubt) {
        (None, Some((line, index, cell, mark))) => {
            Err(complaints::ambiguous_mark(line, index, cell, mark).into())
        }
        _ => Ok(decided),
    }
}
