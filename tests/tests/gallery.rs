//! `check` catches each deliberately broken C++ game, and passes the sound one.

use std::process::{Child, Stdio};

use samestep_tests::{Compiler, Executable, Profile, Program, build_archive};

/// A mistake, a check that must catch it, and what the report must say.
const GALLERY: [(&str, &str, &[&str]); 12] = [
    (
        "static-counter",
        "twice",
        &["tick 5, system bad.number", "entity 0v1 herd.tag.number: first run 1, this run 13"],
    ),
    ("static-counter-with-reset", "rollback", &["tick 1, system bad.number"]),
    ("captured-variable", "restore", &["tick 2, system bad.streak"]),
    (
        "data-race",
        "splits",
        &["tick 1, system bad.queue", "entity 0v1 herd.tag.number: first run 0,"],
    ),
    ("kept-pointer", "restore", &["tick 4, system bad.pamper"]),
    (
        "undeclared-write",
        "writes",
        &[
            "tick 6, system bad.brand: it wrote what",
            "entity 0v1 herd.tag.number: before 0, after 99",
        ],
    ),
    ("address-order", "twice", &["tick 1, system bad.rank"]),
    ("wall-clock", "twice", &["tick 9, system bad.stamp", "herd.tag.number: first run "]),
    (
        "extra-draw",
        "twice",
        &["tick 2, system bad.greet", "draws from sim.random: first run 1, this run 0"],
    ),
    ("process-constant", "process", &["tick 1, system bad.salt", "herd.tag.number: first run "]),
    ("stale-cache", "restore", &[", system bad.appraise"]),
    ("drawing-writes", "frames", &["tick 8, outside any system", "first run 0, this run 5"]),
];

const CHECK: &str = "check tests/cpp/gallery/gallery.toml";

fn start(program: &Executable, mistake: &str, arguments: &str) -> Child {
    let mut command = program.command();
    command.env("MISTAKE", mistake).args(arguments.split_whitespace()).stdout(Stdio::piped());
    command.spawn().unwrap()
}

#[track_caller]
fn report(child: Child, status: i32) -> String {
    let finished = child.wait_with_output().unwrap();
    let report = String::from_utf8(finished.stdout).unwrap();
    assert_eq!(finished.status.code(), Some(status), "{report}");
    report
}

#[test]
fn check_names_the_guilty_system() {
    let archive = build_archive("samestep-tools-bridge", "samestep_tools", Profile::Dev);
    let program =
        Program::new(Compiler::Gxx, "tests/cpp/gallery/main.cpp").archive(archive).build();
    // All at once, since each waits for the clock, and a busy machine must change nothing.
    let sound = start(&program, "none", &format!("{CHECK} --seeds 2"));
    let unkept = start(&program, "wall-clock", &format!("{CHECK} --only twice --memory 0"));
    let broken = GALLERY.map(|(mistake, ..)| start(&program, mistake, CHECK));
    program.run(&[]);

    let passed = report(sound, 0);
    assert!(
        passed.ends_with("and changed nothing: herd.tally\nok: 26 checks of 16 ticks\n"),
        "{passed}"
    );
    assert!(report(unkept, 1).contains("herd.tag.number: another run "));
    let mut reproductions = Vec::new();
    for ((mistake, check, expected), child) in GALLERY.into_iter().zip(broken) {
        let report = report(child, 1);
        let line = report.lines().find(|line| line.contains(&format!("  {check} "))).unwrap();
        assert!(line.contains(expected[0]), "{mistake}:\n{report}");
        assert!(expected.iter().all(|text| report.contains(text)), "{mistake}:\n{report}");
        let mut failed = report.lines().filter(|line| line.contains("FAILED: tick"));
        assert!(
            failed.all(|line| !line.contains(" herd.")),
            "{mistake} is blamed on others:\n{report}"
        );

        let is_from_outside = ["drawing-writes", "kept-pointer"].contains(&mistake);
        assert_eq!(report.contains("outside any system"), is_from_outside, "{mistake}:\n{report}");

        let command = report.lines().find_map(|line| line.strip_prefix("  reproduce: ")).unwrap();
        reproductions.push(start(&program, mistake, &command[command.find(CHECK).unwrap()..]));
    }
    reproductions.into_iter().for_each(|child| _ = report(child, 1));
}
