//! What a shot hits, and how hard: armour, splash, aircraft, heights and buildings.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Ref, fx};
use samestep_rts::{Damage, Fired, Health, Landed, Order, Projectile, deal};

use crate::gunnery::PLANE;
use crate::weapons::gun;
use crate::{Battle, army, point};

const ARMOUR: &str = "
[armour]
light = {}
heavy = { reduction = 3 }
ghostly = {}

[damage_kinds]
arrow = { against = { light = 1.5, heavy = 0.5, ghostly = 0 } }
magic = { pierces = true }

[units]
scout = { health = 100, armour = 'light' }
knight = { health = 100, armour = 'heavy' }
ghost = { health = 100, armour = 'ghostly' }
";

fn all_points(battle: &Battle, player: u8) -> Vec<i32> {
    battle.units(player).iter().map(|&unit| battle.points(unit)).collect()
}

#[test]
fn damage_follows_the_table_of_kinds_against_armour() {
    for (weapon, unit, loss) in [
        ("damage = 10, damage_kind = 'arrow'", "scout", 15),
        ("damage = 10, damage_kind = 'arrow'", "knight", 2),
        ("damage = 10, damage_kind = 'arrow'", "runner", 10),
        ("damage = 10, damage_kind = 'magic'", "knight", 10),
        ("damage = 10", "knight", 7),
        ("damage = 2", "knight", 1),
    ] {
        let armies = army(1, "gun", 1, [0, 0]) + &army(2, unit, 1, [5, 0]);
        let mut battle = Battle::new(&[ARMOUR, &gun(&format!("range = 9, {weapon}")), &armies]);
        battle.play(1);
        let health = battle.get::<Health>(battle.units(2)[0]).unwrap();
        assert_eq!(health.maximum - health.points, Fixed::from_int(loss), "{weapon} on {unit}");
    }
}

#[test]
fn a_weapon_ignores_the_immune_and_can_prefer_the_vulnerable() {
    let enemies =
        army(2, "ghost", 1, [2, 0]) + &army(2, "knight", 1, [4, 0]) + &army(2, "scout", 1, [6, 0]);
    for (prefers, chosen) in [("nearest", 1), ("vulnerable", 2)] {
        let gun =
            gun(&format!("range = 9, damage = 10, damage_kind = 'arrow', prefers = '{prefers}'"));
        let mut battle = Battle::new(&[ARMOUR, &gun, &army(1, "gun", 1, [0, 0]), &enemies]);
        assert_eq!(battle.watch::<Fired>(1)[0].2.target, battle.units(2)[chosen]);
    }
}

#[test]
fn a_games_own_blows_meet_armour_and_its_healing_is_not_reduced() {
    let mut battle = Battle::with(&[ARMOUR, &army(1, "knight", 1, [0, 0])], None, |game| {
        game.system("test.smite", |tick| {
            let target = samestep_core::Entity::new(0, 1);
            let blow = Damage { target, ..Damage::default() };
            match tick.tick() {
                1 => deal(tick, Damage { amount: fx!(40), damage_kind: Ref::new("arrow"), ..blow }),
                5 => deal(tick, Damage { amount: fx!(-2), ..blow }),
                _ => {}
            }
        });
    });
    battle.play(1);
    assert_eq!(all_points(&battle, 1), [85]);
}

#[test]
fn splash_falls_off_evenly_to_its_edge() {
    let kind = "[damage_kinds.blast]\nsplash_edge = 0.2\n[units.post]\nhealth = 1000\nradius = 1";
    let gun = gun("range = 20, damage = 100, cooldown = 60, splash = 4, damage_kind = 'blast'");
    let posts = [[10, 0], [13, 0], [10, 5], [16, 0]].map(|at| army(2, "post", 1, at)).concat();
    let mut battle = Battle::new(&[kind, &gun, &army(1, "gun", 1, [0, 0]), &posts]);
    battle.play(1);
    assert_eq!(all_points(&battle, 2), [900, 940, 980, 1000]);
}

