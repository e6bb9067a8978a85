//! Where a codec's output goes.

use std::borrow::Cow;
use std::io::Write;

use crate::error::Result;
use crate::threads;

/// Bytes written between two looks for an interrupt.
const BLOCK: usize = 1 << 18;

/// A sink fetches the blocks itself, so that one which needs no host can have them all made and written
/// without the host's lock.
pub trait Sink {
    /// Writes `block(0..count)` in order. Making a block is a task in the sense of [`threads::for_each`].
    fn write_blocks<'a>(
        &mut self,
        count: usize,
        block: &(dyn Fn(usize) -> Cow<'a, [u8]> + Sync),
    ) -> Result<()>;

    fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let block = |index| bytes[index * BLOCK..bytes.len().min((index + 1) * BLOCK)].into();
        self.write_blocks(bytes.len().div_ceil(BLOCK), &block)
    }

    fn write_zeros(&mut self, len: usize) -> Result<()> {
        write_blocks_of_zeros(self, len)
    }
}

pub fn write_blocks_of_zeros(sink: &mut (impl Sink + ?Sized), len: usize) -> Result<()> {
    let zeros = vec![0; BLOCK];
    sink.write_blocks(len.div_ceil(BLOCK), &|index| zeros[..BLOCK.min(len - index * BLOCK)].into())
}

impl<W: Write> Sink for W {
    fn write_blocks<'a>(
        &mut self,
        count: usize,
        block: &(dyn Fn(usize) -> Cow<'a, [u8]> + Sync),
    ) -> Result<()> {
        for index in 0..count {
            threads::checkpoint()?;
            self.write_all(&block(index))?;
        }
        Ok(())
    }
}
