//! Triggers as a script, as JSON, inside a scenario and as a peer's parsed tree; then run.

use std::sync::LazyLock;

use samestep_core::{Definition, Setup, Simulation};
use samestep_rts::{Expectation, Scenario, set_triggers, trigger_messages};

use crate::games::{self, SKIRMISH, SKIRMISH_MAP, SKIRMISH_SCENARIO, is_crowded};
use crate::in_mode;

const SCRIPT: u8 = 0;
const JSON: u8 = 1;
const SCENARIO: u8 = 2;
const TREE: u8 = 3;
const CODE_PART: &str = "rts.trigger_code";
const TICKS: u32 = 3;

const WAVES: &str = include_str!("../../../examples/scenarios/waves.triggers.json");
/// Each is an event, a condition and actions, with `|` between them.
const SCRIPTS: &str = include_str!("../seeds/scripts.txt");

/// The skirmish with few units and no map, which starts quickly.
static BARE: LazyLock<Setup> = LazyLock::new(|| {
    let mut setup = Setup::new(5, 2);
    let starting = SKIRMISH.1.setup().part::<samestep_rts::StartingUnits>();
    setup.set_part(&[starting[0], starting[2]]);
    setup
});

pub fn seeds() -> Vec<Vec<u8>> {
    let waves = WAVES.replace("keep", "mortar").replace("ogre", "mortar");
    let waves = waves.replace("raider", "rifle").replace("archer", "rifle");
    let mut seeds = vec![in_mode(JSON, &waves), in_mode(SCENARIO, SKIRMISH_SCENARIO)];
    seeds.push(in_mode(SCENARIO, include_str!("../../golden/scenarios/script.toml")));
    seeds.push(in_mode(SCENARIO, "players = 2\n[[command]]\ntick = 1\nplayer = 1\ntype = 'a'"));
    for script in SCRIPTS.lines() {
        let mut setup = BARE.clone();
        set_triggers(&mut setup, &SKIRMISH.0, "seed", as_json(script).as_bytes()).unwrap();
        let (_, tree) = setup.parts().find(|(id, _)| *id == CODE_PART).unwrap();
        seeds.extend([in_mode(SCRIPT, script), in_mode(TREE, tree)]);
    }
    seeds
}

pub fn run(bytes: &[u8]) {
    let Some((mode, bytes)) = bytes.split_first() else { return };
    match mode % 4 {
        SCRIPT => try_json(as_json(&String::from_utf8_lossy(bytes)).as_bytes()),
        JSON => try_json(bytes),
        SCENARIO => drop(try_scenario(bytes)),
        _ => {
            let mut setup = BARE.clone();
            setup.set_part_bytes(CODE_PART, bytes);
            if let Ok(mut simulation) = Simulation::new(&SKIRMISH.0, setup) {
                play(&mut simulation);
            }
        }
    }
}

fn as_json(script: &str) -> String {
    let script = script.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let mut parts = script.rsplitn(3, '|');
    let [actions, condition, event] =
        ["", "true", "tick"].map(|usual| parts.next().unwrap_or(usual));
    format!(
        r#"{{"regions":{{"r":{{"center":[9,7],"radius":2}}}},"player_variables":{{"p":0}},
"variables":{{"n":1,"g":"units","t":"'a'","at":[1,2],"u":"no_unit"}},
"trigger":[{{"name":"it_","on":"{event}","if":"{condition}","do":"{actions}"}}]}}"#
    )
}

fn try_json(json: &[u8]) {
    let mut setup = BARE.clone();
    match set_triggers(&mut setup, &SKIRMISH.0, "fuzz.json", json) {
        Ok(()) => play(&mut Simulation::new(&SKIRMISH.0, setup).expect("checked triggers start")),
        Err(error) => drop(error.to_string()),
    }
}

fn play(simulation: &mut Simulation) {
    games::play(simulation, TICKS, |simulation| drop(trigger_messages(&simulation.view())));
}

fn try_scenario(bytes: &[u8]) -> Result<(), String> {
    let mut scenario = Scenario::parse("fuzz.toml", bytes).map_err(|error| error.to_string())?;
    while let Some(path) = scenario.needed_file() {
        let file = if path.ends_with("json") { WAVES } else { SKIRMISH_MAP };
        scenario.give_file(file.as_bytes()).map_err(|error| error.to_string())?;
    }
    let game = configure(&scenario)?;
    let plan = scenario.plan(&game).map_err(|error| error.to_string())?;
    if is_crowded(plan.setup()) {
        return Ok(());
    }
    let mut simulation = Simulation::new(&game, plan.setup().clone())
        .map_err(|error| format!("{:?}", scenario.locate_start_error(&error)))?;
    games::play(&mut simulation, TICKS, |simulation| plan.submit(simulation).unwrap());
    let view = simulation.view();
    let judge = |it: &Expectation| drop((it.holds(&view), it.actual_values(&view)));
    plan.expectations().iter().for_each(judge);
    Ok(())
}

fn configure(scenario: &Scenario) -> Result<Definition, String> {
    let mut game = games::skirmish_builder();
    scenario.configure(&mut game).map_err(|error| error.to_string())?;
    games::bound_work(&mut game);
    game.freeze().map_err(|error| format!("{:?}", scenario.locate_freeze_error(&error)))
}
