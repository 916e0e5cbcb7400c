//! `samestep check` on a sound game. The broken ones are in the gallery of C++ games.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use samestep_core::{Builder, Cache, Definition, IssuedCommand, Player, record};
use samestep_tools::{Finding, run_checks};
use serde_json::{Value, json};

use crate::Folder;

const SMALL: &str = "map = 'three-fords.map'\nplayers = 2\nticks = 12\n\
    [units.scout]\nradius = 0.4\nspeed = 4\n\
    [[spawn]]\nplayer = 1\nunit = 'scout'\ncount = 40\nat = [20, 20]\n\
    [[order]]\ntick = 2\nplayer = 1\nmove = [40, 30]\n";

fn checks(report: &Value) -> Vec<String> {
    let name = |check: &Value| format!("{} {}", check["name"].as_str().unwrap(), check["seed"]);
    report["checks"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn the_modules_pass_every_check_and_the_report_says_what_never_ran() {
    let folder = Folder::new();
    folder.write("levels/a&b.toml", SMALL);
    let report = folder.json("check levels/a&b.toml --junit out.xml", 0);
    assert_eq!((&report["ok"], &report["diverged_at"]), (&json!(true), &Value::Null));
    let names = "writes twice interleaved splits threads-2 threads-3 threads-8 restore rollback \
                 reset replay frames process sync prediction";
    assert_eq!(
        checks(&report),
        names.split(' ').map(|name| format!("{name} 0")).collect::<Vec<_>>()
    );
    assert_eq!(report["commands_never_run"], json!([]));
    assert!(report["messages_never_run"].as_array().unwrap().contains(&json!("rts.damage")));

    let xml = read_to_string(folder.0.path().join("out.xml")).unwrap();
    let totals = r#"name="levels/a&#38;b.toml" tests="15" failures="0" errors="0" skipped="0""#;
    assert!(xml.contains(totals), "{xml}");
}

#[test]
fn a_command_that_only_a_system_applies_counts_as_run() {
    record! {
        struct Given = "test.given" { coins: i64 }
        struct Withheld = "test.withheld" { coins: i64 }
    }
    fn define(game: &mut Builder) {
        game.on_command::<Given>(|_, _| {});
        game.on_command::<Withheld>(|_, _| {});
        game.system("test.give", |tick| {
            let mut command = IssuedCommand::new(&Given { coins: 1 }, &[]);
            command.player = Player(1);
            tick.apply_command(&command).unwrap();
        });
    }
    let folder = Folder::new();
    folder.write("empty.toml", "players = 1\nticks = 3\n");
    let scenario = folder.0.path().join("empty.toml");
    let report = run_checks([scenario.to_str().unwrap(), "--only", "writes"], &define).unwrap();
    assert_eq!(report.commands_never_run, ["test.withheld"]);
}

#[test]
fn shards_share_out_every_check_of_every_seed_once() {
    let folder = Folder::new();
    folder.write("levels/s.toml", SMALL);
    let command = "check levels/s.toml --ticks 2 --seed 5 --seeds 3 --only splits,reset,frames";
    let shard = |part| checks(&folder.json(&format!("{command} --shard {part}/4"), 0));
    let shared: Vec<_> = (1..=4).flat_map(shard).collect();
    assert_eq!(shared, checks(&folder.json(command, 0)));
    assert_eq!(shared.iter().collect::<BTreeSet<_>>().len(), 9);
    assert!(folder.refusal(&format!("{command} --shard 0/4")).contains("I from 1 to N"));
}

#[test]
fn a_pass_that_the_flags_emptied_says_so() {
    let folder = Folder::new();
    folder.write("levels/s.toml", SMALL);
    let check = |flags| folder.samestep(&format!("check levels/s.toml --only rollback {flags}"));
    assert_eq!(
        check("--shard 2/2").output,
        "shard 2/2 has no checks: there are only 1 in all\nnothing was checked\n"
    );
    assert!(check("--restore-every 12").output.contains("only tick 0 was restored"));
    assert!(!check("--restore-every 11").output.contains("only tick 0"));
}

record! { struct Grain = "heap.grain" { weight: u32 } }

/// What `twice` finds in a world that is large enough to be compared only at the ends of ticks.
/// On tick 3 one system adds what `leak` makes of the number of earlier runs.
fn finding_in_a_large_world(leak: fn(u32) -> u32) -> Option<Finding> {
    let runs = Arc::new(AtomicU32::new(0));
    let define = |game: &mut Builder| {
        game.start_system("heap.pour", |tick| {
            for _ in 0..6_000 {
                let grain = tick.spawn(Player(1));
                tick.add(grain, Grain { weight: 1 });
            }
        });
        let runs = runs.clone();
        game.system("heap.leak", move |tick| {
            if tick.tick() == 3 {
                let (first, _) = tick.iter::<&Grain>().next().unwrap();
                tick.get_mut::<Grain>(first).unwrap().weight += leak(runs.fetch_add(1, Relaxed));
            }
        });
        game.parallel_system::<&mut Grain>("heap.swell", |_, grain| grain.weight *= 2);
    };
    let folder = Folder::new();
    folder.write("heap.toml", "players = 1\nticks = 5\n");
    let scenario = folder.0.path().join("heap.toml");
    let report = run_checks([scenario.to_str().unwrap(), "--only", "twice"], &define).unwrap();
    report.checks[0].finding.clone()
}

#[test]
fn a_fault_in_a_large_world_is_traced_to_its_system() {
    assert!(finding_in_a_large_world(|_| 7).is_none());
    let found = finding_in_a_large_world(|earlier| earlier).unwrap();
    assert_eq!((found.tick, found.system.as_deref(), found.total), (3, Some("heap.leak"), 1));
}

#[test]
fn a_fault_in_a_large_world_that_does_not_recur_still_fails() {
    let found = finding_in_a_large_world(|earlier| u32::from(earlier == 1)).unwrap();
    assert_eq!((found.tick, found.stage, found.total), (3, "unknown", 1));
}

struct Tally(u32);

impl Cache for Tally {
    const ID: &'static str = "heap.tally";

    fn new(_: &Definition) -> Self {
        Self(0)
    }
}

#[test]
fn a_system_that_fills_a_cache_is_not_called_idle() {
    let define = |game: &mut Builder| {
        game.cache::<Tally>();
        game.system("heap.fill", |tick| tick.cache_mut::<Tally>().0 = tick.tick());
        game.system("heap.look", |tick| _ = tick.cache::<Tally>().0);
    };
    let folder = Folder::new();
    folder.write("heap.toml", "ticks = 2");
    let scenario = folder.0.path().join("heap.toml");
    let report = run_checks([scenario.to_str().unwrap(), "--only", "twice"], &define).unwrap();
    let lists = "at most a cache: heap.fill\nsystems that ran and changed nothing: heap.look\n";
    assert!(report.to_string().contains(lists), "{report}");
}

#[test]
fn the_junit_file_is_an_error_for_as_long_as_game_code_could_crash() {
    let folder = Folder::new();
    folder.write("heap.toml", "ticks = 1\nexpect = [{ that = 'true' }]");
    let [scenario, file] = ["heap.toml", "out.xml"].map(|name| folder.0.path().join(name));
    let seen = Arc::new(Mutex::new(Vec::new()));
    let define = |game: &mut Builder| {
        let (seen, file) = (seen.clone(), file.clone());
        game.system("heap.peek", move |_| {
            seen.lock().unwrap().push(read_to_string(&file).unwrap())
        });
    };
    let [scenario, xml] = [&scenario, &file].map(|path| path.to_str().unwrap());
    for command in [&["check", "--only", "twice"][..], &["test"]] {
        let words = [&["heap"], command, &[scenario, "--junit", xml]].concat();
        assert_eq!(samestep_tools::main(words, &define), 0);
        assert!(read_to_string(&file).unwrap().contains(r#"errors="0""#));
    }
    let (seen, cases) = (seen.lock().unwrap(), ["first run, seed 0", "twice, seed 0", "and plays"]);
    assert!(seen.iter().all(|xml| xml.contains(r#"errors="1""#)), "{seen:?}");
    assert!(cases.iter().all(|case| seen.iter().any(|xml| xml.contains(case))), "{seen:?}");
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_any_work() {
    let folder = Folder::new();
    for command in
        ["check levels/a.toml --junit", "test levels --junit", "run levels/a.toml --save"]
    {
        assert!(folder.refusal(&format!("{command} levels/a.toml")).contains("it is an input"));
        assert!(folder.refusal(&format!("{command} no/a")).contains("its folder does not exist"));
    }
}
