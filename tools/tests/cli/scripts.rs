//! Scripts on the command line.

use std::fs;
use std::process::Command;

use samestep_javascript::has_engine;
use samestep_tests::{repository, require_or_skip, run_to_success, tool_is_installed};
use serde_json::json;

use crate::Folder;

impl Folder {
    /// With an example's files. `None` if this build cannot compile JavaScript.
    fn with_example(name: &str) -> Option<Self> {
        let folder = require_or_skip("Clang for WebAssembly", has_engine()).then(Self::new)?;
        for file in fs::read_dir(repository().join("examples").join(name)).unwrap().flatten() {
            folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        Some(folder)
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.bytes(path)).unwrap();
        assert!(text.contains(old), "{text}");
        self.write(path, text.replace(old, new));
    }

    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let finished = self.samestep(arguments);
        assert_eq!(finished.status, 0, "{finished:?}");
        finished.output
    }
}

#[test]
fn the_mission_meets_its_expectations_and_is_restored_on_every_tick() {
    let Some(folder) = Folder::with_example("mission") else { return };
    assert_eq!(folder.json("test mission.toml", 0)["passed"], 4);
    let result = folder.json("run mission.toml", 0);
    assert_eq!(result["log"][0], json!({ "tick": 0, "text": "stage march begins" }));
    assert_eq!(result["storage"]["mission.wavesBeaten"], 2);
    let callbacks = result["callbacks"].as_array().unwrap();
    let wait = callbacks.iter().find(|it| it["place"] == "waves.ts:9").unwrap();
    assert!(wait["calls"] == 2 && wait["instructions"].as_u64() > Some(1000), "{wait}");
    // Each restore starts the match anew, so only CI does them all.
    let is_whole = std::env::var_os("SAMESTEP_WHOLE_DUEL").is_some();
    let flags = if is_whole { "" } else { "--only restore,rollback --restore-every 19" };
    assert_eq!(folder.json(&format!("check mission.toml {flags}"), 0)["ok"], true);
}

