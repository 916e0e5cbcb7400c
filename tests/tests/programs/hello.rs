//! The hello worlds build with every compiler, run clean, and agree.

use samestep_tests::{Compiler, Program, repository};

#[test]
fn c_and_cpp_print_one_hash_with_every_compiler() {
    let c = Compiler::installed_c().into_iter().map(|compiler| (compiler, "examples/hello.c"));
    let cpp =
        Compiler::installed_cpp().into_iter().map(|compiler| (compiler, "examples/hello.cpp"));
    let mut lines = Vec::new();
    for (compiler, file) in c.chain(cpp) {
        let program = Program::new(compiler, file).build();
        lines.push(program.run(&[]));
        if matches!(compiler, Compiler::Gcc | Compiler::Clangxx) {
            lines.extend(program.run_under_valgrind(&[]));
        }
    }
    // 3 m/s for 20 ticks of 0.05 s, losing 2% a tick: 7.5 × (1 − 0.98^20).
    assert!(lines[0].starts_with("x 2.493, hash "), "{}", lines[0]);
    assert!(lines.iter().all(|line| *line == lines[0]), "{lines:?}");
}

#[test]
fn the_cpp_one_fits_fifty_lines() {
    let source = std::fs::read_to_string(repository().join("examples/hello.cpp")).unwrap();
    assert!(source.lines().count() <= 50);
}
