//! Position, rotation and scale.

use bytemuck::{Pod, Zeroable};

use super::{Fixed, Quaternion, Vector};

/// Scales, then rotates, then moves, without shear, like Unreal's `FTransform`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// In metres.
    pub position: Vector,
    /// Of length 1.
    pub rotation: Quaternion,
    /// Along each local axis.
    pub scale: Vector,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at(Vector::ZERO);

    /// At `position`, neither rotated nor scaled.
    #[inline]
    pub const fn at(position: Vector) -> Self {
        Self { position, rotation: Quaternion::IDENTITY, scale: Vector::ONE }
    }

    /// Takes a local point to the parent's space.
    #[inline]
    pub fn transform_point(self, point: Vector) -> Vector {
        self.rotation.rotate(point.scaled(self.scale)) + self.position
    }

    /// Takes a local direction to the parent's space: rotates it, and ignores scale.
    #[inline]
    pub fn transform_direction(self, direction: Vector) -> Vector {
        self.rotation.rotate(direction)
    }

    /// Undoes [`transform_point`](Self::transform_point), for any scale. An axis whose scale is
    /// zero gives zero.
    #[inline]
    pub fn inverse_transform_point(self, point: Vector) -> Vector {
        self.unscaled(self.inverse_transform_direction(point - self.position))
    }

    /// Undoes [`transform_direction`](Self::transform_direction).
    #[inline]
    pub fn inverse_transform_direction(self, direction: Vector) -> Vector {
        self.rotation.inverse().rotate(direction)
    }

    /// Applies this first and then `parent`, like `local * parent` in Unreal.
    ///
    /// If this rotates and the parent's scales differ in size, the shear is dropped.
    pub fn then(self, parent: Self) -> Self {
        Self {
            position: parent.transform_point(self.position),
            rotation: parent.rotation * parent.mirrored(self.rotation),
            scale: self.scale.scaled(parent.scale),
        }
    }

    /// The local transform that, followed by `parent`, gives this one.
    pub fn relative_to(self, parent: Self) -> Self {
        Self {
            position: parent.inverse_transform_point(self.position),
            rotation: parent.mirrored(parent.rotation.inverse() * self.rotation),
            scale: parent.unscaled(self.scale),
        }
    }

    /// The transform that undoes this one, unless that needs shear: when this rotates and its
    /// scales differ in size, use [`inverse_transform_point`](Self::inverse_transform_point).
    pub fn inverse(self) -> Self {
        Self::IDENTITY.relative_to(self)
    }

    /// Exactly this at `t` = 0 and `to` at `t` = 1. The rotation turns by [`Quaternion::slerp`].
    pub fn interpolate(self, to: Self, t: Fixed) -> Self {
        Self {
            position: self.position.lerp(to.position, t),
            rotation: self.rotation.slerp(to.rotation, t),
            scale: self.scale.lerp(to.scale, t),
        }
    }

    fn unscaled(self, vector: Vector) -> Vector {
        Vector::new(vector.x / self.scale.x, vector.y / self.scale.y, vector.z / self.scale.z)
    }

    /// A rotation as it looks through this transform's negative scales.
    fn mirrored(self, rotation: Quaternion) -> Quaternion {
        let [x, y, z] = self.scale.to_array().map(|scale| scale < Fixed::ZERO);
        let flip = |value: Fixed, flipped: bool| if flipped { -value } else { value };
        Quaternion {
            x: flip(rotation.x, y != z),
            y: flip(rotation.y, x != z),
            z: flip(rotation.z, x != y),
            w: rotation.w,
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
