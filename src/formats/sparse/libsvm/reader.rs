//! Parses rows into compressed form.

use memchr::{memchr_iter, memmem};

use super::QUERY;
use crate::error::Result;
use crate::formats::npy::Contents;
use crate::formats::sparse::Cause;
use crate::formats::sparse::lines::{Lines, take_part};
use crate::formats::sparse::numbers::{Numbers, whole_number};
use crate::formats::sparse::unpacking::with_text;
use crate::formats::sparse::words::Words;
use crate::formats::{excerpt, refuse};
use crate::memory::Scratch;
use crate::pattern::LONGEST_AXIS;
use crate::types::DType;

/// What scikit-learn may write in a comment above the first row.
const NOTE_OF_ZERO_BASE: &str = "indices are zero-based";

/// Error messages name these as keywords. Both types are real.
pub struct ReadOptions {
    pub dtype: DType,
    pub label_type: DType,
    /// Unless given, the last column is the last that has an entry.
    pub columns: Option<usize>,
    /// Unless given, indices count from one or from where a comment says. The indices themselves are no guide:
    /// two files of one data set could come out a column apart.
    pub zero_based: Option<bool>,
    /// Whether every row must have a query, which is then kept.
    pub query_ids: bool,
}

/// Columns count from zero. Within a row they are distinct, and in the file's order.
pub struct Samples {
    pub shape: [usize; 2],
    pub row_starts: Scratch<i64>,
    pub columns: Scratch<u32>,
    pub values: Contents,
    pub labels: Contents,
    /// Empty unless they were asked for.
    pub query_ids: Scratch<i64>,
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Samples> {
    if options.columns.is_some_and(|columns| columns > LONGEST_AXIS) {
        return refuse(format!("columns: can be at most {LONGEST_AXIS}"));
    }
    with_text(bytes, |text| {
        let lines = Lines::new(text, b'#');
        let is_zero_based = options.zero_based.unwrap_or_else(|| notes_zero_base(&lines));
        let parser = Parser {
            options,
            first_index: i128::from(!is_zero_based),
            values: Numbers::new(options.dtype, "type"),
            labels: Numbers::new(options.label_type, "label_type"),
        };
        parser.read(lines)
    })
}

fn notes_zero_base(lines: &Lines) -> bool {
    let comments = lines.clone().next().map_or("", |first| lines.above(first));
    memmem::find(comments.as_bytes(), NOTE_OF_ZERO_BASE.as_bytes()).is_some()
}

fn count_rows_and_entries(lines: Lines) -> (usize, usize) {
    lines.fold((0, 0), |(rows, entries), line| (rows + 1, entries + count_features(line)))
}

/// Exact for a line that is well formed, and never too few for the part of one before its fault.
fn count_features(line: &str) -> usize {
    let mut words = Words::new(line);
    words.next();
    memchr_iter(b':', words.rest().as_bytes()).count() - usize::from(words.rest().starts_with(QUERY))
}

/// A block's share of the result.
struct Part<'a> {
    row_ends: &'a mut [i64],
    columns: &'a mut [u32],
    values: &'a mut [u8],
    labels: &'a mut [u8],
    query_ids: &'a mut [i64],
    entries_before: usize,
    filled: usize,
    width: usize,
}

struct Parser<'a> {
    options: &'a ReadOptions,
    first_index: i128,
    values: Numbers,
    labels: Numbers,
}

