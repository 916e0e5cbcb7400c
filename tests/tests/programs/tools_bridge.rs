//! A C++ game gets the whole command line from the tools archive.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use samestep_tests::{Compiler, Program, repository, runtime_archive, tools_archive};

static ARCHIVE: LazyLock<PathBuf> = LazyLock::new(tools_archive);

fn scenario() -> String {
    repository().join("examples/scenarios/forced-march.toml").display().to_string()
}

#[test]
fn the_command_line_plays_the_match_that_the_runtime_plays() {
    let scenario = scenario();
    let played = Program::new(Compiler::Gxx, "examples/fatigue/play.cpp").build().run(&[&scenario]);
    let hash = played.split_whitespace().last().unwrap();
    for compiler in Compiler::installed_cpp() {
        let mut program = Program::new(compiler, "examples/fatigue/tools.cpp").archive(&*ARCHIVE);
        if compiler == Compiler::Clangxx && cfg!(target_os = "linux") {
            program = program.flags(["-Wl,--no-as-needed", "-lc++", "-l:libstdc++.so.6"]);
        }
        let tools = program.build();
        let result = tools.run(&["run", &scenario, "--threads", "2", "--json"]);
        assert!(result.contains(&format!(r#""hash":"{hash}""#)), "{result} against {played}");

        let types = tools.run(&["types", "--json"]);
        assert!(types.contains(r#""id":"fatigue."#), "{types}");

        let arguments = ["fingerprint", &scenario, &scenario, "--set", "fatigue.drain=0.5"];
        let compared = tools.command().args(arguments).output().unwrap();
        assert_eq!(compared.status.code(), Some(1));
        assert_eq!(String::from_utf8_lossy(&compared.stdout), "fatigue.drain: A 0.08, B 0.5\n");
    }
}

#[test]
fn an_exception_in_define_is_reported() {
    let source = r#"
        #include <samestep/tools.hpp>
        #include <stdexcept>
        int main(int argc, char** argv) {
            return ss::tools::main(argc, argv, [](ss::Builder&) { throw std::runtime_error("no"); });
        }"#;
    let program = Program::from_text(Compiler::Gxx, source).flag("-fexceptions");
    let tools = program.archive(&*ARCHIVE).build();
    let finished = tools.command().args(["run", &scenario()]).output().unwrap();
    assert_eq!(finished.status.code(), Some(2));
    assert_eq!(String::from_utf8_lossy(&finished.stderr), "error: define: threw: no\n");
}

#[test]
fn the_runtime_holds_none_of_the_tools() {
    let [tools, runtime] = [ARCHIVE.clone(), runtime_archive()]
        .map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned());
    for symbol in ["cxxbridge1$", "clap_builder"] {
        assert!(tools.contains(symbol) && !runtime.contains(symbol), "{symbol}");
    }
}
