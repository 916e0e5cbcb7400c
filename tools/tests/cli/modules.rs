//! A module that is written outside the library, and a game that has none of the library's.

use std::ffi::OsString;
use std::fs;

use samestep_core::math::Fixed;
use samestep_core::{Builder, Definition, Record, SavedSnapshot, Setup, Simulation, fx, record};
use samestep_rts::{Mover, Scenario, Unit, UnitStage, on_new_unit};
use samestep_scenario::{
    MemberValue, ScenarioKey, add_scenario_key, add_trigger_action, add_trigger_member,
};
use serde_json::Value;

use crate::Folder;

record! {
    struct Mana = "magic.mana" { points: Fixed }
    struct Aura = "magic.aura" { strength: Fixed }
    struct Drain = "magic.drain" { points: Fixed }
    struct Essence = "magic.essence" { amount: Fixed }
}

fn magic(game: &mut Builder) {
    game.module("magic", 1);
    game.component::<Mana>();
    game.setup_part::<Aura>();
    let aura = ScenarioKey::new("aura", r#"{ "type": "number" }"#).on_plan(|value, plan| {
        plan.setup_mut().set_part(&[Aura { strength: value.read()? }]);
        Ok(())
    });
    add_scenario_key(game, aura);
    on_new_unit(game, "magic", UnitStage::Ready, |tick, unit, _| {
        let is_chosen = tick.get::<Unit>(unit).unwrap().group != 0;
        let speed = tick.get::<Mover>(unit).unwrap().speed;
        let aura = tick.setup().part::<Aura>()[0].strength;
        tick.add(unit, Mana { points: if is_chosen { aura * speed } else { aura } });
    });
    let mana = MemberValue::Number(|view, unit| {
        view.get::<Mana>(unit).map_or(Fixed::ZERO, |it| it.points)
    });
    add_trigger_member(game, "mana", mana);
    add_trigger_action(game, |tick, drain: &Drain, units| {
        units.iter().for_each(|&unit| tick.get_mut::<Mana>(unit).unwrap().points -= drain.points);
    });
}

const SPELL: &str = r#"aura = 10
ticks = 2
units.mage.speed = 3
spawn = [{ player = 1, unit = "mage", at = [0, 0], group = "chosen" }]
trigger = [{ name = "a", on = "tick 1", do = ["spawn 1 mage for 1 at (5, 5)", "call magic.drain(points: 4) on units"] }]
expect = [{ that = "units[1].mana == 26 and units[2].mana == 6" }]"#;

fn samestep(folder: &Folder, define: &dyn Fn(&mut Builder), words: &str, file: &str) -> u8 {
    let words = ["samestep"].into_iter().chain(words.split(' ')).map(OsString::from);
    samestep_tools::main(words.chain([folder.0.path().join(file).into()]), define)
}

fn keys_in_schema(define: &dyn Fn(&mut Builder)) -> Value {
    let folder = Folder::new();
    assert_eq!(samestep(&folder, define, "schema --output", "schema.json"), 0);
    let schema = fs::read(folder.0.path().join("schema.json")).unwrap();
    serde_json::from_slice::<Value>(&schema).unwrap()["properties"].take()
}

fn configured(define: &dyn Fn(&mut Builder), text: &str) -> (Definition, Setup) {
    let (scenario, mut game) =
        (Scenario::parse("a.toml", text.as_bytes()).unwrap(), Builder::new());
    define(&mut game);
    scenario.configure(&mut game).unwrap();
    let game = game.freeze().unwrap();
    (game.clone(), scenario.plan(&game).unwrap().setup().clone())
}

#[test]
fn a_module_adds_a_record_a_key_a_hook_a_member_and_an_action() {
    let folder = Folder::new();
    folder.write("spell.toml", SPELL);
    folder.write("weaker.toml", "include = 'spell.toml'\naura = 9");
    assert_eq!(
        ["spell.toml", "weaker.toml"].map(|it| samestep(&folder, &magic, "test", it)),
        [0, 1]
    );
    assert!(
        folder.samestep("run spell.toml").errors.contains("spell.toml:1:1: unknown key `aura`")
    );
    assert_eq!(keys_in_schema(&magic)["aura"]["type"], "number");
}

