//! Packs arrays for an archive. Each is summed, and perhaps deflated, before any of it is written.

use flate2::{Compress, Compression, Crc, FlushCompress};
use rawzip::path::ZipFilePath;

use super::zip::{Entry, ZipWriter};
use super::{SPARSE_FORMAT, SUFFIX, check_distinct, in_entry};
use crate::error::{Error, Result};
use crate::formats::npy::{Header, Source};
use crate::formats::{Sink, excerpt, refuse};
use crate::memory::Scratch;
use crate::threads;

/// The bytes of one task. Blocks are deflated apart, so this decides the bytes of an archive.
const BLOCK: usize = 1 << 18;

/// Deflating adds a few bytes in a thousand to noise, and a few at the end.
const ROOM_TO_GROW: usize = 1 << 12;

/// The blocks that are deflated at once, into room for the worst case.
const BLOCKS_PER_BATCH: usize = 128;

/// Deflating a byte costs about this many additions.
const WORK_PER_BYTE: usize = 32;

/// An entry's path, its `.npy` header and its elements.
type Member<'a> = (String, Vec<u8>, &'a [u8]);

/// Writes an archive front to back. Names and types are checked before the first byte is written.
pub fn write(sink: &mut dyn Sink, arrays: &[(&str, Source)], compress: bool) -> Result<()> {
    write_members(sink, &members(arrays)?, compress)
}

/// Writes the parts of a sparse matrix, and the name of the `format` that they are in.
pub fn write_sparse(
    sink: &mut dyn Sink,
    format: &str,
    parts: &[(&str, Source)],
    compress: bool,
) -> Result<()> {
    let mut members = members(parts)?;
    members.insert(0, (entry_path(SPARSE_FORMAT)?, Header::encode_string(format.len())?, format.as_bytes()));
    write_members(sink, &members, compress)
}

fn members<'a>(arrays: &[(&str, Source<'a>)]) -> Result<Vec<Member<'a>>> {
    check_distinct(&mut arrays.iter().map(|(name, _)| *name))?;
    let mut members = Vec::new();
    for (name, array) in arrays {
        let header = array.header().map_err(|error| in_entry(name, &error.to_string()))?;
        members.push((entry_path(name)?, header, array.data));
    }
    Ok(members)
}

fn write_members(sink: &mut dyn Sink, members: &[Member], compress: bool) -> Result<()> {
    let mut archive = ZipWriter::new(sink);
    for (path, header, data) in members {
        threads::checkpoint()?;
        let blocks: Vec<_> = std::iter::once(&header[..]).chain(data.chunks(BLOCK)).collect();
        let size = header.len() + data.len();
        let entry =
            Entry { path, size: size as u64, checksum: checksum(&blocks, size)?, is_deflated: compress };
        if compress {
            let batches = deflate(&blocks)?;
            archive.add(&entry, &batches.iter().map(|batch| &batch[..]).collect::<Vec<_>>())?;
        } else {
            archive.add(&entry, &[header, data])?;
        }
    }
    archive.finish()
}

/// Other readers may tidy a path, so one that is not ASCII must be tidy already. ASCII names such as
/// `dense/kernel:0` are in common use as they are.
fn entry_path(name: &str) -> Result<String> {
    let path = format!("{name}{SUFFIX}");
    let storable = path.len() <= usize::from(u16::MAX) && !path.contains('\0');
    if storable && (path.is_ascii() || ZipFilePath::from_str(&path).as_str() == path) {
        Ok(path)
    } else {
        refuse(format!("{} cannot be the name of an array in a .npz archive", excerpt(name)))
    }
}

fn checksum(blocks: &[&[u8]], size: usize) -> Result<u32> {
    let mut crc = Crc::new();
    threads::for_each_in_order(blocks.len(), size, |index| crc.update(blocks[index]))?;
    Ok(crc.sum())
}

/// The pieces of one deflated stream.
fn deflate(blocks: &[&[u8]]) -> Result<Vec<Scratch<u8>>> {
    let batches = blocks.chunks(BLOCKS_PER_BATCH);
    let last = batches.len() - 1;
    batches.enumerate().map(|(index, batch)| deflate_batch(batch, index == last)).collect()
}

fn deflate_batch(blocks: &[&[u8]], ends_stream: bool) -> Result<Scratch<u8>> {
    let slot_size = blocks.iter().map(|block| block.len()).max().unwrap_or(0) + ROOM_TO_GROW;
    let mut slots = Scratch::<u8>::new(blocks.len() * slot_size)?;
    let mut lengths = vec![None; blocks.len()];
    let tasks = slots.chunks_mut(slot_size).zip(&mut lengths).enumerate().collect();
    let work = blocks.iter().map(|block| block.len() * WORK_PER_BYTE).sum();
    threads::for_each_item(tasks, work, |(index, (slot, length))| {
        *length = deflate_block(blocks[index], slot, ends_stream && index + 1 == blocks.len());
    })?;

    let lengths: Option<Vec<_>> = lengths.into_iter().collect();
    let lengths = lengths.ok_or_else(|| Error::Io(std::io::Error::other("a block could not be deflated")))?;
    let mut packed = Scratch::<u8>::new(lengths.iter().sum())?;
    let mut filled = 0;
    for (slot, length) in slots.chunks(slot_size).zip(lengths) {
        packed[filled..filled + length].copy_from_slice(&slot[..length]);
        filled += length;
    }
    Ok(packed)
}

/// A flush ends a block on a whole byte without ending the stream, so that the next can simply follow.
fn deflate_block(block: &[u8], slot: &mut [u8], ends_stream: bool) -> Option<usize> {
    let mut deflater = Compress::new(Compression::default(), false);
    let flush = if ends_stream { FlushCompress::Finish } else { FlushCompress::Sync };
    deflater.compress(block, slot, flush).ok()?;
    let length = deflater.total_out() as usize;
    (deflater.total_in() == block.len() as u64 && length < slot.len()).then_some(length)
}
