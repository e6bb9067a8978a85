//! Writes rows with no comment, since LIBSVM itself takes none.

use std::ops::Range;

use super::QUERY;
use crate::error::Result;
use crate::formats::npy::Source;
use crate::formats::sparse::printing::{Text, write_items};
use crate::formats::{Sink, refuse};

/// Compressed rows of real numbers, whose columns count from zero.
pub struct SamplesToWrite<'a> {
    pub row_starts: &'a [i64],
    pub columns: &'a [u32],
    pub values: Source<'a>,
    pub labels: Source<'a>,
    pub query_ids: Option<Source<'a>>,
}

/// Each label and each entry is an item of work, so that neither long rows nor empty ones make a long task.
pub fn write(sink: &mut dyn Sink, samples: &SamplesToWrite, zero_based: bool) -> Result<()> {
    samples.check()?;
    let items = samples.height() + samples.columns.len();
    write_items(sink, items, &|items, text| samples.print(items, u64::from(!zero_based), text))
}

impl SamplesToWrite<'_> {
    fn height(&self) -> usize {
        self.row_starts.len().saturating_sub(1)
    }

    fn check(&self) -> Result<()> {
        let (starts, entries) = (self.row_starts, self.columns.len());
        let spans_entries = starts.first() == Some(&0) && starts.last() == Some(&(entries as i64));
        if !spans_entries || !starts.is_sorted() || self.values.shape != [entries] {
            return refuse("row starts, columns and values do not make up a matrix");
        }
        if self.labels.shape != [self.height()]
            || self.query_ids.is_some_and(|ids| ids.shape != [self.height()])
        {
            return refuse("labels and query ids must have one element for each row");
        }
        Ok(())
    }

    /// The item that is a row's label. Its entries follow.
    fn label_item(&self, row: usize) -> usize {
        self.row_starts[row] as usize + row
    }

    fn row_of(&self, item: usize) -> usize {
        let (mut row, mut beyond) = (0, self.height());
        while beyond - row > 1 {
            let middle = row.midpoint(beyond);
            if self.label_item(middle) <= item { row = middle } else { beyond = middle }
        }
        row
    }

    fn print(&self, items: Range<usize>, first_index: u64, text: &mut Text) {
        let mut row = self.row_of(items.start);
        for item in items {
            if item == self.label_item(row) {
                self.print_label(row, text);
            } else {
                let entry = item - row - 1;
                text.push(" ");
                text.push_index(u64::from(self.columns[entry]) + first_index);
                text.push(":");
                text.push_element(self.values, entry);
            }
            if item + 1 == self.label_item(row + 1) {
                text.push("\n");
                row += 1;
            }
        }
    }

    fn print_label(&self, row: usize, text: &mut Text) {
        text.push_element(self.labels, row);
        if let Some(ids) = self.query_ids {
            text.push(" ");
            text.push(QUERY);
            text.push_element(ids, row);
        }
    }
}
