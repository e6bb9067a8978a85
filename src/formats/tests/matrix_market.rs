use std::io::Write;

use flate2::write::GzEncoder;

use super::{assert_refused, scalars, source};
use crate::error::Result;
use crate::formats::sparse::matrix_market::{self, Entries};
use crate::types::{DType, Scalar};

/// All of these hold `[[1.5, 0, 0], [0, 0, -20]]`.
pub(super) const SPELLINGS: [&str; 7] = [
    "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 1 1.5\n2 3 -20\n",
    "\u{feff}%%matrixmarket MATRIX Coordinate Real General \r\n%\r\n\r\n2 3 2\r\n1 1 1.5\r\n2 3 -20",
    "\n%MatrixMarket matrix coordinate double general\r2 3 2\r1 1 +1.5\r2 3 -2e1\r\r",
    "%%MatrixMarket matrix coordinate real general\n   2   3   2\n   1   1  0.15D+01\n   2   3 -0.2+002\n",
    "%%MatrixMarket\tmatrix coordinate real general\n2\t3\t2 % é\n1\t1\t1.5\t\n % more\n\n2\t3\t-20% last\n",
    "%%MatrixMarket matrix coordinate real general\n2.0 3.0 2.0\n1.0e+00 1.0e+00 1.5\n2. 3. -20.\n",
    "%%MatrixMarket matrix array real general\n2 3\n1.5\n0\n0\n0\n0\n-20\n",
];

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(super) fn triples(entries: &Entries) -> Vec<(u32, u32, Scalar)> {
    let positions = entries.rows.iter().zip(entries.columns.iter());
    positions.zip(scalars(&entries.values)).map(|((&row, &column), value)| (row, column, value)).collect()
}

pub(super) fn written(entries: &Entries) -> Vec<u8> {
    let mut text = Vec::new();
    matrix_market::write(&mut text, entries.shape, &entries.rows, &entries.columns, source(&entries.values))
        .unwrap();
    text
}

fn read_as(dtype: Option<DType>, kind: &str, rest: &str) -> Result<Entries> {
    matrix_market::read(format!("%%MatrixMarket matrix {kind}\n{rest}").as_bytes(), dtype)
}

fn read(kind: &str, rest: &str) -> Result<Entries> {
    read_as(None, kind, rest)
}

/// The lines of entries that the matrix is written with.
fn meaning(kind: &str, rest: &str) -> String {
    let text = String::from_utf8(written(&read(kind, rest).unwrap())).unwrap();
    text.lines().skip(2).collect::<Vec<_>>().join("; ")
}

