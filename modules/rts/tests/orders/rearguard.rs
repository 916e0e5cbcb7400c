//! The unarmed units of an attack-move stay behind the armed.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Ref, fx};
use samestep_rts::{Formation, Order};

use crate::{Field, Scene, drawn, nth, xy};

/// How far the foremost of `units` is along `way`.
fn lead(field: &Field, units: &[Entity], way: Vector2) -> Fixed {
    units.iter().map(|&unit| field.at(unit).dot(way)).max().unwrap()
}

#[test]
fn faster_unarmed_units_neither_overtake_nor_walk_into_the_fight() {
    for (rate, count, [x, y]) in [(20, 6, [1, 0]), (10, 20, [0, -1]), (60, 1, [-1, 0])] {
        for shape in [Ref::NONE, Formation::LINE] {
            let squads = &[
                (1, "bow", count, [0, 0]),
                (1, "wagon", 2, [-6 * x, -6 * y]),
                (2, "walker", count, [30 * x, 30 * y]),
            ];
            let text = &format!("settings = {{ 'sim.tick_rate' = {rate} }}");
            let mut field = Scene { squads, text, ..Scene::default() }.start();
            field.restores = rate == 10;
            let (units, way) = (field.army(1), xy(x, y));
            let (bows, wagons) = units.split_at(count as usize);
            field.give(&field.army(2), Order::hold());
            field.give(&units, Order::attack_move(way * fx!(50)).in_formation(shape));
            field.observe(65, |field| {
                let gap = lead(field, bows, way) - lead(field, wagons, way);
                assert!(gap > Fixed::ONE, "{gap} with {count} on tick {}", field.simulation.tick());
            });
            assert!(field.army(2).is_empty() && units.iter().all(|&unit| field.is_idle(unit)));
            assert!(lead(&field, wagons, way) > fx!(38));
        }
    }
}

#[test]
fn they_follow_round_a_bend_and_go_their_own_pace_in_a_plain_move() {
    let map = drawn([50, 24], |x, y| if y == 12 && x < 40 { '@' } else { '.' });
    let squads = &[(1, "gun", 1, [10, 6]), (1, "wagon", 1, [4, 6])];
    for (order, first) in [(Order::attack_move(xy(8, 18)), 0), (Order::move_to(xy(8, 18)), 1)] {
        let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
        field.give(&[nth(0), nth(1)], order);
        let mut past = Vec::new();
        field.observe(42, |field| {
            let is_past = |unit| field.at(nth(unit)).y > fx!(13) && field.at(nth(unit)).x < fx!(30);
            past.extend((0..2).filter(|&unit| is_past(unit)));
        });
        assert!(past[0] == first && (0..2).all(|unit| field.is_idle(nth(unit))));
        assert!(field.at(nth(1)).is_within(xy(8, 18), fx!(6)));
    }
}
