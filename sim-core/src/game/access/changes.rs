//! Tells a cache which entities have been written to, so that it need not look at all of them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{ReadOnly, Tick};
use crate::entity::Entity;

/// A longer log than this, for each entity, costs more than looking at the whole world again.
const ENTRIES_PER_ENTITY: usize = 16;
const MIN_ENTRIES: usize = 1024;

/// How far a cache has read [`Tick::changed_since`]. The default has read nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChangeMark {
    log: usize,
    read: usize,
}

/// It is kept only from when somebody asks, so other games pay one branch for a write.
#[derive(Default)]
pub(crate) struct ChangeLog {
    /// Differs from that of every other log, and is zero while none is kept.
    number: usize,
    room: usize,
    /// Each with the component's slot, or none if the entity was destroyed.
    entries: Vec<(Entity, Option<usize>)>,
}

impl ChangeLog {
    #[inline]
    pub(crate) fn note(&mut self, entity: Entity, slot: Option<usize>) {
        if self.number != 0 {
            self.push(entity, slot);
        }
    }

    #[cold]
    fn push(&mut self, entity: Entity, slot: Option<usize>) {
        if self.entries.len() < self.room {
            self.entries.push((entity, slot));
        } else {
            self.end();
        }
    }

    /// For when anything may change.
    #[inline]
    pub(crate) fn end(&mut self) {
        self.number = 0;
    }

    fn begin(&mut self, entities: usize) {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        self.number = NEXT.fetch_add(1, Relaxed);
        self.room = MIN_ENTRIES + entities * ENTRIES_PER_ENTITY;
        self.entries.clear();
    }
}

impl Tick<'_> {
    /// The entities on which a component in `Q` has been added, removed or taken for writing since
    /// the last call with `mark`, or that were destroyed with one. Some may come more than once.
    ///
    /// `None` means that anything may have changed, as on each system's first call.
    pub fn changed_since<Q: ReadOnly>(
        &mut self,
        mark: &mut ChangeMark,
    ) -> Option<impl Iterator<Item = Entity>> {
        let selection = self.select::<Q>();
        let world = self.world_mut();
        let (log, state) = (&mut world.changes, &world.state);
        if log.number == 0 {
            log.begin(state.entities.generations().len());
        }
        let last = std::mem::replace(mark, ChangeMark { log: log.number, read: log.entries.len() });
        let selection = selection.filter(|_| last.log == log.number)?;
        Some(log.entries[last.read..].iter().filter_map(move |&(entity, written)| {
            let has = |slot: usize| state.columns[slot].present().contains(entity.index() as usize);
            let is_hit = |&slot: &usize| written.map_or_else(|| has(slot), |it| it == slot);
            selection.slots().iter().any(is_hit).then_some(entity)
        }))
    }
}
