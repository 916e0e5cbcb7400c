//! Snapshots as memory holds them, which is how a world holds its state.

use std::sync::Arc;

use super::SavedSnapshot;
use crate::error::SimError;
use crate::game::definition::Definition;
use crate::game::setup::Setup;
use crate::game::world::state::State;

/// A match at the end of one tick, in memory.
pub struct Snapshot {
    pub(crate) definition: Definition,
    pub(crate) setup: Arc<Setup>,
    pub(crate) state: State,
}

impl Snapshot {
    /// The tick after which it was taken.
    pub fn tick(&self) -> u32 {
        self.state.header.tick
    }

    /// Computes the hash that the simulation had then.
    pub fn hash(&self) -> u64 {
        self.state.hash(self.definition.rules())
    }

    /// The match's set-up.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Roughly how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.state.memory()
    }

    /// The form that becomes bytes, and that can be inspected and compared.
    pub fn save(&self) -> Result<SavedSnapshot, SimError> {
        let Self { definition, setup, state } = self;
        SavedSnapshot::capture(definition, setup, state).within_limits(definition)
    }
}
