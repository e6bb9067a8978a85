//! Seeded mutation fuzzers. Whatever the bytes, a parser must give a consistent result or a format
//! error: no panic, and no failed allocation. Each runs for `RUMO_FUZZ_SECONDS` (default 1) from
//! `RUMO_FUZZ_SEED` (default 1).

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::csv::{SPELLINGS, floats};
use super::matrix_market::{gzip, triples};
use super::npy::{file, file_with};
use super::npz::{FROM_NUMPY, archive, deflated, sparse_archive};
use crate::error::{Error, Result};
use crate::formats::csv::{self, Column, CommentMark, ReadOptions, Separator, Values};
use crate::formats::npy::{self, Contents};
use crate::formats::sparse::{libsvm, matrix_market};
use crate::formats::{npz, png, safetensors};
use crate::types::DType;

/// Knuth's 64-bit linear congruential generator, of which only the good high bits are used.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    fn rarely<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (self.below(5) == 0).then(|| self.pick(items).clone())
    }

    fn mutate(&mut self, bytes: &mut Vec<u8>, tokens: &[&[u8]]) {
        let start = self.below(bytes.len() + 1);
        let end = bytes.len().min(start + 1 + self.below(12));
        let token = *self.pick(tokens);
        let (range, replacement) = match self.below(16) {
            0 => (start..bytes.len(), Vec::new()),
            1..3 => (start..end, Vec::new()),
            3..5 => (start..start, bytes[start..end].repeat(1 + self.below(20))),
            5..8 => (start..start, token.to_vec()),
            8..12 => (start..bytes.len().min(start + token.len()), token.to_vec()),
            _ => (start..bytes.len().min(start + 1), vec![self.below(256) as u8]),
        };
        bytes.splice(range, replacement);
    }
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |value| value.parse().expect("a whole number"))
}

fn fuzz(samples: &[Vec<u8>], tokens: &[&[u8]], check: impl Fn(&[u8], &mut Random) -> Result<()>) {
    const FEWEST_CASES: u64 = 1000;
    let mut random = Random(setting("RUMO_FUZZ_SEED"));
    let (start, seconds) = (Instant::now(), setting("RUMO_FUZZ_SECONDS"));
    let (mut accepted, mut refused) = (0, 0);
    while accepted + refused < FEWEST_CASES || start.elapsed().as_secs() < seconds {
        let mut bytes = random.pick(samples).clone();
        for _ in 0..=random.below(4) {
            random.mutate(&mut bytes, tokens);
        }
        match catch_unwind(AssertUnwindSafe(|| check(&bytes, &mut random))) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err(error)) if matches!(*error, Error::Format(_)) => refused += 1,
            Ok(Err(error)) => panic!("{error}, for b\"{}\"", bytes.escape_ascii()),
            Err(_) => panic!("a panic, for b\"{}\"", bytes.escape_ascii()),
        }
    }
    println!("{accepted} inputs accepted, {refused} refused");
    assert!(accepted > 0 && refused > 0);
}

fn assert_consistent(array: &Contents) {
    assert_eq!(array.data.len(), array.shape.iter().product::<usize>() * array.dtype.size());
    assert!(array.dtype != DType::Bit || array.data.iter().all(|&bit| bit <= 1));
}

fn words(list: &str) -> Vec<&[u8]> {
    list.split('~').map(str::as_bytes).collect()
}

#[test]
fn npy_files() {
    let samples = [
        file("'<f8'", "(2, 3)", &[7; 60]),
        file("'|b1'", "(5,)", &[3; 40]),
        file("'>c8'", "()", &[1; 16]),
        file_with(3, "{'shape': (0L, 7), \"fortran_order\": True, 'descr': u'>i2'}      \n", &[9; 30]),
    ];
    let tokens = words("0~1~9~999999999999~18446744073709551615~,~(~)~[~'~\"~-~L~>~|O~c16~True~é~\0\0");
    fuzz(&samples, &tokens, |bytes, random| {
        let (mut stream, length) = (bytes, bytes.len() as u64);
        let array = npy::read(&mut stream, random.rarely(&[length]))?;
        assert_consistent(&array);
        assert_eq!(npy::Header::read(&mut { bytes })?.file_size(), length - stream.len() as u64);
        Ok(())
    });
}

