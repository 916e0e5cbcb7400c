//! A game with something of each kind that a script can reach.

use std::sync::LazyLock;

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{
    Bool, Builder, Definition, Entity, Ref, Setup, Simulation, enumeration, record,
};
use samestep_rts::{Scenario, UnitType, add_trigger_action, add_trigger_function};
use samestep_scripts::{allow_script_commands, allow_script_writes, set_scripts};

const SCENARIO: &str = r#"
players = 2
settings = { "sim.scripts.budget" = 2000000, "sim.scripts.memory_mib" = 1, "rts.vision.extent" = 32 }
units.rifle = { speed = 4, health = 10, sight = 6, weapon = { range = 3, damage = 10 } }
spawn = [{ player = 1, unit = "rifle", count = 3, at = [0, 0], group = "hero" }]
regions.gate = { center = [1, 0], radius = 2 }
variables = { gold = 0, spot = [0, 0], squad = "no_units", name = "''" }
trigger = [{ name = "wind", on = "start", do = "start timer bell after 2" }]
"#;

enumeration! { struct Mood: u8 { CALM = 0, WILD = 1 } }
record! {
    struct Cargo = "game.cargo" {
        at: Vector2, friend: Entity, kind: Ref<UnitType>, ore: [u16; 3], mood: Mood, is_lit: Bool,
    }
    struct Load = "game.load" { gold: i64 }
}

static GAME: LazyLock<(Definition, Setup)> = LazyLock::new(|| {
    let scenario = Scenario::parse("game.toml", SCENARIO.as_bytes()).unwrap();
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    samestep_scripts::install(&mut game);
    game.component::<Cargo>();
    game.singleton::<Cargo>();
    game.player_singleton::<Cargo>();
    game.list::<Cargo>();
    game.event::<Cargo>(None);
    game.on_command::<Load>(|_, _| {});
    add_trigger_action(&mut game, |_, _: &Load, _| {});
    add_trigger_function(&mut game, |_, _: &Load| Fixed::ONE);
    allow_script_writes(&mut game, "game.*");
    allow_script_writes(&mut game, "sim.transform");
    allow_script_commands(&mut game, "*");
    scenario.configure(&mut game).unwrap();
    let game = game.freeze().unwrap();
    let setup = scenario.plan(&game).unwrap().setup().clone();
    (game, setup)
});

/// A match with this script, or why it is refused.
pub(crate) fn start(module: &[u8]) -> Result<Simulation, String> {
    let (game, mut setup) = (&GAME.0, GAME.1.clone());
    set_scripts(&mut setup, game, &[("test", module)]).map_err(|error| error.to_string())?;
    Simulation::new(game, setup).map_err(|error| error.to_string())
}