impl Parser<'_> {
    fn read(&self, lines: Lines) -> Result<Samples> {
        let blocks = lines.into_blocks();
        let counts = blocks.measure(count_rows_and_entries)?;
        let height = counts.iter().map(|&(rows, _)| rows).sum();
        let mut samples = self.allocate(height, counts.iter().map(|&(_, entries)| entries).sum())?;

        let mut parts = self.divide(&mut samples, &counts);
        blocks.parse(&mut parts, |part, row, line| self.parse_row(part, row, line))?;
        let widest = parts.iter().map(|part| part.width).max().unwrap_or(0);
        samples.shape[1] = self.options.columns.unwrap_or(widest);
        Ok(samples)
    }

    fn allocate(&self, height: usize, entries: usize) -> Result<Samples> {
        let mut row_starts = Scratch::new(height + 1)?;
        row_starts[0] = 0;
        Ok(Samples {
            shape: [height, 0],
            row_starts,
            columns: Scratch::new(entries)?,
            values: self.values.allocate(entries)?,
            labels: self.labels.allocate(height)?,
            query_ids: Scratch::new(self.queries_in(height))?,
        })
    }

    fn queries_in(&self, rows: usize) -> usize {
        if self.options.query_ids { rows } else { 0 }
    }

    fn divide<'a>(&self, samples: &'a mut Samples, counts: &[(usize, usize)]) -> Vec<Part<'a>> {
        let (mut row_ends, mut columns) = (&mut samples.row_starts[1..], &mut samples.columns[..]);
        let (mut values, mut labels) = (&mut samples.values.data[..], &mut samples.labels.data[..]);
        let mut query_ids = &mut samples.query_ids[..];
        let mut parts = Vec::new();
        let mut entries_before = 0;
        for &(rows, entries) in counts {
            parts.push(Part {
                row_ends: take_part(&mut row_ends, rows),
                columns: take_part(&mut columns, entries),
                values: take_part(&mut values, entries * self.values.dtype.size()),
                labels: take_part(&mut labels, rows * self.labels.dtype.size()),
                query_ids: take_part(&mut query_ids, self.queries_in(rows)),
                entries_before,
                filled: 0,
                width: 0,
            });
            entries_before += entries;
        }
        parts
    }

    fn parse_row(&self, part: &mut Part, row: usize, line: &str) -> Result<(), Cause> {
        let mut words = Words::new(line);
        let label = words.next().unwrap_or_default();
        let label = self.labels.parse(label).map_err(|cause| bad_label(label, cause))?;
        self.labels.store(label, part.labels, row);

        let query = query(&mut words)?;
        if self.options.query_ids {
            part.query_ids[row] =
                query.ok_or("query_ids: asks for a qid: after the label, and there is none")?;
        }

        let start = part.filled;
        while !words.rest().is_empty() {
            let (index, value) = feature(&mut words)?;
            let column = self.column(index)?;
            self.values.store(self.values.parse(value)?, part.values, part.filled);
            part.columns[part.filled] = column;
            part.filled += 1;
            part.width = part.width.max(column as usize + 1);
        }
        part.row_ends[row] = (part.entries_before + part.filled) as i64;
        match repeated(&part.columns[start..part.filled]) {
            Some(column) => Err(format!("index {} appears twice", i128::from(column) + self.first_index)),
            None => Ok(()),
        }
    }

    #[inline]
    fn column(&self, index: i128) -> Result<u32, Cause> {
        let width = self.options.columns.unwrap_or(LONGEST_AXIS) as i128;
        if (self.first_index..self.first_index + width).contains(&index) {
            Ok((index - self.first_index) as u32)
        } else {
            Err(self.out_of_range(index))
        }
    }

    #[cold]
    fn out_of_range(&self, index: i128) -> Cause {
        let first = self.first_index;
        match self.options.columns {
            _ if index < 0 => format!("index {index} is negative"),
            _ if index < first => {
                "there is an index 0, but indices count from 1; pass zero_based: true if they count from 0"
                    .into()
            }
            Some(columns) => format!("index {index} is past columns: {columns}, with indices from {first}"),
            None => format!("index {index} is past the {LONGEST_AXIS} columns that a matrix can have"),
        }
    }
}

#[cold]
fn bad_label(word: &str, cause: Cause) -> Cause {
    if word.contains(':') {
        format!("the row starts with {} in place of a label", excerpt(word))
    } else if word.contains(',') {
        format!("the label {cause}; a row has one label, and its decimal mark is a point")
    } else {
        format!("the label {cause}")
    }
}

fn query(words: &mut Words) -> Result<Option<i64>, Cause> {
    if !words.rest().starts_with(QUERY) {
        return Ok(None);
    }
    let word = words.next().unwrap_or_default();
    let id = whole_number(&word[QUERY.len()..]).and_then(|id| i64::try_from(id).ok());
    id.map(Some).ok_or_else(|| format!("{} does not name a query by an integer of 64 bits", excerpt(word)))
}

/// The index and the value of the next word.
#[inline]
fn feature<'a>(words: &mut Words<'a>) -> Result<(i128, &'a str), Cause> {
    let start = words.rest();
    let pair = match words.digits_before(b':') {
        Some(index) => words.next().map(|value| (index.into(), value)),
        None => {
            let halves = words.next().and_then(|word| word.split_once(':'));
            halves.and_then(|(index, value)| Some((whole_number(index)?, value)))
        }
    };
    pair.ok_or_else(|| {
        let word = Words::new(start).next().unwrap_or_default();
        format!("expected an index and a value, as in 3:0.5, but found {}", excerpt(word))
    })
}

fn repeated(columns: &[u32]) -> Option<u32> {
    if columns.is_sorted_by(|left, right| left < right) {
        return None;
    }
    let mut sorted = columns.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
