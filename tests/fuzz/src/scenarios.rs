//! Scenarios with their includes, terrain, weapons, abilities and bodies; then played.

use std::sync::LazyLock;

use samestep_core::{Builder, Simulation};
use samestep_physics::Physics;
use samestep_rts::Strategy;

use crate::choices::Choices;
use crate::games::{self, is_crowded};
use crate::models::{DECK, YARD};
use crate::{assert_printable, edits, in_mode};

type Scenario = samestep_scenario::Scenario<(Strategy, Physics)>;

const TICKS: u32 = 6;
/// The input has the files of a scenario, with this between them.
const NEXT_FILE: u8 = 0x0c;
/// The mode for such an input. Each other mode is edits to one of the samples.
const WHOLE: u8 = 0;

const ARMS: &str = include_str!("../seeds/arms.toml");
const SAMPLES: [&str; 5] = [
    include_str!("../seeds/assault.toml"),
    include_str!("../seeds/level.toml"),
    include_str!("../../golden/scenarios/hills.toml"),
    include_str!("../../golden/scenarios/yard.toml"),
    include_str!("../../golden/scenarios/drill.toml"),
];
pub(crate) const HILLS_MAP: &str = include_str!("../../golden/scenarios/hills.map");
pub(crate) const HILLS_PICTURE: &[u8] = include_bytes!("../../golden/scenarios/hills.png");

static TEXTS: LazyLock<[String; 5]> = LazyLock::new(|| {
    SAMPLES.map(|text| match text.contains("include") {
        true => format!("{text}{}{ARMS}", char::from(NEXT_FILE)),
        false => text.to_owned(),
    })
});
static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let schema = include_str!("../../../docs/scenario.schema.json");
    let keys = schema.split('"').filter(|it| !it.contains([' ', '\n', '.', '/']));
    edits::words(keys.chain(TEXTS.iter().map(String::as_str)))
});

pub fn seeds() -> Vec<Vec<u8>> {
    let chain = "include = ['1.toml', 'a/../2.toml']\nplayers = 2\x0cinclude = 'b/2.toml'\n\
        units.a.speed = 1\x0cunits.a.health = 2\nspawn = [{ player = 1, unit = 'a', at = [0, 0] }]";
    let mut seeds = vec![in_mode(WHOLE, chain)];
    for (text, mode) in TEXTS.iter().zip(1..) {
        play(text.as_bytes()).expect("the samples are sound");
        seeds.extend([
            in_mode(WHOLE, text),
            in_mode(mode, [0, 9, 3]),
            in_mode(mode, [3, 40, 9, 9]),
        ]);
    }
    seeds
}

pub fn run(bytes: &[u8]) {
    let mut choices = Choices(bytes);
    // Being refused is no fault.
    let _ = match choices.below(TEXTS.len() + 1).checked_sub(1) {
        None => play(choices.0),
        Some(sample) => play(edits::apply(&TEXTS[sample], &WORDS, choices).as_bytes()),
    };
}

/// An included file is the one whose number ends its name, as in `2.toml`, or else the second.
fn read(bytes: &[u8]) -> Result<Scenario, samestep_scenario::ScenarioError> {
    let files: Vec<_> = bytes.split(|&byte| byte == NEXT_FILE).collect();
    let mut scenario = Scenario::parse("0.toml", files[0])?;
    while let Some(path) = scenario.needed_file() {
        let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
        let file = match extension {
            "map" => HILLS_MAP.as_bytes(),
            "png" => HILLS_PICTURE,
            "obj" => YARD.as_bytes(),
            "gltf" => DECK.as_bytes(),
            _ => {
                let number = stem.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1);
                files.get(number as usize).ok_or_else(|| scenario.file_error("no such file"))?
            }
        };
        scenario.give_file(file)?;
    }
    Ok(scenario)
}

fn play(bytes: &[u8]) -> Result<(), String> {
    let placed = |error| {
        assert_printable(&error);
        format!("{error}")
    };
    let scenario = read(bytes).map_err(placed)?;
    let mut game = Builder::new();
    scenario.configure(&mut game).map_err(placed)?;
    games::bound_work(&mut game);
    let game =
        game.freeze().map_err(|it| format!("{it} {:?}", scenario.locate_freeze_error(&it)))?;
    let plan = scenario.plan(&game).map_err(placed)?;
    if is_crowded(plan.setup()) {
        return Ok(());
    }
    let mut simulation = Simulation::new(&game, plan.setup().clone())
        .map_err(|error| format!("{error} {:?}", scenario.locate_start_error(&error)))?;
    games::play(&mut simulation, TICKS, |simulation| plan.submit(simulation).unwrap());
    let saved = simulation.save().expect("a small world can be saved");
    let loaded = saved.load(&game).expect("a save loads");
    assert_eq!(loaded.snapshot.hash(), simulation.hash());
    Ok(())
}
