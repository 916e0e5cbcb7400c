// Questions about the ground: lines of sight, paths and room to build. None changes a hash.
//
// A player's view knows only the obstacles that the player sees or remembers. For any but
// `line_of_sight`, a parallel system must declare `looks_up<ss::rts::Obstacle>()`.
#pragma once

#include <optional>
#include <vector>

#include "map.hpp"

namespace ss::rts {

/// Whether someone on the ground at `from` has a clear line of sight to `to`. The line is blocked
/// by ground above eye level, and by terrain or a building that blocks sight, unless either point
/// is inside it. The test is exact, and on flat ground it is the same in both directions.
inline bool line_of_sight(const View& view, Vector2 from, Vector2 to) {
    bool is_clear = false;
    detail::worked(view, ss_view_line_of_sight(view.to_c(), from.to_c(), to.to_c(), &is_clear));
    return is_clear;
}

/// A path across the ground, made of straight segments.
struct Path {
    /// The points from start to end; empty if no ground is wide enough for the unit.
    std::vector<Vector2> points;
    /// Whether it ends at the goal, and not at the nearest point that can be reached.
    bool is_complete = false;

    /// In metres.
    Fixed length() const {
        Fixed total = 0;
        for (std::size_t next = 1; next < points.size(); ++next) {
            total += points[next - 1].distance(points[next]);
        }
        return total;
    }
};

/// The shortest path for a unit of `radius`, smoothed. It starts at `from`, or at the nearest point
/// at which the unit fits. Other units are ignored.
inline Path find_path(const View& view, Fixed radius, Vector2 from, Vector2 to) {
    Path path;
    std::size_t count = 64;
    while (path.points.size() < count) {
        path.points.resize(count);
        const ss_status status =
            ss_view_find_path(view.to_c(), radius.raw(), from.to_c(), to.to_c(),
                              reinterpret_cast<ss_vector2*>(path.points.data()), path.points.size(),
                              &count, &path.is_complete);
        if (!detail::worked(view, status)) return {};
    }
    path.points.resize(count);
    return path;
}

/// A unit's route from its position to its destination, as far as its team knows a way. It is empty
/// if the unit has no destination. A player's view knows it only for that player's units. Not for
/// parallel systems.
inline std::vector<Vector2> route(const View& view, Entity unit) {
    std::vector<Vector2> points;
    std::size_t count = 256;
    while (points.size() < count) {
        points.resize(count);
        auto* room = reinterpret_cast<ss_vector2*>(points.data());
        const ss_status status = ss_view_route(view.to_c(), unit.to_c(), room, count, &count);
        if (!detail::worked(view, status)) return {};
    }
    points.resize(count);
    return points;
}

/// `point` if a unit of `radius` is clear of walls and obstacles there, or else the nearest such
/// point on the grid of cells. Nothing if no ground is wide enough.
inline std::optional<Vector2> nearest_free(const View& view, Fixed radius, Vector2 point) {
    ss_vector2 nearest{};
    const ss_status status =
        ss_view_nearest_free(view.to_c(), radius.raw(), point.to_c(), &nearest);
    if (!detail::worked(view, status)) return std::nullopt;
    return Vector2::from_c(nearest);
}

/// Whether a building could stand on `footprint`: all its cells are walkable, and none is under an
/// obstacle. Units are ignored. `{x, y}` asks about one cell.
inline bool is_free(const View& view, Obstacle footprint) {
    const auto [x, y, width, height] = footprint;
    bool answer = false;
    detail::worked(view, ss_view_is_free(view.to_c(), x, y, width, height, &answer));
    return answer;
}

}  // namespace ss::rts
