//! Wind-up, minimum range, turrets, and several weapons on a unit.

use samestep_core::math::Fixed;
use samestep_core::{Entity, Player, fx};
use samestep_rts::{
    Aim, Fired, Order, TooClose, Turret, TurretAngles, Weapon, WindUp, WindingUp, can_hit,
};

use crate::weapons::gun;
use crate::{Battle, army, point};

pub(crate) const PLANE: &str = "[movement.air]\naltitude = 6\n\
    [units.plane]\nhealth = 1000\nspeed = 5\nmovement = 'air'\n";
const TANK: &str = "
[damage_kinds]
shell.hits = 'ground'
flak.hits = 'air'

[units.tank]
health = 100
speed = 3
sight = 20
weapon = { range = 8, damage = 50, damage_kind = 'shell' }

[[units.tank.extra_weapons]]
weapon = { range = 6, damage = 1, cooldown = 0.25, damage_kind = 'flak' }
turret = { turn_rate = 100 }
";

fn ticks<E>(events: Vec<(u32, samestep_core::Subject, E)>) -> Vec<u32> {
    events.iter().map(|event| event.0).collect()
}

#[test]
fn a_wind_up_delays_each_shot_and_keeps_the_rate_of_fire() {
    for rate in [10, 20, 60] {
        let settings = format!("[settings]\n'sim.tick_rate' = {rate}");
        let gun = gun("range = 10, damage = 1, wind_up = 0.3");
        let armies = army(1, "gun", 1, [0, 0]) + &army(2, "dummy", 1, [9, 0]);
        let battle = || Battle::new(&[&settings, &gun, &armies]);
        let starts = [1, 1 + rate, 1 + 2 * rate];
        assert_eq!(ticks(battle().watch::<WindingUp>(3)), starts);
        assert_eq!(ticks(battle().watch::<Fired>(3)), starts.map(|tick| tick + rate * 3 / 10));
    }
}

#[test]
fn an_order_interrupts_a_wind_up_without_spending_the_shot() {
    let types = "[units.bow]\nspeed = 4\nsight = 20\n\
        weapon = { range = 10, damage = 1, wind_up = 1.5, cooldown = 60 }";
    let mut battle =
        Battle::new(&[types, &army(1, "bow", 1, [0, 0]), &army(2, "dummy", 1, [9, 0])]);
    let (bow, dummy) = (battle.units(1)[0], battle.units(2)[0]);
    battle.play(1);
    assert_eq!(battle.get::<WindUp>(bow).unwrap().target, dummy);
    battle.order(1, Order::move_to(point(5, 8)));
    assert!(battle.watch::<Fired>(1).is_empty() && battle.get::<WindUp>(bow).is_none());
    // Repeating the same attack must not start it afresh.
    for _ in 0..40 {
        battle.order(1, Order::attack(dummy));
        battle.step();
    }
    assert_eq!(battle.points(dummy), 999);
}

#[test]
fn a_blow_that_has_begun_lands_unless_its_target_gets_well_away() {
    for (wind_up, points) in [("0.5", 190), ("2", 200)] {
        let gun = gun(&format!("range = 4.1, damage = 10, wind_up = {wind_up}"));
        let armies = army(1, "gun", 1, [0, 0]) + &army(2, "runner", 1, [5, 0]);
        let mut battle = Battle::new(&[&gun, &armies]);
        battle.order(2, Order::move_to(point(20, 0)));
        battle.play(3);
        assert_eq!(battle.points(battle.units(2)[0]), points, "{wind_up}");
    }
}

#[test]
fn a_weapon_passes_over_what_is_within_its_minimum_range() {
    let gun = gun("range = 10, minimum_range = 3, damage = 1");
    let near = army(1, "gun", 1, [0, 0]) + &army(2, "dummy", 1, [3, 0]);
    let mut battle = Battle::new(&[&gun, &near]);
    assert!(battle.watch::<Fired>(2).is_empty());
    assert!(battle.get::<TooClose>(battle.units(1)[0]).is_some());

    let mut battle = Battle::new(&[&gun, &near, &army(2, "dummy", 1, [0, 9])]);
    battle.play(2);
    assert_eq!(
        battle.units(2).iter().map(|&it| battle.points(it)).collect::<Vec<_>>(),
        [1000, 998]
    );
    assert!(battle.get::<TooClose>(battle.units(1)[0]).is_none());
}

#[test]
fn a_unit_backs_away_from_a_target_that_is_too_close() {
    let types = "[units.mortar]\nspeed = 2\nsight = 20\n\
        weapon = { range = 10, minimum_range = 4, damage = 1 }";
    let armies = army(1, "mortar", 1, [0, 0]) + &army(2, "dummy", 1, [2, 0]);
    let mut battle = Battle::new(&[types, &armies]);
    let shots = battle.watch::<Fired>(5);
    assert!(
        shots.len() >= 2 && shots.iter().all(|shot| shot.2.from.distance(point(2, 0)) >= fx!(4.99))
    );
}

