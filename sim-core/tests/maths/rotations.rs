//! Quaternions and transforms.

use proptest::prelude::*;
use samestep_core::math::{Fixed, PitchYawRoll, Quaternion, Random, Transform, Vector, fx};

use crate::{assert_near, fixed_within, seeded, vector, vector_within};

/// The steps in a millionth.
const SIX_DECIMALS: u64 = 4295;

fn from_degrees(angles: [i32; 3]) -> Quaternion {
    let [pitch, yaw, roll] = angles.map(|angle| Fixed::from_int(angle).to_radians());
    Quaternion::from_pitch_yaw_roll(pitch, yaw, roll)
}

#[track_caller]
fn assert_same_rotation(a: Quaternion, b: Quaternion, ulps: u64) {
    assert_near(a.angle_between(b), Fixed::ZERO, ulps);
}

fn any_rotation() -> impl Strategy<Value = Quaternion> {
    (vector_within(1), fixed_within(7))
        .prop_map(|(axis, angle)| Quaternion::from_axis_angle(axis, angle))
}

/// Scales of one size, mirrored or not, so that no shear arises.
fn any_transform() -> impl Strategy<Value = Transform> {
    let parts = (vector_within(10), any_rotation(), 1..5, vector_within(1));
    parts.prop_map(|(position, rotation, halves, signs)| {
        let scale = Vector::new(signs.x.sign(), signs.y.sign(), signs.z.sign()) * halves / 2;
        Transform { position, rotation, scale }
    })
}

#[test]
fn pitch_yaw_and_roll_are_unreals() {
    let (zero, root) = (Fixed::ZERO, fx!(0.707107));
    let mixed = Quaternion::new(fx!(-0.360423), fx!(-0.391904), fx!(0.200562), fx!(0.822363));
    let cases = [
        ([90, 0, 0], Quaternion::new(zero, -root, zero, root), Vector::X, Vector::Z),
        ([0, 90, 0], Quaternion::new(zero, zero, root, root), Vector::X, Vector::Y),
        ([0, 0, 90], Quaternion::new(-root, zero, zero, root), Vector::Y, -Vector::Z),
        ([30, 45, 60], mixed, Vector::X, Vector::new(fx!(0.612372), fx!(0.612372), fx!(0.5))),
    ];
    for (degrees, expected, from, to) in cases {
        let rotation = from_degrees(degrees);
        assert_near(rotation, expected, SIX_DECIMALS);
        assert_near(rotation.rotate(from), to, SIX_DECIMALS);
        let [pitch, yaw, roll] = degrees.map(|angle| Fixed::from_int(angle).to_radians());
        assert_near(rotation.to_pitch_yaw_roll(), PitchYawRoll { pitch, yaw, roll }, 4);
    }
}

#[test]
fn straight_up_or_down_roll_becomes_yaw() {
    for (pitch, yaw) in [(90, 30), (-90, 70)] {
        let angles = from_degrees([pitch, 50, 20]).to_pitch_yaw_roll();
        let [pitch, yaw] = [pitch, yaw].map(|angle| Fixed::from_int(angle).to_radians());
        assert_near(angles, PitchYawRoll { pitch, yaw, roll: Fixed::ZERO }, 4);
    }
}

#[test]
fn a_product_applies_its_right_side_first() {
    let (yaw, pitch) = (from_degrees([0, 90, 0]), from_degrees([90, 0, 0]));
    assert_near((yaw * pitch).rotate(Vector::X), Vector::Z, 4);
    assert_near((pitch * yaw).rotate(Vector::X), Vector::Y, 4);
    assert_near(Vector::X.rotated(vector(0, 0, 9), Fixed::HALF_PI), Vector::Y, 2);
}

#[test]
fn degenerate_inputs_give_rotations() {
    let (identity, zero) = (Quaternion::IDENTITY, Fixed::ZERO);
    assert_eq!(Quaternion::new(zero, zero, zero, zero).normalized(), identity);
    assert_eq!(Quaternion::from_axis_angle(Vector::ZERO, Fixed::ONE), identity);
    assert_eq!(Quaternion::look_at(Vector::ZERO, Vector::Z), identity);
    assert_eq!(Quaternion::look_at(vector(0, 0, 5), Vector::Z), from_degrees([90, 0, 0]));
    let steep = Vector::new(Fixed::from_raw(1500), Fixed::from_raw(700), Fixed::from_int(-10));
    assert_eq!(Quaternion::look_at(steep, Vector::Z), Quaternion::look_at(steep, Vector::ZERO));
    assert_eq!(Quaternion::look_at(vector(0, 5, 0), Vector::ZERO), from_degrees([0, 90, 0]));
    assert_eq!(identity.to_axis_angle(), (Vector::X, zero));
    assert_eq!(identity.slerp(identity, Fixed::HALF), identity);
    assert_eq!(identity.rotate(Vector::ONE * Fixed::MAX), Vector::ONE * Fixed::MAX);
}

