//! The scalar and its exact arithmetic.

use bytemuck::{Pod, Zeroable};
use fixed::types::I32F32;

use super::wide::{Products, with_sign};

const FRACTION_MASK: i64 = 0xffff_ffff;

/// A number with 32 whole and 32 fractional bits: about ±2.1 billion in steps of 2⁻³².
///
/// Operators saturate, and multiplication and division round to nearest, ties away from zero.
/// Dividing by zero gives zero.
///
/// ```
/// use samestep_core::math::{Fixed, fx};
///
/// assert_eq!((fx!(0.9) * 100).round_to_int(), 90);
/// assert_eq!(Fixed::MAX + Fixed::ONE, Fixed::MAX);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fixed(pub(super) I32F32);

impl Fixed {
    /// 0.
    pub const ZERO: Self = Self::from_raw(0);
    /// 0.5.
    pub const HALF: Self = Self::from_raw(1 << 31);
    /// 1.
    pub const ONE: Self = Self::from_raw(1 << 32);
    /// The step between neighbouring values, 2⁻³².
    pub const EPSILON: Self = Self::from_raw(1);
    /// The lowest value, −2³¹.
    pub const MIN: Self = Self(I32F32::MIN);
    /// The highest value, one step below 2³¹.
    pub const MAX: Self = Self(I32F32::MAX);
    /// The value nearest to π/2.
    pub const HALF_PI: Self = Self::from_raw(6_746_518_852);
    /// The value nearest to π.
    pub const PI: Self = Self::from_raw(13_493_037_705);
    /// The value nearest to 2π.
    pub const TWO_PI: Self = Self::from_raw(26_986_075_409);

    /// The number `raw` / 2³².
    #[inline]
    pub const fn from_raw(raw: i64) -> Self {
        Self(I32F32::from_bits(raw))
    }

    /// This number times 2³².
    #[inline]
    pub const fn raw(self) -> i64 {
        self.0.to_bits()
    }

    /// A whole number, exactly.
    #[inline]
    pub const fn from_int(value: i32) -> Self {
        Self::from_raw((value as i64) << 32)
    }

    /// The number nearest to `numerator / denominator`; zero if the denominator is zero.
    #[inline]
    pub const fn from_ratio(numerator: i64, denominator: i64) -> Self {
        if denominator == 0 {
            return Self::ZERO;
        }
        let divisor = denominator.unsigned_abs();
        let dividend = ((numerator.unsigned_abs() as u128) << 32) + (divisor >> 1) as u128;
        with_sign(dividend / divisor as u128, (numerator ^ denominator) < 0)
    }

    /// The magnitude. That of [`MIN`](Self::MIN) is [`MAX`](Self::MAX).
    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// −1, 0 or 1.
    #[inline]
    pub const fn sign(self) -> Self {
        Self::from_int(self.raw().signum() as i32)
    }

    /// The nearest value from `low` to `high`. If they are the wrong way round, `high`.
    #[inline]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// Rounds down.
    #[inline]
    pub const fn floor(self) -> Self {
        Self::from_raw(self.raw() & !FRACTION_MASK)
    }

    /// Rounds up.
    #[inline]
    pub const fn ceil(self) -> Self {
        self.floor_after_adding(FRACTION_MASK)
    }

    /// The nearest whole number. Halves go up: 2.5 gives 3, and −2.5 gives −2.
    #[inline]
    pub const fn round(self) -> Self {
        self.floor_after_adding(Self::HALF.raw())
    }

    /// Rounds towards zero.
    #[inline]
    pub const fn trunc(self) -> Self {
        if self.raw() < 0 { self.ceil() } else { self.floor() }
    }

    /// The distance above [`floor`](Self::floor), so never negative: −0.25 gives 0.75.
    #[inline]
    pub const fn fract(self) -> Self {
        Self::from_raw(self.raw() & FRACTION_MASK)
    }

    /// [`floor`](Self::floor) as an integer.
    #[inline]
    pub const fn floor_to_int(self) -> i32 {
        (self.raw() >> 32) as i32
    }

    /// [`ceil`](Self::ceil) as an integer.
    #[inline]
    pub const fn ceil_to_int(self) -> i32 {
        self.ceil().floor_to_int()
    }

    /// [`round`](Self::round) as an integer.
    #[inline]
    pub const fn round_to_int(self) -> i32 {
        self.round().floor_to_int()
    }

    /// [`trunc`](Self::trunc) as an integer.
    #[inline]
    pub const fn trunc_to_int(self) -> i32 {
        self.trunc().floor_to_int()
    }

    /// This at `t` = 0 and `to` at `t` = 1, rounded once. Other values of `t` extrapolate.
    #[inline]
    pub const fn lerp(self, to: Self, t: Self) -> Self {
        Products::of(to, t).minus(self, t).plus(self, Self::ONE).round()
    }

    /// Moves by at most `max_step`, stopping exactly at `target`. A negative step counts as zero.
    #[inline]
    pub fn move_towards(self, target: Self, max_step: Self) -> Self {
        let step = max_step.max(Self::ZERO);
        target.clamp(self - step, self + step)
    }

    #[inline]
    const fn floor_after_adding(self, raw: i64) -> Self {
        match self.raw().checked_add(raw) {
            Some(sum) => Self::from_raw(sum).floor(),
            None => Self::MAX,
        }
    }
}
