//! Hands disjoint parts of a serial system's work to [the world's workers](crate::Tick::jobs).
//!
//! The parts run in any order, so whatever they gather must be sorted before it changes state.

use std::sync::{Mutex, PoisonError};

use crate::entity::Entity;
use crate::game::access::{Chunk, Query, View};
use crate::jobs::Jobs;
use crate::storage::Edition;

/// How many results a worker collects before it hands them over.
const RESULTS_PER_BATCH: usize = 256;

/// The calling thread alone.
pub struct Serial;

impl Jobs for Serial {
    fn workers(&self) -> usize {
        1
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

/// Calls `work` once for each part, in any order, without allocating.
pub fn for_each_part<Parts>(jobs: &dyn Jobs, parts: Parts, work: impl Fn(Parts::Item) + Sync)
where
    Parts: ExactSizeIterator + Send,
{
    for_each_part_in_runs::<1, _>(jobs, parts, work);
}

/// Likewise, but each worker takes `RUN` neighbouring parts at a time.
pub fn for_each_part_in_runs<const RUN: usize, Parts>(
    jobs: &dyn Jobs,
    parts: Parts,
    work: impl Fn(Parts::Item) + Sync,
) where
    Parts: ExactSizeIterator + Send,
{
    let workers = jobs.workers().min(parts.len().div_ceil(RUN));
    if workers <= 1 {
        return parts.for_each(work);
    }
    let parts = Mutex::new(parts);
    let next = || {
        let mut parts = parts.lock().unwrap_or_else(PoisonError::into_inner);
        (parts.len() > 0).then(|| [(); RUN].map(|()| parts.next()))
    };
    jobs.run(workers, &|_| std::iter::from_fn(next).flatten().flatten().for_each(&work));
}

/// An estimate of how many entities a rare event affects in one tick. A buffer preallocated to this
/// size does not keep reallocating as a fight spreads.
pub fn usual_share(view: &View<'_>) -> usize {
    (view.entity_count() / 64).next_power_of_two()
}

/// Calls `find` with each entity on the workers, and `keep` with what it found. The calls of `keep`
/// never overlap, but they come in any order.
#[inline]
pub fn sift<'a, Q: Query, T: Copy + Default>(
    jobs: &dyn Jobs,
    chunks: impl ExactSizeIterator<Item = Chunk<'a, Q>> + Send,
    find: impl Fn(Entity, Q::Item<'_>) -> Option<T> + Sync,
    keep: impl FnMut(T) + Send,
) {
    sift_parts(jobs, chunks.map(|chunk| (chunk, None)), find, keep);
}

/// The chunks in which [`sift_changed`] found nothing. It belongs in a cache.
#[derive(Default)]
pub struct Sifted(Vec<Option<Edition>>);

/// [`sift`] that skips each chunk in which it found nothing before, until that changes. `find` may
/// depend only on an entity's owner and its components in `Q`.
#[inline]
pub fn sift_changed<'a, Q: Query, T: Copy + Default>(
    jobs: &dyn Jobs,
    (chunks, sifted): (impl ExactSizeIterator<Item = Chunk<'a, Q>> + Send, &mut Sifted),
    find: impl Fn(Entity, Q::Item<'_>) -> Option<T> + Sync,
    keep: impl FnMut(T) + Send,
) {
    sifted.0.resize(chunks.len(), None);
    sift_parts(jobs, chunks.zip(sifted.0.iter_mut().map(Some)), find, keep);
}

#[inline]
fn sift_parts<'a, 'b, Q: Query, T: Copy + Default>(
    jobs: &dyn Jobs,
    parts: impl ExactSizeIterator<Item = (Chunk<'a, Q>, Option<&'b mut Option<Edition>>)> + Send,
    find: impl Fn(Entity, Q::Item<'_>) -> Option<T> + Sync,
    keep: impl FnMut(T) + Send,
) {
    let keep = Mutex::new(keep);
    let hand_over = |found: &[T]| {
        let mut keep = keep.lock().unwrap_or_else(PoisonError::into_inner);
        found.iter().copied().for_each(&mut *keep);
    };
    for_each_part(jobs, parts, |(chunk, empty_in)| {
        let edition = chunk.edition();
        if edition.is_some() && empty_in.as_deref() == Some(&edition) {
            return;
        }
        let (mut found, mut count) = ([T::default(); RESULTS_PER_BATCH], 0);
        chunk.for_each(|entity, item| {
            let Some(finding) = find(entity, item) else { return };
            found[count % RESULTS_PER_BATCH] = finding;
            count += 1;
            if count % RESULTS_PER_BATCH == 0 {
                hand_over(&found);
            }
        });
        hand_over(&found[..count % RESULTS_PER_BATCH]);
        if let Some(empty_in) = empty_in {
            *empty_in = edition.filter(|_| count == 0);
        }
    });
}
