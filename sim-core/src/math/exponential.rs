//! `exp`, `ln` and `pow`.
//!
//! A result near the top of the range has 63 significant bits, so these work with about 70.

use fixed::consts::{E, LN_2};

use super::Fixed;
use super::cubic::LOGARITHM;
use super::wide::{high, high_192, high_256, round_off, signed_high, with_sign};

/// e to this power rounds to zero.
const LOWEST_POWER: i64 = -23;
/// e to this power saturates.
const HIGHEST_POWER: i64 = 22;
/// In 8.120.
const LN_2_WIDE: i128 = (LN_2.to_bits() >> 8) as i128;

/// e^(1/`divisor`) in 2.126, from its series.
const fn root_of_e(divisor: i128) -> u128 {
    let (mut sum, mut term, mut index) = (0_u128, 1_i128 << 126, 1);
    while term != 0 {
        sum = sum.wrapping_add_signed(term);
        term /= divisor * index;
        index += 1;
    }
    sum
}

/// e^k in 32.96, from `LOWEST_POWER` up.
static WHOLE_POWERS: [u128; (HIGHEST_POWER - LOWEST_POWER) as usize] = {
    let mut powers = [1 << 96; _];
    let (mut below, mut above) = (-LOWEST_POWER as usize, -LOWEST_POWER as usize + 1);
    while above < powers.len() {
        powers[above] = high_256(powers[above - 1], E.to_bits()) << 2;
        above += 1;
    }
    while below > 0 {
        powers[below - 1] = high_256(powers[below], root_of_e(-1)) << 2;
        below -= 1;
    }
    powers
};

/// e^(j/256) in 2.126.
static FRACTIONAL_POWERS: [u128; 256] = {
    let (mut powers, step, mut index) = ([1 << 126; 256], root_of_e(256), 1);
    while index < powers.len() {
        powers[index] = high_256(powers[index - 1], step) << 2;
        index += 1;
    }
    powers
};

/// The raw magnitude of e^(`whole` + `top` / 2⁸ + `rest` / 2⁷²), before saturation.
#[inline]
fn exponential(whole: i64, top: u8, rest: u64) -> u128 {
    let Some(&whole_power) = WHOLE_POWERS.get(whole.wrapping_sub(LOWEST_POWER) as usize) else {
        return if whole < 0 { 0 } else { u128::MAX };
    };
    // e^rest − 1 = rest + rest² × (1/2! + rest/3! + … + rest⁵/7!), in units of 2⁻⁷¹.
    let term = |series, factorial| u64::MAX / factorial + high(series, rest >> 8);
    let series = [720, 120, 24, 6, 2].into_iter().fold(u64::MAX / 5040, term);
    let growth = (rest >> 1) + (high(high(rest, rest), series) >> 9);
    let power = high_256(whole_power, FRACTIONAL_POWERS[usize::from(top)]);
    (power + (high_192(power, growth) >> 7) + (1 << 61)) >> 62
}

/// For each x = 1 + j/128, a factor near 1/x in 16.16, and minus its logarithm in 8.120.
static RECIPROCALS: [(u32, i128); 129] = {
    // The last entry must cancel a power of two exactly, for bases just below 1.
    let (mut entries, mut index) = ([(1 << 15, LN_2_WIDE); 129], 0);
    while index < 128 {
        let factor = (1 << 23) / (128 + index as i128);
        // ln((1 + u) / (1 − u)) = 2(u + u³/3 + …), with u = above / below.
        let (above, below) = ((1 << 16) - factor, (1 << 16) + factor);
        let (mut sum, mut power, mut odd) = (0, (2 << 120) / below * above, 1);
        while power != 0 {
            sum += power / odd;
            power = power / below * above / below * above;
            odd += 2;
        }
        entries[index] = (factor as u32, sum);
        index += 1;
    }
    entries
};

/// Splits a positive raw value into a mantissa in 1.63 and a power of two.
#[inline]
fn split(magnitude: u64) -> (u64, i64) {
    let zeros = magnitude.leading_zeros();
    (magnitude << zeros, 31 - i64::from(zeros))
}

/// The logarithm of a positive raw value in 8.120, to about 70 significant bits even near 1.
#[inline]
fn precise_logarithm(magnitude: u64) -> i128 {
    let (mantissa, exponent) = split(magnitude);
    let (factor, logarithm) = RECIPROCALS[((mantissa << 1 >> 56) as usize).div_ceil(2)];
    // mantissa × factor = 1 + z, with z within about 2⁻⁸, in units of 2⁻⁷⁰; the 1 wraps away.
    let z = ((u128::from(mantissa) * u128::from(factor)) >> 9) as i64;
    // ln(1 + z) = z − z² × (1/2 − z/3 + … − z⁷/9).
    let fraction = |divisor: u64| (u64::MAX / divisor) as i64;
    let term = |series, divisor| fraction(divisor).wrapping_sub(signed_high(series, z >> 6));
    let series = [8, 7, 6, 5, 4, 3, 2].into_iter().fold(fraction(9), term) as u64;
    let bend = high_192(i128::from(z).pow(2) as u128, series) as i128;
    i128::from(exponent) * LN_2_WIDE + logarithm + (i128::from(z) << 50) - (bend >> 20)
}

impl Fixed {
    /// e to this power, within 0.55 ULP. It saturates above 21.487.
    #[inline]
    pub fn exp(self) -> Self {
        let raw = self.raw();
        with_sign(exponential(raw >> 32, (raw >> 24) as u8, (raw as u64) << 40), false)
    }

    /// The natural logarithm, within 0.55 ULP. Zero or less gives zero.
    #[inline]
    pub fn ln(self) -> Self {
        if self.raw() <= 0 {
            return Self::ZERO;
        }
        let (mantissa, exponent) = split(self.raw() as u64);
        let fraction = LOGARITHM.at(mantissa & u64::MAX >> 1) >> 4;
        round_off(exponent * (LN_2_WIDE >> 62) as i64 + fraction, 26, false)
    }

    /// This to the power `exponent`, within 1 ULP, and exact if the result is representable.
    ///
    /// Anything to the power 0 is 1. Otherwise a base of zero gives zero, and so does a negative
    /// base unless the exponent is whole.
    pub fn pow(self, exponent: Self) -> Self {
        if exponent == Self::ZERO {
            return Self::ONE;
        }
        if self == Self::ZERO || (self < Self::ZERO && exponent.fract() != Self::ZERO) {
            return Self::ZERO;
        }
        let logarithm = precise_logarithm(self.raw().unsigned_abs());
        // In 40.88.
        let product = high_192(logarithm.unsigned_abs(), exponent.raw().unsigned_abs()) as i128;
        let power = if (logarithm < 0) != (exponent.raw() < 0) { -product } else { product };
        let magnitude =
            exponential((power >> 88) as i64, (power >> 80) as u8, (power >> 16) as u64);
        with_sign(magnitude, self.raw() < 0 && exponent.floor_to_int() & 1 == 1)
    }
}
