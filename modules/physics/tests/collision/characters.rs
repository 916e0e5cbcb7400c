//! A character among things that stand still.

use samestep_core::fx;
use samestep_core::math::{Fixed, Transform, Vector};
use samestep_physics::{
    Character, Landed, Limit, OutOfRange, Placement, Shape, is_asleep, move_character,
};

use crate::scenes::{add_block, assert_at, assert_near, grid, v};
use crate::yard::{Plan, STANDING, block, degrees, ramp};

const MILLIMETRE: Fixed = fx!(0.001);

#[test]
fn it_lands_once_and_then_keeps_its_bits() {
    let mut yard = Plan { start: v!(0.3, 0.3, 5.91), ..Plan::new() }.start_with(|game| {
        game.system(
            samestep_core::System::new("test.look")
                .last()
                .after(samestep_physics::CHARACTER_SYSTEM),
            |tick| {
                let speeds: Vec<_> =
                    tick.events::<Landed>().map(|(_, landed)| landed.speed).collect();
                assert_eq!(speeds.len(), usize::from(tick.tick() == 61), "tick {}", tick.tick());
                speeds.into_iter().for_each(|speed| assert_near(speed, fx!(9.9), fx!(0.17)));
            },
        );
    });
    let rest = yard.walk(Vector::ZERO, fx!(1.5));
    assert_at(rest, v!(0.3, 0.3, 0.91), MILLIMETRE);
    assert_eq!(yard.tread(Vector::ZERO, fx!(2)), rest);
    assert_eq!(yard.character().ground, yard.entities[1]);
    assert!(is_asleep(&yard.simulation.view(), yard.entities[0]));
}

#[test]
fn a_jump_has_its_height_and_needs_the_ground() {
    for rate in [20, 60] {
        let (mut yard, mut top) = (Plan { rate, ..Plan::new() }.start(), fx!(0));
        yard.walk(Vector::ZERO, fx!(0.2));
        for _ in 0..rate * 9 / 10 {
            yard.steer(Vector::ZERO, fx!(5));
            yard.step();
            top = top.max(yard.at().z);
        }
        assert_near(top - STANDING, fx!(25) / fx!(19.62), fx!(0.002));
        assert_eq!(yard.character().air_ticks as i32, rate * 9 / 10);
    }
}

#[test]
fn a_ceiling_ends_a_jump() {
    for plan in Plan::each_with(&[(v!(4, 4, 0.2), Placement::at(v!(0, 0, 2.3)))]) {
        let mut yard = plan.start();
        yard.walk(Vector::ZERO, fx!(0.1));
        yard.steer(Vector::ZERO, fx!(8));
        yard.step();
        yard.watch(Vector::ZERO, fx!(0.4), |it| assert!(it.at().z < fx!(1.291)));
        assert!(yard.character().is_on_ground());
    }
}

#[test]
fn it_slides_along_a_wall_of_many_pieces_at_full_speed_and_stops_in_a_corner() {
    let piece = |n: i32| (v!(0.5, 0.2, 3), Placement::at(v!(-1, 0.6, 1.5) + Vector::X * n / 2));
    let blocks: Vec<_> = (0..24).map(piece).chain([block(fx!(9), fx!(1), fx!(3))]).collect();
    for plan in Plan::each_with(&blocks) {
        let mut yard = plan.start();
        let mut last = yard.walk(v!(3, 2, 0), fx!(0.8));
        yard.watch(v!(3, 2, 0), fx!(1.5), |it| {
            assert_at(it.at() - last, v!(0.05, 0, 0), fx!(0.0003));
            assert_at(it.character().wall_normal, -Vector::Y, MILLIMETRE);
            last = it.at();
        });
        let corner = yard.tread(v!(3, 2, 0), fx!(2));
        assert_at(corner, v!(8.64, 0.14, 0.91), MILLIMETRE);
        assert_eq!(yard.tread(v!(3, 2, 0), fx!(0.5)), corner);
    }
}

