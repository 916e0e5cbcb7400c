//! Trigonometric functions and their inverses.
//!
//! Each works on magnitudes and restores the sign last, so that symmetries hold to the bit.

use fixed::consts::{FRAC_1_TAU, FRAC_2_PI, FRAC_PI_2};

use super::Fixed;
use super::cubic::{ARCTANGENT, COTANGENT_REST, QUARTER_SINE, TANGENT};
use super::root::root_and_reciprocal;
use super::wide::{high, high_192, negate_if, round_off, with_sign};

/// Phases are fractions of a turn in 0.64.
const QUARTER_TURN: u64 = 1 << 62;
/// In 3.61.
const RIGHT_ANGLE: i64 = (FRAC_PI_2.to_bits() >> 66) as i64;

/// The phase of an angle with this raw magnitude. Whole turns wrap away, however many.
#[inline]
pub(super) fn phase(magnitude: u64) -> u64 {
    high_192(FRAC_1_TAU.to_bits() >> 32, magnitude) as u64
}

#[inline]
fn sine(phase: u64, negative: bool) -> Fixed {
    // Read as signed, the second quarter of a half turn mirrors the first.
    let folded = ((phase << 1) as i64).unsigned_abs();
    round_off(QUARTER_SINE.at(folded), 30, negative != (phase >> 63 == 1))
}

/// The sine and cosine of a phase, or of its opposite.
#[inline]
pub(super) fn sine_and_cosine(phase: u64, negative: bool) -> (Fixed, Fixed) {
    (sine(phase, negative), sine(phase.wrapping_add(QUARTER_TURN), false))
}

/// cot x in 88.40, for x up to π/4 in 1.127.
#[inline]
fn cotangent(x: u128) -> u128 {
    let reciprocal = if x >> 113 == 0 {
        reciprocal_near_pole(x)
    } else {
        (1 << 104) / u128::from((x >> 63) as u64)
    };
    reciprocal.wrapping_add_signed(-i128::from(COTANGENT_REST.at((x >> 64) as u64) >> 22))
}

/// 1/x in 88.40, for x below 2⁻¹⁴ in 1.127, where more than 64 of its bits matter.
#[cold]
fn reciprocal_near_pole(x: u128) -> u128 {
    // Below the floor, the result saturates anyway.
    let divisor = x.max(1 << 95) >> 24;
    let (quotient, remainder) = ((1 << 127) / divisor, (1 << 127) % divisor);
    (quotient << 16) + (remainder << 16) / divisor
}

/// The angle in 3.61, from 0 to π, of a direction with these magnitudes, which are not both zero.
#[inline]
fn direction_angle(y: u64, x: u64, x_is_negative: bool) -> i64 {
    let ratio = (u128::from(y.min(x)) << 63) / u128::from(y.max(x));
    let from_nearest_axis = ARCTANGENT.at(ratio as u64) >> 1;
    let steep = y > x;
    let right_angles = if steep { 1 } else { 2 * i64::from(x_is_negative) };
    right_angles * RIGHT_ANGLE + negate_if(from_nearest_axis, steep != x_is_negative)
}

/// The magnitude of `leg`, at most 1, and the other leg of a hypotenuse of 1, both in 1.63.
#[inline]
fn legs(leg: Fixed) -> (u64, u64) {
    match leg.raw().unsigned_abs() {
        0 => (0, 1 << 63),
        0x1_0000_0000.. => (1 << 63, 0),
        magnitude => {
            let square = (magnitude * magnitude).wrapping_neg();
            let shift = square.leading_zeros() & !1;
            (magnitude << 31, root_and_reciprocal(square << shift).0 >> (shift / 2))
        }
    }
}

impl Fixed {
    /// The sine of an angle in radians, within 0.55 ULP.
    #[inline]
    pub fn sin(self) -> Self {
        sine(phase(self.raw().unsigned_abs()), self.raw() < 0)
    }

    /// The cosine of an angle in radians, within 0.55 ULP.
    #[inline]
    pub fn cos(self) -> Self {
        sine(phase(self.raw().unsigned_abs()).wrapping_add(QUARTER_TURN), false)
    }

    /// [`sin`](Self::sin) and [`cos`](Self::cos), in that order.
    #[inline]
    pub fn sin_cos(self) -> (Self, Self) {
        sine_and_cosine(phase(self.raw().unsigned_abs()), self.raw() < 0)
    }

    /// The sine and cosine of half this angle, which is not rounded first.
    pub(super) fn half_sin_cos(self) -> (Self, Self) {
        let half = high_192(FRAC_1_TAU.to_bits() >> 33, self.raw().unsigned_abs()) as u64;
        sine_and_cosine(half, self.raw() < 0)
    }

    /// The tangent of an angle in radians, within 1 ULP. It saturates beside a pole.
    pub fn tan(self) -> Self {
        let magnitude = self.raw().unsigned_abs();
        let right_angles = (high(magnitude, (FRAC_2_PI.to_bits() >> 64) as u64) + (1 << 31)) >> 32;
        // The rest is below 1 and in 1.127, so the whole parts may wrap away.
        let multiple = FRAC_PI_2.to_bits().wrapping_mul(right_angles.into());
        let rest = (u128::from(magnitude) << 95).wrapping_sub(multiple) as i128;
        let negative = (self.raw() < 0) != (rest < 0);
        if right_angles & 1 == 0 {
            round_off(TANGENT.at((rest.unsigned_abs() >> 64) as u64), 30, negative)
        } else {
            with_sign((cotangent(rest.unsigned_abs()) + (1 << 7)) >> 8, !negative)
        }
    }

    /// The arcsine, from −π/2 to π/2, within 0.55 ULP. The input is clamped to ±1.
    pub fn asin(self) -> Self {
        let (sine, cosine) = legs(self);
        round_off(direction_angle(sine, cosine, false), 29, self.raw() < 0)
    }

    /// The arccosine, from 0 to π, within 0.55 ULP. The input is clamped to ±1.
    pub fn acos(self) -> Self {
        let (cosine, sine) = legs(self);
        round_off(direction_angle(sine, cosine, self.raw() < 0), 29, false)
    }

    /// The arctangent, from −π/2 to π/2, within 0.55 ULP.
    #[inline]
    pub fn atan(self) -> Self {
        self.atan2(Self::ONE)
    }

    /// The angle of the point (`x`, `self`), from −π to π, within 0.55 ULP. The negative X axis
    /// gives +π, and the origin gives 0.
    #[inline]
    pub fn atan2(self, x: Self) -> Self {
        let (y, x) = (self.raw(), x.raw());
        if y | x == 0 {
            return Self::ZERO;
        }
        round_off(direction_angle(y.unsigned_abs(), x.unsigned_abs(), x < 0), 29, y < 0)
    }
}
