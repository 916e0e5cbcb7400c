// Boxes, segments and circles. A shape includes its edge, so two that touch overlap.
#pragma once

#include <optional>

#include "vector.hpp"

namespace ss {

/// An axis-aligned box: see `Box2` and `Box3`.
template <class Point>
struct AlignedBox {
    Point low = {};   ///< The corner with the lowest coordinates.
    Point high = {};  ///< If any coordinate is below that of `low`, the box is empty.

    /// The box with these opposite corners, in either order.
    static constexpr AlignedBox from_corners(Point a, Point b) {
        return {a.component_min(b), a.component_max(b)};
    }
    /// The box that reaches `half_size` to each side of `middle`.
    static constexpr AlignedBox around(Point middle, Point half_size) {
        return {middle - half_size, middle + half_size};
    }

    /// The point halfway between the corners.
    constexpr Point center() const { return low.lerp(high, Fixed::from_ratio(1, 2)); }
    /// Whether it contains no point at all.
    constexpr bool is_empty() const { return low.component_min(high) != low; }
    /// Whether `point` is inside or on the edge.
    constexpr bool contains(Point point) const { return overlaps({point, point}); }
    /// Whether the two have a point in common.
    constexpr bool overlaps(const AlignedBox& other) const {
        return !AlignedBox{low.component_max(other.low), high.component_min(other.high)}.is_empty();
    }
    /// The point of the box nearest to `point`, which is itself if it lies inside.
    constexpr Point closest_point(Point point) const {
        return point.component_max(low).component_min(high);
    }

    friend constexpr bool operator==(const AlignedBox& a, const AlignedBox& b) {
        return a.low == b.low && a.high == b.high;
    }
    friend constexpr bool operator!=(const AlignedBox& a, const AlignedBox& b) { return !(a == b); }
};

/// A rectangle on the map.
using Box2 = AlignedBox<Vector2>;
/// A box in space.
using Box3 = AlignedBox<Vector>;

struct Circle;

/// The straight line between two points on the map, both included. They may coincide.
struct Segment {
    Vector2 start = {};
    Vector2 end = {};

    /// Whether `point` lies exactly on it.
    bool contains(Vector2 point) const { return overlaps({point, point}); }
    /// Whether the two cross or touch, exactly.
    bool overlaps(const Segment& other) const { return ss_segment_overlaps(to_c(), other.to_c()); }
    /// Whether it has a point in common with a box, exactly.
    bool overlaps_box(const Box2& area) const {
        return ss_segment_overlaps_box(to_c(), area.low.to_c(), area.high.to_c());
    }
    /// How far along the segment it first touches a box, from 0 at `start` to 1 at `end`, rounded
    /// down. Empty exactly when `overlaps_box` is false. The point is `start.lerp(end, *hit)`.
    std::optional<Fixed> first_hit_box(const Box2& area) const {
        std::int64_t raw = 0;
        if (!ss_segment_first_hit_box(to_c(), area.low.to_c(), area.high.to_c(), &raw))
            return std::nullopt;
        return Fixed::from_raw(raw);
    }

    /// The same for a circle. Empty exactly when the circle's `overlaps_segment` is false.
    inline std::optional<Fixed> first_hit_circle(const Circle& circle) const;

    /// The point of the segment nearest to `point`.
    Vector2 closest_point(Vector2 point) const {
        return Vector2::from_c(ss_segment_closest_point(to_c(), point.to_c()));
    }

    friend constexpr bool operator==(const Segment& a, const Segment& b) {
        return a.start == b.start && a.end == b.end;
    }
    friend constexpr bool operator!=(const Segment& a, const Segment& b) { return !(a == b); }

    constexpr ss_segment to_c() const { return {start.to_c(), end.to_c()}; }
};

/// A filled circle on the map.
struct Circle {
    Vector2 center = {};
    Fixed radius = 0;  ///< If negative, the circle is empty.

    /// Whether `point` is inside or on the edge, exactly.
    constexpr bool contains(Vector2 point) const { return center.is_within(point, radius); }
    /// Whether the two have a point in common, exactly.
    constexpr bool overlaps(const Circle& other) const {
        return radius >= 0 && other.radius >= 0 &&
               center.distance_squared(other.center) <= detail::squared_gap(-radius, other.radius);
    }
    /// Whether it has a point in common with a box, exactly.
    constexpr bool overlaps_box(const Box2& area) const {
        return !area.is_empty() && contains(area.closest_point(center));
    }
    /// Whether it contains the segment's closest point to its centre.
    bool overlaps_segment(const Segment& segment) const {
        return contains(segment.closest_point(center));
    }
    /// The point of the circle nearest to `point`, which is itself if it lies inside. One on the
    /// edge is rounded, so it may lie a step outside.
    Vector2 closest_point(Vector2 point) const { return center.move_towards(point, radius); }

    friend constexpr bool operator==(const Circle& a, const Circle& b) {
        return a.center == b.center && a.radius == b.radius;
    }
    friend constexpr bool operator!=(const Circle& a, const Circle& b) { return !(a == b); }
};

inline std::optional<Fixed> Segment::first_hit_circle(const Circle& circle) const {
    std::int64_t raw = 0;
    if (!ss_segment_first_hit_circle(to_c(), circle.center.to_c(), circle.radius.raw(), &raw))
        return std::nullopt;
    return Fixed::from_raw(raw);
}

}  // namespace ss
