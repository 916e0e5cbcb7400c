//! `samestep new`. `scripts/check_sdk.py` builds the starter game, and has it checked.

use std::fs;

use crate::Folder;

#[test]
fn the_starter_scenario_passes_check() {
    let folder = Folder::new();
    assert_eq!(folder.samestep("new scenario maps/first").status, 0);
    assert_eq!(folder.json("run maps/first/scenario.toml --ticks 1", 0)["entities"], 40);
    assert_eq!(folder.json("test maps", 0)["passed"], 1);
    assert_eq!(folder.json("check maps/first/scenario.toml", 0)["ok"], true);
}

#[test]
fn no_command_writes_over_the_map_of_its_scenario() {
    let folder = Folder::new();
    assert_eq!(folder.samestep("new scenario .").status, 0);
    for command in ["shot scenario.toml -o", "view scenario.toml -o", "run scenario.toml --save"] {
        assert!(folder.refusal(&format!("{command} field.map")).contains("it is an input"));
    }
}

#[test]
fn the_starter_game_passes_the_lint() {
    let folder = Folder::new();
    assert_eq!(folder.samestep("new game .").status, 0);
    assert_eq!(folder.json("lint simulation", 0)["files"], 2);
}

#[test]
fn a_file_in_the_way_is_kept_and_nothing_is_written() {
    for (name, expected) in [("scenario.toml", "it exists"), ("simulation", "cannot write it")] {
        let folder = Folder::new();
        fs::create_dir(folder.0.path().join("mine")).unwrap();
        folder.write(&format!("mine/{name}"), "my work");
        let refusal = folder.refusal("new game mine");
        assert!(refusal.contains(name) && refusal.contains(expected), "{refusal}");
        let left = fs::read_dir(folder.0.path().join("mine")).unwrap();
        let left: Vec<_> = left.map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
        assert_eq!(left, [b"my work"]);
    }
}
