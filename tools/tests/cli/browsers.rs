//! The viewer's pages in real browsers. This is the longest test, and its name makes it start early.

use std::fs;
use std::process::Command;

use samestep_core::{DesyncNotes, Player, SavedSnapshot};
use samestep_tests::tool_is_installed;

use crate::Folder;
use crate::viewer::{BATTLE, HOSTILE};

/// Three peers of the orchard, of which two slip differently. The second's name is hostile.
fn write_orchard_pages(folder: &Folder) {
    let hostile = format!("{}.save", if cfg!(windows) { "b" } else { HOSTILE });
    fs::create_dir_all(folder.0.path().join(&hostile).parent().unwrap()).unwrap();
    let orchard = |slip, words: &[&str]| assert_eq!(folder.orchard(slip, words), 0, "{words:?}");
    for (slip, save) in [(0, "a.save"), (4, &hostile), (-5, "c.save")] {
        orchard(slip, &["run", "orchard.toml", "--ticks", "30", "--save", save]);
    }
    orchard(0, &["run", "orchard.toml", "--record", "a.replay"]);
    orchard(4, &["run", "orchard.toml", "--record", "b.replay", "--checkpoint-ticks", "35"]);
    orchard(0, &["view", "a.replay", "-o", "orchard.html"]);
    orchard(0, &["view", "a.replay", "b.replay", "-o", "replays.html"]);
    orchard(0, &["view", "b.replay", "-o", "departure.html"]);

    let mut bundle = SavedSnapshot::from_bytes(&folder.bytes("c.save")).unwrap();
    let mut notes = DesyncNotes::default();
    (notes.seats, notes.minority) = (vec![Player(2)], vec![Player(2)]);
    bundle.set_desync_notes(notes);
    folder.write("c.save", bundle.to_bytes());

    assert_eq!(folder.json("inspect c.save", 0)["unresolved"], false);
    let mut notes = DesyncNotes::default();
    (notes.seats, notes.was_tie) = (vec![Player(2)], true);
    bundle.set_desync_notes(notes);
    folder.write("tie.save", bundle.to_bytes());
    assert_eq!(folder.json("inspect tie.save", 0)["unresolved"], true);
    folder.json("view a.save tie.save -o tie.html", 0);

    // Snapshots need no game, so the plain program shows these.
    let mut bundles = folder.command("view -o bundles.html a.save");
    assert!(bundles.args([&hostile, "c.save"]).output().unwrap().status.success());
    folder.write("values.json", folder.json("inspect a.save --all", 0).to_string());
    folder.write("hostile.json", serde_json::json!([HOSTILE, hostile]).to_string());
}

#[test]
fn the_pages_work_in_chromium_and_firefox() {
    let folder = Folder::with_battle();
    write_orchard_pages(&folder);
    folder.json("run duel.toml --record duel.replay", 0);
    folder.json("view duel.replay -o duel.html", 0);
    folder.json("view duel.toml --to 1 -o groups.html", 0);
    folder.json("view levels/a.toml --to 150 --megabytes 1 -o crowd.html", 0);
    folder.json(&format!("view {BATTLE} --megabytes 3 -o battle.html"), 0);
    let sparse = folder.json(&format!("view {BATTLE} --megabytes 1 -o sparse.html"), 0);
    assert!(sparse["position_step"].as_u64() > Some(1), "{sparse}");
    folder.write_drawing_pages();
    folder.write_valley();
    folder.json("view valley.toml -o valley.html", 0);
    folder.save_flocks();
    folder.json("view a.flock b.flock c.flock -o flock.html", 0);
    if !tool_is_installed("node") || !tool_is_installed("npm") {
        return;
    }
    let has_esr = Command::new("firefox-esr").arg("--version").output().is_ok();
    let browsers = ["chromium", if has_esr { "firefox-esr" } else { "firefox" }];
    for browser in browsers.into_iter().filter(|browser| tool_is_installed(browser)) {
        let checks = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/checks.mjs");
        let finished =
            Command::new("node").arg(checks).arg(folder.0.path()).arg(browser).output().unwrap();
        let [output, errors] =
            [&finished.stdout, &finished.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(finished.status.success(), "{browser}:\n{output}{errors}");
    }
}
