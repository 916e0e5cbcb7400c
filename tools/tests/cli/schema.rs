//! `samestep schema`, judged by an independent validator and against the parser.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Builder, Ref, enumeration, record};
use samestep_physics::Physics;
use samestep_rts::Strategy;
use samestep_scripts::Scripts;
use samestep_tests::{repository, require_or_skip};
use serde_json::Value;

use crate::Folder;

const PUBLISHED: &str = "docs/scenario.schema.json";

/// `ok` or a complaint for each file; `None` if the validator is missing.
fn validate(schema: &Path, files: &[PathBuf]) -> Option<Vec<String>> {
    let import = Command::new("python3").args(["-c", "import jsonschema, tomllib"]).output();
    let found = import.is_ok_and(|import| import.status.success());
    require_or_skip("Python 3.11 with jsonschema", found).then(|| {
        let script = repository().join("tools/tests/cli/validate_scenarios.py");
        let finished =
            Command::new("python3").arg(script).arg(schema).args(files).output().unwrap();
        assert!(finished.status.success(), "{}", String::from_utf8_lossy(&finished.stderr));
        String::from_utf8(finished.stdout).unwrap().lines().map(str::to_owned).collect()
    })
}

/// The schema and the parser must both accept `valid`, and both refuse each mistake made in it.
fn assert_both_judge(
    define: &dyn Fn(&mut Builder),
    flags: &[&str],
    valid: &str,
    mistakes: &[(&str, &str)],
) {
    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    let samestep = |words: &[&str], file: &Path| {
        let words = ["samestep"].iter().chain(words).map(Path::new);
        samestep_tools::main(words.chain([file]), define)
    };
    assert_eq!(samestep(&[&["schema"], flags, &["--output"]].concat(), &path("schema.json")), 0);
    let mistaken = mistakes.iter().map(|(from, to)| valid.replacen(from, to, 1));
    let texts: Vec<_> = [valid.to_owned()].into_iter().chain(mistaken).collect();
    let files: Vec<_> = (0..texts.len()).map(|number| path(&format!("{number}.toml"))).collect();
    files.iter().zip(&texts).for_each(|(file, text)| fs::write(file, text).unwrap());
    let Some(verdicts) = validate(&path("schema.json"), &files) else { return };
    assert_eq!((&*verdicts[0], parse(define, valid)), ("ok", Ok(())));
    for (number, mistake) in (1..).zip(mistakes) {
        assert_ne!(verdicts[number], "ok", "{mistake:?}");
        assert!(parse(define, &texts[number]).is_err(), "the parser takes {mistake:?}");
    }
}

fn parse(define: &dyn Fn(&mut Builder), text: &str) -> Result<(), String> {
    let read = || -> Result<_, Box<dyn std::error::Error>> {
        let scenario = samestep_scenario::Scenario::<((Strategy, Physics), Scripts)>::parse(
            "a.toml",
            text.as_bytes(),
        )?;
        let mut game = Builder::new();
        define(&mut game);
        scenario.configure(&mut game)?;
        Ok(scenario.plan(&game.freeze()?)?)
    };
    read().map(drop).map_err(|error| error.to_string())
}

#[test]
fn the_published_schema_is_current() {
    let printed = Folder::new().samestep("schema --any-game").output;
    let path = repository().join(PUBLISHED);
    if env::var_os("SAMESTEP_BLESS").is_some_and(|value| value == "1") {
        fs::write(&path, &printed).unwrap();
    }
    assert!(
        fs::read_to_string(path).is_ok_and(|committed| committed.replace('\r', "") == printed),
        "{PUBLISHED} is stale. Rewrite it with\n    \
         SAMESTEP_BLESS=1 cargo test -p samestep-tools --test cli published_schema"
    );
}

/// The parser lists a table's keys when it meets one that is like none of them.
#[test]
fn the_parser_and_the_schema_know_the_same_keys() {
    let schema: Value = serde_json::from_str(&Folder::new().samestep("schema").output).unwrap();
    let mut tables = vec![(String::new(), &schema)];
    for (key, member) in schema["properties"].as_object().unwrap() {
        // An entry that names a file is read only once that has been given.
        if member["items"]["type"] == "object" && member["items"]["properties"]["file"].is_null() {
            tables.push((format!("[[{key}]]"), &member["items"]));
        } else if member["additionalProperties"]["type"] == "object" {
            tables.push((format!("[{key}.a]"), &member["additionalProperties"]));
        }
    }
    assert!(tables.len() > 5);
    for (heading, table) in tables {
        let refusal =
            parse(&samestep_rts::install, &format!("{heading}\nzzzzzzzzzz = 1")).unwrap_err();
        let (_, listed) = refusal.split_once(" are ").unwrap_or_else(|| panic!("{refusal}"));
        let described = table["properties"].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(
            listed.split(", ").collect::<BTreeSet<_>>(),
            described.collect(),
            "the parser's keys for `{heading}` are not those in its schema"
        );
    }
}

