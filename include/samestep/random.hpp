// The random number generator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <utility>

#include "shapes.hpp"

namespace ss {

/// A PCG32 generator as plain data, laid out as `ss_random`. Every call consumes a fixed number
/// of draws, whatever its arguments.
///
/// Never draw twice in one expression: in `f(random.below(6), random.below(6))` the order is the
/// compiler's choice. Points and directions are single calls for that reason.
class alignas(8) Random {
public:
    /// The same as `Random(0, 0)`, so that it can be a field of state. Seed it before use.
    Random() : Random(0, 0) {}
    /// Seeded as PCG's reference generator is. For independent streams use `derive`.
    Random(std::uint64_t seed, std::uint64_t stream) : raw_(ss_random_new(seed, stream)) {}

    /// An independent generator for each `path` under `seed`.
    static Random derive(std::uint64_t seed, std::initializer_list<std::uint64_t> path) {
        return from_c(ss_random_derive(seed, path.begin(), path.size()));
    }
    /// An independent generator for each `id`, derived from the present state. No draws.
    Random substream(std::uint64_t id) const { return from_c(ss_random_substream(raw_, id)); }

    /// How many draws have been consumed.
    constexpr std::uint64_t draws() const { return raw_.draws; }

    /// 32 random bits. One draw.
    std::uint32_t next_u32() { return ss_random_next_u32(&raw_); }
    /// 64 random bits, the low half first. Two draws.
    std::uint64_t next_u64() {
        const std::uint64_t low = next_u32();
        return low | std::uint64_t{next_u32()} << 32;
    }
    /// An integer from 0 up to but excluding `count`, or 0 if `count` is 0. One draw.
    std::uint32_t below(std::uint32_t count) { return ss_random_below(&raw_, count); }
    /// An integer from `low` to `high`, both included, in either order. One draw.
    std::int32_t range(std::int32_t low, std::int32_t high) {
        return ss_random_range(&raw_, low, high);
    }
    /// For numbers with a fraction, use `fixed_range`.
    template <class Low, class High, detail::IfAnyFloat<Low, High> = 0>
    std::int32_t range(Low low, High high) = delete;
    /// A number from 0 up to but excluding 1. One draw.
    Fixed fraction() { return Fixed::from_raw(next_u32()); }
    /// A number from the lower of `a` and `b` up to but excluding the higher. Two draws.
    Fixed fixed_range(Fixed a, Fixed b) {
        return Fixed::from_raw(ss_random_fixed_range(&raw_, a.raw(), b.raw()));
    }
    /// True with this probability: never at 0 or less, always at 1 or more. One draw.
    bool chance(Fixed probability) { return ss_random_chance(&raw_, probability.raw()); }

    /// A pointer to one of `items`, or null if there are none. One draw, even then.
    template <class Items>
    auto* pick(Items& items) {
        const std::size_t place = index(size_of(items));
        return place < size_of(items) ? &items[subscript<Items>(place)] : nullptr;
    }

    /// An index, with a chance in proportion to its `uint32_t` weight, or none if all are zero.
    /// Two draws, even then.
    template <class Weights = std::initializer_list<std::uint32_t>>
    std::optional<std::size_t> pick_weighted(const Weights& weights) {
        const std::size_t count = size_of(weights);
        const std::size_t place = ss_random_pick_weighted(&raw_, std::data(weights), count);
        if (place == count) return std::nullopt;
        return place;
    }

    /// Moves `count` different items, or all if there are fewer, to the front in random order and
    /// returns how many. One draw for each.
    template <class Items>
    std::size_t pick_n(Items&& items, std::size_t count) {
        const std::size_t size = size_of(items), picked = count < size ? count : size;
        for (std::size_t place = 0; place < picked; ++place) {
            const std::size_t other = place + index(size - place);
            using std::swap;
            if (other != place)
                swap(items[subscript<Items>(place)], items[subscript<Items>(other)]);
        }
        return picked;
    }

    /// Puts `items` in random order, the same with every standard library. One draw for each.
    template <class Items>
    void shuffle(Items&& items) {
        pick_n(items, SIZE_MAX);
    }

    /// A uniformly distributed point in a 2D box. Four draws.
    Vector2 point_in_box2(const Box2& area) {
        return Vector2::from_c(ss_random_point_in_box2(&raw_, area.low.to_c(), area.high.to_c()));
    }
    /// A uniformly distributed point in a 3D box. Six draws.
    Vector point_in_box3(const Box3& volume) {
        return Vector::from_c(
            ss_random_point_in_box3(&raw_, volume.low.to_c(), volume.high.to_c()));
    }
    /// A uniformly distributed point in a circle, or its centre if the circle is empty. Two draws.
    Vector2 point_in_circle(const Circle& circle) {
        return Vector2::from_c(
            ss_random_point_in_circle(&raw_, circle.center.to_c(), circle.radius.raw()));
    }
    /// A unit vector in the plane. One draw.
    Vector2 direction2() { return Vector2::from_c(ss_random_direction2(&raw_)); }
    /// A uniformly distributed unit vector in 3D. Two draws.
    Vector direction() { return Vector::from_c(ss_random_direction(&raw_)); }

    friend constexpr bool operator==(const Random& a, const Random& b) {
        return a.raw_.state == b.raw_.state && a.raw_.increment == b.raw_.increment &&
               a.raw_.draws == b.raw_.draws;
    }
    friend constexpr bool operator!=(const Random& a, const Random& b) { return !(a == b); }

    constexpr ss_random to_c() const { return raw_; }
    static constexpr Random from_c(ss_random raw) { return Random(raw); }

private:
    constexpr explicit Random(ss_random raw) : raw_(raw) {}

    template <class Items>
    static std::size_t size_of(const Items& items) {
        return static_cast<std::size_t>(std::size(items));
    }

    // Some containers count in signed integers.
    template <class Items>
    static auto subscript(std::size_t place) {
        return static_cast<decltype(std::size(std::declval<Items&>()))>(place);
    }

    std::size_t index(std::size_t count) {
        return static_cast<std::size_t>(
            detail::multiply(std::uint64_t{next_u32()} << 32, count).high);
    }

    ss_random raw_;
};

}  // namespace ss
