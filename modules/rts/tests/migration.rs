//! Living units follow a patch to their types.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Builder, Definition, Entity, Player, Ref, SavedSnapshot, Setup, Simulation, Subject, System,
    Tick, fx, record,
};
use samestep_rts::{
    Health, Modifier, Mover, Order, Sight, StartingUnits, Stat, UnitType, Weapon, add_modifier,
};

record! {
    struct Cargo = "game.cargo" { capacity: u32, load: u32, label: [u8; 4] }
}

const RIFLE: [(&str, &str); 6] = [
    ("speed", "4"),
    ("sight", "12"),
    ("health", "100"),
    ("weapon.range", "8"),
    ("weapon.damage", "1"),
    ("weapon.cooldown", "0.8"),
];

fn unit(index: u32) -> Entity {
    Entity::new(index, 1)
}

/// `patch` changes the type `rifle`. `start` runs once, after the units have been placed.
fn game(patch: &[(&str, &str)], cargo: Option<Cargo>, start: fn(&mut Tick<'_>)) -> Definition {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    game.row("rifle", UnitType::default());
    for (field, value) in RIFLE.iter().chain(patch) {
        game.set(&format!("units.rifle.{field}"), value);
    }
    game.component::<Cargo>();
    game.table::<Cargo>();
    cargo.map(|cargo| game.row("rifle", cargo));
    game.start_system(System::new("game.start").after("rts.units.start"), start);
    game.freeze().unwrap()
}

/// Units 0 and 1 are the first player's, and 2 is the second's, within range of them.
fn start(game: &Definition) -> Simulation {
    let army = |player, count, x| {
        let at = Vector2::new(Fixed::from_int(x), fx!(5));
        StartingUnits { at, unit_type: Ref::new("rifle"), count, player, group: 0 }
    };
    let mut setup = Setup::new(7, 2);
    setup.set_part(&[army(1, 2, 5), army(2, 1, 10)]);
    Simulation::new(game, setup).unwrap()
}

fn migrate(old: &Simulation, new: &Definition) -> (Simulation, Vec<String>) {
    let saved = SavedSnapshot::from_bytes(&old.save().unwrap().to_bytes()).unwrap();
    let loaded = saved.migrate(new).unwrap();
    (Simulation::from_snapshot(&loaded.snapshot), loaded.changes)
}

/// Each unit's components and lists, but for its place.
fn equipment(simulation: &Simulation) -> Vec<String> {
    let mut values = Vec::new();
    simulation.save().unwrap().for_each_value(
        |subject, id| matches!(subject, Subject::Entity(_)) && id != "sim.transform",
        |it| values.push(format!("{} {} {}", it.holder, it.id, it.value)),
    );
    values
}

fn modify_every_stat(tick: &mut Tick<'_>) {
    for stat in [Stat::SPEED, Stat::SIGHT, Stat::RANGE, Stat::COOLDOWN, Stat::DAMAGE, Stat::HEALTH]
    {
        let plain = Modifier { stat, ..Modifier::default() };
        add_modifier(tick, Subject::World, Modifier { multiply: fx!(1.1), ..plain });
        add_modifier(tick, Player(1), Modifier { add: fx!(1.3), multiply: fx!(0.7), ..plain });
        add_modifier(tick, unit(1), Modifier { increase: fx!(0.1), multiply: fx!(1.9), ..plain });
    }
}

#[test]
fn a_migrated_unit_is_as_a_new_one_with_or_without_modifiers() {
    let cargo = |capacity| Some(Cargo { capacity, load: 0, label: *b"wood" });
    let numbers = "radius turn_rate speed sight health classes priority weapon.range weapon.damage \
                   weapon.cooldown weapon.projectile_speed weapon.splash weapon.scatter \
                   weapon.lookout weapon.target_classes energy.maximum transport.capacity";
    let changes = numbers.split_whitespace().map(|field| (field, "2")).chain([
        ("weapon.accuracy", "0.5"),
        ("weapon.prefers", "weakest"),
        ("weapon.damage", "0"),
        ("health", "0"),
        ("sight", "0"),
    ]);
    let mut patches: Vec<_> = changes.map(|change| (vec![change], cargo(10))).collect();
    patches.push((vec![("health", "0"), ("weapon.damage", "0")], cargo(10)));
    patches.extend([cargo(20), None].map(|cargo| (vec![], cargo)));
    for prepare in [|_: &mut Tick<'_>| (), modify_every_stat] {
        for (patch, new_cargo) in &patches {
            let games = [game(&[], cargo(10), prepare), game(patch, *new_cargo, prepare)];
            for [old, new] in [[&games[0], &games[1]], [&games[1], &games[0]]] {
                let (migrated, changes) = migrate(&start(old), new);
                assert_eq!(equipment(&migrated), equipment(&start(new)), "{patch:?}");
                let is_total = |line: &String| line.ends_with("; 0 keep their own");
                assert!(!changes.is_empty() && changes.iter().all(is_total), "{changes:?}");
                // It is a sound state, whose hash its own file reproduces.
                assert_eq!(migrate(&migrated, new).0.hash(), migrated.hash());
            }
        }
    }
}

#[test]
fn what_the_game_has_set_stays_and_the_report_counts_both() {
    let prepare = |tick: &mut Tick<'_>| {
        tick.get_mut::<Mover>(unit(1)).unwrap().speed = fx!(5);
        tick.get_mut::<Health>(unit(1)).unwrap().points = fx!(25);
        tick.get_mut::<Weapon>(unit(1)).unwrap().damage = fx!(7);
        tick.remove::<Sight>(unit(1));
        tick.add(unit(1), Cargo { capacity: 10, load: 3, label: *b"wool" });
    };
    let cargo = |capacity, label: &[u8; 4]| Some(Cargo { capacity, load: 0, label: *label });
    let patch = [("speed", "8"), ("health", "40"), ("weapon.range", "9"), ("sight", "20")];
    let old = start(&game(&[], cargo(10, b"wood"), prepare));
    let (migrated, changes) = migrate(&old, &game(&patch, cargo(30, b"iron"), prepare));
    let view = migrated.view();
    let speeds = [0, 1].map(|index| view.get::<Mover>(unit(index)).unwrap().speed);
    assert_eq!(speeds, [fx!(8), fx!(5)]);
    assert_eq!(view.get(unit(1)), Some(&Health { points: fx!(10), maximum: fx!(40) }));
    let weapon = view.get::<Weapon>(unit(1)).unwrap();
    assert_eq!((weapon.range, weapon.damage), (fx!(9), fx!(7)));
    assert!(!view.has::<Sight>(unit(1)));
    assert_eq!(view.get(unit(1)), Some(&Cargo { capacity: 30, load: 3, label: *b"wool" }));
    for line in [
        "component game.cargo.capacity: updated for 3 `rifle` units; 0 keep their own",
        "component game.cargo.label: updated for 2 `rifle` units; 1 keep their own",
        "component rts.mover.speed: updated for 2 `rifle` units; 1 keep their own",
    ] {
        assert!(changes.iter().any(|change| change == line), "{line} in {changes:#?}");
    }
}

#[test]
fn a_unit_that_is_disarmed_in_a_fight_walks_on_and_an_armed_one_shoots() {
    let [armed, unarmed] = ["1", "0"].map(|it| game(&[("weapon.damage", it)], None, |_| ()));
    let play = |simulation: &mut Simulation| (0..100).for_each(|_| simulation.step().unwrap());
    let x = |it: &Simulation| it.view().get::<Transform>(unit(0)).unwrap().position.x;
    let mut fight = start(&armed);
    let order = Order::attack_move(Vector2::new(fx!(45), fx!(5)));
    fight.submit(Player(1), order, &[unit(0)]).unwrap();
    play(&mut fight);
    assert!(x(&fight) < fx!(10));
    let mut truce = migrate(&fight, &unarmed).0;
    play(&mut truce);
    assert!(x(&truce) > fx!(15));

    let mut war = migrate(&start(&unarmed), &armed).0;
    play(&mut war);
    assert!(war.view().get::<Health>(unit(2)).unwrap().points < fx!(100));
}
