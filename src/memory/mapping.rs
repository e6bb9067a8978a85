//! Mapped files, which the host's collector knows of.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::os::unix::fs::MetadataExt;
use std::sync::Mutex;

use memmap2::Mmap;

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

/// A read-only window on a whole file, which must not be cut short meanwhile.
pub struct Mapping {
    pages: Mmap,
    file: FileId,
}

impl Mapping {
    pub fn new(file: &File) -> io::Result<Self> {
        let (host, metadata) = (host::current(), file.metadata()?);
        host.report_memory((metadata.len() as usize).clamp(LEAST_WEIGHT, MOST_WEIGHT));
        // SAFETY: others may change the file, which is one more race on a buffer. That they must not truncate
        // it is a condition of every mapping, and is passed on to users in the documentation.
        let map = || unsafe { Mmap::map(file) };
        let pages = match map() {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                host.collect_garbage();
                map()
            }
            mapped => mapped,
        }?;
        let file = id_of(&metadata);
        *lock(MAPPED.get()).entry(file).or_default() += 1;
        Ok(Self { pages, file })
    }
}

impl Deref for Mapping {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.pages
    }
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
