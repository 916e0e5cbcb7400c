//! What a desync bundle adds to a snapshot: the vote's outcome, and the input that led to the
//! desync.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::SavedSnapshot;
use crate::entity::Player;
use crate::error::FormatError;
use crate::format::{Blob, Reader, encode};

/// Why a peer saved a state, and what led to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DesyncNotes {
    /// The seats of the peer that saved it; none for a spectator.
    pub seats: Vec<Player>,
    /// The seats that were outvoted; none if only a spectator diverged.
    pub minority: Vec<Player>,
    /// Whether the vote was tied, and went to the side with the lowest seat.
    pub was_tie: bool,
    /// A replay without checkpoints that ends on the bad tick, or nothing.
    pub(crate) lead_up: Vec<u8>,
}

impl DesyncNotes {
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
    /// Makes it a desync bundle. Anything that reads snapshots can still read it.
    #[doc(hidden)]
    pub fn set_desync_notes(&mut self, notes: DesyncNotes) {
        self.desync = Some(Arc::new(notes));
    }

    /// What it holds besides the state, if it is a desync bundle.
    pub fn desync_notes(&self) -> Option<&DesyncNotes> {
        self.desync.as_deref()
    }

    pub(crate) fn without_desync_notes(&self) -> Self {
        Self { desync: None, ..self.clone() }
    }
}
