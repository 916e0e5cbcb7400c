// Stands in for Microsoft's header, with the documented signatures, so that GCC and Clang can run
// the MSVC form of the arithmetic.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
inline unsigned long long _umul128(unsigned long long a, unsigned long long b,
                                   unsigned long long* high) {
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    *high = static_cast<unsigned long long>(product >> 64);
    return static_cast<unsigned long long>(product);
}

inline long long _mul128(long long a, long long b, long long* high) {
    const __int128_t product = static_cast<__int128_t>(a) * b;
    *high = static_cast<long long>(product >> 64);
    return static_cast<long long>(product);
}

inline unsigned long long _udiv128(unsigned long long high, unsigned long long low,
                                   unsigned long long divisor, unsigned long long* remainder) {
    // As the instruction does when the quotient would not fit.
    if (high >= divisor) __builtin_trap();
    const __uint128_t dividend = static_cast<__uint128_t>(high) << 64 | low;
    *remainder = static_cast<unsigned long long>(dividend % divisor);
    return static_cast<unsigned long long>(dividend / divisor);
}
// NOLINTEND(bugprone-reserved-identifier)