#[test]
fn every_scenario_in_the_repository_is_valid() {
    let folders = ["examples", "tests", "tools/starters"];
    let files = folders.iter().flat_map(|folder| walkdir::WalkDir::new(repository().join(folder)));
    let is_scenario = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == "toml")
            && !["Cargo", "clippy"].iter().any(|tool| path.file_stem().unwrap() == *tool)
    };
    let files: Vec<_> = files.map(|file| file.unwrap().into_path()).filter(is_scenario).collect();
    let Some(verdicts) = validate(&repository().join(PUBLISHED), &files) else { return };
    assert!(files.len() > 5 && verdicts.len() == files.len());
    for (file, verdict) in files.iter().zip(verdicts) {
        assert_eq!(verdict, "ok", "{}", file.display());
    }
}

#[test]
fn the_published_schema_refuses_what_is_misspelt() {
    let valid = r#"
        players = 2
        settings = { "sim.tick_rate" = 30, sim.threads = 2, "units.scout.speed" = 3 }
        units.scout = { radius = 0.1, speed = 4e0 }
        spawn = [{ player = 1, unit = "scout", at = [1, 2.5], count = 4.0 }]
        regions.hill = { center = [1, 2], radius = 3 }
        trigger = [{ name = "a", on = "start", do = [], once = true }]
        expect = [{ that = "1 < 2", by = 3 }]
        order = [{ tick = 1, player = 1, move = [3, 4] }]
        command = [{ tick = 1, player = 1, type = "rts.order", entities = ["0v1"] }]"#;
    let mistakes = [
        ("players", "Players"),
        ("players = 2", "players = 17"),
        ("tick_rate", "tickrate"),
        ("= 30", "= 0"),
        ("threads", "thread"),
        ("scout.speed", "scout.sped"),
        ("radius", "raduis"),
        ("0.1", "0.09"),
        ("4e0", "'fast'"),
        ("count", "cuont"),
        ("4.0", "4.5"),
        ("2.5", "2,5"),
        ("unit = \"scout\",", ""),
        ("move", "walk"),
        ("move =", "stop = true, move ="),
        ("rts.order", "rts.oder"),
        ("entities", "fields.typo = 1, entities"),
        ("0v1", "0"),
        ("center", "centre"),
        ("center", "from"),
        ("once", "one"),
        ("that", "what"),
    ];
    assert_both_judge(&samestep_rts::install, &["--any-game"], valid, &mistakes);
}

enumeration! { struct Faction: u8 { RED = 0, BLUE = 1 } }

record! {
    struct Tech = "game.techs" { cost: i16 = 10, label: [u8; 6] }
    struct Research = "game.research" { tech: Ref<Tech>, site: Vector2 }
    struct Choice = "game.choice" { faction: Faction }
    struct Cargo = "game.cargo" { weight: Fixed }
}

#[test]
fn a_games_own_schema_covers_its_content() {
    let define = |game: &mut Builder| {
        game.table::<Tech>();
        game.seat::<Choice>();
        game.component::<Cargo>();
        game.table::<Cargo>();
        game.on_command::<Research>(|_, _| {});
        game.setting("game.economy.gold", 50, 0..=1000, "Starting gold");
    };
    let valid = r#"
        settings.game."economy.gold" = 1000
        content.game.techs.armour = { cost = -32768, label = "Armour" }
        units.mule.components."game.cargo".weight = 2.5
        seat = [{ player = 1, fields.faction = "blue" }]
        input = [{ tick = 1, player = 1, fields.bits = 0b101 }]
        [[command]]
        tick = 1
        player = 1
        type = "game.research"
        fields = { tech = "armour", site = [1, 2] }
        with = "game.cargo""#;
    let mistakes = [
        ("gold", "golds"),
        ("1000", "1001"),
        ("techs", "tech"),
        ("cost", "Cost"),
        ("-32768", "-32769"),
        ("Armour", "Armoury"),
        ("game.cargo\".", "game.crago\"."),
        ("weight", "wieght"),
        ("blue", "green"),
        ("bits", "bit"),
        ("player = 1, fields.faction", "player = 1, bot = 'nobody', fields.faction"),
        ("game.research", "game.search"),
        ("site", "sight"),
        ("[1, 2]", "[1, 2, 3]"),
        ("with = \"game.cargo", "with = \"game.techs"),
    ];
    assert_both_judge(&define, &[], valid, &mistakes);
}
