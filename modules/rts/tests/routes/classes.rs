//! Routes obey movement classes.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Phase, Ref, Simulation, System};
use samestep_rts::{MapArea, Mover, Task, set_terrain};

use crate::ground::{HILLS, Match, centre, height_file, map_file, position, unit};
use crate::misplaced;

const SIZE: [i32; 2] = [80, 40];
const CONTENT: &str = "
players = 1
terrain.road = { letter = 'R', color = '#808080' }
movement.foot = { speeds = { ground = 1, swamp = 0.25, road = 2 }, max_slope = 0.7 }
movement.hiker = { speeds = { ground = 1, swamp = 1, road = 1 } }
movement.cart = { slope_drag = 10 }
movement.hull = { speeds = { water = 1 } }
movement.air = { altitude = 6 }
units.foot = { radius = 0.4, speed = 6, movement = 'foot' }
units.hiker = { radius = 0.4, speed = 6, movement = 'hiker' }
units.cart = { radius = 0.4, speed = 6, movement = 'cart' }
units.ship = { radius = 0.9, speed = 6, movement = 'hull' }
units.plane = { radius = 0.9, speed = 6, movement = 'air' }
";

/// So many units of a type, sent from west to east along row 10.
fn crossing(kind: &str, count: u32) -> String {
    format!(
        "{HILLS}{CONTENT}
        spawn = [{{ player = 1, unit = '{kind}', at = [6.5, 10.5], count = {count} }}]
        order = [{{ tick = 1, player = 1, move = [72.5, 10.5] }}]
        expect = [{{ name = 'all arrive', by = 700, that = 'count(units of 1 in circle((72.5, 10.5), 9)) == {count}' }}]"
    )
}

/// The rows in which the first and the last of the units cross the middle of the map.
fn rows_at_middle(game: &mut Match) -> [i32; 2] {
    let mut rows = [i32::MAX, i32::MIN];
    game.watch_to(700, |simulation| {
        for (_, (at, _)) in simulation.view().iter::<(&Transform, &Mover)>() {
            if at.position.x.floor_to_int() == 40 {
                let row = at.position.y.floor_to_int();
                rows = [rows[0].min(row), rows[1].max(row)];
            }
        }
    });
    game.play_to(700);
    rows
}

/// Holds a lone unit and a group with a flow field to crossing within some rows.
#[track_caller]
fn assert_crosses(kind: &str, [map, heights]: [&[u8]; 2], [low, high]: [i32; 2]) {
    for count in [1, 25] {
        let [first, last] = rows_at_middle(&mut Match::new(&crossing(kind, count), map, heights));
        assert!(low <= first && first <= last && last <= high, "{count}: rows {first} to {last}");
    }
}

fn flat() -> Vec<u8> {
    height_file(SIZE, |_, _| 0)
}

#[test]
fn a_unit_takes_a_road_only_when_that_is_quicker() {
    let road =
        |top: i32| map_file(SIZE, |_, y| if (top..top + 6).contains(&y) { 'R' } else { '.' });
    assert_crosses("foot", [&road(18), &flat()], [17, 24]);
    assert_crosses("hiker", [&road(18), &flat()], [6, 15]);
    assert_crosses("foot", [&road(36), &flat()], [6, 15]);
    Match::new(&crossing("foot", 25), &road(18), &flat()).play_to(120);
}

#[test]
fn a_unit_goes_round_a_wide_swamp_and_through_a_narrow_one() {
    let swamp = |half: i32| {
        map_file(
            SIZE,
            |x, y| if (40 - half..=40 + half).contains(&x) && y < 26 { 'S' } else { '.' },
        )
    };
    assert_crosses("foot", [&swamp(10), &flat()], [25, 39]);
    assert_crosses("foot", [&swamp(0), &flat()], [5, 16]);
}

