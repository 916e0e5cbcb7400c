//! Orders act on what a team knows, and reveal nothing else.

use samestep_core::math::Vector2;
use samestep_core::{Entity, Ref, fx};
use samestep_rts::{Order, Refusal, Task};

use crate::{Field, Scene, drawn, nth, xy};

/// A scout has seen entity 2 and left. With `vanishes` that is removed unseen on tick 100.
fn scouted(actor: &str, enemy: &str, vanishes: bool) -> Field {
    let map = drawn([64, 24], |_, _| '.');
    let squads = &[(1, actor, 1, [6, 12]), (1, "walker", 1, [42, 12]), (2, enemy, 1, [50, 12])];
    let action = if vanishes { "remove units of 2" } else { "remove no_unit" };
    let text = &format!("trigger = [{{ name = 'a', on = 'tick 100', do = '{action}' }}]");
    let mut field = Scene { squads, text, map: Some(&map), ..Scene::default() }.start();
    field.step();
    field.give(&[nth(1)], Order::move_to(xy(4, 4)));
    field
}

/// All that a unit's owner can see of its orders on each tick, until it is in sight of the place.
fn conduct(field: &mut Field, unit: Entity) -> Vec<(Vector2, Option<Task>, Vec<Task>)> {
    let mut seen = Vec::new();
    field.observe(20, |field| {
        if field.at(unit).x < fx!(32) && seen.len() < 400 {
            seen.push((
                field.at(unit),
                field.read(unit),
                field.simulation.view().list(unit).to_vec(),
            ));
        }
    });
    seen
}

#[test]
fn a_unit_does_the_same_whether_or_not_its_target_has_died_unseen() {
    let bash = Order::cast(Ref::new("bash")).on(nth(2));
    let chases =
        [Order::follow(nth(2)), Order::guard().on(nth(2)), Order::approach(fx!(1)).on(nth(2))];
    let cases = chases.into_iter().chain([Order::attack(nth(2))]).map(|order| ("sword", order));
    for (actor, order) in cases.chain([("mage", bash)]) {
        for (enemy, is_queued) in [("walker", true), ("house", false)] {
            let [lives, dies] = [false, true].map(|vanishes| {
                let mut field = scouted(actor, enemy, vanishes);
                field.restores = vanishes && order == bash;
                if is_queued {
                    field.give(&[nth(0)], Order::move_to(xy(6, 22)));
                    field.give(&[nth(0)], Order::move_to(xy(6, 2)).queued());
                }
                field.give(&[nth(0)], order.queued());
                let conduct = conduct(&mut field, nth(0));
                assert!(field.at(nth(0)).x > fx!(33), "it goes to look: {order:?} {enemy}");
                conduct
            });
            assert!(lives == dies, "{order:?} {enemy}");
        }
    }
}

#[test]
fn a_remembered_building_is_attacked_whether_or_not_it_still_stands() {
    for vanishes in [false, true] {
        let mut field = scouted("horse", "house", vanishes);
        field.play(10);
        assert_eq!(field.answer(nth(0), Order::attack(nth(2))), 0);
        field.play(17);
        assert!(field.army(2).is_empty() && field.is_idle(nth(0)));
        // It turns back no sooner, and goes on no further, than it sees that the house is gone.
        let x = field.at(nth(0)).x;
        assert!(if vanishes { x > fx!(34) && x < fx!(42) } else { x > fx!(46) }, "{x}");
    }
}

#[test]
fn an_unseen_unit_is_refused_alike_alive_or_dead() {
    for vanishes in [false, true] {
        let mut field = scouted("mage", "walker", vanishes);
        field.play(6);
        let kinds = [Order::attack, Order::follow, Order::enter].map(|order| order(nth(2)));
        let others = [Order::guard(), Order::approach(fx!(1)), Order::cast(Ref::new("bash"))];
        for order in kinds.into_iter().chain(others.map(|order| order.on(nth(2)))) {
            assert_eq!(field.answer(nth(0), order), Refusal::TARGET.code());
        }
    }
}

#[test]
fn a_queued_attack_on_an_enemy_that_dies_in_plain_sight_is_dropped() {
    let squads = [(1, "sword", 1, [0, 0]), (1, "gun", 1, [40, 0]), (2, "walker", 1, [50, 0])];
    let mut field = Field::of(&squads);
    field.give(&[nth(2)], Order::hold());
    field.give(&[nth(0)], Order::move_to(xy(0, 24)));
    field.give(&[nth(0)], Order::attack(nth(2)).queued());
    field.play(8);
    assert!(field.army(2).is_empty() && field.is_idle(nth(0)));
    assert!(field.at(nth(0)).is_within(xy(0, 24), fx!(0.5)));
}

#[test]
fn the_reported_cases_meet_their_expectations() {
    for (name, seconds) in [("attack-remembered-building", 45), ("unseen-death-ends-attack", 30)] {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/orders/cases");
        let read = |end| std::fs::read_to_string(format!("{folder}/{name}.{end}")).unwrap();
        let scene = Scene { map: Some(&read("map")), ..Scene::default() };
        let mut field = scene.start_from(&read("toml")).unwrap();
        field.play(seconds);
        assert!(field.plan.expectations()[0].holds(&field.simulation.view()), "{name}");
    }
}
