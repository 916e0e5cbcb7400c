//! Plays a replay on a simulation.

use super::{Replay, ReplayError};
use crate::game::definition::Definition;
use crate::saved::is_revision_only;
use crate::simulation::Simulation;

/// The simulation is an ordinary one, so viewers, threads and probes work as in a live match.
impl Replay {
    /// A simulation at the replay's first tick.
    pub fn start(&self, definition: &Definition) -> Result<Simulation, ReplayError> {
        self.require_playable(definition)?;
        let simulation = match self.header.state() {
            Some(state) => Simulation::from_snapshot(&state.load(definition)?.snapshot),
            None => Simulation::new(definition, self.header.setup().clone())?,
        };
        self.require_recorded_hash(&simulation).map(|()| simulation)
    }

    /// Plays the simulation's next tick and checks its hash. Returns `false` at the replay's end.
    ///
    /// A tick whose hash differs has still been played, so a viewer may choose to carry on.
    pub fn step(&self, simulation: &mut Simulation) -> Result<bool, ReplayError> {
        self.require_tick(simulation.tick())?;
        let next = simulation.tick().checked_add(1);
        let Some(input) = next.and_then(|tick| self.input(tick)) else { return Ok(false) };
        simulation.step_with(&input)?;
        self.require_recorded_hash(simulation).map(|()| true)
    }

    /// Takes any simulation of the replay's game to `tick`, from the nearest checkpoint before it,
    /// or from where it is if that is nearer. Frames get none of the events up to `tick`.
    pub fn seek(&self, simulation: &mut Simulation, tick: u32) -> Result<(), ReplayError> {
        self.require_tick(tick)?;
        self.require_playable(simulation.definition())?;
        let nearest = self.checkpoint_ticks().rfind(|&checkpoint| checkpoint <= tick);
        let is_on_the_way = (nearest.unwrap_or(0)..=tick).contains(&simulation.tick())
            && simulation.require_sound().is_ok()
            && self.hash(simulation.tick()) == Some(simulation.hash());
        if is_on_the_way && simulation.tick() == tick {
            return Ok(());
        }
        if !is_on_the_way {
            match nearest.map(|tick| self.checkpoint(tick)).transpose()?.flatten() {
                Some(state) => {
                    simulation.restore(&state.load(simulation.definition())?.snapshot)?
                }
                None => simulation.restart(self.header.setup().clone())?,
            }
            self.require_recorded_hash(simulation)?;
        }
        simulation.skip_events_through(tick);
        let outcome = (simulation.tick()..tick).try_for_each(|_| self.step(simulation).map(drop));
        // A seek that fails stops early, so skip events only up to the tick that it reached.
        simulation.skip_events_through(simulation.tick());
        outcome
    }

    /// Plays it all, checking every hash and checkpoint, and returns the simulation at its end.
    pub fn verify(&self, definition: &Definition) -> Result<Simulation, ReplayError> {
        let mut simulation = self.start(definition)?;
        while self.verify_step(&mut simulation)? {}
        Ok(simulation)
    }

    /// [`step`](Self::step), which also checks that tick's checkpoint if it has one.
    #[doc(hidden)]
    pub fn verify_step(&self, simulation: &mut Simulation) -> Result<bool, ReplayError> {
        let has_stepped = self.step(simulation)?;
        if let Some(state) = self.checkpoint(simulation.tick())?.filter(|_| has_stepped) {
            let recorded = state.load(simulation.definition())?.snapshot.hash();
            self.require_hash(simulation, recorded)?;
        }
        Ok(has_stepped)
    }

    fn require_tick(&self, tick: u32) -> Result<(), ReplayError> {
        let (first, last) = (self.first_tick(), self.last_tick());
        if (first..=last).contains(&tick) {
            return Ok(());
        }
        Err(ReplayError::WrongTick { tick, first, last })
    }

    fn require_playable(&self, definition: &Definition) -> Result<(), ReplayError> {
        let differences = self.header.manifest().compare(definition.manifest());
        if is_revision_only(&differences, [self.header.manifest(), definition.manifest()]) {
            return Ok(());
        }
        Err(ReplayError::Mismatch(differences))
    }

    fn require_recorded_hash(&self, simulation: &Simulation) -> Result<(), ReplayError> {
        self.hash(simulation.tick()).map_or(Ok(()), |hash| self.require_hash(simulation, hash))
    }

    fn require_hash(&self, simulation: &Simulation, recorded: u64) -> Result<(), ReplayError> {
        let (tick, found) = (simulation.tick(), simulation.hash());
        if found == recorded {
            return Ok(());
        }
        self.require_playable(simulation.definition())?;
        let differences = self.header.manifest().compare(simulation.definition().manifest());
        Err(match differences.is_empty() {
            true => ReplayError::Diverged { tick, recorded, found },
            false => ReplayError::RulesDiffer { tick, differences },
        })
    }
}
