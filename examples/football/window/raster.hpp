// Flat triangles with a depth buffer, so that the example needs no GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace football::window {

/// A point in the world, or on the screen with its nearness as `z`.
struct Point {
    float x = 0, y = 0, z = 0;

    Point operator+(Point other) const { return {x + other.x, y + other.y, z + other.z}; }
    Point operator-(Point other) const { return *this + other * -1; }
    Point operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    float dot(Point other) const { return x * other.x + y * other.y + z * other.z; }
    Point cross(Point other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
};

/// Pixels of the form 0xRRGGBB, row after row.
class Raster {
public:
    static constexpr int width = 1280, height = 720;

    const std::vector<std::uint32_t>& pixels() const { return pixels_; }

    void clear(std::uint32_t color) {
        pixels_.assign(std::size_t{width} * height, color);
        nearness_.assign(pixels_.size(), 0);
    }

    void triangle(std::array<Point, 3> corners, std::uint32_t color) {
        std::sort(corners.begin(), corners.end(), [](Point a, Point b) { return a.y < b.y; });
        const auto [top, middle, bottom] = corners;
        for (int row = first(top.y, height); row < first(bottom.y, height); ++row) {
            const float y = static_cast<float>(row) + 0.5F;
            const Point a = along(top, bottom, y);
            const Point b = y < middle.y ? along(top, middle, y) : along(middle, bottom, y);
            if (a.x < b.x) span(row, a, b, color);
            if (b.x < a.x) span(row, b, a, color);
        }
    }

    /// In front of everything.
    void rectangle(float left, float top, float across, float down, std::uint32_t color) {
        const Point a{left, top, 9}, b{left + across, top + down, 9};
        triangle({a, {b.x, a.y, a.z}, b}, color);
        triangle({a, {a.x, b.y, a.z}, b}, color);
    }

private:
    // The first pixel whose middle is at or past `edge`.
    static int first(float edge, int count) {
        return static_cast<int>(std::clamp(std::ceil(edge - 0.5F), 0.F, static_cast<float>(count)));
    }
    static Point along(Point from, Point to, float y) {
        return from + (to - from) * ((y - from.y) / (to.y - from.y));
    }

    void span(int row, Point left, Point right, std::uint32_t color) {
        const float slope = (right.z - left.z) / (right.x - left.x);
        for (int column = first(left.x, width), end = first(right.x, width); column < end;
             ++column) {
            const float z = left.z + slope * (static_cast<float>(column) + 0.5F - left.x);
            const auto at =
                static_cast<std::size_t>(row) * width + static_cast<std::size_t>(column);
            if (z < nearness_[at]) continue;
            nearness_[at] = z;
            pixels_[at] = color;
        }
    }

    std::vector<std::uint32_t> pixels_;
    std::vector<float> nearness_;
};

}  // namespace football::window
