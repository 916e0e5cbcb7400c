//! What vectors do with directions: angles, rotation, projection and reflection.

use std::array::from_fn;

use super::squared::towards;
use super::wide::{Products, with_sign};
use super::{Fixed, Quaternion, Vector, Vector2};

/// Directions of this length have 47 bits, and their products are still in range.
pub(super) const WORKING_LENGTH: Fixed = Fixed::from_int(1 << 15);

/// A unit vector in 2.62, or zero.
pub(super) struct Direction<const N: usize>([i128; N]);

impl<const N: usize> Direction<N> {
    pub(super) fn between(from: [Fixed; N], to: [Fixed; N]) -> Self {
        Self(towards(from, to, Fixed::from_raw(1 << 62)).map(|share| share.raw().into()))
    }

    /// How far `to` lies beyond `from` in this direction, as a raw value of up to 66 bits.
    pub(super) fn distance(&self, from: [Fixed; N], to: [Fixed; N]) -> i128 {
        let offset = |axis: usize| i128::from(to[axis].raw()) - i128::from(from[axis].raw());
        unscale((0..N).map(|axis| offset(axis) * self.0[axis]).sum())
    }

    /// The point `distance` beyond `from` in this direction.
    pub(super) fn advance(&self, from: [Fixed; N], distance: i128) -> [Fixed; N] {
        from_fn(|axis| {
            let raw = i128::from(from[axis].raw()) + unscale(distance * self.0[axis]);
            with_sign(raw.unsigned_abs(), raw < 0)
        })
    }
}

/// Drops 62 bits, rounding to nearest, ties away from zero.
fn unscale(value: i128) -> i128 {
    (value + (1 << 61) - i128::from(value < 0)) >> 62
}

macro_rules! projection {
    ($vector:ident) => {
        impl $vector {
            /// The part of this along `direction`, which may have any length. Zero gives zero.
            pub fn project_onto(self, direction: Self) -> Self {
                let zero = Self::ZERO.to_array();
                let unit = Direction::between(zero, direction.to_array());
                Self::from_array(unit.advance(zero, unit.distance(zero, self.to_array())))
            }

            /// Bounced off a surface with this `normal`, which may have any length. A zero normal
            /// changes nothing.
            pub fn reflect(self, normal: Self) -> Self {
                let (zero, vector) = (Self::ZERO.to_array(), self.to_array());
                let unit = Direction::between(zero, normal.to_array());
                Self::from_array(unit.advance(vector, -2 * unit.distance(zero, vector)))
            }
        }
    };
}

projection!(Vector2);
projection!(Vector);

impl Vector2 {
    /// The unit vector at `angle` from X towards Y.
    #[inline]
    pub fn from_angle(angle: Fixed) -> Self {
        let (y, x) = angle.sin_cos();
        Self { x, y }
    }

    /// The angle from X towards Y, from −π to π. The negative X axis gives +π, and a zero vector
    /// gives 0.
    #[inline]
    pub fn angle(self) -> Fixed {
        self.y.atan2(self.x)
    }

    /// The shortest turn from this direction to `other`, from −π to π. A zero vector gives 0.
    pub fn angle_to(self, other: Self) -> Fixed {
        let sine = Products::of(self.x, other.y).minus(self.y, other.x).raw();
        let cosine = Products::of(self.x, other.x).plus(self.y, other.y).raw();
        let shift =
            65_u32.saturating_sub((sine.unsigned_abs() | cosine.unsigned_abs()).leading_zeros());
        let shrink = |value: i128| with_sign(value.unsigned_abs() >> shift, value < 0);
        let angle = shrink(sine).abs().atan2(shrink(cosine));
        if sine < 0 { -angle } else { angle }
    }

    /// The angle between two directions, from 0 to π. A zero vector gives 0.
    #[inline]
    pub fn angle_between(self, other: Self) -> Fixed {
        self.angle_to(other).abs()
    }

    /// Turned by `angle` from X towards Y.
    #[inline]
    pub fn rotated(self, angle: Fixed) -> Self {
        let (sine, cosine) = angle.sin_cos();
        Self::new(self.dot(Self::new(cosine, -sine)), self.dot(Self::new(sine, cosine)))
    }
}

impl Vector {
    /// The angle between two directions, from 0 to π. A zero vector gives 0.
    pub fn angle_between(self, other: Self) -> Fixed {
        let (a, b) = (self.with_length(WORKING_LENGTH), other.with_length(WORKING_LENGTH));
        a.cross(b).length().atan2(a.dot(b))
    }

    /// Turned by `angle` about `axis`, as by [`Quaternion::from_axis_angle`].
    pub fn rotated(self, axis: Self, angle: Fixed) -> Self {
        Quaternion::from_axis_angle(axis, angle).rotate(self)
    }
}
