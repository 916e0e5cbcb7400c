//! 128-bit intermediates, and the one rounding that brings them back.

use super::Fixed;

/// An exact sum of up to four products, in 64.64.
///
/// The sum saturates, but only so far out of range that a fourth term cannot bring it back.
#[derive(Clone, Copy)]
pub(super) struct Products(i128);

impl Products {
    #[inline]
    pub(super) const fn of(a: Fixed, b: Fixed) -> Self {
        Self(a.raw() as i128 * b.raw() as i128)
    }

    #[inline]
    pub(super) const fn plus(self, a: Fixed, b: Fixed) -> Self {
        self.followed_by(self.0.overflowing_add(Self::of(a, b).0))
    }

    #[inline]
    pub(super) const fn minus(self, a: Fixed, b: Fixed) -> Self {
        self.followed_by(self.0.overflowing_sub(Self::of(a, b).0))
    }

    /// A branch that is never taken costs less than `saturating_add`'s selections.
    #[inline]
    const fn followed_by(self, (sum, overflowed): (i128, bool)) -> Self {
        if overflowed { Self((saturated(self.0 < 0).raw() as i128) << 64) } else { Self(sum) }
    }

    #[inline]
    pub(super) const fn raw(self) -> i128 {
        self.0
    }

    /// Rounds to nearest, ties away from zero, and saturates.
    #[inline]
    pub(super) const fn round(self) -> Fixed {
        let half = (1_u64 << 31) - (self.0 < 0) as u64;
        let sum = self.0.wrapping_add(half as i128);
        let high = (sum >> 64) as i64;
        if high as i32 as i64 != high {
            return saturated(self.0 < 0);
        }
        Fixed::from_raw((sum >> 32) as i64)
    }
}

/// As `Products::of(a, b).round()`, but the sign is known before the multiplication ends.
#[inline]
pub(super) const fn multiply(a: Fixed, b: Fixed) -> Fixed {
    let product = Products::of(a, b).0;
    let half = ((a.raw() ^ b.raw()) >= 0) as u64 + 0x7fff_ffff;
    let (low, carry) = (product as u64).overflowing_add(half);
    let high = ((product >> 64) as i64).wrapping_add(carry as i64);
    match high.checked_mul(1 << 32) {
        Some(whole) => Fixed::from_raw(whole | (low >> 32) as i64),
        None => saturated(high < 0),
    }
}

#[cold]
#[inline]
pub(super) const fn saturated(negative: bool) -> Fixed {
    if negative { Fixed::MIN } else { Fixed::MAX }
}

/// The number with this raw magnitude and sign, saturated.
#[inline]
pub(super) const fn with_sign(magnitude: u128, negative: bool) -> Fixed {
    if magnitude > i64::MAX as u128 {
        return saturated(negative);
    }
    Fixed::from_raw(negate_if(magnitude as i64, negative))
}

/// Signs are unpredictable, so this avoids a branch.
#[inline]
pub(super) const fn negate_if(value: i64, negative: bool) -> i64 {
    let mask = -(negative as i64);
    (value ^ mask).wrapping_sub(mask)
}

/// The upper half of the product.
#[inline]
pub(super) const fn high(a: u64, b: u64) -> u64 {
    ((a as u128 * b as u128) >> 64) as u64
}

/// The upper half of the signed product.
#[inline]
pub(super) const fn signed_high(a: i64, b: i64) -> i64 {
    ((a as i128 * b as i128) >> 64) as i64
}

/// The upper 128 bits of a 192-bit product.
#[inline]
pub(super) const fn high_192(a: u128, b: u64) -> u128 {
    (a >> 64) * b as u128 + high(a as u64, b) as u128
}

/// The upper half of a 256-bit product, less than 3 too low.
#[inline]
pub(super) const fn high_256(a: u128, b: u128) -> u128 {
    high_192(a, (b >> 64) as u64) + high((a >> 64) as u64, b as u64) as u128
}

/// Drops `extra_bits` from a magnitude that is well in range, rounding to nearest.
#[inline]
pub(super) const fn round_off(magnitude: i64, extra_bits: u32, negative: bool) -> Fixed {
    Fixed::from_raw(negate_if(((magnitude >> (extra_bits - 1)) + 1) >> 1, negative))
}
