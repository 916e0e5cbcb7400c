//! Tells a cache which entities have been written to, so that it need not look at all of them.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{ReadOnly, Scope, View};
use crate::entity::Entity;

/// With more log entries than this per entity, rescanning the whole world is cheaper.
const ENTRIES_PER_ENTITY: usize = 16;
const MIN_ENTRIES: usize = 1024;

/// How far a cache has read [`View::changed_since`]. The default has read nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChangeMark {
    log: usize,
    read: usize,
    /// The components that were being logged.
    watched: u64,
}

/// Logging starts only when somebody asks for changes, so other games pay one branch per write.
#[derive(Default)]
pub(crate) struct ChangeLog {
    /// A unique number for this log, or zero while not logging.
    number: AtomicUsize,
    room: AtomicUsize,
    /// A bit for each component that somebody has asked about, by the remainder of its slot.
    watched: AtomicU64,
    /// Each with the component's slot, or none if the entity was destroyed.
    entries: Vec<(Entity, Option<usize>)>,
}

fn bit(slot: usize) -> u64 {
    1 << (slot % 64)
}

impl ChangeLog {
    #[inline]
    pub(crate) fn note(&mut self, entity: Entity, slot: Option<usize>) {
        if *self.number.get_mut() != 0
            && slot.is_none_or(|it| *self.watched.get_mut() & bit(it) != 0)
        {
            self.push(entity, slot);
        }
    }

    #[cold]
    fn push(&mut self, entity: Entity, slot: Option<usize>) {
        if self.entries.len() < *self.room.get_mut() {
            self.entries.push((entity, slot));
        } else {
            self.end();
        }
    }

    /// Stops logging. Called when writes can no longer be tracked.
    #[inline]
    pub(crate) fn end(&mut self) {
        (*self.number.get_mut(), *self.watched.get_mut()) = (0, 0);
        self.entries.clear();
    }

    /// The log's number. The first call starts the log.
    fn number(&self, entities: usize) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        if self.number.load(Relaxed) == 0 {
            self.room.store(MIN_ENTRIES + entities * ENTRIES_PER_ENTITY, Relaxed);
            _ = self.number.compare_exchange(0, NEXT.fetch_add(1, Relaxed), Relaxed, Relaxed);
        }
        self.number.load(Relaxed)
    }
}

impl View<'_> {
    /// The entities on which a component in `Q` has been added, removed or taken for writing since
    /// the last call with `mark`, or that were destroyed with one. Some may come more than once.
    ///
    /// `None` means that anything may have changed, as on each system's first call, and always in a
    /// player's view. A parallel system's own writes are not reported.
    pub fn changed_since<Q: ReadOnly>(
        &self,
        mark: &mut ChangeMark,
    ) -> Option<impl Iterator<Item = Entity>> {
        let selection = self.select::<Q>();
        let (log, state) = (&self.world().changes, self.state());
        let number = match self.scope {
            Scope::SeenBy(_) => 0,
            _ => log.number(state.entities.generations().len()),
        };
        let slots = selection.iter().flat_map(|selection| selection.slots());
        let watched = slots.fold(0, |all, &slot| all | bit(slot));
        log.watched.fetch_or(watched, Relaxed);
        let read = log.entries.len();
        let last = std::mem::replace(mark, ChangeMark { log: number, read, watched });
        let is_logged = number != 0 && last.log == number && watched & !last.watched == 0;
        let selection = selection.filter(|_| is_logged)?;
        Some(log.entries[last.read..].iter().filter_map(move |&(entity, written)| {
            let has = |slot: usize| state.columns[slot].present().contains(entity.index() as usize);
            let is_hit = |&slot: &usize| written.map_or_else(|| has(slot), |it| it == slot);
            selection.slots().iter().any(is_hit).then_some(entity)
        }))
    }
}
