//! Rigid bodies beside Rapier with `enhanced-determinism`: steps, snapshots, sleep and ray casts.

mod ours;
mod peer;
mod rays;
mod scenes;

use std::hint::black_box;

use cpu_time::ThreadTime;
use rapier3d::prelude::PhysicsWorld;
use samestep_benches::{Target, is_chosen, report_goal, snapshot_all_changed};
use samestep_core::Simulation;
use samestep_physics::{Collider, is_asleep};

use crate::peer::Rapier;
use crate::scenes::{Engine, Scene};

/// The engines take turns of so many steps, so that a busy spell hits both alike.
const TURN: u32 = 20;

/// The mean processor time of `count` calls, in milliseconds.
fn milliseconds(count: u32, mut work: impl FnMut()) -> f64 {
    let start = ThreadTime::now();
    (0..count).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e3 / f64::from(count)
}

/// Adds a turn to an engine's mean time for a step, and to its worst fault.
fn take_turn(scene: &Scene, engine: &mut impl Engine, [time, fault]: &mut [f64; 2]) {
    for _ in 0..TURN {
        *time += milliseconds(1, || engine.advance()) / f64::from(scene.steps);
        *fault = fault.max((scene.fault)(scene, &engine.places()));
    }
}

fn steps(scene: &Scene) {
    let (mut ours, mut theirs) =
        (<Simulation as Engine>::new(scene, false), Rapier::new(scene, false));
    let [mut our, mut their] = [[0.0; 2]; 2];
    for _ in 0..scene.steps / TURN {
        take_turn(scene, &mut ours, &mut our);
        take_turn(scene, &mut theirs, &mut their);
    }
    let Scene { name, fault_name, .. } = scene;
    println!("{name}: a step takes {:.3} ms, and Rapier's {:.3} ms", our[0], their[0]);
    println!("  {fault_name}: {:.4}, and Rapier's {:.4}", our[1], their[1]);
    report_goal(&format!("bodies_step_{name}"), our[0] / their[0], Target::AtMost(1.5));
    report_goal(&format!("bodies_excess_fault_{name}"), our[1] - their[1], Target::AtMost(0.0));

    let (mut snapshot, format) = (snapshot_all_changed(&mut ours), bincode::config::legacy());
    let our = milliseconds(20, || {
        ours.snapshot_into(&mut snapshot).unwrap();
        ours.restore(black_box(&snapshot)).unwrap();
    });
    let mut bytes = Vec::new();
    let their = milliseconds(5, || {
        bytes.clear();
        bincode::serde::encode_into_std_write(&theirs.world, &mut bytes, format).unwrap();
        black_box(bincode::serde::decode_from_slice::<PhysicsWorld, _>(&bytes, format).unwrap());
    });
    println!("  a snapshot and restore: {our:.3} ms, and Rapier's {their:.3} ms");
    report_goal(&format!("bodies_snapshot_{name}"), their / our, Target::AtLeast(10.0));
}

fn sleep(scene: &Scene) {
    let mut world = <Simulation as Engine>::new(scene, true);
    (0..5).for_each(|_| world.advance());
    let waking = milliseconds(20, || world.advance());
    (0..200).for_each(|_| world.advance());
    let view = world.view();
    assert!(view.iter::<&Collider>().all(|(entity, _)| is_asleep(&view, entity)));
    let sleeping = milliseconds(200, || world.advance());
    println!("sleep: the pyramid's step takes {waking:.3} ms awake, and {sleeping:.3} ms asleep");
    report_goal("bodies_sleep_percent", 100.0 * sleeping / waking, Target::AtMost(5.0));
}

fn main() {
    let scenes = [scenes::pyramid(), scenes::mesh(), scenes::chains()];
    scenes.iter().filter(|scene| is_chosen(scene.name)).for_each(steps);
    if is_chosen("rays") {
        scenes[..2].iter().for_each(rays::measure);
    }
    if is_chosen("sleep") {
        sleep(&scenes[0]);
    }
}
