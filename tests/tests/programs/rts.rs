//! The strategy modules and scenarios, from C++.

use samestep_tests::{Compiler, Program};

#[test]
fn systems_and_scenarios_spawn_and_order_units() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/rts/orders.cpp").build();
    program.run_under_valgrind(&[]).unwrap_or_else(|| program.run(&[]));
}

#[test]
fn a_game_gives_triggers_its_own_events_actions_and_functions() {
    Program::new(Compiler::Gxx, "tests/cpp/rts/triggers.cpp").build().run(&[]);
}

#[test]
fn the_example_has_one_hash_for_every_build_and_thread_count() {
    let scenario = samestep_tests::repository().join("examples/scenarios/forced-march.toml");
    let scenario = scenario.to_str().unwrap();
    let mut first = None;
    for compiler in Compiler::installed_cpp() {
        for (level, thread_counts) in [("-O0", &["1"][..]), ("-O3", &["2", "8"])] {
            let play = Program::new(compiler, "examples/fatigue/play.cpp").optimise(level).build();
            for threads in thread_counts {
                let output = play.run(&[scenario, "200", threads]);
                assert_eq!(
                    *first.get_or_insert(output.clone()),
                    output,
                    "{compiler:?} {level} {threads}"
                );
            }
        }
    }
    // Its own system has tired everyone, and its own command has fed the guards.
    let first = first.unwrap();
    assert!(first.starts_with("tick 200: 600 of 1200 units are tired\nhash "), "{first}");
}

#[test]
fn systems_and_frames_ask_about_fog_and_ground() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/rts/vision.cpp").build();
    program.run_under_valgrind(&[]).unwrap_or_else(|| program.run(&[]));
}

#[test]
fn a_game_arms_units_hides_them_and_picks_their_targets() {
    Program::new(Compiler::Gxx, "tests/cpp/rts/combat.cpp").flag("-fexceptions").build().run(&[]);
}

#[test]
fn a_game_gives_reads_and_changes_its_terrain() {
    Program::new(Compiler::Gxx, "tests/cpp/rts/terrain.cpp").build().run(&[]);
}
