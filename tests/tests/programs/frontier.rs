//! The playable example: its rules, its command line and its window.

use std::fs;

use samestep_tests::{Compiler, Executable, Program, Relay, repository, sdl_flags, tools_archive};

const DUEL: &str = "examples/frontier/duel.toml";

/// `main` and the example's `folders` as one file, so that the headers are compiled once.
fn program(compiler: Compiler, main: &str, folders: &[&str]) -> Program {
    let mut files = vec![repository().join(main)];
    for folder in ["simulation", "bot"].iter().chain(folders) {
        let entries = fs::read_dir(repository().join("examples/frontier").join(folder)).unwrap();
        files.extend(entries.map(|entry| entry.unwrap().path()).filter(|path| {
            path.extension().is_some_and(|end| end == "cpp") && !path.ends_with("main.cpp")
        }));
    }
    files.sort();
    let lines: Vec<_> = files.iter().map(|file| format!("#include {file:?}\n")).collect();
    let archive = tools_archive();
    Program::from_text(compiler, &lines.concat()).archive(archive)
}

/// One test, so that the command line is built once.
#[test]
fn frontier() {
    let tools = program(Compiler::Gxx, "examples/frontier/tools.cpp", &[]).build();
    the_rules_hold_and_the_stronger_bot_wins_alike_in_every_build(&tools);
    it_passes_check_and_lint(&tools);
    the_window_plays_alone_and_through_a_relay(&tools);
}

fn the_rules_hold_and_the_stronger_bot_wins_alike_in_every_build(tools: &Executable) {
    let snapshot = tools.folder().join("end.snapshot");
    let snapshot = snapshot.to_str().unwrap();
    let report = tools.run(&["run", DUEL, "--json", "--save", snapshot]);
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let outcome = tools.run(&["inspect", snapshot, "--type", "frontier.outcome"]);
    assert!(outcome.contains("winner: 1}"), "{outcome}");

    for compiler in Compiler::installed_cpp() {
        let hash = program(compiler, "tests/cpp/frontier/rules.cpp", &[]).build().run(&[]);
        assert_eq!(hash.trim(), report["hash"], "{compiler:?}");
    }
}

/// The first half minute has harvesting, building and training. `.ci/run` checks the whole duel.
fn it_passes_check_and_lint(tools: &Executable) {
    let mut arguments = vec!["check", DUEL, "--restore-every", "50"];
    if std::env::var_os("SAMESTEP_WHOLE_DUEL").is_none() {
        arguments.extend(["--ticks", "600"]);
    }
    let report = tools.run(&arguments);
    assert!(report.lines().last().unwrap().starts_with("ok: "), "{report}");
    tools.run(&["lint", "examples/frontier/simulation", "examples/frontier/bot"]);
}

fn the_window_plays_alone_and_through_a_relay(tools: &Executable) {
    let Some(flags) = sdl_flags() else { return };
    Program::new(Compiler::Gxx, "examples/frontier/window/main.cpp")
        .flags(&flags)
        .assert_compiles();
    let window = program(Compiler::Gxx, "tests/cpp/frontier/window.cpp", &["window"]);
    let window = window.flags(&flags).build();

    let relay = Relay::start(tools.command());
    window.run(&[&relay.address, &relay.certificate]);
}
