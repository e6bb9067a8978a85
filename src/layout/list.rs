//! The offsets of an axis that was subscripted with a list or a mask.

use std::fmt;

use crate::error::Result;
use crate::memory::{Scratch, Shared};
use crate::{simd, threads};

/// Immutable, so that what is checked when a view is made holds for as long as it lives.
#[derive(Clone)]
pub struct OffsetList(Shared<(Scratch<isize>, Summary)>);

#[derive(Clone, Copy)]
struct Summary {
    least: isize,
    most: isize,
    rises: bool,
    falls: bool,
}

impl OffsetList {
    pub fn new(offsets: Scratch<isize>) -> Result<Self> {
        const CHUNK: usize = threads::WORK_PER_TASK;
        let len = offsets.len();
        // Chunks overlap by one offset, so that every pair of neighbours is compared.
        let summarize = |task: usize| Summary::of(&offsets[task * CHUNK..len.min((task + 1) * CHUNK + 1)]);
        let summary = if len <= CHUNK {
            summarize(0)
        } else {
            threads::map(len.div_ceil(CHUNK), len, summarize)?
                .into_iter()
                .fold(Summary::EMPTY, Summary::merge)
        };
        Ok(Self(Shared::new((offsets, summary))))
    }

    pub fn from_fn(len: usize, offset: impl Fn(usize) -> isize + Sync) -> Result<Self> {
        let mut offsets = Scratch::new(len)?;
        threads::for_each_chunk(&mut offsets, 4, |start, chunk| {
            chunk.iter_mut().zip(start..).for_each(|(slot, index)| *slot = offset(index));
        })?;
        Self::new(offsets)
    }

    #[inline]
    pub fn offsets(&self) -> &[isize] {
        &self.0.0
    }

    /// The lowest and highest offset of a list that is not empty.
    pub fn span(&self) -> (isize, isize) {
        (self.0.1.least, self.0.1.most)
    }

    /// Whether the offsets strictly rise or strictly fall, and so cannot repeat.
    pub fn is_monotonic(&self) -> bool {
        self.0.1.rises || self.0.1.falls
    }
}

impl Summary {
    const EMPTY: Self = Self { least: isize::MAX, most: isize::MIN, rises: true, falls: true };

    fn of(offsets: &[isize]) -> Self {
        let Some(&first) = offsets.first() else { return Self::EMPTY };
        simd::vectorized(
            #[inline(always)]
            || {
                let start = Self { least: first, most: first, ..Self::EMPTY };
                offsets.iter().zip(&offsets[1..]).fold(start, |summary, (&before, &offset)| {
                    let (rises, falls) = (before < offset, before > offset);
                    summary.merge(Self { least: offset, most: offset, rises, falls })
                })
            },
        )
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            rises: self.rises & other.rises,
            falls: self.falls & other.falls,
        }
    }
}

/// Identity: comparing contents would cost as much as the copy that the answer might save.
impl PartialEq for OffsetList {
    fn eq(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for OffsetList {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} offsets", self.offsets().len())
    }
}
