//! Following, guarding, approaching, attacking the ground, and the queue that they share.

use samestep_core::fx;
use samestep_core::math::Fixed;
use samestep_rts::{Arrived, Fired, Mover, Order, OrderKind, Refusal, Task, TaskDetails};

use crate::{Field, Scene, drawn, nth, xy};

#[test]
fn a_faster_follower_keeps_its_distance_without_stopping_and_starting() {
    let mut field = Field::of(&[(1, "walker", 1, [10, 0]), (1, "horse", 1, [0, 0])]);
    field.give(&[nth(0)], Order::move_to(xy(50, 0)));
    field.give(&[nth(1)], Order::follow(nth(0)).within(fx!(3)));
    field.play(4);
    field.observe(6, |field| {
        let gap = field.at(nth(0)).distance(field.at(nth(1))) - fx!(1.1);
        let speed = field.read::<Mover>(nth(1)).unwrap().velocity.length();
        assert!(
            (fx!(2)..fx!(3.2)).contains(&gap) && (speed - fx!(3)).abs() < fx!(0.5),
            "{gap} {speed}"
        );
    });
    field.play(6);
    assert_eq!(field.read::<Task>(nth(1)).unwrap().kind, OrderKind::FOLLOW);
    field.give(&[nth(1)], Order::move_to(xy(40, 9)).queued());
    assert_eq!(field.events::<Arrived>(4)[0].1.goal, xy(40, 9));
}

#[test]
fn a_crowd_of_followers_goes_round_a_wall_and_comes_to_rest() {
    let map = drawn([50, 30], |x, y| if x == 25 && y < 24 { '@' } else { '.' });
    let squads = &[(1, "walker", 1, [18, 8]), (1, "sword", 30, [8, 8])];
    let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
    let followers = field.army(1).split_off(1);
    field.give(&[nth(0)], Order::move_to(xy(40, 8)));
    field.give(&followers, Order::follow(nth(0)));
    field.restores = false;
    field.play(45);
    for unit in followers {
        assert!(field.at(unit).is_within(field.at(nth(0)), fx!(8)));
        let mover = field.read::<Mover>(unit).unwrap();
        assert!(mover.velocity.length() < fx!(0.1), "{mover:?} {:?}", field.at(nth(0)));
    }
}

#[test]
fn a_guard_fights_for_its_ward_and_rejoins_it_while_a_follower_passes_by() {
    for (order, kills) in [(Order::guard().on(nth(0)), true), (Order::follow(nth(0)), false)] {
        let squads = [(1, "walker", 1, [4, 0]), (1, "horse", 3, [0, 0]), (2, "walker", 1, [25, 6])];
        let mut field = Field::of(&squads);
        field.give(&[nth(0)], Order::move_to(xy(50, 0)));
        field.give(&[nth(1), nth(2), nth(3)], order);
        field.play(20);
        assert_eq!(field.army(2).is_empty(), kills);
        assert!((1..4).all(|unit| field.at(nth(unit)).is_within(xy(50, 0), fx!(5))));
    }
}

#[test]
fn a_guard_of_a_point_goes_there_and_returns_after_each_fight() {
    let mut field = Field::of(&[(1, "horse", 1, [0, 0]), (2, "walker", 1, [20, 40])]);
    field.give(&[nth(0)], Order::guard().at(xy(20, 0)));
    field.give(&[nth(1)], Order::move_to(xy(20, 8)));
    field.play(25);
    assert!(field.army(2).is_empty() && field.at(nth(0)).is_within(xy(20, 0), fx!(0.2)));
    assert_eq!(field.read::<Task>(nth(0)).unwrap().kind, OrderKind::GUARD);
}

