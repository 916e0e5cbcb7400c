//! The playable example: its rules, its command line and its window.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use samestep_tests::{Compiler, Executable, Program, repository, require_or_skip, tools_archive};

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
    let outcome = tools.run(&["inspect", snapshot, "--type", "frontier.outcome"]);
    assert!(outcome.contains("winner: 1}"), "{outcome}");

    for compiler in Compiler::installed_cpp() {
        let hash = program(compiler, "tests/cpp/frontier/rules.cpp", &[]).build().run(&[]);
        assert_eq!(hash.trim(), text_of(&report, "hash"), "{compiler:?}");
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
    let sdl = Command::new("sdl2-config").args(["--cflags", "--libs"]).output().ok();
    let flags = sdl.filter(|found| found.status.success()).map(|found| found.stdout);
    if !require_or_skip("SDL2", flags.is_some()) {
        return;
    }
    // As a system folder, so that its headers raise no warnings.
    let flags = String::from_utf8(flags.unwrap()).unwrap().replace("-I/", "-isystem/");
    let flags = || flags.split_whitespace();
    Program::new(Compiler::Gxx, "examples/frontier/window/main.cpp")
        .flags(flags())
        .assert_compiles();
    let window = program(Compiler::Gxx, "tests/cpp/frontier/window.cpp", &["window"]);
    let window = window.flags(flags()).build();

    let mut command = tools.command();
    command.args(["relay", "--listen", "127.0.0.1:0", "--json"]);
    let mut relay = Relay(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(relay.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    window.run(&[text_of(&line, "address"), text_of(&line, "certificate")]);
}

/// The string under `key` in a flat JSON object.
fn text_of<'a>(json: &'a str, key: &str) -> &'a str {
    let mut strings = json.split('"').skip(1).step_by(2).skip_while(|&text| text != key);
    strings.nth(1).unwrap_or_else(|| panic!("no {key} in {json}"))
}

/// Stops when dropped, even if the test fails.
struct Relay(Child);

impl Drop for Relay {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
