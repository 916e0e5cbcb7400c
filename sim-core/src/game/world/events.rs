//! The events of the current tick.

use std::ops::Range;

use samestep_config::Schema;

use crate::entity::{Player, Subject};
use crate::math::Vector;
use crate::storage::Bytes;

/// Owner and position are taken when it is emitted, since its entity may not outlive the tick.
#[derive(Clone, Debug)]
pub(crate) struct Emitted {
    pub(crate) slot: usize,
    pub(crate) subject: Subject,
    pub(crate) owner: Player,
    pub(crate) position: Option<Vector>,
}

#[derive(Default)]
pub(crate) struct EventLog {
    events: Vec<(Emitted, Range<usize>)>,
    payloads: Bytes,
    /// For each type of event, its positions in `events`.
    by_slot: Vec<Vec<u32>>,
}

impl EventLog {
    pub(crate) fn reserve(&mut self, events: usize, types: usize) {
        self.events.reserve(events);
        self.payloads.reserve_records(events);
        self.by_slot.resize_with(types, Vec::new);
        self.by_slot.iter_mut().for_each(|positions| positions.reserve(events));
    }

    pub(crate) fn push(&mut self, event: Emitted, schema: &Schema, payload: &[u8]) {
        if self.by_slot.len() <= event.slot {
            self.by_slot.resize_with(event.slot + 1, Vec::new);
        }
        self.by_slot[event.slot].push(self.events.len() as u32);
        let span = self.payloads.push_aligned(payload);
        schema.clear_padding(&mut self.payloads[span.clone()]);
        self.events.push((event, span));
    }

    pub(crate) fn nth(&self, slot: usize, nth: usize) -> Option<(&Emitted, &[u8])> {
        let (event, span) = &self.events[*self.by_slot.get(slot)?.get(nth)? as usize];
        Some((event, &self.payloads[span.clone()]))
    }

    /// Events of every type, in the order in which they were emitted.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Emitted, &[u8])> {
        self.events.iter().map(|(event, span)| (event, &self.payloads[span.clone()]))
    }

    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        for (event, _) in self.events.drain(len..) {
            self.by_slot[event.slot].pop();
        }
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.payloads.clear();
        self.by_slot.iter_mut().for_each(Vec::clear);
    }
}
