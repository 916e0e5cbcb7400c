//! Motion against the textbook, at the default tick rate unless a test needs finer samples.

use std::f64::consts::TAU;

use samestep_core::fx;
use samestep_core::math::{Quaternion, Vector};
use samestep_physics::{Body, Placement, apply_force_at, apply_impulse_at, move_to};

use crate::support::*;

#[test]
fn free_fall_follows_its_parabola_at_any_tick_rate() {
    for rate in [1, 10, 20, 30, 50, 60, 144, 1000] {
        let ball = body("sphere = 0.5; mass = 1; velocity = [3, 0, 0]");
        let mut scene = start(&format!("settings.sim.tick_rate = {rate}\n{ball}"));
        scene.play(1.0);
        assert_near(scene.at(0)[2], -GRAVITY / 2.0, 1e-4);
        assert_near(scene.at(0)[0], 3.0, 1e-4);
        assert_near(scene.velocity(0)[2], -GRAVITY, 1e-4);
    }
}

#[test]
fn a_bounce_keeps_the_square_of_the_restitution_of_the_height() {
    for shape in ["sphere = 0.5", "box = [1, 1, 1]"] {
        for (restitution, height) in [(0.3, 7.0), (0.5, 2.0), (0.8, 0.7), (0.8, 30.0), (1.0, 3.3)] {
            let keys = format!(
                "{shape}; mass = 2; restitution = {restitution}; at = [0, 0, {}]",
                height + 0.5
            );
            let mut scene = start(&(FLOOR.to_owned() + &body(&keys)));
            while scene.velocity(1)[2] <= 0.0 {
                assert!(scene.tick() < 100, "{keys}: it did not bounce");
                scene.step().unwrap();
            }
            let top = scene.at(1)[2] - 0.5 + scene.velocity(1)[2].powi(2) / (2.0 * GRAVITY);
            assert_within_1_percent(top, restitution * restitution * height);
        }
    }
}

#[test]
fn a_bouncing_ball_comes_to_rest() {
    let ball = body("sphere = 0.1; mass = 0.4; restitution = 0.7; at = [0, 0, 2]");
    let mut scene = start(&(FLOOR.to_owned() + &ball));
    scene.play(6.0);
    assert!(scene.is_all_asleep());
    assert_near(scene.at(1)[2], 0.1, 0.001);
}

/// How far a shape of half height 0.5 goes down a slope in two seconds.
fn descent(shape: &str, angle: f64, friction: f64) -> f64 {
    let common = format!("friction = {friction}; rotation.pitch = {angle}");
    let slope = body(&format!("box = [100, 100, 1]; {common}"));
    let at = [-angle.sin(), 0.0, angle.cos()];
    let mut scene = start(&(slope + &body(&format!("{shape}; mass = 3; at = {at:?}; {common}"))));
    scene.play(2.0);
    assert_near(scene.at(1)[1], 0.0, 0.002);
    (scene.at(1)[0] - at[0]).hypot(scene.at(1)[2] - at[2])
}

#[test]
fn a_box_slides_down_a_slope_or_sticks() {
    for (angle, friction) in [(0.5_f64, 0.0), (0.5, 0.3), (0.8, 0.6), (0.2, 0.1)] {
        let acceleration = GRAVITY * (angle.sin() - friction * angle.cos());
        assert_within_1_percent(descent("box = [2, 2, 1]", angle, friction), 2.0 * acceleration);
    }
    assert_near(descent("box = [2, 2, 1]", 0.5, 0.57), 0.0, 0.002);
}

#[test]
fn a_ball_rolls_down_a_slope() {
    for angle in [0.1_f64, 0.3, 0.7] {
        let acceleration = GRAVITY * angle.sin() * 5.0 / 7.0;
        assert_within_1_percent(descent("sphere = 0.5", angle, 0.8), 2.0 * acceleration);
    }
}

#[test]
fn friction_stops_a_box_on_its_line_in_any_direction() {
    for angle in [0.0_f64, 0.4, 2.0, 4.0] {
        let velocity = [6.0 * angle.cos(), 6.0 * angle.sin(), 0.0];
        let keys =
            format!("box = [2, 1, 0.5]; mass = 1; at = [0, 0, 0.25]; velocity = {velocity:?}");
        let mut scene = start(&(FLOOR.to_owned() + &body(&keys)));
        scene.play(2.0);
        let distance = 36.0 / (2.0 * 0.6 * GRAVITY);
        assert_near(scene.at(1)[0], distance * angle.cos(), distance / 100.0);
        assert_near(scene.at(1)[1], distance * angle.sin(), distance / 100.0);
    }
}

#[test]
fn a_pendulum_has_its_period() {
    let (length, angle) = (2.0, 0.2_f64);
    let at = [length * angle.sin(), 0.0, -length * angle.cos()];
    let bob = body(&format!("name = 'bob'; sphere = 0.2; mass = 5; at = {at:?}"));
    // A rod leaves the bob free to turn, and the other joints turn it with them.
    let turning = 0.4 * 0.2 * 0.2 / length;
    for (kind, extra) in
        [("'distance'", 0.0), ("'ball'", turning), ("'hinge'; axis = [0, 1, 0]", turning)]
    {
        let mut scene =
            start(&(bob.clone() + &joint(&format!("kind = {kind}; b = 'bob'; at = [0, 0, 0]"))));
        let expected = TAU * ((length + extra) / GRAVITY).sqrt() * (1.0 + angle * angle / 16.0);
        assert_within_1_percent(period(&mut scene, 12, |it| it.at(0)[0]), expected);
    }
}

