//! Sight over heights, changed terrain and buildings.

use samestep_core::math::Random;
use samestep_core::{Phase, Ref, System, Tick, record};
use samestep_rts::{
    MapArea, Mobility, Obstacle, Sight, SightBlocker, ground_height, line_of_sight, sees_entity,
    sees_point, set_ground_height, set_terrain, terrain,
};

use super::*;

const UNITS: &str = r#"players = 2
    movement.air.altitude = 6
    units.man = { speed = 4, sight = 14 }
    units.plane = { speed = 4, sight = 14, movement = "air" }
    units.house = { footprint = [3, 5], sight = 14, blocks_sight = true }
    "#;

#[test]
fn high_ground_sees_low_ground_and_not_the_reverse_until_it_is_climbed() {
    let text = format!(
        r#"{HILLS}{UNITS}
        spawn = [{{ player = 1, unit = "man", at = [14.5, 5.5] }}, {{ player = 2, unit = "man", at = [20.5, 9.5] }}]
        order = [{{ tick = 1, player = 1, move = [24, 5.5] }}]"#
    );
    let heights = height_file([40, 12], |x, _| 40 * i32::from(x >= 20));
    let mut game = Match::new(&text, &map_file([40, 12], |_, _| '.'), &heights);
    let view = game.simulation.view();
    assert!(sees_entity(&view, TWO, unit(0)) && !sees_entity(&view, ONE, unit(1)));
    assert!(sees_point(&view, TWO, centre(19, 9)) && sees_point(&view, ONE, centre(19, 9)));
    assert!(line_of_sight(&view, centre(24, 9), centre(14, 5)));
    assert!(!line_of_sight(&view, centre(14, 5), centre(20, 9)));
    game.play_to(50);
    assert!(sees_entity(&game.simulation.view(), ONE, unit(1)));
}

#[test]
fn ridges_and_woods_hide_what_is_behind_them_but_not_from_aircraft() {
    let ridge =
        (map_file([30, 12], |_, _| '.'), height_file([30, 12], |x, _| 200 * i32::from(x == 12)));
    let wood = (
        map_file([30, 12], |x, _| if x == 12 { 'T' } else { '.' }),
        height_file([30, 12], |_, _| 0),
    );
    for (map, heights) in [ridge, wood] {
        for (kind, sees) in [("man", false), ("plane", true)] {
            let text = format!(
                r#"{HILLS}{UNITS}
                spawn = [{{ player = 1, unit = "{kind}", at = [6, 5] }}, {{ player = 2, unit = "man", at = [16, 5] }}]"#
            );
            let mut game = Match::new(&text, &map, &heights);
            game.play_to(2);
            let view = game.simulation.view();
            assert_eq!(
                [sees_entity(&view, ONE, unit(1)), sees_entity(&view, TWO, unit(0))],
                [sees, false]
            );
            assert!(!line_of_sight(&view, centre(6, 5), centre(16, 5)));
        }
    }
}

#[test]
fn a_building_hides_what_is_behind_it_while_it_stands_wherever_that_is() {
    for (map, x) in [("map = 'map'", 0), ("", -7), ("", 500), ("", -3000)] {
        let at = |offset: i32| format!("[{}, 5.5]", centre(x + offset, 0).x);
        let text = format!(
            r#"{map}
            {UNITS}
            spawn = [
                {{ player = 1, unit = "man", at = {} }},
                {{ player = 2, unit = "house", at = {} }},
                {{ player = 0, unit = "man", at = {} }},
            ]
            trigger = [{{ name = "fall", on = "tick 3", do = "remove units of house" }}]"#,
            at(4),
            at(10),
            at(15)
        );
        let mut game = Match::new(&text, &map_file([30, 12], |_, _| '.'), b"");
        let is_open = |game: &Match| {
            let view = game.simulation.view();
            [
                sees_entity(&view, ONE, unit(2)),
                line_of_sight(&view, centre(x + 4, 5), centre(x + 15, 5)),
            ]
        };
        let view = game.simulation.view();
        assert!(
            sees_entity(&view, ONE, unit(1)) && sees_point(&view, ONE, centre(x + 8, 11)),
            "{x}"
        );
        assert!([0, 2].iter().all(|&it| sees_entity(&view, TWO, unit(it))), "it sees out, at {x}");
        assert_eq!(is_open(&game), [false; 2], "{x}");
        game.play_to(4);
        assert_eq!(is_open(&game), [true; 2], "{x}");
    }
}

