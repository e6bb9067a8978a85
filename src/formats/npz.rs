//! NumPy's `.npz` format: a zip archive with one `.npy` file for each named array.

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, Write};

use flate2::write::DeflateEncoder;
use flate2::{Compression, CrcReader, CrcWriter, bufread::DeflateDecoder};
use rawzip::path::{EntryPath, ZipFilePath};
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchive, ZipArchiveWriter, ZipFileHeaderRecord};

use super::npy::{self, Contents, Header, Source};
use super::{excerpt, refuse};
use crate::error::{Error, Result};
use crate::threads;

const SUFFIX: &str = ".npy";

/// Holds the longest record that a zip directory can have: three fields of up to 64 KiB.
const DIRECTORY_BUFFER: usize = 1 << 18;
const STREAM_BUFFER: usize = 1 << 16;

/// A file, or bytes in memory behind an [`io::Cursor`]. A zip's directory is at its end.
pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// Reads every array, in the archive's order, under its name without `.npy`.
pub fn read(reader: &mut dyn ReadSeek) -> Result<Vec<(String, Contents)>> {
    let mut buffer = vec![0; DIRECTORY_BUFFER];
    let archive = ZipArchive::from_seekable(reader, &mut buffer).map_err(zip_error)?;
    let mut records = archive.entries(&mut buffer);
    let mut arrays = Vec::new();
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
        let entry = archive.get_entry(record.wayfinder()).map_err(zip_error)?;
        let array = read_entry(&record, &mut entry.reader()).map_err(|error| in_entry(&path, *error))?;
        arrays.push((path.strip_suffix(SUFFIX).unwrap_or(&path).to_owned(), array));
    }
    if listed != archive.entries_hint() {
        let declared = archive.entries_hint();
        return refuse(format!("the .npz archive is corrupt: it lists {listed} of {declared} entries"));
    }
    check_distinct(&mut arrays.iter().map(|(name, _)| name.as_str()))?;
    Ok(arrays)
}

fn read_entry(record: &ZipFileHeaderRecord, packed: &mut dyn Read) -> Result<Contents> {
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
    let header = Header::read(&mut checked)?;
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

/// Writes an archive front to back. Names and types are checked before the first byte is written.
pub fn write(writer: &mut dyn Write, arrays: &[(&str, Source)], compress: bool) -> Result<()> {
    check_distinct(&mut arrays.iter().map(|(name, _)| *name))?;
    let mut entries = Vec::new();
    for (name, array) in arrays {
        let header = array.header().map_err(|error| in_entry(name, *error))?;
        entries.push((entry_path(name)?, *array, header.len() + array.data.len()));
    }

    let method = if compress { CompressionMethod::DEFLATE } else { CompressionMethod::STORE };
    let is_abandoned = Cell::new(false);
    let valve = Valve { writer, is_closed: &is_abandoned };
    let write_array = |writer: &mut dyn Write, array: Source| {
        write_summed(writer, array).inspect_err(|_| is_abandoned.set(true))
    };
    let mut archive = ZipArchiveWriter::new(BufWriter::with_capacity(STREAM_BUFFER, valve));
    for (path, array, size) in entries {
        let (mut entry, _) = archive.new_file(path).compression_method(method).start().map_err(zip_error)?;
        let checksum = if compress {
            let mut deflater = DeflateEncoder::new(&mut entry, Compression::default());
            let checksum = write_array(&mut deflater, array)?;
            deflater.finish()?;
            checksum
        } else {
            write_array(&mut entry, array)?
        };
        entry.finish(DataDescriptorOutput::new(checksum, size as u64)).map_err(zip_error)?;
    }
    Ok(archive.finish().map_err(zip_error)?.flush()?)
}

/// Buffers and compressors flush when they are dropped. After an interrupt that must not reach the
/// writer, which may block again or run the host's code.
struct Valve<'a> {
    writer: &'a mut dyn Write,
    is_closed: &'a Cell<bool>,
}

impl Write for Valve<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_closed.get() { Err(ErrorKind::BrokenPipe.into()) } else { self.writer.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn write_summed(writer: &mut dyn Write, array: Source) -> Result<u32> {
    let mut summed = CrcWriter::new(writer);
    npy::write(&mut summed, array)?;
    Ok(summed.crc().sum())
}

/// The path under which `name` comes back unchanged. `rawzip` marks a path as UTF-8 only when it
/// may also tidy it, which would spoil ASCII names such as `dense/kernel:0`.
fn entry_path(name: &str) -> Result<EntryPath<'static>> {
    let path = format!("{name}{SUFFIX}");
    let storable = path.len() <= usize::from(u16::MAX) && !path.contains('\0');
    if storable && path.is_ascii() {
        Ok(EntryPath::verbatim(path.into_bytes()))
    } else if storable && ZipFilePath::from_str(&path).as_str() == path {
        Ok(EntryPath::conformant(path))
    } else {
        refuse(format!("{} cannot be the name of an array in a .npz archive", excerpt(name)))
    }
}

fn check_distinct(names: &mut dyn Iterator<Item = &str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        if !seen.insert(name) {
            return refuse(format!("two arrays in the .npz archive are named {}", excerpt(name)));
        }
    }
    Ok(())
}

fn in_entry(name: &str, error: Error) -> Error {
    let cause = match error {
        Error::Format(message) => message,
        Error::Io(error) if blames_the_data(&error) => format!("it is corrupt ({error})"),
        other => return other,
    };
    Error::Format(format!("{} in the .npz archive: {cause}", excerpt(name)))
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
