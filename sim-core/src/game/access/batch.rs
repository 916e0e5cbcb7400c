//! Cuts a parallel system's entities into batches, and runs them.
#![allow(unsafe_code)]

use std::ops::{Deref, Range};
use std::sync::Mutex;

use samestep_config::Key;

use super::effects::Effects;
use super::query::PageStarts;
use super::step::WritableInParallel;
use super::view::{Hold, Scope};
use super::{Query, Row, Step, Stream, Tick, View};
use crate::entity::Player;
use crate::game::definition::Access;
use crate::game::world::{contain_panic, lock};
use crate::math::Random;
use crate::storage::{Lists, PAGE_ROWS, for_each_run};

/// Fewer entities than this are not worth waking another thread for.
const MIN_JOB_ROWS: usize = PAGE_ROWS;
/// Several jobs for each worker even out their loads.
const JOBS_PER_WORKER: usize = 16;

/// Consecutive rows of a batch, all of whose entities the system runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Run {
    /// The first row.
    pub begin: u32,
    /// The row after the last.
    pub end: u32,
}

/// One job's buffers, kept from tick to tick.
#[derive(Default)]
pub(crate) struct Lane {
    /// How often its job has been called. A faulty job system might not call it exactly once.
    calls: u32,
    pub(crate) effects: Effects,
    runs: Vec<Run>,
    streams: Vec<(Stream, usize, Random)>,
}

/// Some of a parallel system's entities, in ascending order. It dereferences to the system's
/// [`View`].
pub struct Batch<'a, 'w> {
    step: &'a mut Step<'w>,
    first_index: usize,
    runs: &'a [Run],
    starts: PageStarts,
}

impl<'w> Deref for Batch<'_, 'w> {
    type Target = View<'w>;

    fn deref(&self) -> &View<'w> {
        self.step
    }
}

impl<'a, 'w> Batch<'a, 'w> {
    /// Calls `visit` for each entity.
    ///
    /// # Panics
    /// If `Q` is not the query that the system was declared with.
    #[inline(always)]
    pub fn for_each<Q: Query>(&mut self, mut visit: impl FnMut(&mut Step<'w>, Q::Item<'_>)) {
        self.require::<Q>();
        self.open();
        let (starts, first_index) = (self.starts, self.first_index);
        let step = &mut *self.step;
        for run in self.runs {
            for row in run.begin as usize..run.end as usize {
                step.index = first_index + row;
                // SAFETY: the row is present in each of `Q`'s distinct columns and is in no other
                // batch; columns that the system writes are not readable through its view.
                visit(step, unsafe { Q::item(&starts, row) });
            }
        }
    }

    /// [`for_each`](Self::for_each) for a system that changes few of its entities.
    #[inline]
    pub fn for_each_row<Q: Query>(&mut self, mut visit: impl FnMut(&mut Step<'w>, Row<'_, Q>)) {
        self.require::<Q>();
        let (starts, first_index, mut opened) =
            (self.starts, self.first_index, [0; PAGE_ROWS / 64]);
        let step = &mut *self.step;
        for run in self.runs {
            for row in run.begin as usize..run.end as usize {
                step.index = first_index + row;
                // SAFETY: as in `for_each`.
                let item = unsafe { Q::item(&starts, row) };
                visit(step, Row { item, opened: (&mut opened[row / 64], row % 64) });
            }
        }
        for (word, rows) in (first_index / 64..).zip(opened) {
            step.access.selection.open(step.state(), word, rows);
        }
    }

    fn require<Q: Query>(&self) {
        assert!(self.step.access.selection.is::<Q>(), "not the query that this system declared");
    }

    /// Opens all its rows for writing.
    fn open(&self) {
        let (state, access) = (self.state(), self.step.access);
        let Some((first, last)) = self.runs.first().zip(self.runs.last()) else { return };
        let [begin, end] = [first.begin, last.end].map(|row| self.first_index + row as usize);
        for word in begin / 64..end.div_ceil(64) {
            access.selection.open(state, word, access.matches(state, word));
        }
    }

    /// Hides [`View::cache_mut`], as [`Step`] does.
    #[doc(hidden)]
    pub fn cache_mut<C: WritableInParallel>(&self) -> C {
        self.step.cache_mut()
    }

    /// The entity index of row 0.
    #[doc(hidden)]
    pub fn first_index(&self) -> u32 {
        self.first_index as u32
    }

