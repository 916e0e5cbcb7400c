//! Who gives way to whom.

use samestep_core::math::Fixed;
use samestep_core::{Entity, fx};
use samestep_rts::{Order, destination};

use crate::{Field, RATES, army, draw, point};

fn all_rest(field: &Field, units: &[Entity]) -> bool {
    units.iter().all(|&unit| field.is_at_rest(unit))
}

#[test]
fn a_passing_group_goes_round_idle_enemies() {
    for rate in RATES {
        let armies = army(1, "walker", 60, [0, 0]) + &army(2, "walker", 12, [20, 0]);
        let mut field = Field::new(&[&armies], None, rate);
        let (group, enemies) = (field.units(1), field.units(2));
        field.play(2);
        let before: Vec<_> = enemies.iter().map(|&unit| field.position(unit)).collect();
        field.order(&group, Order::move_to(point(45, 0)));
        field.play_until(30, |field| all_rest(field, &group));
        assert!(group.iter().all(|&unit| field.position(unit).is_within(point(45, 0), fx!(8))));
        for (&unit, before) in enemies.iter().zip(before) {
            assert!(field.position(unit).is_within(before, fx!(0.1)), "{unit} at {rate} Hz");
        }
    }
}

#[test]
fn idle_friends_open_a_gate_and_idle_enemies_keep_it_shut() {
    let map = draw(40, 21, |x, y| (19..22).contains(&x) && !(9..12).contains(&y));
    for keepers in [1, 2] {
        let armies = army(1, "walker", 20, [6, 10]) + &army(keepers, "walker", 12, [20, 10]);
        let mut field = Field::new(&[&armies], Some(&map), 20);
        let group = &field.units(1)[..20];
        field.order(group, Order::move_to(point(34, 10)));
        field.play(30);
        let through = group.iter().filter(|&&unit| field.position(unit).x > fx!(24)).count();
        assert_eq!(through, if keepers == 1 { 20 } else { 0 });
    }
}

#[test]
fn a_group_takes_a_far_gate_when_the_near_one_is_held() {
    let map = draw(60, 120, |x, y| {
        (29..31).contains(&x) && !(9..12).contains(&y) && !(100..104).contains(&y)
    });
    for rate in RATES {
        let armies = army(1, "walker", 30, [10, 10]) + &army(1, "walker", 9, [30, 10]);
        let mut field = Field::new(&[&armies], Some(&map), rate);
        let units = field.units(1);
        let (group, keepers) = units.split_at(30);
        field.order(keepers, Order::hold());
        field.order(group, Order::move_to(point(50, 10)));
        let is_there = |field: &Field, unit| field.position(unit).is_within(point(50, 10), fx!(7));
        field.play_until(80, |field| group.iter().all(|&unit| is_there(field, unit)));
    }
}

#[test]
fn units_sent_singly_to_one_point_come_to_rest() {
    for (count, rate) in [(1000, 20), (100, 10), (100, 60)] {
        let mut field = Field::new(&[&army(1, "walker", count, [0, 0])], None, rate);
        let (mut units, rally) = (field.units(1), point(60, 0));
        units.sort_by_key(|&unit| field.position(unit).distance_squared(rally));
        for &unit in &units {
            field.order(&[unit], Order::move_to(rally));
            field.step();
        }
        let seconds = field.play_until(45, |field| all_rest(field, &units));
        let furthest =
            units.iter().map(|&unit| field.position(unit).distance(rally)).max().unwrap();
        eprintln!("{count} rest {seconds} s after the last order, within {furthest} m");
        // Twice the radius of a disc that they would fill.
        assert!(furthest < Fixed::from_int(count as i32).sqrt());
    }
}

#[test]
fn crossing_streams_clear_a_junction() {
    let map = draw(100, 100, |x, y| !(46..54).contains(&x) && !(46..54).contains(&y));
    for rate in RATES {
        let armies = army(1, "walker", 200, [14, 50]) + &army(1, "walker", 200, [50, 14]);
        let mut field = Field::new(&[&armies], Some(&map), rate);
        let units = field.units(1);
        let (eastward, southward) = units.split_at(200);
        field.order(eastward, Order::move_to(point(86, 50)));
        field.order(southward, Order::move_to(point(50, 86)));
        let has_arrived =
            |field: &Field, unit| destination(&field.simulation.view(), unit).is_none();
        let is_past = |field: &Field| {
            eastward.iter().all(|&unit| field.position(unit).x > fx!(54))
                && southward.iter().all(|&unit| field.position(unit).y > fx!(54))
        };
        let seconds = field.play_until(40, is_past);
        eprintln!("{rate} Hz: both streams are through after {seconds} s");
        field.play_until(30, |field| units.iter().all(|&unit| has_arrived(field, unit)));
    }
}

#[test]
fn a_restored_match_goes_on_alike() {
    let map = draw(50, 30, |x, y| (23..27).contains(&x) && !(12..18).contains(&y));
    let side = |player, x| army(player, "sword", 20, [x, 15]) + &army(player, "bow", 30, [x, 15]);
    let start = || Field::new(&[&side(1, 10), &side(2, 40)], Some(&map), 20);
    let mut field = start();
    field.order(&field.units(1), Order::attack_move(point(40, 15)));
    field.order(&field.units(2), Order::attack_move(point(10, 15)));
    field.step();
    for _ in 0..20 {
        let mut other = start();
        other.simulation.restore(&field.simulation.snapshot().unwrap()).unwrap();
        other.simulation.set_threads(2);
        for _ in 0..13 {
            field.step();
            other.step();
            assert_eq!(field.simulation.hash(), other.simulation.hash());
        }
    }
    assert!(field.units(1).len() < 50);
}