#[test]
fn npz_archives() {
    let mut samples = FROM_NUMPY.map(<[u8]>::to_vec).to_vec();
    samples.extend([false, true].map(|compress| archive(&["a", "é"], &[5; 40], compress).unwrap()));
    samples.push(deflated(&file("'|u1'", "(5000000000,)", &[0; 40]), 5_000_000_077));
    samples.push(sparse_archive());
    let signatures = words("PK\x01\x02~PK\x03\x04~PK\x05\x06~PK\x06\x06~PK\x06\x07~\x01\0\x10\0~\x08\0~/~9");
    let extremes: [&[u8]; 5] = [&[0; 4], &[255; 2], &[255; 4], &[255; 8], &[255, 255, 255, 127]];
    fuzz(&samples, &[&signatures, &extremes[..]].concat(), |bytes, random| {
        let is_sparse = random.below(3) == 0;
        let arrays =
            if is_sparse { npz::read_sparse(&mut Cursor::new(bytes)) } else { super::npz::read(bytes) }?;
        arrays.iter().for_each(|(_, array)| assert_consistent(array));
        Ok(())
    });
}

#[test]
fn safetensors_files() {
    let tensors =
        [("a", DType::SFloat, &[2, 3][..]), ("é", DType::Bit, &[5]), ("none", DType::BFloat, &[0, 7])];
    let header = safetensors::encode_header(&tensors, &[("k".into(), "v".into())]).unwrap();
    let tokens = words("0~1~9~-~1e9~18446744073709551615~,~[~]~{~}~\"~null~F64~F8_E4M3~__metadata__~\\u0000");
    fuzz(&[[header, vec![3; 29]].concat()], &tokens, |bytes, _| {
        let mut file = Cursor::new(bytes);
        let tensors = safetensors::Header::read(&mut file)?.tensors(None)?;
        tensors.iter().try_for_each(|tensor| tensor.read(&mut file).map(|array| assert_consistent(&array)))
    });
}

#[test]
fn png_files() {
    let data: Vec<u8> = (0..120).collect();
    let kinds = [(DType::UInt8, &[10, 12][..]), (DType::UInt8, &[5, 8, 3]), (DType::UInt16, &[3, 5, 4])];
    let samples = kinds.map(|(dtype, shape)| {
        let mut file = Vec::new();
        png::write(&mut file, npy::Source { dtype, shape, data: &data }).map(|()| file).unwrap()
    });
    let tokens: [&[u8]; 9] =
        [b"\0", b"\x01", b"\x03", b"\x10", b"\x7f\xff", b"PLTE", b"tRNS", b"IDAT", b"fcTL"];
    fuzz(&samples, &tokens, |bytes, _| {
        png::read(&with_checksums(bytes)).map(|array| assert_consistent(&array))
    });
}

/// Otherwise hardly a change would get past the first checksum.
fn with_checksums(png: &[u8]) -> Vec<u8> {
    let (mut mended, mut start) = (png.to_vec(), 8);
    while let Some(&len) = png.get(start..).and_then(<[u8]>::first_chunk)
        && let end = start + 8 + u32::from_be_bytes(len) as usize
        && end + 4 <= png.len()
    {
        let mut checksum = flate2::Crc::new();
        checksum.update(&png[start + 4..end]);
        mended[end..end + 4].copy_from_slice(&checksum.sum().to_be_bytes());
        start = end + 4;
    }
    mended
}

fn random_options(random: &mut Random) -> ReadOptions {
    let columns = [vec![Column::Index(1), Column::Index(-2)], vec![Column::Name("a".into())]];
    ReadOptions {
        separator: random.rarely(&[
            Separator::COMMA,
            Separator::SEMICOLON,
            Separator::TAB,
            Separator::SPACES,
        ]),
        decimal: random.rarely(&['.', ',']),
        thousands: random.rarely(&['.', ',', ' ', '\u{a0}']),
        skip_rows: random.rarely(&[1, 2, 9]).unwrap_or(0),
        header: random.rarely(&[true, false]),
        missing: random.rarely(&["", "3", "#", "?"]).map(String::from).into_iter().collect(),
        missing_numbers: random.rarely(&["3", "1e300", "NaN"]).map(String::from).into_iter().collect(),
        columns: random.rarely(&columns),
        encoding: random.rarely(&["ISO-8859-1", "UTF-16BE"]).unwrap_or_default().into(),
        comment: random.rarely(&[CommentMark::None, CommentMark::Given("é".into())]).unwrap_or_default(),
        skip_blanks: random.below(5) == 0,
    }
}

