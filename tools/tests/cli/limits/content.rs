//! Terrain, content and the fog.

use samestep_core::math::Fixed;
use samestep_rts::Map;

use super::scenarios::{numbered, start, start_with};
use super::{assert_limit, assert_refused, capped};

/// So many kinds of terrain, `k0` and on, which take the free letters in turn.
fn kinds(count: usize) -> String {
    let letters = (b'!'..=b'~').filter(|letter| !b".GSWT@O".contains(letter)).cycle();
    let kind = |(number, letter)| format!("terrain.k{number}.letter = \"\\u{letter:04x}\"\n");
    (0..count).zip(letters).map(kind).collect()
}

#[test]
fn terrain() {
    capped(64, || {
        assert_limit(87, "give `k87` another `letter`", |count| start(&kinds(count)));
        assert_limit(32, "at most 32", |count| {
            start(&(kinds(count) + &numbered("movement.a.speeds.k# = 1", count)))
        });
        assert_limit(4096, "from 0 to 4096", |metres| {
            Map::parse("height 1\nwidth 1\nmap\n.")?
                .with_heights(&[1], Fixed::from_int(metres as i32))
        });
    });
}

#[test]
fn the_search_for_a_site() {
    let hut = "map = 'a'\nunits.a.footprint = [1, 1]\nspawn = [{ player = 1, unit = 'a', at = [0.5, 0.5] }]";
    capped(64, || {
        assert_limit(256, "only 0 of 1 units fit", |walls| {
            let map = format!("height 1\nwidth {}\nmap\n{}.", walls + 1, "@".repeat(walls));
            start_with(hut, map.as_bytes())
        });
    });
}

#[test]
fn numbers() {
    let highest = [
        ("units.a.footprint = [#, 1]", 256),
        ("units.a.detects = #", 256),
        ("units.a.weapon.wind_up = #", 3600),
        ("units.a = { weapon.damage = 1, turret.turn_rate = # }", 1000),
        ("units.a.extra_weapons = [{ weapon = { damage = 1, range = # } }]", 256),
        ("units.a.energy.maximum = #", 1_000_000_000),
        ("units.a.transport.capacity = #", 1024),
        ("units.a.transport.bulk = #", 1024),
        ("movement.a.speeds.ground = #", 16),
        ("movement.a.max_slope = #", 1000),
        ("movement.a.slope_drag = #", 100),
        ("movement.a.altitude = #", 256),
        ("movement.a.acceleration = #", 10_000),
        ("movement.a.turning_radius = #", 256),
        ("armour.a.reduction = #", 1_000_000_000),
        ("armour.a = {}\ndamage_kinds.a.against.a = #", 1000),
        ("abilities.a.range = #", 256),
        ("abilities.a.cooldown = #", 3600),
        ("effects.a.radius = #", 256),
        ("effects.a.knock_back = #", 256),
        ("effects.a.duration = #", 3600),
        ("effects.a.count = #", 1024),
        ("settings.'rts.combat.help_radius' = #", 64),
        ("settings.'rts.map.eye_height' = #", 4096),
        ("settings.'rts.movement.detour_work' = #", 100_000_000),
    ];
    capped(64, || {
        for (line, limit) in highest {
            assert_limit(limit, "is out of range", |value| {
                start(&line.replace('#', &value.to_string()))
            });
        }
    });
}

#[test]
fn lists() {
    let naming = |table: &str, key: &str, count| {
        let rows = numbered(&format!("{table}.a# = {{}}"), count);
        start(&format!("{rows}{key} = [{}]", numbered("'a#',", count)))
    };
    capped(64, || {
        assert_limit(8, "a.abilities: ", |count| naming("abilities", "units.a.abilities", count));
        assert_limit(4, "a.effects: ", |count| naming("effects", "abilities.a.effects", count));
        assert_limit(4, "a.extra_weapons: ", |count| {
            start(&format!("units.a.extra_weapons = [{}]", "{},".repeat(count - 1)))
        });
        assert_limit(16, "at most 16", |count| {
            let factors = numbered("damage_kinds.a.against.a# = 1", count);
            start(&(numbered("armour.a# = {}", count) + &factors))
        });
    });
}

#[test]
fn the_fog() {
    // Sixteen allies each keep a copy of all that the first one's towers see beyond the grid.
    let allies = (1..=16).map(|player| format!("[[seat]]\nplayer = {player}\nteam = 1\n"));
    let towers = (0..18 * 18).map(|number| {
        let [x, y] = [number % 18, number / 18].map(|step| step * 550 - 5000);
        format!("[[spawn]]\nplayer = 1\nunit = 'a'\nat = [{x}, {y}]\n")
    });
    let head = "players = 16\nsettings.'rts.vision.extent' = 1\nunits.a.sight = 256\n".to_owned();
    let text: String = [head].into_iter().chain(allies).chain(towers).collect();
    capped(768, || assert_refused(start(&text), "the fog is over its limit of 256 MiB"));
}
