//! Units on the surface, what it is to each class, and changes to it.

use samestep_core::math::{Quaternion, Random};
use samestep_core::{Phase, Ref, System, fx, record};
use samestep_rts::{
    MapArea, Mobility, Terrain, TerrainChanged, ground_height, set_ground_height, set_terrain,
    speed_factor, terrain, terrain_kind,
};

use super::*;

const SIZE: [i32; 2] = [40, 12];

/// A plateau 4 m high from column 20 on, with a ramp up to it in rows 0 to 5.
fn plateau() -> Vec<u8> {
    height_file(
        SIZE,
        |x, y| if y < 6 { (4 * (x - 10)).clamp(0, 40) } else { 40 * i32::from(x >= 20) },
    )
}

#[test]
fn units_keep_to_the_surface_and_aircraft_to_their_altitude() {
    let text = HILLS.to_owned()
        + r#"ticks = 200
        movement.air.altitude = 6
        units.walker.speed = 4
        units.plane = { speed = 4, movement = "air" }
        spawn = [{ player = 1, unit = "walker", at = [12.5, 2] }, { player = 1, unit = "plane", at = [3, 9] }]
        order = [{ tick = 1, player = 1, move = [30, 2] }]
        [[expect]]
        until = 200
        that = "abs((units of walker)[1].elevation - rts.ground_height(at: (units of walker)[1].position)) == 0"
        [[expect]]
        until = 200
        that = "(units of plane)[1].elevation == 6 + rts.ground_height(at: (units of plane)[1].position)"
        [[expect]]
        that = "abs((units of walker)[1].elevation + (units of plane)[1].elevation - 14) < 0.01"
        "#;
    let mut game = Match::new(&text, &map_file(SIZE, |_, _| '.'), &plateau());
    assert!((position(&game.simulation, 0).z - fx!(0.8)).abs() < fx!(0.001));
    game.play_to(200);
}

#[test]
fn on_flat_ground_an_aircraft_lands_and_other_heights_are_the_games() {
    let text = r#"movement = { air.altitude = 6, foot = {} }
        units = { plane.movement = "air", ghost = {} }
        spawn = [{ player = 1, unit = "plane", at = [3, 9] }, { player = 1, unit = "ghost", at = [9, 9] }]"#;
    let land = |game: &mut Builder| {
        game.system(System::new("game.land").phase(Phase::Early), |tick| {
            tick.add(unit(0), Mobility { movement: Ref::new("foot") });
            tick.get_mut::<Transform>(unit(1)).unwrap().position.z = fx!(2);
        });
    };
    let mut game = Match::with(text, [b""; 2], land).unwrap();
    assert_eq!(position(&game.simulation, 0).z, fx!(6));
    game.play_to(1);
    assert_eq!([0, 1].map(|it| position(&game.simulation, it).z), [fx!(0), fx!(2)]);
}

#[test]
fn a_class_that_tilts_leans_with_the_slope_and_still_faces_its_way() {
    let text = HILLS.to_owned()
        + r#"movement = { tracks.tilts = true, foot = {} }
        units = { tank = { speed = 2, movement = "tracks" }, man = { speed = 2, movement = "foot" } }
        spawn = [
            { player = 1, unit = "tank", at = [15, 0.6], group = "tank" },
            { player = 1, unit = "man", at = [12, 2] },
        ]
        order = [{ tick = 1, player = 1, group = "tank", move = [15, 4] }, { tick = 60, player = 1, group = "tank", move = [24, 4] }]"#;
    let mut game = Match::new(&text, &map_file(SIZE, |_, _| '.'), &plateau());
    let [x, y, z] = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
        .map(|(x, y, z)| Vector::new(Fixed::from_int(x), Fixed::from_int(y), Fixed::from_int(z)));
    let normal = Vector::new(fx!(-0.4), fx!(0), fx!(1)).normalized();
    for (tick, forward, up) in [
        (0, Vector::new(fx!(1), fx!(0), fx!(0.4)).normalized(), normal),
        (25, y, normal),
        (180, x, z),
    ] {
        game.play_to(tick);
        let view = game.simulation.view();
        let [tank, man] = [0, 1].map(|it| view.get::<Transform>(unit(it)).unwrap().rotation);
        assert!(tank.rotate(z).distance(up) < fx!(0.001), "{tick}: {tank:?}");
        assert!(tank.rotate(x).distance(forward) < fx!(0.1), "{tick}: {tank:?}");
        assert_eq!(man, Quaternion::IDENTITY);
    }
}

#[test]
fn each_class_has_its_own_speeds_slopes_and_cliffs() {
    let text = HILLS.to_owned()
        + r#"terrain.road.letter = "R"
        movement.foot = { speeds = { ground = 1, swamp = 0.5, road = 1.5 }, max_slope = 0.4 }
        movement.cart = { speeds = { ground = 1 }, max_slope = 0.39 }
        movement.goat.slope_drag = 2.5
        movement.ship.speeds.water = 2
        movement.air.altitude = 6"#;
    let map = map_file(SIZE, |x, _| "RSWT".chars().nth(x as usize).unwrap_or('.'));
    let game = Match::new(&text, &map, &plateau());
    // Road, swamp, water, trees, the ramp, and the foot and the brink of the cliff.
    let places = [(0, 9), (1, 9), (2, 9), (3, 9), (15, 2), (19, 9), (20, 9), (21, 9)];
    for (class, percents) in [
        (Ref::NONE, [100, 100, 0, 0, 100, 100, 100, 100]),
        (Ref::new("foot"), [150, 50, 0, 0, 100, 0, 0, 100]),
        (Ref::new("cart"), [0, 0, 0, 0, 0, 0, 0, 100]),
        (Ref::new("goat"), [100, 100, 0, 0, 50, 9, 9, 100]),
        (Ref::new("ship"), [0, 0, 200, 0, 0, 0, 0, 0]),
        (Ref::new("air"), [100; 8]),
    ] {
        let factors =
            places.map(|(x, y)| speed_factor(&game.simulation.view(), class, centre(x, y)));
        assert_eq!(factors.map(|it| (it * fx!(100)).round_to_int()), percents);
    }
}

