//! One stream of events and entities from a confirmed world and a predicted one.

use std::collections::BTreeMap;

use super::frame::ShownColumn;
use super::{EventStatus, Frame, FrameEvent, Pose};
use crate::storage::Bytes;
use crate::{Entity, Player, Subject};

/// Remembers which predicted events still await their outcome. The lockstep client shares it.
#[derive(Default)]
pub struct Reconciler {
    awaited: BTreeMap<(u32, u64), (FrameEvent, Vec<u8>)>,
    /// What the last frame showed of each entity that the confirmed world did not show.
    provisional: BTreeMap<Entity, Guise>,
    /// Those that the last frame left out.
    withheld: Vec<Entity>,
}

/// Enough of an entity to tell that its handle has gone to another.
#[derive(Clone, Copy)]
struct Guise {
    owner: Player,
    /// A bit for each presented component that it has, shared by every 64th.
    components: u64,
}

impl Guise {
    fn of(frame: &Frame, entity: Entity, owner: Player) -> Self {
        let bits = frame.components.iter().enumerate().map(|(slot, column)| {
            u64::from(column.entities.binary_search(&entity).is_ok()) << (slot % 64)
        });
        Self { owner, components: bits.fold(0, |all, bit| all | bit) }
    }

    /// To gain components, or to lose some, is not to become another.
    fn is_unlike(self, other: Self) -> bool {
        let shared = self.components & other.components;
        self.owner != other.owner || (shared != self.components && shared != other.components)
    }
}

impl Reconciler {
    /// The predicted frame, with the events of both. An event is cancelled only once its tick is
    /// confirmed, so that no later correction can bring it back.
    pub fn merge(&mut self, confirmed: &Frame, mut predicted: Frame) -> Frame {
        let guesses = std::mem::take(&mut predicted.events);
        let guessed_payloads = std::mem::take(&mut predicted.event_payloads);
        let mut deliver = |event: &FrameEvent, payload: &[u8], status| {
            let payload = predicted.event_payloads.push_aligned(payload);
            predicted.events.push(FrameEvent { status, payload, ..*event });
        };
        for event in &confirmed.events {
            self.awaited.remove(&(event.tick, event.key));
            deliver(event, confirmed.payload(event), EventStatus::Confirmed);
        }
        while let Some(due) = self.awaited.first_entry().filter(|due| due.key().0 <= confirmed.tick)
        {
            let (event, payload) = due.remove();
            deliver(&event, &payload, EventStatus::Cancelled);
        }
        for event in guesses.into_iter().filter(|event| event.tick > confirmed.tick) {
            self.awaited.entry((event.tick, event.key)).or_insert_with(|| {
                let payload = guessed_payloads[event.payload.clone()].to_vec();
                deliver(&event, &payload, EventStatus::Predicted);
                (event, payload)
            });
        }
        predicted.dropped_events += confirmed.dropped_events;
        self.separate_namesakes(confirmed, &mut predicted);
        predicted
    }

    /// A correction can give a predicted entity's handle to another. The handle is then destroyed in
    /// this frame and appears in the next, so that an engine may take a frame's changes in any order.
    fn separate_namesakes(&mut self, confirmed: &Frame, predicted: &mut Frame) {
        std::mem::take(&mut self.withheld).into_iter().for_each(|entity| predicted.reveal(entity));
        let earlier = std::mem::take(&mut self.provisional);
        let mut settled = confirmed.poses.iter().map(|pose| pose.entity).peekable();
        for &Pose { entity, owner, .. } in &predicted.poses {
            let guise = || Guise::of(predicted, entity, owner);
            while settled.next_if(|other| *other < entity).is_some() {}
            if earlier.get(&entity).is_some_and(|before| before.is_unlike(guise())) {
                self.withheld.push(entity);
            } else if settled.peek() != Some(&entity) {
                self.provisional.insert(entity, guise());
            }
        }
        predicted.withhold(&self.withheld);
    }
}

impl Frame {
    /// Reports these entities, which are in ascending order, as destroyed.
    fn withhold(&mut self, entities: &[Entity]) {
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

    /// Tells of an entity as if the last frame had not had it.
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
