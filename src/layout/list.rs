//! The offsets of an axis that was subscripted with a list or a mask.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use smallvec::{SmallVec, smallvec};

use crate::device::Device;
use crate::error::Result;
use crate::memory::{Buffer, Scratch, Shared};
use crate::tuning::WORK_PER_TASK;
use crate::{lock, simd, threads, try_vec};

/// Immutable, so that what is checked when a view is made holds for as long as it lives.
#[derive(Clone)]
pub struct OffsetList(Arc<List>);

/// Leads to a list for as long as some layout has it.
pub struct WeakOffsetList(Weak<List>);

struct List {
    offsets: Offsets,
    span: (isize, isize),
    is_monotonic: bool,
    /// The bits of the mask that picked the offsets, by which the list is known again.
    mask: Option<Scratch<u64>>,
}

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

/// That of no offsets.
const NO_SPAN: (isize, isize) = (isize::MAX, isize::MIN);

impl OffsetList {
    pub fn new(offsets: Scratch<isize>) -> Result<Self> {
        let spans = summarize(&offsets, span_of)?;
        let span = spans.into_iter().fold(NO_SPAN, |all, own| (all.0.min(own.0), all.1.max(own.1)));
        Self::within(offsets, span)
    }

    /// Offsets that are known to lie within `span`, which kernels trust.
    pub(crate) fn within(offsets: Scratch<isize>, span: (isize, isize)) -> Result<Self> {
        let rises = offsets.first() < offsets.last();
        let is_monotonic = summarize(&offsets, |chunk| is_in_order(chunk, rises))?.iter().all(|&is_so| is_so);
        Ok(Self::on_cpu(offsets, span, is_monotonic, None))
    }

    fn on_cpu(
        offsets: Scratch<isize>,
        span: (isize, isize),
        is_monotonic: bool,
        mask: Option<Scratch<u64>>,
    ) -> Self {
        Self(Arc::new(List { offsets: Offsets::OnCpu(offsets, OnceLock::new()), span, is_monotonic, mask }))
    }

    pub fn from_fn(len: usize, offset: impl Fn(usize) -> isize + Sync) -> Result<Self> {
        let mut offsets = Scratch::new(len)?;
        threads::for_each_chunk(&mut offsets, 4, |start, chunk| {
            chunk.iter_mut().zip(start..).for_each(|(slot, index)| *slot = offset(index));
        })?;
        Self::new(offsets)
    }

    /// The offsets that `mask` picked from evenly spaced ones. They must be in order, since only the ends are read.
    pub(crate) fn of_mask(offsets: Scratch<isize>, mask: Scratch<u64>) -> Self {
        let (span, is_monotonic) = match offsets[..] {
            [first, .., last] => ((first.min(last), first.max(last)), first != last),
            _ => (span_of(&offsets), true),
        };
        Self::on_cpu(offsets, span, is_monotonic, Some(mask))
    }

    pub(crate) fn is_of_mask(&self, mask: &[u64]) -> bool {
        self.0.mask.as_deref() == Some(mask)
    }

    pub fn downgrade(&self) -> WeakOffsetList {
        WeakOffsetList(Arc::downgrade(&self.0))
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
        let download = Download::new(offsets.len() / size_of::<isize>())?;
        Ok(Self(Arc::new(List {
            offsets: Offsets::OnDevice(offsets, download),
            span,
            is_monotonic,
            mask: None,
        })))
    }

    #[inline]
    pub fn offsets(&self) -> &[isize] {
        match &self.0.offsets {
            Offsets::OnCpu(offsets, _) => offsets,
            Offsets::OnDevice(buffer, download) => download.of(buffer),
        }
    }

    /// Where [`Self::offsets`] has them, once it has been called.
    pub fn address(&self) -> usize {
        match &self.0.offsets {
            Offsets::OnCpu(offsets, _) => offsets.as_ptr().expose_provenance(),
            Offsets::OnDevice(_, download) => download.address,
        }
    }

    /// The offsets in the memory of a device that is not the CPU.
    pub fn on(&self, device: Device) -> Result<Shared<Buffer>> {
        let there = match &self.0.offsets {
            Offsets::OnCpu(_, copy) => copy.get(),
            Offsets::OnDevice(buffer, _) => Some(buffer),
        };
        if let Some(buffer) = there.filter(|buffer| buffer.device() == device) {
            return Ok(buffer.clone());
        }
        let buffer = Shared::new(Buffer::uploaded(device, bytemuck::cast_slice(self.offsets()))?);
        if let Offsets::OnCpu(_, copy) = &self.0.offsets {
            _ = copy.set(buffer.clone());
        }
        Ok(buffer)
    }

    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "it is the length of an axis")]
    pub fn len(&self) -> usize {
        match &self.0.offsets {
            Offsets::OnCpu(offsets, _) => offsets.len(),
            Offsets::OnDevice(buffer, _) => buffer.len() / size_of::<isize>(),
        }
    }

    /// Bounds on the offsets of a list that is not empty.
    pub fn span(&self) -> (isize, isize) {
        self.0.span
    }

    /// Whether the offsets strictly rise or strictly fall, and so cannot repeat.
    pub fn is_monotonic(&self) -> bool {
        self.0.is_monotonic
    }
}

impl WeakOffsetList {
    pub fn upgrade(&self) -> Option<OffsetList> {
        self.0.upgrade().map(OffsetList)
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

/// What `look` makes of each chunk. They overlap by one offset, so that every pair of neighbours is in one.
fn summarize<T: Send>(offsets: &[isize], look: impl Fn(&[isize]) -> T + Sync) -> Result<SmallVec<[T; 1]>> {
    const CHUNK: usize = WORK_PER_TASK;
    let len = offsets.len();
    if len <= CHUNK {
        return Ok(smallvec![look(offsets)]);
    }
    let run = |task: usize| look(&offsets[task * CHUNK..len.min((task + 1) * CHUNK + 1)]);
    threads::map(len.div_ceil(CHUNK), len, run).map(SmallVec::from_vec)
}

fn span_of(offsets: &[isize]) -> (isize, isize) {
    simd::vectorized(
        #[inline(always)]
        || offsets.iter().fold(NO_SPAN, |(least, most), &offset| (least.min(offset), most.max(offset))),
    )
}

/// Whether the offsets strictly rise, or else strictly fall.
fn is_in_order(offsets: &[isize], rises: bool) -> bool {
    /// Most lists that are out of order show it at once.
    const GLANCE: usize = 8;
    let Some(last) = offsets.len().checked_sub(1) else { return true };
    let (earlier, later) = (&offsets[..last], &offsets[1..]);
    let (lower, higher) = if rises { (earlier, later) } else { (later, earlier) };
    lower.iter().zip(higher).take(GLANCE).all(|(low, high)| low < high)
        && simd::vectorized(
            #[inline(always)]
            || lower.iter().zip(higher).fold(true, |is_so, (low, high)| is_so & (low < high)),
        )
}

/// Identity: comparing contents would cost as much as the copy that the answer might save.
impl PartialEq for OffsetList {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for OffsetList {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} offsets", self.len())
    }
}
