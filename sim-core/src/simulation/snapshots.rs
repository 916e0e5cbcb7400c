//! Taking and restoring in-memory snapshots.

use super::Simulation;
use crate::error::SimError;
use crate::game::world::Environment;
use crate::game::world::state::State;
use crate::saved::{SavedSnapshot, Snapshot};

impl Simulation {
    /// Creates a simulation from `snapshot`. No start system runs.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut simulation = Self::unstarted(&snapshot.definition, snapshot.setup.clone());
        simulation.world.state.copy_from(&snapshot.state);
        simulation
    }

    /// Copies the state. It fails if the last tick failed, since the state is then incomplete.
    pub fn snapshot(&self) -> Result<Snapshot, SimError> {
        let Environment { definition, setup, .. } = &self.environment;
        let state = State::new(definition.rules(), setup);
        let mut snapshot = Snapshot { definition: definition.clone(), setup: setup.clone(), state };
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// Copies the state into the form that becomes bytes, which any thread can then compress.
    pub fn save(&self) -> Result<SavedSnapshot, SimError> {
        let Environment { definition, setup, .. } = &self.environment;
        self.require_sound()?;
        SavedSnapshot::capture(definition, setup, &self.world.state).within_limits(definition)
    }

    /// Copies the state over an earlier snapshot of this game, reusing its memory. Like
    /// [`restore`](Self::restore), it skips the components and lists that no system has opened for
    /// writing since the two were last equal.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<(), SimError> {
        self.require_sound()?;
        self.require_same_game(snapshot)?;
        snapshot.setup = self.environment.setup.clone();
        snapshot.state.copy_from(&self.world.state);
        Ok(())
    }

    /// [`snapshot_into`](Self::snapshot_into) that skips nothing. It also catches a write that broke
    /// the rules, such as one through a stale pointer, so use it for the evidence of a desync.
    pub fn snapshot_whole_into(&self, snapshot: &mut Snapshot) -> Result<(), SimError> {
        snapshot.state.open_all();
        self.snapshot_into(snapshot)
    }

    /// Becomes the match in `snapshot`, dropping whatever has been submitted. If the snapshot is of
    /// another game, nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SimError> {
        self.require_same_game(snapshot)?;
        let is_other_match = self.world.state.header.setup_hash != snapshot.state.header.setup_hash;
        let trusts_no_cache = self.failed.take().is_some() || is_other_match;
        self.environment.caches.forget(&self.environment.definition, trusts_no_cache);
        if trusts_no_cache {
            self.world.state.open_all();
        }
        self.environment.setup = snapshot.setup.clone();
        self.world.state.copy_from(&snapshot.state);
        self.hash.take();
        self.was_restored = true;
        self.world.clear_derived_state();
        self.bots.dismiss(&mut self.viewers);
        self.viewers.after_restore(self.world.state.header.tick);
        self.pending.clear();
        self.held.clear();
        self.last_input.clear();
        Ok(())
    }

    fn require_same_game(&self, snapshot: &Snapshot) -> Result<(), SimError> {
        if snapshot.definition.is_same_game(self.definition()) {
            return Ok(());
        }
        Err(SimError::Mismatch(
            snapshot.definition.manifest().compare(self.definition().manifest()),
        ))
    }
}
