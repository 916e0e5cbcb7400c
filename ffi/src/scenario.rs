//! Scenario files. The caller reads the files; these functions take their bytes.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::{AccessError, Definition, Entity, Kind, RawType, Simulation, View};
use samestep_rts::{Scenario, Unit};
use samestep_scenario::{Plan, ScenarioError, units_in_group};

use crate::arguments::{c_string, free, lend, output, required, slice, slice_mut, text};
use crate::builder::{declare, ss_builder};
use crate::definition::ss_definition;
use crate::rts::require_readable;
use crate::setup::ss_setup;
use crate::sim::{self, ss_sim};
use crate::status::{Error, guard, ss_status};
use crate::types::ss_entity;
use crate::view::ss_view;

/// The most bytes in any file that a scenario names. A caller may stop reading one byte past this.
pub const SS_SCENARIO_MAX_FILE_BYTES: usize = 67_108_864;
const _: () = assert!(SS_SCENARIO_MAX_FILE_BYTES == Scenario::MAX_FILE_BYTES);

/// A scenario file. A mistake in it gives `SS_INVALID_CONFIG`, and a message that begins
/// `file:line:column:`.
pub struct ss_scenario {
    scenario: Scenario,
    needed_file: Option<CString>,
    groups: Vec<CString>,
}

impl ss_scenario {
    fn spell_names(&mut self) {
        self.needed_file = self.scenario.needed_file().map(c_string);
        self.groups = self.scenario.groups().map(c_string).collect();
    }
}

/// A scenario checked against one game. It serves any number of simulations, restored ones too.
pub struct ss_plan {
    pub(crate) plan: Plan,
    definition: Definition,
    scenario: Scenario,
    warnings: Vec<CString>,
}

impl From<ScenarioError> for Error {
    fn from(error: ScenarioError) -> Self {
        Self::new(ss_status::SS_INVALID_CONFIG, error.to_string())
    }
}

/// Reads a scenario of at most 16 MiB. `path` names it in errors, and the files that it names are
/// relative to that path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_scenario_parse(
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
    scenario: Option<&mut MaybeUninit<*mut ss_scenario>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null, or a string and `size` bytes.
        let (path, bytes) = unsafe { (text(path, "path")?, slice(bytes.cast(), size, "bytes")?) };
        output(scenario, "scenario", || {
            let scenario = Scenario::parse(path, bytes)?;
            let mut scenario = ss_scenario { scenario, needed_file: None, groups: Vec::new() };
            scenario.spell_names();
            Ok(lend(scenario))
        })
    })
}

/// Frees a scenario. Plans that were made from it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_free(scenario: Option<Box<ss_scenario>>) {
    free(scenario);
}

/// Lets the scenario use the modules of a game whose keys name files, such as `scripts`. Call it
/// before `ss_scenario_configure`, and then supply the files that the scenario needs.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_use_modules_of(
    scenario: Option<&mut ss_scenario>,
    builder: Option<&mut ss_builder>,
) -> ss_status {
    guard(|| {
        let (held, builder) = (required(scenario, "scenario")?, required(builder, "builder")?);
        held.scenario.use_modules_of(&mut builder.0)?;
        if held.needed_file.is_none() {
            held.needed_file = held.scenario.needed_file().map(c_string);
        }
        Ok(())
    })
}

/// The path of the next file that the scenario needs, or null once it has them all. The pointer is
/// valid until that file is supplied.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_needed_file(scenario: Option<&ss_scenario>) -> *const c_char {
    let path = scenario.and_then(|scenario| scenario.needed_file.as_ref());
    path.map_or(std::ptr::null(), |path| path.as_ptr())
}

/// Supplies the contents of the file that `ss_scenario_needed_file` names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_scenario_give_file(
    scenario: Option<&mut ss_scenario>,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        let held = required(scenario, "scenario")?;
        // SAFETY: C passes null or `size` bytes.
        let outcome = held.scenario.give_file(unsafe { slice(bytes.cast(), size, "bytes") }?);
        // The needed file's path stays valid after most failures, as it is still the needed one.
        if outcome.is_ok() || held.scenario.needed_file().map(c_string) != held.needed_file {
            held.spell_names();
        }
        Ok(outcome?)
    })
}

/// Reports that a needed file cannot be read. It always fails, with an error that points at the key
/// that names the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_scenario_file_error(
    scenario: Option<&ss_scenario>,
    cause: *const c_char,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a string.
        let cause = unsafe { text(cause, "cause") }?;
        Err(required(scenario, "scenario")?.scenario.file_error(cause).into())
    })
}

/// The tick on which the match ends; `SS_ABSENT` if the file does not say.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_ticks(
    scenario: Option<&ss_scenario>,
    ticks: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    guard(|| {
        let scenario = &required(scenario, "scenario")?.scenario;
        output(ticks, "ticks", || Ok(scenario.ticks().ok_or(AccessError::Absent)?))
    })
}

/// The name of one of the scenario's groups, in the order of its entries; null past the last. It is
/// valid until a file is given to the scenario, or that is freed.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_group(scenario: Option<&ss_scenario>, index: usize) -> *const c_char {
    let name = scenario.and_then(|scenario| scenario.groups.get(index));
    name.map_or(std::ptr::null(), |name| name.as_ptr())
}

