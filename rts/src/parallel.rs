//! Hands disjoint parts of some work to the world's workers.

use std::sync::{Mutex, PoisonError};

use samestep_core::Jobs;

/// The calling thread alone.
pub(crate) struct Serial;

impl Jobs for Serial {
    fn workers(&self) -> usize {
        1
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

/// Calls `work` once for each part, in any order, without allocating.
pub(crate) fn for_each_part<Parts>(jobs: &dyn Jobs, parts: Parts, work: impl Fn(Parts::Item) + Sync)
where
    Parts: ExactSizeIterator + Send,
{
    let workers = jobs.workers().min(parts.len());
    if workers <= 1 {
        return parts.for_each(work);
    }
    let parts = Mutex::new(parts);
    let next = || parts.lock().unwrap_or_else(PoisonError::into_inner).next();
    jobs.run(workers, &|_| std::iter::from_fn(next).for_each(&work));
}
