//! Cloaks, detectors and a game's own visibility rules, in combat, frames and views.

use samestep_core::math::Transform;
use samestep_core::{Builder, Entity, Player, View, fx};
use samestep_rts::{Cloaked, Detected, Fired, LastSeen, Order, Task, can_hit, sees_entity};

use crate::weapons::gun;
use crate::{Battle, army, point};

const TYPES: &str = "
[units]
spy = { health = 1000, speed = 4, cloaked = true }
trap = { health = 1000, footprint = [2, 2], cloaked = true }
hound = { speed = 4, detects = 8 }
";

/// Whether player 1 knows of `entity`, by every means that there is. They must agree.
fn is_known(battle: &mut Battle, entity: Entity) -> bool {
    let viewer = battle.simulation.open_viewer(Player(1), 0).unwrap();
    let is_shot = battle.watch::<Fired>(1).iter().any(|shot| shot.2.target == entity);
    let frame = battle.simulation.take_frame(viewer).unwrap();
    battle.simulation.close_viewer(viewer);
    let answers = [
        frame.poses().iter().any(|pose| pose.entity == entity),
        battle.simulation.seen_by(Player(1)).get::<Transform>(entity).is_some(),
        sees_entity(&battle.simulation.view(), Player(1), entity),
    ];
    assert_eq!(answers, [is_shot; 3]);
    is_shot
}

fn watch_over(unit: &str, more: &str, define: impl FnOnce(&mut Builder)) -> (Battle, Entity) {
    let armies = army(1, "gun", 1, [0, 0]) + &army(2, unit, 1, [9, 0]);
    let battle =
        Battle::with(&[TYPES, &gun("range = 20, damage = 0.1"), &armies, more], None, define);
    let enemy = battle.units(2)[0];
    (battle, enemy)
}

#[test]
fn a_cloaked_unit_is_known_only_near_a_detector() {
    for fog in [true, false] {
        let more = army(1, "hound", 1, [9, 9]) + &format!("[settings]\n'rts.vision.fog' = {fog}");
        let (mut battle, spy) = watch_over("spy", &more, |_| {});
        let (gun, hound) = (battle.units(1)[0], battle.units(1)[1]);
        assert!(!sees_entity(&battle.simulation.view(), Player(1), spy));
        assert!(sees_entity(&battle.simulation.view(), Player(2), spy));
        battle.simulation.submit(Player(1), Order::attack(spy), &[gun]).unwrap();
        assert!(!is_known(&mut battle, spy) && battle.get::<Task>(gun).is_none());
        for (y, is_detected) in [(7, true), (10, false)] {
            battle.simulation.submit(Player(1), Order::move_to(point(9, y)), &[hound]).unwrap();
            battle.play(2);
            assert_eq!(is_known(&mut battle, spy), is_detected);
            assert!(battle.simulation.seen_by(Player(2)).get::<Detected>(spy).is_none());
        }
    }
}

#[test]
fn a_detector_serves_its_team_from_the_start_and_sees_through_no_fog() {
    let text = |hound: u8, sight: u32| {
        format!(
            "players = 3\nseat = [{{ player = 1, team = 1 }}, {{ player = 3, team = 1 }}]\n{TYPES}\
             eye = {{ sight = {sight} }}\n{}{}{}",
            army(2, "spy", 1, [9, 0]),
            army(1, "eye", 1, [0, 0]),
            army(hound, "hound", 1, [9, 5])
        )
    };
    for (hound, sight, is_seen) in [(3, 20, true), (3, 4, false), (2, 20, false), (0, 20, false)] {
        let battle = Battle::of(&text(hound, sight), None, |_| {}).unwrap();
        assert_eq!(battle.simulation.seen_by(Player(1)).is_alive(battle.units(2)[0]), is_seen);
    }
}

#[test]
fn a_cloaked_building_is_remembered_only_once_it_is_detected() {
    for (hounds, remembered) in [(0, 0), (1, 1)] {
        let (mut battle, _) = watch_over("trap", &army(1, "hound", hounds, [9, 6]), |_| {});
        battle.play(1);
        assert_eq!(battle.simulation.view().list::<LastSeen>(Player(1)).len(), remembered);
    }
}

#[test]
fn splash_hurts_the_undetected_and_a_system_can_lift_a_cloak() {
    let gun = gun("range = 20, damage = 10, cooldown = 60, splash = 3");
    let armies =
        army(1, "gun", 1, [0, 0]) + &army(2, "spy", 1, [9, 0]) + &army(2, "dummy", 1, [11, 0]);
    let mut battle = Battle::with(&[TYPES, &gun, &armies], None, |game| {
        game.system("test.reveal", |tick| {
            if tick.tick() == 30 {
                tick.remove::<Cloaked>(Entity::new(1, 1));
            }
        });
    });
    let spy = battle.units(2)[0];
    for is_seen in [false, true] {
        battle.play(1);
        assert_eq!(
            (battle.points(spy), battle.simulation.seen_by(Player(1)).is_alive(spy)),
            (990, is_seen)
        );
    }
}

#[test]
fn a_games_rule_and_the_fog_must_both_show_a_unit() {
    // It asks `sees_entity`, which in turn obeys this rule.
    let tall_grass = |game: &mut Builder| {
        game.visibility("test.tall_grass", |view, player, sightings, seen| {
            for (thing, seen) in sightings.iter().zip(seen) {
                *seen = thing.position.y < fx!(4) && sees_entity(view, player, thing.entity);
            }
        });
    };
    let (mut battle, runner) = watch_over("runner", "", tall_grass);
    for (goal, is_seen) in [([9, 0], true), ([9, 6], false), ([9, -3], true), ([36, -3], false)] {
        battle.order(2, Order::move_to(point(goal[0], goal[1])));
        battle.play(10);
        assert_eq!(is_known(&mut battle, runner), is_seen, "at {goal:?}");
    }
}

#[test]
fn a_players_view_tells_what_a_unit_can_hit_among_what_it_sees() {
    let types = "[units.spy]\nhealth = 10\ncloaked = true";
    let enemies = army(2, "dummy", 1, [10, 0]) + &army(2, "spy", 1, [0, 10]);
    let mut battle = Battle::new(&[types, &army(1, "rifle", 1, [0, 0]), &enemies]);
    battle.step();
    let (rifle, enemies, view) = (battle.units(1)[0], battle.units(2), battle.simulation.view());
    let answers = |view: &View<'_>| [0, 1].map(|it| can_hit(view, rifle, enemies[it]));
    assert_eq!(answers(&view), [true, true]);
    assert_eq!(answers(&battle.simulation.seen_by(Player(1))), [true, false]);
}
