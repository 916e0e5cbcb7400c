//! Each kind of joint, with its limits, spring and motor.

use samestep_core::Simulation;
use samestep_core::math::Vector;
use samestep_physics::{Joint, JointKind};

use crate::support::*;

/// A bar from 0 to 2 along X, which is joined to the world at the origin.
fn bar(settings: &str, body_keys: &str, joint_keys: &str) -> Simulation {
    let bar =
        body(&format!("name = 'bar'; box = [2, 0.2, 0.2]; mass = 3; at = [1, 0, 0]; {body_keys}"));
    start(&format!("{settings}{bar}{}", joint(&format!("b = 'bar'; at = [0, 0, 0]; {joint_keys}"))))
}

/// About the bar's end.
const INERTIA: f64 = 3.0 * (4.0 + 0.04) / 12.0 + 3.0;

fn yaw(scene: &Simulation) -> f64 {
    scene.at(0)[1].atan2(scene.at(0)[0])
}

/// How far apart the anchors of the worst joint are.
fn widest_gap(scene: &Simulation) -> f64 {
    let view = scene.view();
    let anchor = |body: samestep_core::Entity, anchor| match body.is_null() {
        true => anchor,
        false => scene.transform(body.index()).transform_point(anchor),
    };
    let gap =
        |joint: &Joint| anchor(joint.a, joint.anchor_a).distance(anchor(joint.b, joint.anchor_b));
    view.iter::<&Joint>().map(|(_, joint)| gap(joint)).max().unwrap().to_f64()
}

#[test]
fn a_fixed_joint_holds_a_bar_out_and_a_spring_lets_it_sag() {
    let mut scene = bar("", "angular_velocity = [3, 0, 1]", "kind = 'fixed'");
    scene.play(2.0);
    assert!(
        scene.transform(0).position.distance(Vector::X).to_f64() < 0.001 && scene.is_all_asleep()
    );
    let mut scene = bar("", "", "kind = 'fixed'; spring.hertz = 3");
    scene.play(3.0);
    assert!((-0.5..-0.01).contains(&scene.at(0)[2]), "{:?}", scene.at(0));
}

#[test]
fn a_hinge_turns_only_about_its_axis_and_within_its_limits() {
    for (spin, stop) in [(9, 1.0), (-9, -0.5)] {
        let keys = format!("angular_velocity = [2, 2, {spin}]; velocity = [0, {spin}, 0]");
        let mut scene = bar("", &keys, "kind = 'hinge'; axis = [0, 0, 1]; limits = [-0.5, 1]");
        for _ in 0..20 {
            scene.step().unwrap();
            assert!((-0.51..1.01).contains(&yaw(&scene)) && scene.at(0)[2].abs() < 0.002);
        }
        assert_near(yaw(&scene), stop, 0.03);
    }
}

#[test]
fn a_hinge_motor_has_its_torque_and_its_speed() {
    let mut scene =
        bar("", "", "kind = 'hinge'; axis = [0, 0, 1]; motor = { speed = 3, force = 4 }");
    scene.play(1.0);
    assert_within_1_percent(scene.spin(0)[2], 4.0 / INERTIA);
    scene.play(9.0);
    assert_within_1_percent(scene.spin(0)[2], 3.0);
}

#[test]
fn springs_swing_at_their_frequency_and_settle_at_their_target() {
    let spring = "axis = [0, 0, 1]; target = 0.3; spring = { hertz = 1.5, damping = 0 }";
    let mut scene = bar(NO_GRAVITY, "", &format!("kind = 'hinge'; {spring}"));
    assert_within_1_percent(period(&mut scene, 5, |it| yaw(it) - 0.3), 1.0 / 1.5);
    let mut scene = bar(NO_GRAVITY, "", &format!("kind = 'slider'; {spring}"));
    assert_within_1_percent(period(&mut scene, 5, |it| it.at(0)[2] - 0.3), 1.0 / 1.5);
    let mut scene =
        bar(NO_GRAVITY, "", &format!("kind = 'distance'; {}", &spring[18..].replace("0.3", "1.3")));
    assert_within_1_percent(period(&mut scene, 5, |it| it.at(0)[0] - 1.3), 1.0 / 1.5);
    let mut scene = bar("", "", "kind = 'hinge'; axis = [0, 0, 1]; target = -2; spring.hertz = 2");
    scene.play(3.0);
    assert_within_1_percent(yaw(&scene), -2.0);
}

#[test]
fn a_slider_keeps_to_its_line_and_its_motor_lifts_only_what_it_can() {
    for (force, end) in [(40, 2.0), (20, -1.0)] {
        let keys = format!(
            "kind = 'slider'; axis = [0, 0, 1]; limits = [-1, 2]; motor = {{ speed = 1, force = {force} }}"
        );
        let mut scene = bar("", "velocity = [1, 1, 0]; angular_velocity = [1, 1, 1]", &keys);
        scene.play(1.0);
        assert!(force == 20 || (scene.velocity(0)[2] - 1.0).abs() < 0.01);
        scene.play(2.0);
        for (found, expected) in scene.at(0).into_iter().zip([1.0, 0.0, end]) {
            assert_near(found, expected, 0.002);
        }
    }
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut scene = bar("", "linear_damping = 0", "kind = 'distance'; limits = [0, 3]");
    scene.play(0.5);
    assert_within_1_percent(scene.at(0)[2], -GRAVITY / 8.0);
    for _ in 0..60 {
        scene.step().unwrap();
        assert!(scene.transform(0).position.length().to_f64() < 3.005);
    }
    let mut winch = bar(NO_GRAVITY, "", "kind = 'distance'; motor = { speed = 2, force = 1000 }");
    winch.play(1.0);
    assert_near(winch.at(0)[0], 3.0, 0.02);
}

