//! Whom a unit fights of its own accord.

use samestep_core::math::Fixed;
use samestep_core::{Builder, Entity, Ref, fx};
use samestep_rts::{Aim, Died, Fired, Order, Stance, Unit, on_target_choice};

use crate::weapons::gun;
use crate::{Battle, army, point};

const TYPES: &str = "
[units]
sword = { radius = 0.4, speed = 4, health = 100, sight = 12, weapon = { range = 0.3, damage = 20 } }
cannon = { health = 60, sight = 40, weapon = { range = 17, damage = 10, cooldown = 2 } }
mast = { sight = 60 }
";

#[test]
fn the_seed_settles_a_tie_between_targets_and_between_killers() {
    let (mut firsts, mut killers) = (0, 0);
    for seed in 0..100 {
        let seed = format!("seed = {seed}\n[settings]\n'rts.vision.extent' = 16");
        let gun = gun("range = 9, damage = 1000");
        let play = |guns: &str, dummies: &str| Battle::new(&[&seed, &gun, guns, dummies]);
        let pair = |player, unit| army(player, unit, 1, [5, 0]) + &army(player, unit, 1, [-5, 0]);
        let death = play(&army(1, "gun", 1, [0, 0]), &pair(2, "dummy")).watch::<Died>(1)[0].2;
        firsts += u32::from(death.at.x > Fixed::ZERO);
        let death = play(&pair(1, "gun"), &army(2, "dummy", 1, [0, 0])).watch::<Died>(1)[0].2;
        killers += death.killer.index();
    }
    assert!((35..=65).contains(&firsts) && (35..=65).contains(&killers), "{firsts}, {killers}");
}

/// A map of 40 by 90 m with a river from x = 20 to 22, which ends at y = `length`.
fn river(length: usize) -> String {
    let (wet, dry) = (format!("{}WW{}\n", ".".repeat(20), ".".repeat(18)), ".".repeat(40) + "\n");
    format!(
        "type octile\nheight 90\nwidth 40\nmap\n{}{}",
        wet.repeat(length),
        dry.repeat(90 - length)
    )
}

#[test]
fn a_unit_prefers_an_enemy_that_it_can_walk_to() {
    let enemies = army(2, "dummy", 1, [9, 15]) + &army(2, "dummy", 40, [24, 15]);
    let parts = [TYPES, &army(1, "sword", 1, [18, 15]), &enemies];
    let mut battle = Battle::with(&parts, Some(&river(90)), |_| {});
    let (shots, reachable) = (battle.watch::<Fired>(5), battle.units(2)[0]);
    assert!(shots.len() >= 2 && shots.iter().all(|shot| shot.2.target == reachable));
}

#[test]
fn an_aircraft_goes_for_the_nearest_enemy_whatever_lies_between() {
    let hawk = "[movement.air]\naltitude = 5\n[units.hawk]\nmovement = 'air'\nspeed = 4\n\
        sight = 12\nweapon = { range = 0.3, damage = 1 }";
    let enemies = army(2, "dummy", 1, [9, 15]) + &army(2, "dummy", 1, [24, 15]);
    let parts = [hawk, &army(1, "hawk", 1, [18, 15]), &enemies];
    let mut battle = Battle::with(&parts, Some(&river(90)), |_| {});
    let (shots, nearest) = (battle.watch::<Fired>(5), battle.units(2)[1]);
    assert!(shots.len() >= 2 && shots.iter().all(|shot| shot.2.target == nearest));
}

#[test]
fn a_unit_leaves_an_enemy_beyond_a_far_ford_for_one_that_shoots_at_it() {
    let pike = "[units.pike]\nhealth = 100\nweapon = { range = 0.3, damage = 1 }";
    let enemies = army(2, "cannon", 1, [8, 15]) + &army(2, "pike", 1, [23, 15]);
    let parts = [TYPES, pike, &army(1, "sword", 1, [18, 15]), &enemies];
    let mut battle = Battle::with(&parts, Some(&river(85)), |_| {});
    let cannon = battle.units(2)[0];
    assert!(battle.watch::<Died>(9).iter().map(|death| death.1).eq([cannon.into()]));
}

/// A cannon shells a sword from beyond its lookout. Returns how far each sword has gone after 3 s.
fn shelling(more: &str, define: impl FnOnce(&mut Builder)) -> Vec<Fixed> {
    let swords = [[0, 0], [-2, 3], [-9, 0]];
    let armies = swords.map(|at| army(1, "sword", 1, at)).concat() + &army(2, "cannon", 1, [17, 0]);
    let mut battle = Battle::with(&[TYPES, &armies, more], None, define);
    battle.play(3);
    let units = battle.units(1).into_iter().zip(swords);
    units.map(|(unit, [x, y])| battle.position(unit).distance(point(x, y))).collect()
}

