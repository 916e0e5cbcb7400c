// Position, rotation and scale.
#pragma once

#include "quaternion.hpp"

namespace ss {

/// Scales, then rotates, then moves, without shear, like Unreal's `FTransform`. The default is the
/// identity.
struct Transform {
    /// In metres.
    Vector position = {};
    /// Of length 1.
    Quaternion rotation = {};
    /// Along each local axis.
    Vector scale = {1, 1, 1};

    /// At `point`, neither rotated nor scaled.
    static constexpr Transform at(Vector point) { return {point}; }

    /// Takes a local point to the parent's space.
    constexpr Vector transform_point(Vector point) const {
        return rotation.rotate(point.scaled(scale)) + position;
    }
    /// Takes a local direction to the parent's space: rotates it, and ignores scale.
    constexpr Vector transform_direction(Vector direction) const {
        return rotation.rotate(direction);
    }
    /// Undoes `transform_point`, for any scale. An axis whose scale is zero gives zero.
    constexpr Vector inverse_transform_point(Vector point) const {
        return unscaled(inverse_transform_direction(point - position));
    }
    /// Undoes `transform_direction`.
    constexpr Vector inverse_transform_direction(Vector direction) const {
        return rotation.inverse().rotate(direction);
    }

    /// Applies this first and then `parent`, like `local * parent` in Unreal. If this rotates and
    /// the parent's scales differ in size, the shear is dropped.
    [[nodiscard]] constexpr Transform then(const Transform& parent) const {
        return {parent.transform_point(position), parent.rotation * parent.mirrored(rotation),
                scale.scaled(parent.scale)};
    }
    /// The local transform that, followed by `parent`, gives this one.
    [[nodiscard]] constexpr Transform relative_to(const Transform& parent) const {
        return {parent.inverse_transform_point(position),
                parent.mirrored(parent.rotation.inverse() * rotation), parent.unscaled(scale)};
    }
    /// The transform that undoes this one, unless that needs shear: when this rotates and its
    /// scales differ in size, use `inverse_transform_point`.
    [[nodiscard]] constexpr Transform inverse() const { return Transform{}.relative_to(*this); }
    /// Exactly this at `t` = 0 and `to` at `t` = 1. The rotation turns by `slerp`.
    [[nodiscard]] Transform interpolate(const Transform& to, Fixed t) const {
        return {position.lerp(to.position, t), rotation.slerp(to.rotation, t),
                scale.lerp(to.scale, t)};
    }

    friend constexpr bool operator==(const Transform& a, const Transform& b) {
        return a.position == b.position && a.rotation == b.rotation && a.scale == b.scale;
    }
    friend constexpr bool operator!=(const Transform& a, const Transform& b) { return !(a == b); }

    constexpr ss_transform to_c() const { return {position.to_c(), rotation.to_c(), scale.to_c()}; }
    static constexpr Transform from_c(const ss_transform& raw) {
        return {Vector::from_c(raw.position), Quaternion::from_c(raw.rotation),
                Vector::from_c(raw.scale)};
    }

private:
    constexpr Vector unscaled(Vector vector) const {
        return {vector.x / scale.x, vector.y / scale.y, vector.z / scale.z};
    }

    // A rotation as it looks through this transform's negative scales.
    constexpr Quaternion mirrored(Quaternion turn) const {
        const bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
        return {y != z ? -turn.x : turn.x, x != z ? -turn.y : turn.y, x != y ? -turn.z : turn.z,
                turn.w};
    }
};

}  // namespace ss
