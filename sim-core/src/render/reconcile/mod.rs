//! One stream of events and entities from a confirmed world and a predicted one.

mod entities;
mod events;
mod lineage;
mod pairing;

use super::Frame;

/// Remembers what one player's frames have shown of a predicted world. The lockstep client shares it.
#[derive(Default)]
pub struct Reconciler {
    spawns: lineage::PredictedSpawns,
    events: events::EventHistory,
    entities: entities::PredictedEntities,
}

impl Reconciler {
    /// The predicted frame, with the events of both.
    pub fn merge(&mut self, confirmed: &Frame, mut predicted: Frame) -> Frame {
        let lineage = self.spawns.follow(confirmed, &predicted);
        self.events.merge(confirmed, &mut predicted, &lineage);
        self.entities.report_reused_handles(confirmed, &mut predicted, &lineage);
        predicted
    }
}