#[test]
fn it_climbs_a_step_up_to_its_limit_at_any_pace() {
    for (step_height, height) in [
        (fx!(0.35), fx!(0.35)),
        (fx!(0.35), fx!(0.36)),
        (fx!(0.2), fx!(0.2)),
        (fx!(0.2), fx!(0.22)),
        (fx!(0.6), fx!(0.6)),
    ] {
        for (mut plan, speed) in Plan::each_with(&[block(fx!(0.5), fx!(9), height)])
            .flat_map(|plan| [(plan.clone(), fx!(0.3)), (plan, fx!(9))])
        {
            plan.character.step_height = step_height;
            let end = plan.start().tread(v!(1, 0.4, 0) * speed, fx!(1.5) / speed);
            let expected = if height <= step_height { height } else { fx!(0) };
            assert!(
                (end.z - STANDING - expected).abs() < MILLIMETRE,
                "{height} at {speed}: {end:?}, {:?}",
                plan.shape.kind
            );
        }
    }
}

#[test]
fn it_takes_stairs_both_ways_without_slowing_or_leaving_them() {
    let stairs: Vec<_> =
        (0..10).map(|n| block(fx!(1) + fx!(0.28) * n, fx!(6), fx!(0.19) * (n + 1))).collect();
    for plan in Plan::each_with(&stairs) {
        for (rate, speed) in [(60, fx!(1)), (60, fx!(6)), (10, fx!(6))] {
            let mut plan = Plan { rate, ..plan.clone() };
            plan.character.acceleration = fx!(1000);
            let mut yard = plan.start();
            yard.walk(Vector::ZERO, fx!(0.2));
            assert_at(yard.tread(Vector::X * speed, fx!(6) / speed), v!(6, 0, 2.81), fx!(0.01));
            assert_at(yard.tread(-Vector::X * speed, fx!(6) / speed), v!(0, 0, 0.91), fx!(0.01));
        }
    }
}

#[test]
fn it_gets_over_a_bevelled_kerb_slowly() {
    for angle in [55, 65, 80] {
        let (rise, slope) = (fx!(0.3), degrees(angle));
        let blocks = [
            ramp(v!(0.5, 0, 0), angle, rise / slope.sin()),
            block(fx!(0.5) + rise / slope.tan(), fx!(5), rise),
        ];
        for plan in Plan::each_with(&blocks) {
            let end = plan.start().tread(v!(0.5, 0, 0), fx!(3));
            assert!(end.x > fx!(1.4), "{angle}: {end:?}, {:?}", plan.shape.kind);
        }
    }
}

#[test]
fn it_stands_on_slopes_up_to_its_limit_and_climbs_no_others() {
    for plan in Plan::each_with(&[ramp(Vector::X, 50, fx!(9))]) {
        let mut yard = plan.start();
        yard.step();
        assert_near(yard.tread(v!(3, 0, 0), fx!(1.5)).x, fx!(4.45), fx!(0.01));
        let rest = yard.tread(Vector::ZERO, fx!(0.2));
        assert_eq!(yard.tread(Vector::ZERO, fx!(1)), rest);
        assert_near(yard.tread(v!(-8, 0, 0), fx!(1)).z, STANDING, MILLIMETRE);
    }
    for plan in Plan::each_with(&[ramp(Vector::X, 52, fx!(9))]) {
        let mut yard = plan.start();
        assert_near(yard.tread(v!(6, 1, 0), fx!(2)).z, STANDING, MILLIMETRE);
        for _ in 0..300 {
            yard.steer(v!(6, 0, 0), fx!(4));
            yard.step();
            assert!(yard.at().z < STANDING + fx!(0.82), "{:?}", yard.at());
        }
        let end = Plan { start: v!(4, 0, 6), ..plan }.start().walk(Vector::ZERO, fx!(2));
        assert_near(end.z, STANDING, MILLIMETRE);
    }
}

#[test]
fn it_snaps_down_a_small_drop_and_falls_from_a_large_one() {
    for (height, snap_distance, falls) in
        [(fx!(0.39), fx!(0.4), false), (fx!(1), fx!(0.4), true), (fx!(0.39), fx!(0), true)]
    {
        for mut plan in Plan::each_with(&[block(fx!(-1), fx!(2), height)]) {
            (plan.start.z, plan.character.snap_distance) = (STANDING + height, snap_distance);
            let mut has_fallen = false;
            let end = plan
                .start()
                .watch(v!(4, 0, 0), fx!(1.5), |it| has_fallen |= !it.character().is_on_ground());
            assert_eq!(has_fallen, falls, "{height}, {snap_distance}");
            assert_near(end.z, STANDING, MILLIMETRE);
        }
    }
}

