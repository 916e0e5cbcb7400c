//! A character among things that move.

use samestep_core::fx;
use samestep_core::math::{Fixed, Transform, Vector};
use samestep_physics::{Body, Character, Collider, Placement, Shape, touching};

use crate::scenes::{assert_at, assert_near, put, v};
use crate::yard::{Plan, STANDING, block, person};

/// It stands on a slab whose top is at a height of 10.
fn aboard(body: Body) -> Plan {
    Plan { start: v!(1, 0, 10.91), ..Plan::new() }.with(
        Shape::cuboid(v!(6, 6, 0.2)),
        v!(0, 0, 9.9),
        body,
    )
}

#[test]
fn it_rides_a_platform_in_any_direction() {
    for velocity in [v!(5, 2, 0), v!(0, 0, 6), v!(1, 0, -3)] {
        let mut yard = aboard(Body::kinematic(velocity)).start();
        let offset = yard.walk(Vector::ZERO, fx!(1)) - yard.transform(2).position;
        assert_near(offset.z, fx!(1.01), fx!(0.001));
        assert_at(
            yard.tread(Vector::ZERO, fx!(1)) - yard.transform(2).position,
            offset,
            fx!(0.001),
        );
        assert_eq!(yard.character().ground_velocity, velocity);
    }
}

#[test]
fn it_lands_where_it_jumped_from_on_a_platform() {
    let mut yard = aboard(Body::kinematic(v!(8, 0, 2))).start();
    let offset = yard.walk(Vector::ZERO, fx!(0.5)) - yard.transform(2).position;
    yard.steer(Vector::ZERO, fx!(5));
    yard.step();
    assert!(yard.walk(Vector::ZERO, fx!(0.5)).z - yard.transform(2).position.z > fx!(2.2));
    assert_at(yard.walk(Vector::ZERO, fx!(1)) - yard.transform(2).position, offset, fx!(0.01));
}

#[test]
fn it_turns_with_a_turntable() {
    let mut yard =
        aboard(Body { angular_velocity: Vector::Z, ..Body::kinematic(Vector::ZERO) }).start();
    yard.walk(Vector::ZERO, fx!(0.5));
    let before = yard.transform(0).relative_to(yard.transform(2));
    yard.tread(Vector::ZERO, fx!(10));
    let after = yard.transform(0).relative_to(yard.transform(2));
    assert_at(after.position, before.position, fx!(0.001));
    assert!(after.rotation.angle_between(before.rotation) < fx!(0.001));
}

#[test]
fn it_rides_a_platform_whose_transform_is_written() {
    let mut plan = aboard(Body::default());
    plan.others[0].2 = None;
    let mut yard = plan.start_with(|game| {
        game.system("test.lift", |tick| {
            let slab = tick.iter::<&Collider>().last().unwrap().0;
            tick.get_mut::<Transform>(slab).unwrap().position += v!(0.05, 0, 0.05);
        });
    });
    let offset = yard.walk(Vector::ZERO, fx!(0.5)) - yard.transform(2).position;
    assert_at(yard.tread(Vector::ZERO, fx!(1)) - yard.transform(2).position, offset, fx!(0.001));
}

#[test]
fn it_rides_a_crate_on_a_lift() {
    let mut plan = aboard(Body::kinematic(v!(0, 0, 2)));
    plan.start.z += fx!(1);
    let mut yard =
        plan.with(Shape::cuboid(Vector::ONE), v!(1, 0, 10.5), Body::dynamic(fx!(30))).start();
    let height = yard.walk(Vector::ZERO, fx!(3)).z - yard.transform(2).position.z;
    assert_near(height, fx!(2.01), fx!(0.01));
    assert_eq!(yard.character().ground, yard.entities[3]);
}

#[test]
fn a_piston_shoves_it_but_not_through_a_wall() {
    let plan = Plan::each_with(&[block(fx!(3), fx!(0.01), fx!(4))]).last().unwrap();
    let mut yard =
        plan.with(Shape::cuboid(v!(1, 4, 4)), v!(-1, 0, 2), Body::kinematic(v!(2, 0, 0))).start();
    assert_near(yard.walk(Vector::ZERO, fx!(1)).x, fx!(1.86), fx!(0.001));
    assert!(!yard.character().is_squeezed.get());
    let mut was_squeezed = false;
    yard.watch(Vector::ZERO, fx!(2), |it| {
        was_squeezed |= it.character().is_squeezed.get();
        assert!(it.at().x < fx!(2.65) && it.at().z > fx!(0.9), "{:?}", it.at());
    });
    assert!(was_squeezed);
}

