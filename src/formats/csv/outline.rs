//! Settles the table's header, its first row and its columns.

use super::notation::{Kind, classify};
use super::options::{ReadOptions, Separator};
use super::preamble::{self, is_header_of};
use super::syntax::{Record, Records};
use super::{comments, complaints, selection};
use crate::error::Result;

pub(super) struct Outline<'a> {
    /// Every one of these records becomes a row or an error.
    pub data: Records<'a>,
    pub header: Option<Record<'a>>,
    pub first_row: Record<'a>,
    /// The cells that every row must have. Any further ones must be empty.
    pub width: usize,
    /// Pairs of a column in the file and its place in the result, in the file's order.
    /// `None` stands for all columns.
    pub selection: Option<Vec<(usize, usize)>>,
}

impl<'a> Outline<'a> {
    pub fn find(mut data: Records<'a>, options: &ReadOptions) -> Result<Self> {
        let preamble: Vec<_> = match options.has_header() {
            Some(false) => Vec::new(),
            _ => {
                let length = preamble::length(data.clone(), options)?;
                data.by_ref().take(length).collect()
            }
        };
        let first_row = |data: &Records<'a>| data.clone().next().ok_or_else(complaints::no_rows);
        let top = first_row(&data)?;
        let mut header = preamble.last().copied().filter(|names| is_header_of(names, &top));
        if let Some(above) = preamble.last() {
            check_not_one_column(above, data.clone(), options)?;
        }
        let below_preamble = data.clone();
        if header.is_none() && options.has_header() == Some(true) {
            // Words directly above may be a header that is split wrongly, with data below it.
            if let Some(above) = preamble.last().filter(|_| !top.after_gap) {
                return Err(complaints::header_or_title(above, &top).into());
            }
            header = comments::header(data.clone(), &top, options)?.or_else(|| data.next());
        }

        let first_row = first_row(&data)?;
        let width = table_width(header, first_row, data.clone())?;
        data.table_width = Some(width);
        match header {
            Some(names) => data.skip_through(names.line),
            // An empty row sets a title apart from the table.
            None if !preamble.is_empty() && !options.keeps_empty_rows() => {
                data.skip_through(first_row.line - 1)
            }
            None => {}
        }
        let select = |columns| selection::select(columns, header, width);
        let selection = options.columns.as_deref().map(select).transpose()?;

        let outline = Self { data, header, first_row, width, selection };
        comments::check_none_is_a_row(below_preamble, &outline, options)?;
        outline.check_edges(options)?;
        Ok(outline)
    }

    /// The same table, for `data` from further down.
    pub fn continued(&self, mut data: Records<'a>, options: &ReadOptions) -> Result<Self> {
        data.table_width = Some(self.width);
        let outline = Self { data, selection: self.selection.clone(), ..*self };
        comments::check_none_is_a_row(outline.data.clone(), &outline, options)?;
        outline.check_edges(options)?;
        Ok(outline)
    }

    /// Within a table, a row of empty cells is one of missing values. At its edge it may also be the
    /// margin that a spreadsheet saves.
    fn check_edges(&self, options: &ReadOptions) -> Result<()> {
        if options.keeps_empty_rows() {
            return Ok(());
        }
        let top = self.data.clone().next().map(|row| row.line);
        let above = top.filter(|&line| self.header.is_none() && line < self.first_row.line);
        above
            .or_else(|| self.data.bare_line_at_end())
            .map_or(Ok(()), |line| Err(complaints::row_or_margin(line).into()))
    }

    pub fn columns(&self) -> usize {
        self.selection.as_ref().map_or(self.width, Vec::len)
    }

    pub fn reads(&self, index: usize) -> bool {
        let has_index =
            |pairs: &Vec<(usize, usize)>| pairs.binary_search_by_key(&index, |pair| pair.0).is_ok();
        self.selection.as_ref().is_none_or(has_index)
    }
}

/// Under a single word, rows such as `1,5` are either two columns with a title or one column of
/// decimal commas with a header.
fn check_not_one_column(above: &Record, data: Records, options: &ReadOptions) -> Result<()> {
    let was_guessed = options.separator.is_none() && options.decimal.is_none();
    let is_one_number = |record: Record| classify(record.text(), options) == Kind::Value;
    let mut sample = data.clone().take(preamble::SAMPLED_RECORDS);
    if !was_guessed || data.separator != Separator::COMMA || above.cells().count() > 1 {
        return Ok(());
    }
    match data.clone().next() {
        Some(row) if row.extent() == 2 && !row.after_gap && sample.all(is_one_number) => {
            Err(complaints::one_column_or_two(&row).into())
        }
        _ => Ok(()),
    }
}

/// Empty cells at the end of the first row are a column if the header or any row fills them, and
/// otherwise only trailing separators.
fn table_width(header: Option<Record>, first_row: Record, data: Records) -> Result<usize> {
    let most = first_row.cells().count();
    let mut width = header.map_or(1, |names| names.extent().max(1));
    data.search(|record| {
        width = width.max(record.extent().min(most));
        (width >= most).then_some(())
    })?;
    Ok(width)
}
