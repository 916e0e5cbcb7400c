//! From a scenario file and its flags to a match.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use samestep_core::config::{ConfigError, Schema};
use samestep_core::{Builder, Definition, Kind, MAX_THREADS, Probe, Setup, SimError, Simulation};
use samestep_javascript::{bundle, is_source};
use samestep_physics::Physics;
use samestep_rts::{Plan, ScenarioError, Strategy};
use samestep_scripts::Scripts;

use crate::definition::Define;
use crate::failure::Failure;
use crate::progress;

const SCRIPTS_KEY: &str = "scripts";

/// A scenario that can install any of the library's modules.
pub(crate) type Scenario = samestep_scenario::Scenario<((Strategy, Physics), Scripts)>;

/// The scenario and the flags of every command that plays one.
#[derive(clap::Args)]
pub(crate) struct ScenarioArguments {
    /// A scenario file
    pub(crate) scenario: PathBuf,
    /// Stop at this tick [default: the scenario's `ticks`]
    #[arg(long, value_name = "N")]
    pub(crate) ticks: Option<u32>,
    #[command(flatten)]
    pub(crate) overrides: Overrides,
}

impl ScenarioArguments {
    /// The scenario, and the tick at which to stop.
    pub(crate) fn load(&self, define: Define) -> Result<(Loaded, u32), Failure> {
        let scenario = read_scenario(&self.scenario)?;
        let ticks = self.ticks.or(scenario.ticks());
        let loaded = Loaded::new(scenario, &self.overrides, define)?;
        let endless = "the scenario has no `ticks`; add that key, or pass --ticks";
        let ticks = ticks.ok_or_else(|| Failure::in_file(&self.scenario, endless))?;
        progress::warn(loaded.warnings(ticks));
        Ok((loaded, ticks))
    }
}

/// Flags that take the place of what a scenario says.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Overrides {
    /// Replace the scenario's seed
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Threads for parallel systems, 0 for one a core; it changes no result [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_THREADS as u64))]
    pub(crate) threads: Option<u64>,
    /// Change a setting or a field of content, such as units.rifle.speed=4.5; may be repeated
    #[arg(long = "set", value_name = "ID=VALUE", value_parser = parse_assignment)]
    pub(crate) settings: Vec<(String, String)>,
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (id, value) = text.split_once('=').ok_or("expected ID=VALUE, such as sim.tick_rate=30")?;
    Ok((id.trim().to_owned(), value.to_owned()))
}

impl Overrides {
    /// Gives a game the settings among these flags.
    pub(crate) fn configure(&self, game: &mut Builder) {
        self.settings.iter().for_each(|(id, value)| game.set(id, value));
        if let Some(threads) = self.threads {
            game.set("sim.threads", &threads.to_string());
        }
    }

    fn blame(&self, error: &ConfigError) -> Option<Failure> {
        let is_cause = |(id, _): &(String, String)| id == error.id();
        self.settings.iter().any(is_cause).then(|| Failure::new(format!("--set {error}")))
    }
}

/// A game as a scenario configures it, and what its players do.
pub(crate) struct Loaded {
    pub(crate) definition: Definition,
    pub(crate) plan: Plan,
    pub(crate) scenario: Scenario,
}

impl Loaded {
    pub(crate) fn new(
        mut scenario: Scenario,
        overrides: &Overrides,
        define: Define,
    ) -> Result<Self, Failure> {
        let mut game = Builder::new();
        define(&mut game);
        if let Some(error) = game.error() {
            return Err(error.clone().into());
        }
        scenario.configure(&mut game)?;
        overrides.configure(&mut game);
        let definition = game.freeze().map_err(|error| {
            let placed =
                overrides.blame(&error).or(scenario.locate_freeze_error(&error).map(Failure::from));
            placed.unwrap_or(error.into())
        })?;
        if let Some(seed) = overrides.seed {
            scenario.set_seed(seed);
        }
        let plan = scenario.plan(&definition).map_err(|error| {
            let is_elsewhere = error.is_unknown_to_game() && is_plain(&definition);
            let hint = "If the scenario is for a game of your own, use that game's own program.";
            match Failure::from(error) {
                failure if is_elsewhere => Failure::new(format!("{failure}\n{hint}")),
                failure => failure,
            }
        })?;
        Ok(Self { plan, definition, scenario })
    }

