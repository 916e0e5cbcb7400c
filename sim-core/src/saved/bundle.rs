//! What makes a snapshot a desync bundle: the verdict, and how the bad tick came about.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::SavedSnapshot;
use crate::format::{Blob, FormatError, Reader, encode};
use crate::{Player, Recorder, Replay, ReplayError, ReplayHeader, TickInput};

/// Why a peer saved a state, and what led to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DesyncNotes {
    /// The seats of the peer that saved it; none for a spectator.
    pub seats: Vec<Player>,
    /// The seats that were outvoted; none if a spectator strayed.
    pub minority: Vec<Player>,
    /// Whether the vote was level, and went to the side with the lowest seat.
    pub was_tie: bool,
    /// A replay without checkpoints that ends on the bad tick, or nothing.
    lead_up: Vec<u8>,
}

impl DesyncNotes {
    /// Keeps the last state that was agreed, and the input and hash of the tick after it.
    #[doc(hidden)]
    pub fn set_lead_up(
        &mut self,
        agreed: SavedSnapshot,
        input: &TickInput,
        hash: u64,
    ) -> Result<(), ReplayError> {
        let tick = agreed.tick().saturating_add(1);
        let mut recorder = Recorder::new(Vec::new(), &ReplayHeader::from_state(agreed))?;
        recorder.record_tick(tick, input, hash)?;
        recorder.finish().map(|replay| self.lead_up = replay)
    }

    pub(super) fn write(&self, body: &mut Vec<u8>) {
        let [seats, minority] = [&self.seats, &self.minority].map(|all| Blob(cast_slice(all)));
        encode(&(seats, minority, self.was_tie, Blob(&self.lead_up)), body);
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let (Blob(seats), Blob(minority), was_tie, Blob(lead_up)) = reader.read()?;
        let [seats, minority] = [seats, minority].map(|all| cast_slice(all).to_vec());
        Ok(Self { seats, minority, was_tie, lead_up: lead_up.to_vec() })
    }
}

impl SavedSnapshot {
    /// Makes it a desync bundle, which whatever reads a snapshot can still read.
    #[doc(hidden)]
    pub fn set_desync_notes(&mut self, notes: DesyncNotes) {
        self.desync = Some(Arc::new(notes));
    }

    /// What it holds besides the state, if it is a desync bundle.
    pub fn desync_notes(&self) -> Option<&DesyncNotes> {
        self.desync.as_deref()
    }

    /// A desync bundle's bad tick as a replay, from the last agreed state to this one. `None` for
    /// another snapshot, or if the peer no longer had that state.
    pub fn desync_replay(&self) -> Result<Option<Replay>, ReplayError> {
        let Some(notes) = self.desync.as_ref().filter(|notes| !notes.lead_up.is_empty()) else {
            return Ok(None);
        };
        // This state is its checkpoint, and is not stored twice.
        let lead_up = Replay::from_bytes(notes.lead_up.clone())?;
        let mut recorder = Recorder::new(Vec::new(), lead_up.header())?;
        for tick in (lead_up.first_tick()..lead_up.last_tick()).map(|before| before + 1) {
            if let Some((input, hash)) = lead_up.input(tick).zip(lead_up.hash(tick)) {
                recorder.record_tick(tick, &input, hash)?;
            }
        }
        recorder.record_checkpoint(&Self { desync: None, ..self.clone() })?;
        Ok(Some(Replay::from_bytes(recorder.finish()?)?))
    }
}
