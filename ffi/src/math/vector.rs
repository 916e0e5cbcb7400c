//! The arithmetic of `ss_vector`, which C++ has inline.

use samestep_core::math::{Fixed, Vector};

use super::ss_vector;

/// The sum, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_add(a: ss_vector, b: ss_vector) -> ss_vector {
    (Vector::from(a) + Vector::from(b)).into()
}

/// The difference, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_sub(a: ss_vector, b: ss_vector) -> ss_vector {
    (Vector::from(a) - Vector::from(b)).into()
}

/// The opposite, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_neg(vector: ss_vector) -> ss_vector {
    (-Vector::from(vector)).into()
}

/// Each component times `factor`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_mul(vector: ss_vector, factor: i64) -> ss_vector {
    (Vector::from(vector) * Fixed::from_raw(factor)).into()
}

/// Each component divided by `divisor`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_div(vector: ss_vector, divisor: i64) -> ss_vector {
    (Vector::from(vector) / Fixed::from_raw(divisor)).into()
}

/// The component-wise product with `factors`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_scaled(vector: ss_vector, factors: ss_vector) -> ss_vector {
    Vector::from(vector).scaled(factors.into()).into()
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_dot(a: ss_vector, b: ss_vector) -> i64 {
    Vector::from(a).dot(b.into()).raw()
}

/// The cross product, each component rounded once. X cross Y is Z.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_cross(a: ss_vector, b: ss_vector) -> ss_vector {
    Vector::from(a).cross(b.into()).into()
}

/// The length, correctly rounded.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_length(vector: ss_vector) -> i64 {
    Vector::from(vector).length().raw()
}

/// Whether two points are at most `range` apart, exactly. False for a negative range.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_is_within(a: ss_vector, b: ss_vector, range: i64) -> bool {
    Vector::from(a).is_within(b.into(), Fixed::from_raw(range))
}

/// Whether `a` is nearer to `from` than `b` is, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_is_nearer(from: ss_vector, a: ss_vector, b: ss_vector) -> bool {
    let from = Vector::from(from);
    from.distance_squared(a.into()) < from.distance_squared(b.into())
}

/// The same direction with length 1. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_normalized(vector: ss_vector) -> ss_vector {
    Vector::from(vector).normalized().into()
}

/// Shortened to `max_length` if it is longer. A negative limit counts as zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_clamp_length(vector: ss_vector, max_length: i64) -> ss_vector {
    Vector::from(vector).clamp_length(Fixed::from_raw(max_length)).into()
}

/// `from` at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_lerp(from: ss_vector, to: ss_vector, t: i64) -> ss_vector {
    Vector::from(from).lerp(to.into(), Fixed::from_raw(t)).into()
}

/// The lower of each pair of components.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_component_min(a: ss_vector, b: ss_vector) -> ss_vector {
    Vector::from(a).component_min(b.into()).into()
}

/// The higher of each pair of components.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_component_max(a: ss_vector, b: ss_vector) -> ss_vector {
    Vector::from(a).component_max(b.into()).into()
}

/// Turned by `angle` about `axis`, which may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn ss_vector_rotated(vector: ss_vector, axis: ss_vector, angle: i64) -> ss_vector {
    Vector::from(vector).rotated(axis.into(), Fixed::from_raw(angle)).into()
}