#[test]
fn a_players_line_of_sight_does_not_betray_a_hidden_building() {
    let text = format!(
        r#"{UNITS}
        spawn = [{{ player = 1, unit = "man", at = [0, 0] }}, {{ player = 2, unit = "house", at = [40.5, 0.5] }}]"#
    );
    let game = Match::new(&text, b"", b"");
    let view = game.simulation.view();
    let is_clear =
        |player| line_of_sight(&view.seen_by(player).unwrap(), centre(30, 0), centre(50, 0));
    assert_eq!([ONE, TWO].map(is_clear), [true, false]);
}

record! { struct Shuffle = "test.shuffle" {} }

const SIZE: [i32; 2] = [75, 44];
const EYES: u32 = 4;
const RANGES: [i32; EYES as usize] = [6, 6, 17, 40];

/// Moves one eye, and changes the heights, the kinds or the buildings somewhere.
fn shuffle(tick: &mut Tick<'_>) {
    let [x, y, width, height, choice, eye] =
        [74, 43, 6, 6, 5, EYES as i32 - 1].map(|most| tick.random().range(0, most));
    let area = MapArea { x, y, width: width + 1, height: height + 1 };
    match choice {
        0 => assert!(set_ground_height(tick, area, Fixed::from_int(width))),
        1 => assert!(set_terrain(tick, area, Ref::new("trees"))),
        2 => assert!(set_terrain(tick, MapArea { width: 20, ..area }, Ref::new("ground"))),
        3 => {
            _ = tick.add(
                unit(EYES + eye as u32),
                Obstacle { x, y, width: width + 1, height: height + 1 },
            )
        }
        4 => _ = tick.remove::<Obstacle>(unit(EYES + eye as u32)),
        _ => _ = tick.add(unit(eye as u32), Transform::at(centre(x, y).with_z(Fixed::ZERO))),
    }
}

fn changing(seed: u64, cell_size: u32) -> Simulation {
    let mut random = Random::new(seed, 0);
    let blocks: Vec<_> = (0..100).map(|_| (random.range(-40, 40)).max(0)).collect();
    let heights = height_file(SIZE, |x, y| blocks[(x / 8 + y / 8 * 10) as usize] + x / 3);
    let map = map_file(SIZE, |_, _| if random.below(60) == 0 { 'T' } else { '.' });
    let define = |game: &mut Builder| {
        game.on_command::<Shuffle>(|tick, _| shuffle(tick));
        game.start_system("test.start", |tick| {
            for (range, x) in RANGES.into_iter().zip([10, 30, 50, 60]) {
                let eye = tick.spawn(ONE);
                tick.add(eye, Transform::at(centre(x, 20).with_z(Fixed::ZERO)));
                tick.add(eye, Sight { range: Fixed::from_int(range) });
            }
            for _ in 0..EYES {
                let building = tick.spawn(ONE);
                tick.add(building, SightBlocker {});
            }
        });
    };
    let text = format!("{HILLS}seed = {seed}\nsettings.rts.vision.cell_size = {cell_size}");
    Match::with(&text, [&map, &heights], define).unwrap().simulation
}

