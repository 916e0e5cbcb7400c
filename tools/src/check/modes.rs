//! The ways in which a match is played again.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use clap::ValueEnum;
use samestep_core::math::Random;
use samestep_core::{Definition, Replay, ReplayError, Setup, Simulation, TickInput};

use super::disturbance::{Onlookers, Reordered, stir_heap};
use super::reference::Reference;
use super::trace::{Actor, Deviation, Tracer};
use super::{Arguments, CheckResult, diagnosis, process};
use crate::documents::definition_for;
use crate::failure::Failure;
use crate::{Define, progress};

/// A parallel system is cut into at most about so many jobs.
const MOST_JOBS: usize = 256;
const TICKS_ROLLED_BACK: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Mode {
    /// No system fails, and no parallel system writes what it did not declare
    Writes,
    /// Again, later, and with other addresses
    Twice,
    /// In turns with another match of the same game
    Interleaved,
    /// In the smallest batches, last first
    Splits,
    /// On 2, 3 and 8 threads, with batches of varying size and order
    Threads,
    /// Saved, and restored into a new world of a new definition
    Restore,
    /// Running ahead and going back
    Rollback,
    /// After playing to the end and resetting
    Reset,
    /// From its replay, and seeking in that
    Replay,
    /// While every player takes frames and makes queries
    Frames,
    /// In a new process
    Process,
}

impl Mode {
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// A run stops at the first thing that is wrong.
pub(super) type Run<T = ()> = Result<T, Box<Deviation>>;

/// Worlds that are done with. They stay in memory for as long as is affordable, so that a write
/// through a kept pointer shows as a difference rather than as a crash.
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

/// What the checks of one seed share.
pub(super) struct Bench<'a> {
    pub(super) reference: &'a Reference,
    pub(super) arguments: &'a Arguments,
    pub(super) program: Option<&'a Path>,
    pub(super) define: Define<'a>,
    pub(super) retired: &'a mut Retired,
}

/// A world that is held to the first run.
pub(super) struct Follower {
    pub(super) world: Simulation,
    tracer: Arc<Tracer>,
    random: Random,
}

impl Follower {
    pub(super) fn start(definition: &Definition, setup: &Setup, tracer: Arc<Tracer>) -> Run<Self> {
        let mut random = Random::new(setup.seed(), 0);
        stir_heap(&mut random);
        let mut world = Simulation::with_probe(definition, setup.clone(), Some(tracer.clone()))?;
        world.set_threads(1);
        Ok(Self { world, tracer, random })
    }

    /// What the tracer found comes first, since a failure may only follow from it.
    fn judge(&self, outcome: Run) -> Run {
        self.tracer.watch().deviation.take().map_or(outcome, |found| Err(Box::new(found)))
    }

    pub(super) fn step(&mut self, input: &TickInput) -> Run {
        self.judge(Ok(()))?;
        stir_heap(&mut self.random);
        let outcome = self.world.step_with(input);
        self.judge(outcome.map_err(Into::into))
    }

    /// Does something that the tracer is not to see.
    fn aside<T>(&mut self, act: impl FnOnce(&mut Simulation) -> T) -> T {
        self.world.set_probe(None);
        let outcome = act(&mut self.world);
        self.world.set_probe(Some(self.tracer.clone()));
        outcome
    }

    /// Resets, and is held to the first run from its start again.
    fn reset(&mut self, reference: &Reference) -> Run {
        self.judge(Ok(()))?;
        self.tracer = Tracer::following(&reference.trace, None);
        self.world.set_probe(Some(self.tracer.clone()));
        let outcome = self.world.reset();
        self.judge(outcome.map_err(Into::into))
    }

    /// Plays the replay through, then seeks back to its start and on to each checkpoint.
    pub(super) fn play_replay(&mut self, replay: &Replay) -> Run {
        let blame = |tick, error: ReplayError| match error {
            ReplayError::Simulation(error) => error.into(),
            _ => Box::new(Deviation::event(tick, Actor::Outside, error.to_string())),
        };
        self.judge(Ok(()))?;
        for tick in 1..=replay.last_tick() {
            let outcome = replay.verify_step(&mut self.world);
            self.judge(outcome.map(drop).map_err(|error| blame(tick, error)))?;
        }
        for start in [0].into_iter().chain(replay.checkpoint_ticks()) {
            let tick = replay.last_tick().min(start.saturating_add(3));
            self.aside(|world| replay.seek(world, tick)).map_err(|error| blame(tick, error))?;
        }
        Ok(())
    }
}

