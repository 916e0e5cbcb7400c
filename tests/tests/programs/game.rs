//! Games written in C and C++ alone.

use samestep_tests::{Compiler, Program};

const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// Clang's builds also run under its sanitizers.
fn program(compiler: Compiler, name: &str) -> Program {
    let program = Program::new(compiler, format!("tests/cpp/game/{name}.cpp"));
    if compiler == Compiler::Clangxx { program.flags(SANITIZERS) } else { program }
}

#[test]
fn production_and_auras_give_one_hash_however_they_are_built_and_run() {
    let builds = Compiler::installed_cpp().into_iter().zip(["-O2", "-O0"]);
    let hashes: Vec<_> = builds
        .map(|(compiler, level)| program(compiler, "town").optimise(level).build().run(&[]))
        .collect();
    assert!(hashes.iter().all(|hash| hash.len() == 17 && *hash == hashes[0]), "{hashes:?}");
}

#[test]
fn every_kind_of_declaration_works() {
    for compiler in Compiler::installed_cpp() {
        program(compiler, "features").build().run(&[]);
    }
}

#[test]
fn exceptions_and_mistakes_stop_the_match_and_not_the_process() {
    for compiler in Compiler::installed_cpp() {
        program(compiler, "failures").flags(["-fexceptions", "-frtti"]).build().run(&[]);
    }
}

#[test]
fn misuse_from_c_gives_a_status_and_a_message() {
    let program = Program::new(Compiler::Gcc, "tests/c/misuse.c").build();
    program.run(&[]);
    program.run_under_valgrind(&[]);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_plugin_with_the_static_library_unloads_whatever_it_has_done() {
    // As in any C++ engine. Loaded only for the plugin, it would bind to the plugin's templates.
    let cpp_runtime = ["-Wl,--no-as-needed", "-lstdc++"];
    let engine = Program::new(Compiler::Gcc, "tests/c/reload.c").flags(cpp_runtime).build();
    for compiler in Compiler::installed_cpp() {
        let plugin = Program::new(compiler, "tests/cpp/game/plugin.cpp");
        let plugin = plugin.flags(["-shared", "-fPIC"]).build();
        for mode in ["frames", "absent", "error", "threads", "panic"] {
            engine.run(&[plugin.path().to_str().unwrap(), mode]);
        }
    }
}
