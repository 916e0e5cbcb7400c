// Functions of the scalar. docs/maths.md gives each one's error bound and edge results.
#pragma once

#include <cstdint>

#include "fixed.hpp"

namespace ss {

// The parentheses keep Windows' macros of the same names away.
constexpr Fixed(min)(Fixed a, Fixed b) { return b < a ? b : a; }
constexpr Fixed(max)(Fixed a, Fixed b) { return a < b ? b : a; }

/// Returns `high` if `low` is greater than `high`.
constexpr Fixed clamp(Fixed x, Fixed low, Fixed high) { return (min)((max)(x, low), high); }
/// The magnitude, saturated.
constexpr Fixed abs(Fixed x) { return x < 0 ? -x : x; }
/// -1, 0 or 1.
constexpr Fixed sign(Fixed x) { return (x > 0 ? 1 : 0) - (x < 0 ? 1 : 0); }

/// Rounds down.
constexpr Fixed floor(Fixed x) { return x.floor_to_int(); }
/// The distance above `floor`, so never negative.
constexpr Fixed fract(Fixed x) { return Fixed::from_raw(x.raw() & (SS_FIXED_ONE - 1)); }
/// Rounds up, saturating.
constexpr Fixed ceil(Fixed x) { return fract(x) == 0 ? x : floor(x) + 1; }
/// Rounds to the nearest integer. Halves go up: 2.5 gives 3, and -2.5 gives -2.
constexpr Fixed round(Fixed x) { return fract(x).raw() < SS_FIXED_ONE / 2 ? floor(x) : ceil(x); }
/// Rounds towards zero.
constexpr Fixed trunc(Fixed x) { return x.trunc_to_int(); }

/// `from` at `t` = 0 and `to` at `t` = 1, rounded once. Other values of `t` extrapolate.
constexpr Fixed lerp(Fixed from, Fixed to, Fixed t) {
    return detail::Products(to, t).minus(from, t).plus(from, 1).rounded();
}

/// Moves by at most `max_step`, stopping exactly at `target`. A negative step counts as zero.
constexpr Fixed move_towards(Fixed from, Fixed target, Fixed max_step) {
    const Fixed step = (max)(max_step, 0);
    return clamp(target, from - step, from + step);
}

/// The square root, or zero for a negative number.
inline Fixed sqrt(Fixed x) { return Fixed::from_raw(ss_fixed_sqrt(x.raw())); }
/// The length of (`x`, `y`), correctly rounded.
inline Fixed hypot(Fixed x, Fixed y) { return Fixed::from_raw(ss_fixed_hypot(x.raw(), y.raw())); }

/// What `sin_cos` gives.
struct SinCos {
    Fixed sin;
    Fixed cos;
};

/// Angles are radians, of any size.
inline Fixed sin(Fixed angle) { return Fixed::from_raw(ss_fixed_sin(angle.raw())); }
inline Fixed cos(Fixed angle) { return Fixed::from_raw(ss_fixed_cos(angle.raw())); }
/// The sine and the cosine in one call.
inline SinCos sin_cos(Fixed angle) {
    const ss_vector2 direction = ss_vector2_from_angle(angle.raw());
    return {Fixed::from_raw(direction.y), Fixed::from_raw(direction.x)};
}
/// Saturates near a right angle.
inline Fixed tan(Fixed angle) { return Fixed::from_raw(ss_fixed_tan(angle.raw())); }
/// `x` is clamped to -1..1.
inline Fixed asin(Fixed x) { return Fixed::from_raw(ss_fixed_asin(x.raw())); }
/// `x` is clamped to -1..1.
inline Fixed acos(Fixed x) { return Fixed::from_raw(ss_fixed_acos(x.raw())); }
/// From -pi/2 to pi/2.
inline Fixed atan(Fixed x) { return Fixed::from_raw(ss_fixed_atan(x.raw())); }
/// The angle of (`x`, `y`). The negative X axis gives +pi, and the origin gives 0.
inline Fixed atan2(Fixed y, Fixed x) { return Fixed::from_raw(ss_fixed_atan2(y.raw(), x.raw())); }

/// e to the power `x`, saturated.
inline Fixed exp(Fixed x) { return Fixed::from_raw(ss_fixed_exp(x.raw())); }
/// The natural logarithm, or zero if `x` is zero or less.
inline Fixed ln(Fixed x) { return Fixed::from_raw(ss_fixed_ln(x.raw())); }
/// Anything to the power 0 is 1. Otherwise a base of zero gives zero, and so does a negative base
/// unless the exponent is whole.
inline Fixed pow(Fixed base, Fixed exponent) {
    return Fixed::from_raw(ss_fixed_pow(base.raw(), exponent.raw()));
}

/// Converts degrees to radians.
inline Fixed to_radians(Fixed degrees) {
    return Fixed::from_raw(ss_fixed_to_radians(degrees.raw()));
}
/// Converts radians to degrees.
inline Fixed to_degrees(Fixed radians) {
    return Fixed::from_raw(ss_fixed_to_degrees(radians.raw()));
}
/// The same direction as an angle above -pi and up to pi.
inline Fixed wrap_angle(Fixed angle) { return Fixed::from_raw(ss_fixed_wrap_angle(angle.raw())); }
/// The shortest turn between two angles, above -pi and up to pi.
inline Fixed angle_to(Fixed from, Fixed target) {
    return Fixed::from_raw(ss_fixed_angle_to(from.raw(), target.raw()));
}
/// Turns the short way by at most `max_step`, stopping exactly at `target`, and wraps.
inline Fixed turn_towards(Fixed from, Fixed target, Fixed max_step) {
    return Fixed::from_raw(ss_fixed_turn_towards(from.raw(), target.raw(), max_step.raw()));
}

/// The fewest ticks that last at least `seconds`. A decimal's rounding error adds no tick: 0.1 s at
/// 20 Hz is 2 ticks.
inline std::uint32_t ticks_for(Fixed seconds, std::uint32_t tick_rate) {
    return ss_ticks_for(seconds.raw(), tick_rate);
}

}  // namespace ss
