//! Square roots: a table seed, two Newton steps and an exact correction.

use super::Fixed;
use super::wide::{high, signed_high, with_sign};

/// 1/√x in 2.30, at x = 128/512, 129/512, …, 1.
static SEEDS: [u32; 385] = {
    let mut seeds = [0; 385];
    let mut index = 0;
    while index < seeds.len() {
        seeds[index] = ((1_u128 << 69) / (index as u128 + 128)).isqrt() as u32;
        index += 1;
    }
    seeds
};

/// √x in 1.63 and 1/√x in 2.62, each to 59 bits, for x from ¼ to 1 given in 0.64.
#[inline]
pub(super) fn root_and_reciprocal(x: u64) -> (u64, u64) {
    let index = ((x >> 55) as usize).wrapping_sub(128).min(383);
    let (left, right) = (u64::from(SEEDS[index]), u64::from(SEEDS[index + 1]));
    let mut reciprocal = (left << 32) - (left - right) * u64::from((x >> 23) as u32);
    let mut root = high(x, reciprocal);
    for _ in 0..2 {
        // (1 − root × reciprocal) / 2 in 0.64; the 1 wraps away.
        let error = (high(root, reciprocal) << 4).wrapping_neg() as i64 >> 1;
        root = root.wrapping_add_signed(signed_high(root as i64, error));
        let correction = signed_high((reciprocal >> 1) as i64, error) << 1;
        reciprocal = reciprocal.wrapping_add_signed(correction);
    }
    (root << 1, reciprocal)
}

/// The integer nearest to √n, given n's low bits and an estimate that is exact or one too low.
#[inline]
fn corrected(estimate: u64, low_bits: u64) -> u64 {
    let remainder = low_bits.wrapping_sub(estimate.wrapping_mul(estimate)) as i64;
    estimate + u64::from(remainder > estimate as i64)
}

/// The number whose raw value is nearest to √n, saturated.
#[inline]
pub(super) fn nearest_root(n: u128) -> Fixed {
    // Beyond 2¹¹², the estimate has too few bits.
    if n.wrapping_sub(1) >> 112 != 0 {
        return nearest_root_slowly(n);
    }
    let shift = n.leading_zeros() & !1;
    let (root, _) = root_and_reciprocal(((n << shift) >> 64) as u64);
    Fixed::from_raw(corrected(root >> (shift / 2 - 1), n as u64) as i64)
}

#[cold]
fn nearest_root_slowly(n: u128) -> Fixed {
    let root = n.isqrt();
    with_sign(root + u128::from(n - root * root > root), false)
}

impl Fixed {
    /// The square root, correctly rounded. A negative number gives zero.
    #[inline]
    pub fn sqrt(self) -> Self {
        if self.raw() <= 0 {
            return Self::ZERO;
        }
        let raw = self.raw() as u64;
        let shift = raw.leading_zeros() & !1;
        let (root, _) = root_and_reciprocal(raw << shift);
        Self::from_raw(corrected(root >> (15 + shift / 2), raw << 32) as i64)
    }

    /// √(self² + other²), correctly rounded, with no overflow on the way.
    #[inline]
    pub fn hypot(self, other: Self) -> Self {
        let square = |value: Self| i128::from(value.raw()).pow(2) as u128;
        nearest_root(square(self) + square(other))
    }
}