#[test]
fn every_spelling_gives_the_same_matrix() {
    let plain = SPELLINGS[0].as_bytes();
    let mut files = SPELLINGS.map(Vec::from).to_vec();
    files.push(SPELLINGS[1].encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push([plain, b"% Latin-1: \xe9"].concat());
    files.push([gzip(&plain[..50]), gzip(&plain[50..])].concat());
    for file in files {
        let entries = matrix_market::read(&file, None).unwrap();
        assert_eq!(entries.shape, [2, 3]);
        assert_eq!(triples(&entries), [(0, 0, Scalar::Float(1.5)), (1, 2, Scalar::Float(-20.0))]);
    }
}

#[test]
fn symmetries_imply_mirror_images() {
    assert_eq!(
        meaning("coordinate pattern symmetric", "3 3 3\n1 1\n2 1\n1 3"),
        "1 1 1; 2 1 1; 1 2 1; 1 3 1; 3 1 1"
    );
    assert_eq!(meaning("coordinate integer skew-symmetric", "2 2 1\n2 1 7"), "2 1 7; 1 2 -7");
    assert_eq!(meaning("coordinate complex hermitian", "2 2 1\n2 1 3 4"), "2 1 3 4; 1 2 3 -4");
    assert_eq!(meaning("coordinate complex skew-symmetric", "2 2 1\n2 1 3 4"), "2 1 3 4; 1 2 -3 -4");
    assert_eq!(meaning("array real symmetric", "2 2\n1\n2\n3"), "1 1 1; 2 1 2; 1 2 2; 2 2 3");
    assert_eq!(meaning("array real skew-symmetric", "3 3\n1\n0\n3"), "2 1 1; 1 2 -1; 3 2 3; 2 3 -3");
}

#[test]
fn values_are_exact() {
    for (field, values) in [
        ("integer", "-9223372036854775808\n9223372036854775807\n9007199254740993"),
        ("unsigned-integer", "18446744073709551615\n1\n2"),
        ("real", "5e-324\n0.30000000000000004\n-inf"),
    ] {
        let listed: Vec<_> = values.lines().zip(1..).map(|(value, row)| format!("{row} 1 {value}")).collect();
        assert_eq!(meaning(&format!("array {field} general"), &format!("3 1\n{values}")), listed.join("; "));
    }
    // By way of a double, this one rounds to its neighbour.
    let single = read_as(Some(DType::SFloat), "array real general", "1 1\n7.038531e-26").unwrap();
    assert_eq!(scalars(&single.values), [Scalar::Float(7.038531e-26_f32.into())]);
    assert_eq!(meaning("array integer general", "1 1\n9.007199254740993e15"), "1 1 9007199254740993");
    assert_eq!(meaning("array real general", "1 1\n-nan(ind)"), "1 1 nan");
}

#[test]
fn faults_name_their_line() {
    const GENERAL: &str = "coordinate real general";
    for (kind, rest, phrases) in [
        ("coordinate real", "", &["line 1", "general or symmetric", "its end"][..]),
        ("coordinate text general", "", &["line 1", "\"text\""]),
        ("array pattern general", "", &["line 1", "pattern"]),
        (GENERAL, "% only this", &["line 1", "no line of sizes"]),
        (GENERAL, "%\r\n\r2 2", &["line 4", "rows, columns and entries"]),
        (GENERAL, "4294967296 1 0", &["line 2", "at most 4294967295"]),
        (GENERAL, "2 2 99999999999999\n1 1 1", &["line 2", "but 1 follow", "truncated"]),
        (GENERAL, "2 2 1\n1 1 1\n2 2 2", &["line 2", "but 2 follow"]),
        (GENERAL, "2 2 1\n0 1 1", &["line 3", "row 0", "from 1"]),
        (GENERAL, "2 2 1\n1 3 1", &["line 3", "column 3"]),
        (GENERAL, "2 2 1\n1 1", &["line 3", "a row, a column and a value"]),
        (GENERAL, "2 2 1\n1 1 1 1", &["line 3", "\"1 1 1 1\""]),
        (GENERAL, "2 2 1\n1 1 1,5", &["line 3", "\"1,5\" is not a number"]),
        ("coordinate integer general", "2 2 1\n1 1 1.5", &["line 3", "whole", "type:"]),
        ("coordinate real symmetric", "2 3 0", &["line 2", "not square"]),
        ("coordinate real symmetric", "2 2 2\n2 1 5\n\n1 2 5", &["line 5", "twice", "general"]),
        ("coordinate real skew-symmetric", "2 2 1\n1 1 5", &["line 3", "diagonal"]),
        ("coordinate unsigned-integer skew-symmetric", "2 2 1\n2 1 5", &["line 3", "UInt64"]),
        ("array real general", "2 2\n1 2\n3 4", &["line 3", "one value"]),
        ("array real general", "4294967295 4294967295\n1", &["line 2", "truncated"]),
    ] {
        assert_refused(read(kind, rest), phrases);
    }
    assert_refused(read_as(Some(DType::DFloat), "array complex general", ""), &["line 1", "complex"]);
    assert_refused(read_as(Some(DType::Int8), "array integer general", "1 1\n128"), &["line 3", "Int8"]);
    assert_refused(matrix_market::read(b"2 2 0", None), &["line 1", "banner"]);
    assert_refused(matrix_market::read(b"BZh91AY", None), &["bzip2"]);
    assert_refused(matrix_market::read(&gzip(SPELLINGS[0].as_bytes())[..40], None), &["gzip", "truncated"]);
}

#[test]
fn a_file_of_many_blocks_keeps_its_order_and_its_first_fault() {
    let lines: String = (1..=300_000).map(|row| format!("{row} 2 {row}.5\n")).collect();
    let file = format!("%%MatrixMarket matrix coordinate real general\n300000 2 300000\n{lines}");
    assert!(written(&matrix_market::read(&gzip(file.as_bytes()), None).unwrap()) == file.as_bytes());

    let damaged = file.replace(" 100000.5", " x").replace(" 290000.5", " y");
    assert_refused(matrix_market::read(damaged.as_bytes(), None), &["line 100002:", "\"x\""]);
}
