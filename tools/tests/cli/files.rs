//! Snapshots and replays on the command line.

use std::fs;

use serde_json::json;

use crate::Folder;

impl Folder {
    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }
}

#[test]
fn a_saved_match_goes_on_as_if_unbroken() {
    let folder = Folder::new();
    let unbroken = folder.json("run levels/a.toml --ticks 30 --save whole", 0);
    folder.json("run levels/a.toml --ticks 12 --save half", 0);
    let resumed = folder.json("run levels/a.toml --ticks 30 --load half --save rest --record r", 0);
    assert_eq!(resumed["hash"], unbroken["hash"]);
    assert_eq!(folder.read("rest"), folder.read("whole"));
    assert_eq!(folder.json("replay verify r", 0)["ticks"], 18);
    assert!(folder.refusal("run levels/a.toml --ticks 3 --load half").contains("raise --ticks"));
}

#[test]
fn a_patched_game_refuses_a_save_until_asked_to_migrate() {
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 2 --save old", 0);
    let patched = "run levels/a.toml --ticks 4 --load old --set units.scout.speed=9";
    for (flag, status) in [("", 1), ("--migrate", 0)] {
        let finished = folder.samestep(&format!("{patched} {flag}"));
        assert_eq!(finished.status, status, "{finished:?}");
        assert!(finished.errors.contains("units.scout.speed: the snapshot"), "{finished:?}");
    }
    let refusal = folder.samestep(&format!("{patched} --json")).output;
    assert!(refusal.starts_with(r#"{"ok":false,"differences":[{"kind":"content""#), "{refusal}");
}

#[test]
fn a_replay_needs_no_other_file_and_survives_a_cut() {
    let folder = Folder::new();
    let flags = "--ticks 20 --set units.scout.speed=7 --record r --checkpoint-ticks 8";
    let played = folder.json(&format!("run levels/a.toml {flags}"), 0);
    fs::remove_dir_all(folder.0.path().join("levels")).unwrap();
    let keys = |result: serde_json::Value| {
        json!([result["ok"], result["ticks"], result["diverged_at"], result["truncated"]])
    };
    assert_eq!(keys(folder.json("replay verify r --threads 2", 0)), json!([true, 20, null, false]));
    assert_eq!(folder.json("replay info r", 0)["checkpoints"], json!([8, 16, 20]));
    assert_eq!(folder.json("inspect r --tick 20", 0)["hash"], played["hash"]);

    let bytes = folder.read("r");
    folder.write("cut", &bytes[..bytes.len() - 20]);
    assert_eq!(keys(folder.json("replay verify cut", 0)), json!([true, 20, null, true]));
}

#[test]
fn a_wrong_hash_fails_a_replay_at_its_tick() {
    use samestep_core::{Recorder, Replay};
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 9 --record r", 0);
    let honest = Replay::from_bytes(folder.read("r")).unwrap();
    let mut forger = Recorder::new(Vec::new(), honest.header()).unwrap();
    for tick in 1..=9 {
        let hash = honest.hash(tick).unwrap() ^ u64::from(tick == 9);
        forger.record_tick(tick, &honest.input(tick).unwrap(), hash).unwrap();
    }
    folder.write("wrong", forger.finish().unwrap());
    let verdict = folder.json("replay verify wrong", 1);
    assert_eq!((&verdict["ok"], &verdict["diverged_at"]), (&json!(false), &json!(9)));
    assert_eq!(folder.json("diff r wrong", 1)["diverged_at"], 9);
}

#[test]
fn a_short_desynced_replay_has_values_to_show() {
    use samestep_core::{Recorder, Replay};
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 9 --record r", 0);
    folder.json("run levels/a.toml --ticks 9 --record other --seed 99", 0);
    let [honest, other] = ["r", "other"].map(|name| Replay::from_bytes(folder.read(name)).unwrap());
    // A peer who had the same input, and from tick 5 another state.
    let mut peer = Recorder::new(Vec::new(), honest.header()).unwrap();
    for tick in 1..=9 {
        let hash = if tick < 5 { &honest } else { &other }.hash(tick).unwrap();
        peer.record_tick(tick, &honest.input(tick).unwrap(), hash).unwrap();
    }
    peer.record_checkpoint(&other.checkpoint(9).unwrap().unwrap()).unwrap();
    folder.write("peer", peer.finish().unwrap());

    let found = folder.json("diff r peer --limit 20", 1);
    assert_eq!((&found["diverged_at"], &found["tick"]), (&json!(5), &json!(9)));
    assert!(found["total"].as_u64() > Some(0), "{found}");
    let verified = &folder.json("replay verify peer", 1)["next_checkpoint"];
    assert_eq!((&verified["tick"], &verified["total"]), (&json!(9), &found["total"]));
    assert_eq!(verified["differences"][0]["a"], found["differences"][0]["b"]);
}

#[test]
fn diff_and_inspect_name_entities_and_fields() {
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 30 --save a --record ra", 0);
    folder.json("run levels/a.toml --ticks 30 --save b --record rb --set units.scout.speed=9", 0);
    assert_eq!(folder.samestep("diff a ra").output, "no difference\n");

    let found = folder.json("diff a b --limit 3", 1);
    assert_eq!(found["differences"].as_array().unwrap().len(), 3);
    let all = folder.json("diff a b", 1);
    let is_named = |it: &&serde_json::Value| !it["field"].as_str().unwrap().ends_with(']');
    let first = all["differences"].as_array().unwrap().iter().find(is_named).unwrap();
    let [holder, id, field, b] =
        ["holder", "id", "field", "b"].map(|key| first[key].as_str().unwrap());
    let entity = holder.strip_prefix("entity ").unwrap();
    let shown = folder.samestep(&format!("inspect b --entity {entity} --type {id}")).output;
    assert!(shown.contains(&format!("{}: {b}", field.rsplit('.').next().unwrap())), "{shown}");

    let text = folder.samestep("diff ra rb").output;
    for expected in
        ["units.scout.speed: ra", "the hashes first differ on tick", "draws from sim.random"]
    {
        assert!(text.contains(expected), "{text}");
    }
    assert!(folder.samestep("inspect a").output.contains("component sim.transform"));
    assert!(folder.refusal("inspect a --type sim.transfrom").contains("did you mean"));
}

/// Under a memory cap, so that believing a claimed size would abort.
#[cfg(target_os = "linux")]
#[test]
fn bad_files_get_an_error_that_names_the_cause() {
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 2 --save s --record r --checkpoint-ticks 0", 0);
    let (snapshot, replay) = (folder.read("s"), folder.read("r"));
    let with = |bytes: &[u8], at: usize, new: &[u8]| {
        [&bytes[..at], new, &bytes[at + new.len()..]].concat()
    };
    let cases = [
        (Vec::new(), "truncated"),
        (b"PK\x03\x04".repeat(9), "not a Samestep snapshot or replay"),
        (snapshot[..snapshot.len() - 1].to_vec(), "truncated"),
        (with(&snapshot, 900, b"oops"), "corrupt: its checksum does not match"),
        (with(&snapshot, 8, &[9]), "written by a newer library: its format is 9"),
        (with(&snapshot, 12, &u64::MAX.to_le_bytes()), "too large"),
        (with(&snapshot, 12, &(1_u64 << 30).to_le_bytes()), "truncated"),
        (with(&snapshot, 20, &(1_u64 << 40).to_le_bytes()), "too large"),
        (with(&replay, 8, &[9]), "written by a newer library"),
        (with(&replay, 13, &u32::MAX.to_le_bytes()), "corrupt: the record at byte 12"),
        (with(&replay, replay.len() - 22, b"oops"), "fails its checksum, after tick 1"),
    ];
    for (bytes, cause) in cases {
        folder.write("bad", bytes);
        let mut capped = std::process::Command::new("sh");
        capped.args([
            "-c",
            "ulimit -v 200000; exec \"$0\" inspect bad",
            env!("CARGO_BIN_EXE_samestep"),
        ]);
        let finished = capped.current_dir(&folder.0).output().unwrap();
        let errors = String::from_utf8_lossy(&finished.stderr);
        assert!(finished.status.code() == Some(2) && errors.contains(cause), "{cause}: {errors}");
    }
    assert!(folder.refusal("replay verify s").contains("s: not a Samestep replay"));
    assert!(folder.refusal("run levels/a.toml --load r").contains("r: not a Samestep snapshot"));
}

/// A limit on the size of files has the system kill it in the middle of the write, every time.
#[cfg(unix)]
#[test]
fn being_killed_while_saving_leaves_the_earlier_file_whole() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 1 --save s", 0);
    let earlier = folder.read("s");
    let mut limited = std::process::Command::new("sh");
    let script = "ulimit -c 0; ulimit -f 2; exec \"$0\" run levels/a.toml --ticks 2 --save s";
    limited.args(["-c", script, env!("CARGO_BIN_EXE_samestep")]).current_dir(&folder.0);
    assert!(limited.output().unwrap().status.signal().is_some());
    assert!((1..earlier.len()).contains(&folder.read("s.0.tmp").len()), "it died while writing");
    assert_eq!(folder.read("s"), earlier);

    folder.json("run levels/a.toml --ticks 2 --save s", 0);
    assert_eq!(folder.json("inspect s", 0)["tick"], 2);
}

#[cfg(unix)]
#[test]
fn an_input_can_be_a_pipe_and_one_in_a_folder_of_tests_is_passed_over() {
    let folder = Folder::new();
    folder.json("run levels/a.toml --ticks 2 --record r", 0);
    let pipe = folder.0.path().join("levels/pipe.toml");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let bundle = include_bytes!("../fixtures/0.1.0/match.bundle").to_vec();
    for (command, bytes) in [("inspect", folder.read("r")), ("replay info", bundle)] {
        let pipe = pipe.clone();
        let writer = std::thread::spawn(move || fs::write(pipe, bytes).unwrap());
        assert!(folder.json(&format!("{command} levels/pipe.toml"), 0)["last_tick"].is_u64());
        writer.join().unwrap();
    }
    folder.write("levels/a.toml", "ticks = 1\n[[expect]]\nthat = \"1 == 1\"\n");
    assert_eq!(folder.json("test levels", 0)["passed"], 1);
}