#[test]
fn it_can_walk_and_jump_in_a_groove_between_steep_sides() {
    let mut yard =
        Plan { mesh: grid(12, fx!(1), |x, _| x.abs() * 2), start: v!(0.5, 0, 4), ..Plan::new() }
            .start();
    let rest = yard.walk(Vector::ZERO, fx!(1.5));
    assert_at(yard.tread(v!(0, 2, 0), fx!(1)), rest + v!(0, 2, 0), fx!(0.03));
    yard.steer(Vector::ZERO, fx!(5));
    yard.step();
    assert!(yard.walk(Vector::ZERO, fx!(0.4)).z > rest.z + fx!(1));
}

#[test]
fn it_passes_no_thin_wall_at_the_highest_speed() {
    let mut plan = Plan::new();
    add_block(&mut plan.mesh, v!(0.002, 30, 9), Placement::at(v!(9, 0, 0)));
    plan.character.acceleration = fx!(1_000_000);
    assert_at(plan.start().tread(v!(1000, 0, 0), fx!(0.5)), v!(8.639, 0, 0.91), MILLIMETRE);
}

#[test]
fn it_comes_out_of_a_floor_that_it_starts_in() {
    for plan in Plan::each_with(&[]) {
        let mut yard = Plan { start: v!(0.1, 0, 0.05), ..plan }.start();
        assert_at(yard.walk(Vector::ZERO, fx!(0.1)), v!(0.1, 0, 0.91), MILLIMETRE);
    }
}

#[test]
fn it_keeps_to_its_plane_and_to_its_own_up() {
    let mut plan = Plan::new();
    plan.others.push((Shape::sphere(fx!(1)), Placement::at(v!(3, 0.5, 1)), None));
    plan.character.lock_position[1] = true.into();
    let end = plan.start().tread(v!(3, 1, 0), fx!(2));
    assert!(end.y == fx!(0) && end.x < fx!(2), "{end:?}");

    let mut plan = Plan { shape: Shape::sphere(fx!(0.5)), start: v!(0, 0, 3), ..Plan::new() };
    plan.others.push((Shape::cuboid(v!(1, 20, 20)), Placement::at(v!(2, 0, 0)), None));
    plan.character.up = -Vector::X;
    let mut yard = plan.start();
    yard.walk(Vector::ZERO, fx!(1));
    assert_at(yard.tread(v!(0, 0, 2), fx!(1)), v!(0.99, 0, 5), fx!(0.03));
}

#[test]
fn a_game_can_teleport_it_and_move_it_at_once() {
    let plan = Plan::each_with(&[block(fx!(8), fx!(1), fx!(3))]).last().unwrap();
    let mut yard = plan.start_with(|game| {
        game.system("test.move", |tick| {
            let hero = tick.iter::<&Character>().next().unwrap().0;
            if tick.tick() == 10 {
                tick.get_mut::<Transform>(hero).unwrap().position.x = fx!(5);
            } else if tick.tick() == 20 {
                let hit = move_character(tick, hero, v!(9, 2, 0)).unwrap().unwrap();
                assert_at(hit.normal, -Vector::X, MILLIMETRE);
            }
        });
    });
    assert_at(yard.tread(Vector::ZERO, fx!(0.25)), v!(5, 0, 0.91), MILLIMETRE);
    assert_at(yard.tread(Vector::ZERO, fx!(0.25)), v!(7.64, 2, 0.91), MILLIMETRE);
}

#[test]
fn one_that_is_out_of_range_is_reported_once_and_waits() {
    let mut yard = Plan::new().start_with(|game| {
        game.system("test.spoil", |tick| {
            let slope = if (5..20).contains(&tick.tick()) { fx!(45) } else { fx!(0.8) };
            tick.for_each::<&mut Character>(|_, it| it.max_slope = slope);
        });
        game.system(
            samestep_core::System::new("test.look")
                .last()
                .after(samestep_physics::CHARACTER_SYSTEM),
            |tick| {
                let reports =
                    tick.events::<OutOfRange>().filter(|(_, it)| it.limit == Limit::CHARACTER);
                assert_eq!(reports.count(), usize::from(tick.tick() == 5));
            },
        );
    });
    let stopped = yard.walk(Vector::X, fx!(0.1));
    assert_eq!(yard.walk(Vector::X, fx!(0.2)), stopped);
    assert!(yard.walk(Vector::X, fx!(0.5)).x > fx!(0.5));
}
