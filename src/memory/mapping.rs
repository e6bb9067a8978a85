//! Mapped files, which the host's collector knows of.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::sync::Mutex;

use memmap2::{MmapOptions, MmapRaw};

use crate::process_local::ProcessLocal;
use crate::{host, lock};

/// A process has some 65,000 mappings, and Ruby collects after at most 32 MB. Counting each as this much
/// leaves at most 2,048 dead ones.
const LEAST_WEIGHT: usize = 16 << 10;

/// The pages are the system's to evict, so a huge file need not cost a collection of its own.
const MOST_WEIGHT: usize = 4 << 20;

/// A device and an inode.
type FileId = (u64, u64);

/// How many mappings each file has. A forked child has its parent's.
static MAPPED: ProcessLocal<Mutex<BTreeMap<FileId, usize>>> = ProcessLocal::releasing(|inherited| {
    if let Ok(mut counts) = inherited.try_lock() {
        lock(MAPPED.get()).append(&mut counts);
    }
});

/// A window on a whole file, which must not be cut short meanwhile. That is a condition of every mapping, and is
/// passed on to users in the documentation. Others may change the file, which is one more race on a buffer.
pub struct Mapping {
    pages: MmapRaw,
    is_writable: bool,
    file: FileId,
}

impl Mapping {
    pub fn new(file: &File, is_writable: bool) -> io::Result<Self> {
        let (host, metadata) = (host::current(), file.metadata()?);
        host.report_memory((metadata.len() as usize).clamp(LEAST_WEIGHT, MOST_WEIGHT));
        let map = || match is_writable {
            true => MmapOptions::new().map_raw(file),
            false => MmapOptions::new().map_raw_read_only(file),
        };
        let pages = match map() {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                host.collect_garbage();
                map()
            }
            mapped => mapped,
        }?;
        let file = id_of(&metadata);
        *lock(MAPPED.get()).entry(file).or_default() += 1;
        Ok(Self { pages, is_writable, file })
    }

    #[inline]
    pub fn pages(&self) -> &MmapRaw {
        &self.pages
    }

    #[inline]
    pub fn is_writable(&self) -> bool {
        self.is_writable
    }
}

/// Has the file system set aside `len` bytes of zeros from `start` on, and gives false if it has no call for that.
/// A write to a mapped page that finds the disk full would end the process.
#[cfg(target_os = "linux")]
pub fn reserve(file: &File, start: u64, len: u64) -> io::Result<bool> {
    use std::os::fd::AsRawFd;
    // SAFETY: the call takes an open descriptor and numbers.
    if unsafe { libc::fallocate(file.as_raw_fd(), 0, start as libc::off_t, len as libc::off_t) } == 0 {
        return Ok(true);
    }
    let error = io::Error::last_os_error();
    if error.raw_os_error() == Some(libc::EOPNOTSUPP) { Ok(false) } else { Err(error) }
}

#[cfg(not(target_os = "linux"))]
pub fn reserve(_file: &File, _start: u64, _len: u64) -> io::Result<bool> {
    Ok(false)
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = lock(MAPPED.get()).entry(self.file) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

/// Whether a live array of this process maps the file.
pub fn is_mapped(metadata: &Metadata) -> bool {
    let is_listed = || lock(MAPPED.get()).contains_key(&id_of(metadata));
    if is_listed() {
        host::current().collect_garbage();
    }
    is_listed()
}

fn id_of(metadata: &Metadata) -> FileId {
    (metadata.dev(), metadata.ino())
}
