//! Getting into transports and buildings, and out again.

use samestep_core::math::Transform;
use samestep_core::{Player, fx};
use samestep_rts::{Aboard, Died, Fired, Order, Passenger, Refusal, sees_point};

use crate::{Field, Scene, drawn, nth, xy};

fn load(field: &Field, transport: u32) -> usize {
    field.simulation.view().list::<Passenger>(nth(transport)).len()
}

#[test]
fn a_transport_takes_what_fits_carries_it_and_sets_it_down() {
    let squads = [(1, "wagon", 1, [0, 0]), (1, "horse", 1, [4, 0]), (1, "sword", 3, [9, 3])];
    let mut field = Field::of(&squads);
    field.give(&[nth(1), nth(2), nth(3), nth(4)], Order::enter(nth(0)));
    assert_eq!(field.reasons(4), [Refusal::NO_ROOM]);
    assert_eq!(load(&field, 0), 3);
    assert!(field.read::<Transform>(nth(1)).is_none());
    assert_eq!(field.answer(nth(1), Order::move_to(xy(9, 9))), Refusal::UNABLE.code());

    field.give(&[nth(0)], Order::unload(xy(30, 0)));
    field.play(3);
    assert_eq!(field.read::<Aboard>(nth(1)).unwrap().position, field.at(nth(0)));
    field.play(5);
    let is_there = |unit: &&_| field.at(**unit).is_within(xy(30, 0), fx!(5));
    assert_eq!((load(&field, 0), field.army(1).iter().filter(is_there).count()), (0, 4));
}

#[test]
fn only_a_friends_transport_takes_only_units_with_bulk() {
    let squads = [(1, "wagon", 2, [0, 0]), (1, "walker", 2, [4, 0]), (2, "wagon", 1, [9, 0])];
    let mut field = Field::of(&squads);
    for (unit, order, reason) in [
        (0, Order::enter(nth(1)), Refusal::UNABLE),
        (2, Order::enter(nth(3)), Refusal::TARGET),
        (2, Order::enter(nth(4)), Refusal::TARGET),
        (2, Order::leave(), Refusal::UNABLE),
        (2, Order::unload(xy(0, 0)), Refusal::UNABLE),
    ] {
        assert_eq!(field.answer(nth(unit), order), reason.code(), "{order:?}");
    }
}

#[test]
fn a_ship_or_a_balloon_fetches_units_from_the_shore_and_lands_them_only_on_ground() {
    let map = drawn([60, 20], |x, _| if (12..44).contains(&x) { 'W' } else { '.' });
    for kind in ["ship", "balloon"] {
        let squads = &[(1, kind, 1, [22, 10]), (1, "sword", 3, [6, 10])];
        let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
        let swords = [nth(1), nth(2), nth(3)];
        field.give(&swords, Order::enter(nth(0)));
        assert_eq!((field.reasons(9), load(&field, 0)), (vec![], 3), "{kind}");
        field.give(&[nth(0)], Order::unload(xy(28, 10)));
        assert_eq!((field.reasons(5), load(&field, 0)), (vec![Refusal::NO_ROOM], 3), "{kind}");
        field.give(&[nth(0)], Order::unload(xy(54, 10)));
        field.play(9);
        assert!(swords.iter().all(|&unit| field.at(unit).is_within(xy(54, 10), fx!(4))), "{kind}");
    }
}

#[test]
fn a_garrison_neither_sees_shoots_nor_shows_and_leaves_on_the_side_that_it_is_sent_to() {
    let map = drawn([40, 20], |_, _| '.');
    let squads = &[(1, "keep", 1, [10, 10]), (1, "bow", 2, [3, 10]), (2, "walker", 1, [38, 10])];
    let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
    field.give(&[nth(1), nth(2)], Order::enter(nth(0)));
    field.give(&[nth(3)], Order::move_to(xy(13, 10)));
    assert!(field.events::<Fired>(10).is_empty() && load(&field, 0) == 2);
    assert!(!sees_point(&field.simulation.view(), Player(1), xy(1, 2)));
    let enemys = field.simulation.seen_by(Player(2));
    assert!(
        enemys.is_alive(nth(0))
            && !enemys.is_alive(nth(1))
            && enemys.list::<Passenger>(nth(0)).is_empty()
    );

    field.give(&[nth(1)], Order::leave());
    field.answer(nth(1), Order::move_to(xy(10, 18)).queued());
    assert!(field.at(nth(1)).y > fx!(12) && load(&field, 0) == 1);
    field.answer(nth(0), Order::unload(xy(10, 2)));
    assert!(field.at(nth(2)).y < fx!(8));
    field.play(2);
    assert!(field.at(nth(2)).y < fx!(3));
}

