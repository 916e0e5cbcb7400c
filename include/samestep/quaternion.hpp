// Rotations, with Unreal's axes and conventions.
#pragma once

#include "vector.hpp"

namespace ss {

/// A rotation as Unreal's three angles, but in radians. Roll applies first, then pitch, then yaw.
struct PitchYawRoll {
    Fixed pitch = 0;  ///< Positive lifts the nose.
    Fixed yaw = 0;    ///< Positive turns right, from X towards Y.
    Fixed roll = 0;   ///< Positive lowers the right side.
};

/// A rotation as a turn, in radians, about a unit axis.
struct AxisAngle {
    Vector axis = {};
    Fixed angle = 0;
};

/// A rotation, by default the identity. `a * b` applies `b` first. Methods expect length 1.
struct Quaternion {
    Fixed x = 0;
    Fixed y = 0;
    Fixed z = 0;
    Fixed w = 1;

    /// A turn about `axis`, which may have any length. About Z, a positive angle turns X towards
    /// Y. A zero axis gives the identity.
    static Quaternion from_axis_angle(Vector axis, Fixed angle) {
        return from_c(ss_quaternion_from_axis_angle(axis.to_c(), angle.raw()));
    }
    /// The unit axis, and the angle from 0 to pi. The identity's axis is X.
    AxisAngle to_axis_angle() const {
        ss_vector axis = {};
        const Fixed angle = Fixed::from_raw(ss_quaternion_to_axis_angle(to_c(), &axis));
        return {Vector::from_c(axis), angle};
    }

    /// The rotation with the angles of a `PitchYawRoll`.
    static Quaternion from_pitch_yaw_roll(Fixed pitch, Fixed yaw, Fixed roll) {
        return from_c(ss_quaternion_from_pitch_yaw_roll(pitch.raw(), yaw.raw(), roll.raw()));
    }
    /// Pitch from -pi/2 to pi/2, and wrapped yaw and roll. Straight up or down, roll is zero.
    PitchYawRoll to_pitch_yaw_roll() const {
        const ss_pitch_yaw_roll raw = ss_quaternion_to_pitch_yaw_roll(to_c());
        return {Fixed::from_raw(raw.pitch), Fixed::from_raw(raw.yaw), Fixed::from_raw(raw.roll)};
    }

    /// Turns X to `direction`, and Z as near to `up` as it can. Both may have any length. A zero
    /// direction gives the identity. If `up` is zero or parallel to it, there is no roll.
    static Quaternion look_at(Vector direction, Vector up = {0, 0, 1}) {
        return from_c(ss_quaternion_look_at(direction.to_c(), up.to_c()));
    }

    /// The dot product, rounded once.
    constexpr Fixed dot(Quaternion other) const {
        return detail::Products(x, other.x)
            .plus(y, other.y)
            .plus(z, other.z)
            .plus(w, other.w)
            .rounded();
    }

    /// Any quaternion scaled to length 1. Zero gives the identity. A rotation that is multiplied
    /// tick after tick should be normalised each time it is stored.
    [[nodiscard]] Quaternion normalized() const { return from_c(ss_quaternion_normalized(to_c())); }
    /// The rotation that undoes this one.
    [[nodiscard]] constexpr Quaternion inverse() const { return {-x, -y, -z, w}; }

    /// Applies the rotation to a vector.
    [[nodiscard]] constexpr Vector rotate(Vector vector) const {
        // Through the matrix, whose entries are small, so that only the result can saturate.
        using detail::Products;
        const Fixed x2 = x + x, y2 = y + y, z2 = z + z;
        const Vector first = {1 - Products(y, y2).plus(z, z2).rounded(),
                              Products(x, y2).minus(w, z2).rounded(),
                              Products(x, z2).plus(w, y2).rounded()};
        const Vector second = {Products(x, y2).plus(w, z2).rounded(),
                               1 - Products(x, x2).plus(z, z2).rounded(),
                               Products(y, z2).minus(w, x2).rounded()};
        const Vector third = {Products(x, z2).minus(w, y2).rounded(),
                              Products(y, z2).plus(w, x2).rounded(),
                              1 - Products(x, x2).plus(y, y2).rounded()};
        return {first.dot(vector), second.dot(vector), third.dot(vector)};
    }

    /// The angle of the shortest turn to `other`, from 0 to pi.
    Fixed angle_between(Quaternion other) const {
        return Fixed::from_raw(ss_quaternion_angle_between(to_c(), other.to_c()));
    }
    /// Blends the short way and normalises. Cheaper than `slerp`, but its speed is uneven.
    [[nodiscard]] Quaternion nlerp(Quaternion to, Fixed t) const {
        return from_c(ss_quaternion_nlerp(to_c(), to.to_c(), t.raw()));
    }
    /// Turns the short way at an even speed: exactly this at `t` = 0 and `to` at `t` = 1.
    [[nodiscard]] Quaternion slerp(Quaternion to, Fixed t) const {
        return from_c(ss_quaternion_slerp(to_c(), to.to_c(), t.raw()));
    }
    /// Turns the short way by at most `max_angle`, stopping exactly at `target`.
    [[nodiscard]] Quaternion rotate_towards(Quaternion target, Fixed max_angle) const {
        return from_c(ss_quaternion_rotate_towards(to_c(), target.to_c(), max_angle.raw()));
    }

    friend constexpr Quaternion operator*(Quaternion a, Quaternion b) {
        using detail::Products;
        return {Products(a.w, b.x).plus(a.x, b.w).plus(a.y, b.z).minus(a.z, b.y).rounded(),
                Products(a.w, b.y).plus(a.y, b.w).plus(a.z, b.x).minus(a.x, b.z).rounded(),
                Products(a.w, b.z).plus(a.z, b.w).plus(a.x, b.y).minus(a.y, b.x).rounded(),
                Products(a.w, b.w).minus(a.x, b.x).minus(a.y, b.y).minus(a.z, b.z).rounded()};
    }
    constexpr Quaternion& operator*=(Quaternion first) { return *this = *this * first; }
    friend constexpr bool operator==(Quaternion a, Quaternion b) {
        return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
    }
    friend constexpr bool operator!=(Quaternion a, Quaternion b) { return !(a == b); }

    constexpr ss_quaternion to_c() const { return {x.raw(), y.raw(), z.raw(), w.raw()}; }
    static constexpr Quaternion from_c(ss_quaternion raw) {
        return {Fixed::from_raw(raw.x), Fixed::from_raw(raw.y), Fixed::from_raw(raw.z),
                Fixed::from_raw(raw.w)};
    }
};

inline Vector Vector::rotated(Vector axis, Fixed angle) const {
    return Quaternion::from_axis_angle(axis, angle).rotate(*this);
}

}  // namespace ss
