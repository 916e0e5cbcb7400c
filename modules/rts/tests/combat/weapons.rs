//! Targets, shots, damage and death.

use samestep_core::math::Fixed;
use samestep_core::{Bool, Builder, Entity, Player, Subject, System, fx, record};
use samestep_rts::{
    Aim, Damage, Damaged, Died, Fired, Health, Landed, Modules, Mover, Order, Projectile,
};

use crate::{Battle, army, point};

pub(crate) fn gun(weapon: &str) -> String {
    format!("[units.gun]\nhealth = 50\nsight = 30\nweapon = {{ {weapon} }}\n")
}

#[test]
fn equals_kill_each_other_on_one_tick_wherever_their_entities_fall() {
    for bystanders in 0..6 {
        let between = army(0, "dummy", bystanders, [0, 90]);
        let mut battle =
            Battle::new(&[&army(1, "rifle", 1, [0, 0]), &between, &army(2, "rifle", 1, [30, 0])]);
        let duellists = [battle.units(1)[0], battle.units(2)[0]];
        battle.order(1, Order::attack_move(point(30, 0)));
        battle.order(2, Order::attack_move(point(0, 0)));
        let [(first, _, one), (second, _, other)] = battle.watch::<Died>(15)[..] else {
            panic!("not two deaths with {bystanders} bystanders");
        };
        assert_eq!((first, [other.killer, one.killer]), (second, duellists));
        assert_eq!((one.owner, one.killer_owner), (1, 2));
    }
}

#[test]
fn mirrored_armies_each_win_about_half_of_two_hundred_seeds() {
    let types = "[units.trooper]\nradius = 0.4\nspeed = 4\nhealth = 30\nsight = 12\n\
        weapon = { range = 8, damage = 9, cooldown = 0.8, accuracy = 0.75 }\n\
        [units.tank]\nradius = 1.1\nspeed = 3.2\nhealth = 120\nsight = 14\nweapon = { range = 12, \
        damage = 20, cooldown = 2.5, projectile_speed = 30, splash = 1.5, scatter = 1 }";
    let side = |player, x| army(player, "tank", 1, [x, 0]) + &army(player, "trooper", 20, [x, 0]);
    let mut wins = [0; 2];
    for seed in 0..200 {
        let seed = format!("seed = {seed}\n[settings]\n'rts.vision.extent' = 48");
        let mut battle = Battle::new(&[&seed, types, &side(1, -15), &side(2, 15)]);
        (1..=2).for_each(|player| battle.order(player, Order::attack_move(point(0, 0))));
        let is_over = |battle: &Battle| (1..=2).any(|player| battle.units(player).is_empty());
        while !is_over(&battle) {
            assert!(battle.simulation.tick() < 2400, "{seed}: nobody won");
            battle.play(1);
        }
        (1..=2).for_each(|p| wins[p - 1] += usize::from(!battle.units(p as u8).is_empty()));
    }
    println!("wins: {wins:?}");
    assert!(wins.iter().all(|wins| (80..=120).contains(wins)), "{wins:?}");
}

#[test]
fn the_rate_of_fire_is_exact_at_any_tick_rate_and_accuracy_is_a_chance() {
    for rate in [10, 20, 33, 60] {
        let settings = format!("[settings]\n'sim.tick_rate' = {rate}");
        let gun = gun("range = 10, damage = 1, cooldown = 0.13, accuracy = 0.75");
        let mut battle = Battle::new(&[
            &settings,
            &gun,
            &army(1, "gun", 1, [0, 0]),
            &army(2, "dummy", 1, [9, 0]),
        ]);
        assert!((399..=401).contains(&battle.watch::<Fired>(52).len()), "at {rate}");
        assert!((670..730).contains(&battle.points(battle.units(2)[0])), "at {rate}");
    }
}

#[test]
fn range_runs_from_edge_to_edge_and_allies_and_neutrals_are_left_alone() {
    let seats = "[[seat]]\nplayer = 1\nteam = 1\n[[seat]]\nplayer = 2\nteam = 1";
    for (extra, owner, x, is_shot) in
        [("", 2, 11, true), ("", 2, 12, false), ("", 0, 5, false), (seats, 2, 5, false)]
    {
        let armies = army(1, "gun", 1, [0, 0]) + &army(owner, "dummy", 1, [x, 0]);
        let mut battle = Battle::new(&[extra, &gun("range = 10, damage = 1"), &armies]);
        assert_eq!(!battle.watch::<Fired>(1).is_empty(), is_shot, "{owner} at {x}");
    }
}

