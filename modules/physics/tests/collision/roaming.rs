//! Seeded walks over meshes. `parry3d` judges where the character is.
#![allow(clippy::disallowed_types, reason = "the judge takes floats")]

use parry3d::math::{Pose, Vec3};
use parry3d::query::{self, Ray};
use parry3d::shape::SharedShape;
use samestep_core::fx;
use samestep_core::math::{Fixed, Random, Vector};
use samestep_physics::{Body, Placement, Shape};

use crate::peer::{float, twin};
use crate::scenes::{Source, add_block, cases, grid, point, rotation, v};
use crate::yard::{Plan, Yard, person};

const TICKS: u64 = 2_500;

/// Even seeds give ground that can be walked everywhere: bumps, and slabs that are lower than a
/// step. Odd seeds give crags and blocks at all angles. A wall surrounds both.
fn plan(seed: u64) -> Plan {
    let random = &mut Random::new(seed, 0);
    let side = [fx!(0.25), fx!(0.5), fx!(1), fx!(2)][random.below(4) as usize];
    let cells = ((fx!(16) / side).raw() >> 32) as u32;
    let (is_rough, has_slabs) = (seed % 2 == 1, seed % 4 == 2);
    let rise =
        if is_rough { side.min(fx!(1)) * 2 } else { side * fx!(0.8) * i32::from(!has_slabs) };
    let mut mesh = grid(cells, side, |_, _| random.fixed_range(fx!(0), rise + fx!(0.0001)));
    for _ in 0..if is_rough || has_slabs { 40 } else { 0 } {
        let (mut sides, mut at) =
            (point(random, fx!(1)) + v!(1.05, 1.05, 1.05), point(random, fx!(7)));
        let mut turn = rotation(random);
        at.z = at.z / 5 + fx!(1.5);
        if has_slabs {
            (sides.z, at.z) = (sides.z / 3, fx!(0));
            turn = samestep_core::math::Quaternion::from_axis_angle(Vector::Z, at.x * 9);
        }
        add_block(&mut mesh, sides, Placement::new(at, turn));
    }
    for out in [Vector::X, Vector::Y, -Vector::X, -Vector::Y] {
        add_block(
            &mut mesh,
            v!(40, 40, 40) - out.scaled(out) * fx!(39.9),
            Placement::at(out * fx!(7.9)),
        );
    }
    let shape = [person(), person(), Shape::cuboid(v!(0.6, 0.6, 1.8)), Shape::sphere(fx!(0.5))]
        [random.below(4) as usize];
    let mut plan = Plan {
        mesh,
        shape,
        start: v!(0, 0, 6),
        rate: [20, 60][random.below(2) as usize],
        ..Plan::new()
    };
    plan.character.acceleration = fx!(100_000);
    plan
}

struct Judge {
    mesh: SharedShape,
    shape: SharedShape,
    is_smooth: bool,
    dt: Fixed,
}

impl Judge {
    fn new(plan: &Plan, is_smooth: bool) -> Self {
        let (mesh, shape) = (
            twin(&plan.shape, &Source::Triangles(plan.mesh.clone())),
            twin(&plan.shape, &Source::Plain),
        );
        Self { mesh, shape, is_smooth, dt: Fixed::ONE / plan.rate }
    }

    fn touches(&self, at: Vec3) -> bool {
        query::intersection_test(
            &Pose::from_translation(at),
            &*self.shape,
            &Pose::IDENTITY,
            &*self.mesh,
        )
        .unwrap()
        .intersecting
    }

    fn fault(&self, from: Vector, was_on_ground: bool, yard: &Yard) -> Option<&'static str> {
        let (to, it) = (yard.at(), yard.character());
        let line = Ray::new(float(from), float(to - from));
        let (made, wanted) = ((to - from).xy(), it.walk.xy() * self.dt);
        let is_walking = was_on_ground && it.is_on_ground();
        let is_hindered =
            is_walking && made.dot(wanted.normalized()) < wanted.length() * fx!(0.98) - fx!(0.001);
        // A corner may bar the way at the start of a tick in which it slides clear.
        let is_clear = || self.is_clear(from, it.walk) && self.is_clear(to, it.walk);
        let is_inland = from.x.abs().max(from.y.abs()) < fx!(6.7);
        if self.touches(float(to)) {
            Some("it is in the mesh")
        } else if self.mesh.intersects_local_ray(&line, 1.0) {
            Some("it has passed through the mesh")
        } else if is_hindered && self.is_smooth && is_inland {
            Some("it has snagged on walkable ground")
        } else if is_walking && made.length() < wanted.length() / 20 && is_clear() {
            Some("it has stopped where nothing is in its way")
        } else if it.air_ticks > 20 && it.velocity.z < fx!(-10) && from == to {
            Some("it hangs in the air")
        } else {
            None
        }
    }

    /// Whether it could go 15 cm ahead on the level.
    fn is_clear(&self, at: Vector, walk: Vector) -> bool {
        let (ahead, aside) = (float(walk).normalize(), float(walk).normalize().cross(Vec3::Z));
        let skin = [Vec3::ZERO, aside, -aside, Vec3::Z, -Vec3::Z * 0.9].map(|way| way * 0.011);
        (1..=30).all(|n| {
            skin.iter().all(|&off| !self.touches(float(at) + ahead * (0.005 * n as f32) + off))
        })
    }
}

