// Which part of the map lies where on the screen.
#pragma once

#include "style.hpp"

namespace frontier::window {

struct Camera {
    /// The part of the screen that it fills.
    Rect port;
    /// The point of the map in the middle of the port.
    Point focus;
    /// Pixels in a metre.
    float scale = 1;

    /// The whole of a map, as in the minimap.
    static Camera fitting(Point map_size, Rect area) {
        return {area, map_size * 0.5f, std::min(area.width / map_size.x, area.height / map_size.y)};
    }

    Point to_screen(Point on_map) const { return port.middle() + (on_map - focus) * scale; }
    Rect to_screen(Rect on_map) const {
        const Point corner = to_screen(on_map.corner());
        return {corner.x, corner.y, on_map.width * scale, on_map.height * scale};
    }
    Point to_map(Point on_screen) const {
        return focus + (on_screen - port.middle()) * (1 / scale);
    }
    /// The part of the map that it shows.
    Rect sight() const {
        const Point corner = to_map(port.corner());
        return {corner.x, corner.y, port.width / scale, port.height / scale};
    }

    /// Keeps the point under `pivot` where it is.
    void zoom(Point pivot, float factor) {
        const Point before = to_map(pivot);
        scale = std::clamp(scale * factor, 14.f, 48.f);
        focus = focus + before - to_map(pivot);
    }
    void keep_within(Point map_size) {
        const auto limit = [](float at, float seen, float side) {
            return seen >= side ? side / 2 : std::clamp(at, seen / 2, side - seen / 2);
        };
        const Rect seen = sight();
        focus = {limit(focus.x, seen.width, map_size.x), limit(focus.y, seen.height, map_size.y)};
    }
};

}  // namespace frontier::window
