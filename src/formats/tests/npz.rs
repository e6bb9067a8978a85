use std::io::{Cursor, Read};

use bytemuck::cast_slice;

use super::assert_refused;
use crate::error::Result;
use crate::formats::npy::{Contents, Source};
use crate::formats::npz;
use crate::types::DType;

/// Saved by NumPy: `weights`, big-endian and in Fortran order, and a boolean `mask`.
pub(super) const FROM_NUMPY: [&[u8]; 2] =
    [include_bytes!("fixtures/savez.npz"), include_bytes!("fixtures/savez_compressed.npz")];

pub(super) fn read(bytes: &[u8]) -> Result<Vec<(String, Contents)>> {
    npz::read(&mut Cursor::new(bytes), None)
}

/// An archive that has the bytes `data` under each of `names`.
pub(super) fn archive(names: &[&str], data: &[u8], compress: bool) -> Result<Vec<u8>> {
    let array = Source { dtype: DType::UInt8, shape: &[data.len()], data };
    let arrays: Vec<_> = names.iter().map(|&name| (name, array)).collect();
    let mut bytes = Vec::new();
    npz::write(&mut bytes, &arrays, compress)?;
    Ok(bytes)
}

/// An archive with the format `csr`, a part of a sparse matrix, and an array that is none.
pub(super) fn sparse_archive() -> Vec<u8> {
    let array = Source { dtype: DType::UInt8, shape: &[2], data: &[4, 5] };
    let mut bytes = Vec::new();
    npz::write_sparse(&mut bytes, "csr", &[("data", array), ("notes", array)], false).unwrap();
    bytes
}

/// An archive of one deflated entry, whose directory declares `declared` bytes of it.
pub(super) fn deflated(content: &[u8], declared: u64) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(content);
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    let file = archive.new_file("a.npy").compression_method(rawzip::CompressionMethod::DEFLATE);
    let (mut entry, _) = file.start().unwrap();
    let mut deflater = flate2::read::DeflateEncoder::new(content, flate2::Compression::fast());
    std::io::copy(&mut deflater, &mut entry).unwrap();
    entry.finish(rawzip::DataDescriptorOutput::new(checksum.sum(), declared)).unwrap();
    archive.finish().unwrap()
}

#[test]
fn reads_what_numpy_saves() {
    for bytes in FROM_NUMPY {
        let arrays = read(bytes).unwrap();
        let [(first, weights), (second, mask)] = &arrays[..] else { panic!("expected two arrays") };
        assert_eq!([first, second], ["weights", "mask"]);
        assert!(weights.dtype == DType::SFloat && weights.fortran_order && weights.shape == [2, 3]);
        assert_eq!(cast_slice::<u8, f32>(&weights.data), [1.5, 4.5, 2.5, 5.5, 3.5, 6.5]);
        assert_eq!((mask.dtype, &*mask.data), (DType::Bit, &[1, 0, 1][..]));
    }
}

#[test]
fn names_and_data_come_back() {
    let names = ["z", "dense/kernel:0", "größe", "", "a.npy"];
    let data: Vec<u8> = (0..300_000).map(|index| (index % 7) as u8).collect();
    for compress in [false, true] {
        let bytes = archive(&names, &data, compress).unwrap();
        assert_eq!(bytes.len() < data.len(), compress);
        let arrays = read(&bytes).unwrap();
        assert_eq!(arrays.iter().map(|(name, _)| name).collect::<Vec<_>>(), names);
        assert!(arrays.iter().all(|(_, array)| *array.data == data));
        assert!(read(&archive(&[], &[], compress).unwrap()).unwrap().is_empty());
    }
}

