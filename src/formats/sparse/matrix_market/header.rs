//! The banner and the line of sizes, which say how to read the rest.

use crate::error::Result;
use crate::formats::excerpt;
use crate::formats::sparse::Cause;
use crate::formats::sparse::lines::{Lines, end_of_line};
use crate::formats::sparse::numbers::whole_number;
use crate::formats::sparse::words::Words;
use crate::pattern::LONGEST_AXIS;
use crate::types::{DType, Kind};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Coordinate,
    /// Every value without its position, column by column.
    Array,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Real,
    Integer,
    /// SciPy's addition to the format.
    Unsigned,
    Complex,
    /// Positions alone, which stand for ones.
    Pattern,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

const FORMATS: [(&str, Format); 2] = [("coordinate", Format::Coordinate), ("array", Format::Array)];

const FIELDS: [(&str, Field); 6] = [
    ("real", Field::Real),
    ("double", Field::Real),
    ("integer", Field::Integer),
    ("unsigned-integer", Field::Unsigned),
    ("complex", Field::Complex),
    ("pattern", Field::Pattern),
];

const SYMMETRIES: [(&str, Symmetry); 4] = [
    ("general", Symmetry::General),
    ("symmetric", Symmetry::Symmetric),
    ("skew-symmetric", Symmetry::Skew),
    ("hermitian", Symmetry::Hermitian),
];

pub(super) struct Header<'a> {
    pub format: Format,
    pub field: Field,
    pub symmetry: Symmetry,
    /// The type that the values are read as.
    pub dtype: DType,
    pub shape: [usize; 2],
    /// The lines of entries that should follow. Nothing is allocated on the strength of it.
    pub count: u64,
    pub line_of_sizes: &'a str,
}

impl<'a> Header<'a> {
    /// Leaves `lines` at the first entry. To them the banner is a comment.
    pub fn read(text: &'a str, lines: &mut Lines<'a>, dtype: Option<DType>) -> Result<Self> {
        let start = text.trim_ascii_start();
        let banner = start[..end_of_line(start, 0)].trim_ascii_end();
        let mut header = Self::from_banner(banner, dtype).map_err(|cause| lines.complaint(banner, &cause))?;
        let Some(line) = lines.next() else {
            return Err(lines.complaint(banner, "no line of sizes follows the banner"));
        };
        header.read_sizes(line).map_err(|cause| lines.complaint(line, &cause))?;
        Ok(header)
    }

    fn from_banner(banner: &str, dtype: Option<DType>) -> Result<Self, Cause> {
        let mut words = Words::new(banner.trim_start_matches('%').trim_ascii_start());
        // Collections of graphs often start it with a single mark.
        if !banner.starts_with('%')
            || !words.next().is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
        {
            let example = "%%MatrixMarket matrix coordinate real general";
            return Err(format!("expected a banner such as \"{example}\", but found {}", excerpt(banner)));
        }
        choose(&mut words, &[("matrix", ())])?;
        let format = choose(&mut words, &FORMATS)?;
        let field = choose(&mut words, &FIELDS)?;
        let symmetry = choose(&mut words, &SYMMETRIES)?;
        if format == Format::Array && field == Field::Pattern {
            return Err("an array lists values, so it cannot be a pattern".into());
        }
        let dtype = dtype.unwrap_or(match field {
            Field::Real | Field::Pattern => DType::DFloat,
            Field::Integer => DType::Int64,
            Field::Unsigned => DType::UInt64,
            Field::Complex => DType::DComplex,
        });
        if field == Field::Complex && dtype.kind() != Kind::Complex {
            return Err(format!("the matrix is complex, so type: cannot be {dtype}"));
        }
        Ok(Self { format, field, symmetry, dtype, shape: [0, 0], count: 0, line_of_sizes: "" })
    }

    fn read_sizes(&mut self, line: &'a str) -> Result<(), Cause> {
        let size = |word| u64::try_from(whole_number(word)?).ok();
        let sizes: Option<Vec<_>> = Words::new(line).take(4).map(size).collect();
        let unexpected = |what| format!("expected the numbers of {what}, but found {}", excerpt(line));
        let (rows, columns, count) = match (self.format, sizes.as_deref()) {
            (Format::Coordinate, Some(&[rows, columns, count])) => (rows, columns, Some(count)),
            (Format::Coordinate, _) => return Err(unexpected("rows, columns and entries")),
            (Format::Array, Some(&[rows, columns])) => (rows, columns, None),
            (Format::Array, _) => return Err(unexpected("rows and columns")),
        };
        if rows.max(columns) > LONGEST_AXIS as u64 {
            return Err(format!(
                "an axis can have at most {LONGEST_AXIS} elements, not {}",
                rows.max(columns)
            ));
        }
        if self.symmetry != Symmetry::General && rows != columns {
            return Err(format!("the banner declares a symmetry, but {rows} by {columns} is not square"));
        }
        self.count = count.unwrap_or(match self.symmetry {
            Symmetry::General => rows * columns,
            Symmetry::Symmetric | Symmetry::Hermitian => rows * (rows + 1) / 2,
            Symmetry::Skew => rows * rows.saturating_sub(1) / 2,
        });
        self.shape = [rows as usize, columns as usize];
        self.line_of_sizes = line;
        Ok(())
    }
}

fn choose<T: Copy>(words: &mut Words, choices: &[(&str, T)]) -> Result<T, Cause> {
    let word = words.next();
    let chosen = choices.iter().find(|(name, _)| word.is_some_and(|word| word.eq_ignore_ascii_case(name)));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        let found = word.map_or("its end".into(), excerpt);
        format!("expected {} in the banner, but found {found}", names.join(" or "))
    })
}
