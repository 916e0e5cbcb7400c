//! One stream of events from a confirmed world and a predicted one.

use std::collections::BTreeMap;

use super::{EventStatus, Frame, FrameEvent};

/// Remembers which predicted events still await their outcome. The lockstep client shares it.
#[derive(Default)]
pub struct Reconciler {
    awaited: BTreeMap<(u32, u64), (FrameEvent, Vec<u8>)>,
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
        predicted
    }
}