#[test]
fn csv_files() {
    let mut samples = SPELLINGS.map(Vec::from).to_vec();
    samples.push(b"name,x\nann,\nbo,1\n\"c\ny\",2\n".to_vec());
    samples.push("\u{feff}a\tb\n1\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect());
    let tokens = words(
        ",~;~\t~ ~\n~\r~\r\n~\"~\"\"~#~.~-~e~e99999~0~,000~NA~#N/A~inf~sep=~D+~nan(~'=~é~\u{a0}~\u{2212}",
    );
    fuzz(&samples, &tokens, |bytes, random| {
        let dtype = random.rarely(&[DType::Int64, DType::UInt64, DType::Int8]).unwrap_or(DType::DFloat);
        let table = csv::read(bytes, dtype, &random_options(random))?;
        let cells = match &table.values {
            Values::Float(values) => values.len(),
            Values::Signed(values) => values.len(),
            Values::Unsigned(values) => values.len(),
        };
        assert!(cells > 0 && cells == table.rows * table.columns);
        if dtype == DType::DFloat {
            let mut text = Vec::new();
            csv::write(&mut text, floats(&table), table.columns, &Default::default()).unwrap();
            let again = csv::read(&text, dtype, &Default::default()).unwrap();
            assert_eq!(again.columns, table.columns);
            assert_eq!(format!("{:?}", floats(&again)), format!("{:?}", floats(&table)));
        }
        Ok(())
    });
}

const SPARSE_TOKENS: &str =
    " ~\t~\n~\r~%~#~:~qid:~0~1~2~-~+~.~e~D+~e99999~-100~nan(~inf~é~4294967295~9223372036854775808";

#[test]
fn matrix_market_files() {
    let mut samples = super::matrix_market::SPELLINGS.map(Vec::from).to_vec();
    samples.push(gzip(&samples[0]));
    let others = [
        "coordinate pattern symmetric\n12 12 3\n1 1\n2 1\n1 12\n",
        "coordinate integer skew-symmetric\n3 3 2\n2 1 127\n3 2 -9\n",
        "coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 0.5 -3\n",
        "array unsigned-integer symmetric\n2 2\n1\n0\n18446744073709551615\n",
        "array real skew-symmetric\n3 3\n1\n2\n3\n",
    ];
    samples.extend(others.map(|rest| format!("%%MatrixMarket matrix {rest}").into_bytes()));
    fuzz(&samples, &words(SPARSE_TOKENS), |bytes, random| {
        let dtype = random.rarely(&[DType::Bit, DType::Int8, DType::UInt64, DType::HFloat, DType::SComplex]);
        let entries = matrix_market::read(bytes, dtype)?;
        let ([height, width], found) = (entries.shape, triples(&entries));
        assert_consistent(&entries.values);
        assert!(found.len() == entries.rows.len() && entries.values.shape == [entries.columns.len()]);
        assert!(found.iter().all(|&(row, column, _)| (row as usize) < height && (column as usize) < width));
        let text = super::matrix_market::written(&entries);
        let again = matrix_market::read(&text, Some(entries.values.dtype)).unwrap();
        assert_eq!(format!("{:?}", triples(&again)), format!("{found:?}"));
        Ok(())
    });
}

#[test]
fn libsvm_files() {
    let mut samples = super::libsvm::SPELLINGS.map(Vec::from).to_vec();
    samples.push(gzip(&samples[0]));
    samples.push(b"0 qid:1 9:1 2:0 4:1\n1 qid:2 3:1\n".to_vec());
    let types = [DType::Bit, DType::Int8, DType::UInt64, DType::BFloat, DType::SFloat];
    fuzz(&samples, &words(SPARSE_TOKENS), |bytes, random| {
        let options = libsvm::ReadOptions {
            dtype: random.rarely(&types).unwrap_or(DType::DFloat),
            label_type: random.rarely(&types).unwrap_or(DType::DFloat),
            columns: random.rarely(&[0, 3, 100]),
            zero_based: random.rarely(&[true, false]),
            query_ids: random.below(5) == 0,
        };
        let rows = libsvm::read(bytes, &options)?;
        assert_consistent(&rows.values);
        assert!(rows.columns.iter().all(|&column| (column as usize) < rows.shape[1]));
        let text = super::libsvm::written(&rows);
        let again =
            libsvm::read(text.as_bytes(), &libsvm::ReadOptions { zero_based: None, ..options }).unwrap();
        assert_eq!((again.shape, super::libsvm::written(&again)), (rows.shape, text));
        Ok(())
    });
}
