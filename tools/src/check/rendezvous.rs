//! Makes jobs start in pairs, on two threads. Left alone, the caller finishes a small world's jobs
//! before any worker has woken.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long the first job of a call waits for a second thread, and how long later ones do.
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LATER_WAIT: Duration = Duration::from_millis(5);
/// A partner thread with a core of its own arrives within this time. After it, the job sleeps to
/// free its core.
const SPIN: Duration = Duration::from_micros(100);
/// A call stops pairing after this many jobs had to sleep.
const MOST_SLEEPERS: usize = 3;
/// This many calls are paired unless the machine is very busy. Later ones are paired while that is
/// cheap.
const FREE_CALLS: usize = 64;
const MOST_FREE_WAIT: Duration = Duration::from_secs(2);

/// How long one run has spent waiting.
pub(super) struct WaitBudget {
    began: Instant,
    calls: AtomicUsize,
    waited_micros: AtomicU64,
}

impl WaitBudget {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), calls: 0.into(), waited_micros: 0.into() }
    }

    /// A rendezvous for a call with this many jobs, unless waiting has taken a quarter of the run.
    pub(super) fn rendezvous(&self, jobs: usize) -> Option<Rendezvous<'_>> {
        let waited = Duration::from_micros(self.waited_micros.load(Relaxed));
        let is_free = self.calls.fetch_add(1, Relaxed) < FREE_CALLS && waited < MOST_FREE_WAIT;
        let rendezvous =
            Rendezvous { jobs, arrivals: 0.into(), sleepers: 0.into(), wait_budget: self };
        (is_free || waited < self.began.elapsed() / 4).then_some(rendezvous)
    }
}

/// The jobs of one call.
pub(super) struct Rendezvous<'a> {
    jobs: usize,
    arrivals: AtomicUsize,
    sleepers: AtomicUsize,
    wait_budget: &'a WaitBudget,
}

impl Rendezvous<'_> {
    /// Holds every other job until the next one is about to start.
    pub(super) fn arrive(&self) {
        let place = self.arrivals.fetch_add(1, Relaxed);
        if place % 2 == 1 || place + 1 >= self.jobs || self.sleepers.load(Relaxed) >= MOST_SLEEPERS
        {
            return;
        }
        let (arrived, limit) = (Instant::now(), if place == 0 { FIRST_WAIT } else { LATER_WAIT });
        let mut waited = Duration::ZERO;
        while self.arrivals.load(Relaxed) == place + 1 && waited < limit {
            if waited < SPIN {
                std::hint::spin_loop();
            } else {
                std::thread::sleep(SPIN / 4);
            }
            waited = arrived.elapsed();
        }
        self.sleepers.fetch_add(usize::from(waited >= SPIN), Relaxed);
        self.wait_budget.waited_micros.fetch_add(waited.as_micros() as u64, Relaxed);
    }
}
