// Squared lengths that are exact for any two points.
#pragma once

#include <cstdint>

#include "fixed.hpp"

namespace ss {

class Squared;

namespace detail {

constexpr Squared squared_gap(Fixed a, Fixed b);

}  // namespace detail

/// An exact squared length or distance. It cannot overflow, so a far point never looks near.
/// Compare it with another, or with `squared(range)`.
class Squared {
public:
    /// Zero.
    constexpr Squared() = default;

    /// The length, correctly rounded and saturated.
    Fixed sqrt() const {
        if (carries_ > 0) return Fixed::max_value();
        return Fixed::from_raw(ss_fixed_sqrt_wide(value_.high, value_.low));
    }

    /// The square as a scalar, which saturates at lengths above 46,340.
    constexpr Fixed to_fixed() const {
        if (carries_ > 0 || detail::is_negative(value_)) return Fixed::max_value();
        return Fixed::from_raw(detail::round_product(value_));
    }

    friend constexpr Squared operator+(Squared a, Squared b) {
        const detail::Wide sum = detail::wrapping_add(a.value_, b.value_);
        return Squared(a.carries_ + b.carries_ + (is_below(sum, a.value_) ? 1 : 0), sum);
    }

    friend constexpr bool operator<(Squared a, Squared b) {
        return a.carries_ != b.carries_ ? a.carries_ < b.carries_ : is_below(a.value_, b.value_);
    }
    friend constexpr bool operator>(Squared a, Squared b) { return b < a; }
    friend constexpr bool operator<=(Squared a, Squared b) { return !(b < a); }
    friend constexpr bool operator>=(Squared a, Squared b) { return !(a < b); }
    friend constexpr bool operator==(Squared a, Squared b) { return a <= b && b <= a; }
    friend constexpr bool operator!=(Squared a, Squared b) { return !(a == b); }

private:
    friend constexpr Squared detail::squared_gap(Fixed a, Fixed b);

    constexpr Squared(std::uint64_t carries, detail::Wide value)
        : carries_(carries), value_(value) {}

    static constexpr bool is_below(detail::Wide a, detail::Wide b) {
        return a.high != b.high ? a.high < b.high : a.low < b.low;
    }

    std::uint64_t carries_ = 0;
    detail::Wide value_ = {0, 0};
};

constexpr Squared detail::squared_gap(Fixed a, Fixed b) {
    const std::uint64_t apart = gap(a.raw(), b.raw());
    return Squared(0, multiply(apart, apart));
}

/// The exact square, to compare with squared lengths and distances.
constexpr Squared squared(Fixed length) { return detail::squared_gap(length, 0); }

}  // namespace ss
