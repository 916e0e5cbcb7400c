//! Stacks that stand, the ends of the ranges, and bodies that must not pass through others.

use samestep_core::Simulation;
use samestep_core::math::{Random, Transform};

use crate::support::*;

/// Plays so many ticks, and gives the farthest that any body has moved sideways, and has sunk.
fn settle(scene: &mut Simulation, ticks: u32) -> (f64, f64) {
    let places = |it: &Simulation| -> Vec<_> {
        it.view().iter::<&Transform>().map(|(_, at)| floats(at.position)).collect()
    };
    let before = places(scene);
    (0..ticks).for_each(|_| scene.step().unwrap());
    places(scene).iter().zip(before).fold((0.0, 0.0), |(aside, down), (now, then)| {
        (aside.max((now[0] - then[0]).hypot(now[1] - then[1])), down.max((then[2] - now[2]).abs()))
    })
}

fn tower(boxes: u32, keys: &str) -> String {
    let storey = |it| body(&format!("box = [1, 1, 1]; mass = 1; at = [0, 0, {it}.5]; {keys}"));
    FLOOR.to_owned() + &(0..boxes).map(storey).collect::<String>()
}

#[test]
fn a_tower_of_12_stands_for_10_000_ticks_and_falls_asleep() {
    let mut scene = start(&tower(12, ""));
    let (aside, down) = settle(&mut scene, 10_000);
    assert!(aside < 0.01 && down < 0.02 && scene.is_all_asleep(), "{aside} {down}");
}

#[test]
fn a_tower_that_may_not_sleep_stands_too() {
    let mut scene = start(&(SIXTY_HERTZ.to_owned() + &tower(12, "can_sleep = false")));
    let (aside, down) = settle(&mut scene, 10_000);
    assert!(aside < 0.01 && down < 0.02 && !scene.is_all_asleep(), "{aside} {down}");
}

#[test]
fn stacks_of_small_cubes_fall_asleep_where_they_stand() {
    for side in [0.02, 0.03, 0.05, 0.1, 0.2] {
        let cube = |it| {
            let height = side * (f64::from(it) + 0.5);
            body(&format!("box = [{side}, {side}, {side}]; mass = 0.02; at = [0, 0, {height:.4}]"))
        };
        let mut scene = start(&(FLOOR.to_owned() + &(0..5).map(cube).collect::<String>()));
        let (aside, _) = settle(&mut scene, 100);
        assert!(aside < 0.002 && scene.is_all_asleep(), "{side}: {aside} {:?}", scene.velocity(5));
    }
}

#[test]
fn a_pyramid_of_1_240_stands_for_10_000_ticks_and_falls_asleep() {
    let mut scene = start(&pyramid(15));
    assert_eq!(scene.view().entity_count(), 1241);
    let (aside, down) = settle(&mut scene, 100);
    assert!(aside < 0.02 && down < 0.02 && scene.is_all_asleep(), "{aside} {down}");
    assert_eq!(settle(&mut scene, 9_900), (0.0, 0.0));
}

#[test]
fn a_pyramid_that_may_not_sleep_does_not_creep() {
    let text = pyramid(size(6, 15)).replace("mass = 1", "mass = 1\ncan_sleep = false");
    let mut scene = start(&format!("{SIXTY_HERTZ}{text}"));
    settle(&mut scene, 300);
    let (aside, down) = settle(&mut scene, size(1000, 10_000));
    assert!(aside < 0.001 && down < 0.001, "{aside} {down}");
}

#[test]
fn a_box_rests_on_one_a_hundredth_of_its_mass() {
    for (height, offset) in [(1.5, 0.0), (1.5, 0.2), (2.0, 0.0)] {
        let heavy = body(&format!("box = [1, 1, 1]; mass = 100; at = [{offset}, 0, {height}]"));
        let mut scene = start(&(tower(1, "") + &heavy));
        scene.play(10.0);
        assert!(scene.is_all_asleep(), "{height} {offset}: {:?}", scene.velocity(2));
        assert_near(scene.at(2)[2], 1.5, 0.02);
        assert_near(scene.at(2)[0], offset, 0.03);
        assert_near(scene.at(1)[0], 0.0, 0.03);
    }
}

#[test]
fn the_smallest_and_largest_bodies_come_to_rest() {
    for (side, mass) in [(0.004, 0.001), (0.004, 1e6), (0.05, 0.01), (200.0, 0.001), (200.0, 1e6)] {
        let at = 0.7 * side + 0.05;
        let keys = format!("box = [{side}, {side}, {side}]; mass = {mass}; at = [0, 0, {at}]");
        let mut scene = start(&(FLOOR.to_owned() + &body(&format!("{keys}; rotation.roll = 0.2"))));
        scene.play(30.0);
        assert!(scene.is_all_asleep(), "{keys}: {:?}", scene.body(1));
        assert_near(scene.at(1)[2], side / 2.0, 0.0005);
    }
}