#[test]
fn targets_go_by_class_then_priority_then_preference_then_distance() {
    let types =
        "[units.weak]\nhealth = 500\n[units.plane]\nhealth = 900\nclasses = 2\npriority = 1";
    let enemies = [("dummy", [4, 0]), ("dummy", [-5, 0]), ("weak", [0, 6]), ("plane", [0, -8])];
    let enemies: String = enemies.map(|(unit, at)| army(2, unit, 1, at)).concat();
    for (weapon, chosen) in [
        ("prefers = 'nearest'", 3),
        ("target_classes = 1", 0),
        ("target_classes = 1, prefers = 'weakest'", 2),
        ("target_classes = 1, prefers = 'strongest'", 0),
    ] {
        let gun = gun(&format!("range = 10, damage = 1, {weapon}"));
        let mut battle = Battle::new(&[types, &gun, &army(1, "gun", 1, [0, 0]), &enemies]);
        assert_eq!(battle.watch::<Fired>(1)[0].2.target, battle.units(2)[chosen], "{weapon}");
    }
}

#[test]
fn a_projectile_takes_its_time_and_follows_its_target_unless_it_scatters() {
    for (scatter, points) in [("0", 190), ("0.1", 200)] {
        let gun = gun(&format!(
            "range = 20, damage = 10, cooldown = 60, projectile_speed = 10, scatter = {scatter}"
        ));
        let mut battle =
            Battle::new(&[&gun, &army(1, "gun", 1, [0, 0]), &army(2, "runner", 1, [15, 0])]);
        battle.order(2, Order::move_to(point(15, 9)));
        assert!(battle.watch::<Landed>(1).is_empty());
        assert_eq!(battle.simulation.view().iter::<&Projectile>().count(), 1);
        assert_eq!(battle.watch::<Landed>(1).len(), 1);
        assert_eq!(battle.simulation.view().iter::<&Projectile>().count(), 0);
        assert_eq!(battle.points(battle.units(2)[0]), points);
    }
}

#[test]
fn splash_hurts_what_it_reaches_and_allies_only_if_asked_to() {
    for (friendly_fire, own_points) in [(false, 1000), (true, 990)] {
        let settings = format!("[settings]\n'rts.combat.friendly_fire' = {friendly_fire}");
        let gun = gun("range = 20, damage = 10, cooldown = 60, splash = 3");
        let enemies = [[10, 0], [13, 0], [15, 0]].map(|at| army(2, "dummy", 1, at)).concat();
        let own = army(1, "gun", 1, [0, 0]) + &army(1, "dummy", 1, [10, 2]);
        let mut battle = Battle::new(&[&settings, &gun, &own, &enemies]);
        battle.play(1);
        let points: Vec<_> = battle.units(2).iter().map(|&unit| battle.points(unit)).collect();
        assert_eq!((points, battle.points(battle.units(1)[1])), (vec![990, 990, 1000], own_points));
    }
}

#[test]
fn scattered_shots_land_all_over_their_circle() {
    let gun = gun("range = 20, damage = 1, cooldown = 0.1, projectile_speed = 99, scatter = 2");
    let mut battle = Battle::new(&[&gun, &army(1, "gun", 1, [0, 0]), &army(2, "dummy", 1, [9, 0])]);
    let landings = battle.watch::<Landed>(40);
    let within =
        |metres| landings.iter().filter(|it| it.2.at.is_within(point(9, 0), metres)).count();
    assert_eq!(within(fx!(2.001)), landings.len());
    assert!((70..130).contains(&within(fx!(1))));
    assert_eq!(1000 - battle.points(battle.units(2)[0]) as usize, within(fx!(0.5)));
}

record! {
    struct Armour = "test.armour" {
        points: Fixed,
        spare: [u8; 7],
        repairs: Bool,
    }
}

fn declare_armour(game: &mut Builder) {
    samestep_rts::install(game);
    game.component::<Armour>();
    game.table::<Armour>();
}

