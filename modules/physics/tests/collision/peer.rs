//! Agreement with `parry3d`, which works in 32-bit floats and iterates.
#![allow(clippy::disallowed_types, reason = "the peer takes floats")]

use parry3d::mass_properties::MassProperties;
use parry3d::math::{Pose, Rotation, Vec3};
use parry3d::query::{self, Ray, ShapeCastOptions};
use parry3d::shape::SharedShape;
use samestep_core::fx;
use samestep_core::math::{Random, Vector};
use samestep_physics::{Geometry, Level, Placement, Shape, ShapeKind};

use crate::scenes::{Source, any_shape, cases, geometry, placement, point};

/// In metres, for shapes that are about two metres across. 999 cases of 1,000 must be within the
/// first, and all within the second: the peer's search ends early on some round shapes.
const TOLERANCE: f32 = 0.001;
const LOOSE_TOLERANCE: f32 = 0.01;
/// An error in a component of a ray's normal counts as one of so many metres.
const NORMAL_WEIGHT: f32 = 0.1;

pub(crate) fn float(vector: Vector) -> Vec3 {
    Vec3::new(vector.x.to_f32(), vector.y.to_f32(), vector.z.to_f32())
}

fn pose(at: &Placement) -> Pose {
    let q = at.rotation;
    let rotation = Rotation::from_xyzw(q.x.to_f32(), q.y.to_f32(), q.z.to_f32(), q.w.to_f32());
    Pose::from_parts(float(at.position), rotation)
}

pub(crate) fn twin(shape: &Shape, source: &Source) -> SharedShape {
    let (half, radius) = (float(shape.half_size), shape.radius.to_f32());
    let floats = |points: &[Vector]| points.iter().copied().map(float).collect::<Vec<_>>();
    match source {
        Source::Plain if shape.kind == ShapeKind::SPHERE => SharedShape::ball(radius),
        Source::Plain if shape.kind == ShapeKind::CAPSULE => SharedShape::capsule_z(half.z, radius),
        Source::Plain => SharedShape::cuboid(half.x, half.y, half.z),
        Source::Points(points) => SharedShape::convex_hull(&floats(points)).unwrap(),
        Source::Parts(parts) => SharedShape::compound(
            parts.iter().map(|(shape, source, at)| (pose(at), twin(shape, source))).collect(),
        ),
        Source::Triangles((points, triangles)) => {
            SharedShape::trimesh(floats(points), triangles.clone()).unwrap()
        }
    }
}

/// Twenty shapes of each kind, with the kinds in turn.
fn shapes() -> (Geometry, Vec<(Shape, SharedShape)>) {
    let (mut level, mut random) = (Level::default(), Random::new(1, 0));
    let made: Vec<_> = (0..140).map(|n| any_shape(&mut random, n % 7, &mut level)).collect();
    (geometry(&level), made.iter().map(|(shape, source)| (*shape, twin(shape, source))).collect())
}

struct Case<'a> {
    geometry: &'a Geometry,
    a: &'a (Shape, SharedShape),
    b: &'a (Shape, SharedShape),
    at_a: Placement,
    at_b: Placement,
    /// From `a` towards somewhere near `b`, and beyond.
    motion: Vector,
}

/// `compare` gives how far apart the two answers are, in metres, and whether something was hit.
fn run(stream: u64, apart: i32, compare: impl Fn(&Case<'_>) -> (f32, bool)) {
    let (geometry, shapes) = shapes();
    let (count, mut hits, mut loose) = (cases("SAMESTEP_QUERIES", 34_000), 0, Vec::new());
    for seed in 0..count {
        let random = &mut Random::new(seed, stream);
        let a = &shapes[(random.below(20) * 7 + random.below(5)) as usize];
        let b = &shapes[random.below(140) as usize];
        let (mut at_a, at_b) = (placement(random, fx!(1)), placement(random, fx!(0.5)));
        at_a.position += random.direction() * apart;
        let motion = (point(random, fx!(1)) - at_a.position) * fx!(1.5);
        let (error, is_hit) = compare(&Case { geometry: &geometry, a, b, at_a, at_b, motion });
        hits += u64::from(is_hit);
        if error.is_nan() || error > TOLERANCE {
            loose.push((error, seed, a.0.kind, b.0.kind));
        }
    }
    loose.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst = &loose[..loose.len().min(8)];
    println!("{hits} hits; {} errors above the tolerance: {worst:?}", loose.len());
    assert!(worst.iter().all(|it| it.0 < LOOSE_TOLERANCE));
    assert!(loose.len() * 1000 <= count as usize);
    assert!(hits > count / 5 && hits < count);
}

impl Case<'_> {
    /// The peer's gap, or depth if negative, when `a` has made so much of its motion.
    fn gap_at(&self, fraction: f32) -> f32 {
        let mut moved = pose(&self.at_a);
        moved.translation += float(self.motion) * fraction;
        let contact = query::contact(&moved, &*self.a.1, &pose(&self.at_b), &*self.b.1, 100.0);
        contact.unwrap().map_or(f32::MAX, |contact| contact.dist)
    }

    fn distance_to_b(&self, point: Vec3) -> f32 {
        self.b.1.distance_to_point(&pose(&self.at_b), point, true)
    }
}