#[test]
fn the_fog_agrees_with_lines_of_sight_through_any_changes() {
    let mut counts = [0; 2];
    for seed in 0..3 {
        let mut world = changing(seed, 1);
        for round in 0..40 {
            (0..2).for_each(|_| _ = world.submit(ONE, Shuffle {}, &[]).unwrap());
            world.step().unwrap();
            let view = world.view();
            let eyes = [0, 1, 2, 3].map(|it| position(&world, it).xy());
            let is_open = |&[x, y]: &[i32; 2]| {
                let mut buildings = view.iter::<&Obstacle>();
                !terrain(&view, x, y).blocks_sight()
                    && !buildings.any(|(_, it)| it.area().contains(centre(x, y)))
            };
            // Within a building, the fog looks also through the parts of others that overlap it.
            if !eyes.iter().all(|eye| is_open(&[eye.x, eye.y].map(Fixed::floor_to_int))) {
                continue;
            }
            for [x, y] in cells(SIZE).filter(|[x, y]| (x + y + round) % 3 == 0).filter(is_open) {
                let expected = eyes.iter().zip(RANGES).any(|(&eye, range)| {
                    let [dx, dy] = [eye.x.floor_to_int() - x, eye.y.floor_to_int() - y];
                    dx * dx + dy * dy <= range * (range + 1)
                        && line_of_sight(&view, eye, centre(x, y))
                });
                let height = ground_height(&view, centre(x, y));
                assert_eq!(
                    sees_point(&view, ONE, centre(x, y)),
                    expected,
                    "seed {seed}, round {round}, ({x}, {y}) at {height}"
                );
                counts[usize::from(expected)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 10_000), "{counts:?}");
}

#[test]
fn cached_shadows_never_outlast_a_change_or_a_restore() {
    for cell_size in [1, 3] {
        let mut warm = changing(9, cell_size);
        let mut history = vec![warm.snapshot().unwrap()];
        for round in 0..150 {
            if round % 7 == 6 {
                warm.restore(&history[round * 5 % history.len()]).unwrap();
            }
            let mut cold = Simulation::from_snapshot(&warm.snapshot().unwrap());
            for world in [&mut warm, &mut cold] {
                world.submit(ONE, Shuffle {}, &[]).unwrap();
                world.step().unwrap();
            }
            assert_eq!(warm.hash(), cold.hash(), "round {round}");
            history.push(warm.snapshot().unwrap());
        }
    }
}

/// Player 1's fog with these eyes, each of which is a cell, a range and whether it flies. The eyes
/// walk along the rows, and it is read on each of three ticks.
fn fogs(size: [i32; 2], map: &str, eyes: Vec<([i32; 2], i32, bool)>) -> Vec<bool> {
    let is_wood = |x, y| (x / 9 * 7 + y / 7 * 13) % 17 == 0 || (x * 31 + y * 57) % 499 == 0;
    let file = map_file(size, |x, y| if is_wood(x, y) && x < 120 { 'T' } else { '.' });
    let define = |game: &mut Builder| {
        game.start_system("test.start", move |tick| {
            for &([x, y], range, flies) in &eyes {
                let eye = tick.spawn(ONE);
                tick.add(eye, Transform::at(centre(x, y).with_z(Fixed::ZERO)));
                tick.add(eye, Sight { range: Fixed::from_int(range) });
                flies.then(|| tick.add(eye, Mobility { movement: Ref::new("air") }));
            }
        });
        game.system(System::new("test.walk").phase(Phase::Early), |tick| {
            tick.for_each::<&mut Transform>(|_, at| at.position.x += Fixed::ONE);
        });
    };
    let text = format!("{map}\nmovement.air.altitude = 6\nsettings.rts.vision.extent = 256");
    let mut world = Match::with(&text, [&file, b""], define).unwrap().simulation;
    let read = |_| {
        world.step().unwrap();
        let view = world.view();
        cells(size).map(|[x, y]| sees_point(&view, ONE, centre(x, y))).collect::<Vec<_>>()
    };
    (0..3).flat_map(read).collect()
}

#[test]
fn a_crowd_with_long_sight_sees_exactly_what_its_eyes_see_alone() {
    const SIZE: [i32; 2] = [203, 101];
    for (seed, map, range, spread) in
        [(0, "map = 'map'", 33, 190), (1, "map = 'map'", 70, 12), (2, "", 45, 30)]
    {
        let mut random = Random::new(seed, 0);
        let eye = |nth| {
            let cell = [random.range(0, spread), 45 + random.range(0, spread / 4)];
            (cell, range, nth % 9 == 0)
        };
        let eyes: Vec<_> = (0..36).map(eye).collect();
        let mut expected = vec![false; 3 * cells(SIZE).count()];
        for &eye in &eyes {
            let alone = fogs(SIZE, map, vec![eye]);
            expected.iter_mut().zip(alone).for_each(|(all, one)| *all |= one);
        }
        assert!(expected.contains(&true) && expected.contains(&false));
        assert!(fogs(SIZE, map, eyes) == expected, "seed {seed}");
    }
}
