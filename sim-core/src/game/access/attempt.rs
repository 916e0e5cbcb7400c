//! Changes that are undone if the code that makes them fails.

use std::mem;

use super::Tick;
use crate::game::world::World;
use crate::game::world::journal::Place;

impl Tick<'_> {
    /// Runs `work`. If that returns an error, the world is as it was before: its entities,
    /// components, lists, singletons, timers, random streams and events. Attempts may nest.
    ///
    /// The cost depends on what is written: each row and list is copied, and
    /// [`for_each`](Self::for_each) copies the whole column. Undoing resets caches as a restore
    /// does, except those that the caller has borrowed.
    pub fn attempt<T, E>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let world = self.world_mut();
        let streams = world.state.streams.clone();
        let (events, spawns) = (world.events.len(), world.spawns.len());
        let (newcomers, changes) = (world.spatial.newcomers(), world.journal.changes.len());
        let is_nested = mem::replace(&mut world.journal.is_kept, true);
        let copied = mem::take(&mut world.journal.copied);

        let outcome = work(self);

        let environment = self.environment;
        let world = self.world_mut();
        if outcome.is_err() {
            world.state.streams = streams;
            world.events.truncate(events);
            world.spawns.truncate(spawns);
            world.spatial.keep_newcomers(newcomers);
            if world.journal.changes.len() > changes {
                world.journal.undo(changes, &mut world.state, &mut world.teleported);
                world.changes.end();
                environment.caches.forget_idle(&environment.definition);
            }
        }
        (world.journal.is_kept, world.journal.copied) = (is_nested, copied);
        if !is_nested {
            world.journal.changes.clear();
        }
        outcome
    }

    /// Lets a running attempt copy what is about to be written.
    #[inline]
    pub(crate) fn before_writing(&mut self, place: Place) {
        let rules = self.rules;
        let World { journal, state, .. } = self.world_mut();
        if journal.is_kept {
            journal.copy(place, state, rules);
        }
    }
}