    /// Warnings about entries that have no effect if the scenario is played to `tick`.
    pub(crate) fn warnings(&self, tick: u32) -> Vec<String> {
        // Stopping early is not the scenario's fault.
        let last_tick = tick.max(self.scenario.ticks().unwrap_or(0));
        self.scenario.warnings(&self.plan, last_tick).iter().map(ToString::to_string).collect()
    }

    /// A new match at tick 0.
    pub(crate) fn start(&self) -> Result<Simulation, Failure> {
        self.start_with(None)
    }

    /// [`start`](Self::start), with a probe that sees the start systems too.
    pub(crate) fn start_with(&self, probe: Option<Arc<dyn Probe>>) -> Result<Simulation, Failure> {
        self.start_from(self.plan.setup().clone(), probe)
    }

    /// [`start`](Self::start), with another seed.
    pub(crate) fn start_seeded(&self, seed: u64) -> Result<Simulation, Failure> {
        let mut setup = self.plan.setup().clone();
        setup.set_seed(seed);
        self.start_from(setup, None)
    }

    fn start_from(
        &self,
        setup: Setup,
        probe: Option<Arc<dyn Probe>>,
    ) -> Result<Simulation, Failure> {
        Simulation::with_probe(&self.definition, setup, probe).map_err(|error| {
            let placed = self.locate_in_script(&error).or(self.scenario.locate_start_error(&error));
            placed.map_or(error.into(), Failure::from)
        })
    }

    fn locate_in_script(&self, error: &SimError) -> Option<ScenarioError> {
        let SimError::SetupRow { part, row, cause, .. } = error else { return None };
        let paths = self.scenario.paths(SCRIPTS_KEY);
        let path = paths.get(*row).filter(|_| part.starts_with("sim.scripts."))?;
        samestep_javascript::locate(path.as_ref(), cause)
    }

    /// Runs the next tick with what the scenario's players do on it.
    pub(crate) fn step(&self, simulation: &mut Simulation) -> Result<(), Failure> {
        self.plan.submit(simulation)?;
        Ok(simulation.step()?)
    }
}

/// Whether it has nothing but the library's own modules, as in the `samestep` program.
fn is_plain(game: &Definition) -> bool {
    game.systems().chain(game.schemas(Kind::Command).map(Schema::id)).all(is_library_id)
}

pub(crate) fn is_library_id(id: &str) -> bool {
    id.starts_with("sim.") || id.starts_with("rts.")
}

/// Reads a scenario and the files that it names.
pub(crate) fn read_scenario(path: &Path) -> Result<Scenario, Failure> {
    read_scenario_noting(path, &mut Vec::new(), |_| true)
}

/// Reads a scenario and its includes, which is enough to configure a game.
pub(crate) fn read_scenario_text(path: &Path) -> Result<Scenario, Failure> {
    read_scenario_noting(path, &mut Vec::new(), |key| key == "include")
}

/// The files that `path` names, as far as it can be read as a scenario.
pub(crate) fn named_files(path: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    // A pipe can be read only once.
    if path.is_file() {
        read_scenario_noting(path, &mut files, |_| true).ok();
    }
    files
}

fn read_scenario_noting(
    path: &Path,
    files: &mut Vec<PathBuf>,
    is_wanted: fn(&str) -> bool,
) -> Result<Scenario, Failure> {
    let bytes = read_bounded(path).map_err(|cause| Failure::in_file(path, cause))?;
    let mut scenario = Scenario::parse(&path.to_string_lossy(), &bytes)?;
    while let Some((needed, key)) = scenario.needed_file().zip(scenario.needed_key())
        && is_wanted(key)
    {
        let needed = Path::new(needed);
        let bytes = if key == SCRIPTS_KEY && is_source(needed) && needed.is_file() {
            bundle(needed, files)?.link()?
        } else {
            files.push(needed.into());
            read_bounded(needed).map_err(|cause| scenario.file_error(&cause.to_string()))?
        };
        scenario.give_file(&bytes)?;
    }
    Ok(scenario)
}

/// Reads certificates, a key or tokens.
pub(crate) fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = read_bounded(path).map_err(|cause| Failure::in_file(path, cause))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Stops reading just past the size limit, which is enough for the scenario to refuse the file.
pub(crate) fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Scenario::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
