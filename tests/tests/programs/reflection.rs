//! Types at run time, and the modules' generated records, from C and C++.

use std::fs;

use samestep_tests::{Compiler, Program, repository};

#[test]
fn a_c_program_gives_an_order_and_reads_health_by_the_generated_structs() {
    for compiler in Compiler::installed_c() {
        Program::new(compiler, "tests/c/orders.c").flag("-pedantic").build().run(&[]);
    }
}

#[test]
fn the_library_accepts_every_generated_c_record_as_its_own() {
    let header = fs::read_to_string(repository().join("include/samestep/rts.h")).unwrap();
    let names =
        header.lines().filter_map(|line| line.strip_prefix("static inline const ss_type* "));
    let calls: Vec<_> = names.map(|name| name.replace("(void) {", "()")).collect();
    assert!(calls.len() > 30);
    // One ID means one type, so a second role is accepted only for an exact copy.
    let source = format!(
        "#include <expect.h>
        #include <samestep/rts.h>
        int main(void) {{
            const ss_type* all[] = {{{}}};
            ss_builder* game = NULL;
            EXPECT(!ss_builder_new(SS_ABI_VERSION, &game));
            EXPECT(!ss_builder_install_rts(game, SS_RTS_ALL) && !ss_builder_install_triggers(game));
            for (size_t nth = 0; nth < sizeof all / sizeof *all; ++nth) {{
                if (all[nth]->size == 0) continue;
                EXPECT(!ss_builder_declare(game, all[nth], SS_ROLE_PLAYER_SINGLETON, 0));
            }}
            ss_definition* definition = NULL;
            EXPECT(!ss_builder_freeze(game, &definition));
        }}",
        calls.join(", ")
    );
    Program::from_text(Compiler::Gcc, &source).build().run(&[]);
}

#[test]
fn a_c_program_prints_every_field_of_a_game_that_it_knows_nothing_of() {
    let program = Program::new(Compiler::Gcc, "tests/c/reflection/print.c");
    let program = program.file("tests/c/reflection/game.c").build();
    let output = program.run_under_valgrind(&[]).unwrap_or_else(|| program.run(&[]));
    for expected in [
        "0 rts.health\n  points = 30\n  maximum = 30\n",
        "0 rts.unit\n  unit_type = mule\n  group = 0\n",
        "0 sim.transform\n  position.x = 0.25\n",
        "1 farm.cargo\n  mood = sad\n  is_full = true\n  slots[0] = 7\n  slots[1] = -300\n  \
         carrier = 0v1\n1 farm.fragile\n",
    ] {
        assert!(output.contains(expected), "{expected} is not in {output}");
    }
}

#[test]
fn cpp_lists_reads_and_writes_types_by_name() {
    let program = Program::new(Compiler::Gxx, "tests/cpp/game/reflection.cpp").build();
    program.run_under_valgrind(&[]).unwrap_or_else(|| program.run(&[]));
}

#[test]
fn the_exported_geometry_equals_the_inline_geometry() {
    Program::new(Compiler::Gxx, "tests/cpp/maths/exports.cpp").build().run(&[]);
}