    /// The rows to run for.
    #[doc(hidden)]
    pub fn runs(&self) -> &'a [Run] {
        self.runs
    }

    /// Row 0 of each of the system's components, in the order declared. Only rows in
    /// [`runs`](Self::runs) may be touched, and only terms that write may be written.
    #[doc(hidden)]
    pub fn columns(&self) -> &[*mut u8] {
        self.open();
        &self.starts[..self.step.access.selection.slots().len()]
    }

    /// Each row's generation.
    #[doc(hidden)]
    pub fn generations(&self) -> &[u32] {
        &self.state().entities.generations()[self.first_index..]
    }

    /// Each row's owner.
    #[doc(hidden)]
    pub fn owners(&self) -> &[Player] {
        &self.state().entities.owners()[self.first_index..]
    }

    /// The step for one of the rows in [`runs`](Self::runs). Going back to an earlier row than the
    /// last one asked for is refused, since the order of effects would then depend on the batches.
    #[doc(hidden)]
    pub fn step(&mut self, row: u32) -> Option<&mut Step<'w>> {
        let index = self.first_index + row as usize;
        let run = self.runs.get(self.runs.partition_point(|run| run.end <= row))?;
        if row < run.begin || index < self.step.index {
            return None;
        }
        self.step.index = index;
        Some(self.step)
    }

    /// Stops the match once this system returns, as a panic would.
    pub fn fail(&self, message: impl Into<String>) {
        self.step.fail(message);
    }
}

/// Runs a parallel system, and returns the lanes that hold its queued effects, if there are any.
/// `job_rows` forces the size of a job.
pub(crate) fn run_parallel<'l>(
    tick: &mut Tick<'_>,
    (system, access): (Key, &Access),
    run: &(dyn Fn(&mut Batch<'_, '_>) + Send + Sync),
    lanes: &'l mut Vec<Mutex<Lane>>,
    job_rows: Option<usize>,
) -> Option<&'l [Mutex<Lane>]> {
    let environment = tick.environment;
    let rows = tick.state().entities.generations().len();
    for &slot in &access.edited_lists {
        tick.state_mut().lists[slot].reserve(Lists::entity_slot(rows));
    }
    let job_rows = job_rows.unwrap_or_else(|| match environment.jobs.workers() {
        0 | 1 => rows,
        workers => rows.div_ceil(workers * JOBS_PER_WORKER).next_multiple_of(MIN_JOB_ROWS),
    });
    let jobs = rows.div_ceil(job_rows.max(1));
    if lanes.len() < jobs {
        lanes.resize_with(jobs, Mutex::default);
    }
    let (world, lanes) = (tick.world(), &lanes[..jobs]);
    lanes.iter().for_each(|lane| lock(lane).begin(world.expected_changes().div_ceil(jobs)));
    let job = |number: usize| {
        let mut lane = lock(&lanes[number]);
        let Lane { calls, effects, runs, streams } = &mut *lane;
        *calls += 1;
        let view = View::new(environment, Hold::Shared(world), Scope::Declared(access));
        let mut step = Step { view, access, system, index: 0, effects, streams };
        let indices = number * job_rows..rows.min((number + 1) * job_rows);
        contain_panic(&environment.failure, || run_job(&mut step, indices, runs, run));
    };
    match jobs {
        1 => job(0),
        _ => environment.jobs.run(jobs, &job),
    }
    if lanes.iter().any(|lane| lock(lane).calls != 1) {
        environment.failure.raise("the job system did not run every job exactly once".to_owned());
    }
    lanes.iter().any(|lane| !lock(lane).effects.queue.is_empty()).then_some(lanes)
}

/// Applies a parallel system's queued effects, in the order of its entities.
pub(crate) fn apply_effects(tick: &mut Tick<'_>, lanes: &[Mutex<Lane>]) {
    let environment = tick.environment;
    for lane in lanes.iter().take_while(|_| !environment.failure.is_raised()) {
        lock(lane).effects.apply(tick);
    }
}

impl Lane {
    fn begin(&mut self, usual_effects: usize) {
        self.calls = 0;
        self.effects.clear();
        self.effects.queue.reserve(usual_effects);
        self.effects.payloads.reserve_records(usual_effects);
        self.runs.clear();
        self.runs.reserve(PAGE_ROWS / 2);
        self.streams.clear();
    }
}

/// A batch is the part of a job that lies in one page.
fn run_job(
    step: &mut Step<'_>,
    indices: Range<usize>,
    runs: &mut Vec<Run>,
    run: &(dyn Fn(&mut Batch<'_, '_>) + Send + Sync),
) {
    for page in indices.start / PAGE_ROWS..indices.end.div_ceil(PAGE_ROWS) {
        let first_index = page * PAGE_ROWS;
        let part = indices.start.max(first_index)..indices.end.min(first_index + PAGE_ROWS);
        collect_runs(step, part, runs);
        if !runs.is_empty() && !step.environment.failure.is_raised() {
            let starts = step.access.selection.page_starts(step.state(), page);
            run(&mut Batch { step, first_index, runs, starts });
        }
    }
}

fn collect_runs(step: &Step<'_>, indices: Range<usize>, runs: &mut Vec<Run>) {
    let (state, access) = (step.state(), step.access);
    let first_index = indices.start / PAGE_ROWS * PAGE_ROWS;
    runs.clear();
    for word in indices.start / 64..indices.end.div_ceil(64) {
        for_each_run(word, access.matches(state, word), |found| {
            let [begin, end] = [found.start, found.end]
                .map(|index| (index.clamp(indices.start, indices.end) - first_index) as u32);
            match runs.last_mut() {
                _ if begin == end => {}
                Some(last) if last.end == begin => last.end = end,
                _ => runs.push(Run { begin, end }),
            }
        });
    }
}
