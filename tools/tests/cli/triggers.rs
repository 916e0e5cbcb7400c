//! `samestep test`, `run --seeds`, and what `run` and `inspect` say of triggers.

use samestep_core::Player;
use samestep_rts::Victory;
use serde_json::json;

use crate::Folder;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/scenarios");
const DUEL: &str = "players = 2\nticks = 300
units.gun = { health = 10, weapon = { range = 9, damage = 4, cooldown = 0.2, accuracy = 0.5 } }
spawn = [{ player = 1, unit = 'gun', at = [0, 0] }, { player = 2, unit = 'gun', at = [5, 0] }]\n";

fn with_examples() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(EXAMPLES).unwrap().map(Result::unwrap) {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            folder.write(&format!("levels/{}", entry.file_name().display()), bytes);
        }
    }
    folder
}

#[test]
fn the_example_maps_meet_their_expectations_and_pass_the_checks() {
    let folder = with_examples();
    assert!(folder.json("test levels", 0)["passed"].as_u64() >= Some(9));
    for map in ["hill-fort", "king-of-the-hill", "waves"] {
        assert_eq!(folder.json(&format!("check levels/{map}.toml --ticks 200"), 0)["ok"], true);
    }
}

#[test]
fn a_failed_expectation_shows_its_place_and_actual_values() {
    let folder = Folder::new();
    let expectations = "expect = [
        { tick = 0, that = 'count(units) == 2' },
        { tick = 2, that = 'count(units of 1) >= 20', name = '<b>an army</b>' },
        { by = 299, that = 'count(units) < 2' },
        { by = 9, that = 'tick > 9' },
        { until = 3, that = 'tick < 4' },
        { until = 9, that = 'tick < 4' }]";
    folder.write("levels/duel.toml", format!("{DUEL}{expectations}"));
    let finished = folder.samestep("test levels --junit report.xml");
    assert_eq!(finished.status, 1, "{finished:?}");
    for line in [
        "duel.toml:7: it does not hold on tick 2",
        "count(units of 1) is 1",
        "it had not held by tick 9",
        "it does not hold on tick 4",
        "3 passed, 3 failed",
    ] {
        assert!(finished.output.contains(line), "{line}: {}", finished.output);
    }
    let report = std::fs::read_to_string(folder.0.path().join("report.xml")).unwrap();
    assert!(report.contains(r#"tests="6" failures="3""#) && !report.contains("<b>"), "{report}");
}

#[test]
fn a_broken_scenario_or_no_expectation_is_an_error() {
    let folder = Folder::new();
    assert!(folder.samestep("test levels").errors.contains("no scenario there has an [[expect]]"));
    assert!(folder.refusal("test nowhere").contains("nowhere"));
    folder.write("levels/b.toml", "[[expects]]");
    folder.write("levels/c.toml", "[[expect]]\ntick = 0\nthat = 'true'");
    let finished = folder.samestep("test levels");
    assert!(finished.status == 2 && finished.output.contains("1 passed"), "{finished:?}");
    assert!(finished.errors.contains("b.toml:1:3: unknown key `expects`"), "{finished:?}");
}

#[test]
fn seeds_are_summed_up_by_who_is_left_or_by_victory() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL);
    let result = folder.json("run duel.toml --seeds 30 --seed 100", 0);
    let wins = [0, 1].map(|row| result["players"][row]["wins"].as_u64().unwrap());
    assert!(wins[0] > 3 && wins[1] > 3, "{result}");
    assert_eq!(wins[0] + wins[1] + result["drawn"].as_u64().unwrap(), 30);
    let seventh = &result["matches"][7];
    let alone = folder.json(&format!("run duel.toml --seed 107 --ticks {}", seventh["tick"]), 0);
    assert_eq!(alone["entities"], seventh["winners"].as_array().unwrap().len());
    assert_eq!(folder.json("run duel.toml --seeds 2 --ticks 1", 0)["undecided"], 2);

    folder.write(
        "duel.toml",
        format!("{DUEL}trigger = [{{ name = 'a', on = 'tick 200', do = 'victory 2' }}]"),
    );
    let output = folder.samestep("run duel.toml --seeds 3").output;
    assert!(
        output.contains("seed 2: Player 2 won on tick 200") && output.contains("3 (100%)"),
        "{output}"
    );
}

