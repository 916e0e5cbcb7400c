//! Rotations, with Unreal's axes and conventions.

use std::ops::Mul;

use bytemuck::{Pod, Zeroable};

use super::operators::assign_operators;
use super::squared::{dot, towards};
use super::wide::Products;
use super::{Fixed, Vector};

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
