use crate::Folder;

/// A line that ends in `//! RULE` must break that rule alone, and any other none.
const CPP: &str = r#"#include <unordered_map>
#define HALF(x) \
    ((x) * 0.5) //! float-literal
#define OURS 0.5_fx
using Real = double; //! float-type
using Index = std::size_t;
int counter = 0; //! mutable-static
static std::function<void(int)> hook; //! mutable-static
static ss::Random shared(1, 2); //! mutable-static
Pair::Pair() : a{1}, b{2} {}
UCLASS(meta = (A = "float"))
class GAME_API AUnit : public AActor {
    GENERATED_BODY()
    UPROPERTY(meta = (UIMax = 1.5)) long a; //! platform-width
    Index b; //! platform-width
    long long c;
    std::size_t size() const;
    static constexpr int limit = 0xE;
    static int make();
    UPROPERTY() FVector at; //! engine-float
    FIntVector cell;
    AActor* target; //! object-pointer
    AIState* state;
};
void f(ss::Tick& tick, ss::Random& dice) {
    // float, rand()
    g("double 0.5", 0.5_fx, ss::sqrt(x), ss::Fixed::pi(), x.sin(), x.time());
    g(std::sqrt(x)); //! platform-maths
    g(time(nullptr)); //! clock
    g(rand()); //! random
    g(rand(), rand()); //! draw-order random
    std::unordered_map<int, int> m; //! unordered
    std::map<int, int> n;
    std::sort(a, b); //! unstable-sort
    std::stable_sort(a, b);
    static int calls = 0; //! mutable-static
    for (std::size_t i = 0; i < 3; ++i) g(i);
    g(tick.random().range(1, 2), dice.below(3)); //! draw-order
    x = dice.below(2) - dice.below(2); //! draw-order
    x = dice.chance(p) && dice.chance(p);
    x = V{dice.below(2), dice.below(dice.below(2))};
    if (dice.chance(p)) g(dice.below(2), unit.range(), unit.range());
    float shown; // samestep-allow
}
"#;

const RUST: &str = r#"use std::collections::HashMap; //! unordered
static mut A: u32 = 0; //! mutable-static
static B: AtomicU32 = make(); //! mutable-static
static C: &'static str = "f32 0.5";
struct S { a: usize } //! platform-width
macro_rules! half { () => { 0.5 }; } //! float-literal
fn f(i: usize) {
    g(fx!(0.5), fx!(-0.5), 1usize, t.0.1, x.sqrt(), rng.below(2), rng.below(2));
    g(x as f32); //! float-type
    g(Instant::now()); //! clock
    g(rand::random()); //! random
    v.sort_unstable_by_key(key); //! unstable-sort
}
"#;

#[track_caller]
fn assert_finds_what_is_marked(name: &str, source: &str, bytes: impl AsRef<[u8]>) {
    let folder = Folder::new();
    folder.write(name, bytes);
    let report = folder.json("lint .", 1);
    let findings = report["findings"].as_array().unwrap().iter();
    let mut found: Vec<_> =
        findings.map(|f| (f["line"].as_u64().unwrap(), f["rule"].as_str().unwrap())).collect();
    found.sort();
    let marked = source.lines().zip(1..).flat_map(|(text, line)| {
        let rules = text.split_once("//! ").map_or("", |(_, rules)| rules);
        rules.split_whitespace().map(move |rule| (line, rule))
    });
    assert_eq!(found, marked.collect::<Vec<_>>());
}

#[test]
fn planted_faults_are_found_and_near_misses_pass_in_every_encoding() {
    for (name, source) in [("a.cpp", CPP), ("a.rs", RUST)] {
        assert_finds_what_is_marked(name, source, source);
        assert_finds_what_is_marked(name, source, source.replace('\n', "\r"));
        let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        assert_finds_what_is_marked(name, source, &windows);
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_finds_what_is_marked(name, source, wide);
    }
}

#[test]
fn deep_nesting_and_long_files_are_read_to_the_end() {
    let (open, close, lines) = ("(".repeat(50_000), ")".repeat(50_000), "g();\n".repeat(20_000));
    let source = format!("void f() {{ {lines} x = {open}0.5{close}; }} //! float-literal");
    assert_finds_what_is_marked("a.cpp", &source, &source);
}

#[test]
fn findings_are_sorted_lines_and_bad_input_is_refused() {
    let folder = Folder::new();
    folder.write("b.c", "const float b;");
    folder.write("a.c", "\n const double a;");
    let output = folder.samestep("lint .").output.replace('\\', "/");
    assert_eq!(output, "./a.c:2:8 float-type use Fixed\n./b.c:1:7 float-type use Fixed\n");
    assert!(folder.refusal("lint absent.cpp").contains("absent.cpp"));
    assert!(folder.refusal("lint levels").contains("no C, C++ or Rust source"));
    folder.write("huge.c", vec![b' '; 17 << 20]);
    assert!(folder.refusal("lint huge.c").contains("larger than 16 MiB"));
}

#[test]
fn the_examples_pass() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    // Two games' windows only draw, with floats and a clock. Their rules have tests of their own.
    let paths = std::fs::read_dir(examples).unwrap().map(|entry| entry.unwrap().path());
    // A script's globals are saved with the match.
    let others = ["football", "frontier", "mission", "mod", "scenarios"];
    let paths = paths.filter(|path| others.iter().all(|name| !path.ends_with(name)));
    let finished = Folder::new().command("lint").args(paths).output().unwrap();
    assert!(finished.status.success(), "{}", String::from_utf8_lossy(&finished.stdout));
}

#[cfg(unix)]
#[test]
fn lint_and_test_enter_each_linked_folder_once() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    elsewhere.write("bad.cpp", "double speed;");
    elsewhere.write("bad.toml", "ticks = 1\nexpect = [{ that = 'false' }]");
    let (here, there) = (folder.0.path(), elsewhere.0.path());
    let links = [
        (there, "one"),
        (there, "two"),
        (here, "one/back"),
        ("gone".as_ref(), "dangling"),
        ("own".as_ref(), "own"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, here.join(link)).unwrap();
    }
    assert_eq!(folder.json("test .", 1)["failed"], 1);
    let finished = folder.samestep("lint .");
    assert_eq!(
        (finished.status, finished.output.matches("float-type").count()),
        (1, 1),
        "{finished:?}"
    );
}
