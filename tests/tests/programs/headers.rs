//! The public headers compile wherever a game may include them, and keep their promises.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use samestep_tests::{Compiler, Program, repository, scratch_folder, tool_is_installed};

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

const FIRST_HEADER: &str = "#include <stddef.h>
#include <stdint.h>
#define SS_ABI_VERSION 2
#define SS_RED 1
#define SS_PAIR(a, b) {a, b}
enum ss_status { SS_OK, SS_BAD };
typedef struct ss_point { int x; int y; char tag; } ss_point;
typedef struct ss_options { size_t size; int speed; } ss_options;
typedef struct ss_report { int count; uint8_t reserved[3]; } ss_report;
typedef void (*ss_visit)(ss_point);
int ss_walk(const ss_options* options, ss_visit visit);
";

#[test]
fn the_abi_check_passes_additions_and_names_each_break() {
    if !tool_is_installed("clang") || !tool_is_installed("python3") {
        return;
    }
    let [header, baseline] = ["abi.h", "abi.txt"].map(|name| scratch_folder().join(name));
    let check = |text: &str, flags: &[&str]| {
        fs::write(&header, text).unwrap();
        let mut script = Command::new("python3");
        script.arg(repository().join("scripts/check_abi.py")).args(flags);
        let output = script.arg("--header").arg(&header).arg("--baseline").arg(&baseline).output();
        let output = output.unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    fs::create_dir_all(scratch_folder()).unwrap();
    fs::write(&baseline, "").unwrap();
    assert_eq!(check(FIRST_HEADER, &["--record"]), (true, String::new()));

    let grown = FIRST_HEADER.replace("speed;", "speed; size_t more;").replace("ION 2", "ION 3");
    let grown = grown.replace("SS_BAD", "SS_BAD, SS_WORSE").replace("visit);", "renamed);");
    let grown = grown.replace("reserved[3]", "flag, reserved[2]");
    assert_eq!(check(&(grown + "void ss_rest(void);"), &[]), (true, String::new()));
    for (from, to, complaint) in [
        ("SS_BAD", "SS_BAD, SS_WORSE", "raise SS_ABI_VERSION"),
        ("ss_walk", "ss_run", "function ss_walk: removed"),
        ("const ss_options", "ss_options", "function ss_walk: was"),
        ("(ss_point)", "(ss_point*)", "type ss_visit: was"),
        ("int x; int y;", "int y; int x;", "field ss_point.x: was `int at 0`, is `int at 4`"),
        ("tag;", "tag; int z;", "struct ss_point: was `12 bytes`, is `16 bytes`"),
        ("tag;", "tag; char in_padding;", "field ss_point.in_padding: added"),
        ("speed;", "speed; int in_padding;", "field ss_options.in_padding: added"),
        ("[3];", "[3], in_padding;", "field ss_report.in_padding: added"),
        ("SS_OK,", "SS_OK, SS_NEW,", "constant SS_BAD: was `1`, is `2`"),
        ("SS_RED 1", "SS_RED 2", "constant SS_RED: was"),
        ("(a, b)", "(a, b, c)", "macro SS_PAIR: was"),
        ("ION 2", "ION 1", "constant SS_ABI_VERSION: fell"),
    ] {
        // Recording must not bless a break either.
        let (passes, errors) = check(&FIRST_HEADER.replace(from, to), &["--record"]);
        assert!(!passes && errors.contains(complaint), "{to}: {errors}");
    }
}
