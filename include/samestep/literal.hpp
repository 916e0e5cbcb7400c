// `0.1_fx`: the nearest Fixed, worked out from the literal's digits at compile time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "fixed.hpp"

namespace ss {
namespace detail {

// The digits of a literal, and where the point lies among them once the exponent is applied.
template <std::size_t Capacity>
struct Decimal {
    std::uint64_t digits[Capacity] = {};
    int count = 0;
    int point = -1;
    bool is_decimal = true;

    constexpr explicit Decimal(const char (&text)[Capacity]) {
        int exponent = 0, exponent_sign = 0;
        for (const char symbol : text) {
            if (symbol >= '0' && symbol <= '9') {
                if (exponent_sign == 0) {
                    digits[count++] = static_cast<std::uint64_t>(symbol - '0');
                } else if (exponent < 1000) {
                    exponent = exponent * 10 + (symbol - '0');
                }
            } else if (symbol == '.') {
                point = count;
            } else if (symbol == 'e' || symbol == 'E' || symbol == '+' || symbol == '-') {
                exponent_sign = symbol == '-' ? -1 : 1;
            } else if (symbol != '\'') {
                is_decimal = false;
            }
        }
        point = (point < 0 ? count : point) + exponent_sign * exponent;
    }

    constexpr std::uint64_t digit(int place) const {
        return place >= 0 && place < count ? digits[place] : 0;
    }

    // The nearest raw value, ties to even as in parsing; above INT64_MAX if out of range.
    constexpr std::uint64_t raw() const {
        std::uint64_t whole = 0;
        for (int place = 0; place < point; ++place) {
            whole = whole * 10 + digit(place);
            if (whole > INT32_MAX) return UINT64_MAX;
        }
        std::uint64_t half_steps = 0;
        bool inexact = false;
        for (int place = count - 1; place >= point; --place) {
            half_steps += digit(place) << 33;
            inexact = inexact || half_steps % 10 != 0;
            half_steps /= 10;
        }
        const bool round_up = (half_steps & 1) != 0 && (inexact || (half_steps & 2) != 0);
        return (whole << 32) + (half_steps >> 1) + (round_up ? 1 : 0);
    }
};

}  // namespace detail

inline namespace literals {

template <char... Symbols>
constexpr Fixed operator""_fx() {
    constexpr detail::Decimal<sizeof...(Symbols)> decimal({Symbols...});
    static_assert(decimal.is_decimal, "an _fx literal must be decimal");
    constexpr std::int64_t raw = detail::as_signed(decimal.raw());
    static_assert(raw >= 0, "an _fx literal must be below 2147483648");
    return Fixed::from_raw(raw);
}

}  // namespace literals
}  // namespace ss

// If another library has an `_fx` too, define this and write `using namespace ss::literals`.
#ifndef SAMESTEP_NO_GLOBAL_LITERAL
using namespace ss::literals;
#endif
