//! One stream of events from a confirmed world and a predicted one.

use std::collections::BTreeMap;

use super::{EventStatus, Frame, FrameEvent};
use crate::{Entity, Player};

/// Remembers which predicted events still await their outcome. The lockstep client shares it.
#[derive(Default)]
pub struct Reconciler {
    awaited: BTreeMap<(u32, u64), (FrameEvent, Vec<u8>)>,
    /// What the last frame showed of each entity that the confirmed world did not show.
    provisional: BTreeMap<Entity, Guise>,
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
        self.mark_replaced(confirmed, &mut predicted);
        predicted
    }

    /// A correction can give a predicted entity's handle to another, which is then a jump.
    fn mark_replaced(&mut self, confirmed: &Frame, predicted: &mut Frame) {
        let earlier = std::mem::take(&mut self.provisional);
        let mut settled = confirmed.poses.iter().map(|pose| pose.entity).peekable();
        let mut poses = std::mem::take(&mut predicted.poses);
        for pose in &mut poses {
            let guise = || Guise::of(predicted, pose.entity, pose.owner);
            while settled.next_if(|entity| *entity < pose.entity).is_some() {}
            if settled.peek() != Some(&pose.entity) {
                self.provisional.insert(pose.entity, guise());
            }
            if earlier.get(&pose.entity).is_some_and(|before| before.is_unlike(guise())) {
                (pose.previous, pose.teleported) = (pose.current, true);
            }
        }
        predicted.poses = poses;
    }
}