#[test]
fn rays_agree() {
    run(1, 2, |case| {
        let (start, motion) = (case.at_a.position, case.motion);
        let ours = case.geometry.cast_ray(start, motion, &case.b.0, &case.at_b);
        let (direction, length) = (float(motion).normalize(), float(motion).length());
        let error = |aside: Vec3| {
            let ray = Ray::new(float(start) + aside * TOLERANCE, direction);
            match (ours, case.b.1.cast_ray_and_get_normal(&pose(&case.at_b), &ray, length, true)) {
                (Some(ours), Some(theirs)) => {
                    let (normal, time) = (float(ours.normal), theirs.time_of_impact);
                    let turn = (normal - theirs.normal).abs().max_element() * NORMAL_WEIGHT;
                    let off = (float(ours.point) - ray.point_at(time)).dot(normal).abs();
                    if time == 0.0 { off } else { off.max(turn) }
                }
                (None, None) => 0.0,
                _ => f32::MAX,
            }
        };
        // At an edge, a ray that is moved by the tolerance gets another answer.
        let (u, v) = direction.any_orthonormal_pair();
        let beside = || [u, v, -u, -v].map(error).into_iter().fold(error(Vec3::ZERO), f32::min);
        (
            Some(error(Vec3::ZERO)).filter(|&it| it <= TOLERANCE).unwrap_or_else(beside),
            ours.is_some(),
        )
    });
}

#[test]
fn overlaps_agree() {
    run(2, 0, |case| {
        let Case { geometry, a, b, at_a, at_b, .. } = case;
        let ours = geometry.touch(&a.0, at_a, &b.0, at_b, fx!(0));
        let depth = ours.map_or(0.0, |touch| touch.depth.to_f32());
        ((depth + case.gap_at(0.0).min(0.0)).abs(), ours.is_some())
    });
}

#[test]
fn shape_casts_agree() {
    run(3, 7, |case| {
        let Case { geometry, a, b, at_a, at_b, motion } = case;
        let ours = geometry.cast(&a.0, at_a, *motion, &b.0, at_b);
        let (from, to, options) =
            (pose(at_a), pose(at_b), ShapeCastOptions::with_max_time_of_impact(1.0));
        let theirs =
            query::cast_shapes(&from, float(*motion), &*a.1, &to, Vec3::ZERO, &*b.1, options);
        let theirs = theirs.unwrap().map_or(1.0, |hit| hit.time_of_impact);
        let end = ours.map_or(1.0, |ours| ours.fraction.to_f32());
        let off = ours.map_or(0.0, |ours| case.distance_to_b(float(ours.point)));
        if (end - theirs).abs() * float(*motion).length() < TOLERANCE {
            return (off, ours.is_some());
        }
        // The peer's casts of round shapes are off by millimetres, so its distances decide: the
        // shapes must touch where ours ends, and must not overlap between the two ends.
        let between = (0..8).map(|n| theirs.min(end) + (end - theirs).max(0.0) * n as f32 / 8.0);
        let overlap = between.map(|fraction| -case.gap_at(fraction)).fold(0.0, f32::max);
        (off.max(overlap).max(ours.map_or(0.0, |_| case.gap_at(end).abs())), ours.is_some())
    });
}

#[test]
fn masses_and_bounds_agree() {
    let (geometry, shapes) = shapes();
    let mut random = Random::new(4, 0);
    for (shape, twin) in shapes.iter().filter(|(shape, _)| !shape.is_static_only()) {
        let (ours, mut theirs) = (geometry.mass(shape), twin.mass_properties(1.0));
        // The peer flattens a hull's faces that are nearly in one plane, which a mesh avoids.
        if let Some(hull) = twin.as_convex_polyhedron() {
            let (points, triangles) = parry3d::transformation::convex_hull(hull.points());
            theirs = MassProperties::from_trimesh(1.0, &points, &triangles);
        }
        let tolerance = if shape.kind == ShapeKind::COMPOUND { 2e-3 } else { 1e-4 };
        assert!(
            (ours.volume.to_f32() / theirs.mass() - 1.0).abs() < tolerance,
            "{shape:?}: {ours:?}, {theirs:?}"
        );
        assert!(float(ours.center).abs_diff_eq(theirs.local_com, tolerance), "{shape:?}");
        let inertia = theirs.reconstruct_inertia_matrix() / theirs.mass();
        for (axis, row) in ours.inertia.into_iter().enumerate() {
            assert!(
                float(row).abs_diff_eq(inertia.row(axis), 1e-3),
                "{shape:?}: {row:?}, {inertia}"
            );
        }
        if shape.kind != ShapeKind::COMPOUND {
            let at = placement(&mut random, fx!(3));
            let (ours, theirs) = (geometry.bounds(shape, &at), twin.compute_aabb(&pose(&at)));
            assert!(float(ours.low).abs_diff_eq(theirs.mins, 1e-4), "{shape:?}");
            assert!(float(ours.high).abs_diff_eq(theirs.maxs, 1e-4), "{shape:?}");
        }
    }
}
