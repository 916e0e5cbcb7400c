//! The means for a module of one's own, from C++.

use std::process::Command;

use samestep_tests::{Compiler, Executable, Program, run_to_success};

#[test]
fn drawing_from_cpp() {
    let program =
        Program::new(Compiler::Gxx, "tests/cpp/modules/drawing.cpp").flag("-fexceptions").build();
    program.run(&[]);
    program.run_under_valgrind(&[]);
}

#[test]
fn keys_hooks_migrations_and_parts_from_cpp() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/modules/hooks.cpp").build();
    program.run(&[]);
    program.run_under_valgrind(&[]);
}

/// Linux's `nm` lists the interpreter's symbols, or none of them.
#[test]
fn scripts_from_cpp_and_none_of_them_in_a_game_without() {
    let has_sandbox = |program: &Executable| {
        run_to_success(Command::new("nm").arg(program.path())).contains("wasmi")
    };
    let build = |file| Program::new(Compiler::Gxx, file).flag("-Wl,--gc-sections").build();
    let program = build("tests/cpp/modules/scripts.cpp");
    program.run(&[program.folder().to_str().unwrap()]);
    assert!(has_sandbox(&program));
    assert!(!has_sandbox(&build("examples/fatigue/play.cpp")));
}
