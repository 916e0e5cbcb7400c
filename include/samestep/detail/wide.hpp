// 128-bit intermediates in three forms that give the same bits.
#pragma once

#include <cstdint>

#define SAMESTEP_ARITHMETIC_PORTABLE 1
#define SAMESTEP_ARITHMETIC_MSVC 2
#define SAMESTEP_ARITHMETIC_INT128 3

// To choose a form, give this the same value in the whole program.
#ifndef SAMESTEP_ARITHMETIC
#if defined(__SIZEOF_INT128__)
#define SAMESTEP_ARITHMETIC SAMESTEP_ARITHMETIC_INT128
#elif defined(_MSC_VER) && defined(_M_X64) && !defined(_M_ARM64EC) && _MSC_VER >= 1925
#define SAMESTEP_ARITHMETIC SAMESTEP_ARITHMETIC_MSVC
#else
#define SAMESTEP_ARITHMETIC SAMESTEP_ARITHMETIC_PORTABLE
#endif
#endif

#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_MSVC
#include <intrin.h>
#endif

#ifdef __GNUC__
#define SAMESTEP_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)
#else
#define SAMESTEP_UNLIKELY_(condition) (condition)
#endif

namespace ss::detail {

#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_INT128
__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;
#endif

// Unsigned, or signed in two's complement.
struct Wide {
    std::uint64_t low;
    std::uint64_t high;
};

constexpr std::uint64_t as_unsigned(std::int64_t value) {
    return static_cast<std::uint64_t>(value);
}
constexpr std::int64_t as_signed(std::uint64_t value) { return static_cast<std::int64_t>(value); }

constexpr std::uint64_t gap(std::int64_t a, std::int64_t b) {
    return a < b ? as_unsigned(b) - as_unsigned(a) : as_unsigned(a) - as_unsigned(b);
}
constexpr std::uint64_t magnitude(std::int64_t value) { return gap(value, 0); }

constexpr std::int64_t saturated(bool negative) { return negative ? INT64_MIN : INT64_MAX; }

constexpr std::int64_t with_sign(std::uint64_t size, bool negative) {
    if (SAMESTEP_UNLIKELY_(as_signed(size) < 0)) return saturated(negative);
    return negative ? -as_signed(size) : as_signed(size);
}

constexpr bool is_negative(Wide value) { return as_signed(value.high) < 0; }

constexpr Wide wrapping_add(Wide a, Wide b) {
    const std::uint64_t low = a.low + b.low;
    return {low, a.high + b.high + (low < b.low ? 1u : 0u)};
}

constexpr Wide wrapping_subtract(Wide a, Wide b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1u : 0u)};
}

constexpr Wide multiply(std::uint64_t a, std::uint64_t b) {
#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_INT128
    const Uint128 product = static_cast<Uint128>(a) * b;
    return {static_cast<std::uint64_t>(product), static_cast<std::uint64_t>(product >> 64)};
#else
#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_MSVC
    if (!__builtin_is_constant_evaluated()) {
        unsigned long long high = 0;
        const std::uint64_t low = _umul128(a, b, &high);
        return {low, high};
    }
#endif
    const std::uint64_t a_low = a & UINT32_MAX, a_high = a >> 32;
    const std::uint64_t b_low = b & UINT32_MAX, b_high = b >> 32;
    const std::uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    const std::uint64_t second = a_low * b_high + (first & UINT32_MAX);
    return {a * b, a_high * b_high + (first >> 32) + (second >> 32)};
#endif
}

constexpr Wide multiply_signed(std::int64_t a, std::int64_t b) {
#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_INT128
    const auto product = static_cast<Uint128>(static_cast<Int128>(a) * b);
    return {static_cast<std::uint64_t>(product), static_cast<std::uint64_t>(product >> 64)};
#else
#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_MSVC
    if (!__builtin_is_constant_evaluated()) {
        long long high = 0;
        const std::int64_t low = _mul128(a, b, &high);
        return {as_unsigned(low), as_unsigned(high)};
    }
#endif
    Wide product = multiply(as_unsigned(a), as_unsigned(b));
    product.high -= (a < 0 ? as_unsigned(b) : 0) + (b < 0 ? as_unsigned(a) : 0);
    return product;
#endif
}

// One 32-bit digit of a long division by a divisor whose top bit is set. Updates `remainder`.
constexpr std::uint64_t next_digit(std::uint64_t& remainder, std::uint64_t incoming,
                                   std::uint64_t divisor) {
    // Dividing by the top half guesses at most two too high.
    std::uint64_t digit = remainder / (divisor >> 32);
    Wide rest =
        wrapping_subtract({remainder << 32 | incoming, remainder >> 32}, multiply(digit, divisor));
    for (; is_negative(rest); --digit) rest = wrapping_add(rest, {divisor, 0});
    remainder = rest.low;
    return digit;
}

// The quotient must fit: dividend.high < divisor.
constexpr std::uint64_t divide(Wide dividend, std::uint64_t divisor) {
// Microsoft's runtime, which clang-cl links, cannot divide an __int128.
#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_INT128 && !defined(_MSC_VER)
    return static_cast<std::uint64_t>((static_cast<Uint128>(dividend.high) << 64 | dividend.low) /
                                      divisor);
#else
#if SAMESTEP_ARITHMETIC == SAMESTEP_ARITHMETIC_MSVC
    if (!__builtin_is_constant_evaluated()) {
        unsigned long long remainder = 0;
        return _udiv128(dividend.high, dividend.low, divisor, &remainder);
    }
#endif
    if (dividend.high == 0) return dividend.low / divisor;
    for (int shift = 32; shift > 0; shift /= 2) {
        if (divisor >> (64 - shift) != 0) continue;
        divisor <<= shift;
        dividend = {dividend.low << shift, dividend.high << shift | dividend.low >> (64 - shift)};
    }
    const std::uint64_t upper = next_digit(dividend.high, dividend.low >> 32, divisor);
    return upper << 32 | next_digit(dividend.high, dividend.low & UINT32_MAX, divisor);
#endif
}

// From 64.64 to 32.32: to nearest, ties away from zero, saturating.
constexpr std::int64_t round_product(Wide value) {
    const Wide sum = wrapping_add(value, {0x80000000u - (value.high >> 63), 0});
    if (SAMESTEP_UNLIKELY_((sum.high + 0x80000000u) >> 32 != 0)) {
        return saturated(is_negative(value));
    }
    return as_signed(sum.high << 32 | sum.low >> 32);
}

constexpr std::int64_t round_ratio(std::int64_t numerator, std::int64_t denominator) {
    if (denominator == 0) return 0;
    const bool negative = (numerator ^ denominator) < 0;
    const std::uint64_t size = magnitude(numerator), divisor = magnitude(denominator);
    const Wide dividend = wrapping_add({size << 32, size >> 32}, {divisor >> 1, 0});
    if (SAMESTEP_UNLIKELY_(dividend.high >= divisor)) return saturated(negative);
    return with_sign(divide(dividend, divisor), negative);
}

}  // namespace ss::detail
