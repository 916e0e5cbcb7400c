//! JavaScript and TypeScript, played in matches.

mod containment;
mod interface;
mod state;
mod typescript;

use samestep_core::{Builder, Definition, Setup, Simulation};
use samestep_javascript::{NO_ENGINE, Sources, has_engine};
use samestep_rts::Strategy;
use samestep_scenario::{Plan, Scenario};
use samestep_scripts::{ScriptReport, Scripts, script_log};

const FIELD: &str = r#"
players = 2
scripts = ["test.js"]
units.rifle = { speed = 4, health = 10, sight = 9, weapon = { range = 3, damage = 10 } }
units.cart = { speed = 4, health = 10 }
spawn = [{ player = 1, unit = "rifle", at = [0, 0], group = "hero" }]
regions.gate = { center = [10, 0], radius = 2 }
variables = { gold = 0, spot = [0, 0], squad = "no_units", name = "''" }
player_variables.score = 0
"#;

/// Ends a test that needs the engine, in a build that lacks it.
macro_rules! require_engine {
    () => {
        if crate::is_skipped() {
            return;
        }
    };
}
pub(crate) use require_engine;

fn is_skipped() -> bool {
    if !has_engine() {
        assert!(std::env::var_os("SAMESTEP_REQUIRE_TOOLS").is_none(), "{NO_ENGINE}");
        eprintln!("skipped: {NO_ENGINE}");
    }
    !has_engine()
}

fn module(script: &str) -> Vec<u8> {
    Sources::single("test.js", script).link().unwrap()
}

fn plan(module: &[u8], more: &str, define: impl FnOnce(&mut Builder)) -> (Definition, Plan) {
    let text = format!("{FIELD}{more}");
    let mut scenario =
        Scenario::<(Strategy, Scripts)>::parse("test.toml", text.as_bytes()).unwrap();
    scenario.give_file(module).unwrap();
    let mut game = Builder::new();
    define(&mut game);
    scenario.configure(&mut game).unwrap();
    let game = game.freeze().unwrap();
    let plan = scenario.plan(&game).unwrap();
    (game, plan)
}

fn setup(script: &str) -> Setup {
    plan(&module(script), "", |_| {}).1.setup().clone()
}

fn start_with(script: &str, more: &str, define: impl FnOnce(&mut Builder)) -> Simulation {
    let (game, plan) = plan(&module(script), more, define);
    Simulation::new(&game, plan.setup().clone()).unwrap()
}

fn start(script: &str) -> Simulation {
    start_with(script, "", |_| {})
}

/// The log of the last tick, and of so many more.
fn play(simulation: &mut Simulation, ticks: u32) -> Vec<String> {
    let mut log = script_log(&simulation.view());
    for _ in 0..ticks {
        simulation.step().unwrap();
        log.extend(script_log(&simulation.view()));
    }
    log
}

fn report(simulation: &Simulation) -> ScriptReport {
    ScriptReport::of(&simulation.view()).unwrap()
}

fn storage(simulation: &Simulation) -> Vec<String> {
    report(simulation).storage.iter().map(|(key, value)| format!("{key}={value}")).collect()
}