impl Bench<'_> {
    pub(super) fn run(&mut self, mode: Mode, threads: usize) -> Result<CheckResult, Failure> {
        let (reference, started) = (self.reference, Instant::now());
        let name = if mode == Mode::Threads { format!("threads-{threads}") } else { mode.name() };
        let deviation = match (mode, self.program) {
            (Mode::Writes, _) | (Mode::Process, None) => None,
            (Mode::Process, Some(program)) => process::follow(reference, program)?,
            _ => self.follow(mode, threads, &name).err(),
        };
        let finding = match (mode, deviation) {
            (Mode::Writes, _) => diagnosis::of_first_run(reference, self.retired),
            (_, deviation) => deviation.map(|found| diagnosis::of(&found, reference, self.retired)),
        };
        Ok(CheckResult {
            name,
            seed: reference.setup.seed(),
            skipped: mode == Mode::Process && self.program.is_none(),
            seconds: started.elapsed().as_secs_f64(),
            finding,
        })
    }

    fn new_definition(&self) -> Run<Definition> {
        let definition = definition_for(self.reference.definition.manifest(), self.define);
        definition
            .map_err(|failure| Deviation::event(0, Actor::Outside, failure.to_string()).into())
    }

    fn follow(&mut self, mode: Mode, threads: usize, name: &str) -> Run {
        let Reference { definition, setup, trace, .. } = self.reference;
        if mode == Mode::Twice {
            self.reference.wait_for_a_later_second();
        }
        let definition = if mode == Mode::Replay { &self.new_definition()? } else { definition };
        let mut follower = Follower::start(definition, setup, Tracer::following(trace, None))?;
        let outcome = self.play(&mut follower, mode, threads, name);
        let outcome = follower.judge(outcome);
        self.retired.keep(follower.world);
        outcome
    }

    fn play(&mut self, follower: &mut Follower, mode: Mode, threads: usize, name: &str) -> Run {
        let reference = self.reference;
        let bar =
            progress::tick_bar(reference.inputs.len() as u32).with_message(format!("({name})"));
        let every = self.arguments.restore_every;
        let play = |follower: &mut Follower, between: &mut dyn FnMut(&mut Follower) -> Run| {
            bar.wrap_iter(reference.inputs.iter()).try_for_each(|input| {
                follower.judge(Ok(()))?;
                between(follower)?;
                follower.step(input)
            })
        };
        let is_due = |follower: &Follower| follower.world.tick().is_multiple_of(every);
        match mode {
            Mode::Interleaved => {
                let mut setup = reference.setup.clone();
                setup.set_seed(!setup.seed());
                // With another seed a match may well fail, at its start or on these commands.
                let other = Simulation::new(&reference.definition, setup);
                let mut other = other
                    .or_else(|_| Simulation::new(&reference.definition, reference.setup.clone()))?;
                let outcome = play(follower, &mut |follower| {
                    let _ = other.step_with(&reference.inputs[follower.world.tick() as usize]);
                    Ok(())
                });
                self.retired.keep(other);
                outcome
            }
            Mode::Splits | Mode::Threads => {
                follower.world.set_threads(threads);
                let random = (mode == Mode::Threads).then(|| Mutex::new(follower.random));
                follower
                    .world
                    .set_jobs(Arc::new(Reordered { jobs: follower.world.jobs(), random }));
                let mut split = |follower: &mut Follower| {
                    let fewer = if mode == Mode::Threads { follower.random.below(8) } else { 0 };
                    let size = follower.world.view().entity_count().div_ceil(MOST_JOBS >> fewer);
                    follower.world.set_job_size(Some(size));
                    Ok(())
                };
                split(follower)?;
                follower.reset(reference)?;
                play(follower, &mut split)
            }
            Mode::Restore => play(follower, &mut |follower| {
                if is_due(follower) { self.move_to_new_world(follower) } else { Ok(()) }
            }),
            Mode::Rollback => play(follower, &mut |follower| {
                if is_due(follower) {
                    follower.aside(|world| roll_back(world, reference))
                } else {
                    Ok(())
                }
            }),
            Mode::Reset => {
                // A failure here is for the other checks to find; a reset must mend it anyway.
                let _ = follower.aside(|world| {
                    reference.inputs.iter().try_for_each(|input| world.step_with(input))
                });
                follower.reset(reference)?;
                play(follower, &mut |_| Ok(()))
            }
            Mode::Replay => {
                let replay = Replay::from_bytes(reference.replay.clone());
                follower.play_replay(
                    &replay
                        .map_err(|error| Deviation::event(0, Actor::Outside, error.to_string()))?,
                )
            }
            Mode::Frames => {
                let onlookers = Onlookers::new(&mut follower.world);
                play(follower, &mut |follower| {
                    onlookers.look(&mut follower.world, &mut follower.random);
                    Ok(())
                })
            }
            _ => play(follower, &mut |_| Ok(())),
        }
    }

    /// As a player does who joins late: it starts the match, then restores.
    fn move_to_new_world(&mut self, follower: &mut Follower) -> Run {
        let (definition, saved) = (self.new_definition()?, follower.world.save()?);
        let loaded = saved.load(&definition).map_err(|error| {
            Deviation::event(
                saved.tick(),
                Actor::Outside,
                format!("its snapshot does not load: {error}"),
            )
        })?;
        let mut world = Simulation::new(&definition, self.reference.setup.clone())?;
        world.set_threads(1);
        world.restore(&loaded.snapshot)?;
        world.set_probe(Some(follower.tracer.clone()));
        self.retired.keep(std::mem::replace(&mut follower.world, world));
        Ok(())
    }
}

/// Runs ahead, on alternate ticks without the input as a wrong prediction would, and goes back.
fn roll_back(world: &mut Simulation, reference: &Reference) -> Run {
    let (snapshot, nothing) = (world.snapshot()?, TickInput::default());
    let ahead = reference.inputs[snapshot.tick() as usize..].iter().take(TICKS_ROLLED_BACK);
    for input in ahead {
        let _ = world.step_with(if snapshot.tick().is_multiple_of(2) { input } else { &nothing });
    }
    Ok(world.restore(&snapshot)?)
}
