//! What units do by themselves where their orders would leave them stuck.

use samestep_core::fx;
use samestep_rts::{Aboard, Arrived, Formation, Order, Refusal, Unit, preview_places};

use crate::{Field, Scene, Squad, drawn, nth, xy};

/// A field with a line of `letter` at x = 32, which is open from y = 18 to 20.
fn divided(letter: char, squads: &[Squad<'_>]) -> Field {
    let map = drawn([64, 40], |x, y| if x == 32 && !(18..21).contains(&y) { letter } else { '.' });
    Scene { squads, map: Some(&map), ..Scene::default() }.start()
}

#[test]
fn a_line_takes_all_its_places_beyond_a_choke() {
    let mut field = divided('@', &[(1, "sword", 16, [10, 20]), (1, "bow", 12, [6, 20])]);
    field.restores = false;
    field.step();
    let (army, order) = (field.army(1), Order::move_to(xy(54, 20)).in_formation(Formation::LINE));
    let places = preview_places(&field.simulation.view(), &army, order);
    field.give(&army, order);
    field.play(45);
    for (unit, place) in army.into_iter().zip(places) {
        assert!(field.is_idle(unit) && field.at(unit).is_within(place.unwrap(), fx!(0.5)));
    }
}

#[test]
fn an_answer_to_fire_goes_round_by_a_ford_out_of_sight_and_returns() {
    let mut field = divided('W', &[(2, "bow", 1, [35, 3]), (1, "sword", 3, [30, 3])]);
    field.give(&[nth(0)], Order::hold());
    field.play(40);
    assert!(field.army(2).is_empty());
    for unit in field.army(1) {
        assert!(field.is_idle(unit) && field.at(unit).is_within(xy(30, 3), fx!(3)));
    }
}

#[test]
fn an_attack_move_breaks_the_known_gate_that_bars_its_way() {
    let squads = &[(2, "door", 1, [32, 19]), (1, "walker", 1, [28, 24]), (1, "sword", 4, [24, 3])];
    let mut field = divided('@', squads);
    field.play(1);
    let swords = [2, 3, 4, 5].map(nth);
    field.give(&swords, Order::attack_move(xy(44, 3)));
    let arrivals = field.events::<Arrived>(30);
    assert!(field.read::<Unit>(nth(0)).is_none());
    assert!(swords.iter().all(|&unit| field.at(unit).is_within(xy(44, 3), fx!(3))));
    assert!(arrivals.iter().all(|(_, it)| it.goal.y < fx!(5)), "the gate was not their order");
}

#[test]
fn ground_within_the_minimum_range_is_shot_from_further_back_or_refused() {
    let mut field = Field::of(&[(1, "mortar", 1, [20, 20]), (0, "dummy", 1, [23, 20])]);
    field.give(&[nth(0)], Order::attack_ground(xy(23, 20)));
    assert_eq!(field.reasons(5), []);
    assert!(field.wounds(nth(1)) > 0);

    let cell = drawn([5, 5], |_, _| '.');
    let squads = &[(1, "mortar", 1, [2, 2])];
    let mut field = Scene { squads, map: Some(&cell), ..Scene::default() }.start();
    field.give(&[nth(0)], Order::attack_ground(xy(3, 2)));
    assert_eq!(field.reasons(5), [Refusal::UNREACHABLE]);
}

#[test]
fn a_gun_does_not_back_away_for_ever_from_a_faster_enemy() {
    let mut field = Field::of(&[(1, "mortar", 1, [0, 0]), (2, "sword", 1, [6, 0])]);
    field.give(&[nth(1)], Order::attack(nth(0)));
    field.play(15);
    assert!((fx!(4)..fx!(11)).contains(&field.at(nth(0)).length()), "{:?}", field.at(nth(0)));
}

#[test]
fn a_ferry_that_comes_to_fetch_a_crowd_reports_nothing() {
    let map = drawn([64, 40], |x, _| if (20..45).contains(&x) { 'W' } else { '.' });
    let squads = &[(1, "ferry", 1, [32, 8]), (1, "sword", 20, [8, 20])];
    let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
    field.restores = false;
    let swords = field.army(1).split_off(1);
    field.give(&swords, Order::enter(nth(0)));
    assert_eq!(field.reasons(20), []);
    assert!(swords.iter().all(|&unit| field.read::<Aboard>(unit).is_some()));
}

#[test]
fn a_unit_steps_away_from_fire_that_it_cannot_answer_unless_it_holds() {
    for (victim, holds) in [("sword", false), ("walker", false), ("sword", true)] {
        let mut field = Field::of(&[(1, victim, 1, [0, 0]), (2, "kite", 1, [3, 0])]);
        field.give(&[nth(1)], Order::hold());
        if holds {
            field.give(&[nth(0)], Order::hold());
        }
        field.play(6);
        assert_eq!(field.at(nth(0)).x < fx!(-5), !holds, "{victim}");
        assert_eq!(field.wounds(nth(0)) > 18, holds, "{victim}");
    }
}

#[test]
fn a_long_tower_shoots_as_far_from_each_side_and_corner() {
    // It covers x from -1 to 1, and y from -4 to 4.
    for (at, is_shot) in [
        ([6, 0], true),
        ([7, 0], false),
        ([0, 9], true),
        ([0, 10], false),
        ([-4, 8], true),
        ([5, 8], false),
    ] {
        let mut field = Field::of(&[(1, "tower", 1, [0, 0]), (2, "dummy", 1, at)]);
        field.play(1);
        assert_eq!(field.wounds(nth(1)) > 0, is_shot, "{at:?}");
    }
}

#[test]
fn content_that_could_do_nothing_is_refused() {
    for (text, expected) in [
        ("units.a.turret.turn_rate = 2", "a turret needs a `weapon`"),
        ("units.a.extra_weapons = [{ turret.turn_rate = 2 }]", "a turret needs a `weapon`"),
        ("units.a.abilities = ['x']\nabilities.x.cost = 5", "needs an `energy.maximum`"),
        ("abilities.x = { target = 'point', effects = ['e'] }\neffects.e.stun = 1", "`radius`"),
    ] {
        let message = Scene::default().start_from(text).err().unwrap().to_string();
        assert!(message.starts_with("a.toml:1:") && message.contains(expected), "{message}");
    }
}
