//! Rotations, with Unreal's axes and conventions.

use std::ops::{Mul, Neg};

use bytemuck::{Pod, Zeroable};

use super::direction::WORKING_LENGTH;
use super::operators::assign_operators;
use super::squared::{dot, towards};
use super::wide::Products;
use super::{Fixed, Vector, Vector2};

/// A rotation. `a * b` applies `b` first. Methods expect length 1 unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Quaternion {
    /// The axis's X times the sine of half the angle.
    pub x: Fixed,
    /// The axis's Y times the sine of half the angle.
    pub y: Fixed,
    /// The axis's Z times the sine of half the angle.
    pub z: Fixed,
    /// The cosine of half the angle.
    pub w: Fixed,
}

/// A rotation as Unreal's three angles, but in radians. Roll applies first, then pitch, then yaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct PitchYawRoll {
    /// Positive lifts the nose.
    pub pitch: Fixed,
    /// Positive turns right, from X towards Y.
    pub yaw: Fixed,
    /// Positive lowers the right side.
    pub roll: Fixed,
}

/// A part of a unit vector that is no longer than this is rounding noise, with no direction.
const NOISE: Fixed = Fixed::from_raw(32);

impl Quaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(Fixed::ZERO, Fixed::ZERO, Fixed::ZERO, Fixed::ONE);

    /// The quaternion with these components.
    #[inline]
    pub const fn new(x: Fixed, y: Fixed, z: Fixed, w: Fixed) -> Self {
        Self { x, y, z, w }
    }

    #[inline]
    pub(super) const fn to_array(self) -> [Fixed; 4] {
        [self.x, self.y, self.z, self.w]
    }

    #[inline]
    pub(super) const fn from_array([x, y, z, w]: [Fixed; 4]) -> Self {
        Self { x, y, z, w }
    }

    /// A turn by `angle` about `axis`, which may have any length. About Z, a positive angle turns
    /// X towards Y. A zero axis gives the identity.
    pub fn from_axis_angle(axis: Vector, angle: Fixed) -> Self {
        if axis == Vector::ZERO {
            return Self::IDENTITY;
        }
        let (sine, w) = angle.half_sin_cos();
        let Vector { x, y, z } = axis.with_length(sine);
        Self { x, y, z, w }
    }

    /// The unit axis, and the angle from 0 to π. The identity's axis is X.
    pub fn to_axis_angle(self) -> (Vector, Fixed) {
        let short_way = self.nearest_to(Self::IDENTITY);
        match short_way.xyz() {
            axis if axis == Vector::ZERO => (Vector::X, Fixed::ZERO),
            axis => (axis.normalized(), short_way.angle()),
        }
    }

    /// The rotation with these [angles](PitchYawRoll), in radians.
    pub fn from_pitch_yaw_roll(pitch: Fixed, yaw: Fixed, roll: Fixed) -> Self {
        let [(sp, cp), (sy, cy), (sr, cr)] = [pitch, yaw, roll].map(Fixed::half_sin_cos);
        let zero = Fixed::ZERO;
        Self::new(zero, zero, sy, cy)
            * Self::new(zero, -sp, zero, cp)
            * Self::new(-sr, zero, zero, cr)
    }

    /// Pitch within ±π/2, and wrapped yaw and roll. Straight up or down, roll is zero.
    pub fn to_pitch_yaw_roll(self) -> PitchYawRoll {
        // These two pairs turn with half of yaw − roll and half of yaw + roll, and their lengths
        // give the pitch. Unlike an arcsine, this stays precise at the poles.
        let Self { x, y, z, w } = self.nearest_to(Self::IDENTITY);
        let (up, down) = (Vector2::new(w - y, z + x), Vector2::new(w + y, z - x));
        let (upness, downness) = (up.length(), down.length());
        let difference = if upness <= NOISE { down } else { up }.angle();
        let sum = if downness <= NOISE { up } else { down }.angle();
        PitchYawRoll {
            pitch: ((upness - downness).atan2(upness + downness) * 2)
                .clamp(-Fixed::HALF_PI, Fixed::HALF_PI),
            yaw: (sum + difference).wrap_angle(),
            roll: (sum - difference).wrap_angle(),
        }
    }

    /// Turns X to `direction`, and Z as near to `up` as it can. Both may have any length.
    ///
    /// A zero direction gives the identity. If `up` is zero or parallel to it, there is no roll.
    pub fn look_at(direction: Vector, up: Vector) -> Self {
        if direction == Vector::ZERO {
            return Self::IDENTITY;
        }
        let forward = direction.with_length(WORKING_LENGTH);
        let (pitch, yaw) = (forward.z.atan2(forward.xy().length()), direction.xy().angle());
        let level = Self::from_pitch_yaw_roll(pitch, yaw, Fixed::ZERO);
        // Near the vertical, the roll below would be mostly rounding noise.
        if up.xy() == Vector2::ZERO && up.z >= Fixed::ZERO {
            return level;
        }
        let Vector { y, z, .. } = level.inverse().rotate(up.normalized());
        if y.hypot(z) <= NOISE { level } else { Self::from_pitch_yaw_roll(pitch, yaw, y.atan2(z)) }
    }

    /// The angle of the shortest turn to `other`, from 0 to π.
    pub fn angle_between(self, other: Self) -> Fixed {
        (self.inverse() * other).angle()
    }

    /// Blends the short way and normalises. Cheaper than [`slerp`](Self::slerp), but its speed
    /// is uneven over a wide turn.
    pub fn nlerp(self, to: Self, t: Fixed) -> Self {
        let (from, to) = (self.to_array(), to.nearest_to(self).to_array());
        Self::from_array(std::array::from_fn(|axis| from[axis].lerp(to[axis], t))).normalized()
    }

    /// Turns the short way at an even speed: exactly this at `t` = 0 and `to` at `t` = 1.
    pub fn slerp(self, to: Self, t: Fixed) -> Self {
        if t == Fixed::ONE {
            return to;
        }
        let turn = (self.inverse() * to).nearest_to(Self::IDENTITY);
        self.turned(turn.xyz(), turn.angle() * t)
    }

    /// Turns the short way by at most `max_angle`, stopping exactly at `target`. A negative angle
    /// counts as zero.
    pub fn rotate_towards(self, target: Self, max_angle: Fixed) -> Self {
        let turn = (self.inverse() * target).nearest_to(Self::IDENTITY);
        let step = max_angle.max(Fixed::ZERO);
        if turn.angle() <= step { target } else { self.turned(turn.xyz(), step) }
    }

    fn turned(self, local_axis: Vector, angle: Fixed) -> Self {
        if angle == Fixed::ZERO {
            return self;
        }
        (self * Self::from_axis_angle(local_axis, angle)).normalized()
    }

    fn xyz(self) -> Vector {
        Vector::new(self.x, self.y, self.z)
    }

    fn angle(self) -> Fixed {
        (self.xyz().length().atan2(self.w.abs()) * 2).min(Fixed::PI)
    }

    /// This or its negation, which is the same rotation.
    fn nearest_to(self, other: Self) -> Self {
        if self.dot(other) < Fixed::ZERO {
            Self::from_array(self.to_array().map(Neg::neg))
        } else {
            self
        }
    }

    /// The dot product, rounded once.
    #[inline]
    pub fn dot(self, other: Self) -> Fixed {
        dot(self.to_array(), other.to_array()).round()
    }

    /// Any quaternion scaled to length 1. Zero gives the identity.
    ///
    /// A rotation that is multiplied tick after tick should be normalised each time it is stored.
    pub fn normalized(self) -> Self {
        const ZERO: [Fixed; 4] = [Fixed::ZERO; 4];
        if self.to_array() == ZERO {
            return Self::IDENTITY;
        }
        Self::from_array(towards(ZERO, self.to_array(), Fixed::ONE))
    }

    /// The rotation that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self::new(-self.x, -self.y, -self.z, self.w)
    }

    /// Applies the rotation to a vector.
    #[inline]
    pub fn rotate(self, vector: Vector) -> Vector {
        // Through the matrix, whose entries are small, so that only the result can saturate.
        let Self { x, y, z, w } = self;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let diagonal = |a, a2, b, b2| Fixed::ONE - Products::of(a, a2).plus(b, b2).round();
        let sum = |a, b2, c2| Products::of(a, b2).plus(w, c2).round();
        let difference = |a, b2, c2| Products::of(a, b2).minus(w, c2).round();
        Vector::new(
            Vector::new(diagonal(y, y2, z, z2), difference(x, y2, z2), sum(x, z2, y2)).dot(vector),
            Vector::new(sum(x, y2, z2), diagonal(x, x2, z, z2), difference(y, z2, x2)).dot(vector),
            Vector::new(difference(x, z2, y2), sum(y, z2, x2), diagonal(x, x2, y, y2)).dot(vector),
        )
    }
}

impl Default for Quaternion {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Quaternion {
    type Output = Self;
    #[inline]
    fn mul(self, first: Self) -> Self {
        let (a, b) = (self, first);
        Self {
            x: Products::of(a.w, b.x).plus(a.x, b.w).plus(a.y, b.z).minus(a.z, b.y).round(),
            y: Products::of(a.w, b.y).plus(a.y, b.w).plus(a.z, b.x).minus(a.x, b.z).round(),
            z: Products::of(a.w, b.z).plus(a.z, b.w).plus(a.x, b.y).minus(a.y, b.x).round(),
            w: Products::of(a.w, b.w).minus(a.x, b.x).minus(a.y, b.y).minus(a.z, b.z).round(),
        }
    }
}

assign_operators!(Quaternion: MulAssign mul_assign * Quaternion);