#[test]
fn collisions_keep_momentum() {
    for (mass, restitution, offset) in
        [(1.0, 1.0, 0.0), (7.0, 0.0, 0.0), (0.01, 0.5, 0.0), (3.0, 0.6, 0.4)]
    {
        let first = body(&format!(
            "sphere = 0.5; mass = 1; velocity = [5, 0, 0]; restitution = {restitution}"
        ));
        let second = body(&format!("box = [1, 1, 1]; mass = {mass}; at = [3, {offset}, 0]"));
        let mut scene = start(&format!("{NO_GRAVITY}{first}{second}"));
        scene.play(1.0);
        let (a, b) = (scene.velocity(0), scene.velocity(1));
        assert_near(a[0] + mass * b[0], 5.0, 1e-4);
        assert_near(a[1] + mass * b[1], 0.0, 1e-4);
        if offset == 0.0 {
            assert_near(b[0] - a[0], restitution * 5.0, 0.025);
        } else {
            assert!(scene.spin(1)[2] > 0.5);
        }
    }
}

#[test]
fn damping_is_exponential() {
    let keys = "sphere = 1; mass = 1; velocity = [8, 0, 0]; angular_velocity = [0, 0, 8]";
    let ball =
        body(&format!("{keys}; linear_damping = 0.5; angular_damping = 2; gravity_scale = 0"));
    let mut scene = start(&ball);
    scene.play(2.0);
    assert_within_1_percent(scene.velocity(0)[0], 8.0 * (-1.0_f64).exp());
    assert_within_1_percent(scene.spin(0)[2], 8.0 * (-4.0_f64).exp());
}

#[test]
fn forces_last_a_tick_and_impulses_act_at_once() {
    let cubes =
        body("box = [1, 1, 1]; mass = 6") + &body("box = [1, 1, 1]; mass = 6; at = [0, 9, 0]");
    let mut scene = start_with(&format!("{NO_GRAVITY}{cubes}"), |tick| {
        if tick.tick() == 1 {
            apply_impulse_at(tick, entity(0), Vector::X * 3, Vector::Y / 2);
            apply_force_at(tick, entity(1), Vector::X * 60, Vector::Y * fx!(9.5));
        }
    });
    scene.play(1.0);
    for cube in 0..2 {
        assert_within_1_percent(scene.velocity(cube)[0], 0.5);
        assert_within_1_percent(scene.spin(cube)[2], -1.5);
        assert_eq!(scene.body(cube).force, Vector::ZERO);
    }
}

#[test]
fn a_body_turns_about_its_centre_of_mass() {
    let parts = "parts = [{ sphere = 0.5, at = [1, 0, 0] }, { sphere = 0.5, at = [3, 0, 0] }]";
    let keys = format!("{parts}; mass = 1; angular_velocity = [0, 0, {}]", TAU / 2.0);
    let mut scene = start(&format!("{NO_GRAVITY}{}", body(&keys)));
    scene.play(1.0);
    assert_near(scene.at(0)[0], 4.0, 1e-4);
    assert_near(scene.at(0)[1], 0.0, 1e-4);
}

#[test]
fn a_kinematic_platform_goes_where_it_is_sent_and_carries_its_load() {
    let platform = body("box = [4, 4, 1]; kinematic = true");
    let text = platform + &body("box = [1, 1, 1]; mass = 1; at = [0, 0, 1]");
    let mut scene = start_with(&text, |tick| {
        let seconds = tick.dt() * tick.tick() as i32;
        let turn = Quaternion::from_axis_angle(Vector::Z, seconds / 4);
        move_to(tick, entity(0), Placement::new((Vector::X + Vector::Z / 4) * seconds, turn));
    });
    scene.play(4.0);
    assert_near(scene.at(0)[0], 4.0, 1e-5);
    assert_near(scene.at(1)[0], 4.0, 0.12);
    assert_near(scene.at(1)[2], 2.0, 0.002);
    assert_within_1_percent(scene.spin(1)[2], 0.25);
}

#[test]
fn locked_axes_keep_bodies_in_their_plane() {
    let mut text = body("box = [60, 60, 2]; at = [0, 0, -1]; rotation.roll = 0.2");
    for number in 0..12 {
        let shape = ["box = [1, 1, 0.6]", "sphere = 0.4", "capsule = { radius = 0.3, height = 1 }"]
            [number % 3];
        let at = [0.13 * number as f64, 0.1, 1.0 + 1.2 * number as f64];
        text += &body(&format!("{shape}; mass = 1; at = {at:?}; plane = 'xz'"));
    }
    text += &body(
        "box = [1, 1, 2]; mass = 1; at = [-20, 0, 3]; rotation.pitch = 0.6; lock_rotation = 'xyz'",
    );
    let mut scene = start_with(&text, |tick| {
        tick.get_mut::<Body>(entity(1)).unwrap().velocity.y = fx!(1);
    });
    let tilted = scene.transform(13).rotation;
    scene.play(4.0);
    for number in 1..13 {
        let at = scene.transform(number);
        assert_eq!((at.position.y, at.rotation.x, at.rotation.z), (fx!(0.1), fx!(0), fx!(0)));
        assert!((0.0..3.0).contains(&scene.at(number)[2]), "{number}: {:?}", scene.at(number));
    }
    assert!((1..13).any(|number| scene.transform(number).rotation.y.abs() > fx!(0.3)));
    assert_eq!(scene.transform(13).rotation, tilted);
}
