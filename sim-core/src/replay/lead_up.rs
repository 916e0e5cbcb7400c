//! The short replay in a desync bundle, which ends on the tick that diverged.

use super::{Recorder, Replay, ReplayError, ReplayHeader};
use crate::input::TickInput;
use crate::saved::{DesyncNotes, SavedSnapshot};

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
}

impl SavedSnapshot {
    /// A desync bundle's bad tick as a replay, from the last agreed state to this one. `None` for
    /// another snapshot, or if the peer no longer had that state.
    pub fn desync_replay(&self) -> Result<Option<Replay>, ReplayError> {
        let Some(notes) = self.desync_notes().filter(|notes| !notes.lead_up.is_empty()) else {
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
        recorder.record_checkpoint(&self.without_desync_notes())?;
        Ok(Some(Replay::from_bytes(recorder.finish()?)?))
    }
}