#[test]
fn it_pushes_what_its_strength_allows() {
    let pushed = |mass: Fixed| {
        let mut yard = Plan::new()
            .with(Shape::cuboid(Vector::ONE), v!(1, 0, 0.5), Body::dynamic(mass))
            .start();
        assert_near(yard.tread(v!(2, 0, 0), fx!(3)).z, STANDING, fx!(0.001));
        let crate_ = yard.transform(2);
        assert_near(crate_.position.z, fx!(0.5), fx!(0.01));
        assert_near(crate_.position.x - yard.at().x, fx!(0.87), fx!(0.03));
        crate_.position.x - fx!(1)
    };
    assert!(pushed(fx!(20)) > fx!(5), "{}", pushed(fx!(20)));
    assert!(pushed(fx!(100)) > fx!(2), "{}", pushed(fx!(100)));
    assert!(pushed(fx!(200)) < fx!(0.05), "{}", pushed(fx!(200)));
}

#[test]
fn it_dribbles_a_ball_and_is_not_moved_by_a_shot() {
    let (ball, body) = (Shape::sphere(fx!(0.11)), Body::dynamic(fx!(0.43)));
    let mut yard = Plan::new().with(ball, v!(1, 0, 0.11), body).start();
    let end = yard.watch(v!(4, 0, 0), fx!(3), |it| assert_near(it.at().z, STANDING, fx!(0.001)));
    assert!(end.x > fx!(11), "{end:?}");
    assert_near(yard.transform(2).position.x - end.x, fx!(0.5), fx!(0.3));

    let mut yard =
        Plan::new().with(ball, v!(4, 0, 1.2), Body { velocity: v!(-30, 0, 0), ..body }).start();
    assert_eq!(yard.walk(Vector::ZERO, fx!(0.3)).x, fx!(0));
    assert!(yard.transform(2).position.x > fx!(0.4));
}

#[test]
fn its_weight_tips_a_plank_and_leaves_a_crate_standing() {
    let mut plan = Plan { start: v!(1.5, 0, 2.02), ..Plan::new() };
    plan.others.push((Shape::cuboid(Vector::ONE), Placement::at(v!(0, 0, 0.5)), None));
    let mut yard =
        plan.with(Shape::cuboid(v!(4, 1, 0.1)), v!(0, 0, 1.05), Body::dynamic(fx!(20))).start();
    assert!(yard.walk(Vector::ZERO, fx!(2)).z < fx!(1.4), "{:?}", yard.at());

    let plan = Plan { start: v!(0, 0, 1.91), ..Plan::new() };
    let mut yard =
        plan.with(Shape::cuboid(Vector::ONE), v!(0, 0, 0.5), Body::dynamic(fx!(20))).start();
    assert_at(yard.walk(Vector::ZERO, fx!(4)), v!(0, 0, 1.91), fx!(0.01));
}

#[test]
fn it_trips_sensors_and_is_stopped_only_by_its_layers() {
    let mut yard = Plan::new().start_with(|game| {
        game.start_system(samestep_core::System::new("test.more").after("test.start"), |tick| {
            let gate = Shape::cuboid(Vector::ONE * 2);
            put(tick, Collider::sensor(gate), Placement::at(v!(3, 0, 1)));
            put(
                tick,
                Collider { layers: 2, collides_with: 2, ..Collider::new(gate) },
                Placement::at(v!(2, 0, 1)),
            );
            let other = put(tick, Collider::new(person()), Placement::at(v!(6, 0, 0.91)));
            tick.add(
                other,
                Character {
                    acceleration: fx!(0),
                    air_acceleration: fx!(0),
                    ..Character::default()
                },
            );
        });
    });
    yard.tread(v!(3, 0, 0), fx!(1));
    assert_eq!(
        touching(&yard.simulation.view(), yard.entities[2]).collect::<Vec<_>>(),
        [yard.entities[0]]
    );
    assert_near(yard.tread(v!(3, 0, 0), fx!(2)).x, fx!(5.29), fx!(0.001));
    assert_eq!(yard.character().wall, yard.entities[4]);
}
