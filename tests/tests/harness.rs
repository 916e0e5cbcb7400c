//! The harness notices each fault that it is there to notice.

use samestep_tests::{Compiler, Program, tool_is_installed};

#[test]
#[should_panic(expected = "main.c:2: expected 1 + 1 == 3")]
fn a_failed_expectation_names_its_line() {
    let source = "#include <expect.h>\nint main(void) { EXPECT(1 + 1 == 3); }\n";
    Program::from_text(Compiler::Gcc, source).build().run(&[]);
}

#[test]
fn a_warning_is_an_error() {
    let source = "int narrow(long wide) { return wide; }";
    assert!(Program::from_text(Compiler::Gxx, source).compile_error().contains("conversion"));
}

#[test]
#[should_panic(expected = "should not compile")]
fn good_source_is_no_compile_error() {
    Program::from_text(Compiler::Gxx, "int main() {}").compile_error();
}

#[test]
fn valgrind_finds_a_leak() {
    if !tool_is_installed("valgrind") {
        return;
    }
    let source =
        "#include <stdlib.h>\nint main(void) { void* p = malloc(64); p = 0; return !!p; }\n";
    let leaky = Program::from_text(Compiler::Gcc, source).build();
    leaky.run(&[]);
    assert!(std::panic::catch_unwind(|| leaky.run_under_valgrind(&[])).is_err());
}
