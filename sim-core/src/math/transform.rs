//! Position, rotation and scale.

use bytemuck::{Pod, Zeroable};

use super::{Quaternion, Vector};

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
    /// Changes nothing.
    pub const IDENTITY: Self = Self::at(Vector::ZERO);

    /// At `position`, neither rotated nor scaled.
    #[inline]
    pub const fn at(position: Vector) -> Self {
        Self { position, rotation: Quaternion::IDENTITY, scale: Vector::ONE }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
