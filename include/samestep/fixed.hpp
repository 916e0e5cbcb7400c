// The scalar and its operators. Its functions are in functions.hpp, and `0.1_fx` in literal.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "../samestep.h"
#include "detail/wide.hpp"
#include "result.hpp"

namespace ss {

namespace detail {
// Selects the deleted overloads that keep a float from passing for an integer.
template <class... Numbers>
using IfAnyFloat = std::enable_if_t<(std::is_floating_point_v<Numbers> || ...), int>;
}  // namespace detail

/// A fixed-point number with 32 integer and 32 fractional bits. Its range is about 2.1 billion
/// either side of zero, in steps of 2^-32.
///
/// Operators saturate, and multiplication and division round to nearest, ties away from zero.
/// Dividing by zero gives zero. Integers convert implicitly; floats never do.
class alignas(8) Fixed {
public:
    /// Zero.
    constexpr Fixed() = default;

    /// A whole number, saturated if it is out of range.
    template <class Integer,
              std::enable_if_t<std::is_integral_v<Integer> && !std::is_same_v<Integer, bool> &&
                                   sizeof(Integer) <= 8,
                               int> = 0>
    constexpr Fixed(Integer value) : raw_(raw_of_integer(value)) {}

    /// Floats differ between machines: write `0.5_fx`, or name the conversion with `from_f64`.
    template <class Float, std::enable_if_t<std::is_floating_point_v<Float>, int> = 0>
    Fixed(Float write_a_literal_as_0_5_fx_or_call_from_f64) = delete;

    /// The number `raw` / 2^32.
    static constexpr Fixed from_raw(std::int64_t raw) {
        Fixed value;
        value.raw_ = raw;
        return value;
    }

    /// The number nearest to `numerator / denominator`; zero if the denominator is zero.
    static constexpr Fixed from_ratio(std::int64_t numerator, std::int64_t denominator) {
        return from_raw(detail::round_ratio(numerator, denominator));
    }

    template <class Float, detail::IfAnyFloat<Float> = 0>
    static Fixed from_raw(Float raw) = delete;
    template <class Numerator, class Denominator, detail::IfAnyFloat<Numerator, Denominator> = 0>
    static Fixed from_ratio(Numerator numerator, Denominator denominator) = delete;

    /// The nearest value, for building commands and content. NaN gives zero; infinities saturate.
    static Fixed from_f64(double value) { return from_raw(ss_fixed_from_f64(value)); }
    static Fixed from_f32(float value) { return from_f64(static_cast<double>(value)); }

    /// Reads a decimal such as "-12.5" or "1.5e3" exactly, whatever the locale. It fails if the
    /// text is malformed or out of range.
    [[nodiscard]] static Result<Fixed> parse(std::string_view text) {
        std::int64_t raw = 0;
        const ss_status status = ss_fixed_parse(text.data(), text.size(), &raw);
        if (status != SS_OK) return detail::last_error(status);
        return from_raw(raw);
    }

