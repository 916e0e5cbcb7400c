//! Physics from C and C++, and the football example.

use samestep_tests::{Compiler, Program, Relay, sdl_flags, tools_archive};

const MATCH: &str = "examples/football/match.toml";

#[test]
fn a_cpp_game_builds_a_level_asks_and_pushes() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/physics/bodies.cpp").build();
    program.run_under_valgrind(&[]).unwrap_or_else(|| program.run(&[]));
}

#[test]
fn a_c_game_drops_a_ball_and_finds_it_with_a_ray() {
    Program::new(Compiler::Gcc, "tests/c/falling_ball.c").build().run(&[]);
}

/// The example's rules and `main` as one file, so that the headers are compiled once.
fn football(main: &str) -> Program {
    let files =
        ["examples/football/simulation/pitch.cpp", "examples/football/simulation/rules.cpp", main];
    let source = files.map(|file| format!("#include {file:?}\n")).concat();
    Program::from_text(Compiler::Gxx, &source).flag("-I.").archive(tools_archive())
}

#[test]
fn football_passes_check_and_is_played_by_four_through_a_relay() {
    let tools = football("examples/football/tools.cpp").build();
    let report = tools.run(&["check", MATCH, "--ticks", "300"]);
    assert!(report.lines().last().unwrap().starts_with("ok: "), "{report}");
    let result = tools.run(&["run", MATCH, "--set", "football.goals_to_win=1"]);
    assert!(result.contains("victory for "), "{result}");
    tools.run(&["lint", "examples/football/simulation"]);

    let Some(flags) = sdl_flags() else { return };
    Program::new(Compiler::Gxx, "examples/football/window/main.cpp")
        .flags(&flags)
        .assert_compiles();
    let window = football("tests/cpp/football/window.cpp").flags(&flags).build();
    let relay = Relay::start(tools.command());
    window.run(&[&relay.address, &relay.certificate]);
}
