//! Arithmetic on raw 32.32 values that does not saturate, for kernels whose ranges are known.
//!
//! Geometry works on differences of positions below 2²⁰ m, which have 52 bits. So a sum of
//! products of two fits an `i128`, and a product with a unit vector fits an `i64`. Every rounding
//! is to nearest with ties away from zero, so mirrored inputs give mirrored results.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use samestep_core::math::{Fixed, Quaternion, Squared, Vector};

pub(crate) const ONE: i64 = 1 << 32;

#[inline(always)]
pub(crate) fn wide(a: i64, b: i64) -> i128 {
    i128::from(a).wrapping_mul(b.into())
}

/// From 64.64 to 32.32.
#[inline(always)]
pub(crate) fn round(value: i128) -> i64 {
    let half = (1_u64 << 31).wrapping_sub(u64::from(value < 0));
    (value.wrapping_add(half.into()) >> 32) as i64
}

#[inline(always)]
pub(crate) fn mul(a: i64, b: i64) -> i64 {
    round(wide(a, b))
}

/// Saturates, and gives zero for a divisor of zero.
#[inline]
pub(crate) fn div(a: i64, b: i64) -> i64 {
    Fixed::from_ratio(a, b).raw()
}

/// `part / whole`, clamped between 0 and 1, for a `whole` that is not negative.
#[inline]
pub(crate) fn fraction(part: i128, whole: i128) -> i64 {
    if part <= 0 {
        return 0;
    }
    if part >= whole {
        return ONE;
    }
    let shift = 66_u32.saturating_sub(whole.leading_zeros());
    div((part >> shift) as i64, (whole >> shift) as i64)
}

/// The root of a 64.64 value, or zero if that is negative.
#[inline]
pub(crate) fn root(square: i128) -> i64 {
    Squared::from_raw(square.max(0) as u128).sqrt().raw()
}

/// A vector of raw values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct V {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) z: i64,
}

impl V {
    pub(crate) const ZERO: Self = Self::splat(0);
    pub(crate) const X: Self = Self::new(ONE, 0, 0);
    pub(crate) const Y: Self = Self::new(0, ONE, 0);
    pub(crate) const Z: Self = Self::new(0, 0, ONE);
    pub(crate) const AXES: [Self; 3] = [Self::X, Self::Y, Self::Z];

    #[inline(always)]
    pub(crate) const fn new(x: i64, y: i64, z: i64) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub(crate) const fn splat(value: i64) -> Self {
        Self::new(value, value, value)
    }

    #[inline(always)]
    pub(crate) const fn to_array(self) -> [i64; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    pub(crate) fn map(self, f: impl Fn(i64) -> i64) -> Self {
        Self::new(f(self.x), f(self.y), f(self.z))
    }

    #[inline(always)]
    pub(crate) fn zip(self, other: Self, f: impl Fn(i64, i64) -> i64) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        self.map(i64::wrapping_abs)
    }

    /// The greatest magnitude of a component.
    #[inline(always)]
    pub(crate) fn largest(self) -> i64 {
        let size = self.map(i64::saturating_abs);
        size.x.max(size.y).max(size.z)
    }

    /// The exact dot product, in 64.64.
    #[inline(always)]
    pub(crate) fn wide_dot(self, other: Self) -> i128 {
        let sum = wide(self.x, other.x).wrapping_add(wide(self.y, other.y));
        sum.wrapping_add(wide(self.z, other.z))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> i64 {
        round(self.wide_dot(other))
    }

    /// The exact squared length, in 64.64.
    #[inline(always)]
    pub(crate) fn square(self) -> i128 {
        self.wide_dot(self)
    }

    #[inline]
    pub(crate) fn length(self) -> i64 {
        root(self.square())
    }

    #[inline(always)]
    pub(crate) fn wide_cross(self, other: Self) -> [i128; 3] {
        [
            wide(self.y, other.z).wrapping_sub(wide(self.z, other.y)),
            wide(self.z, other.x).wrapping_sub(wide(self.x, other.z)),
            wide(self.x, other.y).wrapping_sub(wide(self.y, other.x)),
        ]
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        let [x, y, z] = self.wide_cross(other);
        Self::new(round(x), round(y), round(z))
    }

    /// The direction of the cross product in up to 48 bits, however long or short that is.
    #[inline]
    pub(crate) fn cross_direction(self, other: Self) -> Self {
        let [x, y, z] = self.wide_cross(other);
        let bits = x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs();
        let shift = 80_u32.saturating_sub(bits.leading_zeros());
        let shrink = |value: i128| (value.unsigned_abs() >> shift) as i64 * value.signum() as i64;
        Self::new(shrink(x), shrink(y), shrink(z))
    }

    /// Zero stays zero.
    #[inline]
    pub(crate) fn normalized(self) -> Self {
        Vector::from(self).normalized().into()
    }

    #[inline(always)]
    pub(crate) fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }
}

impl From<Vector> for V {
    #[inline(always)]
    fn from(vector: Vector) -> Self {
        Self::new(vector.x.raw(), vector.y.raw(), vector.z.raw())
    }
}

impl From<V> for Vector {
    #[inline(always)]
    fn from(v: V) -> Self {
        Self::new(Fixed::from_raw(v.x), Fixed::from_raw(v.y), Fixed::from_raw(v.z))
    }
}

impl Add for V {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, i64::wrapping_add)
    }
}

impl Sub for V {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i64::wrapping_sub)
    }
}

impl AddAssign for V {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for V {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for V {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.map(i64::wrapping_neg)
    }
}

/// Scales by a raw 32.32 factor.
impl Mul<i64> for V {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: i64) -> Self {
        self.map(|value| mul(value, factor))
    }
}

/// A rotation as the rows of its matrix.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Basis(pub(crate) [V; 3]);

impl Basis {
    pub(crate) const IDENTITY: Self = Self(V::AXES);

    #[inline(always)]
    pub(crate) fn apply(&self, v: V) -> V {
        V::new(self.0[0].dot(v), self.0[1].dot(v), self.0[2].dot(v))
    }

    #[inline(always)]
    pub(crate) fn unapply(&self, v: V) -> V {
        self.inverse().apply(v)
    }

    /// Its rows are the turned axes.
    #[inline(always)]
    pub(crate) fn inverse(&self) -> Self {
        let [a, b, c] = self.0;
        Self([V::new(a.x, b.x, c.x), V::new(a.y, b.y, c.y), V::new(a.z, b.z, c.z)])
    }

    /// How far a turned box with this half size reaches along each axis.
    #[inline(always)]
    pub(crate) fn reach(&self, half: V) -> V {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()]).apply(half)
    }
}

impl From<Quaternion> for Basis {
    #[inline]
    fn from(rotation: Quaternion) -> Self {
        let Quaternion { x, y, z, w } = rotation;
        let (x, y, z, w) = (x.raw(), y.raw(), z.raw(), w.raw());
        let twice = |a, b, c, d| round(wide(a, b).wrapping_add(wide(c, d)) << 1);
        let diagonal = |a, b| ONE.wrapping_sub(twice(a, a, b, b));
        let minus_w = w.wrapping_neg();
        Self([
            V::new(diagonal(y, z), twice(x, y, z, minus_w), twice(x, z, y, w)),
            V::new(twice(x, y, z, w), diagonal(x, z), twice(y, z, x, minus_w)),
            V::new(twice(x, z, y, minus_w), twice(y, z, x, w), diagonal(x, y)),
        ])
    }
}
