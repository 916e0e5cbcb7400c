//! The keys of a frame's events.

use samestep_config::Key;

use super::frame::rank;
use super::{Frame, FrameEvent};
use crate::error::AccessError;
use crate::game::access::{TypeClaim, View};
use crate::game::presentation::EventType;
use crate::storage::chain;

impl Frame {
    /// Drops the events that a seek has passed over, and gives the others their keys.
    ///
    /// A key is derived from the event's type, tick and subject, and its position among the events
    /// that share those. So it changes neither with a corrected payload, nor with events that are
    /// hidden from this viewer.
    pub(crate) fn with_event_keys(mut self, view: &View<'_>) -> Self {
        if let Some(sought) = view.world().sought_tick {
            self.events.retain(|event| event.tick > sought);
        }
        let identity = |event: &FrameEvent| {
            let (kind, player, entity) = rank(event.subject);
            let small = u64::from(event.tick) << 16 | u64::from(kind) << 8 | u64::from(player);
            chain(event.ty.0, bytemuck::bytes_of(&[small, bytemuck::cast(entity)]))
        };
        let mut sorted: Vec<(u64, usize)> = self.events.iter().map(identity).zip(0..).collect();
        sorted.sort_unstable();
        for twins in sorted.chunk_by(|a, b| a.0 == b.0) {
            for (nth, &(key, place)) in (0..).zip(twins) {
                self.events[place].key = key.wrapping_add(nth);
            }
        }
        self
    }

    pub(super) fn events_by_tick(&self) -> impl Iterator<Item = &[FrameEvent]> {
        self.events.chunk_by(|a, b| a.tick == b.tick)
    }

    pub(super) fn event_type(&self, key: Key) -> Option<&EventType> {
        self.event_types.iter().find(|known| known.ty.key == key)
    }

    /// Whether the payloads of the events with this type's key are of this type.
    pub fn check_event_type(&self, ty: TypeClaim) -> Result<(), AccessError> {
        let declared = self.event_type(ty.key).ok_or(AccessError::Unregistered)?.ty;
        ty.check(declared.size, declared.digest)
    }
}
