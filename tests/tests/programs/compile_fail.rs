//! What would desync does not compile, and the compiler says why.

use samestep_tests::{Compiler, Program};

const PRELUDE: &str = r#"
#include <samestep.hpp>
struct Health { int points; };
SAMESTEP_COMPONENT(Health, "health", points);
struct Order { int points; };
SAMESTEP_COMMAND(Order, "order", points);
"#;

/// Each mistake, on one line, with words of which every compiler's message has at least one.
const MISTAKES: [(&str, &[&str]); 23] = [
    (r#"struct A { float heat; }; SAMESTEP_COMPONENT(A, "a", heat);"#, &["A::heat is a float"]),
    (r#"struct B { double heat[2]; }; SAMESTEP_COMPONENT(B, "b", heat);"#, &["B::heat is a float"]),
    (r#"struct C { int* to; }; SAMESTEP_COMPONENT(C, "c", to);"#, &["C::to is a pointer"]),
    (
        r#"struct D { char name[4]; }; SAMESTEP_COMPONENT(D, "d", name);"#,
        &["D::name is a plain char"],
    ),
    (r#"struct E { int bits : 3; }; SAMESTEP_COMPONENT(E, "e", bits);"#, &["bit-field"]),
    (r#"struct F { int a, b; }; SAMESTEP_COMPONENT(F, "f", a);"#, &["list every field of F"]),
    // The forgotten field hides where padding would be, so the sizes agree.
    (
        r#"struct G { bool a, b; int c; }; SAMESTEP_COMPONENT(G, "g", a, c);"#,
        &["decomposes into 3 elements"],
    ),
    (
        r#"enum Loose { x }; struct H { Loose a; }; SAMESTEP_COMPONENT(H, "h", a);"#,
        &["H::a cannot be state"],
    ),
    (
        "void i(ss::Simulation& sim) { sim.view().get<Health>({})->points = 1; }",
        &["read-only", "const-qualified"],
    ),
    (
        "void j(ss::Simulation& sim) { sim.view().each([](ss::Entity, Health&) {}); }",
        &["a view only reads"],
    ),
    ("void k(ss::Simulation& sim) { sim.view().random(); }", &["no member named 'random'"]),
    (
        r#"void l(ss::Builder& game) { game.parallel_system("l", [](ss::Step&, Health) {}); }"#,
        &["changes to a copy would be lost"],
    ),
    (
        r#"void m(ss::Builder& game) { game.system("m", [n = 0](ss::Tick&) mutable { ++n; }); }"#,
        &["game code cannot be `mutable`"],
    ),
    (
        r#"void serial(ss::Builder& game) { game.system("s", [](ss::Tick&, Health&) {}); }"#,
        &["a serial system takes only"],
    ),
    ("void held(ss::Simulation& sim) { sim.submit(1, ss::DefaultInput{}); }", &["with `hold`"]),
    ("void n(ss::Tick& tick) { tick.get<Order>({}); }", &["described for another use"]),
    (r#"void o(ss::Builder& game) { game.setting("o", 0.5); }"#, &["write 0.5_fx, not 0.5"]),
    ("void r(ss::Tick& tick) { tick.start_timer({}, Order{}, 2.5); }", &["start_timer"]),
    (
        r#"void s(ss::Builder& game) { game.system("s", [](auto&) {}); }"#,
        &["`auto` cannot be read"],
    ),
    (
        "void t(ss::Builder& game) { game.on_command([](ss::Tick&, const Order&) {}); }",
        &["a handler takes"],
    ),
    ("auto p = ss::Fixed::from_ratio(1.5, 2);", &["from_ratio"]),
    ("int q(ss::Random& random) { return random.range(0.5, 9); }", &["range"]),
    (
        "void watch(ss::Replay& replay, ss::Simulation& sim) { while (replay.step(sim)) {} }",
        &["test a Result<bool> with"],
    ),
];

#[test]
fn each_mistake_is_refused_with_its_own_message() {
    // One compilation serves them all, since no two draw the same words.
    let source = MISTAKES.iter().fold(PRELUDE.to_owned(), |source, (line, _)| source + line + "\n");
    for compiler in Compiler::installed_cpp() {
        Program::from_text(compiler, PRELUDE).assert_compiles();
        let no_limit = if compiler == Compiler::Gxx { "-fmax-errors=0" } else { "-ferror-limit=0" };
        let message = Program::from_text(compiler, &source).flag(no_limit).compile_error();
        let is_diagnostic = |line: &&str| line.contains(": error: ") || line.contains(": note: ");
        let diagnostics: Vec<_> = message.lines().filter(is_diagnostic).collect();
        for (mistake, words) in MISTAKES {
            let is_explained =
                diagnostics.iter().any(|line| words.iter().any(|words| line.contains(words)));
            assert!(is_explained, "{compiler:?} on {mistake}:\n{}", diagnostics.join("\n"));
        }
    }
}

#[test]
fn a_struct_has_at_most_32_fields() {
    let with_fields = |count: usize| {
        let names = (0..count).map(|n| format!("f{n}")).collect::<Vec<_>>().join(", ");
        let source = format!("{PRELUDE}struct A {{ int {names}; }}; SAMESTEP_STRUCT(A, {names});");
        Program::from_text(Compiler::Gxx, &source)
    };
    with_fields(32).assert_compiles();
    let message = with_fields(33).compile_error();
    assert!(message.contains("static assertion failed: A has over 32 fields"), "{message}");
}

#[test]
fn c_cannot_write_through_a_view() {
    let source = "#include <samestep.h>\n\
                  void cheat(ss_sim* sim, ss_entity entity) { ss_tick_destroy(sim, entity); }";
    let message = Program::from_text(Compiler::Gcc, source).compile_error();
    assert!(message.contains("expected 'struct ss_tick *'"), "{message}");
}
