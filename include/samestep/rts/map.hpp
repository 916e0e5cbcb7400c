// Maps, and what is built on them.
#pragma once

#include <optional>
#include <string_view>

#include "../builder.hpp"
#include "../simulation.hpp"

namespace ss::rts {

/// What covers one cell. Units walk on ground and swamp; trees and walls block sight.
enum class Terrain : std::uint8_t {
    ground = SS_TERRAIN_GROUND,
    swamp = SS_TERRAIN_SWAMP,
    water = SS_TERRAIN_WATER,
    trees = SS_TERRAIN_TREES,
    wall = SS_TERRAIN_WALL,
};
SAMESTEP_ENUM(Terrain, ground, swamp, water, trees, wall);

/// The set-up's one row for its map, in cells of one metre. Without it, all ground is open.
struct MapSize {
    std::uint32_t width = 0, height = 0;
};
SAMESTEP_SETUP_PART(MapSize, "rts.map_size", width, height);

/// The set-up has one for each cell of the map, row by row.
struct MapCell {
    Terrain terrain = Terrain::ground;
};
SAMESTEP_SETUP_PART(MapCell, "rts.map_cells", terrain);

/// Blocks a rectangle of cells for as long as its entity has it.
struct Obstacle {
    /// Its lowest column and row, and how many cells it covers.
    std::int32_t x = 0, y = 0, width = 1, height = 1;
};
SAMESTEP_COMPONENT(Obstacle, "rts.obstacle", x, y, width, height);

/// Makes the bytes of a Moving AI `.map` file the map of a match.
[[nodiscard]] inline Result<> set_map(Setup& setup, std::string_view file) {
    return detail::result_of(ss_setup_set_map(setup.handle(), file.data(), file.size()));
}

/// The size of the match's map, if it has one.
inline std::optional<MapSize> map_size(const View& view) {
    ss_map_size size{};
    if (!detail::worked(view, ss_view_map_size(view.to_c(), &size))) return std::nullopt;
    return MapSize{size.width, size.height};
}

/// What covers a point: wall outside the map, and ground without one. Obstacles do not count.
inline Terrain terrain(const View& view, Vector2 point) {
    std::uint8_t found = SS_TERRAIN_WALL;
    detail::worked(
        view, ss_view_terrain(view.to_c(), point.x.floor_to_int(), point.y.floor_to_int(), &found));
    return Terrain{found};
}

}  // namespace ss::rts