#[test]
fn a_module_renames_and_migrates_what_it_saved() {
    let (old, setup) = configured(&magic, SPELL);
    let saved = Simulation::new(&old, setup).unwrap().save().unwrap();
    let later = |new_field: &str, limit: Fixed| {
        let mut game = Builder::new();
        samestep_rts::install(&mut game);
        game.module("magic", 2);
        game.component::<Essence>();
        game.renamed_type(Mana::ID, Essence::ID);
        game.renamed_field(Essence::ID, "points", new_field);
        game.check_on_load(move |view| {
            match view.iter::<&Essence>().any(|(_, it)| it.amount > limit) {
                true => Err("too much essence".to_owned()),
                false => Ok(()),
            }
        });
        game.on_migrate("magic", |tick, migration| {
            migration.note(format!("doubled since {:?}", migration.saved_revision("magic")));
            tick.visit::<&Essence>(|tick, unit| {
                tick.get_mut::<Essence>(unit).unwrap().amount *= fx!(2)
            });
        });
        game.freeze()
    };
    let game = later("amount", fx!(99)).unwrap();
    let loaded = saved.migrate(&game).unwrap();
    for line in ["component magic.mana: renamed to magic.essence", "doubled since Some(1)"] {
        assert!(loaded.changes.iter().any(|change| change == line), "{:?}", loaded.changes);
    }
    let mut simulation = Simulation::new(&game, Setup::new(0, 1)).unwrap();
    simulation.restore(&loaded.snapshot).unwrap();
    assert_eq!(simulation.view().iter::<&Essence>().next().unwrap().1.amount, fx!(60));
    let again = simulation.save().unwrap().migrate(&game).unwrap();
    assert_eq!(again.snapshot.hash(), simulation.hash());

    let refusal = saved.migrate(&later("amount", fx!(1)).unwrap()).err().unwrap();
    assert!(refusal.to_string().contains("too much essence"));
    assert_eq!(later("amuont", fx!(99)).unwrap_err().id(), Essence::ID);
}

const DUEL: &str = "ticks = 5\nvariables.score = 0\ntrigger = [{ name = 'a', on = 'tick', do = 'set score += 1' }]\n\
                    expect = [{ that = 'score == 5' }]";

#[test]
fn an_action_game_with_triggers_gets_no_strategy_module() {
    let stealth = |game: &mut Builder| game.visibility("game.stealth", |_, _, _, _| ());
    let (game, _) = configured(&stealth, DUEL);
    let libraries = game.manifest().entries().iter().filter(|entry| entry.kind == "library");
    assert_eq!(Vec::from_iter(libraries.map(|entry| &entry.id)), ["rts.triggers", "sim"]);
    let folder = Folder::new();
    folder.write("duel.toml", DUEL);
    assert_eq!(samestep(&folder, &stealth, "test", "duel.toml"), 0);
    let keys = keys_in_schema(&stealth);
    assert!(keys["variables"].is_object());
}

/// Release 0.1 saved it on tick 3 of that scenario, with all the strategy modules.
#[test]
fn an_action_games_old_save_loads_without_them() {
    let saved =
        SavedSnapshot::from_bytes(include_bytes!("../fixtures/0.1.0/triggers-only.snapshot"))
            .unwrap();
    assert!(saved.manifest().entries().iter().any(|entry| entry.id == "rts.vision"));
    let (game, setup) = configured(&|game| game.adopt(saved.manifest()), DUEL);
    let (mut ours, mut loaded) =
        (Simulation::new(&game, setup.clone()).unwrap(), Simulation::new(&game, setup).unwrap());
    loaded.restore(&saved.load(&game).unwrap().snapshot).unwrap();
    (0..5).for_each(|_| ours.step().unwrap());
    (3..5).for_each(|_| loaded.step().unwrap());
    assert_eq!(loaded.hash(), ours.hash());
}

#[test]
fn an_included_file_is_an_input_and_a_misspelt_expect_is_no_pass() {
    let folder = Folder::new();
    folder.write("a.toml", "include = 'b.toml'\nticks = 1");
    folder.write("b.toml", "include = 'c.toml'");
    folder.write("c.toml", "");
    assert!(folder.samestep("run a.toml --save c.toml").errors.contains("it is an input"));
    folder.write("c.toml", "[[expects]]\nthat = 'false'");
    assert!(folder.samestep("test a.toml").errors.contains("c.toml:1:3: unknown key `expects`"));
}
