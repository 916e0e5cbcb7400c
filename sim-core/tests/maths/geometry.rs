//! Vectors.

use proptest::prelude::*;
use samestep_core::math::{Fixed, Vector, Vector2, fx};

use crate::{any_fixed, assert_near, fixed_within, point, raw, seeded, vector, vector_within};

#[test]
fn a_far_point_never_looks_near() {
    let targets = [point(65_536, 0), point(100, 0), point(i32::MIN, i32::MIN)];
    let nearest = targets.into_iter().min_by_key(|&target| Vector2::ZERO.distance_squared(target));
    assert_eq!(nearest, Some(point(100, 0)));
    assert_eq!(point(30_000, 40_000).length(), fx!(50_000));

    let (low, high) = (Vector::ONE * Fixed::MIN, Vector::ONE * Fixed::MAX);
    assert!(low.distance_squared(high) > low.distance_squared(high - Vector::X * raw(1)));
    assert_eq!((low.distance(high), low.length_squared().to_fixed()), (Fixed::MAX, Fixed::MAX));
    assert!(!low.is_within(high, Fixed::MAX));
}

#[test]
fn a_range_includes_its_edge_exactly() {
    let within = |range| point(1, 1).is_within(point(4, 5), range);
    assert_eq!([fx!(5), fx!(5) - raw(1), fx!(-5)].map(within), [true, false, false]);
}

#[test]
fn huge_and_tiny_vectors_normalise_alike() {
    let expected = Vector2::new(raw(2_576_980_378), raw(3_435_973_837));
    assert_eq!(point(300_000, 400_000).normalized(), expected);
    assert_eq!(Vector2::new(raw(3), raw(4)).normalized(), expected);
    assert_eq!(vector(0, i32::MIN, 0).normalized(), -Vector::Y);
    assert_eq!(Vector::ZERO.normalized(), Vector::ZERO);
}

#[test]
fn nearly_opposite_directions_are_nearly_pi_apart() {
    let a = Vector2::new(raw(3_492_999_344), raw(2_499_139_782));
    let b = Vector2::new(raw(-3_492_914_803), raw(-2_499_256_617));
    let tolerance = fx!(0.000001).raw() as u64;
    assert_near(a.angle_between(b), fx!(3.141559), tolerance);
    assert_near(
        a.with_z(Fixed::ZERO).angle_between(b.with_z(Fixed::ZERO)),
        fx!(3.141559),
        tolerance,
    );
    assert_eq!((a.angle_to(-a), a.angle_to(Vector2::ZERO)), (Fixed::PI, Fixed::ZERO));
    assert_eq!(Vector2::Y.angle_to(Vector2::X), -Fixed::HALF_PI);
}

#[test]
fn products_cancel_before_they_saturate() {
    let big = 2_000_000_000;
    assert_eq!(vector(big, big, 2).dot(vector(big, -big, 3)), fx!(6));
    assert_eq!(point(big, big + 1).cross(point(big - 1, big)), fx!(1));
    assert_eq!((Vector::ONE * Fixed::MIN).dot(Vector::ONE * Fixed::MIN), Fixed::MAX);
    assert_eq!(Vector::X.cross(Vector::Y), Vector::Z);
}

#[test]
fn plain_cases_are_exact() {
    assert_eq!(point(3, 4).project_onto(point(-9, 0)), point(3, 0));
    assert_eq!(vector(3, 4, -5).reflect(vector(0, 0, 7)), vector(3, 4, 5));
    assert_eq!(point(3, 4).reflect(Vector2::ZERO), point(3, 4));
    assert_eq!(point(3, 4).rotated(Fixed::HALF_PI), point(3, 4).perpendicular());
    assert_eq!(point(30, 40).clamp_length(fx!(10)), point(6, 8));
    assert_eq!(point(3, 4).clamp_length(fx!(10)), point(3, 4));
    assert_eq!(point(3, 4).with_length(fx!(-10)), point(-6, -8));
    assert_eq!(point(1, 1).move_towards(point(31, 41), fx!(5)), point(4, 5));
    assert_eq!(point(i32::MIN, 0).move_towards(point(i32::MAX, 0), fx!(5)), point(i32::MIN + 5, 0));
}

fn floats(vector: Vector) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(Fixed::to_f64)
}

fn dot(a: Vector, b: Vector) -> f64 {
    floats(a).iter().zip(floats(b)).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_follows(found: Vector, exact: [f64; 3], ulps: f64) {
    for (found, exact) in floats(found).into_iter().zip(exact) {
        assert!((found - exact).abs() <= ulps * raw(1).to_f64(), "{found} for {exact}");
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn any_vector_takes_any_everyday_length(
        [x, y, z] in [any_fixed(), any_fixed(), any_fixed()], length in fixed_within(1000),
    ) {
        let v = Vector::new(x, y, z);
        let scale = length.to_f64() / dot(v, v).sqrt().max(1e-99);
        assert_follows(v.with_length(length), floats(v).map(|part| part * scale), 0.55);
    }

    #[test]
    fn projections_and_angles_follow_floats(v in vector_within(1000), n in vector_within(1000)) {
        let along = floats(n).map(|part| part * dot(v, n) / dot(n, n));
        assert_follows(v.project_onto(n), along, 1.1);
        let reflected = [0, 1, 2].map(|axis| floats(v)[axis] - 2.0 * along[axis]);
        assert_follows(v.reflect(n), reflected, 1.6);
        let cross = v.cross(n);
        assert_near(v.angle_between(n), Fixed::from_f64(dot(cross, cross).sqrt().atan2(dot(v, n))), 1);
        assert_near(v.xy().angle_to(n.xy()), v.xy().angle().angle_to(n.xy().angle()), 2);
    }

    #[test]
    fn a_mirrored_map_is_fair(a in vector_within(1000), b in vector_within(1000), t in fixed_within(3)) {
        let mirror = |v: Vector| Vector::new(-v.x, v.y, v.z);
        let (c, d) = (mirror(a), mirror(b));
        prop_assert_eq!(c.move_towards(d, t), mirror(a.move_towards(b, t)));
        prop_assert_eq!(c.lerp(d, t), mirror(a.lerp(b, t)));
        prop_assert_eq!(c.reflect(d), mirror(a.reflect(b)));
        prop_assert_eq!(c.xy().rotated(-t).with_z(a.z), mirror(a.xy().rotated(t).with_z(a.z)));
    }
}
