//! Wheels, wings, units that ignore others, and buildings.

use samestep_core::fx;
use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_rts::{Mover, Order};

use crate::{Field, RATES, army, draw, point};

const CLASSES: &str = "
[movement]
wheels = { acceleration = 4, turning_radius = 4 }
hover = { acceleration = 2 }
air = { altitude = 6 }
ghost = { ignores_units = true }

[units.truck]
movement = 'wheels'
radius = 0.8
speed = 6
sight = 12
weapon = { range = 0.3, damage = 10 }

[units.skiff]
movement = 'hover'
speed = 6

[units.plane]
movement = 'air'
speed = 4

[units.worker]
movement = 'ghost'
speed = 4
";

#[test]
fn a_wheeled_unit_keeps_to_its_turning_circle_and_its_acceleration() {
    let goals = [[30, 0], [-20, 0], [0, 3], [1, -5], [-2, 1], [3, 12], [-1, 0], [2, 1]];
    for (goal, rate) in goals.into_iter().flat_map(|[x, y]| RATES.map(|rate| (point(x, y), rate))) {
        let mut field = Field::new(&[CLASSES, &army(1, "truck", 1, [0, 0])], None, rate);
        let (truck, dt) = (field.units(1)[0], Fixed::from_ratio(1, rate.into()));
        let state = |field: &Field| {
            let forward = Vector::new(Fixed::ONE, Fixed::ZERO, Fixed::ZERO);
            let heading = field.get::<Transform>(truck).rotation.rotate(forward).xy();
            (heading, field.get::<Mover>(truck).velocity)
        };
        let mut before = state(&field);
        field.order(&[truck], Order::move_to(goal));
        field.play_until(20, |field| {
            let ((heading, velocity), at) = (state(field), field.position(truck));
            let place = format!("at {at:?} for {goal:?} at {rate} Hz");
            let turn = before.0.cross(heading).abs();
            assert!(turn <= velocity.length() * dt / 4 + fx!(0.001), "turned {turn} {place}");
            if !at.is_within(goal, fx!(0.31)) {
                let gain = velocity.dot(heading) - before.1.dot(before.0);
                assert!(gain.abs() <= dt * fx!(4.2), "gained {gain} {place}");
                assert!(heading.cross(velocity).abs() < fx!(0.05), "slid {place}");
            }
            before = (heading, velocity);
            field.is_at_rest(truck)
        });
        assert!(field.position(truck).is_within(goal, fx!(0.15)), "{:?}", field.position(truck));
    }
}

#[test]
fn a_unit_with_acceleration_gathers_speed_and_brakes() {
    let mut field = Field::new(&[CLASSES, &army(1, "skiff", 1, [0, 0])], None, 20);
    let skiff = field.units(1)[0];
    let speed = |field: &Field| field.get::<Mover>(skiff).velocity.length();
    field.order(&[skiff], Order::move_to(point(0, 100)));
    field.play(2);
    assert!((speed(&field) - fx!(4)).abs() < fx!(0.15), "{}", speed(&field));
    field.play(2);
    field.order(&[skiff], Order::stop());
    field.play(2);
    assert!((speed(&field) - fx!(2)).abs() < fx!(0.15), "{}", speed(&field));
    field.play_until(2, |field| field.is_at_rest(skiff));
}

#[test]
fn a_convoy_winds_through_gaps_and_comes_to_rest() {
    let map =
        draw(60, 40, |x, y| x == 20 && !(4..9).contains(&y) || x == 36 && !(30..35).contains(&y));
    for (rate, count) in RATES.into_iter().zip([1, 30, 12]) {
        let mut field = Field::new(&[CLASSES, &army(1, "truck", count, [9, 28])], Some(&map), rate);
        let trucks = field.units(1);
        field.order(&trucks, Order::move_to(point(49, 12)));
        let seconds = field.play_until(70, |field| trucks.iter().all(|&it| field.is_at_rest(it)));
        eprintln!("{count} trucks rest after {seconds} s");
        assert!(trucks.iter().all(|&it| field.position(it).is_within(point(49, 12), fx!(12))));
    }
}

#[test]
fn a_wheeled_unit_reaches_an_enemy_inside_its_turning_circle() {
    let armies = army(1, "truck", 1, [0, 0]) + &army(2, "walker", 1, [0, 4]);
    let mut field = Field::new(&[CLASSES, &armies], None, 20);
    field.order(&field.units(2), Order::hold());
    field.play_until(25, |field| field.units(2).is_empty());
}

/// How far a unit strays from the line along which it is sent through a crowd of another type.
fn straying(traveller: &str, crowd: &str) -> Fixed {
    let armies = army(1, traveller, 1, [0, 0]) + &army(1, crowd, 9, [10, 0]);
    let mut field = Field::new(&[CLASSES, &armies], None, 20);
    let (units, mut furthest) = (field.units(1), Fixed::ZERO);
    field.order(&units[1..], Order::hold());
    field.order(&units[..1], Order::move_to(point(20, 0)));
    field.play_until(15, |field| {
        furthest = furthest.max(field.position(units[0]).y.abs());
        field.position(units[0]).is_within(point(20, 0), fx!(0.05))
    });
    furthest
}

#[test]
fn units_avoid_only_those_in_their_own_layer() {
    for (a, b) in [("plane", "plane"), ("walker", "walker")] {
        assert!(straying(a, b) > Fixed::HALF, "{a} passes through {b}");
    }
    for (a, b) in [("plane", "walker"), ("worker", "walker"), ("worker", "worker")] {
        assert!(straying(a, b).max(straying(b, a)) < fx!(0.01), "{a} and {b} avoid each other");
    }
}

#[test]
fn a_building_is_avoided_as_its_rectangle() {
    let hall = "[units.hall]\nfootprint = [10, 2]\nradius = 5";
    let armies = army(1, "walker", 1, [5, 22]) + &army(1, "hall", 1, [20, 20]);
    let mut field = Field::new(&[hall, &armies], Some(&draw(40, 40, |_, _| false)), 20);
    let (walker, start) = (field.units(1)[0], field.position(field.units(1)[0]));
    let goal = start + Vector2::new(fx!(30), Fixed::ZERO);
    field.order(&[walker], Order::move_to(goal));
    field.play_until(9, |field| {
        assert!((field.position(walker).y - start.y).abs() < fx!(0.05));
        field.is_at_rest(walker)
    });
    assert!(field.position(walker).is_within(goal, fx!(0.05)));
}
