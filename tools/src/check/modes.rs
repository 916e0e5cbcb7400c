//! The ways in which a match is played again.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use clap::ValueEnum;
use samestep_core::{Definition, Replay, Simulation, TickInput};

use super::disturbance::{Observers, Reordered};
use super::follower::{Follower, Retired, Run};
use super::reference::Reference;
use super::trace::{Actor, Detail, Deviation};
use super::tracer::Tracer;
use super::{Arguments, CheckResult, Finding, diagnosis, network, process, report};
use crate::definition::Define;
use crate::documents::definition_for;
use crate::failure::Failure;
use crate::progress;

/// A parallel system is cut into at most about this many jobs.
const MOST_JOBS: usize = 256;
const TICKS_ROLLED_BACK: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, ValueEnum)]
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
    /// Between three clients on a slow and lossy network
    Sync,
    /// Likewise, while they predict and roll back
    Prediction,
}

impl Mode {
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// What the checks of one seed share.
pub(super) struct SeedChecks<'a> {
    pub(super) reference: &'a Reference,
    pub(super) arguments: &'a Arguments,
    pub(super) program: Option<&'a Path>,
    pub(super) define: Define<'a>,
    pub(super) retired: &'a mut Retired,
}

impl SeedChecks<'_> {
    pub(super) fn run(&mut self, mode: Mode, threads: usize) -> Result<CheckResult, Failure> {
        let (reference, started) = (self.reference, Instant::now());
        let name = if mode == Mode::Threads { format!("threads-{threads}") } else { mode.name() };
        progress::tell(report::line(reference.setup.seed(), &name, "started"));
        let skipped = match mode {
            Mode::Process => self.program.is_none(),
            Mode::Sync | Mode::Prediction => reference.definition.manifest().has_local_profile(),
            _ => false,
        };
        let finding = if skipped { None } else { self.find(mode, threads, &name)? };
        let (seed, seconds) = (reference.setup.seed(), started.elapsed().as_secs_f64());
        Ok(CheckResult { name, seed, skipped, seconds, finding })
    }

    /// What a check leaves out of the match.
    pub(super) fn note_on(&self, mode: Mode) -> Option<String> {
        let (_, note) = network::length(self.reference, self.arguments.sync_ticks);
        note.filter(|_| matches!(mode, Mode::Sync | Mode::Prediction))
    }

    fn find(&mut self, mode: Mode, threads: usize, name: &str) -> Result<Option<Finding>, Failure> {
        let (reference, arguments) = (self.reference, self.arguments);
        let deviation = match (mode, self.program) {
            (Mode::Writes, _) => return Ok(diagnosis::of_first_run(reference, self.retired)),
            (Mode::Sync | Mode::Prediction, _) => {
                let (ticks, _) = network::length(reference, arguments.sync_ticks);
                let room = u64::from(arguments.memory) << 20;
                return Ok(network::play(reference, ticks, mode == Mode::Prediction, room));
            }
            (Mode::Process, Some(program)) => process::follow(reference, program)?,
            _ => reference.trace.follow(|detail| self.follow(mode, threads, name, detail)).err(),
        };
        Ok(deviation.map(|found| diagnosis::of(&found, reference, self.retired)))
    }

    fn new_definition(&self) -> Run<Definition> {
        let definition = definition_for(self.reference.definition.manifest(), self.define);
        definition
            .map_err(|failure| Deviation::event(0, Actor::Outside, failure.to_string()).into())
    }

    fn follow(&mut self, mode: Mode, threads: usize, name: &str, detail: Detail) -> Run {
        let Reference { definition, setup, trace, .. } = self.reference;
        if mode == Mode::Twice {
            self.reference.wait_for_a_later_second();
        }
        let definition = if mode == Mode::Replay { &self.new_definition()? } else { definition };
        let tracer = Tracer::following(trace, detail, None);
        let mut follower = Follower::start(definition, setup, tracer)?;
        let outcome = self.play(&mut follower, mode, threads, name);
        let outcome = follower.judge(outcome);
        self.retired.keep(follower.world);
        outcome
    }

    fn play(&mut self, follower: &mut Follower, mode: Mode, threads: usize, name: &str) -> Run {
        let (reference, every) = (self.reference, self.arguments.restore_every);
        let bar =
            progress::tick_bar(reference.inputs.len() as u32).with_message(format!("({name})"));
        let play = |follower: &mut Follower, between: &mut dyn FnMut(&mut Follower) -> Run| {
            bar.wrap_iter(reference.inputs.iter()).try_for_each(|input| {
                follower.judge(Ok(()))?;
                let is_optional = matches!(mode, Mode::Restore | Mode::Rollback);
                if !is_optional || follower.world.tick().is_multiple_of(every) {
                    between(follower)?;
                }
                follower.step(input)
            })
        };
        match mode {
            Mode::Interleaved => {
                let mut other = other_match(reference)?;
                let outcome = play(follower, &mut |follower| {
                    let _ = other.step_with(&reference.inputs[follower.world.tick() as usize]);
                    Ok(())
                });
                self.retired.keep(other);
                outcome
            }
            Mode::Splits | Mode::Threads => {
                let varies = mode == Mode::Threads;
                follower.world.set_threads(threads);
                let jobs = Reordered::new(follower.world.jobs(), varies.then_some(follower.random));
                follower.world.set_jobs(Arc::new(jobs));
                split(follower, varies)?;
                follower.reset(reference)?;
                play(follower, &mut |follower| split(follower, varies))
            }
            Mode::Restore => play(follower, &mut |follower| self.move_to_new_world(follower)),
            Mode::Rollback => play(follower, &mut |follower| {
                follower.untraced(|world| roll_back(world, reference))
            }),
            Mode::Reset => {
                // A failure here is for the other checks to find; a reset must recover from it
                // anyway.
                let mut inputs = reference.inputs.iter();
                let _ =
                    follower.untraced(|world| inputs.try_for_each(|input| world.step_with(input)));
                follower.reset(reference)?;
                play(follower, &mut |_| Ok(()))
            }
            Mode::Replay => match Replay::from_bytes(reference.replay.clone()) {
                Ok(replay) => follower.play_replay(&replay),
                Err(error) => Err(Deviation::event(0, Actor::Outside, error.to_string()).into()),
            },
            Mode::Frames => {
                let observers = Observers::new(&mut follower.world);
                play(follower, &mut |follower| {
                    observers.look(&mut follower.world, &mut follower.random);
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

/// With another seed, unless that cannot start. It may well fail later, on the first run's commands.
fn other_match(reference: &Reference) -> Run<Simulation> {
    let start = |setup| Simulation::new(&reference.definition, setup);
    let mut setup = reference.setup.clone();
    setup.set_seed(!setup.seed());
    Ok(start(setup).or_else(|_| start(reference.setup.clone()))?)
}

/// Chooses the next tick's batches: the smallest, or any size if it `varies`.
fn split(follower: &mut Follower, varies: bool) -> Run {
    let halvings = if varies { follower.random.below(8) } else { 0 };
    let size = follower.world.view().entity_count().div_ceil(MOST_JOBS >> halvings);
    follower.world.set_job_size(Some(size));
    Ok(())
}