#[test]
fn a_ball_joint_keeps_within_its_cone_and_its_twist() {
    let keys = "kind = 'ball'; max_swing = 0.5; limits = [-0.2, 0.2]";
    let mut scene = bar("", "angular_velocity = [9, 0, 0]; velocity = [0, 3, 0]", keys);
    let mut widest = [0.0_f64; 2];
    for _ in 0..60 {
        scene.step().unwrap();
        let turn = scene.transform(0).rotation;
        let angles =
            [turn.rotate(Vector::X).angle_between(Vector::X), turn.x.atan2(turn.w).abs() * 2];
        widest = [0, 1].map(|it| widest[it].max(angles[it].to_f64()));
    }
    assert_near(widest[0], 0.5, 0.01);
    assert_near(widest[1], 0.2, 0.01);
}

#[test]
fn a_ball_joint_has_a_spring_and_a_motor() {
    let mut scene = bar(NO_GRAVITY, "velocity = [0, 3, 2]", "kind = 'ball'; spring.hertz = 1");
    scene.play(4.0);
    assert_near(scene.at(0)[0], 1.0, 0.001);
    let mut scene = bar("", "", "kind = 'ball'; motor = { speed = 2, force = 100 }");
    scene.play(1.0);
    assert_within_1_percent(scene.spin(0)[0], 2.0);
    assert_near(scene.at(0)[2], 0.0, 0.02);
}

#[test]
fn a_chain_with_a_weight_holds_together_in_space_and_in_a_plane() {
    for (kind, plane, weight, widest) in [
        ("'ball'", "", 10, 0.05),
        ("'ball'", "plane = 'xz'", 10, 0.05),
        ("'ball'", "", 100, 0.1),
        ("'hinge'; axis = [0, 1, 0]", "", 10, 0.05),
        ("'hinge'; axis = [0, 1, 0]", "plane = 'xz'", 10, 0.05),
    ] {
        let mut text = String::new();
        for link in 0..20 {
            let mass = if link == 19 { weight } else { 1 };
            text += &body(&format!(
                "name = 'n{link}'; box = [1, 0.2, 0.2]; mass = {mass}; at = [{link}.5, 0, 0]; {plane}"
            ));
            let a = if link == 0 { String::new() } else { format!("a = 'n{}'", link - 1) };
            text += &joint(&format!("kind = {kind}; {a}; b = 'n{link}'; at = [{link}, 0, 0]"));
        }
        let (mut scene, mut lowest) = (start(&text), 0.0_f64);
        for _ in 0..160 {
            scene.step().unwrap();
            lowest = lowest.min(scene.at(19)[2]);
            assert!(
                widest_gap(&scene) < widest,
                "{kind}: {} on tick {}",
                widest_gap(&scene),
                scene.tick()
            );
        }
        assert_near(lowest, -19.5, 10.0 * widest);
    }
}

#[test]
fn joined_bodies_collide_only_if_the_joint_says_so() {
    for (collide, gap) in [(false, 0.0), (true, 1.0)] {
        let cubes = body("name = 'a'; box = [1, 1, 1]")
            + &body("name = 'b'; box = [1, 1, 1]; mass = 1; at = [0, 0, 2]");
        let keys =
            "kind = 'slider'; a = 'a'; b = 'b'; at = [0, 0, 0]; axis = [0, 0, 1]; limits = [-2, 0]";
        let mut scene = start(&(cubes + &joint(&format!("{keys}; bodies_collide = {collide}"))));
        scene.play(2.0);
        assert_near(scene.at(1)[2], gap, 0.002);
    }
}

#[test]
fn a_system_can_join_bodies_as_they_stand() {
    let cubes = body("box = [1, 1, 1]; kinematic = true; velocity = [1, 0, 0]; rotation.yaw = 1")
        + &body("box = [1, 1, 1]; mass = 1; at = [0, 3, 0]; rotation.pitch = 0.4");
    let mut scene = start_with(&cubes, |tick| {
        if tick.tick() == 1 {
            let joint = Joint::between(
                tick,
                JointKind::FIXED,
                [entity(0), entity(1)],
                Vector::Y,
                Vector::X,
            );
            tick.add(entity(1), joint);
        }
    });
    let before = scene.transform(1).rotation;
    scene.play(2.0);
    assert!(scene.transform(1).position.distance(Vector::X * 2 + Vector::Y * 3).to_f64() < 0.002);
    assert!(scene.transform(1).rotation.angle_between(before).to_f64() < 0.002);
}

#[test]
fn the_widest_limits_hold_a_hinge_against_a_blow_and_a_motor() {
    for (spin, motor) in [(400, 0), (0, 50), (0, -50)] {
        let wheel = body(&format!(
            "name = 'b'; box = [2, 1, 1]; mass = 3; angular_velocity = [0, 0, {spin}]"
        ));
        let hinge =
            "kind = 'hinge'; b = 'b'; at = [0, 0, 0]; axis = [0, 0, 1]; limits = [-3.1, 3.1]";
        let drive = format!("motor = {{ speed = {motor}, force = {} }}", 20 * i32::abs(motor));
        let mut scene = start(&(wheel + &joint(&format!("{hinge}; {drive}"))));
        scene.play(2.0);
        assert_near(scene.spin(0)[2], 0.0, 0.01);
        let turn = scene.transform(0).rotation;
        assert_near(
            2.0 * turn.z.atan2(turn.w).to_f64(),
            3.1 * f64::from(i32::signum(spin + motor)),
            0.02,
        );
    }
}
