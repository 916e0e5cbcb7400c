//! A match between an authority and its clients, from C++.

use samestep_tests::{Compiler, Program, scratch_folder};

#[test]
fn lockstep_from_cpp() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/lockstep/main.cpp").build();
    program.run(&[]);
    program.run_under_valgrind(&[]);
}

#[test]
fn a_match_survives_from_cpp() {
    Program::new(Compiler::Gxx, "tests/cpp/lockstep/surviving.cpp").build().run(&[]);
}

#[test]
fn bots_plans_and_the_sync_check_from_cpp() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/lockstep/automation.cpp").build();
    program.run(&[]);
    program.run_under_valgrind(&[]);
}

#[test]
fn sessions_from_cpp() {
    let folder = scratch_folder().join("sessions");
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    let program = Program::new(Compiler::Gxx, "tests/cpp/lockstep/session.cpp").build();
    program.run(&[folder.to_str().unwrap()]);
}
