//! A world that is compared with the first run as it plays, and kept alive afterwards.

use std::collections::VecDeque;
use std::sync::Arc;

use samestep_core::math::Random;
use samestep_core::{Definition, Replay, ReplayError, Setup, Simulation, TickInput};

use super::disturbance::shuffle_heap;
use super::reference::Reference;
use super::trace::{Actor, Deviation};
use super::tracer::Tracer;

const TICKS_AFTER_SEEK: u32 = 3;

/// A run stops at the first thing that is wrong.
pub(super) type Run<T = ()> = Result<T, Box<Deviation>>;

/// Finished worlds. They stay in memory for as long as is affordable, so that a write through a
/// kept pointer shows as a difference rather than as a crash.
#[derive(Default)]
pub(super) struct Retired {
    first: Option<Simulation>,
    recent: VecDeque<(usize, Simulation)>,
    bytes: usize,
}

impl Retired {
    const MOST_BYTES: usize = 512 << 20;

    pub(super) fn keep(&mut self, mut world: Simulation) {
        world.set_probe(None);
        world.set_threads(1);
        if self.first.is_none() {
            self.first = Some(world);
            return;
        }
        // A guess that allows for pages and for caches, which mostly follow the map.
        let parts: usize = world.view().setup().parts().map(|(_, rows)| rows.len()).sum();
        let size = (1 << 20) + world.view().entity_count() * 1024 + parts * 32;
        self.bytes += size;
        self.recent.push_back((size, world));
        while self.bytes > Self::MOST_BYTES && self.recent.len() > 2 {
            self.bytes -= self.recent.pop_front().map_or(0, |(size, _)| size);
        }
    }
}

pub(super) struct Follower {
    pub(super) world: Simulation,
    pub(super) tracer: Arc<Tracer>,
    pub(super) random: Random,
}

impl Follower {
    pub(super) fn start(definition: &Definition, setup: &Setup, tracer: Arc<Tracer>) -> Run<Self> {
        let mut random = Random::new(setup.seed(), 0);
        shuffle_heap(&mut random);
        let mut world = Simulation::with_probe(definition, setup.clone(), Some(tracer.clone()))?;
        world.set_threads(1);
        Ok(Self { world, tracer, random })
    }

    /// What the tracer found comes first, since a failure may only follow from it.
    pub(super) fn judge(&self, outcome: Run) -> Run {
        self.tracer.watch().deviation.take().map_or(outcome, |found| Err(Box::new(found)))
    }

    pub(super) fn step(&mut self, input: &TickInput) -> Run {
        self.judge(Ok(()))?;
        shuffle_heap(&mut self.random);
        let outcome = self.world.step_with(input);
        self.judge(outcome.map_err(Into::into))
    }

    /// Does something that the tracer is not to see.
    pub(super) fn untraced<T>(&mut self, act: impl FnOnce(&mut Simulation) -> T) -> T {
        self.world.set_probe(None);
        let outcome = act(&mut self.world);
        self.world.set_probe(Some(self.tracer.clone()));
        outcome
    }

    /// Resets, and is compared with the first run from the start again.
    pub(super) fn reset(&mut self, reference: &Reference) -> Run {
        self.judge(Ok(()))?;
        let detail = self.tracer.watch().detail;
        self.tracer = Tracer::following(&reference.trace, detail, None);
        self.world.set_probe(Some(self.tracer.clone()));
        let outcome = self.world.reset();
        self.judge(outcome.map_err(Into::into))
    }

    /// Plays the replay through, then seeks back to its start and to each checkpoint, and plays a
    /// little from there.
    pub(super) fn play_replay(&mut self, replay: &Replay) -> Run {
        self.judge(Ok(()))?;
        self.play_ticks(replay, replay.last_tick())?;
        for tick in [0].into_iter().chain(replay.checkpoint_ticks()) {
            self.untraced(|world| replay.seek(world, tick)).map_err(|error| blame(tick, error))?;
            self.tracer.watch().has_jumped = true;
            self.play_ticks(replay, TICKS_AFTER_SEEK)?;
        }
        Ok(())
    }

    fn play_ticks(&mut self, replay: &Replay, ticks: u32) -> Run {
        (0..ticks).try_for_each(|_| {
            let outcome = replay.verify_step(&mut self.world);
            self.judge(outcome.map(drop).map_err(|error| blame(self.world.tick(), error)))
        })
    }
}

fn blame(tick: u32, error: ReplayError) -> Box<Deviation> {
    match error {
        ReplayError::Simulation(error) => error.into(),
        ReplayError::Diverged { tick, .. } => {
            Deviation::event(tick, Actor::Outside, error.to_string()).into()
        }
        _ => Deviation::event(tick, Actor::Outside, error.to_string()).into(),
    }
}
