//! The worker threads, which may stay awake for a moment after each job.
//!
//! Array programs run jobs in quick succession, and waking a thread costs as much as a mid-sized one.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::loan::Offer;
use crate::lock;
use crate::tuning::LOOKS_BEFORE_YIELDING;

/// The threads end soon after this is dropped.
pub struct Workers {
    count: usize,
    /// How many of the threads no team has taken.
    idle: AtomicUsize,
    board: Arc<Board>,
}

#[derive(Default)]
struct Board {
    postings: Mutex<Postings>,
    /// A hint that can be watched without the lock.
    has_offers: AtomicBool,
    alarm: Condvar,
}

#[derive(Default)]
struct Postings {
    offers: VecDeque<Offer>,
    /// How long to watch for more after the latest offers.
    linger: Duration,
    /// How many workers will look at the offers again before they sleep.
    awake: usize,
    /// How many of those have yet to wake.
    called: usize,
    is_closed: bool,
}

impl Workers {
    /// None if the system refuses to start the threads.
    pub fn start(count: usize) -> Option<Self> {
        let workers = Self { count, idle: count.into(), board: Arc::default() };
        for index in 0..count {
            let board = workers.board.clone();
            thread::Builder::new().name(format!("rumo-{index}")).spawn(move || board.serve()).ok()?;
        }
        Some(workers)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Takes as many idle workers as there are, up to `wanted`, and gives their number.
    pub fn take(&self, wanted: usize) -> usize {
        let take = |idle: usize| Some(idle.saturating_sub(wanted));
        self.idle.fetch_update(Relaxed, Relaxed, take).unwrap_or(0).min(wanted)
    }

    pub fn give_back(&self, count: usize) {
        self.idle.fetch_add(count, Relaxed);
    }

    /// Posts one offer for each worker that the caller has taken, and sees that all taken ones are awake.
    pub fn post(&self, offers: impl Iterator<Item = Offer>, linger: Duration) {
        let mut postings = lock(&self.board.postings);
        postings.offers.retain(Offer::is_open);
        postings.offers.extend(offers);
        postings.linger = linger;
        let to_wake = (self.count - self.idle.load(Relaxed)).saturating_sub(postings.awake);
        postings.awake += to_wake;
        postings.called += to_wake;
        drop(postings);
        self.board.has_offers.store(true, Relaxed);
        if to_wake == self.count {
            self.board.alarm.notify_all();
        } else {
            (0..to_wake).for_each(|_| self.board.alarm.notify_one());
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        lock(&self.board.postings).is_closed = true;
        self.board.alarm.notify_all();
    }
}

impl Board {
    fn serve(&self) {
        while self.sleep_until_called() {
            while let Some(offer) = self.next_offer() {
                offer.accept();
            }
        }
    }

    /// Gives false if the board has closed instead.
    fn sleep_until_called(&self) -> bool {
        let is_quiet = |postings: &mut Postings| postings.called == 0 && !postings.is_closed;
        let woken = self.alarm.wait_while(lock(&self.postings), is_quiet);
        let mut postings = woken.unwrap_or_else(PoisonError::into_inner);
        postings.called = postings.called.saturating_sub(1);
        !postings.is_closed
    }

    fn next_offer(&self) -> Option<Offer> {
        let started = Instant::now();
        loop {
            let mut postings = lock(&self.postings);
            let offer = postings.offers.pop_front();
            self.has_offers.store(!postings.offers.is_empty(), Relaxed);
            if offer.is_some() {
                return offer;
            }
            let deadline = started + postings.linger;
            if Instant::now() >= deadline {
                postings.awake -= 1;
                return None;
            }
            drop(postings);
            self.watch_until(deadline);
        }
    }

    /// Returns early if offers appear.
    fn watch_until(&self, deadline: Instant) {
        while Instant::now() < deadline {
            for _ in 0..LOOKS_BEFORE_YIELDING {
                if self.has_offers.load(Relaxed) {
                    return;
                }
                std::hint::spin_loop();
            }
            thread::yield_now();
        }
    }
}
