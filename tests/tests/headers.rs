//! The public headers compile wherever a game may include them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use samestep_tests::{Compiler, Program, repository};

/// The `#include <...>` lines for the C++ standard library in every header under `folder`.
fn standard_includes(folder: &Path, lines: &mut BTreeSet<String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            standard_includes(&path, lines);
        } else {
            let text = fs::read_to_string(path).unwrap();
            let is_standard = |line: &&str| line.starts_with("#include <") && !line.contains('.');
            lines.extend(text.lines().filter(is_standard).map(|line| format!("{line}\n")));
        }
    }
}

#[test]
fn the_c_header_is_c99() {
    let source = "#include <engine_macros.h>\n#include <samestep.h>\n#include <samestep.h>\n";
    for compiler in Compiler::installed_c() {
        Program::from_text(compiler, source).assert_compiles();
    }
}

#[test]
fn the_cpp_headers_survive_engine_macros() {
    // Microsoft's standard library guards itself against these macros; the ones here do not.
    let mut lines = BTreeSet::new();
    standard_includes(&repository().join("include"), &mut lines);
    let mut source: String = lines.into_iter().collect();
    source += "#include <engine_macros.h>\n#include <samestep.hpp>\n";
    for compiler in Compiler::installed_cpp() {
        for standard in ["-std=c++17", "-std=c++20"] {
            Program::from_text(compiler, &source).flags([standard, "-pedantic"]).assert_compiles();
        }
    }
    source += "int least = std::min(1, 2);\n";
    let message = Program::from_text(Compiler::Gxx, &source).compile_error();
    assert!(message.contains("ENGINE_MACRO_CLASH"), "{message}");
}