#[test]
fn an_approach_ends_at_its_distance_from_a_point_a_unit_or_a_wall() {
    let map = drawn([40, 20], |_, _| '.');
    let squads = &[(1, "walker", 1, [2, 10]), (1, "dummy", 1, [20, 10]), (1, "house", 1, [30, 10])];
    let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
    let order = Order::approach(fx!(3));
    for (order, x) in [
        (order.at(xy(10, 10)), fx!(6.6)),
        (order.on(nth(1)), fx!(16.1)),
        (order.on(nth(2)), fx!(24.6)),
    ] {
        field.give(&[nth(0)], order);
        assert_eq!(field.events::<Arrived>(5).len(), 1);
        let past = field.at(nth(0)).x - x;
        assert!((Fixed::ZERO..fx!(0.6)).contains(&past) && field.is_idle(nth(0)), "{past}");
    }
}

#[test]
fn an_approach_that_cannot_get_near_enough_says_so() {
    let map = drawn([30, 10], |x, _| if (12..18).contains(&x) { 'W' } else { '.' });
    let mut field =
        Scene { squads: &[(1, "walker", 1, [5, 5])], map: Some(&map), ..Scene::default() }.start();
    field.give(&[nth(0)], Order::approach(fx!(2)).at(xy(25, 5)));
    assert_eq!(field.reasons(8), [Refusal::UNREACHABLE]);
    field.give(&[nth(0)], Order::approach(fx!(14)).at(xy(25, 5)));
    assert_eq!(field.events::<Arrived>(1).len(), 1);
}

#[test]
fn an_attack_on_the_ground_hits_what_is_unseen_there_and_queued_ones_fire_once_each() {
    let squads = [(1, "gun", 1, [0, 0]), (2, "dummy", 1, [20, 0]), (2, "dummy", 1, [20, 9])];
    let mut field = Field::of(&squads);
    field.give(&[nth(0)], Order::attack_ground(xy(20, 1)));
    assert!(field.events::<Fired>(8).len() >= 4);
    let wounds = field.wounds(nth(1));
    assert!(wounds >= 120 && field.at(nth(0)).x < fx!(6));

    field.give(&[nth(0)], Order::attack_ground(xy(20, 9)));
    field.give(&[nth(0)], Order::attack_ground(xy(20, 0)).queued());
    field.give(&[nth(0)], Order::move_to(xy(-9, 0)).queued());
    assert_eq!(field.events::<Fired>(8).len(), 2);
    assert_eq!([field.wounds(nth(1)), field.wounds(nth(2))], [wounds + 30, 30]);
    assert_eq!(field.answer(nth(1), Order::attack_ground(xy(0, 0))), Refusal::UNABLE.code());
}

#[test]
fn an_order_that_comes_first_puts_the_others_off_with_their_details() {
    let mut field = Field::of(&[(1, "horse", 1, [0, 0])]);
    field.give(&[nth(0)], Order::move_to(xy(20, 0)));
    field.give(&[nth(0)], Order::move_to(xy(20, 9)).queued());
    field.give(&[nth(0)], Order::approach(fx!(2)).at(xy(0, 9)).queued());
    field.play(1);
    field.answer(nth(0), Order::move_to(xy(9, -5)).first());
    let view = field.simulation.view();
    assert_eq!(view.list::<TaskDetails>(nth(0))[2].order.distance, fx!(2));
    let goals = Vec::from_iter(field.events::<Arrived>(10).iter().map(|(_, it)| it.goal));
    assert_eq!(goals, [xy(9, -5), xy(20, 0), xy(20, 9), xy(0, 9)]);
}

/// At a cost that grew with the number of units, this would take minutes.
#[test]
fn a_hundred_thousand_orders_of_one_unit_each_fit_in_a_tick() {
    let map = drawn([400, 400], |_, _| '.');
    let squads = &[(1, "walker", 100_000, [200, 200]), (1, "house", 1, [5, 5])];
    let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
    let units = &field.army(1)[..100_000];
    for &unit in units {
        field.give(&[unit], Order::move_to(field.at(unit) + xy(5, 0)));
    }
    field.restores = false;
    field.step();
    assert!(units.iter().all(|&unit| !field.is_idle(unit)));
}
