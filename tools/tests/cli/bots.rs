//! A Rust game's bots in `run`, `replay` and `check`.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use samestep_core::{BotTurn, Builder, record};
use samestep_tools::run_checks;

use crate::Folder;

record! {
    struct Pay = "test.pay" { coins: i64 }
    struct Purse = "test.purse" { coins: i64 }
}

const SEATED: &str = "players = 2\nticks = 30\n[[seat]]\nplayer = 2\nbot = 'fickle'\n";

fn without_bots(game: &mut Builder) {
    game.singleton::<Purse>();
    game.on_command::<Pay>(|tick, pay| tick.singleton_mut::<Purse>().coins += pay.coins);
}

/// Its bot never does the same twice.
fn with_bots(game: &mut Builder) {
    static TURNS: AtomicI64 = AtomicI64::new(1);
    without_bots(game);
    game.bot("fickle", || {
        |turn: &BotTurn<'_>| turn.submit(Pay { coins: TURNS.fetch_add(1, Relaxed) }, &[]).unwrap()
    });
}

#[test]
fn a_bots_commands_are_ordinary_input() {
    let folder = Folder::new();
    folder.write("bots.toml", SEATED);
    let [scenario, replay] = ["bots.toml", "replay"].map(|name| folder.0.path().join(name));
    let [scenario, replay] = [&scenario, &replay].map(|path| path.to_str().unwrap());
    assert_eq!(samestep_tools::main(["game", "run", scenario, "--record", replay], &with_bots), 0);
    assert_eq!(folder.json("replay info replay", 0)["commands"], 30);
    assert_eq!(samestep_tools::main(["game", "replay", "verify", replay], &without_bots), 0);

    let only = "restore,rollback,reset,sync,prediction";
    let report = run_checks([scenario, "--only", only, "--sync-ticks", "20"], &with_bots).unwrap();
    assert!(report.ok && report.checks.len() == 5 && report.commands_never_run.is_empty());
    assert_eq!(
        report.notes,
        ["`sync` and `prediction` play only 20 of 30 ticks; raise --sync-ticks"]
    );

    let refusal = folder.refusal("run bots.toml");
    assert!(refusal.contains("bots.toml:5:7: bot: this game has no bot `fickle`; it has none"));
    assert!(refusal.ends_with("use that game's own program.\n"), "{refusal}");

    let foreign = folder.samestep("replay verify replay");
    let lines: Vec<_> = foreign.output.lines().collect();
    assert!(foreign.status == 1 && lines.iter().all(|line| line.len() < 100), "{foreign:?}");
    let cause = lines.iter().position(|line| line.ends_with("that game's own program")).unwrap();
    assert_eq!(lines[cause + 1], "  command test.pay: missing in this game");
    assert!(lines.len() < 25 && !foreign.output.contains("null"), "{foreign:?}");
}

#[test]
fn a_game_with_the_local_profile_skips_the_network() {
    let folder = Folder::new();
    folder.write("solo.toml", "ticks = 5");
    let path = folder.0.path().join("solo.toml");
    let report = run_checks([path.to_str().unwrap(), "--only", "sync"], &Builder::local_profile);
    assert!(report.unwrap().to_string().contains("skipped: the game has the local profile"));
}
