//! Scenarios, replays and snapshots, played alike.

use std::path::Path;

use samestep_core::{Replay, ReplayError, SavedSnapshot, Simulation};

use crate::definition::Define;
use crate::documents::{Contents, Document, definition_for};
use crate::failure::Failure;
use crate::loading::{Loaded, Overrides, read_scenario};
use crate::progress;
use crate::rejections::Rejections;

/// A file that can be shown.
pub(crate) enum Source {
    Scenario(Box<Loaded>),
    Document(Document),
}

impl Source {
    pub(crate) fn read(
        path: &Path,
        overrides: &Overrides,
        define: Define,
    ) -> Result<Self, Failure> {
        if let Some(document) = Document::read_if_known(path)? {
            if overrides.seed.is_some() || !overrides.settings.is_empty() {
                return Err(Failure::in_file(path, "--seed and --set change only a scenario"));
            }
            return Ok(Self::Document(document));
        }
        let is_toml = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        let scenario = read_scenario(path).map_err(|failure| match is_toml {
            true => failure,
            false => Failure::in_file(path, "not a Samestep scenario, snapshot or replay"),
        })?;
        Ok(Self::Scenario(Box::new(Loaded::new(scenario, overrides, define)?)))
    }

    /// The first and last tick that it holds. A scenario can be played beyond its last.
    pub(crate) fn span(&self) -> (u32, Option<u32>) {
        match self {
            Self::Scenario(loaded) => (0, loaded.scenario.ticks()),
            Self::Document(document) => match &document.contents {
                Contents::Snapshot(state) => (state.tick(), Some(state.tick())),
                Contents::Replay(replay) => (replay.first_tick(), Some(replay.last_tick())),
            },
        }
    }

    /// `asked` if it can be shown, and by default the last tick.
    pub(crate) fn tick(&self, asked: Option<u32>, flag: &str) -> Result<u32, Failure> {
        let (first, last) = self.span();
        let endless =
            || Failure::new(format!("the scenario has no `ticks`; add it, or pass {flag}"));
        let tick = asked.or(last).ok_or_else(endless)?;
        match (self, last) {
            (Self::Document(document), Some(last)) if !(first..=last).contains(&tick) => {
                let cause = format!("{flag} {tick} is outside its ticks, {first} to {last}");
                Err(Failure::in_file(&document.path, cause))
            }
            _ => Ok(tick),
        }
    }

    /// `None` for a snapshot. A replay starts at `tick` and a scenario is played there.
    pub(crate) fn play_from(
        &self,
        tick: u32,
        overrides: &Overrides,
        define: Define,
    ) -> Result<Option<Playback<'_>>, Failure> {
        let (input, mut simulation) = match self {
            Self::Scenario(loaded) => (Input::Scenario(loaded), loaded.start()?),
            Self::Document(Document { contents: Contents::Snapshot(_), .. }) => return Ok(None),
            Self::Document(Document { path, contents: Contents::Replay(replay) }) => {
                let game = definition_for(replay.header().manifest(), define)?;
                let mut simulation =
                    replay.start(&game).map_err(|error| unplayable(path, error))?;
                replay.seek(&mut simulation, tick).map_err(|error| unplayable(path, error))?;
                (Input::Replay(replay), simulation)
            }
        };
        if let Some(threads) = overrides.threads {
            simulation.set_threads(threads as usize);
        }
        let rejections = Rejections::default();
        let mut playback = Playback { simulation, input, first_departure: None, rejections };
        let bar = progress::tick_bar(tick - playback.simulation.tick());
        while playback.simulation.tick() < tick {
            playback.step()?;
            bar.inc(1);
        }
        Ok(Some(playback))
    }
}

fn unplayable(path: &Path, error: ReplayError) -> Failure {
    match error {
        ReplayError::Mismatch(_) => {
            Failure::in_file(path, format!("{error}\nIts own game's program can play it."))
        }
        _ => Failure::in_file(path, error),
    }
}

enum Input<'a> {
    Scenario(&'a Loaded),
    Replay(&'a Replay),
}

pub(crate) struct Playback<'a> {
    pub(crate) simulation: Simulation,
    input: Input<'a>,
    /// The first tick whose hash was not the replay's, and why. Play goes on.
    pub(crate) first_departure: Option<(u32, String)>,
    rejections: Rejections,
}

impl Playback<'_> {
    pub(crate) fn step(&mut self) -> Result<(), Failure> {
        let replay = match self.input {
            Input::Scenario(loaded) => {
                loaded.step(&mut self.simulation)?;
                self.rejections.listen(&self.simulation);
                return Ok(());
            }
            Input::Replay(replay) => replay,
        };
        match replay.step(&mut self.simulation) {
            Ok(_) => Ok(()),
            Err(
                ref error @ (ReplayError::Diverged { tick, .. }
                | ReplayError::RulesDiffer { tick, .. }),
            ) => {
                self.first_departure.get_or_insert_with(|| (tick, error.to_string()));
                Ok(())
            }
            Err(error) => Err(Failure::new(error)),
        }
    }

    /// Prints the warnings about a scenario's entries that had no effect. Call it when play has
    /// ended.
    pub(crate) fn warn(&self) {
        if let Input::Scenario(loaded) = self.input {
            progress::warn(loaded.warnings(self.simulation.tick()));
            progress::warn(self.rejections.lines());
        }
    }

    /// What the replay recorded of this tick, if play has departed from it and it has a checkpoint.
    pub(crate) fn recorded_instead(&self) -> Option<SavedSnapshot> {
        let (Input::Replay(replay), Some(_)) = (&self.input, &self.first_departure) else {
            return None;
        };
        replay.checkpoint(self.simulation.tick()).ok()?
    }
}

/// The world in `state`, if it is of this program's game.
pub(crate) fn resume(state: &SavedSnapshot, define: Define) -> Option<Simulation> {
    let game = definition_for(state.manifest(), define).ok()?;
    Some(Simulation::from_snapshot(&state.load(&game).ok()?.snapshot))
}

pub(crate) fn needs_its_game(flag: &str) -> Failure {
    Failure::new(format!("{flag} needs the program of the game that saved this file"))
}
