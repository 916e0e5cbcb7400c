//! Snapshots, replays and profiler scopes from C++.

use samestep_tests::{Compiler, Executable, Program};

#[test]
fn saving_from_cpp() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/saving/main.cpp").build();
    let folder = program.folder().to_str().unwrap();
    program.run(&["api", folder]);
    program.run_under_valgrind(&["api", folder]);
    every_order_of_registration_gives_one_snapshot(&program);
    a_match_recorded_among_others_verifies_in_a_new_process(&program);
}

fn every_order_of_registration_gives_one_snapshot(program: &Executable) {
    let snapshot = |permutation: u32| program.run(&["order", &permutation.to_string()]);
    let first = snapshot(0);
    assert!(!first.is_empty() && (1..24).all(|permutation| snapshot(permutation) == first));
}

fn a_match_recorded_among_others_verifies_in_a_new_process(program: &Executable) {
    let replay = program.folder().join("replay");
    for job in ["record", "verify"] {
        program.run(&[job, replay.to_str().unwrap()]);
    }
}
