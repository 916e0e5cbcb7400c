//! The same bits wherever a scene is, on any threads, and whatever its caches have seen.

use samestep_core::math::{Transform, Vector};
use samestep_core::{Player, SavedSnapshot, Simulation, Tick, fx};
use samestep_physics::{Body, Collider, Joint, Shape};

use crate::support::*;

/// It has every kind of shape, body and joint.
const YARD: &str = include_str!("../../../../tests/golden/scenarios/yard.toml");

/// Throws balls from above the first body, and destroys some things.
fn meddle(tick: &mut Tick<'_>) {
    if tick.tick() % 25 == 20 && tick.tick() < 100 {
        let from = tick.get::<Transform>(entity(0)).unwrap().position + Vector::Z * 9;
        let (ball, aim) = (tick.spawn(Player(1)), tick.random().direction() * 20);
        tick.add(ball, Transform::at(from));
        tick.add(ball, Collider::new(Shape::sphere(fx!(0.2))));
        tick.add(ball, Body { velocity: aim - Vector::Z * 40, ..Body::default() });
        tick.destroy(entity(tick.tick() / 8));
    }
}

fn scenes() -> [String; 2] {
    let heaps: String = (0..200)
        .map(|it| {
            body(&format!(
                "box = [1, 1, 1]; mass = 1; at = [{}.{}, 0, {}.6]",
                it / 4 * 3,
                it % 4 * 2,
                it % 4
            ))
        })
        .collect();
    [YARD.to_owned(), pyramid(4) + &heaps.replace(", 0, ", ", 9, ")]
}

fn hashes(scene: &mut Simulation, ticks: u32) -> Vec<u64> {
    (0..ticks).map(|_| scene.step().map(|()| scene.hash()).unwrap()).collect()
}

#[test]
fn a_world_that_is_moved_by_100_km_plays_bit_for_bit_the_same() {
    for shift in
        [Vector::new(fx!(100_000), fx!(-100_000.123), fx!(100_000)), Vector::ONE * -999_000_000]
    {
        for text in scenes() {
            let mut near = start_with(&text, meddle);
            let mut far = start_with(&text, move |tick| {
                if tick.tick() == 1 {
                    tick.for_each::<&mut Transform>(|_, at| at.position += shift);
                    tick.for_each::<&mut Joint>(|_, joint| {
                        joint.anchor_a += if joint.a.is_null() { shift } else { Vector::ZERO };
                    });
                }
                meddle(tick);
            });
            let bodies = |scene: &Simulation, shift| -> Vec<_> {
                let view = scene.view();
                let all = view.iter::<(&Transform, &Body)>();
                all.map(|(_, (at, body))| (at.position - shift, at.rotation, *body)).collect()
            };
            for _ in 0..150 {
                near.step().and(far.step()).unwrap();
                assert!(bodies(&near, Vector::ZERO) == bodies(&far, shift), "tick {}", near.tick());
            }
        }
    }
}

#[test]
fn threads_change_nothing() {
    for text in scenes() {
        let (mut alone, mut shared) = (start_with(&text, meddle), start_with(&text, meddle));
        shared.set_threads(3);
        assert_eq!(hashes(&mut alone, 100), hashes(&mut shared, 100));
    }
}

#[test]
fn every_tick_restores_into_a_cold_world_and_into_one_that_ran_ahead() {
    for text in scenes() {
        let expected = hashes(&mut start_with(&text, meddle), 160);
        let mut scene = start_with(&text, meddle);
        for (tick, &hash) in expected.iter().enumerate() {
            let snapshot = scene.snapshot().unwrap();
            assert_eq!(
                hashes(&mut Simulation::from_snapshot(&snapshot), 1),
                [hash],
                "cold, tick {tick}"
            );
            hashes(&mut scene, [1, 1, 2, 1, 9][tick % 5]);
            scene.restore(&snapshot).unwrap();
            assert_eq!(hashes(&mut scene, 1), [hash], "warm, tick {tick}");
        }
    }
}

#[test]
fn a_saved_match_plays_on_the_same() {
    let mut scene = start_with(YARD, meddle);
    scene.play(2.0);
    let saved = SavedSnapshot::from_bytes(&scene.save().unwrap().to_bytes()).unwrap();
    let mut loaded = Simulation::from_snapshot(&saved.load(scene.definition()).unwrap().snapshot);
    assert_eq!(hashes(&mut scene, 40), hashes(&mut loaded, 40));
}

#[test]
fn every_collider_and_joint_is_drawn_for_every_player() {
    let scene = start(YARD);
    let view = scene.view();
    let counts = [view.iter::<&Collider>().count(), view.iter::<&Joint>().count()];
    for (id, count) in ["sim.physics.colliders", "sim.physics.joints"].into_iter().zip(counts) {
        let drawing = scene.draw(id, Player::NOBODY).unwrap();
        assert!(count > 4 && drawing.shapes.len() > count);
        assert_eq!(drawing.shapes.len(), scene.draw(id, Player(2)).unwrap().shapes.len());
    }
}
