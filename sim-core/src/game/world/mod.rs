//! One running match: its state, and what is derived from it.

pub(crate) mod cache;
pub(crate) mod events;
pub(crate) mod journal;
pub(crate) mod spatial;
pub(crate) mod spawns;
pub(crate) mod state;
pub(crate) mod timers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::game::access::ChangeLog;
use crate::game::definition::Definition;
use crate::game::probe::Probe;
use crate::game::setup::Setup;
use crate::jobs::{Jobs, Threads};
use crate::storage::Bits;
use cache::Caches;
use events::EventLog;
use journal::Journal;
use spatial::SpatialIndex;
use spawns::SpawnLog;
use state::State;

/// What systems change.
pub(crate) struct World {
    pub(crate) state: State,
    pub(crate) events: EventLog,
    pub(crate) spatial: SpatialIndex,
    /// Entities that jumped in this tick. Only frames read it.
    pub(crate) teleported: Bits,
    /// The slots of the commands that systems applied in this tick. Only probes read it.
    pub(crate) applied_commands: Bits,
    pub(crate) spawns: SpawnLog,
    pub(crate) changes: ChangeLog,
    pub(crate) journal: Journal,
    /// Differs between worlds and after each restore, so two frames with the same one are of
    /// consecutive ticks. Only prediction compares it.
    pub(crate) timeline: usize,
    /// Where the last seek ended. Frames have no events up to then.
    pub(crate) sought_tick: Option<u32>,
}

fn new_timeline() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl World {
    pub(crate) fn new(state: State) -> Self {
        Self {
            state,
            events: EventLog::default(),
            spatial: SpatialIndex::default(),
            teleported: Bits::default(),
            applied_commands: Bits::default(),
            spawns: SpawnLog::default(),
            changes: ChangeLog::default(),
            journal: Journal::default(),
            timeline: new_timeline(),
            sought_tick: None,
        }
    }

    /// An estimate of the events, effects or removals in a busy tick. Buffers are preallocated to
    /// this size, or they would keep reallocating as a fight spreads. In a small world, one order can
    /// reach every entity.
    pub(crate) fn expected_changes(&self) -> usize {
        let entities = self.state.entities.generations().len();
        (entities / 64).max((4 * entities).min(512)).next_power_of_two()
    }

    pub(crate) fn make_room(&mut self, event_types: usize) {
        let room = self.expected_changes();
        self.events.reserve(room, event_types);
        self.state.removed.reserve(room);
    }

    /// Clears everything that was derived from the state, after the state has been replaced.
    pub(crate) fn clear_derived_state(&mut self) {
        self.forget_last_tick();
        self.spatial.invalidate();
        self.spawns.forget();
        self.changes.end();
        // A panic may have left an attempt open.
        self.journal = Journal::default();
        (self.timeline, self.sought_tick) = (new_timeline(), None);
    }

    /// Clears the data that lasts for only one tick.
    pub(crate) fn forget_last_tick(&mut self) {
        self.events.clear();
        self.teleported.clear();
        self.applied_commands.clear();
    }
}

/// What systems share, and can keep borrowing while they change the [`World`].
pub(crate) struct Environment {
    pub(crate) definition: Definition,
    pub(crate) setup: Arc<Setup>,
    pub(crate) caches: Caches,
    pub(crate) jobs: Arc<dyn Jobs>,
    pub(crate) probe: Option<Arc<dyn Probe>>,
    pub(crate) failure: Failure,
    /// Buffers for the loops that are running, kept so that a steady tick allocates nothing.
    pub(crate) spare_masks: Mutex<Vec<Vec<u64>>>,
}

impl Environment {
    pub(crate) fn new(definition: &Definition, setup: Arc<Setup>, threads: usize) -> Self {
        Self {
            definition: definition.clone(),
            setup,
            caches: Caches::new(definition),
            jobs: Arc::new(Threads::new(threads)),
            probe: None,
            failure: Failure::default(),
            spare_masks: Mutex::default(),
        }
    }
}

/// The first reason that the running system gave for stopping the match.
#[derive(Default)]
pub(crate) struct Failure {
    raised: AtomicBool,
    message: Mutex<Option<String>>,
    /// The part and row of the set-up that the message is about.
    row: Mutex<Option<(&'static str, usize)>>,
}

impl Failure {
    pub(crate) fn raise(&self, message: String) {
        lock(&self.message).get_or_insert(message);
        self.raised.store(true, Relaxed);
    }

    pub(crate) fn raise_at(&self, part: &'static str, row: usize, cause: String) {
        if !self.is_raised() {
            *lock(&self.row) = Some((part, row));
        }
        self.raise(cause);
    }

    pub(crate) fn take_row(&self) -> Option<(&'static str, usize)> {
        lock(&self.row).take()
    }

    #[inline]
    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Relaxed)
    }

    pub(crate) fn take(&self) -> Option<String> {
        self.raised.store(false, Relaxed);
        lock(&self.message).take()
    }
}

/// A panic in a system stops the match by other means, so poisoning adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns a panic in game code into the failure of the running system.
pub(crate) fn contain_panic(failure: &Failure, run: impl FnOnce()) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(run)) {
        failure.raise(crate::error::panic_message(&*panic));
    }
}
