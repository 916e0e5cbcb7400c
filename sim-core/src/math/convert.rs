//! Conversions between the scalar and text, floats and ticks.

use std::fmt;
use std::str::FromStr;

use fixed::types::I32F32;

use super::Fixed;

/// The [`Fixed`](crate::math::Fixed) nearest to a decimal literal, worked out from its digits at
/// compile time. A literal out of range does not compile.
///
/// ```
/// use samestep_core::math::{Fixed, fx};
///
/// const DRAG: Fixed = fx!(-0.5);
/// assert_eq!(DRAG.raw(), -2_147_483_648);
/// ```
///
/// ```compile_fail,E0080
/// let too_big = samestep_core::fx!(3000000000.0);
/// ```
#[macro_export]
macro_rules! fx {
    ($number:literal) => {
        const { $crate::math::Fixed::from_literal(stringify!($number)) }
    };
}

/// Why text is not a [`Fixed`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseFixedError {
    /// The text is not a decimal number.
    #[error("expected a decimal number such as 12, -0.5 or 1.5e3")]
    Malformed,
    /// The number is too large or too low.
    #[error("the number is outside the range -2147483648 to 2147483647.9999999998")]
    OutOfRange,
}

/// Reads a decimal such as `-12.5` or `1.5e3` exactly, whatever the locale, and ignores ASCII
/// space around it. A number halfway between two values goes to the even one.
impl FromStr for Fixed {
    type Err = ParseFixedError;

    fn from_str(text: &str) -> Result<Self, ParseFixedError> {
        match I32F32::overflowing_from_str(text.trim_ascii()) {
            // `I32F32` also takes `@` for the exponent, which nothing else does.
            Ok(_) if text.contains('@') => Err(ParseFixedError::Malformed),
            Ok((value, false)) => Ok(Self(value)),
            Ok((_, true)) => Err(ParseFixedError::OutOfRange),
            Err(_) => Err(ParseFixedError::Malformed),
        }
    }
}

/// Prints the shortest decimal that parses back to the same value, unless given a precision.
impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.precision().is_some() {
            return fmt::Display::fmt(&self.0, formatter);
        }
        let text = samestep_config::exact_decimal(self.raw());
        formatter.pad_integral(self.raw() >= 0, "", text.trim_start_matches('-'))
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[allow(clippy::disallowed_types, clippy::float_arithmetic, reason = "the named conversions")]
impl Fixed {
    /// The nearest value, ties away from zero. NaN gives zero; what is out of range saturates.
    ///
    /// For building commands and content. Inside a system, a float makes peers diverge.
    #[inline]
    pub fn from_f64(value: f64) -> Self {
        Self::from_raw((value * 4_294_967_296.0).round() as i64)
    }

    /// As [`from_f64`](Self::from_f64).
    #[inline]
    pub fn from_f32(value: f32) -> Self {
        Self::from_f64(value.into())
    }

    /// The nearest `f64`, for presentation.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.raw() as f64 / 4_294_967_296.0
    }

    /// The nearest `f32`, for presentation.
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.raw() as f32 / 4_294_967_296.0
    }

    /// What `fx!` expands to.
    #[doc(hidden)]
    pub const fn from_literal(digits: &str) -> Self {
        Self(I32F32::lit(digits))
    }
}

/// The fewest ticks that last at least `seconds`. Zero or less gives 0, and the count saturates.
///
/// A decimal's rounding error adds no tick, even if its nearest `Fixed` lies just above it.
///
/// ```
/// use samestep_core::math::{fx, ticks_for};
///
/// assert_eq!(ticks_for(fx!(0.1), 20), 2);
/// assert_eq!(ticks_for(fx!(0.11), 20), 3);
/// ```
pub const fn ticks_for(seconds: Fixed, tick_rate: u32) -> u32 {
    if seconds.raw() <= 0 {
        return 0;
    }
    // The lowest number that rounds to `seconds` is half a step below it.
    let half_steps = 2 * seconds.raw() as u128 - 1;
    let ticks = (half_steps * tick_rate as u128).div_ceil(1 << 33);
    if ticks > u32::MAX as u128 { u32::MAX } else { ticks as u32 }
}