#[test]
fn a_unit_answers_fire_that_its_team_sees_and_calls_the_friends_near_it() {
    let mast = army(1, "mast", 1, [0, -20]);
    let went = |more: &str, define: fn(&mut Builder)| -> Vec<_> {
        shelling(more, define).into_iter().map(|metres| metres > fx!(8)).collect()
    };
    let setting = |line| format!("{mast}[settings]\n{line}");
    assert_eq!(went(&mast, |_| {}), [true, true, false]);
    assert_eq!(went(&setting("'rts.combat.help_radius' = 0"), |_| {}), [true, false, false]);
    assert_eq!(went(&setting("'rts.combat.answer_seconds' = 0"), |_| {}), [false; 3]);
    let unseen = shelling("", |_| {});
    assert!(unseen[0] < fx!(6.5) && unseen[2] == Fixed::ZERO, "they found a cannon in the fog");
    let defend = |game: &mut Builder| {
        game.system("test.defend", |tick| {
            tick.for_each::<&mut Aim>(|_, aim| aim.stance = Stance::DEFENSIVE);
        });
    };
    assert_eq!(went(&mast, defend), [false; 3]);
}

#[test]
fn a_unit_leaves_a_harmless_target_for_one_that_shoots_at_it() {
    let own = army(1, "sword", 1, [0, 0]) + &army(1, "mast", 1, [0, -20]);
    let enemies = army(2, "dummy", 1, [-1, 0]) + &army(2, "cannon", 1, [15, 0]);
    let mut battle = Battle::new(&[TYPES, &own, &enemies]);
    let cannon = battle.units(2)[1];
    assert!(battle.watch::<Died>(9).iter().map(|death| death.1).eq([cannon.into()]));
}

#[test]
fn an_unarmed_unit_calls_for_help() {
    let own = army(1, "runner", 1, [0, 0])
        + &army(1, "sword", 1, [-3, 0])
        + &army(1, "mast", 1, [0, -20]);
    let mut battle = Battle::new(&[TYPES, &own, &army(2, "cannon", 1, [15, 0])]);
    battle.play(9);
    assert!(battle.units(2).is_empty());
}

#[test]
fn weapons_that_avoid_overkill_spend_just_the_shots_that_kill() {
    for weapon in
        ["projectile_speed = 8", "wind_up = 0.4", "wind_up = 0.4, projectile_speed = 8", ""]
    {
        let volley = |avoids: bool| {
            let types = format!(
                "[damage_kinds.arrow]\navoids_overkill = {avoids}\n[units.hare]\nhealth = 30\n{}",
                gun(&format!(
                    "damage_kind = 'arrow', range = 25, damage = 10, cooldown = 9, {weapon}"
                ))
            );
            let hares = [14, 16, 18, 20].map(|x| army(2, "hare", 1, [x, 0])).concat();
            let mut battle = Battle::new(&[&types, &army(1, "gun", 15, [0, 0]), &hares]);
            (battle.watch::<Fired>(5).len(), battle.units(2).len())
        };
        assert_eq!([false, true].map(volley), [(15, 3), (12, 0)], "{weapon}");
    }
}

#[test]
fn a_hook_ranks_and_refuses_targets_but_not_an_order() {
    let enemies =
        army(2, "runner", 1, [3, 0]) + &army(2, "dummy", 1, [5, 0]) + &army(2, "dummy", 1, [0, 8]);
    let parts = [&*gun("range = 9, damage = 1"), &army(1, "gun", 1, [0, 0]), &enemies];
    let mut battle = Battle::with(&parts, None, |game| {
        on_target_choice(game, "test.b_spare_runners", |view, candidate| {
            let is_runner = view.get::<Unit>(candidate.target)?.unit_type == Ref::new("runner");
            (!is_runner).then_some(candidate.priority)
        });
        on_target_choice(game, "test.a_later_the_last", |view, candidate| {
            Some(i32::from(view.tick() > 30 && candidate.target == Entity::new(3, 1)))
        });
    });
    let enemies = battle.units(2);
    let targets = battle.watch::<Fired>(3).into_iter().map(|shot| shot.2.target);
    assert!(targets.eq([enemies[1], enemies[1], enemies[2]]));
    battle.order(1, Order::attack(enemies[0]));
    assert_eq!(battle.watch::<Fired>(1)[0].2.target, enemies[0]);
}