    /// The smallest step, 2^-32.
    static constexpr Fixed epsilon() { return from_raw(1); }
    /// The ends of the range, at which results saturate.
    static constexpr Fixed min_value() { return from_raw(INT64_MIN); }
    static constexpr Fixed max_value() { return from_raw(INT64_MAX); }
    /// The nearest values to pi / 2, pi and 2 pi.
    static constexpr Fixed half_pi() { return from_raw(6'746'518'852); }
    static constexpr Fixed pi() { return from_raw(13'493'037'705); }
    static constexpr Fixed two_pi() { return from_raw(26'986'075'409); }

    /// This number times 2^32.
    constexpr std::int64_t raw() const { return raw_; }

    /// Rounds down to an integer.
    constexpr std::int32_t floor_to_int() const { return static_cast<std::int32_t>(raw_ >> 32); }
    /// Rounds up to an integer, saturating.
    constexpr std::int32_t ceil_to_int() const {
        return (*this + from_raw(SS_FIXED_ONE - 1)).floor_to_int();
    }
    /// Rounds to the nearest integer. Halves go up: 2.5 gives 3, and -2.5 gives -2.
    constexpr std::int32_t round_to_int() const {
        return (*this + from_raw(SS_FIXED_ONE / 2)).floor_to_int();
    }
    /// Rounds towards zero.
    constexpr std::int32_t trunc_to_int() const {
        return raw_ < 0 ? ceil_to_int() : floor_to_int();
    }

    /// The nearest float, for presentation.
    constexpr double to_f64() const { return static_cast<double>(raw_) / 4294967296.0; }
    constexpr float to_f32() const { return static_cast<float>(raw_) / 4294967296.0f; }

    /// The shortest decimal that parses back to the same value.
    std::string to_string() const {
        char text[SS_FIXED_TEXT_SIZE];
        return std::string(text, ss_fixed_format(raw_, text, sizeof text));
    }

    friend constexpr Fixed operator+(Fixed a, Fixed b) {
        const auto sum =
            detail::as_signed(detail::as_unsigned(a.raw_) + detail::as_unsigned(b.raw_));
        const bool overflows = ((a.raw_ ^ sum) & (b.raw_ ^ sum)) < 0;
        return from_raw(SAMESTEP_UNLIKELY_(overflows) ? detail::saturated(a.raw_ < 0) : sum);
    }
    friend constexpr Fixed operator-(Fixed a, Fixed b) {
        const auto rest =
            detail::as_signed(detail::as_unsigned(a.raw_) - detail::as_unsigned(b.raw_));
        const bool overflows = ((a.raw_ ^ b.raw_) & (a.raw_ ^ rest)) < 0;
        return from_raw(SAMESTEP_UNLIKELY_(overflows) ? detail::saturated(a.raw_ < 0) : rest);
    }
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
        return from_raw(detail::round_product(detail::multiply_signed(a.raw_, b.raw_)));
    }
    friend constexpr Fixed operator/(Fixed a, Fixed b) { return from_ratio(a.raw_, b.raw_); }
    /// The remainder has the sign of the dividend, as with integers.
    friend constexpr Fixed operator%(Fixed a, Fixed b) {
        return from_raw(b.raw_ == 0 || b.raw_ == -1 ? 0 : a.raw_ % b.raw_);
    }

    constexpr Fixed operator+() const { return *this; }
    constexpr Fixed operator-() const { return Fixed() - *this; }
    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
    constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }
    constexpr Fixed& operator%=(Fixed other) { return *this = *this % other; }

    friend constexpr bool operator==(Fixed a, Fixed b) { return a.raw_ == b.raw_; }
    friend constexpr bool operator!=(Fixed a, Fixed b) { return a.raw_ != b.raw_; }
    friend constexpr bool operator<(Fixed a, Fixed b) { return a.raw_ < b.raw_; }
    friend constexpr bool operator<=(Fixed a, Fixed b) { return a.raw_ <= b.raw_; }
    friend constexpr bool operator>(Fixed a, Fixed b) { return a.raw_ > b.raw_; }
    friend constexpr bool operator>=(Fixed a, Fixed b) { return a.raw_ >= b.raw_; }

private:
    template <class Integer>
    static constexpr std::int64_t raw_of_integer(Integer value) {
        using Widest = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
        const Widest whole{value};
        if (whole > INT32_MAX) return INT64_MAX;
        if (static_cast<std::int64_t>(whole) < INT32_MIN) return INT64_MIN;
        return static_cast<std::int64_t>(whole) * SS_FIXED_ONE;
    }

    std::int64_t raw_ = 0;
};

namespace detail {

// An exact sum of up to four products. It saturates, but only so far out of range that a fourth
// term cannot bring it back.
class Products {
public:
    constexpr Products(Fixed a, Fixed b) : sum_(multiply_signed(a.raw(), b.raw())) {}

    constexpr Products plus(Fixed a, Fixed b) const {
        const Wide term = Products(a, b).sum_, sum = wrapping_add(sum_, term);
        return followed_by(sum, (sum_.high ^ sum.high) & (term.high ^ sum.high));
    }

    constexpr Products minus(Fixed a, Fixed b) const {
        const Wide term = Products(a, b).sum_, rest = wrapping_subtract(sum_, term);
        return followed_by(rest, (sum_.high ^ term.high) & (sum_.high ^ rest.high));
    }

    constexpr Fixed rounded() const { return Fixed::from_raw(round_product(sum_)); }

private:
    constexpr explicit Products(Wide sum) : sum_(sum) {}

    constexpr Products followed_by(Wide next, std::uint64_t overflow_in_top_bit) const {
        if (SAMESTEP_UNLIKELY_(as_signed(overflow_in_top_bit) < 0)) {
            next.high = as_unsigned(saturated(is_negative(sum_)));
        }
        return Products(next);
    }

    Wide sum_;
};

}  // namespace detail
}  // namespace ss