#[test]
fn passengers_die_with_a_transport_unless_it_spills_them() {
    let map = drawn([60, 20], |_, _| '.');
    for (kind, deaths) in [("wagon", 3), ("keep", 1)] {
        let squads =
            &[(1, kind, 1, [10, 10]), (1, "walker", 2, [5, 10]), (2, "horse", 1, [50, 10])];
        let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
        field.give(&[nth(1), nth(2)], Order::enter(nth(0)));
        field.give(&[nth(3)], Order::attack_move(xy(12, 10)));
        let died = field.events::<Died>(9);
        assert_eq!((died.len(), field.army(1).len()), (deaths, 3 - deaths), "{kind}");
        assert!(
            died.iter().all(|(_, it)| it.killer == nth(3) && it.at == died[0].1.at),
            "{kind}: {died:?}"
        );
        assert!(field.army(1).iter().all(|&unit| field.at(unit).is_within(xy(10, 10), fx!(6))));
    }
}

#[test]
fn units_board_on_their_own_bank_though_a_ford_leads_to_a_nearer_one() {
    let map = drawn([64, 64], |x, y| if (24..40).contains(&x) && y < 56 { 'W' } else { '.' });
    for x in [33, 38] {
        let squads = &[(1, "ferry", 1, [x, 10]), (1, "sword", 6, [16, 10])];
        let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
        field.give(&field.army(1)[1..], Order::enter(nth(0)));
        assert_eq!((field.reasons(10), load(&field, 0)), (vec![], 6), "from {x}");
    }
}

#[test]
fn a_ship_unloads_over_neither_a_wall_nor_a_cliff() {
    let text = "[units.rampart]\nfootprint = [1, 20]";
    for (letter, walls) in [('.', 1), ('@', 0)] {
        let cell = |x, _| {
            if (12..30).contains(&x) {
                'W'
            } else if x == 30 {
                letter
            } else {
                '.'
            }
        };
        let squads =
            [(1, "ferry", 1, [14, 10]), (1, "sword", 3, [10, 10]), (2, "rampart", 1, [30, 10])];
        let map = drawn([44, 20], cell);
        let mut field =
            Scene { squads: &squads[..2 + walls], text, map: Some(&map), define: None }.start();
        field.give(&field.army(1)[1..], Order::enter(nth(0)));
        field.play(4);
        field.give(&[nth(0)], Order::unload(xy(38, 10)));
        assert_eq!((field.reasons(8), load(&field, 0)), (vec![Refusal::NO_ROOM], 3), "{letter}");
    }
}

#[test]
fn a_moored_ship_with_a_turning_circle_lies_still_while_it_is_boarded() {
    let text = "[movement.oars]\nspeeds = { water = 1 }\nacceleration = 3\nturning_radius = 3
        [units.galley]\nmovement = 'oars'\nradius = 1.2\nspeed = 5\ntransport = { capacity = 9 }";
    let map = drawn([64, 30], |x, _| if (24..40).contains(&x) { 'W' } else { '.' });
    for (radius, speed) in [("0.4", "3.5"), ("0.3", "3"), ("0.35", "4"), ("0.45", "3.2")] {
        let text = &format!("{text}\n[units.man]\nradius = {radius}\nspeed = {speed}");
        let squads = &[(1, "galley", 1, [26, 10]), (1, "man", 6, [22, 10])];
        let mut field = Scene { squads, text, map: Some(&map), define: None }.start();
        field.give(&field.army(1)[1..], Order::enter(nth(0)));
        field.play(5);
        assert!(load(&field, 0) == 6 && field.at(nth(0)).is_within(xy(26, 10), fx!(1)), "{radius}");
    }
}
