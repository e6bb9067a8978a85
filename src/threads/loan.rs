//! Lending one borrowed job to the workers, without waiting for those that come too late for it.
//!
//! Waking a thread can take longer than a whole small job. A scope would wait for it all the same.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::workers::Workers;
use crate::lock;
use crate::tuning::CALLER_SPIN;

const CLOSED: usize = 1 << (usize::BITS - 1);

type Work<'a> = dyn Fn(usize) + Sync + 'a;

struct Loan {
    /// Valid until the loan is closed and no worker is inside.
    work: *const Work<'static>,
    /// How many workers are inside, and whether it is [`CLOSED`].
    state: AtomicUsize,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    /// Signalled, under the lock of `panic`, by the last worker to leave. Parking the caller instead would use
    /// a semaphore of its thread, which on macOS does not survive a fork.
    emptied: Condvar,
}

// SAFETY: the pointer leads to something that is `Sync`, and is only followed while it is valid.
unsafe impl Send for Loan {}
// SAFETY: as above.
unsafe impl Sync for Loan {}

/// One worker's part in a loan.
pub struct Offer {
    loan: Arc<Loan>,
    member: usize,
}

impl Offer {
    pub fn is_open(&self) -> bool {
        self.loan.state.load(Ordering::Relaxed) & CLOSED == 0
    }

    pub fn accept(self) {
        self.loan.join(self.member);
    }
}

/// Runs `work(0)` on the caller, and offers `work(1..=helpers)` to the workers until that has ended.
pub fn share(workers: &Workers, helpers: usize, linger: Duration, work: &Work) {
    // SAFETY: only the lifetime changes, and this function does not end before the loan has.
    let erased = unsafe { std::mem::transmute::<*const Work, *const Work<'static>>(work) };
    let loan =
        Arc::new(Loan { work: erased, state: 0.into(), panic: Mutex::default(), emptied: Condvar::new() });

    let own_part = catch_unwind(AssertUnwindSafe(|| {
        workers.post((1..=helpers).map(|member| Offer { loan: loan.clone(), member }), linger);
        work(0);
    }));
    loan.close();
    if let Some(panic) = own_part.err().or_else(|| lock(&loan.panic).take()) {
        resume_unwind(panic);
    }
}

impl Loan {
    fn join(&self, member: usize) {
        let enter = |state: usize| (state & CLOSED == 0).then_some(state + 1);
        if self.state.fetch_update(Ordering::Acquire, Ordering::Relaxed, enter).is_err() {
            return;
        }
        // SAFETY: this worker is inside an open loan, so the caller is still waiting.
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| unsafe { (*self.work)(member) })) {
            *lock(&self.panic) = Some(panic);
        }
        if self.state.fetch_sub(1, Ordering::Release) == CLOSED + 1 {
            let _caller_is_not_about_to_wait = lock(&self.panic);
            self.emptied.notify_one();
        }
    }

    fn close(&self) {
        self.state.fetch_or(CLOSED, Ordering::Relaxed);
        let started = Instant::now();
        let is_occupied = || self.state.load(Ordering::Acquire) != CLOSED;
        while is_occupied() {
            if started.elapsed() < CALLER_SPIN {
                std::hint::spin_loop();
            } else {
                drop(self.emptied.wait_while(lock(&self.panic), |_| is_occupied()));
            }
        }
    }
}
