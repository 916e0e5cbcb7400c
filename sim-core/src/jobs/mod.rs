//! Where parallel work runs.

mod worker;

use std::hint::spin_loop;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use worker::Worker;

/// The most threads in the built-in pool.
pub const MAX_THREADS: usize = 256;
/// About 0.1 ms.
const MOST_SPINS: usize = 4096;
/// Enough spins for the last worker to tell the pool that it has finished.
const SPINS_TO_LEAVE: usize = 16;

/// Runs jobs on several threads. An engine implements it over its own job system.
///
/// No result may depend on how many workers there are, or on the order in which jobs run.
pub trait Jobs: Send + Sync {
    /// How many jobs can run at once.
    fn workers(&self) -> usize;

    /// Calls `job` once with each number below `count`, and returns when all calls have.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// The calling thread, helped by a pool of others.
pub(crate) struct Threads {
    pool: Option<rayon_core::ThreadPool>,
    /// Dropped after the pool, which tells them to stop.
    _workers: Vec<Worker>,
}

impl Threads {
    /// Zero means one for each core. Where threads cannot be started, the caller works alone.
    pub(crate) fn new(threads: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let helpers = if threads == 0 { cores() } else { threads }.min(MAX_THREADS) - 1;
        let mut started = Vec::new();
        let pool = rayon_core::ThreadPoolBuilder::new()
            .num_threads(helpers)
            .thread_name(|number| format!("samestep-{number}"))
            .spawn_handler(|thread| Worker::start(thread).map(|worker| started.push(worker)));
        let pool = (helpers > 0).then_some(pool).and_then(|pool| pool.build().ok());
        Self { pool, _workers: started }
    }
}

impl Jobs for Threads {
    fn workers(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads() + 1)
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let Some(pool) = self.pool.as_ref().filter(|_| count > 1) else {
            return (0..count).for_each(job);
        };
        let next = AtomicUsize::new(0);
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&number| number < count)
                .for_each(job);
        };
        let helpers = self.workers().min(count) - 1;
        let busy = AtomicUsize::new(helpers);
        pool.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    work();
                    busy.fetch_sub(1, Relaxed);
                });
            }
            work();
            // The others are on their last jobs, which usually end sooner than a sleeping thread
            // would wake.
            (0..MOST_SPINS).take_while(|_| busy.load(Relaxed) > 0).for_each(|_| spin_loop());
            (0..SPINS_TO_LEAVE).for_each(|_| spin_loop());
        });
    }
}
