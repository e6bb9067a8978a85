//! Writing to a regular file without the host's lock, which a busy thread keeps for 100 ms at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::atomic::AtomicBool;

use crate::error::Result;
use crate::formats::{Sink, write_blocks_of_zeros};
use crate::tuning::WORK_PER_TASK;
use crate::{host, memory, threads};

/// A file that is emptied only when the first block is ready, so that a refusal leaves it as it was.
pub(super) struct Disk<'a> {
    file: &'a File,
    is_touched: bool,
}

impl<'a> Disk<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, is_touched: false }
    }

    pub fn is_touched(&self) -> bool {
        self.is_touched
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.is_touched {
            self.file.set_len(0)?;
            self.is_touched = true;
        }
        self.file.write_all(bytes)
    }
}

impl Sink for Disk<'_> {
    fn write_blocks<'a>(
        &mut self,
        count: usize,
        block: &(dyn Fn(usize) -> Cow<'a, [u8]> + Sync),
    ) -> Result<()> {
        let mut outcome = Ok(());
        threads::for_each_in_order(count, count.saturating_mul(WORK_PER_TASK), |index| {
            if outcome.is_ok() {
                outcome = self.append(&block(index));
            }
        })?;
        Ok(outcome?)
    }

    fn write_zeros(&mut self, len: usize) -> Result<()> {
        /// A file system in memory clears what it sets aside, which takes time.
        const STEP: usize = 1 << 28;
        self.append(&[])?;
        for done in (0..len).step_by(STEP) {
            threads::checkpoint()?;
            let (start, step) = (self.file.stream_position()?, STEP.min(len - done));
            if !memory::reserve(self.file, start, step as u64)? {
                return write_blocks_of_zeros(self, len - done);
            }
            self.file.seek(SeekFrom::Current(step as i64))?;
        }
        Ok(())
    }
}

/// Runs calls that may take long and cannot be stopped halfway. They must not panic.
pub(super) fn unlocked(calls: impl FnOnce() -> io::Result<()> + Send) -> Result<()> {
    let mut calls = Some(calls);
    loop {
        threads::checkpoint()?;
        let mut outcome = None;
        host::current()
            .run_unlocked(&mut || outcome = calls.take().map(|calls| calls()), &AtomicBool::new(false));
        if let Some(outcome) = outcome {
            return Ok(outcome?);
        }
    }
}
