//! Settles the table's header, its first row and its columns.

use super::complaints;
use super::notation::{Kind, classify};
use super::options::{Column, ReadOptions, Separator};
use super::preamble::{self, is_header_of};
use super::syntax::{Record, Records};
use crate::error::Result;
use crate::formats::{excerpt, refuse};
use crate::layout::range::{Range, Steps};

pub(super) struct Outline<'a> {
    /// Every one of these records becomes a row or an error.
    pub data: Records<'a>,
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
        if header.is_none() && options.has_header() == Some(true) {
            // Words directly above may be a header that is split wrongly, with data below it.
            if let Some(above) = preamble.last().filter(|_| !top.after_gap) {
                return Err(complaints::header_or_title(above, &top).into());
            }
            header = data.next();
        }

        let first_row = first_row(&data)?;
        let width = table_width(header, first_row, data.clone())?;
        data.table_width = Some(width);
        if !options.missing.iter().any(String::is_empty) {
            if header.is_none() {
                data.skip_through(first_row.line - 1);
            }
            data.trim_bare_rows();
        }
        let selection =
            options.columns.as_deref().map(|columns| select(columns, header, width)).transpose()?;
        Ok(Self { data, first_row, width, selection })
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

fn header_names(header: Record, width: usize) -> Vec<String> {
    let mut names: Vec<_> = header.cells().take(width).map(|name| name.replace("\"\"", "\"")).collect();
    names.resize(width, String::new());
    names
}

fn select(columns: &[Column], header: Option<Record>, width: usize) -> Result<Vec<(usize, usize)>> {
    let names = header.map(|header| header_names(header, width)).unwrap_or_default();
    let mut indices = Vec::new();
    for column in columns {
        match column {
            Column::Index(index) => indices.push(resolve_index(*index, width)?),
            Column::Range(range) => indices.extend(resolve_range(range, width)?.indices()),
            Column::Name(name) => indices.push(resolve_name(name, &names)?),
        }
    }
    let mut selection: Vec<_> = indices.into_iter().zip(0..).collect();
    selection.sort_unstable();
    Ok(selection)
}

fn resolve_range(range: &Range, width: usize) -> Result<Steps> {
    match range.within(width) {
        Ok(steps) if steps.count > 0 => Ok(steps),
        _ => refuse(format!("columns: has the range {range}, but the table has {width} columns")),
    }
}

fn resolve_index(index: isize, width: usize) -> Result<usize> {
    let origin = if index < 0 { width } else { 0 };
    match origin.checked_add_signed(index) {
        Some(resolved) if resolved < width => Ok(resolved),
        _ => refuse(format!("columns: has the index {index}, but the table has {width} columns")),
    }
}

fn resolve_name(name: &str, names: &[String]) -> Result<usize> {
    const LISTED_NAMES: usize = 20;
    let mut matches = (0..names.len()).filter(|&index| names[index] == name);
    let name = excerpt(name);
    match (matches.next(), matches.next()) {
        (Some(index), None) => Ok(index),
        (Some(_), Some(_)) => refuse(format!("columns: has {name}, which the header repeats; give an index")),
        (None, _) => {
            let known: Vec<_> = names.iter().take(LISTED_NAMES).map(|name| excerpt(name)).collect();
            refuse(format!("columns: has {name}, which is not in the header [{}]", known.join(", ")))
        }
    }
}