#[test]
fn overlapping_bodies_part_gently() {
    let cubes: String = (0..4)
        .map(|it| body(&format!("box = [1, 1, 1]; mass = 1; at = [0, 0.0{it}, 0.{it}]")))
        .collect();
    let mut scene = start(&(FLOOR.to_owned() + &cubes));
    for _ in 0..100 {
        scene.step().unwrap();
        assert!((1..5).all(|it| scene.velocity(it).iter().all(|speed| speed.abs() < 8.0)));
    }
    assert!((1..5).all(|it| scene.at(it)[2] > 0.49));
}

#[test]
fn a_box_slides_over_the_seams_of_a_tiled_floor() {
    for speed in [1.0, 3.7, 20.0] {
        let tile = |it| body(&format!("box = [1, 4, 1]; at = [{it}, 0, -0.5]; friction = 0"));
        let cube = body(&format!(
            "box = [0.8, 0.8, 0.8]; mass = 1; at = [0, 0, 0.4]; velocity = [{speed}, 0, 0]"
        ));
        let mut scene = start(&(cube + &(0..70).map(tile).collect::<String>()));
        scene.play(3.0);
        assert_within_1_percent(scene.velocity(0)[0], speed);
    }
}

const WALLS: [&str; 3] = [
    "box = [0.1, 2000, 2000]",
    "box = [0.1, 200, 200]; mass = 1000; gravity_scale = 0",
    "mesh = { points = [[0, -2000, -2000], [0, 2000, -2000], [0, 0, 2000]], triangles = [[0, 1, 2]] }",
];
const BULLETS: [&str; 5] = [
    "sphere = 0.005",
    "sphere = 0.2",
    "box = [0.04, 0.01, 0.01]",
    "capsule = { radius = 0.005, height = 0.05 }",
    "parts = [{ sphere = 0.01, at = [0, 0.03, 0] }, { box = [0.02, 0.02, 0.02] }]",
];

#[test]
fn a_bullet_never_passes_a_wall() {
    let mut random = Random::new(1, 0);
    let mut draw = |most: f64| random.fraction().to_f64() * most;
    for case in 0..size(600, 30_000) {
        let (wall, bullet, speed) =
            (WALLS[case % 3], BULLETS[case % 5], [300.0, 300.0, 300.0, 990.0][case % 4]);
        let (angle, x) = (draw(1.2), -0.3 - draw(12.0));
        let keys = format!(
            "{bullet}; mass = 0.01; at = [{x}, 0, 0]; velocity = {:?}; restitution = {}; \
             rotation = {{ pitch = {}, yaw = {} }}; angular_velocity = [{}, {}, 0]",
            [speed * angle.cos(), speed * angle.sin(), 0.0],
            [0.0, draw(1.0)][case % 2],
            draw(3.0),
            draw(3.0),
            draw(50.0),
            draw(50.0),
        );
        let mut scene = start(&(body(wall) + &body(&keys)));
        for _ in 0..4 {
            scene.step().unwrap();
            let (wall_at, bullet_at) = (scene.transform(0), scene.transform(1).position);
            let [x, y, _] = floats(wall_at.inverse_transform_point(bullet_at));
            assert!(x < 0.03 || y > 100.0, "{wall}; {keys}: it is at {x}");
        }
    }
}

#[test]
fn a_ball_that_ricochets_stays_in_its_room() {
    let mut text = NO_GRAVITY.to_owned();
    text += &body(
        "sphere = 0.02; mass = 0.01; restitution = 1; friction = 0; velocity = [230, 170, 90]",
    );
    for side in [-1, 1] {
        text += &body(&format!("box = [0.1, 3, 3]; at = [{side}, 0, 0]"));
        text += &body(&format!("box = [3, 0.1, 3]; at = [0, {side}, 0]"));
        text += &body(&format!("box = [3, 3, 0.1]; at = [0, 0, {side}]"));
    }
    let mut scene = start(&text);
    for _ in 0..200 {
        scene.step().unwrap();
        assert!(scene.at(0).iter().all(|it| it.abs() < 0.95), "{:?}", scene.at(0));
    }
    assert_within_1_percent(scene.body(0).velocity.length().to_f64(), 299.8);
}

#[test]
fn two_bullets_meet_and_one_that_misses_flies_on() {
    let bullet = |x: i32, y: f64| {
        body(&format!(
            "sphere = 0.01; mass = 0.01; at = [{x}, {y}, 0]; velocity = [{}, 0, 0]",
            -x * 100
        ))
    };
    let post = body("box = [1, 1, 1]; at = [0, 5, 0]");
    let mut scene =
        start(&[NO_GRAVITY, &bullet(-3, 0.0), &bullet(3, 0.0), &bullet(-3, 5.52), &post].concat());
    scene.play(0.1);
    assert_near(scene.velocity(0)[0], 0.0, 0.01);
    assert_eq!(scene.velocity(2), [300.0, 0.0, 0.0]);
}
