use serde_json::json;

use crate::{Folder, SCENARIO};

#[test]
fn prints_the_manifest_that_run_plays() {
    let folder = Folder::new();
    let played = folder.json("run levels/a.toml --ticks 0", 0)["fingerprint"].clone();
    let expected = json!({ "ok": true, "fingerprint": played, "differences": [] });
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

#[test]
fn a_difference_in_triggers_is_named_and_quoted() {
    let folder = Folder::new();
    let idle = "[[trigger]]\nname = 'idle'\non = 'start'\ndo = ''\n";
    let pay =
        "[[trigger]]\nname = 'pay'\non = 'tick'\ndo = '''\nmessage 1\n  set gold += 30\n'''\n";
    let head = "regions.hill = { center = [1, 2], radius = 3 }\nvariables.gold = 1\n";
    let text = format!("{head}{idle}{pay}");
    folder.write("a.toml", &text);
    for (changed, expected) in [
        (
            text.replace("30", "40"),
            "trigger pay.do: a.toml `set gold += 30` (line 12), b.toml `set gold += 40` (line 12)",
        ),
        (
            text.replace("30", "30\nmessage 2"),
            "trigger pay.do: a.toml nothing more, b.toml `message 2` (line 13)",
        ),
        (format!("{text}once = true"), "trigger pay.once: a.toml false, b.toml true"),
        (text.replace("= 3 ", "= 4 "), "region hill: a.toml 3, b.toml 4"),
        (format!("variables.ore = 0\n{text}"), "variable ore: missing in a.toml"),
        (
            format!("{head}{pay}{idle}"),
            "order triggers: a.toml idle before pay, b.toml pay before idle",
        ),
    ] {
        folder.write("b.toml", changed);
        let finished = folder.samestep("fingerprint a.toml b.toml");
        assert_eq!((finished.status, finished.output.trim_end()), (1, expected));
    }
}
