//! The functions of vectors, rotations and segments that the C++ layer does not inline.

use std::mem::MaybeUninit;

use samestep_core::math::{Box2, Circle, Fixed, Quaternion, Segment, Vector, Vector2};

use super::{ss_pitch_yaw_roll, ss_quaternion, ss_segment, ss_vector, ss_vector2};
use crate::arguments::optional_output;

/// The distance between two points, correctly rounded.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_distance(a: ss_vector2, b: ss_vector2) -> i64 {
    Vector2::from(a).distance(b.into()).raw()
}

/// The same direction with this length. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_with_length(vector: ss_vector2, length: i64) -> ss_vector2 {
    Vector2::from(vector).with_length(Fixed::from_raw(length)).into()
}

/// Moves by at most `max_step`, stopping exactly at `target`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_move_towards(
    from: ss_vector2,
    target: ss_vector2,
    max_step: i64,
) -> ss_vector2 {
    Vector2::from(from).move_towards(target.into(), Fixed::from_raw(max_step)).into()
}

/// The part of `vector` along `direction`, which may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_project_onto(vector: ss_vector2, direction: ss_vector2) -> ss_vector2 {
    Vector2::from(vector).project_onto(direction.into()).into()
}

/// `vector` bounced off a surface whose `normal` may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_reflect(vector: ss_vector2, normal: ss_vector2) -> ss_vector2 {
    Vector2::from(vector).reflect(normal.into()).into()
}

/// The cosine and sine of `angle`, as X and Y.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_from_angle(angle: i64) -> ss_vector2 {
    Vector2::from_angle(Fixed::from_raw(angle)).into()
}

/// The shortest turn from one direction to another, from -pi to pi.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_angle_to(from: ss_vector2, to: ss_vector2) -> i64 {
    Vector2::from(from).angle_to(to.into()).raw()
}

/// The distance between two points, correctly rounded.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_distance(a: ss_vector, b: ss_vector) -> i64 {
    Vector::from(a).distance(b.into()).raw()
}

/// The same direction with this length. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_with_length(vector: ss_vector, length: i64) -> ss_vector {
    Vector::from(vector).with_length(Fixed::from_raw(length)).into()
}

/// Moves by at most `max_step`, stopping exactly at `target`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_move_towards(
    from: ss_vector,
    target: ss_vector,
    max_step: i64,
) -> ss_vector {
    Vector::from(from).move_towards(target.into(), Fixed::from_raw(max_step)).into()
}

/// The part of `vector` along `direction`, which may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_project_onto(vector: ss_vector, direction: ss_vector) -> ss_vector {
    Vector::from(vector).project_onto(direction.into()).into()
}

/// `vector` bounced off a surface whose `normal` may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_reflect(vector: ss_vector, normal: ss_vector) -> ss_vector {
    Vector::from(vector).reflect(normal.into()).into()
}

/// The angle between two directions, from 0 to pi.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_angle_between(a: ss_vector, b: ss_vector) -> i64 {
    Vector::from(a).angle_between(b.into()).raw()
}

/// Scaled to length 1. Zero gives the identity.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_normalized(rotation: ss_quaternion) -> ss_quaternion {
    Quaternion::from(rotation).normalized().into()
}

/// A turn by `angle` about `axis`, which may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_from_axis_angle(axis: ss_vector, angle: i64) -> ss_quaternion {
    Quaternion::from_axis_angle(axis.into(), Fixed::from_raw(angle)).into()
}

/// Returns the angle, from 0 to pi, and stores the unit axis unless `axis` is null.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_to_axis_angle(
    rotation: ss_quaternion,
    axis: Option<&mut ss_vector>,
) -> i64 {
    let (unit_axis, angle) = Quaternion::from(rotation).to_axis_angle();
    if let Some(axis) = axis {
        *axis = unit_axis.into();
    }
    angle.raw()
}

/// The rotation with Unreal's three angles, in radians.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_from_pitch_yaw_roll(
    pitch: i64,
    yaw: i64,
    roll: i64,
) -> ss_quaternion {
    let [pitch, yaw, roll] = [pitch, yaw, roll].map(Fixed::from_raw);
    Quaternion::from_pitch_yaw_roll(pitch, yaw, roll).into()
}

/// Unreal's three angles. Straight up or down, roll is zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_to_pitch_yaw_roll(rotation: ss_quaternion) -> ss_pitch_yaw_roll {
    Quaternion::from(rotation).to_pitch_yaw_roll().into()
}

/// Turns X to `direction`, and Z as near to `up` as it can.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_look_at(direction: ss_vector, up: ss_vector) -> ss_quaternion {
    Quaternion::look_at(direction.into(), up.into()).into()
}

/// The angle of the shortest turn between two rotations, from 0 to pi.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_angle_between(a: ss_quaternion, b: ss_quaternion) -> i64 {
    Quaternion::from(a).angle_between(b.into()).raw()
}

/// Blends the short way and normalises.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_nlerp(
    from: ss_quaternion,
    to: ss_quaternion,
    t: i64,
) -> ss_quaternion {
    Quaternion::from(from).nlerp(to.into(), Fixed::from_raw(t)).into()
}

/// Turns the short way at an even speed.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_slerp(
    from: ss_quaternion,
    to: ss_quaternion,
    t: i64,
) -> ss_quaternion {
    Quaternion::from(from).slerp(to.into(), Fixed::from_raw(t)).into()
}

/// Turns the short way by at most `max_angle`, stopping exactly at `target`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_quaternion_rotate_towards(
    from: ss_quaternion,
    target: ss_quaternion,
    max_angle: i64,
) -> ss_quaternion {
    Quaternion::from(from).rotate_towards(target.into(), Fixed::from_raw(max_angle)).into()
}

/// The point of the segment nearest to `point`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_segment_closest_point(segment: ss_segment, point: ss_vector2) -> ss_vector2 {
    Segment::from(segment).closest_point(point.into()).into()
}

/// Whether two segments cross or touch, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn ss_segment_overlaps(a: ss_segment, b: ss_segment) -> bool {
    Segment::from(a).overlaps(b.into())
}

/// Whether a segment has a point in common with the box from `low` to `high`, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn ss_segment_overlaps_box(
    segment: ss_segment,
    low: ss_vector2,
    high: ss_vector2,
) -> bool {
    Segment::from(segment).overlaps_box(Box2::new(low.into(), high.into()))
}

/// Returns the same as `ss_segment_overlaps_box`. If they overlap, `fraction`, which may be null,
/// gets how far along the segment first touches the box: from 0 at its start to 1 at its end,
/// rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn ss_segment_first_hit_box(
    segment: ss_segment,
    low: ss_vector2,
    high: ss_vector2,
    fraction: Option<&mut MaybeUninit<i64>>,
) -> bool {
    let hit = Segment::from(segment).first_hit_box(Box2::new(low.into(), high.into()));
    hit.map(|hit| optional_output(fraction, hit.raw())).is_some()
}

/// Like `ss_segment_first_hit_box`, for a filled circle.
#[unsafe(no_mangle)]
pub extern "C" fn ss_segment_first_hit_circle(
    segment: ss_segment,
    center: ss_vector2,
    radius: i64,
    fraction: Option<&mut MaybeUninit<i64>>,
) -> bool {
    let circle = Circle::new(center.into(), Fixed::from_raw(radius));
    let hit = Segment::from(segment).first_hit_circle(circle);
    hit.map(|hit| optional_output(fraction, hit.raw())).is_some()
}
