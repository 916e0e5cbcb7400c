//! Render state as floats. Nothing here can reach a result.
#![allow(clippy::disallowed_types, clippy::float_arithmetic)]

use super::{Frame, Pose};
use crate::math::{Fixed, Quaternion, Vector};

/// A transform for a renderer, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct FloatTransform {
    /// X, Y, Z.
    pub position: [f32; 3],
    /// X, Y, Z, W.
    pub rotation: [f32; 4],
    /// X, Y, Z.
    pub scale: [f32; 3],
}

impl Pose {
    /// The transform `fraction` of the way from the previous one to the current one.
    pub fn interpolate(&self, fraction: f32) -> FloatTransform {
        let (from, to) = (&self.previous, &self.current);
        let vector = |vector: Vector| [vector.x, vector.y, vector.z].map(Fixed::to_f32);
        let quaternion = |turn: Quaternion| [turn.x, turn.y, turn.z, turn.w].map(Fixed::to_f32);
        let (start, mut end) = (quaternion(from.rotation), quaternion(to.rotation));
        if dot(start, end) < 0.0 {
            end = end.map(|part| -part);
        }
        let rotation = mix(start, end, fraction);
        let length = dot(rotation, rotation).sqrt().max(f32::MIN_POSITIVE);
        FloatTransform {
            position: mix(vector(from.position), vector(to.position), fraction),
            rotation: rotation.map(|part| part / length),
            scale: mix(vector(from.scale), vector(to.scale), fraction),
        }
    }
}

impl Frame {
    /// [Interpolates](Pose::interpolate) as many of the [smoothed poses](Self::smoothed_pose) as
    /// `transforms` has room for.
    pub fn interpolate(&self, fraction: f32, transforms: &mut [FloatTransform]) {
        for (transform, pose) in transforms.iter_mut().zip(&self.poses) {
            *transform = self.smoothed(pose).interpolate(fraction);
        }
    }
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn mix<const N: usize>(from: [f32; N], to: [f32; N], fraction: f32) -> [f32; N] {
    std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * fraction)
}
