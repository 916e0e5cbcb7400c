//! Degrees, and angles that wrap around.

use fixed::consts::{FRAC_1_PI, PI, TAU};

use super::Fixed;
use super::trigonometry::phase;
use super::wide::{high, high_192, negate_if, round_off, with_sign};

impl Fixed {
    /// These degrees in radians, within 0.55 ULP.
    pub const fn to_radians(self) -> Self {
        self.times(PI.to_bits() / 180, 62)
    }

    /// These radians in degrees, within 0.55 ULP.
    pub const fn to_degrees(self) -> Self {
        self.times((FRAC_1_PI.to_bits() >> 8) * 180, 56)
    }

    /// Multiplies by `factor` / 2^(64 + `extra_bits`).
    const fn times(self, factor: u128, extra_bits: u32) -> Self {
        let product = high_192(factor, self.raw().unsigned_abs());
        with_sign(((product >> (extra_bits - 1)) + 1) >> 1, self.raw() < 0)
    }

    /// The same direction as an angle above −π and up to π. One in that range is unchanged.
    #[inline]
    pub fn wrap_angle(self) -> Self {
        Self::ZERO.angle_to(self)
    }

    /// The shortest turn from this angle to `target`, above −π and up to π.
    pub fn angle_to(self, target: Self) -> Self {
        let (magnitude, negative) = (self.raw().abs_diff(target.raw()), target < self);
        let turn = if magnitude <= Self::PI.raw() as u64 {
            Self::from_raw(negate_if(magnitude as i64, negative))
        } else {
            let phase = phase(magnitude) as i64;
            let radians = high(phase.unsigned_abs(), (TAU.to_bits() >> 64) as u64);
            round_off(radians as i64, 29, negative != (phase < 0))
        };
        if turn == -Self::PI { Self::PI } else { turn }
    }

    /// Turns the short way by at most `max_step`, stopping exactly at `target`. The result is
    /// wrapped. A negative step counts as zero.
    pub fn turn_towards(self, target: Self, max_step: Self) -> Self {
        let (turn, step) = (self.angle_to(target), max_step.max(Self::ZERO));
        if turn.abs() <= step {
            return target.wrap_angle();
        }
        (self.wrap_angle() + turn.clamp(-step, step)).wrap_angle()
    }
}
