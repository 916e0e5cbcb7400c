//! Scripts that cannot desync: WebAssembly modules that are saved and rolled back with the match.
//!
//! A game [installs](install) the module, and says what scripts may
//! [write](allow_script_writes) and [command](allow_script_commands). A match's scripts are in its
//! set-up, from a [scenario](Scripts) or from [`set_scripts`]. `samestep script build` makes a module
//! of JavaScript or TypeScript.
#![deny(clippy::float_arithmetic)]

mod calls;
mod diagnostics;
mod dispatch;
mod host;
mod instances;
mod limits;
mod permissions;
mod regions;
mod report;
mod sandbox;
mod scenario;
mod starting;
mod state;
mod tick_events;
mod wire;

use samestep_core::{Builder, Phase, System};
use samestep_scenario::{
    Library, OptionalModule, TRIGGERS_START_SYSTEM, TRIGGERS_SYSTEM, install_triggers,
};

pub use crate::permissions::{
    allow_script_commands, allow_script_writes, may_script_command, may_script_write,
};
pub use crate::report::{
    CallbackProfile, ScriptFault, ScriptReport, compare_snapshots, script_log,
};
pub use crate::scenario::set_scripts;
pub use crate::starting::{Rescripted, have_same_scripts, migrate_scripts};

const REVISION: u32 = 1;

/// Adds the module `sim.scripts` and the triggers module, unless the game has them. Its scenarios
/// [can then have](samestep_scenario::Scenario::use_modules_of) the key `scripts`.
///
/// Scripts run just before triggers, as the system `sim.scripts.run`, so they see the events of the
/// game's own systems. They may do what triggers may, and nothing else until the game allows it.
pub fn install(game: &mut Builder) {
    if game.has_module(state::MODULE) {
        return;
    }
    install_triggers(game);
    game.library_module(state::MODULE, REVISION);
    let budget = "Instructions that one callback may run in one tick, for each 5,000 entities if there are more";
    game.setting(calls::BUDGET_ID, 50_000_000, 100_000..=10_000_000_000, budget);
    game.setting(instances::MEMORY_ID, 16, 1..=128, "The most memory of one script, in MiB");
    game.random_stream(state::STREAM_ID);
    state::install(game);
    game.cache::<instances::Instances>();
    game.cache::<instances::Continuity>();
    game.extension::<instances::Translations>();
    scenario::module(install).add_keys(game);
    game.check_on_load(instances::check_saved);
    game.start_system(
        System::new("sim.scripts.start").after(TRIGGERS_START_SYSTEM),
        starting::start,
    );
    let late = |id| System::new(id).phase(Phase::Late).last();
    game.system(late("sim.scripts.run").before(TRIGGERS_SYSTEM), dispatch::run);
    game.system(late("sim.scripts.follow").after(TRIGGERS_SYSTEM), starting::follow_units);
}

/// The [library](Library) with which a scenario's `scripts` installs the module.
#[derive(Clone, Copy, Debug)]
pub struct Scripts;

impl Library for Scripts {
    fn modules() -> Vec<OptionalModule> {
        vec![scenario::module(install)]
    }
}
