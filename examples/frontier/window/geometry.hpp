// Floats for drawing, and the only two places where they meet the simulation's numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <samestep.hpp>

namespace frontier::window {

inline constexpr float full_turn = 6.2831853f;

struct Point {
    float x = 0, y = 0;

    static Point at_angle(float radians) { return {std::cos(radians), std::sin(radians)}; }
    float length() const { return std::hypot(x, y); }
    Point normalized() const { return *this * (1 / std::max(length(), 1e-6f)); }
    Point perpendicular() const { return {-y, x}; }

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
};

struct Rect {
    float x = 0, y = 0, width = 0, height = 0;

    static Rect between(Point a, Point b) {
        return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
    }
    static Rect around(Point middle, float reach) {
        return {middle.x - reach, middle.y - reach, 2 * reach, 2 * reach};
    }
    Point corner() const { return {x, y}; }
    Point middle() const { return {x + width / 2, y + height / 2}; }
    Rect grown(float by) const { return {x - by, y - by, width + 2 * by, height + 2 * by}; }
    bool contains(Point p) const {
        return p.x >= x && p.x < x + width && p.y >= y && p.y < y + height;
    }
};

template <class Integer>
constexpr float real(Integer whole) {
    return static_cast<float>(whole);
}

inline Point to_point(ss::Vector2 exact) { return {exact.x.to_f32(), exact.y.to_f32()}; }

/// For commands. Only the result is sent, so it does not matter how this machine rounds.
inline ss::Vector2 to_exact(Point point) {
    return {ss::Fixed::from_f32(point.x), ss::Fixed::from_f32(point.y)};
}

/// The same scatter from 0 to 1 each time, for decoration.
inline float speckle(int x, int y) {
    auto bits =
        static_cast<std::uint32_t>(x) * 0x9e3779b1U + static_cast<std::uint32_t>(y) * 0x85ebca6bU;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return real((bits ^ bits >> 13) & 0xffff) / 0xffff;
}

}  // namespace frontier::window
