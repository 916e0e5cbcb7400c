// Vectors in space.
#pragma once

#include "vector2.hpp"

namespace ss {

/// A point or direction in space, in metres.
struct Vector {
    Fixed x = 0;  ///< Forward.
    Fixed y = 0;  ///< Right.
    Fixed z = 0;  ///< Up.

    /// The dot product, rounded once.
    constexpr Fixed dot(Vector other) const {
        return detail::Products(x, other.x).plus(y, other.y).plus(z, other.z).rounded();
    }

    /// The length, correctly rounded.
    Fixed length() const { return distance({}); }
    /// The exact squared length.
    constexpr Squared length_squared() const { return distance_squared({}); }
    /// The distance to `other`, correctly rounded.
    Fixed distance(Vector other) const {
        return Fixed::from_raw(ss_vector_distance(to_c(), other.to_c()));
    }
    /// The exact squared distance to `other`: the key by which to find the nearest.
    constexpr Squared distance_squared(Vector other) const {
        return detail::squared_gap(x, other.x) + detail::squared_gap(y, other.y) +
               detail::squared_gap(z, other.z);
    }
    /// Whether `other` is at most `range` away, exactly. False for a negative range.
    constexpr bool is_within(Vector other, Fixed range) const {
        return range >= 0 && distance_squared(other) <= squared(range);
    }

    /// The same direction with length 1. Zero stays zero.
    [[nodiscard]] Vector normalized() const { return with_length(1); }
    /// The same direction with this length, or the opposite if it is negative. Zero stays zero.
    [[nodiscard]] Vector with_length(Fixed new_length) const {
        return from_c(ss_vector_with_length(to_c(), new_length.raw()));
    }
    /// Shortened to `max_length` if it is longer. A negative limit counts as zero.
    [[nodiscard]] Vector clamp_length(Fixed max_length) const {
        return Vector{}.move_towards(*this, max_length);
    }
    /// Moves by at most `max_step`, stopping exactly at `target`. A negative step counts as zero.
    [[nodiscard]] Vector move_towards(Vector target, Fixed max_step) const {
        return from_c(ss_vector_move_towards(to_c(), target.to_c(), max_step.raw()));
    }
    /// This at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
    [[nodiscard]] constexpr Vector lerp(Vector to, Fixed t) const {
        return {ss::lerp(x, to.x, t), ss::lerp(y, to.y, t), ss::lerp(z, to.z, t)};
    }

    /// The part of this along `direction`, which may have any length. Zero gives zero.
    [[nodiscard]] Vector project_onto(Vector direction) const {
        return from_c(ss_vector_project_onto(to_c(), direction.to_c()));
    }
    /// Bounced off a surface whose `normal` may have any length. A zero normal changes nothing.
    [[nodiscard]] Vector reflect(Vector normal) const {
        return from_c(ss_vector_reflect(to_c(), normal.to_c()));
    }

    /// The cross product, each component rounded once. X cross Y is Z.
    constexpr Vector cross(Vector other) const {
        return {detail::Products(y, other.z).minus(z, other.y).rounded(),
                detail::Products(z, other.x).minus(x, other.z).rounded(), xy().cross(other.xy())};
    }

    /// The angle between two directions, from 0 to pi. A zero vector gives 0.
    Fixed angle_between(Vector other) const {
        return Fixed::from_raw(ss_vector_angle_between(to_c(), other.to_c()));
    }
    /// Turned about `axis`, as by `Quaternion::from_axis_angle`. Needs quaternion.hpp.
    [[nodiscard]] inline Vector rotated(Vector axis, Fixed angle) const;

    /// This point on the map, without its height.
    constexpr Vector2 xy() const { return {x, y}; }

    /// The lower of each pair of components.
    constexpr Vector component_min(Vector other) const {
        return {(min)(x, other.x), (min)(y, other.y), (min)(z, other.z)};
    }
    /// The higher of each pair of components.
    constexpr Vector component_max(Vector other) const {
        return {(max)(x, other.x), (max)(y, other.y), (max)(z, other.z)};
    }
    /// The component-wise product with `factors`.
    [[nodiscard]] constexpr Vector scaled(Vector factors) const {
        return {x * factors.x, y * factors.y, z * factors.z};
    }

    constexpr Vector operator-() const { return {-x, -y, -z}; }
    friend constexpr Vector operator+(Vector a, Vector b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr Vector operator-(Vector a, Vector b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    friend constexpr Vector operator*(Vector a, Fixed b) { return {a.x * b, a.y * b, a.z * b}; }
    friend constexpr Vector operator*(Fixed a, Vector b) { return b * a; }
    friend constexpr Vector operator/(Vector a, Fixed b) { return {a.x / b, a.y / b, a.z / b}; }
    constexpr Vector& operator+=(Vector other) { return *this = *this + other; }
    constexpr Vector& operator-=(Vector other) { return *this = *this - other; }
    constexpr Vector& operator*=(Fixed factor) { return *this = *this * factor; }
    constexpr Vector& operator/=(Fixed divisor) { return *this = *this / divisor; }
    friend constexpr bool operator==(Vector a, Vector b) {
        return a.x == b.x && a.y == b.y && a.z == b.z;
    }
    friend constexpr bool operator!=(Vector a, Vector b) { return !(a == b); }

    constexpr ss_vector to_c() const { return {x.raw(), y.raw(), z.raw()}; }
    static constexpr Vector from_c(ss_vector raw) {
        return {Fixed::from_raw(raw.x), Fixed::from_raw(raw.y), Fixed::from_raw(raw.z)};
    }
};

constexpr Vector Vector2::with_z(Fixed z) const { return {x, y, z}; }

}  // namespace ss