#[test]
fn systems_change_and_add_to_the_damage_with_carried_components() {
    let armour = "[units.dummy.components]\ntest.armour = { points = 3, repairs = true }";
    let armies = army(1, "rifle", 2, [0, 0]) + &army(2, "dummy", 1, [5, 0]);
    let mut battle = Battle::with(&[armour, &armies], None, |game| {
        declare_armour(game);
        let between = |id| System::new(id).after("rts.combat.fire").before("rts.combat.resolve");
        game.system(between("test.a_armour"), |tick| {
            for row in 0..tick.list::<Damage>(Subject::World).len() {
                let target = tick.list::<Damage>(Subject::World)[row].target;
                let armour = tick.get::<Armour>(target).unwrap().points;
                tick.list_mut::<Damage>(Subject::World).unwrap()[row].amount -= armour;
            }
        });
        game.parallel_system::<&Armour>(between("test.b_repair"), |step, armour| {
            if armour.repairs.get() {
                step.send(step.entity(), Damage { amount: fx!(-0.5), ..Damage::default() });
            }
        });
    });
    assert!(battle.get::<Armour>(battle.units(1)[0]).is_none());
    let amounts: Vec<_> = battle.watch::<Damaged>(1).iter().map(|it| it.2.amount).collect();
    assert_eq!(amounts[..2], [fx!(13.5), fx!(-0.5)]);
}

#[test]
fn a_mistake_in_a_carried_component_is_located() {
    let error = |line: &str, define: fn(&mut Builder)| {
        let part = format!("[units.dummy.components]\n{line}");
        Battle::try_with(&[&part], None, define).err().unwrap().to_string()
    };
    let misspelt = error("'test.armour' = { ponts = 3 }", declare_armour);
    assert!(misspelt.contains("a.toml:4:19") && misspelt.contains("`points`"), "{misspelt}");
    assert!(error("'test.armor' = {}", declare_armour).contains("did you mean `test.armour`"));
    assert!(error("'test.armour' = {}", Builder::component::<Armour>).contains("rts::carried"));
}

#[test]
fn a_system_that_takes_the_last_points_causes_a_death() {
    let mut battle = Battle::with(&[&army(1, "dummy", 1, [3, 4])], None, |game| {
        game.system("test.curse", |tick| {
            tick.for_each::<&mut Health>(|_, health| health.points = Fixed::ZERO);
        });
    });
    let [(_, _, death)] = battle.watch::<Died>(1)[..] else { panic!("not one death") };
    assert_eq!((death.at, death.killer), (point(3, 4), Entity::NULL));
}

#[test]
fn each_set_of_modules_plays_and_leaves_out_the_others() {
    for bits in 0..32 {
        let modules = Modules::from_bits(bits).unwrap();
        let armies = army(1, "rifle", 3, [0, 0]) + &army(2, "dummy", 1, [5, 0]);
        let mut battle =
            Battle::with(&[&armies], None, |game| samestep_rts::install_only(game, modules));
        let has = |module| modules | module == modules;
        let unit = battle.units(1)[0];
        assert_eq!(!battle.watch::<Fired>(1).is_empty(), has(Modules::COMBAT));
        assert_eq!(battle.get::<Aim>(unit).is_some(), has(Modules::COMBAT));
        let moves = has(Modules::MOVEMENT) || has(Modules::ORDERS);
        assert_eq!(battle.get::<Mover>(unit).is_some(), moves);
        let order = battle.simulation.submit(Player(1), Order::hold(), &[unit]);
        assert_eq!(order.is_ok(), has(Modules::ORDERS));
    }
}

#[test]
fn a_weapon_without_range_hits_what_it_touches() {
    for (health, radius) in [(10, "0.5"), (0, "0.5"), (10, "3")] {
        let types = format!(
            "[units.sword]\nspeed = 4\nsight = 12\nhealth = {health}\nweapon = {{ damage = 5 }}\n\
             [units.post]\nhealth = 10\nradius = {radius}"
        );
        let armies = army(1, "sword", 1, [0, 0]) + &army(2, "post", 1, [9, 0]);
        assert_eq!(Battle::new(&[&types, &armies]).watch::<Died>(9).len(), 1, "{health} {radius}");
    }
}

#[test]
fn a_projectile_does_not_follow_its_target_out_of_sight() {
    let gun = gun("range = 29, damage = 10, cooldown = 60, projectile_speed = 5");
    let mut battle =
        Battle::new(&[&gun, &army(1, "gun", 1, [0, 0]), &army(2, "runner", 1, [28, 0])]);
    battle.order(2, Order::move_to(point(40, 0)));
    assert!(battle.watch::<Landed>(12)[0].2.at.x < fx!(32));
}
