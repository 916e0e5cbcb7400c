//! 10,000 ray casts into a scene, beside Rapier's.

use rapier3d::prelude as peer;
use samestep_benches::{Target, report_goal};
use samestep_core::math::{Box3, Random, Vector};
use samestep_core::{Simulation, fx};
use samestep_physics::{Hit, Ray, cast_ray, cast_rays};

use crate::milliseconds;
use crate::peer::Rapier;
use crate::scenes::{Engine, Scene};

const RAYS: usize = 10_000;
const ROUNDS: usize = 15;

fn float(vector: Vector) -> peer::Vector {
    peer::Vector::new(vector.x.to_f32(), vector.y.to_f32(), vector.z.to_f32())
}

/// From all round the scene and above it, through a point among its bodies.
fn rays() -> Vec<Ray> {
    let mut random = Random::new(1, 0);
    let ray = |_| {
        let target = random
            .point_in_box3(Box3::around(Vector::Z * 4, Vector::new(fx!(15), fx!(15), fx!(4))));
        let out = random.direction();
        let out = Vector { z: out.z.abs(), ..out };
        Ray::new(target + out * 30, -out, fx!(100))
    };
    (0..RAYS).map(ray).collect()
}

pub(crate) fn measure(scene: &Scene) {
    let (mut ours, mut theirs) =
        (<Simulation as Engine>::new(scene, false), Rapier::new(scene, false));
    // Rapier's queries see nothing before its first step.
    ours.advance();
    theirs.advance();
    let (view, pipeline, rays) = (ours.view(), theirs.world.query_pipeline(), rays());
    let twins: Vec<_> =
        rays.iter().map(|it| peer::Ray::new(float(it.start), float(it.direction))).collect();
    let (mut hits, mut their_hits) = (vec![Hit::default(); RAYS], vec![None; RAYS]);
    let mut fastest = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        let times = [
            milliseconds(1, || {
                for (ray, hit) in rays.iter().zip(&mut hits) {
                    *hit = cast_ray(&view, ray).unwrap_or_default();
                }
            }),
            milliseconds(1, || cast_rays(&view, &rays, &mut hits)),
            milliseconds(1, || {
                for (ray, hit) in twins.iter().zip(&mut their_hits) {
                    *hit = pipeline.cast_ray_and_get_normal(ray, 100.0, true);
                }
            }),
        ];
        fastest = [0, 1, 2].map(|nth| fastest[nth].min(times[nth]));
    }
    let agree = hits.iter().zip(&their_hits).filter(|(our, their)| match their {
        Some((_, their)) => (our.distance.to_f32() - their.time_of_impact).abs() < 0.05,
        None => our.entity.is_null(),
    });
    assert!(agree.count() > RAYS * 98 / 100, "the two are not casting into one scene");
    let ([each, batch, their], name) = (fastest, scene.name);
    let count = hits.iter().filter(|hit| !hit.entity.is_null()).count();
    println!("{RAYS} rays into {name}, of which {count} hit: {each:.3} ms one by one,");
    println!("  {batch:.3} ms in one call, and Rapier's {their:.3} ms");
    report_goal(&format!("rays_{name}"), each / their, Target::AtMost(1.5));
    report_goal(&format!("rays_in_one_call_{name}"), batch / their, Target::AtMost(1.5));
}
