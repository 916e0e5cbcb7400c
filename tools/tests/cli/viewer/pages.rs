use std::fs;
use std::process::Command;

use samestep_core::{DesyncNotes, Player, SavedSnapshot};
use samestep_tests::tool_is_installed;

use super::orchard::HOSTILE;
use crate::Folder;

/// An example's battle, up to the thick of the fighting.
const BATTLE: &str = "levels/battle.toml --to 600";

impl Folder {
    fn with_battle() -> Self {
        let folder = Self::with_duel();
        folder.write(
            "levels/battle.toml",
            include_str!("../../../../examples/scenarios/battle.toml"),
        );
        folder
    }
}

#[test]
fn a_page_is_thinned_to_its_size_and_a_short_span_is_not() {
    let folder = Folder::new();
    let small = folder.json("view levels/a.toml --to 150 --megabytes 1 -o a.html", 0);
    assert_eq!(small["bytes"], folder.bytes("a.html").len());
    assert!(small["bytes"].as_u64() <= Some(1_000_000), "{small}");
    assert!(small["position_step"].as_u64() > Some(1), "{small}");
    assert!(small["field_step"].as_u64() > small["position_step"].as_u64(), "{small}");

    let short = folder.json("view levels/a.toml --from 20 --to 24 -o a.html", 0);
    let facts = ["first_tick", "last_tick", "position_step", "field_step"].map(|key| &short[key]);
    assert_eq!(facts, [20, 24, 1, 1]);
}

#[test]
fn fields_take_the_size_that_a_page_has_to_spare() {
    let folder = Folder::with_battle();
    for megabytes in [2, 3] {
        let page = folder.json(&format!("view {BATTLE} --megabytes {megabytes} -o a.html"), 0);
        let percent = page["bytes"].as_u64().unwrap() / megabytes / 10_000;
        assert!((90..100).contains(&percent) && page["position_step"] == 1, "{page}");
    }
}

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