#[test]
fn an_archive_can_be_read_front_to_back() {
    let field = |header: &[u8], at: usize| u32::from_le_bytes(header[at..at + 4].try_into().unwrap());
    for compress in [false, true] {
        let bytes = archive(&["a", "b"], &[7; 1000], compress).unwrap();
        let mut rest = &bytes[..];
        for name in [b"a.npy", b"b.npy"] {
            let (header, after) = rest.split_at(30 + name.len());
            let stored;
            (stored, rest) = after.split_at(field(header, 18) as usize);
            let mut content = stored.to_vec();
            if compress {
                content.clear();
                flate2::read::DeflateDecoder::new(stored).read_to_end(&mut content).unwrap();
            }
            let mut checksum = flate2::Crc::new();
            checksum.update(&content);
            assert!(header.starts_with(b"PK\x03\x04\x14\0\0\0") && header.ends_with(name));
            assert_eq!((field(header, 14), field(header, 22)), (checksum.sum(), 1128));
        }
        assert!(rest.starts_with(b"PK\x01\x02"));
    }
}

#[test]
fn noise_and_several_batches_are_deflated_into_one_stream() {
    let mut data = vec![0; 33 << 20];
    let mut state = 1_u64;
    data[..1 << 20].fill_with(|| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 56) as u8
    });
    assert!(*read(&archive(&["a"], &data, true).unwrap()).unwrap()[0].1.data == data);
}

#[test]
fn more_entries_than_16_bits_count_come_back() {
    let names: Vec<_> = (0..66_000).map(|number| number.to_string()).collect();
    let arrays = read(&archive(&names.iter().map(String::as_str).collect::<Vec<_>>(), &[1], false).unwrap());
    assert!(arrays.unwrap().iter().map(|(name, _)| name).eq(&names));
}

#[test]
fn refuses_names_that_would_not_come_back() {
    assert_refused(archive(&["a", "a"], &[], false), &["two arrays", "\"a\""]);
    assert_refused(archive(&["a\0b"], &[], false), &["cannot be the name"]);
    assert_refused(archive(&["../é"], &[], false), &["cannot be the name"]);
}

#[test]
fn a_changed_byte_fails_the_checksum() {
    let mut bytes = archive(&["a"], b"payload", false).unwrap();
    let position = bytes.windows(7).position(|window| window == b"payload").unwrap();
    bytes[position] ^= 1;
    assert_refused(read(&bytes), &["\"a.npy\"", "checksum"]);
}

#[test]
fn an_entry_must_have_the_size_it_declares() {
    let honest = super::npy::file("'|u1'", "(2,)", &[1, 2]);
    let size = honest.len() as u64;
    assert_eq!(*read(&deflated(&honest, size)).unwrap()[0].1.data, [1, 2]);
    assert_refused(read(&deflated(&honest, size + 1)), &["the archive declares"]);

    let swollen = [honest, vec![0; 1 << 20]].concat();
    assert_refused(read(&deflated(&swollen, size)), &["unpacks to more than"]);

    let hollow = super::npy::file("'|u1'", "(1000000000000000000,)", &[]);
    assert_refused(read(&deflated(&hollow, hollow.len() as u64 + 10_u64.pow(18))), &["ends before"]);
}

#[test]
fn entries_may_not_share_their_bytes() {
    let mut bytes = archive(&["a"], &[0; 1000], false).unwrap();
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    let mut end = bytes.split_off(bytes.len() - 22);
    bytes.extend_from_within(directory..);
    for count_or_size in [8, 10, 12] {
        end[count_or_size] *= 2;
    }
    assert_refused(read(&[bytes, end].concat()), &["claim more bytes"]);
}

#[test]
fn every_truncation_is_refused() {
    for length in 0..FROM_NUMPY[1].len() {
        assert_refused(read(&FROM_NUMPY[1][..length]), &["truncated"]);
    }
}

#[test]
fn a_sparse_archive_gives_its_format_as_characters() {
    let arrays = npz::read_sparse(&mut Cursor::new(sparse_archive())).unwrap();
    let found: Vec<_> = arrays.iter().map(|(name, array)| (name.as_str(), &*array.data)).collect();
    assert_eq!(found, [("format", &b"csr"[..]), ("data", &[4, 5])]);
    assert_refused(read(&sparse_archive()), &["format.npy", "only:", "Sparse.load_npz"]);
}