#[test]
fn a_cliff_is_climbed_at_its_ramp_and_a_hill_is_skirted() {
    let open = map_file(SIZE, |_, _| '.');
    let cliff = height_file(SIZE, |x, y| match y {
        28..36 => (5 * (x - 35)).clamp(0, 50),
        _ => 50 * i32::from(x >= 40),
    });
    assert_crosses("foot", [&open, &cliff], [28, 35]);
    assert_crosses("hiker", [&open, &cliff], [6, 15]);
    let hill = height_file(SIZE, |x, y| 5 * (14 - (x - 40).abs().max((y - 8).abs())).max(0));
    assert_crosses("cart", [&open, &hill], [21, 39]);
}

/// A river that bends south round a headland.
fn river() -> Vec<u8> {
    map_file(SIZE, |x, y| if y > 3 && ((x - 40).abs() > 12 || y > 27) { 'W' } else { '.' })
}

#[test]
fn ships_keep_to_water_and_aircraft_cross_everything() {
    assert_crosses("ship", [&river(), &flat()], [28, 39]);
    let wall = map_file(SIZE, |x, _| if x == 40 { '@' } else { '.' });
    assert_crosses("plane", [&wall, &flat()], [3, 18]);
}

#[test]
fn a_ship_that_is_sent_inland_stops_at_the_shore() {
    let text = crossing("ship", 1).replace("move = [72.5, 10.5]", "move = [33, 14]");
    let mut game = Match::new(&text, &river(), &flat());
    game.play_to(150);
    assert!(position(&game.simulation, 0).xy().is_within(centre(26, 13), Fixed::ONE));
}

/// Has the cells of `area` become another kind on a tick.
fn with_change(text: &str, map: &[u8], area: MapArea, (kind, when): (&'static str, u32)) -> Match {
    let game = Match::with(text, [map, &flat()], |game| {
        game.system(System::new("test.change").phase(Phase::Early), move |tick| {
            assert!(tick.tick() != when || set_terrain(tick, area, Ref::new(kind)));
        });
    });
    game.unwrap()
}

#[test]
fn units_take_a_new_bridge_and_leave_ground_that_is_flooded() {
    let moat = map_file(SIZE, |x, _| if (38..43).contains(&x) { 'W' } else { '.' });
    let bridge = MapArea { x: 38, y: 24, width: 5, height: 5 };
    let flood = MapArea { x: 12, y: 0, width: 30, height: 24 };
    for count in [1, 25] {
        let text = crossing("foot", count);
        let [first, last] = rows_at_middle(&mut with_change(&text, &moat, bridge, ("road", 40)));
        assert!(24 <= first && first <= last && last < 29, "rows {first} to {last}");
        with_change(&text, &moat, bridge, ("road", 40)).play_to(60);
        let open = map_file(SIZE, |_, _| '.');
        assert!(rows_at_middle(&mut with_change(&text, &open, flood, ("water", 40)))[0] >= 24);
    }
}

#[test]
fn units_that_are_idle_at_a_river_cross_when_it_is_bridged() {
    let moat = map_file(SIZE, |x, _| if (38..43).contains(&x) { 'W' } else { '.' });
    let bridge = MapArea { x: 38, y: 16, width: 5, height: 5 };
    for count in [1, 25] {
        let mut game = with_change(&crossing("foot", count), &moat, bridge, ("road", 300));
        let tasks = |game: &Match| game.simulation.view().iter::<&Task>().count() as u32;
        game.watch_to(298, |_| {});
        assert_eq!(tasks(&game), 0);
        game.play_to(305);
        assert_eq!(tasks(&game), count);
        rows_at_middle(&mut game);
    }
}

#[test]
fn a_unit_on_ground_that_its_class_cannot_stand_on_is_noticed() {
    let game = Match::with(&crossing("ship", 1), [&river(), &flat()], |game| {
        let system = System::new("test.beach").phase(Phase::Late);
        game.system(system, |tick| {
            tick.get_mut::<Transform>(unit(0)).unwrap().position.x = centre(27, 0).x;
        });
    });
    let simulation: &mut Simulation = &mut game.unwrap().simulation;
    assert_eq!(misplaced(simulation), None);
    simulation.step().unwrap();
    assert!(misplaced(simulation).is_some());
}
