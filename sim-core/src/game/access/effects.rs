//! The changes that a parallel system queues, to be applied once it has finished.

use std::ops::Range;

use samestep_config::{Key, Schema};

use super::Tick;
use crate::entity::{Entity, Player, Subject};
use crate::game::definition::{Definition, Kind};
use crate::game::world::spawns::Cause;
use crate::input::Message;
use crate::storage::{Bytes, chain};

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
        cause: Cause,
    },
    /// Without an entity, it applies to the last one spawned.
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
    /// The slot of the message being handled. It stays set if that handler fails.
    pub(crate) handling: Option<usize>,
}

impl Effects {
    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.payloads.clear();
        self.handling = None;
    }

    /// Adds each message to the hash of its type in `sent`, and every effect to `all`.
    pub(crate) fn hash(&self, game: &Definition, sent: &mut [u64], all: &mut u64) {
        let (messages, mut bytes) = (game.rules().catalogue(Kind::Message), Bytes::default());
        let mut hash_payload = |seed, schema: Option<&Schema>, payload: &Range<usize>| {
            bytes.clear();
            bytes.extend(&self.payloads[payload.clone()]);
            schema.inspect(|schema| schema.clear_padding(&mut bytes));
            chain(seed, &bytes)
        };
        let bits = |entity: &Entity| bytemuck::cast::<_, u64>(*entity);
        for effect in &self.queue {
            let words: [u64; 3] = match effect {
                Effect::Send { slot, sender, target, payload } => {
                    let seed = chain(sent[*slot], bytemuck::bytes_of(&[*sender, *target]));
                    sent[*slot] = hash_payload(seed, Some(messages.schema(*slot)), payload);
                    [0, *slot as u64, 0]
                }
                Effect::Emit { key, subject, payload } => {
                    let about = if let Subject::Entity(at) = subject { bits(at) } else { 0 };
                    [1, about, hash_payload(key.0, game.schema(Kind::Event, *key), payload)]
                }
                Effect::Spawn { owner, .. } => [2, owner.0.into(), 0],
                Effect::Add { key, entity, payload } => {
                    let value = hash_payload(key.0, game.schema(Kind::Component, *key), payload);
                    [3, entity.as_ref().map_or(0, bits), value]
                }
                Effect::Remove { key, entity } => [4, bits(entity), key.0],
                Effect::Destroy { entity } => [5, bits(entity), 0],
                Effect::Teleport { entity } => [6, bits(entity), 0],
            };
            *all = chain(*all, bytemuck::bytes_of(&words));
        }
    }

    /// An effect on an entity that has been destroyed in the meantime does nothing.
    pub(crate) fn apply(&mut self, tick: &mut Tick<'_>) {
        let mut spawned = Entity::NULL;
        for effect in self.queue.drain(..) {
            match effect {
                Effect::Send { slot, sender, target, payload } => {
                    self.handling = Some(slot);
                    deliver(
                        tick,
                        slot,
                        Message { payload: &self.payloads[payload], sender, target },
                    );
                    if tick.environment.failure.is_raised() {
                        return;
                    }
                    self.handling = None;
                }
                Effect::Emit { key, subject, payload } => {
                    _ = tick.emit_bytes(key, subject, &self.payloads[payload]);
                }
                Effect::Spawn { owner, cause } => {
                    tick.world_mut().spawns.cause = cause;
                    spawned = tick.spawn(owner);
                }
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
        let code = bytemuck::cast::<_, u64>(message.sender).rotate_left(16) ^ slot as u64;
        tick.world_mut().spawns.cause = Cause::new(code, message.target);
        rules.message_handlers[slot](tick, message);
    }
    is_wanted
}
