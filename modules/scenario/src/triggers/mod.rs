//! Triggers: a map's own rules, in a small typed language that cannot desync.
//!
//! Scripts are parsed into a tree, whose bytes are a part of the set-up. Each world checks that
//! tree into a program once, and runs it at the end of every tick.

mod builtins;
mod check;
mod expectation;
mod extensions;
mod fields;
mod firing;
mod formatting;
pub(crate) mod limits;
mod machine;
mod perform;
mod program;
mod regions;
mod report;
mod state;
pub(crate) mod syntax;
mod value;
mod vocabulary;

use std::sync::OnceLock;

use samestep_core::{Builder, Cache, Definition, Phase, Record, Setup, System, Tick, record};

pub(crate) use self::check::Checker;
pub(crate) use self::expectation::{Claim, one_line};
pub use self::expectation::{Expectation, When};
pub use self::extensions::{
    MemberValue, add_trigger_action, add_trigger_action_bytes,
    add_trigger_action_with_optional_group, add_trigger_function, add_trigger_function_bytes,
    add_trigger_member, check_trigger_number, require_trigger_group,
};
use self::program::Program;
pub use self::report::{TriggerReport, TriggerStatus, trigger_messages};
pub use self::state::{PrivateMessage, TriggerMessage, Victory};
use self::syntax::{Checked, Tree};
pub use self::vocabulary::{TriggerValue, Vocabulary};
use crate::text::Fault;

/// The start system that gives variables their first values and runs the triggers on `start`. A
/// module whose start system they should see runs it [before](System::before_if_present) this.
pub const TRIGGERS_START_SYSTEM: &str = "rts.triggers.start";

/// The system that runs the triggers, last in the late phase.
pub const TRIGGERS_SYSTEM: &str = "rts.triggers.run";

/// The IDs begin with `rts.` because saved files and games' code name them so.
pub(crate) const MODULE: &str = "rts.triggers";
const REVISION: u32 = 2;

record! {
    /// The set-up has one for each byte of the parsed triggers.
    struct Code = "rts.trigger_code" { byte: u8 }
}

/// Adds the module `rts.triggers` unless the game has it.
///
/// Triggers run last in the late phase, as the system `rts.triggers.run`, so they see the events of
/// the game's own systems.
pub fn install_triggers(game: &mut Builder) {
    if game.has_module(MODULE) {
        return;
    }
    game.library_module(MODULE, REVISION);
    let description =
        "Steps that one trigger may take in one tick, for each 5,000 entities if there are more";
    game.setting(firing::BUDGET_ID, 500_000, 1000..=100_000_000, description);
    game.random_stream(firing::STREAM_ID);
    game.setup_part::<Code>();
    game.cache::<CheckedProgram>();
    game.check_on_load(|view| view.cache::<CheckedProgram>().of(view.setup()).map(drop));
    state::install(game);
    regions::install(game);
    game.start_system(TRIGGERS_START_SYSTEM, |tick| with_program(tick, firing::start));
    let run = System::new(TRIGGERS_SYSTEM).phase(Phase::Late).last();
    game.system(run, |tick| with_program(tick, firing::run));
}

/// Whether the game runs triggers.
pub(crate) fn is_installed(game: &Definition) -> bool {
    game.schema(samestep_core::Kind::SetupPart, Code::KEY).is_some()
}

/// Makes a checked program the triggers of a match.
pub(crate) fn add_to(setup: &mut Setup, program: &Tree) -> Checked<()> {
    program.to_bytes().map(|bytes| setup.set_part_bytes(Code::ID, &bytes))
}

pub(crate) fn code(setup: &Setup) -> &[u8] {
    setup.part_bytes(Code::KEY)
}

/// The set-up's program. A restore keeps it only within one match, whose set-up is the same.
struct CheckedProgram {
    game: Definition,
    program: OnceLock<Checked<Program>>,
}

impl Cache for CheckedProgram {
    const ID: &'static str = "rts.triggers.program";
    const SURVIVES_RESTORE: bool = true;

    fn new(game: &Definition) -> Self {
        Self { game: game.clone(), program: OnceLock::new() }
    }
}

impl CheckedProgram {
    fn of(&self, setup: &Setup) -> Result<&Program, String> {
        let program = self.program.get_or_init(|| match code(setup) {
            [] => Ok(Program::default()),
            code => Ok(Checker::new(&Tree::from_bytes(code)?, &self.game, setup)?.into_program()),
        });
        program.as_ref().map_err(|Fault { at, message, .. }| {
            format!("{}[{at}]: {}", Code::ID, message.replace(char::is_control, " "))
        })
    }
}

fn with_program(tick: &mut Tick<'_>, run: fn(&mut Tick<'_>, &Program)) {
    let (setup, cache) = (tick.setup(), tick.cache::<CheckedProgram>());
    match cache.of(setup) {
        Ok(program) => run(tick, program),
        Err(cause) => tick.fail(cause),
    }
}
