//! The scalar functions.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use samestep_core::math::{Fixed, Squared, ticks_for};

use crate::arguments::{output, slice};
use crate::status::ss_status::SS_INVALID_ARGUMENT;
use crate::status::{Error, guard, ss_status};

/// 1 as a scalar. Scalars are `int64_t` holding the value times 2^32. Overflow saturates, and an
/// undefined result is 0.
pub const SS_FIXED_ONE: i64 = 4_294_967_296;
/// Room for any scalar as text, with its terminating zero.
pub const SS_FIXED_TEXT_SIZE: usize = 24;

const fn fixed(raw: i64) -> Fixed {
    Fixed::from_raw(raw)
}

/// `a + b`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_add(a: i64, b: i64) -> i64 {
    (fixed(a) + fixed(b)).raw()
}

/// `a - b`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_sub(a: i64, b: i64) -> i64 {
    (fixed(a) - fixed(b)).raw()
}

/// `a * b`, rounded to nearest, ties away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_mul(a: i64, b: i64) -> i64 {
    (fixed(a) * fixed(b)).raw()
}

/// `a / b`, rounded to nearest, ties away from zero; 0 if `b` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_div(a: i64, b: i64) -> i64 {
    (fixed(a) / fixed(b)).raw()
}

/// The remainder of `a / b`, with the sign of `a`; 0 if `b` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_rem(a: i64, b: i64) -> i64 {
    (fixed(a) % fixed(b)).raw()
}

/// The magnitude.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_abs(x: i64) -> i64 {
    fixed(x).abs().raw()
}

/// -1, 0 or 1.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_sign(x: i64) -> i64 {
    fixed(x).sign().raw()
}

/// The lower of the two.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_min(a: i64, b: i64) -> i64 {
    fixed(a).min(fixed(b)).raw()
}

/// The higher of the two.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_max(a: i64, b: i64) -> i64 {
    fixed(a).max(fixed(b)).raw()
}

/// The nearest value from `low` to `high`; `high` if they are the wrong way round.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_clamp(x: i64, low: i64, high: i64) -> i64 {
    fixed(x).clamp(fixed(low), fixed(high)).raw()
}

/// Rounds down.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_floor(x: i64) -> i64 {
    fixed(x).floor().raw()
}

/// Rounds up.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_ceil(x: i64) -> i64 {
    fixed(x).ceil().raw()
}

/// The nearest whole number; halves go up.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_round(x: i64) -> i64 {
    fixed(x).round().raw()
}

/// Rounds towards zero.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_trunc(x: i64) -> i64 {
    fixed(x).trunc().raw()
}

/// `x - floor(x)`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_fract(x: i64) -> i64 {
    fixed(x).fract().raw()
}

/// `from` at `t` = 0 and `to` at `t` = 1.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_lerp(from: i64, to: i64, t: i64) -> i64 {
    fixed(from).lerp(fixed(to), fixed(t)).raw()
}

/// Moves by at most `max_step`, stopping exactly at `target`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_move_towards(from: i64, target: i64, max_step: i64) -> i64 {
    fixed(from).move_towards(fixed(target), fixed(max_step)).raw()
}

/// The square root, correctly rounded; 0 for a negative number.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_sqrt(x: i64) -> i64 {
    fixed(x).sqrt().raw()
}

/// The square root of an unsigned 64.64 number, such as a sum of exact squares: correctly rounded,
/// and saturated.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_sqrt_wide(whole: u64, fraction: u64) -> i64 {
    Squared::from_raw(u128::from(whole) << 64 | u128::from(fraction)).sqrt().raw()
}

/// The length of (`x`, `y`), correctly rounded.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_hypot(x: i64, y: i64) -> i64 {
    fixed(x).hypot(fixed(y)).raw()
}

/// The sine of an angle in radians.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_sin(angle: i64) -> i64 {
    fixed(angle).sin().raw()
}

/// The cosine of an angle in radians.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_cos(angle: i64) -> i64 {
    fixed(angle).cos().raw()
}

/// The tangent of an angle in radians.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_tan(angle: i64) -> i64 {
    fixed(angle).tan().raw()
}

