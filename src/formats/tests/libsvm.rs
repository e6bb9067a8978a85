use super::{assert_refused, source};
use crate::error::Result;
use crate::formats::npy::Source;
use crate::formats::sparse::libsvm::{self, ReadOptions, Samples, SamplesToWrite};
use crate::types::DType;

const PLAIN: &str = "1 1:0.5 3:-2\n-1\n2 2:7\n";

/// All of these hold the rows of [`PLAIN`].
pub(super) const SPELLINGS: [&str; 6] = [
    PLAIN,
    "\u{feff}+1 1:.5 3:-2 \r\n-1 \r\n\r\n2.0 2:7",
    "# title\n1\t1:5e-1\t3:-2 # a:b\n  -1#\n # 1 1:1\n2  2:+7\n",
    "1 qid:4 1:0.5 3:-2\r-1 qid:4\r2 qid:9 2:7\r",
    "1 01:0.5D+00 3.0:-2\n-1\n2 2: 7\n",
    "# Column indices are zero-based\n#\n1 0:0.5 2:-2\n-1\n2 1:7\n",
];

const DEFAULTS: ReadOptions = ReadOptions {
    dtype: DType::DFloat,
    label_type: DType::DFloat,
    columns: None,
    zero_based: None,
    query_ids: false,
};

pub(super) fn written(samples: &Samples) -> String {
    let (ids, shape) = (&samples.query_ids[..], [samples.query_ids.len()]);
    let parts = SamplesToWrite {
        row_starts: &samples.row_starts,
        columns: &samples.columns,
        values: source(&samples.values),
        labels: source(&samples.labels),
        query_ids: (!ids.is_empty()).then(|| Source {
            dtype: DType::Int64,
            shape: &shape,
            data: bytemuck::cast_slice(ids),
        }),
    };
    let mut text = Vec::new();
    libsvm::write(&mut text, &parts, false).unwrap();
    String::from_utf8(text).unwrap()
}

fn read(text: &str, options: ReadOptions) -> Result<Samples> {
    libsvm::read(text.as_bytes(), &options)
}

#[test]
fn every_spelling_gives_the_same_rows() {
    for text in SPELLINGS {
        let samples = read(text, DEFAULTS).unwrap();
        assert_eq!(
            (samples.shape, &*samples.row_starts, &*samples.columns),
            ([3, 3], &[0, 2, 2, 3][..], &[0, 2, 1][..])
        );
        assert_eq!(written(&samples), PLAIN);
    }
}

#[test]
fn options_settle_the_columns() {
    let shape = |text, options| read(text, options).unwrap().shape;
    assert_eq!(shape("1 5:1 2:1", DEFAULTS), [1, 5]);
    assert_eq!(shape("1 5:1", ReadOptions { zero_based: Some(true), ..DEFAULTS }), [1, 6]);
    assert_eq!(shape("1 5:1", ReadOptions { columns: Some(9), ..DEFAULTS }), [1, 9]);
    assert_eq!(shape("1 4294967295:1", DEFAULTS), [1, 4_294_967_295]);
    assert_eq!(shape("# none", DEFAULTS), [0, 0]);
}

#[test]
fn integers_are_exact() {
    let text = "9007199254740993 qid:-9223372036854775808 1:18446744073709551615\n";
    let options = ReadOptions { dtype: DType::UInt64, label_type: DType::Int64, query_ids: true, ..DEFAULTS };
    assert_eq!(written(&read(text, options).unwrap()), text);
}

#[test]
fn faults_name_their_line() {
    for (line, phrase) in [
        ("1 0:1", "zero_based: true"),
        ("1 -3:1", "negative"),
        ("1 4294967296:1", "4294967295 columns"),
        ("1 2:1 5:1 2:1", "index 2 appears twice"),
        ("1 2", "found \"2\""),
        ("1 2:", "found \"2:\""),
        ("1 a:1", "found \"a:1\""),
        ("1 2:x", "\"x\" is not a number"),
        ("1 2: 3:1", "\"3:1\" is not a number"),
        ("2:1 3:1", "in place of a label"),
        ("1,2 3:1", "one label"),
        ("spam 3:1", "the label \"spam\""),
        ("1 qid:x", "\"qid:x\""),
        ("1 1:1 qid:3", "\"qid:3\""),
    ] {
        assert_refused(read(&format!("# top\n1 1:1\n{line}\n"), DEFAULTS), &["line 3:", phrase]);
    }
    assert_refused(read(PLAIN, ReadOptions { columns: Some(2), ..DEFAULTS }), &["line 1", "columns: 2"]);
    assert_refused(read(PLAIN, ReadOptions { query_ids: true, ..DEFAULTS }), &["line 1", "qid:"]);
    assert_refused(read("0.5", ReadOptions { label_type: DType::Int32, ..DEFAULTS }), &["label_type:"]);
}

#[test]
fn long_and_empty_rows_span_blocks() {
    let row = |label, len| {
        (1..=len).fold(format!("{label}"), |line, index| line + &format!(" {index}:{label}")) + "\n"
    };
    let text: String =
        (0..30_000).map(|label| row(label, if label % 9000 == 7 { 70_000 } else { label % 3 })).collect();
    assert!(written(&read(&text, DEFAULTS).unwrap()) == text);
}
