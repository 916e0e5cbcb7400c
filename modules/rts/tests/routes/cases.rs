//! Faults with buildings that players of strategy games know well. Each file says what should happen.

use std::fs;

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Builder, Phase, System, Tick};
use samestep_rts::{Mover, Obstacle};

use crate::ground::Match;

/// The game's own code makes each unit without speed block the square that it stands on.
fn anchor_by_code(game: &mut Builder) {
    fn anchor(tick: &mut Tick<'_>) {
        tick.visit::<(&Transform, &Mover)>(|tick, unit| {
            let Mover { radius, speed, .. } = *tick.get(unit).unwrap();
            if speed == Fixed::ZERO && !tick.has::<Obstacle>(unit) {
                let at = tick.get::<Transform>(unit).unwrap().position;
                let [x, y, side] =
                    [at.x - radius, at.y - radius, radius + radius].map(Fixed::round_to_int);
                tick.add(unit, Obstacle { x, y, width: side, height: side });
            }
        });
    }
    game.start_system(System::new("test.anchor_first").after("rts.units.start"), anchor);
    game.system(System::new("test.anchor").phase(Phase::Early), anchor);
}

/// Plays a case with obstacles from code, and again with footprints.
fn play(name: &str) {
    let path = format!("{}/tests/routes/cases/{name}", env!("CARGO_MANIFEST_DIR"));
    let map = fs::read(format!("{path}.map")).unwrap();
    let text = fs::read_to_string(format!("{path}.toml")).unwrap();
    let text = text.replace(&format!("{name}.map"), "map");
    let ticks = text.lines().find_map(|line| line.strip_prefix("ticks = ")?.parse().ok()).unwrap();
    Match::with(&text, [&map, &[]], anchor_by_code).unwrap().play_to(ticks);
    let text = [("house", 4), ("gate", 3), ("hut", 2)].iter().fold(text, |text, (name, side)| {
        let table = format!("[units.{name}]");
        text.replace(&table, &format!("{table}\nfootprint = [{side}, {side}]"))
    });
    Match::new(&text, &map, &[]).play_to(ticks);
}

#[test]
fn a_unit_that_is_built_on_stays_on_its_side_of_a_wall() {
    play("built-through-wall");
}

#[test]
fn a_small_group_takes_a_way_that_opens() {
    play("gate-opens");
}

#[test]
fn a_unit_passes_between_two_buildings() {
    play("lane-between-buildings");
}

#[test]
fn a_route_does_not_betray_a_hidden_building() {
    play("path-reveals-hidden-building");
}

#[test]
fn an_army_goes_on_through_a_breach() {
    play("stops-at-breach");
}
