//! Why recent entities were spawned. It is not state: prediction uses it to recognise an entity
//! that a correction has given another handle.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::entity::{Entity, Player};
use crate::storage::chain;

/// Twice the number of ticks that a client can predict.
const KEPT_TICKS: u32 = 128;

/// The game code that is running.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    /// Identifies a system, a type of message from a sender, or one command.
    code: u64,
    /// The entity that it is running for, if any.
    pub(crate) entity: Entity,
    /// A command runs once, so it is the same cause on whichever tick it lands.
    is_command: bool,
}

impl Cause {
    pub(crate) fn new(code: u64, entity: Entity) -> Self {
        Self { code, entity, is_command: false }
    }

    pub(crate) fn command(player: Player, sequence: u32) -> Self {
        let code = u64::from(player.0) << 32 | u64::from(sequence);
        Self { code, entity: Entity::NULL, is_command: true }
    }
}

/// Identifies an entity by how it was spawned, since a rollback can change its handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// The hash of its [`Cause`] and its first owner.
    pub(crate) cause: u64,
    /// Zero if a command spawned it.
    tick: u32,
    /// Its place among those with that cause and tick.
    nth: u32,
}

/// A tick, and the entities that it spawned.
pub(crate) type Spawned = (u32, Arc<[(Origin, Entity)]>);

#[derive(Default)]
pub(crate) struct SpawnLog {
    /// Only frames read spawn records, so a world without viewers keeps none.
    pub(crate) are_kept: bool,
    pub(crate) cause: Cause,
    this_tick: Vec<(Origin, Entity)>,
    pub(crate) recent: VecDeque<Spawned>,
}

impl SpawnLog {
    #[inline]
    pub(crate) fn record(&mut self, entity: Entity, owner: Player, tick: u32) {
        if self.are_kept && tick > 0 && !entity.is_null() {
            let Cause { code, entity: parent, is_command } = self.cause;
            let cause = chain(code, bytemuck::bytes_of(&[bytemuck::cast(parent), owner.0 as u64]));
            let (tick, nth) = (if is_command { 0 } else { tick }, self.this_tick.len() as u32);
            self.this_tick.push((Origin { cause, tick, nth }, entity));
        }
    }

    /// How many this tick has recorded.
    pub(crate) fn len(&self) -> usize {
        self.this_tick.len()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.this_tick.truncate(len);
    }

    pub(crate) fn end_tick(&mut self, tick: u32) {
        while self.recent.pop_front_if(|(born, _)| tick - *born >= KEPT_TICKS).is_some() {}
        if self.this_tick.is_empty() {
            return;
        }
        self.this_tick.sort_unstable();
        for siblings in self.this_tick.chunk_by_mut(|a, b| a.0.cause == b.0.cause) {
            (0..).zip(siblings).for_each(|(nth, (origin, _))| origin.nth = nth);
        }
        self.recent.push_back((tick, self.this_tick.drain(..).collect()));
    }

    pub(crate) fn forget(&mut self) {
        self.this_tick.clear();
        self.recent.clear();
    }
}
