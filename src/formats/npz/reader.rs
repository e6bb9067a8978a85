//! Reads an archive, trusting none of the sizes that it declares.

use std::collections::HashSet;
use std::io::{self, BufReader, ErrorKind, Read, Seek};

use flate2::{CrcReader, bufread::DeflateDecoder};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

use super::{SPARSE_FORMAT, SUFFIX, check_distinct, in_entry};
use crate::error::{Error, Result};
use crate::formats::npy::{self, Contents, Header, Holding};
use crate::formats::{excerpt, excerpts, refuse};
use crate::threads;

/// Holds the longest record that a zip directory can have: three fields of up to 64 KiB.
const DIRECTORY_BUFFER: usize = 1 << 18;
const STREAM_BUFFER: usize = 1 << 16;

/// The numbers that SciPy stores for one format of sparse matrix or another.
const SPARSE_PARTS: [&str; 8] = ["shape", "data", "indices", "indptr", "row", "col", "coords", "offsets"];

type Arrays = Vec<(String, Contents)>;

/// A file, or bytes in memory behind an [`io::Cursor`]. A zip's directory is at its end.
pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// Reads every array, or `only` those so named, in the archive's order and under their names without `.npy`.
pub fn read(reader: &mut dyn ReadSeek, only: Option<&[String]>) -> Result<Arrays> {
    let wanted: Option<HashSet<_>> = only.map(|names| names.iter().map(String::as_str).collect());
    let choose =
        |name: &str| wanted.as_ref().is_none_or(|wanted| wanted.contains(name)).then_some(Holding::Numbers);
    let (arrays, names) = read_chosen(reader, &choose, ways_around)?;
    check_present(only.unwrap_or_default(), &names)?;
    Ok(arrays)
}

/// Reads whichever parts of a sparse matrix the archive has, and the name of its format as codes of characters.
pub fn read_sparse(reader: &mut dyn ReadSeek) -> Result<Arrays> {
    let choose = |name: &str| match name {
        SPARSE_FORMAT => Some(Holding::Strings),
        _ => SPARSE_PARTS.contains(&name).then_some(Holding::Numbers),
    };
    Ok(read_chosen(reader, &choose, |_| String::new())?.0)
}

/// The chosen arrays, and the names of all. `advise` adds to the complaint about an entry of some name.
fn read_chosen(
    reader: &mut dyn ReadSeek,
    choose: &dyn Fn(&str) -> Option<Holding>,
    advise: fn(&str) -> String,
) -> Result<(Arrays, Vec<String>)> {
    let mut buffer = vec![0; DIRECTORY_BUFFER];
    let archive = ZipArchive::from_seekable(reader, &mut buffer).map_err(zip_error)?;
    let mut records = archive.entries(&mut buffer);
    let mut arrays = Vec::new();
    let mut names = Vec::new();
    let mut listed = 0;
    // Entries that share their bytes would let a small archive unpack to any size.
    let mut unclaimed = archive.directory_offset();

    while let Some(record) = records.next_entry().map_err(zip_error)? {
        threads::checkpoint()?;
        listed += 1;
        if record.is_dir() && record.uncompressed_size_hint() == 0 {
            continue;
        }
        let Some(rest) = unclaimed.checked_sub(record.compressed_size_hint()) else {
            return refuse("the .npz archive is corrupt: its entries claim more bytes than it has");
        };
        unclaimed = rest;

        let path = String::from_utf8_lossy(record.file_path().as_bytes());
        let name = path.strip_suffix(SUFFIX).unwrap_or(&path);
        names.push(name.to_owned());
        if let Some(holding) = choose(name) {
            let entry = archive.get_entry(record.wayfinder()).map_err(zip_error)?;
            let array = read_entry(&record, &mut entry.reader(), holding)
                .map_err(|error| unreadable(&path, *error, &advise(name)))?;
            arrays.push((name.to_owned(), array));
        }
    }
    if listed != archive.entries_hint() {
        let declared = archive.entries_hint();
        return refuse(format!("the .npz archive is corrupt: it lists {listed} of {declared} entries"));
    }
    check_distinct(&mut arrays.iter().map(|(name, _)| name.as_str()))?;
    Ok((arrays, names))
}

fn check_present(wanted: &[String], names: &[String]) -> Result<()> {
    let present: HashSet<_> = names.iter().collect();
    let Some(absent) = wanted.iter().find(|name| !present.contains(name)) else { return Ok(()) };
    refuse(format!(
        "only: has {}, which is not in the .npz archive {}",
        excerpt(absent),
        excerpts(names.iter())
    ))
}

fn read_entry(record: &ZipFileHeaderRecord, packed: &mut dyn Read, holding: Holding) -> Result<Contents> {
    if record.flags().is_encrypted() {
        return refuse("it is encrypted");
    }
    let mut inflated;
    let (unpacked, available): (&mut dyn Read, _) = match record.compression_method() {
        CompressionMethod::STORE => (packed, Some(record.compressed_size_hint())),
        CompressionMethod::DEFLATE => {
            inflated = DeflateDecoder::new(BufReader::with_capacity(STREAM_BUFFER, packed));
            (&mut inflated, None)
        }
        other => return refuse(format!("its compression method, {other}, is not supported")),
    };

    let mut checked = CrcReader::new(unpacked);
    let header = Header::read_holding(&mut checked, holding)?;
    let (needed, declared) = (header.file_size(), record.uncompressed_size_hint());
    if needed != declared {
        return refuse(format!("its header describes {needed} bytes, but the archive declares {declared}"));
    }
    let array = npy::read_data(&mut checked, header, available)?;
    if checked.read(&mut [0])? != 0 {
        return refuse(format!("it unpacks to more than the {declared} bytes that the archive declares"));
    }
    if checked.crc().sum() != record.crc32() {
        return refuse("its checksum is wrong, so the data is corrupt");
    }
    Ok(array)
}

fn ways_around(name: &str) -> String {
    let mut advice = "; to read other arrays without it, name them in only:".to_owned();
    if name == SPARSE_FORMAT {
        advice += ", or read a sparse matrix of SciPy's with Sparse.load_npz";
    }
    advice
}

fn unreadable(name: &str, error: Error, advice: &str) -> Error {
    let cause = match error {
        Error::Format(message) => message,
        Error::Io(error) if blames_the_data(&error) => format!("it is corrupt ({error})"),
        other => return other,
    };
    in_entry(name, &format!("{cause}{advice}"))
}

fn zip_error(error: rawzip::Error) -> Error {
    let message = format!("not a .npz archive, or a truncated or corrupt one ({error})");
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) if !blames_the_data(&error) => Error::Io(error),
        _ => Error::Format(message),
    }
}

/// The inflater reports bad data as I/O errors of these kinds, and so does a seek to a wild offset.
fn blames_the_data(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof)
}