#[test]
fn a_turret_shoots_once_it_has_turned_and_returns_to_the_front() {
    let types = "[units.tower]\nturn_rate = 0\nsight = 20\nweapon = { range = 10, damage = 500 }\n\
        turret = { turn_rate = 1 }";
    for side in [-1, 1] {
        let armies = army(1, "tower", 1, [0, 0]) + &army(2, "dummy", 1, [0, 5 * side]);
        let mut battle = Battle::new(&[types, &armies]);
        let tower = battle.units(1)[0];
        // A quarter turn takes 1.57 s.
        assert_eq!(ticks(battle.watch::<Fired>(2)), [32]);
        let angle = battle.get::<Turret>(tower).unwrap().angle;
        assert!((angle - Fixed::HALF_PI * side).abs() < fx!(0.001), "{angle}");
        battle.play(3);
        assert_eq!(battle.get::<Turret>(tower).unwrap().angle, Fixed::ZERO);
    }
}

#[test]
fn a_weapon_that_fires_on_the_move_does_not_delay_its_unit() {
    let ride = |fires: bool| {
        let types = format!(
            "[units.rider]\nspeed = 5\nsight = 20\nweapon = {{ range = 8, damage = 1, cooldown = 0.5 }}\n\
             turret = {{ fires_on_move = {fires} }}"
        );
        let armies = army(1, "rider", 1, [-20, 0]) + &army(2, "dummy", 1, [0, 5]);
        let mut battle = Battle::new(&[&types, &armies]);
        battle.order(1, Order::move_to(point(30, 0)));
        (battle.watch::<Fired>(8).len(), battle.position(battle.units(1)[0]))
    };
    let [(none, end), (shots, same_end)] = [false, true].map(ride);
    assert_eq!((none, shots, same_end), (0, 6, end));
}

#[test]
fn each_weapon_of_a_unit_has_its_own_target_and_rate() {
    let armies =
        army(1, "tank", 1, [0, 0]) + &army(2, "dummy", 1, [7, 0]) + &army(2, "plane", 1, [0, 5]);
    let mut battle = Battle::new(&[TANK, PLANE, &armies]);
    let (tank, enemies) = (battle.units(1)[0], battle.units(2));
    let shots = battle.watch::<Fired>(2);
    assert!(shots.iter().all(|(.., shot)| shot.target == enemies[shot.weapon as usize]));
    assert_eq!([battle.points(enemies[0]), battle.points(enemies[1])], [900, 992]);
    assert_eq!(battle.get::<Aim>(tank).unwrap().target, enemies[0]);
    let angle = battle.get::<TurretAngles>(tank).unwrap().angles[0];
    assert!((angle - Fixed::HALF_PI).abs() < fx!(0.01), "{angle}");
}

#[test]
fn a_unit_goes_for_what_only_its_second_weapon_can_hit() {
    for is_ordered in [false, true] {
        let mut armies = army(1, "tank", 1, [0, 0]) + &army(2, "plane", 1, [15, 0]);
        if is_ordered {
            armies += &army(2, "dummy", 1, [4, 4]);
        }
        let mut battle = Battle::new(&[TANK, PLANE, &armies]);
        let (tank, enemies) = (battle.units(1)[0], battle.units(2));
        assert!(can_hit(&battle.simulation.view(), tank, enemies[0]));
        if is_ordered {
            battle.order(1, Order::attack(enemies[0]));
        }
        battle.play(6);
        assert!(enemies.iter().all(|&enemy| battle.points(enemy) < 995), "{is_ordered}");
    }
}

#[test]
fn a_type_may_have_extra_weapons_alone() {
    let types =
        "[units.odd]\nsight = 20\nextra_weapons = [{}, { weapon = { range = 9, damage = 3 } }]";
    let mut battle =
        Battle::new(&[types, &army(1, "odd", 1, [0, 0]), &army(2, "dummy", 1, [5, 0])]);
    assert!(battle.watch::<Fired>(2).iter().map(|shot| shot.2.weapon).eq([2, 2]));
}

#[test]
fn a_system_can_give_a_weapon_a_wind_up_and_take_it_away() {
    let armies = army(1, "gun", 1, [0, 0]) + &army(2, "dummy", 1, [5, 0]);
    let mut battle = Battle::with(&[&gun("range = 9, damage = 1"), &armies], None, |game| {
        game.system("test.tamper", |tick| {
            let wind_up = if (10..25).contains(&tick.tick()) { fx!(0.5) } else { Fixed::ZERO };
            tick.for_each::<&mut Weapon>(|_, weapon| weapon.wind_up = wind_up);
        });
    });
    let shots = ticks(battle.watch::<Fired>(3));
    assert!(matches!(shots[..], [1, 31..=35, 41]), "{shots:?}");
    assert!(battle.simulation.seen_by(Player(1)).get::<WindUp>(Entity::new(0, 1)).is_none());
}

#[test]
fn a_number_out_of_range_is_located_in_any_weapon() {
    for (line, place) in [
        ("weapon = { wind_up = -1 }", "a.toml:4:22"),
        ("extra_weapons = [{ weapon = { minimum_range = 300 } }]", "a.toml:4:47"),
        ("armour = 'plate'", "a.toml:4:10"),
    ] {
        let part = format!("[units.odd]\n{line}");
        let error = Battle::try_with(&[&part], None, |_| {}).err().unwrap().to_string();
        assert!(error.contains(place), "{error}");
    }
}
