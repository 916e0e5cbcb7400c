//! What a parallel system asks for, kept until it has finished.

use std::ops::Range;

use samestep_config::Key;

use super::Tick;
use crate::storage::Bytes;
use crate::{Entity, Message, Player, Subject};

/// Each range is a payload in [`Effects::payloads`], already checked against its type.
pub(crate) enum Effect {
    Send {
        slot: usize,
        sender: Entity,
        target: Entity,
        payload: Range<usize>,
    },
    Emit {
        key: Key,
        subject: Subject,
        payload: Range<usize>,
    },
    Spawn {
        owner: Player,
    },
    /// Without an entity it is for the last one spawned.
    Add {
        key: Key,
        entity: Option<Entity>,
        payload: Range<usize>,
    },
    Remove {
        key: Key,
        entity: Entity,
    },
    Destroy {
        entity: Entity,
    },
    Teleport {
        entity: Entity,
    },
}

#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) queue: Vec<Effect>,
    pub(crate) payloads: Bytes,
}

impl Effects {
    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.payloads.clear();
    }

    /// An effect on an entity that is gone by its turn does nothing.
    pub(crate) fn apply(&mut self, tick: &mut Tick<'_>) {
        let mut spawned = Entity::NULL;
        for effect in self.queue.drain(..) {
            match effect {
                Effect::Send { slot, sender, target, payload } => {
                    deliver(
                        tick,
                        slot,
                        Message { payload: &self.payloads[payload], sender, target },
                    );
                }
                Effect::Emit { key, subject, payload } => {
                    _ = tick.emit_bytes(key, subject, &self.payloads[payload]);
                }
                Effect::Spawn { owner } => spawned = tick.spawn(owner),
                Effect::Add { key, entity, payload } => {
                    _ = tick.add_bytes(key, entity.unwrap_or(spawned), &self.payloads[payload]);
                }
                Effect::Remove { key, entity } => _ = tick.remove_key(key, entity),
                Effect::Destroy { entity } => _ = tick.destroy(entity),
                Effect::Teleport { entity } => tick.teleport(entity),
            }
        }
    }
}

/// Hands a message to its handler, unless its target is gone. Returns whether it did.
pub(crate) fn deliver(tick: &mut Tick<'_>, slot: usize, message: Message<'_, [u8]>) -> bool {
    let is_wanted = message.target.is_null() || tick.is_alive(message.target);
    if is_wanted && !tick.environment.failure.is_raised() {
        let rules = tick.rules;
        rules.message_handlers[slot](tick, message);
    }
    is_wanted
}