/// The living units of a scenario's group, whoever owns them, in entity order. `units` gets the first
/// `capacity` of them, and `count` how many there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_units_in_group(
    view: ss_view,
    name: *const c_char,
    units: *mut ss_entity,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        // SAFETY: C passes null, or a string and room for `capacity` entities.
        let (name, room) = unsafe {
            (
                text(name, "name")?,
                slice_mut(units.cast::<MaybeUninit<Entity>>(), capacity, "units")?,
            )
        };
        // A game without units has none in any group.
        if view.check_type(Kind::Component, RawType::of::<Unit>()).is_ok() {
            require_readable::<Unit>(view)?;
        }
        let found = units_in_group(view, name);
        room.iter_mut().zip(&found).for_each(|(place, &unit)| *place = MaybeUninit::new(unit));
        Ok(found.len())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(count, "count", || unsafe { view.read(find) }))
}

/// Replaces the file's seed in later plans.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_set_seed(scenario: Option<&mut ss_scenario>, seed: u64) -> ss_status {
    guard(|| required(scenario, "scenario").map(|given| given.scenario.set_seed(seed)))
}

/// Applies the scenario's settings and content to a game, and installs the strategy modules if the
/// scenario needs them. Call it after the game's own declarations. It refuses a key that neither
/// those modules nor the game know.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_configure(
    scenario: Option<&ss_scenario>,
    builder: Option<&mut ss_builder>,
) -> ss_status {
    declare(builder, |game| Ok(required(scenario, "scenario")?.scenario.configure(game)?))
}

/// `ss_builder_freeze` for a game that the scenario has configured. An error that one of the
/// scenario's values caused points at that value.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_freeze(
    scenario: Option<&ss_scenario>,
    builder: Option<&mut ss_builder>,
    definition: Option<&mut MaybeUninit<*mut ss_definition>>,
) -> ss_status {
    guard(|| {
        let (scenario, builder) = (required(scenario, "scenario")?, required(builder, "builder")?);
        output(definition, "definition", || match std::mem::take(&mut builder.0).freeze() {
            Ok(frozen) => Ok(lend(ss_definition(frozen))),
            Err(error) => {
                Err(scenario.scenario.locate_freeze_error(&error).map_or(error.into(), Error::from))
            }
        })
    })
}

/// Checks the rest of the file against the game that it configured.
#[unsafe(no_mangle)]
pub extern "C" fn ss_scenario_plan(
    scenario: Option<&ss_scenario>,
    definition: Option<&ss_definition>,
    plan: Option<&mut MaybeUninit<*mut ss_plan>>,
) -> ss_status {
    guard(|| {
        let scenario = required(scenario, "scenario")?.scenario.clone();
        let definition = required(definition, "definition")?.0.clone();
        output(plan, "plan", || {
            let plan = scenario.plan(&definition)?;
            let warnings = scenario.warnings(&plan, scenario.ticks().unwrap_or(u32::MAX));
            let warnings = warnings.iter().map(|warning| c_string(&warning.to_string())).collect();
            Ok(lend(ss_plan { plan, definition, scenario, warnings }))
        })
    })
}

/// One of the warnings about entries that have no effect, such as an order after the scenario's
/// `ticks`; null past the last. It begins `file:line:column:`, and lives as long as the plan.
#[unsafe(no_mangle)]
pub extern "C" fn ss_plan_warning(plan: Option<&ss_plan>, index: usize) -> *const c_char {
    let warning = plan.and_then(|plan| plan.warnings.get(index));
    warning.map_or(std::ptr::null(), |warning| warning.as_ptr())
}

/// Frees a plan.
#[unsafe(no_mangle)]
pub extern "C" fn ss_plan_free(plan: Option<Box<ss_plan>>) {
    free(plan);
}

/// A copy of the seed, seats, map and starting units, to add to or to send. Free it when done.
#[unsafe(no_mangle)]
pub extern "C" fn ss_plan_setup(
    plan: Option<&ss_plan>,
    setup: Option<&mut MaybeUninit<*mut ss_setup>>,
) -> ss_status {
    guard(|| {
        output(setup, "setup", || Ok(lend(ss_setup(required(plan, "plan")?.plan.setup().clone()))))
    })
}

/// `ss_sim_new` with the plan's game and set-up. If units find no room, the error points at their
/// entry.
#[unsafe(no_mangle)]
pub extern "C" fn ss_plan_start(
    plan: Option<&ss_plan>,
    sim: Option<&mut MaybeUninit<*mut ss_sim>>,
) -> ss_status {
    guard(|| {
        let ss_plan { plan, definition, scenario, .. } = required(plan, "plan")?;
        output(sim, "sim", || match Simulation::new(definition, plan.setup().clone()) {
            Ok(simulation) => Ok(lend(ss_sim::new(simulation))),
            Err(error) => {
                Err(scenario.locate_start_error(&error).map_or(error.into(), Error::from))
            }
        })
    })
}

/// Submits what every player and bot does on the simulation's next tick. Call it before each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_plan_submit(plan: Option<&ss_plan>, sim: *mut ss_sim) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a simulation.
        let mut simulation = unsafe { sim::write(sim) }?;
        Ok(required(plan, "plan")?.plan.submit(&mut simulation)?)
    })
}
