//! `check` catches each deliberately broken C++ game, and passes the sound one.

use std::process::{Child, Stdio};

use samestep_tests::{Compiler, Executable, Program, tools_archive};

/// A mistake, a check that must catch it, and what the report must say.
const GALLERY: [(&str, &str, &[&str]); 19] = [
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
    (
        "write-through-const",
        "writes",
        &["tick 8, system bad.forge: it wrote what", "before 0, after 7"],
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
    ("left-over", "twice", &["tick 2, system bad.recall"]),
    ("thread-local-value", "threads-2", &["tick 3, system bad.reward", "FAILED: 3 of 15 checks"]),
    (
        "static-in-sender",
        "twice",
        &[
            "tick 5, system bad.call: it sent different messages: flock.bleat",
            "first run 1, this run 2",
        ],
    ),
    (
        "static-in-handler",
        "twice",
        &["tick 5, message flock.bleat: its handler", "from flock.call", "first run 1, this run 2"],
    ),
    (
        "failing-handler",
        "writes",
        &["tick 5, message flock.bleat: it failed: deaf (handling a message from `flock.call`)"],
    ),
    (
        "static-in-event",
        "twice",
        &["tick 1, system bad.startle: the events differ", "in event flock.startled\n"],
    ),
];

const CHECK: &str = "check tests/cpp/gallery/gallery.toml";

fn start(program: &Executable, mistake: &str, arguments: &str) -> Child {
    let mut command = program.command();
    command.env("MISTAKE", mistake).args(arguments.split_whitespace()).stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn report(child: Child, status: i32) -> String {
    let finished = child.wait_with_output().unwrap();
    let report = String::from_utf8(finished.stdout).unwrap();
    assert_eq!(finished.status.code(), Some(status), "{report}");
    report
}

fn reproduce(program: &Executable, mistake: &str, report: &str) -> Child {
    let command = report.lines().find_map(|line| line.strip_prefix("  reproduce: ")).unwrap();
    start(program, mistake, &command[command.find(CHECK).unwrap()..])
}

/// One test, so that the program is built once.
#[test]
fn the_gallery() {
    let archive = tools_archive();
    let program =
        Program::new(Compiler::Gxx, "tests/cpp/gallery/main.cpp").archive(archive).build();
    check_names_the_guilty_system(&program);
    a_reproduction_keeps_the_earlier_seeds(&program);
    a_crash_leaves_the_checks_that_ended_and_the_one_that_began(&program);
    a_handler_that_never_ran_is_listed(&program);
    clients_name_the_tick_and_the_field(&program);
}

fn check_names_the_guilty_system(program: &Executable) {
    // All at once, since each waits for the clock, and a busy machine must change nothing.
    let sound = start(program, "none", &format!("{CHECK} --seeds 2"));
    let unkept = start(program, "wall-clock", &format!("{CHECK} --only twice --memory 0"));
    let broken = GALLERY.map(|(mistake, ..)| start(program, mistake, CHECK));
    program.run(&[]);

    let passed = report(sound, 0);
    assert!(
        passed.ends_with("and changed nothing: herd.tally\nok: 30 checks of 16 ticks\n"),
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

        reproductions.push(reproduce(program, mistake, &report));
    }
    reproductions.into_iter().for_each(|child| _ = report(child, 1));
}

fn a_reproduction_keeps_the_earlier_seeds(program: &Executable) {
    let found =
        report(start(program, "first-seed-kept", &format!("{CHECK} --seeds 3 --only reset")), 1);
    assert!(found.starts_with("seed 3  reset        ok\nseed 4  reset        FAILED"), "{found}");
    let again = report(reproduce(program, "first-seed-kept", &found), 1);
    assert!(again.contains("seed 4  reset        FAILED") && !again.contains("seed 5"), "{again}");
}

fn a_crash_leaves_the_checks_that_ended_and_the_one_that_began(program: &Executable) {
    let crashed = start(program, "crash-in-second-match", CHECK).wait_with_output().unwrap();
    assert_eq!(crashed.status.code(), Some(70));
    assert_eq!(String::from_utf8_lossy(&crashed.stdout), "seed 3  writes       ok\n");
    assert!(crashed.stderr.ends_with(b"seed 3  twice        started\n"), "{crashed:?}");
}

fn a_handler_that_never_ran_is_listed(program: &Executable) {
    let run = |ticks, status| {
        report(
            start(program, "static-in-handler", &format!("{CHECK} --only reset --ticks {ticks}")),
            status,
        )
    };
    assert!(run(4, 0).contains("message handlers that never ran: flock.bleat\n"));
    assert!(!run(5, 1).contains("message handlers"));
}

fn clients_name_the_tick_and_the_field(program: &Executable) {
    let check = |mistake, only| start(program, mistake, &format!("{CHECK} --only {only}"));
    let found = report(check("static-counter", "sync"), 1);
    assert!(found.contains("sync: tick 5, between clients: the states differ\n"), "{found}");
    assert!(found.contains("entity 0v1 herd.tag.number: one client "), "{found}");
    report(reproduce(program, "static-counter", &found), 1);
}
