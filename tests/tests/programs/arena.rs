//! The action example: its rules pass `check`, and its client predicts through a relay.

use std::thread;

use samestep_tests::{Compiler, Executable, Program, Relay, tools_archive};

/// Both of the example's programs in one, so that the headers are compiled once.
const SOURCE: &str = r#"
#include "simulation/arena.cpp"
#define main client_main
#include "client.cpp"
#undef main
#define main tools_main
#include "tools.cpp"
#undef main

int main(int argc, char** argv) {
    return std::string(argv[1]) == "play" ? client_main(argc - 1, argv + 1) : tools_main(argc, argv);
}
"#;

#[test]
fn arena() {
    let program = Program::from_text(Compiler::Gxx, SOURCE).flag("-Iexamples/arena");
    let game = program.archive(tools_archive()).build();

    let report = game.run(&["check", "examples/arena/duel.toml", "--restore-every", "10"]);
    assert!(report.lines().last().unwrap().starts_with("ok: "), "{report}");
    assert!(!report.contains("never ran"), "the duel must reach a second round: {report}");
    let seeds = "run examples/arena/duel.toml --seeds 3 --set arena.rounds_to_win=1";
    let balance = game.run(&seeds.split(' ').collect::<Vec<_>>());
    assert!(balance.contains(" won on tick "), "{balance}");
    game.run(&["lint", "examples/arena/simulation"]);

    let outputs = play_through_a_relay(&game);
    assert_eq!(figure(&outputs[0], "hash"), figure(&outputs[1], "hash"));
    for output in &outputs {
        for name in ["predicted", "confirmed", "rollbacks"] {
            assert_ne!(figure(output, name), "0", "{name} in {output}");
        }
    }
}

/// What each of two clients prints.
fn play_through_a_relay(game: &Executable) -> [String; 2] {
    let relay = Relay::start(game.command());
    let (address, certificate) = (relay.address.clone(), relay.certificate.clone());
    let play = || game.run(&["play", &address, &certificate, "duel", "180"]);
    thread::scope(|scope| {
        // Owned here, so that if one client fails the relay stops, and the other does not wait on.
        let _relay = relay;
        let other = scope.spawn(play);
        [play(), other.join().unwrap()]
    })
}

fn figure<'a>(output: &'a str, name: &str) -> &'a str {
    let found = output.lines().find_map(|line| line.strip_prefix(name));
    found.unwrap_or_else(|| panic!("no {name} in {output}")).trim()
}
