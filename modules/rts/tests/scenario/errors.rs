//! Every mistake is refused at its place, with its mend.

use samestep_rts::{Scenario, ScenarioError};

use crate::{MAP, try_start};

fn error(text: impl AsRef<[u8]>, map: &str) -> ScenarioError {
    try_start(text.as_ref(), map.as_bytes()).map(drop).expect_err("it should be refused")
}

/// `§` marks where the error must point.
#[track_caller]
fn assert_refused(before: &str, cases: &[(&str, &str)]) {
    for (case, expected) in cases {
        let marked = format!("{before}{case}");
        let lead = marked.split_once('§').unwrap().0;
        let (line, column) =
            (lead.split('\n').count(), lead.rsplit('\n').next().unwrap().chars().count() + 1);
        let found = error(marked.replace('§', "").replace('\n', "\r\n"), MAP).to_string();
        assert!(
            found.starts_with(&format!("in/a.toml:{line}:{column}: ")) && found.contains(expected),
            "{case}\nexpected {line}:{column} and {expected:?}\nfound {found}"
        );
    }
}

#[test]
fn slips_of_syntax() {
    assert_refused(
        "",
        &[
            ("§", "the scenario is empty"),
            ("[units.a]\nspeed = 4§,5", "decimal mark as a point"),
            ("units.a = { speed = 4§,5 }", "decimal mark as a point"),
            ("[units.a]\nspeed = §'4,5'", "decimal mark as a point"),
            (r#"map = "..§\maps\a.map""#, "single quotes"),
            (r#"map = "maps§\new.map""#, "single quotes"),
            ("map = §“a.map”", "curly quote"),
            ("seed = 1\n§seed = 2", "given twice"),
            ("§```toml\nseed = 1", "remove the backticks"),
            ("seed = §2024-01-02", "date"),
            ("[spawn]\n[[§spawn]]", "double brackets"),
            ("[units.a]\nspeed = §.5", "as in 0.5"),
            ("[units.a]\nspeed = 4§. # m/s", "as in 4 or 4.0"),
            ("seed §=", "the value is missing"),
            ("seed§: 1", "no colon"),
            ("§// a note", "begins with #"),
            ("seed = 1§;", "no semicolons"),
            ("[[spawn]]\nat = §(5, 8)", "square brackets"),
            ("[units§\n", "not valid TOML"),
        ],
    );
}

#[test]
fn top_level_keys() {
    assert_refused(
        "# é\n",
        &[
            ("§Seed = 1", "did you mean `seed`?"),
            ("[§unit.a]", "did you mean `units`?"),
            ("[[§spawns]]", "did you mean `spawn`?"),
            ("§weather = 1", "the keys of the scenario are terrain, movement, map"),
            ("§[spawn]\nplayer = 1", "begin each entry with `[[spawn]]`"),
            ("players = §17", "17 is out of range: 1 to 16"),
            ("ticks = §-1", "out of range: 0 to 4294967295"),
            ("ticks = §1.5", "not a whole number"),
            ("seed = §1e999999", "out of range"),
            ("map = §'é.map'", "cannot read in/é.map: no such file"),
        ],
    );
}

#[test]
fn settings_and_content_are_placed_after_the_freeze() {
    assert_refused(
        "players = 2\n",
        &[
            ("[settings]\n§'game.Gold' = 1", "did you mean `game.gold`?"),
            ("[settings]\nsim.tick_rate = 9\n'game.gold' = §1001", "out of range: 0 to 1000"),
            ("[settings]\n'game.gold' = 1\ngame.§gold = 2", "given twice"),
            ("[settings]\n§ticks = 2", "move it above"),
            ("[units.a]\n§Speed = 1", "did you mean `speed`?"),
            ("[units.a]\nspeed = §inf", "not a number"),
            ("[units.a]\n[units.b]\nradius = §99", "units.b.radius: 99 is out of range"),
            ("[units.a]\nspeed = 1\n[settings]\n'units.a.speed' = §999", "out of range"),
            ("[units]\n§speed = 1", "not a row"),
            ("[units.§'a b']", "a row's name"),
            ("[units.§A]\n[units.a]", "differs only in case"),
            ("[content.§'game.tech'.a]", "did you mean `game.techs`?"),
            ("[content.§'game.tech']", "did you mean `game.techs`?"),
            ("[content.game.techs.a]\n§costs = 1", "did you mean `cost`?"),
        ],
    );
}

#[test]
fn spawns_and_orders() {
    let armies = "map = 'maps/a.map'\nplayers = 2\n[units.scout]\n\
                  [[spawn]]\nplayer = 1\nunit = 'scout'\nat = [1, 1]\ngroup = 'van'\n";
    assert_refused(
        armies,
        &[("§Count = 1", "did you mean `count`?"), ("count = §500", "of 500 units fit")],
    );
    assert_refused(
        &format!("{armies}[[spawn]]\nplayer = 2\n"),
        &[
            ("unit = §'Scout'", "did you mean `scout`?"),
            ("unit = §''", "it has scout"),
            ("unit = 'scout'\nat = §[1,5, 2]", "decimal mark"),
            ("unit = 'scout'\nat = §[1]", "[x, y]"),
            ("unit = 'scout'\nat = §[13, 2]", "outside the map, which is 12 by 4"),
        ],
    );
    assert_refused(
        armies,
        &[
            ("§[[order]]\nplayer = 1", "needs `tick`"),
            ("§[[order]]\nplayer = 1\ntick = 1", "needs one of move"),
            ("[[order]]\ntick = §0", "out of range: 1 to"),
            ("[[order]]\ntick = 1\nplayer = §3", "there is no player 3, as `players` is 2"),
            ("[[order]]\ntick = 1\nplayer = §0", "numbered from 1"),
            ("[[order]]\ntick = 1\nplayer = 1\nstop = true\n§move = [1, 1]", "not both"),
            ("[[order]]\ntick = 1\nplayer = 1\nstop = true\ngroup = §'Van'", "did you mean `van`?"),
            (
                "[[order]]\ntick = 1\nplayer = 2\nstop = true\ngroup = §'van'",
                "gives player 2 a group",
            ),
        ],
    );
}

#[test]
fn commands_inputs_and_seats() {
    let command = "[content.game.techs.armour]\n[[command]]\ntick = 1\nplayer = 1\n";
    assert_refused(command, &[("type = §'research'", "did you mean `game.research`?")]);
    assert_refused(
        &format!("{command}type = 'game.research'\n"),
        &[
            ("fields = { tech = §'armor' }", "did you mean `armour`?"),
            ("fields.site = { x = 1, §Y = 2 }", "did you mean `y`?"),
            ("fields.site = §[1]", "give all 2"),
            ("entities = ['1v1', §'two']", "a handle such as"),
            ("with = §'game.labs'", "did you mean `game.lab`?"),
        ],
    );
    assert_refused(
        "",
        &[
            ("input = [{ tick = 1, player = 1, fields.bits = §-1 }]", "out of range"),
            (
                "input = [{ tick = 1, player = 1 }, §{ tick = 1, player = 1 }]",
                "already has an input",
            ),
            ("seat = [{ player = 1 }, §{ player = 1 }]", "already has a seat"),
            ("seat = [{ player = 1, fields.faction = §'Blue' }]", "did you mean `blue`?"),
        ],
    );
}

#[test]
fn an_error_in_a_map_points_into_the_map() {
    let found = error("map = 'maps/a.map'", &MAP.replace('W', "?"));
    assert_eq!((found.file(), found.line(), found.column()), ("in/maps/a.map", 8, 3));
    assert_eq!(found.excerpt(), "..?.........\n  ^");
}

#[test]
fn oversized_and_foreign_files_are_refused() {
    assert!(error(vec![b' '; (16 << 20) + 1], MAP).message().contains("limit of 16 MiB"));
    assert!(error(format!("seed = {}", "[".repeat(100_000)), MAP).message().contains("TOML"));
    assert!(error(b"map = 'caf\xe9.map'", MAP).message().contains("save the file as UTF-8"));
    let escape = error("\"\\u001b[2J\" = 1 # \t", MAP);
    assert!(!escape.to_string().contains('\u{1b}') && !escape.excerpt().contains('\t'));

    let mut scenario = Scenario::parse("a.toml", b"map = 'a.map'").unwrap();
    let found = scenario.give_file(&vec![0; Scenario::MAX_FILE_BYTES + 1]).unwrap_err();
    assert_eq!(found.to_string(), "a.map:1:1: the file is over the limit of 64 MiB");
}

#[test]
fn no_cut_or_damaged_file_panics() {
    let text = "map = 'maps/a.map' # é\n[units.a]\nspeed = 1.5\n[[spawn]]\nplayer = 1\nunit = \"a\"\nat = [1, 1]\n";
    for at in 0..text.len() {
        drop(try_start(&text.as_bytes()[..at], MAP.as_bytes()));
        for byte in *b"\0\xff\\,[]\"=.\n" {
            let mut damaged = text.as_bytes().to_vec();
            damaged[at] = byte;
            drop(try_start(&damaged, MAP.as_bytes()));
        }
    }
}
