//! Handles that a correction gives to another entity.

use std::collections::BTreeMap;

use super::lineage::Lineage;
use crate::entity::{Entity, Player, Subject};
use crate::render::frame::ShownColumn;
use crate::render::{Frame, Pose};
use crate::storage::Bytes;

/// Tracks the entities that have been shown as predicted, but not yet confirmed.
#[derive(Default)]
pub(super) struct PredictedEntities {
    /// What the last frame showed of each entity that the confirmed world did not show.
    shown: BTreeMap<Entity, Appearance>,
    /// Those that the last frame left out.
    withheld: Vec<Entity>,
}

/// Enough about an entity to detect that its handle now belongs to a different one.
#[derive(Clone, Copy)]
struct Appearance {
    owner: Player,
    /// A bit for each presented component that it has. Components 64 apart share a bit.
    components: u64,
}

impl Appearance {
    fn of(frame: &Frame, entity: Entity, owner: Player) -> Self {
        let bits = frame.components.iter().enumerate().map(|(slot, column)| {
            u64::from(column.entities.binary_search(&entity).is_ok()) << (slot % 64)
        });
        Self { owner, components: bits.fold(0, |all, bit| all | bit) }
    }

    /// An entity that has only gained components, or only lost some, still counts as the same.
    fn is_unlike(self, other: Self) -> bool {
        let shared = self.components & other.components;
        self.owner != other.owner || (shared != self.components && shared != other.components)
    }
}

impl PredictedEntities {
    /// A correction can give a predicted entity's handle to another. The handle is then destroyed in
    /// this frame and appears in the next, so that an engine may take a frame's changes in any order.
    pub(super) fn report_reused_handles(
        &mut self,
        confirmed: &Frame,
        predicted: &mut Frame,
        lineage: &Lineage,
    ) {
        std::mem::take(&mut self.withheld).into_iter().for_each(|entity| predicted.reveal(entity));
        let earlier = std::mem::take(&mut self.shown);
        let mut settled = confirmed.poses.iter().map(|pose| pose.entity).peekable();
        for &Pose { entity, owner, .. } in &predicted.poses {
            let appearance = || Appearance::of(predicted, entity, owner);
            while settled.next_if(|other| *other < entity).is_some() {}
            if earlier
                .get(&entity)
                .is_some_and(|before| lineage.is_reused(entity) || before.is_unlike(appearance()))
            {
                self.withheld.push(entity);
            } else if settled.peek() != Some(&entity) {
                self.shown.insert(entity, appearance());
            }
        }
        predicted.withhold(&self.withheld);
    }
}

impl Frame {
    /// Reports these entities, which are in ascending order, as destroyed.
    pub(in crate::render) fn withhold(&mut self, entities: &[Entity]) {
        if entities.is_empty() {
            return;
        }
        let stays = |entity: &Entity| entities.binary_search(entity).is_err();
        self.poses.retain(|pose| stays(&pose.entity));
        for ShownColumn { ty, entities, values } in &mut self.components {
            let mut kept = Bytes::default();
            for (row, _) in entities.iter().enumerate().filter(|(_, entity)| stays(entity)) {
                kept.extend(&values[row * ty.size..][..ty.size]);
            }
            *values = kept;
            entities.retain(stays);
        }
        for list in &mut self.lists {
            list.spans.retain(|(holder, _)| !matches!(holder, Subject::Entity(it) if !stays(it)));
        }
        self.destroyed.extend(entities);
        self.destroyed.sort_unstable();
    }

    /// Reports an entity as newly appeared.
    fn reveal(&mut self, entity: Entity) {
        self.destroyed.retain(|gone| *gone != entity);
        self.hidden.retain(|gone| *gone != entity);
        if let Ok(found) = self.poses.binary_search_by_key(&entity, |pose| pose.entity) {
            let pose = &mut self.poses[found];
            (pose.previous, pose.teleported) = (pose.current, true);
            if let Err(place) = self.appeared.binary_search(&entity) {
                self.appeared.insert(place, entity);
            }
        }
    }
}