#[test]
fn a_million_normalised_products_stay_unit_length() {
    let length_error = |q: Quaternion| (q.dot(q) - Fixed::ONE).abs().raw();
    let mut random = Random::new(1, 1);
    let steps =
        [(); 64].map(|()| Quaternion::from_axis_angle(random.direction(), random.fraction()));
    let (mut kept, mut drifting) = (Quaternion::IDENTITY, Quaternion::IDENTITY);
    for _ in 0..1_000_000 {
        let step = *random.pick(&steps).unwrap();
        kept = (kept * step).normalized();
        drifting *= step;
        assert!(length_error(kept) <= 2);
    }
    assert!(length_error(drifting) > 1000, "without normalising, the length does drift");
    assert_same_rotation(kept, drifting.normalized(), SIX_DECIMALS);
}

#[test]
fn a_transform_scales_then_rotates_then_moves() {
    let rotation = from_degrees([0, 90, 0]);
    let transform = Transform { position: vector(10, 0, 0), rotation, scale: vector(2, 3, 4) };
    assert_near(transform.transform_point(vector(1, 1, 1)), vector(7, 2, 4), 8);
    assert_near(transform.inverse_transform_point(vector(7, 2, 4)), vector(1, 1, 1), 8);
    assert_near(transform.transform_direction(Vector::X), Vector::Y, 2);
    assert_near(transform.inverse_transform_direction(Vector::Y), Vector::X, 2);
    assert_eq!(Transform::default().then(transform), transform);

    let halfway = Transform::IDENTITY.interpolate(transform, Fixed::HALF);
    assert_eq!((halfway.position, halfway.scale * 2), (vector(5, 0, 0), vector(3, 4, 5)));
    assert_near(halfway.rotation, from_degrees([0, 45, 0]), 2);
}

proptest! {
    #![proptest_config(seeded(5_000))]

    #[test]
    fn conversions_come_back(q in any_rotation()) {
        let (axis, angle) = q.to_axis_angle();
        assert_same_rotation(Quaternion::from_axis_angle(axis, angle), q, 8);
        let PitchYawRoll { pitch, yaw, roll } = q.to_pitch_yaw_roll();
        assert_same_rotation(Quaternion::from_pitch_yaw_roll(pitch, yaw, roll), q, 12);
        assert_same_rotation(Quaternion::look_at(q.rotate(Vector::X), q.rotate(Vector::Z)), q, 16);
    }

    #[test]
    fn rotation_follows_floats(axis in vector_within(1), angle in fixed_within(7), v in vector_within(1)) {
        // Rodrigues' formula.
        let floats = |v: Vector| [v.x, v.y, v.z].map(Fixed::to_f64);
        let ((sine, cosine), p) = (angle.to_f64().sin_cos(), floats(v));
        let k = floats(axis.with_length(fx!(1e6))).map(|part| part / 1e6);
        let along = (k[0] * p[0] + k[1] * p[1] + k[2] * p[2]) * (1.0 - cosine);
        let [x, y, z] = [(0, 1, 2), (1, 2, 0), (2, 0, 1)].map(|(a, b, c)| {
            Fixed::from_f64(p[a] * cosine + (k[b] * p[c] - k[c] * p[b]) * sine + k[a] * along)
        });
        assert_near(v.rotated(axis, angle), Vector::new(x, y, z), 8);
    }

    #[test]
    fn blends_turn_the_short_way(a in any_rotation(), b in any_rotation(), t in fixed_within(1)) {
        let (t, whole) = (t.abs(), a.angle_between(b));
        prop_assert_eq!((a.slerp(b, Fixed::ZERO), a.slerp(b, Fixed::ONE)), (a, b));
        assert_near(a.angle_between(a.slerp(b, t)), whole * t, 12);
        assert_near(a.slerp(b, t).angle_between(b), whole - whole * t, 12);
        assert_same_rotation(a.nlerp(b, Fixed::HALF), a.slerp(b, Fixed::HALF), 12);
        assert_near(a.rotate_towards(b, t).angle_between(b), (whole - t).max(Fixed::ZERO), 12);
        prop_assert_eq!(a.rotate_towards(b, whole), b);
    }

    #[test]
    fn transforms_compose_and_undo(a in any_transform(), b in any_transform(), p in vector_within(10)) {
        let ulps = 1000;
        assert_near(a.then(b).transform_point(p), b.transform_point(a.transform_point(p)), ulps);
        assert_near(a.then(b).relative_to(b), a, ulps);
        assert_near(a.inverse().transform_point(a.transform_point(p)), p, ulps);
    }
}
