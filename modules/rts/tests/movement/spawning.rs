//! Starting units and unit types.

use std::collections::BTreeSet;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Ref, Setup, Simulation, Tick, fx};
use samestep_rts::{
    MapCell, MapSize, Mover, Obstacle, StartingUnits, Unit, spawn_unit, spawn_units,
};

use crate::{Match, SCOUT, TANK, army, gap, point};

#[test]
fn starting_units_stand_apart_on_connected_ground() {
    let at = point(48, 30);
    let armour = StartingUnits { group: 5, ..army(1, TANK, 20, at) };
    let armies = [armour, army(1, SCOUT, 500, at), army(2, SCOUT, 100, point(40, 20))];
    let mut game = Match::new(Some(&gap(0)), &armies);
    let bodies = game.bodies();
    assert_eq!((game.units(1).len(), game.units(2).len()), (520, 100));
    assert_eq!(game.worst_overlap(), Fixed::ZERO);
    assert_eq!(game.percent_within(1, at, 22), 100);
    assert!(bodies.iter().all(|(at, mover)| at.x < fx!(48) && !game.is_in_wall(*at, mover.radius)));
    let view = game.simulation.view();
    assert!(view.iter::<&Unit>().all(|(_, unit)| (unit.group == 5) == (unit.unit_type == TANK)));
    (0..20).for_each(|_| game.step());
    assert!(game.bodies() == bodies, "units that were given no order moved");
}

#[test]
fn bad_starting_units_are_refused_with_their_row() {
    let at = point(5, 5);
    for (row, cause) in [
        (army(1, Ref::new("ghost"), 1, at), "`unit_type` is not a row of the table `units`"),
        (army(257, SCOUT, 1, at), "there is no player 257; the match has 2"),
        (army(1, SCOUT, u32::MAX, at), "4294967295 more units are over the limit"),
        (army(1, TANK, 9000, at), "only "),
        (army(1, SCOUT, 1, point(101, 5)), "(101, 5) is outside the map, which is 100 by 60"),
    ] {
        let outcome = Match::with(Some(&gap(0)), &[army(1, SCOUT, 1, at), row], |_| {});
        let error = outcome.err().unwrap().to_string();
        assert!(error.contains(&format!("rts.starting_units[1]: {cause}")), "{error}");
    }
}

#[test]
fn a_unit_type_out_of_range_is_refused_by_name() {
    for (id, value) in
        [("units.tank.radius", "0"), ("units.tank.radius", "17"), ("units.scout.speed", "-1")]
    {
        let error = Match::with(None, &[], |game| game.set(id, value)).err().unwrap().to_string();
        assert!(error.contains(id), "{error}");
    }
}

#[test]
fn a_map_whose_parts_disagree_is_refused() {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    let game = game.freeze().unwrap();
    for (width, cause) in [(3, "3 by 2, but `rts.map_cells` has 4 rows"), (u32::MAX, "each side")] {
        let mut setup = Setup::new(1, 1);
        setup.set_part(&[MapSize { width, height: 2 }]);
        setup.set_part(&[MapCell::default(); 4]);
        let error = Simulation::new(&game, setup).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn more_units_than_the_open_world_holds_are_refused() {
    let rows = [army(1, TANK, 300_000, point(0, 0))];
    let outcome = Match::with(None, &rows, |game| game.set("units.tank.radius", "16"));
    let error = outcome.err().unwrap().to_string();
    assert!(error.contains("only 207025 of 300000 units fit"), "{error}");
}

/// Searching anew for each row would take hours.
#[test]
fn very_many_rows_of_one_unit_are_placed_apart() {
    const ROWS: i32 = 90_000;
    let open =
        format!("height 400\nwidth 400\nmap\n{}", format!("{}\n", ".".repeat(400)).repeat(400));
    let map = samestep_rts::Map::parse(open).unwrap();
    let spreads = [(None, fx!(1.2)), (None, fx!(0)), (Some(&map), fx!(0.05))];
    for (map, spread) in spreads {
        let at = |row| point(200, 200) + point(row % 300 - 150, row / 300 - 150) * spread;
        let rows = Vec::from_iter((0..ROWS).map(|row| army(1, SCOUT, 1, at(row))));
        let bodies = Match::new(map, &rows).bodies();
        assert_eq!(bodies.len(), ROWS as usize);
        // No two units that stand apart share a cell that is as wide as their radius.
        let cell = |part: Fixed| (part / bodies[0].1.radius).floor_to_int();
        let cells = BTreeSet::from_iter(bodies.iter().map(|(at, _)| [cell(at.x), cell(at.y)]));
        assert_eq!(cells.len(), bodies.len());
        let is_near = |((place, _), row): (&(Vector2, _), _)| {
            place.is_within(at(row), if spread > fx!(1) { fx!(0) } else { fx!(200) })
        };
        assert!(bodies.iter().zip(0..).all(is_near), "{spread}");
    }
}

/// Has `act` run on tick 0.
fn spawned(map: Option<&samestep_rts::Map>, act: fn(&mut Tick<'_>)) -> Match {
    Match::with(map, &[], |game| game.start_system("test.spawn", act)).unwrap()
}

fn place(tick: &Tick<'_>, unit: Entity) -> Vector2 {
    tick.get::<Transform>(unit).unwrap().position.xy()
}

/// Looking at every unit or obstacle in each call would take many minutes.
#[test]
fn very_many_calls_in_one_system_cost_only_what_is_near() {
    let game = spawned(None, |tick| {
        for x in 0..50_000 {
            let wall = tick.spawn(Player::NOBODY);
            tick.add(wall, Obstacle { x, y: -20, ..Obstacle::default() });
        }
        for call in 0..50_000 {
            let at = point(call % 250 * 6, call / 250 * 6);
            let first = spawn_unit(tick, Player(1), SCOUT, at);
            let squad = spawn_units(tick, Player(1), SCOUT, at, 2);
            assert!(place(tick, first) == at && squad.iter().all(|&it| place(tick, it) != at));
        }
    });
    assert_eq!(game.units(1).len(), 150_000);
}

#[test]
fn a_spawn_sees_what_its_system_has_changed_since_the_last() {
    spawned(Some(&gap(0)), |tick| {
        let is_free = |tick: &mut Tick<'_>, at| {
            let scout = spawn_units(tick, Player(1), SCOUT, at, 1)[0];
            tick.destroy(scout);
            place(tick, scout) == at
        };
        let (a, b, beside) = (point(10, 10), point(30, 30), point(33, 30));
        let unit = spawn_unit(tick, Player(1), SCOUT, a);
        assert!(!is_free(tick, a) && is_free(tick, b) && is_free(tick, b));
        tick.get_mut::<Transform>(unit).unwrap().position = b.with_z(fx!(0));
        assert!(is_free(tick, a) && !is_free(tick, b) && is_free(tick, beside));
        tick.for_each::<&mut Mover>(|_, mover| mover.radius = fx!(5));
        assert!(!is_free(tick, beside));
        tick.remove::<Mover>(unit);
        assert!(is_free(tick, beside) && !is_free(tick, b));
        tick.add(unit, Obstacle { x: 8, y: 8, width: 4, height: 4 });
        assert!(!is_free(tick, a));
        tick.get_mut::<Obstacle>(unit).unwrap().x = 31;
        assert!(is_free(tick, a));
        tick.get_mut::<Obstacle>(unit).unwrap().x = 8;
        assert!(!is_free(tick, a));
        tick.destroy(unit);
        assert!(is_free(tick, a) && is_free(tick, b));
    });
}