fn steer(yard: &mut Yard, random: &mut Random) {
    if random.below(25) == 0 {
        let walk = random.direction().xy().normalized().with_z(fx!(0))
            * random.fixed_range(fx!(0.5), fx!(9));
        yard.steer(walk, fx!(6) * i32::from(random.below(4) == 0));
    }
}

/// The first fault, and how many ticks it has spent walking.
fn roam(seed: u64, plan: &Plan, judge: &Judge) -> (Option<String>, u64) {
    let (mut yard, random, mut walked) = (plan.start(), &mut Random::new(seed, 1), 0);
    for tick in 1..=TICKS {
        let (from, was_on_ground) = (yard.at(), yard.character().is_on_ground());
        steer(&mut yard, random);
        yard.step();
        walked += u64::from(was_on_ground && from != yard.at());
        if let Some(fault) = judge.fault(from, was_on_ground, &yard) {
            let (to, it, kind) = (yard.at(), yard.character(), plan.shape.kind);
            let state = format!(
                "{kind:?} from {from:?} by {:?}, for {:?}; ground {:?}, wall {:?}",
                to - from,
                it.walk * judge.dt,
                it.ground_normal,
                it.wall_normal
            );
            return (Some(format!("seed {seed}, tick {tick}: {fault}: {state}")), walked);
        }
    }
    (None, walked)
}

#[test]
fn it_never_enters_or_snags_on_a_mesh() {
    let (steps, mut walked, mut faults) =
        (cases("SAMESTEP_CHARACTER_STEPS", 50_000), 0, Vec::new());
    // The last two have cracks that it once stuck in.
    for seed in (0..steps.div_ceil(TICKS)).chain([233, 315]) {
        let plan = plan(seed);
        let (fault, ticks) = roam(seed, &plan, &Judge::new(&plan, seed % 2 == 0));
        faults.extend(fault);
        walked += ticks;
    }
    assert!(faults.is_empty(), "{} faults: {:#?}", faults.len(), &faults[..faults.len().min(12)]);
    assert!(walked > steps / 3, "it walked on only {walked} ticks");
}

#[test]
fn the_judge_notices_planted_faults() {
    let verdict = |spoil: fn(&mut Plan)| {
        let mut plan = Plan { shape: person(), ..plan(2) };
        let judge = Judge::new(&plan, true);
        spoil(&mut plan);
        roam(2, &plan, &judge).0.unwrap()
    };
    assert!(
        verdict(|plan| plan.shape = Shape::capsule(fx!(0.35), fx!(1.77))).contains("in the mesh")
    );
    assert!(verdict(|plan| plan.character.step_height = fx!(0)).contains("snagged"));
}

#[test]
fn it_plays_the_same_100_km_away_and_after_each_restore() {
    for seed in 0..4 {
        let mut plan = plan(seed).with(
            Shape::cuboid(v!(3, 3, 0.2)),
            v!(0, 0, 4.5),
            Body { angular_velocity: Vector::Z, ..Body::kinematic(v!(0.2, 0, -0.5)) },
        );
        for n in -3..=3 {
            plan = plan.with(
                Shape::cuboid(Vector::ONE),
                v!(0, 3, 5) + v!(1.5, 0.1, 0) * n,
                Body::dynamic(fx!(15)),
            );
        }
        let mut yards = [Vector::ZERO, v!(100000, -100000, 100000)]
            .map(|origin| (Plan { origin, ..plan.clone() }.start(), Random::new(seed, 1)));
        for tick in 0..400 {
            let snapshot = yards[1].0.simulation.snapshot().unwrap();
            yards[1].0.step();
            yards[1].0.simulation.restore(&snapshot).unwrap();
            let [near, far] = yards.each_mut().map(|(yard, random)| {
                steer(yard, random);
                yard.step();
                (yard.character(), (0..10).map(|number| yard.transform(number)).collect::<Vec<_>>())
            });
            assert_eq!(near, far, "seed {seed}, tick {tick}");
        }
    }
}
