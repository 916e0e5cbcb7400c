//! The arithmetic of `ss_vector2`, which C++ has inline.

use samestep_core::math::{Fixed, Vector2};

use super::ss_vector2;

/// The sum, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_add(a: ss_vector2, b: ss_vector2) -> ss_vector2 {
    (Vector2::from(a) + Vector2::from(b)).into()
}

/// The difference, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_sub(a: ss_vector2, b: ss_vector2) -> ss_vector2 {
    (Vector2::from(a) - Vector2::from(b)).into()
}

/// The opposite, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_neg(vector: ss_vector2) -> ss_vector2 {
    (-Vector2::from(vector)).into()
}

/// Each component times `factor`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_mul(vector: ss_vector2, factor: i64) -> ss_vector2 {
    (Vector2::from(vector) * Fixed::from_raw(factor)).into()
}

/// Each component divided by `divisor`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_div(vector: ss_vector2, divisor: i64) -> ss_vector2 {
    (Vector2::from(vector) / Fixed::from_raw(divisor)).into()
}

/// The component-wise product with `factors`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_scaled(vector: ss_vector2, factors: ss_vector2) -> ss_vector2 {
    Vector2::from(vector).scaled(factors.into()).into()
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_dot(a: ss_vector2, b: ss_vector2) -> i64 {
    Vector2::from(a).dot(b.into()).raw()
}

/// The Z of the cross product, rounded once: positive if `b` is at a greater angle.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_cross(a: ss_vector2, b: ss_vector2) -> i64 {
    Vector2::from(a).cross(b.into()).raw()
}

/// The length, correctly rounded.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_length(vector: ss_vector2) -> i64 {
    Vector2::from(vector).length().raw()
}

/// Whether two points are at most `range` apart, exactly. False for a negative range.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_is_within(a: ss_vector2, b: ss_vector2, range: i64) -> bool {
    Vector2::from(a).is_within(b.into(), Fixed::from_raw(range))
}

/// Whether `a` is nearer to `from` than `b` is, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_is_nearer(from: ss_vector2, a: ss_vector2, b: ss_vector2) -> bool {
    let from = Vector2::from(from);
    from.distance_squared(a.into()) < from.distance_squared(b.into())
}

/// The same direction with length 1. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_normalized(vector: ss_vector2) -> ss_vector2 {
    Vector2::from(vector).normalized().into()
}

/// Shortened to `max_length` if it is longer. A negative limit counts as zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_clamp_length(vector: ss_vector2, max_length: i64) -> ss_vector2 {
    Vector2::from(vector).clamp_length(Fixed::from_raw(max_length)).into()
}

/// `from` at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_lerp(from: ss_vector2, to: ss_vector2, t: i64) -> ss_vector2 {
    Vector2::from(from).lerp(to.into(), Fixed::from_raw(t)).into()
}

/// The lower of each pair of components.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_component_min(a: ss_vector2, b: ss_vector2) -> ss_vector2 {
    Vector2::from(a).component_min(b.into()).into()
}

/// The higher of each pair of components.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_component_max(a: ss_vector2, b: ss_vector2) -> ss_vector2 {
    Vector2::from(a).component_max(b.into()).into()
}

/// The angle from X towards Y, from -pi to pi. Zero gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_angle(vector: ss_vector2) -> i64 {
    Vector2::from(vector).angle().raw()
}

/// The angle between two directions, from 0 to pi.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_angle_between(a: ss_vector2, b: ss_vector2) -> i64 {
    Vector2::from(a).angle_between(b.into()).raw()
}

/// Turned from X towards Y.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_rotated(vector: ss_vector2, angle: i64) -> ss_vector2 {
    Vector2::from(vector).rotated(Fixed::from_raw(angle)).into()
}

/// Turned a quarter turn, from X towards Y.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector2_perpendicular(vector: ss_vector2) -> ss_vector2 {
    Vector2::from(vector).perpendicular().into()
}