#[test]
fn a_weapon_hits_the_air_or_the_ground_as_its_kind_says_and_a_sword_no_aircraft() {
    for (range, hits, expected) in [
        ("9", "by_range", [true, true]),
        ("1.5", "by_range", [true, false]),
        ("1.5", "both", [true, true]),
        ("9", "ground", [true, false]),
        ("9", "air", [false, true]),
    ] {
        let is_shot = ["dummy", "plane"].map(|unit| {
            let kind = format!("[damage_kinds.own]\nhits = '{hits}'");
            let gun = gun(&format!("range = {range}, damage = 1, damage_kind = 'own'"));
            let armies = army(1, "gun", 1, [0, 0]) + &army(2, unit, 1, [2, 0]);
            !Battle::new(&[PLANE, &kind, &gun, &armies]).watch::<Fired>(1).is_empty()
        });
        assert_eq!(is_shot, expected, "{hits} at {range}");
    }
}

#[test]
fn splash_keeps_to_the_height_of_its_target() {
    let gun = gun("range = 20, damage = 10, cooldown = 60, splash = 4");
    for (places, expected) in [([9, 11], [990, 1000]), ([11, 9], [1000, 990])] {
        let enemies = army(2, "dummy", 1, [places[0], 0]) + &army(2, "plane", 1, [places[1], 0]);
        let mut battle = Battle::new(&[PLANE, &gun, &army(1, "gun", 1, [0, 0]), &enemies]);
        battle.play(1);
        assert_eq!(all_points(&battle, 2), expected);
    }
}

#[test]
fn a_shot_flies_from_its_shooters_height_to_its_targets() {
    let types = "[movement.high]\naltitude = 16\n[units.bomber]\nmovement = 'high'\nsight = 30\n\
        weapon = { range = 30, damage = 10, cooldown = 60, projectile_speed = 10 }";
    let armies = army(1, "bomber", 1, [0, 0]) + &army(2, "plane", 1, [20, 0]);
    let mut battle = Battle::new(&[PLANE, types, &armies]);
    assert_eq!(battle.watch::<Fired>(1)[0].2.height, fx!(16));
    let view = battle.simulation.view();
    let (_, (at, _)) = view.iter::<(&Transform, &Projectile)>().next().unwrap();
    assert!((at.position.z - (fx!(16) - at.position.x / 2)).abs() < fx!(0.001), "{at:?}");
    assert_eq!(battle.watch::<Landed>(2)[0].2.height, fx!(6));
}

const WALL: &str = "[units.wall]\nhealth = 1000\nfootprint = [2, 40]\n[units.mast]\nsight = 60";

#[test]
fn a_long_building_is_in_range_along_its_sides_and_nowhere_else() {
    // It covers x from -1 to 1, and y from -20 to 20.
    for (at, is_shot) in
        [([5, 0], true), ([6, 0], false), ([-5, 19], true), ([0, -24], true), ([4, 24], false)]
    {
        let armies = army(2, "wall", 1, [0, 0]) + &army(1, "gun", 1, at);
        let mut battle =
            Battle::new(&[WALL, &gun("range = 4, damage = 1, projectile_speed = 20"), &armies]);
        battle.play(1);
        assert_eq!(all_points(&battle, 2), [1000 - i32::from(is_shot)], "from {at:?}");
    }
}

#[test]
fn a_splash_hurts_a_building_once_by_its_nearest_point() {
    for (x, points) in [(9, 990), (12, 1000)] {
        let gun = gun("range = 6, damage = 10, cooldown = 60, splash = 9");
        let enemies = army(2, "wall", 1, [0, 0]) + &army(2, "dummy", 1, [x, 15]);
        let mut battle = Battle::new(&[WALL, &gun, &enemies, &army(1, "gun", 1, [x + 5, 15])]);
        battle.play(1);
        assert_eq!(all_points(&battle, 2), [points, 990]);
    }
}

#[test]
fn a_sword_walks_up_to_the_side_of_a_building() {
    let sword = "[units.sword]\nspeed = 4\nsight = 12\nweapon = { range = 0.3, damage = 10 }";
    let armies = army(2, "wall", 1, [0, 0]) + &army(1, "sword", 1, [9, 12]);
    let mut battle = Battle::new(&[WALL, sword, &armies]);
    battle.order(1, Order::attack_move(point(3, 12)));
    let shots = battle.watch::<Fired>(5);
    assert!(shots.len() >= 2 && shots.iter().all(|shot| shot.2.from.x < fx!(1.9)), "{shots:?}");
}
