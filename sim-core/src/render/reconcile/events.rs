//! Gives each event one key, from its prediction to its outcome.

use std::collections::{BTreeMap, BTreeSet};

use super::lineage::Lineage;
use super::pairing::{Version, pair};
use crate::entity::{Entity, Subject};
use crate::render::{EventStatus, Frame, FrameEvent};
use crate::storage::{Bytes, chain};

/// How long confirmed events are remembered, in case recovery from a desync reruns their ticks.
const KEPT_TICKS: u32 = 600;

/// The events that frames have reported for recent ticks.
#[derive(Default)]
pub(super) struct EventHistory {
    ticks: BTreeMap<u32, ReportedTick>,
    /// The furthest that the confirmed world has been.
    settled_tick: u32,
    /// The timeline and tick of the last predicted frame.
    last: (usize, u32),
}

/// The events that frames have reported for one tick.
#[derive(Default)]
struct ReportedTick {
    /// Every key that has been assigned. A cancelled key is never reused.
    keys: BTreeSet<u64>,
    /// The confirmed world's own keys for the events that it has reported.
    confirmed: BTreeSet<u64>,
    awaited: Vec<PendingEvent>,
}

struct PendingEvent {
    /// The event as first predicted, which is how a cancellation would report it.
    shown: (FrameEvent, Vec<u8>),
    /// Its subject when its tick last ran.
    subject: Subject,
    payload: Vec<u8>,
}

/// The events of the frame that is being made.
#[derive(Default)]
struct Delivery {
    events: Vec<FrameEvent>,
    payloads: Bytes,
}

impl Delivery {
    fn push(&mut self, event: &FrameEvent, payload: &[u8], key: u64, status: EventStatus) {
        let payload = self.payloads.push_aligned(payload);
        self.events.push(FrameEvent { key, status, payload, ..*event });
    }

    fn cancel(&mut self, awaited: impl IntoIterator<Item = PendingEvent>) {
        for PendingEvent { shown: (event, payload), .. } in awaited {
            self.push(&event, &payload, event.key, EventStatus::Cancelled);
        }
    }
}

impl EventHistory {
    /// Replaces the events of `predicted` with those that the player is to be told of.
    pub(super) fn merge(&mut self, confirmed: &Frame, predicted: &mut Frame, lineage: &Lineage) {
        let awaited = self.ticks.values_mut().flat_map(|told| &mut told.awaited);
        awaited.for_each(|awaited| awaited.follow(lineage, confirmed));
        let mut delivery = Delivery::default();
        self.confirm(confirmed, &mut delivery);
        self.predict(predicted, &mut delivery);
        (predicted.events, predicted.event_payloads) = (delivery.events, delivery.payloads);
        predicted.dropped_events += confirmed.dropped_events;
    }

    fn confirm(&mut self, frame: &Frame, delivery: &mut Delivery) {
        let oldest = self.settled_tick.saturating_sub(KEPT_TICKS);
        for events in frame.events_by_tick().filter(|events| events[0].tick >= oldest) {
            let told = self.ticks.entry(events[0].tick).or_default();
            let partners = told.take_matches(frame, events);
            for (event, partner) in events.iter().zip(partners) {
                if told.confirmed.insert(event.key) {
                    let key = partner.map_or_else(|| told.new_key(event), |it| it.shown.0.key);
                    delivery.push(event, frame.payload(event), key, EventStatus::Confirmed);
                }
            }
        }
        for (_, told) in self.ticks.range_mut(..=frame.tick) {
            delivery.cancel(std::mem::take(&mut told.awaited));
        }
        self.settled_tick = self.settled_tick.max(frame.tick);
        self.ticks = self.ticks.split_off(&self.settled_tick.saturating_sub(KEPT_TICKS));
    }

    fn predict(&mut self, frame: &Frame, delivery: &mut Delivery) {
        let (timeline, last_tick) =
            std::mem::replace(&mut self.last, (frame.prediction_info.timeline, frame.tick));
        let known_tick = if timeline == frame.prediction_info.timeline { last_tick } else { 0 };
        // A full queue has lost the newest events, whose absence therefore says nothing.
        let complete_tick = match frame.dropped_events {
            0 => frame.tick,
            _ => frame.events.last().map_or(0, |last| last.tick.saturating_sub(1)),
        };
        let mut ticks = frame.events_by_tick().peekable();
        for tick in known_tick.max(self.settled_tick) + 1..=frame.tick {
            while ticks.next_if(|events| events[0].tick < tick).is_some() {}
            let events = ticks.next_if(|events| events[0].tick == tick).unwrap_or_default();
            let told = self.ticks.entry(tick).or_default();
            let partners = told.take_matches(frame, events);
            if tick <= complete_tick {
                delivery.cancel(std::mem::take(&mut told.awaited));
            }
            for (event, partner) in events.iter().zip(partners) {
                let payload = frame.payload(event).to_vec();
                let shown = partner.map(|partner| partner.shown).unwrap_or_else(|| {
                    let key = told.new_key(event);
                    delivery.push(event, &payload, key, EventStatus::Predicted);
                    (FrameEvent { key, ..event.clone() }, payload.clone())
                });
                told.awaited.push(PendingEvent { shown, subject: event.subject, payload });
            }
        }
    }
}

impl ReportedTick {
    /// For each of this tick's `events`, removes and returns the predicted event that matches it.
    fn take_matches(&mut self, frame: &Frame, events: &[FrameEvent]) -> Vec<Option<PendingEvent>> {
        let before: Vec<Version> =
            self.awaited.iter().map(|it| (it.shown.0.ty, it.subject, &*it.payload)).collect();
        let now: Vec<_> = events.iter().map(|it| (it.ty, it.subject, frame.payload(it))).collect();
        let places = pair(&before, &now, frame);
        let mut awaited: Vec<_> = self.awaited.drain(..).map(Some).collect();
        let partners = places.into_iter().map(|place| awaited[place?].take()).collect();
        self.awaited.extend(awaited.into_iter().flatten());
        partners
    }

    /// The event's own key, unless another event has already used it.
    fn new_key(&mut self, event: &FrameEvent) -> u64 {
        let mut key = event.key;
        while !self.keys.insert(key) {
            key = chain(key, &self.keys.len().to_le_bytes());
        }
        key
    }
}

impl PendingEvent {
    /// Updates the entity handles in the event to their current values.
    fn follow(&mut self, lineage: &Lineage, frame: &Frame) {
        if let Subject::Entity(entity) = &mut self.subject {
            *entity = lineage.present_handle(*entity);
        }
        for &offset in frame.event_type(self.shown.0.ty).map_or(&[][..], |ty| &ty.handles) {
            let bytes = &mut self.payload[offset..][..size_of::<Entity>()];
            let handle = lineage.present_handle(bytemuck::pod_read_unaligned(bytes));
            bytes.copy_from_slice(bytemuck::bytes_of(&handle));
        }
    }
}
