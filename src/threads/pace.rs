//! What a caller's recent jobs say about the price of workers.
//!
//! Jobs come in bursts, between which the workers fall asleep. Each burst costs a worker one waking and one
//! watch in vain. That is nothing beside a long loop, and more than the work of a server's short request.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::tuning::{
    BURST_PER_LINGER, SHORT_BURST, WORK_PER_THREAD, WORK_PER_THREAD_IN_SHORT_BURST, WORKER_LINGER,
};

thread_local! {
    static LATEST: Cell<Option<Pace>> = const { Cell::new(None) };
}

/// The pace of one thread's jobs, as of its latest.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// When the job began, or ended if it has.
    seen: Instant,
    burst: Burst,
    earlier_burst: Burst,
}

/// Jobs that follow one another so closely that a worker could watch from each to the next.
#[derive(Clone, Copy, Default)]
struct Burst {
    length: Duration,
    has_several_jobs: bool,
}

impl Pace {
    pub fn begin_job() -> Self {
        let now = Instant::now();
        LATEST.get().map_or_else(|| Self::first(now), |latest| latest.next(now))
    }

    pub fn end_job(self) {
        LATEST.set(Some(self.continued(Instant::now())));
    }

    /// The least work that pays for one more thread.
    pub fn work_per_thread(self) -> usize {
        if self.expected_length() < SHORT_BURST { WORK_PER_THREAD_IN_SHORT_BURST } else { WORK_PER_THREAD }
    }

    /// How long the workers should watch for another job after this one.
    pub fn linger(self) -> Duration {
        if self.burst.has_several_jobs || self.earlier_burst.has_several_jobs {
            WORKER_LINGER.min(self.expected_length() / BURST_PER_LINGER)
        } else {
            Duration::ZERO
        }
    }

    fn expected_length(self) -> Duration {
        self.burst.length.max(self.earlier_burst.length)
    }

    fn first(now: Instant) -> Self {
        Self { seen: now, burst: Burst::default(), earlier_burst: Burst::default() }
    }

    fn next(mut self, now: Instant) -> Self {
        if now - self.seen > WORKER_LINGER {
            return Self { earlier_burst: self.burst, ..Self::first(now) };
        }
        self.burst.has_several_jobs = true;
        self.continued(now)
    }

    fn continued(mut self, now: Instant) -> Self {
        self.burst.length += now - self.seen;
        Self { seen: now, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pace at the last of some jobs, each given as the microseconds before it and in it.
    fn after(jobs: &[(u64, u64)]) -> Pace {
        jobs.iter().fold(Pace::first(Instant::now()), |pace, &(gap, length)| {
            let begun = pace.next(pace.seen + Duration::from_micros(gap));
            begun.continued(begun.seen + Duration::from_micros(length))
        })
    }

    #[test]
    fn short_jobs_far_apart_keep_no_worker_awake() {
        let pace = after(&[(1000, 60); 50]);
        assert_eq!((pace.linger(), pace.work_per_thread()), (Duration::ZERO, WORK_PER_THREAD_IN_SHORT_BURST));
    }

    #[test]
    fn long_jobs_far_apart_are_shared_with_no_watch_after_them() {
        let pace = after(&[(1000, 5000); 50]);
        assert_eq!((pace.linger(), pace.work_per_thread()), (Duration::ZERO, WORK_PER_THREAD));
    }

    #[test]
    fn a_short_burst_earns_a_short_watch() {
        let pace = after(&[(1000, 200), (0, 200)].repeat(50));
        assert_eq!(pace.linger(), Duration::from_micros(400) / BURST_PER_LINGER);
    }

    #[test]
    fn a_loop_keeps_its_workers_across_a_pause() {
        let pace = after(&[&[(5, 60); 100][..], &[(9000, 60)]].concat());
        assert_eq!((pace.linger(), pace.work_per_thread()), (WORKER_LINGER, WORK_PER_THREAD));
    }
}