#[test]
fn run_and_inspect_name_variables_timers_and_faults() {
    let folder = Folder::new();
    let scenario = r#"ticks = 9
        variables.gold = 1.5
        trigger = [
            { name = "wild", on = "tick", do = "for each i in 1 to 2e9; end" },
            { name = "idle", on = "timer pay", do = "set gold += 1" },
            { name = "end_it", on = "tick 5", do = "start timer pay after 9; message 'bye\u001b' to 1; victory 1" },
        ]"#;
    folder.write("a.toml", scenario);
    let played = folder.json("run a.toml --save a.snapshot --record a.replay", 0);
    assert_eq!(played["messages"], json!([{ "tick": 5, "player": 1, "text": "bye\u{1b}" }]));
    assert_eq!(folder.json("replay verify a.replay", 0)["ok"], true);
    let others =
        ["inspect a.snapshot", "inspect a.replay --tick 7", "run a.toml --load a.snapshot"];
    for result in others.map(|command| folder.json(command, 0)).iter().chain([&played]) {
        assert_eq!((&result["winners"], &result["victory_tick"]), (&json!([1]), &json!(5)));
        assert_eq!(
            (&result["variables"]["gold"], &result["timers"]["pay"]),
            (&json!("1.5"), &json!(14))
        );
        assert_eq!(result["triggers"][0]["fault_ticks"], json!([1, 2, 3]));
    }
    for command in ["run a.toml", "inspect a.snapshot"] {
        let output = folder.samestep(command).output;
        assert!(
            output.contains("trigger wild: disabled for the rest of the match on tick 3"),
            "{output}"
        );
        assert!(output.contains("variable gold = 1.5") && !output.contains('\u{1b}'), "{output}");
    }
}

#[test]
fn a_runaway_trigger_fails_a_test_and_marks_balance_figures() {
    let folder = Folder::new();
    let wild = "ticks = 9\nvariables = { turns = 0 }\nexpect = [{ that = 'true' }]\n[[trigger]]\n\
        name = 'wild'\non = 'tick'\ndo = 'for each i in 1 to 2e9; set turns += 1; end'";
    folder.write("wild.toml", wild);
    assert_eq!(folder.json("test wild.toml", 1)["tests"][1]["name"], "no trigger runs away");
    let runaways = &folder.json("run wild.toml --seeds 1", 0)["matches"][0]["runaways"];
    assert!(runaways[0].as_str().unwrap().contains("trigger wild: disabled"), "{runaways}");

    folder.write("once.toml", wild.replace("'tick'", "'tick 3'"));
    assert_eq!(folder.json("test once.toml", 1)["tests"][1]["name"], "no trigger runs away");
    let output = folder.samestep("run once.toml --seeds 1").output;
    assert!(output.contains("over budget on 1 tick(s), last on [3]"), "{output}");
}

#[test]
fn a_game_without_triggers_declares_its_own_winner() {
    let define = |game: &mut samestep_core::Builder| {
        game.singleton::<Victory>();
        game.system("race.judge", |tick| {
            if tick.tick() == 4 {
                *tick.singleton_mut() = Victory::won_by(Player(2), 4);
            }
        });
    };
    let folder = Folder::new();
    folder.write("race.toml", "players = 2\nticks = 9");
    let [scenario, save] = ["race.toml", "a.save"].map(|name| folder.0.path().join(name));
    let words = ["race", "run", scenario.to_str().unwrap(), "--save", save.to_str().unwrap()];
    assert_eq!(samestep_tools::main(words, &define), 0);
    let result = folder.json("inspect a.save", 0);
    assert_eq!((&result["winners"], &result["victory_tick"]), (&json!([2]), &json!(4)));
    assert_eq!(Victory::won_by(Player::NOBODY, 1).winners().count(), 0);
}