#[test]
fn triggers_fell_a_forest_and_raise_the_ground_under_a_unit() {
    let text = r#"map = "map"
        ticks = 6
        terrain.road = {}
        units.walker.speed = 4
        spawn = [{ player = 1, unit = "walker", at = [5.5, 5.5] }]
        [[trigger]]
        name = "works"
        on = "tick 3"
        do = [
            'call rts.set_terrain(kind: "road", at: (14, 2), width: 4, height: 2)',
            "call rts.set_ground_height(metres: 3, at: (4, 4), width: 3, height: 3)",
        ]
        [[expect]]
        until = 2
        that = 'rts.is_terrain(kind: "trees", at: (17, 3)) == 1 and (units of walker)[1].elevation == 0'
        [[expect]]
        that = 'rts.is_terrain(kind: "road", at: (17, 3)) + rts.is_terrain(kind: "trees", at: (18, 3)) == 2'
        [[expect]]
        that = "(units of walker)[1].elevation == 3"
        "#;
    let mut game = Match::new(text, &map_file(SIZE, |x, _| if x > 10 { 'T' } else { '.' }), b"");
    let viewer = game.simulation.open_viewer(ONE, 64).unwrap();
    game.play_to(6);
    let frame = game.simulation.take_frame(viewer).unwrap();
    assert_eq!(frame.events::<TerrainChanged>().count(), 2);
}

record! {
    struct Work = "test.work" { metres: Fixed, area: MapArea, is_wall: u64 }
    struct Probe = "test.probe" { is_wall: u64 }
}

#[test]
fn any_changes_read_back_from_every_view_and_are_undone_by_a_restore() {
    const SIZE: [i32; 2] = [50, 35];
    let define = |game: &mut Builder| {
        game.on_command::<Work>(|tick, work| {
            let kind = Ref::new(if work.is_wall == 1 { "wall" } else { "road" });
            assert_eq!(
                set_terrain(tick, work.area, kind),
                set_ground_height(tick, work.area, work.metres)
            );
            assert!(!set_terrain(tick, work.area, Ref::new("lava")));
            assert!(!set_ground_height(tick, work.area, fx!(5000)));
        });
        game.start_system("test.start", |tick| {
            let probe = tick.spawn(ONE);
            tick.add(probe, Probe::default());
        });
        // It declares nothing, and is the first to read the terrain after a restore.
        game.parallel_system::<&mut Probe>(
            System::new("a.probe").phase(Phase::Early),
            |step, probe| {
                probe.is_wall = (terrain(step, 20, 20) == Terrain::WALL).into();
            },
        );
    };
    let map = map_file(SIZE, |_, _| '.');
    let mut world =
        Match::with("map = 'map'\nterrain.road = {}", [&map, b""], define).unwrap().simulation;
    let (mut random, mut model) = (Random::new(5, 0), vec![("ground", Fixed::ZERO); 50 * 35]);
    let mut history = vec![(world.snapshot().unwrap(), model.clone())];
    for _ in 0..40 {
        if random.below(4) == 0 {
            let (snapshot, earlier) = random.pick(&history).unwrap();
            world.restore(snapshot).unwrap();
            model.clone_from(earlier);
        } else {
            let [x, y, width, height] =
                [(-9, 55), (-9, 40), (0, 40), (0, 30)].map(|(a, b)| random.range(a, b));
            let (metres, is_wall) = (Fixed::from_int(random.range(-9, 9)), random.below(2));
            let area = MapArea { x, y, width, height };
            world.submit(ONE, Work { metres, area, is_wall: is_wall.into() }, &[]).unwrap();
            for (cell, [column, row]) in model.iter_mut().zip(cells(SIZE)) {
                if (x..x + width).contains(&column) && (y..y + height).contains(&row) {
                    *cell = (["road", "wall"][is_wall as usize], metres);
                }
            }
        }
        world.step().unwrap();
        history.push((world.snapshot().unwrap(), model.clone()));
        let loaded = world.save().unwrap().load(world.definition()).unwrap();
        let (loaded, view) = (Simulation::from_snapshot(&loaded.snapshot), world.view());
        assert_eq!(
            view.get::<Probe>(unit(0)).unwrap().is_wall == 1,
            model[20 * 50 + 20].0 == "wall"
        );
        for view in [&view, &loaded.view().seen_by(ONE).unwrap()] {
            for (&(kind, metres), [x, y]) in model.iter().zip(cells(SIZE)) {
                assert_eq!(
                    (terrain_kind(view, x, y), ground_height(view, centre(x, y))),
                    (Ref::new(kind), metres)
                );
            }
        }
    }
}