#[test]
fn a_built_module_plays_as_its_source_does_and_replaces_only_its_like() {
    let Some(folder) = Folder::with_example("mission") else { return };
    let hash = || folder.json("run mission.toml --ticks 9", 0)["hash"].clone();
    let from_source = hash();
    (0..2).for_each(|_| drop(folder.output("script build mission.ts")));
    folder.edit("mission.toml", "[\"mission.ts\"]", "[\"mission.wasm\"]");
    assert_eq!(hash(), from_source);
    folder.write("other.wasm", b"\0asm\x01\0\0\0");
    for (arguments, cause) in [
        ("build mission.ts -o waves.ts", "it is an input"),
        ("build mission.ts -o other.wasm", "writing would destroy it"),
        ("types -o waves.ts", "writing would destroy it"),
        ("build mission.toml", "expected a .js"),
        ("build absent.js", "cannot read it"),
    ] {
        let refusal = folder.refusal(&format!("script {arguments}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn mistakes_point_into_the_authors_file() {
    let Some(folder) = Folder::with_example("mission") else { return };
    folder.write("a.toml", "ticks = 5\nscripts = ['levels/a.js']\n[[expect]]\nthat = 'true'");
    folder.write("levels/a.js", "import './b.js';");
    for (text, commands) in [
        ("\nlet let = 1;", &["run a.toml", "script build levels/a.js"][..]),
        ("\nimport { nope } from './a.js';", &["run a.toml", "script build levels/a.js"]),
        ("\nss.onEnter('nowhere', () => {});", &["run a.toml"]),
    ] {
        folder.write("levels/b.js", text);
        for refusal in commands.iter().map(|command| folder.refusal(command)) {
            assert!(
                refusal.starts_with("error: levels/b.js:2:") && refusal.contains(text.trim()),
                "{refusal}"
            );
        }
    }
    folder.write("levels/b.js", "\nss.at(2, () => { console.log('\\x1b[2J'); null.x; });");
    let (tested, run) = (folder.samestep("test a.toml"), folder.output("run a.toml"));
    assert!(tested.status == 1 && tested.output.contains("fault on tick 2: b.js:2:"), "{tested:?}");
    assert!(run.contains("disabled on tick 4") && !run.contains('\x1b'), "{run}");
    fs::remove_file(folder.0.path().join("levels/a.js")).unwrap();
    assert!(folder.refusal("run a.toml").starts_with("error: a.toml:2:"));
}

#[test]
fn storage_is_shown_by_key_and_goes_to_an_edited_script() {
    let Some(folder) = Folder::with_example("mission") else { return };
    folder.output("run mission.toml --ticks 5 --save early");
    folder.output("run mission.toml --ticks 100 --save late");
    assert!(folder.output("inspect late").contains("storage mission.stagesDone = 1"));
    let all = folder.output("inspect late --all");
    assert!(all.contains("world sim.scripts.storage.mission.stagesDone: 1") && all.len() < 200_000);
    let diff = folder.samestep("diff early late --limit 9999").output;
    assert!(diff.contains("sim.scripts.storage.mission.stagesDone: early 0, late 1"), "{diff}");
    assert_eq!(diff.matches("sim.scripts.memory").count(), 1, "{diff}");

    folder.edit("mission.ts", "begins`", "opens`");
    let kept = folder.samestep("run mission.toml --load late");
    assert!(
        kept.errors.contains("set-up scripts") && kept.output.contains("escort begins"),
        "{kept:?}"
    );
    let edited = folder.samestep("run mission.toml --load late --migrate --ticks 700").output;
    assert!(edited.contains("tick 101, log: stage defend opens"), "{edited}");
    assert!(edited.contains("victory for Player 1") && !edited.contains("stage march"), "{edited}");
}

#[test]
fn the_starter_passes_its_tests_and_it_and_the_mission_fit_the_games_types() {
    let Some(folder) = Folder::with_example("mission") else { return };
    folder.output("new script first");
    assert_eq!(folder.json("test first", 0)["passed"], 2);
    folder.output("run first/scenario.toml --ticks 20 --save early");
    folder.edit("first/mission.ts", "Ambush!", "Look out!");
    let edited = folder.output("run first/scenario.toml --load early --migrate");
    assert!(edited.contains("Look out!") && edited.contains("victory for Player 1"), "{edited}");
    fs::rename(folder.0.path().join("first"), folder.0.path().join(".first")).unwrap();
    folder.output("script types mission.toml -o ss.d.ts");
    folder.write("wrong.ts", "ss.spawn(1, 'rider', 1, 'home');\nss.get(1, 'rts.health')?.pints;");
    if !tool_is_installed("npx") {
        return;
    }
    let errors = |project: &str| {
        let mut tsc = Command::new("npx");
        tsc.args(["--yes", "--package", "typescript@5.9.3", "tsc", "--project", project]);
        let output = tsc.current_dir(&folder.0).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(!errors(".first").contains("error"), "{}", errors(".first"));
    let found = errors(".");
    let places: Vec<_> =
        found.lines().filter(|line| line.contains("error")).map(|it| &it[..10]).collect();
    assert_eq!(places, ["wrong.ts(1", "wrong.ts(2"], "{found}");
}

#[test]
fn the_mod_in_c_meets_its_expectations() {
    let Some(folder) = Folder::with_example("mod") else { return };
    let source = String::from_utf8(folder.bytes("bounty.c")).unwrap();
    let documented = source.lines().find_map(|line| line.split_once("clang --")).unwrap().1;
    let clang = samestep_javascript::CLANG.unwrap_or("clang");
    let flags = format!("--{documented} -Wall -Wextra -Werror");
    run_to_success(Command::new(clang).current_dir(&folder.0).args(flags.split_whitespace()));
    assert_eq!(folder.json("test bounty.toml", 0)["passed"], 1);
    assert_eq!(folder.json("check bounty.toml --ticks 80 --only restore,rollback", 0)["ok"], true);
}

#[test]
fn an_included_files_scripts_run_before_the_scenarios_own() {
    let Some(folder) = Folder::with_example("mod") else { return };
    folder.write("a.toml", "include = 'levels/b.toml'\nticks = 0\nscripts = ['a.js']");
    folder.write("levels/b.toml", "scripts = ['b.js']");
    folder.write("a.js", "console.log('a')");
    folder.write("levels/b.js", "console.log('b')");
    let log = json!([{ "tick": 0, "text": "b" }, { "tick": 0, "text": "a" }]);
    assert_eq!(folder.json("run a.toml", 0)["log"], log);
}
