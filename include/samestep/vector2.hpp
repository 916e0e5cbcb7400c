// Vectors in the plane of the map.
#pragma once

#include "functions.hpp"
#include "squared.hpp"

namespace ss {

struct Vector;

/// A point or direction in the plane of the map, in metres.
struct Vector2 {
    Fixed x = 0;  ///< Forward.
    Fixed y = 0;  ///< Right.

    /// The dot product, rounded once.
    constexpr Fixed dot(Vector2 other) const {
        return detail::Products(x, other.x).plus(y, other.y).rounded();
    }

    /// The length, correctly rounded.
    Fixed length() const { return distance({}); }
    /// The exact squared length.
    constexpr Squared length_squared() const { return distance_squared({}); }
    /// The distance to `other`, correctly rounded.
    Fixed distance(Vector2 other) const {
        return Fixed::from_raw(ss_vector2_distance(to_c(), other.to_c()));
    }
    /// The exact squared distance to `other`: the key by which to find the nearest.
    constexpr Squared distance_squared(Vector2 other) const {
        return detail::squared_gap(x, other.x) + detail::squared_gap(y, other.y);
    }
    /// Whether `other` is at most `range` away, exactly. False for a negative range.
    constexpr bool is_within(Vector2 other, Fixed range) const {
        return range >= 0 && distance_squared(other) <= squared(range);
    }

    /// The same direction with length 1. Zero stays zero.
    [[nodiscard]] Vector2 normalized() const { return with_length(1); }
    /// The same direction with this length, or the opposite if it is negative. Zero stays zero.
    [[nodiscard]] Vector2 with_length(Fixed new_length) const {
        return from_c(ss_vector2_with_length(to_c(), new_length.raw()));
    }
    /// Shortened to `max_length` if it is longer. A negative limit counts as zero.
    [[nodiscard]] Vector2 clamp_length(Fixed max_length) const {
        return Vector2{}.move_towards(*this, max_length);
    }
    /// Moves by at most `max_step`, stopping exactly at `target`. A negative step counts as zero.
    [[nodiscard]] Vector2 move_towards(Vector2 target, Fixed max_step) const {
        return from_c(ss_vector2_move_towards(to_c(), target.to_c(), max_step.raw()));
    }
    /// This at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
    [[nodiscard]] constexpr Vector2 lerp(Vector2 to, Fixed t) const {
        return {ss::lerp(x, to.x, t), ss::lerp(y, to.y, t)};
    }

    /// The part of this along `direction`, which may have any length. Zero gives zero.
    [[nodiscard]] Vector2 project_onto(Vector2 direction) const {
        return from_c(ss_vector2_project_onto(to_c(), direction.to_c()));
    }
    /// Bounced off a surface whose `normal` may have any length. A zero normal changes nothing.
    [[nodiscard]] Vector2 reflect(Vector2 normal) const {
        return from_c(ss_vector2_reflect(to_c(), normal.to_c()));
    }

    /// The Z of the cross product, rounded once: positive if `other` is at a greater angle.
    constexpr Fixed cross(Vector2 other) const {
        return detail::Products(x, other.y).minus(y, other.x).rounded();
    }

    /// The unit vector at this angle from X towards Y.
    static Vector2 from_angle(Fixed radians) {
        return from_c(ss_vector2_from_angle(radians.raw()));
    }
    /// The angle from X towards Y, from -pi to pi. The negative X axis gives +pi, and a zero vector
    /// gives 0.
    Fixed angle() const { return atan2(y, x); }
    /// The shortest turn from this direction to `other`, from -pi to pi. A zero vector gives 0.
    Fixed angle_to(Vector2 other) const {
        return Fixed::from_raw(ss_vector2_angle_to(to_c(), other.to_c()));
    }
    /// The angle between two directions, from 0 to pi. A zero vector gives 0.
    Fixed angle_between(Vector2 other) const { return abs(angle_to(other)); }
    /// Turned from X towards Y.
    [[nodiscard]] Vector2 rotated(Fixed radians) const {
        const SinCos turn = sin_cos(radians);
        return {dot({turn.cos, -turn.sin}), dot({turn.sin, turn.cos})};
    }
    /// Turned a quarter turn, from X towards Y.
    constexpr Vector2 perpendicular() const { return {-y, x}; }

    /// This point at height `z`. Needs vector.hpp.
    constexpr Vector with_z(Fixed z) const;

    /// The lower of each pair of components.
    constexpr Vector2 component_min(Vector2 other) const {
        return {(min)(x, other.x), (min)(y, other.y)};
    }
    /// The higher of each pair of components.
    constexpr Vector2 component_max(Vector2 other) const {
        return {(max)(x, other.x), (max)(y, other.y)};
    }
    /// The component-wise product with `factors`.
    [[nodiscard]] constexpr Vector2 scaled(Vector2 factors) const {
        return {x * factors.x, y * factors.y};
    }

    constexpr Vector2 operator-() const { return {-x, -y}; }
    friend constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vector2 operator*(Vector2 a, Fixed b) { return {a.x * b, a.y * b}; }
    friend constexpr Vector2 operator*(Fixed a, Vector2 b) { return b * a; }
    friend constexpr Vector2 operator/(Vector2 a, Fixed b) { return {a.x / b, a.y / b}; }
    constexpr Vector2& operator+=(Vector2 other) { return *this = *this + other; }
    constexpr Vector2& operator-=(Vector2 other) { return *this = *this - other; }
    constexpr Vector2& operator*=(Fixed factor) { return *this = *this * factor; }
    constexpr Vector2& operator/=(Fixed divisor) { return *this = *this / divisor; }
    friend constexpr bool operator==(Vector2 a, Vector2 b) { return a.x == b.x && a.y == b.y; }
    friend constexpr bool operator!=(Vector2 a, Vector2 b) { return !(a == b); }

    constexpr ss_vector2 to_c() const { return {x.raw(), y.raw()}; }
    static constexpr Vector2 from_c(ss_vector2 raw) {
        return {Fixed::from_raw(raw.x), Fixed::from_raw(raw.y)};
    }
};

}  // namespace ss