/// The arcsine; `x` is clamped to -1..1.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_asin(x: i64) -> i64 {
    fixed(x).asin().raw()
}

/// The arccosine; `x` is clamped to -1..1.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_acos(x: i64) -> i64 {
    fixed(x).acos().raw()
}

/// The arctangent.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_atan(x: i64) -> i64 {
    fixed(x).atan().raw()
}

/// The angle of the point (`x`, `y`). The negative X axis gives +pi, and the origin gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_atan2(y: i64, x: i64) -> i64 {
    fixed(y).atan2(fixed(x)).raw()
}

/// e to the power `x`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_exp(x: i64) -> i64 {
    fixed(x).exp().raw()
}

/// The natural logarithm; 0 for zero or less.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_ln(x: i64) -> i64 {
    fixed(x).ln().raw()
}

/// `base` to the power `exponent`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_pow(base: i64, exponent: i64) -> i64 {
    fixed(base).pow(fixed(exponent)).raw()
}

/// Converts degrees to radians.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_to_radians(degrees: i64) -> i64 {
    fixed(degrees).to_radians().raw()
}

/// Converts radians to degrees.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_to_degrees(radians: i64) -> i64 {
    fixed(radians).to_degrees().raw()
}

/// The same direction as an angle above -pi and up to pi.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_wrap_angle(angle: i64) -> i64 {
    fixed(angle).wrap_angle().raw()
}

/// The shortest turn between two angles, above -pi and up to pi.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_angle_to(from: i64, target: i64) -> i64 {
    fixed(from).angle_to(fixed(target)).raw()
}

/// Turns the short way by at most `max_step`, stopping exactly at `target`, and wraps.
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_turn_towards(from: i64, target: i64, max_step: i64) -> i64 {
    fixed(from).turn_towards(fixed(target), fixed(max_step)).raw()
}

/// The nearest scalar, for building commands and content. NaN gives 0.
#[allow(clippy::disallowed_types, reason = "a named conversion")]
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_from_f64(value: f64) -> i64 {
    Fixed::from_f64(value).raw()
}

/// The nearest `double`, for presentation.
#[allow(clippy::disallowed_types, reason = "a named conversion")]
#[unsafe(no_mangle)]
pub extern "C" fn ss_fixed_to_f64(x: i64) -> f64 {
    fixed(x).to_f64()
}

/// The fewest ticks that last at least `seconds`. A decimal's rounding error adds no tick: 0.1 s at
/// 20 Hz is 2 ticks.
#[unsafe(no_mangle)]
pub extern "C" fn ss_ticks_for(seconds: i64, tick_rate: u32) -> u32 {
    ticks_for(fixed(seconds), tick_rate)
}

/// Reads `size` bytes of a decimal such as `-12.5` or `1.5e3` exactly, whatever the locale. One that
/// is malformed or out of range gives `SS_INVALID_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_fixed_parse(
    text: *const c_char,
    size: usize,
    value: Option<&mut MaybeUninit<i64>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let text = String::from_utf8_lossy(unsafe { slice(text.cast(), size, "text") }?);
        let refuse = |cause| {
            Error::new(SS_INVALID_ARGUMENT, format!("{:?}: {cause}", format!("{text:.40}")))
        };
        output(value, "value", || text.parse().map(Fixed::raw).map_err(refuse))
    })
}

/// Writes the shortest decimal that parses back to `x`, with a terminating zero, and returns its
/// length. If `capacity` is not more than that, it writes an empty text.
///
/// # Safety
/// `buffer` is null or has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_fixed_format(x: i64, buffer: *mut c_char, capacity: usize) -> usize {
    let text = fixed(x).to_string();
    if !buffer.is_null() && capacity > 0 {
        let length = if text.len() < capacity { text.len() } else { 0 };
        // SAFETY: `length` is below the capacity for which the caller vouches.
        unsafe {
            ptr::copy_nonoverlapping(text.as_ptr(), buffer.cast(), length);
            buffer.add(length).write(0);
        }
    }
    text.len()
}
