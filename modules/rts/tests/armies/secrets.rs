//! Units steer round only those enemies that their team sees, or that they run into.

use samestep_core::fx;
use samestep_core::math::Vector2;
use samestep_rts::Order;

use crate::{Field, army, draw, point};

const TYPES: &str = "
[units.mole]
radius = 0.4
speed = 4
sight = 2

[units.post]
radius = 0.4
speed = 0

[units.ghost]
radius = 0.4
speed = 4
cloaked = true
";
/// A unit's type and its enemies', and whether it sees those from afar.
const MEETINGS: [(&str, &str, bool); 3] =
    [("mole", "walker", false), ("walker", "ghost", false), ("walker", "walker", true)];

/// Whether player 1's first unit goes the same way with and without `enemies`, until one is near.
fn goes_alike(own: &str, enemies: &str, enemies_goal: Option<Vector2>) -> bool {
    let mut fields = ["", enemies].map(|enemies| Field::new(&[own, enemies, TYPES], None, 20));
    let (unit, enemies) = (fields[0].units(1)[0], fields[1].units(2));
    fields.iter_mut().for_each(|field| field.order(&[unit], Order::move_to(point(40, 1))));
    enemies_goal.inspect(|&goal| fields[1].order(&enemies, Order::move_to(goal)));
    for _ in 0..200 {
        fields.iter_mut().for_each(Field::step);
        let at = fields[1].position(unit);
        if at != fields[0].position(unit) {
            return false;
        } else if enemies.iter().any(|&enemy| fields[1].position(enemy).is_within(at, fx!(3.5))) {
            return true;
        }
    }
    panic!("it never met them");
}

#[test]
fn a_way_round_standing_units_does_not_betray_unseen_ones() {
    for (unit, enemy, sees) in MEETINGS {
        let posts: String = (-6..=5).map(|y| army(1, "post", 1, [10, y])).collect();
        let enemies: String = (6..=16).map(|y| army(2, enemy, 1, [10, y])).collect();
        let own = army(1, unit, 1, [0, 1]) + &posts;
        assert_eq!(goes_alike(&own, &enemies, None), !sees, "{unit}, {enemy}");
    }
}

#[test]
fn a_unit_does_not_make_way_for_an_unseen_stream() {
    for (unit, enemy, sees) in MEETINGS {
        let (own, enemies) = (army(1, unit, 1, [0, 1]), army(2, enemy, 30, [40, 1]));
        assert_eq!(goes_alike(&own, &enemies, Some(point(-20, 1))), !sees, "{unit}, {enemy}");
    }
}

#[test]
fn units_that_run_into_cloaked_enemies_take_another_gate() {
    let map = draw(48, 48, |x, y| x == 24 && !(8..15).contains(&y) && !(40..43).contains(&y));
    for count in [1, 10] {
        let keeper = |y| army(2, "ghost", 1, [24, y]).replace(&format!("{y}]"), &format!("{y}.5]"));
        let keepers: String = (8..15).map(keeper).collect();
        let own = army(1, "walker", count, [8, 11]);
        let mut field = Field::new(&[&own, &keepers, TYPES], Some(&map), 20);
        let (group, keepers) = (field.units(1), field.units(2));
        field.order(&keepers, Order::hold());
        field.order(&group, Order::move_to(point(40, 11)));
        let is_there = |field: &Field, unit| field.position(unit).is_within(point(40, 11), fx!(5));
        field.play_until(60, |field| group.iter().all(|&unit| is_there(field, unit)));
    }
}
