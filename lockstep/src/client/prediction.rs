//! A second world that runs ahead on guessed input.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use samestep_core::math::Fixed;
use samestep_core::{
    Entity, Frame, Player, Probe, RawType, SimError, Simulation, Smoother, Snapshot, TickInput,
};

pub(super) struct Prediction {
    pub(super) world: Simulation,
    pub(super) rollbacks: u32,
    /// The confirmed tick that it last started from, and its hash.
    base: (u32, u64),
    /// The input and hash of each tick since.
    guesses: VecDeque<(TickInput, u64)>,
    scratch: Snapshot,
    /// Entities that frames have shown since then, but that exist only in prediction.
    predicted_only: BTreeSet<Entity>,
    smoother: Smoother,
    /// How many rollbacks there had been at each player's last frame.
    reported: BTreeMap<Player, u32>,
}

impl Prediction {
    pub(super) fn new(
        confirmed: &Simulation,
        probe: Option<Arc<dyn Probe>>,
        half_life: Duration,
    ) -> Result<Self, SimError> {
        let scratch = confirmed.snapshot()?;
        let mut world = Simulation::from_snapshot(&scratch);
        world.set_jobs(confirmed.jobs());
        world.set_probe(probe);
        let base = (confirmed.tick(), confirmed.hash());
        let half_life_seconds = Fixed::from_ratio(half_life.as_micros() as i64, 1_000_000);
        let tick_rate = Fixed::from_int(confirmed.definition().tick_rate() as i32);
        Ok(Self {
            world,
            rollbacks: 0,
            base,
            guesses: VecDeque::new(),
            scratch,
            predicted_only: BTreeSet::new(),
            smoother: Smoother::new(half_life_seconds * tick_rate),
            reported: BTreeMap::new(),
        })
    }

    /// Advances to the state of `confirmed` followed by `inputs`, rolling back only if a guess was
    /// wrong.
    pub(super) fn advance(
        &mut self,
        confirmed: &Simulation,
        inputs: &[TickInput],
    ) -> Result<(), SimError> {
        let inputs = &without_repeats(confirmed, inputs);
        let wanted = (confirmed.tick(), confirmed.hash());
        if self.base != wanted {
            self.predicted_only.clear();
        }
        while let Some((_, hash)) = self.guesses.pop_front_if(|_| self.base.0 < wanted.0) {
            self.base = (self.base.0 + 1, hash);
        }
        let is_whole = self.world.tick() == self.base.0 + self.guesses.len() as u32;
        let still_holds =
            self.guesses.iter().zip(inputs.iter()).all(|((guess, _), input)| guess == input);
        if self.base != wanted || !is_whole || !still_holds {
            confirmed.snapshot_into(&mut self.scratch)?;
            self.world.restore(&self.scratch)?;
            self.guesses.clear();
            self.base = wanted;
            self.rollbacks += 1;
            self.smoother.after_rollback(&self.world.view());
        }
        for input in inputs.iter().skip(self.guesses.len()) {
            self.world.step_with(input)?;
            self.guesses.push_back((input.clone(), self.world.hash()));
            self.smoother.after_tick(&self.world.view());
        }
        self.smoother.confirm(confirmed.tick());
        Ok(())
    }

    pub(super) fn smooth(&mut self, frame: &mut Frame) {
        let reported = self.reported.insert(frame.player(), self.rollbacks);
        self.smoother.apply(frame, reported.is_some_and(|count| count != self.rollbacks));
    }

    pub(super) fn note_shown(&mut self, confirmed: &Simulation, frame: &Frame) {
        let view = confirmed.view();
        let shown = frame.poses().iter().map(|pose| pose.entity);
        self.predicted_only.extend(shown.filter(|entity| !view.is_alive(*entity)));
    }

    /// For an entity that `confirmed` lacks: whether it exists only in prediction, rather than
    /// being destroyed.
    pub(super) fn is_predicted_only(&self, confirmed: &Simulation, entity: Entity) -> bool {
        let is_fresh = self.base.0 == confirmed.tick();
        self.predicted_only.contains(&entity) || (is_fresh && self.world.view().is_alive(entity))
    }
}

/// Drops each held input that changes nothing. A guess repeats the held input on every tick and the
/// authority does not, so a right guess would otherwise look wrong.
fn without_repeats(confirmed: &Simulation, inputs: &[TickInput]) -> Vec<TickInput> {
    let (view, schema) = (confirmed.view(), confirmed.definition().input_schema());
    let ty = RawType { key: schema.key(), size: schema.size() };
    let (mut inputs, mut latest) = (inputs.to_vec(), BTreeMap::new());
    for input in &mut inputs {
        input.held.retain(|(player, value)| match latest.insert(*player, value.clone()) {
            Some(earlier) => earlier != *value,
            None => view.singleton_bytes(ty, (*player).into()) != Ok(value),
        });
    }
    inputs
}
