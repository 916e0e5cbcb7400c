//! Squared lengths that are exact for any two points.

use std::ops::Add;

use super::Fixed;
use super::root::{nearest_root, root_and_reciprocal};
use super::wide::{Products, high, with_sign};

/// An exact squared length or distance. It cannot overflow, so a far point never looks near.
///
/// ```
/// use samestep_core::math::{Vector2, fx};
///
/// let far = Vector2::new(fx!(65536), fx!(0));
/// assert!(far.length_squared() > fx!(100).squared());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Squared {
    // The order of the fields is the order of comparison.
    carries: u64,
    /// The value modulo 2⁶⁴, in 64.64.
    low: u128,
}

impl Squared {
    /// The square of a raw magnitude.
    #[inline]
    pub(super) const fn of(magnitude: u64) -> Self {
        Self { carries: 0, low: magnitude as u128 * magnitude as u128 }
    }

    /// The square whose 64.64 value is `raw`.
    pub const fn from_raw(raw: u128) -> Self {
        Self { carries: 0, low: raw }
    }

    /// The length, correctly rounded and saturated.
    #[inline]
    pub fn sqrt(self) -> Fixed {
        if self.carries > 0 { Fixed::MAX } else { nearest_root(self.low) }
    }

    /// The square as a scalar, which saturates at lengths above 46,340.
    #[inline]
    pub fn to_fixed(self) -> Fixed {
        if self.carries > 0 {
            return Fixed::MAX;
        }
        with_sign(self.low.saturating_add(1 << 31) >> 32, false)
    }

    /// Returns a function that divides a raw magnitude by this length, giving 2.62. The magnitude
    /// must not exceed the length.
    #[inline]
    fn divider(self) -> impl Fn(u64) -> u64 {
        // The length is √(mantissa / 2⁶⁴) × 2^(64 − up + down).
        let (mantissa, up, down) = if self.carries > 0 {
            (self.carries << 62 | (self.low >> 66) as u64, 0, 1)
        } else {
            let square = self.low.max(1);
            let up = square.leading_zeros() / 2;
            (((square << (2 * up)) >> 64) as u64, up, 0)
        };
        let (_, reciprocal) = root_and_reciprocal(mantissa);
        move |magnitude| high(magnitude << up, reciprocal) >> down
    }
}

impl Add for Squared {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        let carries = self.carries.saturating_add(other.carries).saturating_add(carry.into());
        Self { carries, low }
    }
}

impl Fixed {
    /// The exact square, to compare with squared lengths and distances.
    #[inline]
    pub const fn squared(self) -> Squared {
        Squared::of(self.raw().unsigned_abs())
    }
}

/// The exact squared distance between two points.
#[inline]
pub(super) fn distance_squared<const N: usize>(from: [Fixed; N], to: [Fixed; N]) -> Squared {
    let square = |axis: usize| Squared::of(from[axis].raw().abs_diff(to[axis].raw()));
    (1..N).fold(square(0), |sum, axis| sum + square(axis))
}

/// The vector of `length` that points from one point to another, or zero if they coincide.
#[inline]
pub(super) fn towards<const N: usize>(
    from: [Fixed; N],
    to: [Fixed; N],
    length: Fixed,
) -> [Fixed; N] {
    let divide = distance_squared(from, to).divider();
    std::array::from_fn(|axis| {
        let share = divide(from[axis].raw().abs_diff(to[axis].raw()));
        let magnitude = u128::from(share) * u128::from(length.raw().unsigned_abs());
        with_sign((magnitude + (1 << 61)) >> 62, (to[axis] < from[axis]) != (length.raw() < 0))
    })
}

/// The dot product of up to four components, before rounding.
#[inline]
pub(super) fn dot<const N: usize>(a: [Fixed; N], b: [Fixed; N]) -> Products {
    (1..N).fold(Products::of(a[0], b[0]), |sum, axis| sum.plus(a[axis], b[axis]))
}
