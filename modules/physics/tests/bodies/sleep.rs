//! What ends sleep, and what does not.

use samestep_core::math::{Transform, Vector};
use samestep_core::{Player, Simulation, Tick, fx};
use samestep_physics::{Body, Collider, Joint, Shape, apply_impulse, is_asleep, wake};

use crate::support::*;

/// A floor, a stack of three and a box far away, all asleep when `change` is made.
fn after(change: fn(&mut Tick<'_>)) -> Simulation {
    let cube = |at: &str| body(&format!("box = [1, 1, 1]; mass = 1; at = [{at}]"));
    let cubes = ["0, 0, 0.5", "0, 0, 1.5", "0, 0, 2.5", "9, 0, 0.5"].map(cube).concat();
    let mut scene = start_with(&(FLOOR.to_owned() + &cubes), move |tick| {
        if tick.tick() == 41 {
            change(tick);
        }
    });
    scene.play(2.0);
    assert!(scene.is_all_asleep());
    scene.step().unwrap();
    scene
}

fn sleepers(scene: &Simulation) -> [bool; 2] {
    [3, 4].map(|number| is_asleep(&scene.view(), entity(number)))
}

#[test]
fn any_change_to_a_body_wakes_its_island_and_no_other() {
    let changes: [fn(&mut Tick<'_>); 10] = [
        |tick| tick.get_mut::<Body>(entity(1)).unwrap().velocity.x = fx!(1),
        |tick| tick.get_mut::<Body>(entity(1)).unwrap().force.x = fx!(1),
        |tick| tick.get_mut::<Body>(entity(1)).unwrap().mass = fx!(2),
        |tick| tick.get_mut::<Transform>(entity(1)).unwrap().position.y = fx!(50),
        |tick| tick.get_mut::<Collider>(entity(1)).unwrap().layers = 0,
        |tick| tick.get_mut::<Collider>(entity(1)).unwrap().shape = Shape::sphere(fx!(0.1)),
        |tick| _ = tick.remove::<Collider>(entity(1)),
        |tick| _ = tick.destroy(entity(1)),
        |tick| apply_impulse(tick, entity(1), Vector::X),
        |tick| wake(tick, entity(1)),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        assert_eq!(sleepers(&after(change)), [false, true], "change {number}");
    }
}

#[test]
fn taking_a_body_for_writing_does_not_wake_it() {
    let scene = after(|tick| tick.get_mut::<Body>(entity(1)).unwrap().mass = fx!(1));
    assert!(scene.is_all_asleep());
}

#[test]
fn bodies_fall_when_what_they_rest_on_is_moved_or_destroyed() {
    let changes: [fn(&mut Tick<'_>); 3] = [
        |tick| tick.get_mut::<Transform>(entity(0)).unwrap().position.z = fx!(-90),
        |tick| tick.get_mut::<Collider>(entity(0)).unwrap().is_sensor = true.into(),
        |tick| _ = tick.destroy(entity(0)),
    ];
    for change in changes {
        let mut scene = after(change);
        scene.play(0.95);
        assert_near(scene.at(3)[2], 2.5 - GRAVITY / 2.0, 0.05);
        assert_near(scene.at(4)[2], 0.5 - GRAVITY / 2.0, 0.05);
    }
}

#[test]
fn a_sleeper_is_knocked_away_by_a_dynamic_or_a_kinematic_body() {
    fn throw(tick: &mut Tick<'_>, body: Body) {
        let ball = tick.spawn(Player(1));
        tick.add(ball, Transform::at(Vector::new(fx!(-3), fx!(0), fx!(2.5))));
        tick.add(ball, Collider::new(Shape::sphere(fx!(0.3))));
        tick.add(ball, Body { velocity: Vector::X * 30, ..body });
    }
    let throws: [fn(&mut Tick<'_>); 2] = [
        |tick| throw(tick, Body::dynamic(fx!(5))),
        |tick| throw(tick, Body::kinematic(Vector::ZERO)),
    ];
    for throw in throws {
        let mut scene = after(throw);
        scene.play(0.15);
        assert!(scene.velocity(3)[0] > 10.0, "{:?}", scene.velocity(3));
    }
}

#[test]
fn a_hanging_body_falls_when_its_joint_or_its_hook_is_gone() {
    let changes: [fn(&mut Tick<'_>); 3] = [
        |tick| _ = tick.destroy(entity(0)),
        |tick| _ = tick.destroy(entity(2)),
        |tick| tick.get_mut::<Joint>(entity(2)).unwrap().target = fx!(5),
    ];
    for change in changes {
        let text = body("name = 'hook'; sphere = 0.1")
            + &body("name = 'lamp'; sphere = 0.3; mass = 1; at = [0, 0, -2]")
            + &joint("kind = 'distance'; a = 'hook'; b = 'lamp'; at = [0, 0, 0]");
        let mut scene = start_with(&text, move |tick| {
            if tick.tick() == 41 {
                change(tick);
            }
        });
        scene.play(2.0);
        assert!(scene.is_all_asleep());
        scene.play(1.0);
        assert!(scene.at(1)[2] < -4.9);
    }
}

#[test]
fn a_slow_drift_in_space_goes_on() {
    let mut scene =
        start(&body("sphere = 1; mass = 1; gravity_scale = 0; velocity = [0.005, 0, 0]"));
    scene.play(10.0);
    assert_within_1_percent(scene.at(0)[0], 0.05);
}
