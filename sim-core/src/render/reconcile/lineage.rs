//! How a rollback has changed the handles of predicted entities.

use std::collections::{BTreeMap, BTreeSet};

use crate::entity::Entity;
use crate::game::world::spawns::Origin;
use crate::render::Frame;

/// The entities that the last frame's predicted ticks spawned.
#[derive(Default)]
pub(super) struct PredictedSpawns {
    confirmed_tick: u32,
    handles: BTreeMap<Origin, Entity>,
}

/// The changes since the last frame.
#[derive(Default)]
pub(super) struct Lineage {
    /// Maps an entity's handle in the last frame to its handle now.
    renamed: BTreeMap<Entity, Entity>,
    /// Handles that have gone to another entity.
    reused: BTreeSet<Entity>,
}

impl Lineage {
    pub(super) fn is_reused(&self, handle: Entity) -> bool {
        self.reused.contains(&handle)
    }

    /// The present handle of an entity of the last frame; null if another has taken its place.
    pub(super) fn present_handle(&self, handle: Entity) -> Entity {
        let otherwise = if self.is_reused(handle) { Entity::NULL } else { handle };
        self.renamed.get(&handle).copied().unwrap_or(otherwise)
    }
}

impl PredictedSpawns {
    pub(super) fn follow(&mut self, confirmed: &Frame, predicted: &Frame) -> Lineage {
        let handles = spawned_after(predicted, confirmed.tick).collect();
        let earlier = std::mem::replace(&mut self.handles, handles);
        let since = std::mem::replace(&mut self.confirmed_tick, confirmed.tick);
        let mut lineage = Lineage::default();
        if earlier.is_empty() {
            return lineage;
        }
        let mut now = self.handles.clone();
        now.extend(spawned_after(confirmed, since));
        let origins: BTreeMap<_, _> = now.iter().map(|(origin, handle)| (handle, origin)).collect();
        for (origin, &handle) in &earlier {
            let renamed = now.get(origin).filter(|present| **present != handle);
            lineage.renamed.extend(renamed.map(|present| (handle, *present)));
            // An entity that the same code spawns on another tick counts as the same one, spawned
            // late.
            let is_another = |holder: &&Origin| {
                *holder != origin
                    && (holder.cause != origin.cause
                        || renamed.is_some()
                        || earlier.contains_key(holder))
            };
            if origins.get(&handle).is_some_and(is_another) {
                lineage.reused.insert(handle);
            }
        }
        lineage
    }
}

fn spawned_after(frame: &Frame, tick: u32) -> impl Iterator<Item = (Origin, Entity)> {
    let ticks = frame.prediction_info.spawns.iter().filter(move |(born, _)| *born > tick);
    ticks.flat_map(|(_, spawned)| spawned.iter().copied())
}
