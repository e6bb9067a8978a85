//! The offsets of an axis that was subscripted with a list or a mask.

use std::fmt;
use std::sync::{Mutex, OnceLock};

use crate::device::Device;
use crate::error::Result;
use crate::memory::{Buffer, Scratch, Shared};
use crate::tuning::WORK_PER_TASK;
use crate::{lock, simd, threads, try_vec};

/// Immutable, so that what is checked when a view is made holds for as long as it lives.
#[derive(Clone)]
pub struct OffsetList(Shared<(Offsets, Summary)>);

/// Where the offsets were made, and the copy that the other side gets when it first needs them.
enum Offsets {
    OnCpu(Scratch<isize>, OnceLock<Shared<Buffer>>),
    OnDevice(Shared<Buffer>, Download),
}

/// The CPU's copy has an address from the start, which the host may have to publish. The zeros that wait there
/// are pages that nothing has touched, and so take no memory.
struct Download {
    address: usize,
    room: Mutex<Vec<isize>>,
    done: OnceLock<Vec<isize>>,
}

#[derive(Clone, Copy)]
struct Summary {
    least: isize,
    most: isize,
    rises: bool,
    falls: bool,
}

impl OffsetList {
    pub fn new(offsets: Scratch<isize>) -> Result<Self> {
        const CHUNK: usize = WORK_PER_TASK;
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
        Ok(Self(Shared::new((Offsets::OnCpu(offsets, OnceLock::new()), summary))))
    }

    pub fn from_fn(len: usize, offset: impl Fn(usize) -> isize + Sync) -> Result<Self> {
        let mut offsets = Scratch::new(len)?;
        threads::for_each_chunk(&mut offsets, 4, |start, chunk| {
            chunk.iter_mut().zip(start..).for_each(|(slot, index)| *slot = offset(index));
        })?;
        Self::new(offsets)
    }

    /// Offsets that were picked in order from the `len` that lie `stride` apart, and so need not be looked at.
    /// Kernels trust that none lies beyond those.
    pub(crate) fn picked_in_order(offsets: Scratch<isize>, len: usize, stride: isize) -> Self {
        let last = stride * len.saturating_sub(1) as isize;
        let is_single = offsets.len() < 2;
        let (rises, falls) = (stride > 0 || is_single, stride < 0 || is_single);
        let summary = Summary { least: last.min(0), most: last.max(0), rises, falls };
        Self(Shared::new((Offsets::OnCpu(offsets, OnceLock::new()), summary)))
    }

    /// The `len` offsets at `start`, `start + step` and so on.
    pub(super) fn sliced(&self, start: usize, step: isize, len: usize) -> Result<Self> {
        if step == 1 && len == self.len() {
            return Ok(self.clone());
        }
        Self::from_fn(len, |index| self.offsets()[start.wrapping_add_signed(step * index as isize)])
    }

    /// Offsets that a device computed. The `span` must have been measured on them, since kernels trust it.
    pub(crate) fn on_device(
        offsets: Shared<Buffer>,
        span: (isize, isize),
        is_monotonic: bool,
    ) -> Result<Self> {
        let summary = Summary { least: span.0, most: span.1, rises: is_monotonic, falls: is_monotonic };
        let download = Download::new(offsets.len() / size_of::<isize>())?;
        Ok(Self(Shared::new((Offsets::OnDevice(offsets, download), summary))))
    }

    #[inline]
    pub fn offsets(&self) -> &[isize] {
        match &self.0.0 {
            Offsets::OnCpu(offsets, _) => offsets,
            Offsets::OnDevice(buffer, download) => download.of(buffer),
        }
    }

    /// Where [`Self::offsets`] has them, once it has been called.
    pub fn address(&self) -> usize {
        match &self.0.0 {
            Offsets::OnCpu(offsets, _) => offsets.as_ptr().expose_provenance(),
            Offsets::OnDevice(_, download) => download.address,
        }
    }

    /// The offsets in the memory of a device that is not the CPU.
    pub fn on(&self, device: Device) -> Result<Shared<Buffer>> {
        let there = match &self.0.0 {
            Offsets::OnCpu(_, copy) => copy.get(),
            Offsets::OnDevice(buffer, _) => Some(buffer),
        };
        if let Some(buffer) = there.filter(|buffer| buffer.device() == device) {
            return Ok(buffer.clone());
        }
        let buffer = Shared::new(Buffer::uploaded(device, bytemuck::cast_slice(self.offsets()))?);
        if let Offsets::OnCpu(_, copy) = &self.0.0 {
            _ = copy.set(buffer.clone());
        }
        Ok(buffer)
    }

    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "it is the length of an axis")]
    pub fn len(&self) -> usize {
        match &self.0.0 {
            Offsets::OnCpu(offsets, _) => offsets.len(),
            Offsets::OnDevice(buffer, _) => buffer.len() / size_of::<isize>(),
        }
    }

    /// Bounds on the offsets of a list that is not empty.
    pub fn span(&self) -> (isize, isize) {
        (self.0.1.least, self.0.1.most)
    }

    /// Whether the offsets strictly rise or strictly fall, and so cannot repeat.
    pub fn is_monotonic(&self) -> bool {
        self.0.1.rises || self.0.1.falls
    }
}

impl Download {
    fn new(len: usize) -> Result<Self> {
        // Asking for zeroed memory cannot fail gracefully, so this finds out first whether there is enough.
        drop(std::hint::black_box(try_vec::<isize>(len)?));
        let mut room = vec![0; len];
        Ok(Self {
            address: room.as_mut_ptr().expose_provenance(),
            room: Mutex::new(room),
            done: OnceLock::new(),
        })
    }

    /// Arithmetic on layouts cannot fail, and may run in a task. So if the device does fail here, its error
    /// unwinds to the host.
    #[cold]
    fn of(&self, buffer: &Buffer) -> &[isize] {
        self.done.get_or_init(|| {
            let (mut room, allocation) =
                (lock(&self.room), buffer.allocation().expect("the list is on a device"));
            if let Err(error) = allocation.download_uninterrupted(bytemuck::cast_slice_mut(&mut room)) {
                std::panic::resume_unwind(error);
            }
            std::mem::take(&mut room)
        })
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
        write!(formatter, "{} offsets", self.len())
    }
}
