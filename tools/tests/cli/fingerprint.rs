use serde_json::json;

use crate::{Folder, SCENARIO};

#[test]
fn prints_the_manifest_that_run_plays() {
    let folder = Folder::new();
    let played = folder.json("run levels/a.toml --ticks 0", 0)["fingerprint"].clone();
    let expected = json!({ "fingerprint": played, "differences": [] });
    assert_eq!(folder.json("fingerprint levels/a.toml", 0), expected);
    let text = folder.samestep("fingerprint levels/a.toml").output;
    assert!(text.contains("content units.scout speed = 4.5\n"), "{text}");
    assert!(text.ends_with(&format!("fingerprint {}\n", played.as_str().unwrap())), "{text}");
}

#[test]
fn lists_every_difference_in_manifest_and_set_up() {
    let folder = Folder::new();
    folder.write("levels/b.toml", SCENARIO.replace("4.5", "45e-1").replace('\n', "\r\n"));
    assert_eq!(folder.json("fingerprint levels/a.toml levels/b.toml", 0)["differences"], json!([]));

    let changed = SCENARIO.replace("4.5", "4").replace("seed = 7", "seed = 8") + "[units.tank]";
    folder.write("levels/b.toml", changed);
    let expected = json!([
        { "kind": "content", "id": "units.scout.speed", "a": "4.5", "b": "4" },
        { "kind": "content", "id": "units.tank", "a": null, "b": "row" },
        { "kind": "set-up", "id": "seed", "a": "7", "b": "8" },
    ]);
    assert_eq!(folder.json("fingerprint levels/a.toml levels/b.toml", 1)["differences"], expected);
    let text = folder.samestep("fingerprint levels/a.toml levels/b.toml");
    assert_eq!(text.status, 1);
    assert!(text.output.starts_with("units.scout.speed: a.toml 4.5, b.toml 4\n"), "{text:?}");
}
