//! Vectors in the plane and in space.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use super::operators::assign_operators;
use super::squared::{distance_squared, dot, towards};
use super::wide::Products;
use super::{Fixed, Squared};

/// A point or direction in the plane of the map, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vector2 {
    /// Forward.
    pub x: Fixed,
    /// Right.
    pub y: Fixed,
}

/// A point or direction in space, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vector {
    /// Forward.
    pub x: Fixed,
    /// Right.
    pub y: Fixed,
    /// Up.
    pub z: Fixed,
}

/// What is the same in two and three dimensions.
macro_rules! vector {
    ($vector:ident, $size:literal, $($axis:ident),+) => {
        impl $vector {
            /// Every component 0.
            pub const ZERO: Self = Self { $($axis: Fixed::ZERO),+ };
            /// Every component 1.
            pub const ONE: Self = Self { $($axis: Fixed::ONE),+ };

            /// The vector with these components.
            #[inline]
            pub const fn new($($axis: Fixed),+) -> Self {
                Self { $($axis),+ }
            }

            #[inline]
            pub(super) const fn to_array(self) -> [Fixed; $size] {
                [$(self.$axis),+]
            }

            #[inline]
            pub(super) const fn from_array([$($axis),+]: [Fixed; $size]) -> Self {
                Self { $($axis),+ }
            }

            /// The dot product, rounded once.
            #[inline]
            pub fn dot(self, other: Self) -> Fixed {
                dot(self.to_array(), other.to_array()).round()
            }

            /// The length, correctly rounded.
            #[inline]
            pub fn length(self) -> Fixed {
                self.length_squared().sqrt()
            }

            /// The exact squared length.
            #[inline]
            pub fn length_squared(self) -> Squared {
                Self::ZERO.distance_squared(self)
            }

            /// The distance to `other`, correctly rounded.
            #[inline]
            pub fn distance(self, other: Self) -> Fixed {
                self.distance_squared(other).sqrt()
            }

            /// The exact squared distance to `other`: the key by which to find the nearest.
            #[inline]
            pub fn distance_squared(self, other: Self) -> Squared {
                distance_squared(self.to_array(), other.to_array())
            }

            /// Whether `other` is at most `range` away, exactly. False for a negative range.
            #[inline]
            pub fn is_within(self, other: Self, range: Fixed) -> bool {
                range >= Fixed::ZERO && self.distance_squared(other) <= range.squared()
            }

            /// The same direction with length 1. Zero stays zero.
            #[inline]
            pub fn normalized(self) -> Self {
                self.with_length(Fixed::ONE)
            }

            /// The same direction with this length, or the opposite if it is negative. Zero stays
            /// zero. More precise than scaling [`normalized`](Self::normalized).
            #[inline]
            pub fn with_length(self, length: Fixed) -> Self {
                Self::from_array(towards(Self::ZERO.to_array(), self.to_array(), length))
            }

            /// Shortened to `max_length` if it is longer. A negative limit counts as zero.
            #[inline]
            pub fn clamp_length(self, max_length: Fixed) -> Self {
                Self::ZERO.move_towards(self, max_length)
            }

            /// Moves by at most `max_step`, stopping exactly at `target`. A negative step counts
            /// as zero.
            #[inline]
            pub fn move_towards(self, target: Self, max_step: Fixed) -> Self {
                let step = max_step.max(Fixed::ZERO);
                if self.is_within(target, step) {
                    return target;
                }
                self + Self::from_array(towards(self.to_array(), target.to_array(), step))
            }

            /// This at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
            #[inline]
            pub fn lerp(self, to: Self, t: Fixed) -> Self {
                Self { $($axis: self.$axis.lerp(to.$axis, t)),+ }
            }

            /// The lower of each component.
            #[inline]
            pub fn component_min(self, other: Self) -> Self {
                Self { $($axis: self.$axis.min(other.$axis)),+ }
            }

            /// The higher of each component.
            #[inline]
            pub fn component_max(self, other: Self) -> Self {
                Self { $($axis: self.$axis.max(other.$axis)),+ }
            }

            /// The component-wise product with `factors`.
            #[inline]
            pub fn scaled(self, factors: Self) -> Self {
                Self { $($axis: self.$axis * factors.$axis),+ }
            }
        }

        impl Neg for $vector {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self { $($axis: -self.$axis),+ }
            }
        }

        impl Add for $vector {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self { $($axis: self.$axis + other.$axis),+ }
            }
        }

        impl Sub for $vector {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self { $($axis: self.$axis - other.$axis),+ }
            }
        }

        impl Sum for $vector {
            fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
                vectors.fold(Self::ZERO, Add::add)
            }
        }

        scaling!($vector, Fixed, $($axis),+);
        scaling!($vector, i32, $($axis),+);
        assign_operators!($vector: AddAssign add_assign + $vector, SubAssign sub_assign - $vector);
    };
}

macro_rules! scaling {
    ($vector:ident, $scalar:ty, $($axis:ident),+) => {
        impl Mul<$scalar> for $vector {
            type Output = Self;
            #[inline]
            fn mul(self, factor: $scalar) -> Self {
                Self { $($axis: self.$axis * factor),+ }
            }
        }

        impl Mul<$vector> for $scalar {
            type Output = $vector;
            #[inline]
            fn mul(self, vector: $vector) -> $vector {
                vector * self
            }
        }

        impl Div<$scalar> for $vector {
            type Output = Self;
            #[inline]
            fn div(self, divisor: $scalar) -> Self {
                Self { $($axis: self.$axis / divisor),+ }
            }
        }

        assign_operators!($vector: MulAssign mul_assign * $scalar, DivAssign div_assign / $scalar);
    };
}

vector!(Vector2, 2, x, y);
vector!(Vector, 3, x, y, z);

impl Vector2 {
    /// The unit vector at angle 0.
    pub const X: Self = Self::new(Fixed::ONE, Fixed::ZERO);
    /// The unit vector at angle π/2.
    pub const Y: Self = Self::new(Fixed::ZERO, Fixed::ONE);

    /// The Z of the cross product, rounded once: positive if `other` is at a greater angle.
    #[inline]
    pub const fn cross(self, other: Self) -> Fixed {
        Products::of(self.x, other.y).minus(self.y, other.x).round()
    }

    /// Turned a quarter turn, from X towards Y.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// This point at height `z`.
    #[inline]
    pub const fn with_z(self, z: Fixed) -> Vector {
        Vector::new(self.x, self.y, z)
    }
}

impl Vector {
    /// Forward.
    pub const X: Self = Self::new(Fixed::ONE, Fixed::ZERO, Fixed::ZERO);
    /// Right.
    pub const Y: Self = Self::new(Fixed::ZERO, Fixed::ONE, Fixed::ZERO);
    /// Up.
    pub const Z: Self = Self::new(Fixed::ZERO, Fixed::ZERO, Fixed::ONE);

    /// The cross product, each component rounded once. X cross Y is Z.
    #[inline]
    pub const fn cross(self, other: Self) -> Self {
        Self {
            x: Products::of(self.y, other.z).minus(self.z, other.y).round(),
            y: Products::of(self.z, other.x).minus(self.x, other.z).round(),
            z: Products::of(self.x, other.y).minus(self.y, other.x).round(),
        }
    }

    /// This point on the map, without its height.
    #[inline]
    pub const fn xy(self) -> Vector2 {
        Vector2::new(self.x, self.y)
    }
}
