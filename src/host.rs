//! What the engine asks of the interpreter that embeds it.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use crate::error::Result;

/// The engine calls these only on the thread that entered it, and never while it holds a lock.
pub trait Host: Sync {
    /// Runs `work` while the interpreter's other threads go on, and sets `stop` when the interpreter
    /// wants this thread back. It may return without having run `work`.
    fn run_unlocked(&self, work: &mut (dyn FnMut() + Send), stop: &AtomicBool);

    /// Handles signals and timeouts. This may run any code, and fails if the work should end.
    fn poll_interrupts(&self) -> Result<()>;

    /// Tells the collector of bytes that are being taken, and that no [`Pacer`](crate::memory::Pacer) counts.
    fn report_memory(&self, bytes: usize);

    /// Frees what the collector has already found dead, which it would otherwise leave for later.
    fn finish_collecting(&self) {}

    /// Collects garbage at once, as the last resort before an allocation fails.
    fn collect_garbage(&self);
}

struct Standalone;

impl Host for Standalone {
    fn run_unlocked(&self, work: &mut (dyn FnMut() + Send), _stop: &AtomicBool) {
        work();
    }

    fn poll_interrupts(&self) -> Result<()> {
        Ok(())
    }

    fn report_memory(&self, _bytes: usize) {}

    fn collect_garbage(&self) {}
}

static HOST: OnceLock<&'static dyn Host> = OnceLock::new();

pub fn install(host: &'static dyn Host) {
    crate::spin_lock::prepare_for_forks();
    HOST.get_or_init(|| host);
}

pub(crate) fn current() -> &'static dyn Host {
    HOST.get().copied().unwrap_or(&Standalone)
}
