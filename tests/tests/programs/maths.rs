//! The maths from C and C++.

#[path = "../../../sim-core/tests/maths/digest.rs"]
#[allow(dead_code, reason = "the pinned hash is checked beside that file")]
mod digest;

use std::fmt::Write;
use std::process::Command;
use std::sync::LazyLock;

use samestep_core::math::{Fixed, Random};
use samestep_tests::{Compiler, Program, require_or_skip, run_to_success};

const ARITHMETIC_ROUNDS: u32 = 1_000_000;
/// Both languages run the same machine code for these, so this only has to check the wiring.
const FUNCTION_ROUNDS: u32 = 20_000;

const INT128: &[&str] = &["-DSAMESTEP_ARITHMETIC=SAMESTEP_ARITHMETIC_INT128"];
const PORTABLE: &[&str] = &["-DSAMESTEP_ARITHMETIC=SAMESTEP_ARITHMETIC_PORTABLE"];
const MSVC: &[&str] = &["-DSAMESTEP_ARITHMETIC=SAMESTEP_ARITHMETIC_MSVC", "-Itests/cpp/maths/msvc"];

type Digests = Vec<(&'static str, u64)>;

fn rust_digests(arithmetic_rounds: u32, function_rounds: u32) -> Digests {
    let arithmetic = digest::digests(&digest::ARITHMETIC, arithmetic_rounds);
    [arithmetic, digest::digests(&digest::FUNCTIONS, function_rounds)].concat()
}

static FULL_DIGESTS: LazyLock<Digests> =
    LazyLock::new(|| rust_digests(ARITHMETIC_ROUNDS, FUNCTION_ROUNDS));

/// The expressions for which C++ gives other bits than Rust.
fn differences(
    compiler: Compiler,
    flags: &[&str],
    rounds: [u32; 2],
    rust: &Digests,
) -> Vec<&'static str> {
    let program = Program::new(compiler, "tests/cpp/maths/digest.cpp").flags(flags).build();
    let output = program.run(&[&rounds[0].to_string(), &rounds[1].to_string()]);
    assert_eq!(output.lines().count(), rust.len(), "the twins make different calls");
    let differ = |(line, (_, digest)): &(&str, &(_, u64))| *line != digest.to_string();
    output.lines().zip(rust).filter(differ).map(|(_, (expression, _))| *expression).collect()
}

fn assert_form_equals_rust(form: &[&str]) {
    let (flags, rounds) = ([form, &["-O2"]].concat(), [ARITHMETIC_ROUNDS, FUNCTION_ROUNDS]);
    assert_eq!(differences(Compiler::Gxx, &flags, rounds, &FULL_DIGESTS), [""; 0]);
}

#[test]
fn the_int128_form_equals_rust_on_a_million_inputs() {
    assert_form_equals_rust(INT128);
}

#[test]
fn the_portable_form_equals_rust_on_a_million_inputs() {
    assert_form_equals_rust(PORTABLE);
}

#[test]
fn the_msvc_form_equals_rust_on_a_million_inputs() {
    assert_form_equals_rust(MSVC);
}

#[test]
fn clang_equals_rust_without_undefined_behaviour() {
    if !Compiler::Clangxx.is_installed() {
        return;
    }
    let rounds = [20_000, 5_000];
    let rust = rust_digests(rounds[0], rounds[1]);
    let trapping = [PORTABLE, &["-fsanitize=undefined", "-fsanitize-trap=all"]].concat();
    for flags in [&["-O2", "-ffast-math"], &trapping[..]] {
        assert_eq!(differences(Compiler::Clangxx, flags, rounds, &rust), [""; 0]);
    }
}

#[test]
fn a_planted_difference_is_named() {
    let found =
        differences(Compiler::Gxx, &["-Dss_fixed_asin=ss_fixed_atan"], [9, 9], &rust_digests(9, 9));
    assert_eq!(found, ["a.asin()"]);
}

#[test]
fn the_cpp_interface_works() {
    for compiler in Compiler::installed_cpp() {
        let program = Program::new(compiler, "tests/cpp/maths/api.cpp");
        program.build().run(&[]);
        program.flags(MSVC).assert_compiles();
    }
}

#[test]
fn the_c_interface_works() {
    for compiler in Compiler::installed_c() {
        let program = Program::new(compiler, "tests/c/maths.c").build();
        program.run(&[]);
        if compiler == Compiler::Gcc {
            program.run_under_valgrind(&[]);
        }
    }
}

#[test]
fn no_locale_changes_text() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/maths/api.cpp").build();
    // In these single-byte encodings, <cctype> would fold I, Ä and ä differently.
    for (locale, encoding) in [("de_DE", "ISO-8859-1"), ("tr_TR", "ISO-8859-9")] {
        let mut define = Command::new("localedef");
        define.args(["-i", locale, "-f", encoding]).arg(program.folder().join(locale));
        if require_or_skip(locale, define.output().is_ok_and(|output| output.status.success())) {
            run_to_success(program.command().env("LOCPATH", program.folder()).arg(locale));
        }
    }
}

#[test]
fn literals_equal_parsed_text() {
    let mut random = Random::new(1, 1);
    let mut source = String::from("#include <samestep/literal.hpp>\n");
    for _ in 0..150 {
        let whole = random.next_u32() >> random.range(2, 31);
        // Exactly between two values, then just above that.
        let tie =
            format!("{whole}.{:033}", (u128::from(random.next_u32()) * 2 + 1) * 5_u128.pow(33));
        let scientific = format!("{}e{}", random.below(1000), random.range(-14, 6));
        for text in
            [format!("{tie}001"), tie, scientific, format!("{whole}.{}", random.below(1000))]
        {
            let raw = text.parse::<Fixed>().unwrap().raw();
            writeln!(source, "static_assert(({text}_fx).raw() == {raw});").unwrap();
        }
    }
    Program::from_text(Compiler::Gxx, &source).assert_compiles();
}

#[test]
fn floats_and_bad_literals_do_not_compile() {
    let source = "#include <samestep/literal.hpp>
        ss::Fixed scaled = 2_fx * 0.5;
        ss::Fixed too_big = 2147483647.9999999999_fx;
        ss::Fixed hexadecimal = 0x10_fx;
        double implicit = 1_fx;";
    let message = Program::from_text(Compiler::Gxx, source).compile_error();
    for cause in
        ["use of deleted function", "must be below 2147483648", "must be decimal", "to 'double'"]
    {
        assert!(message.contains(cause), "no \"{cause}\" in:\n{message}");
    }
}
