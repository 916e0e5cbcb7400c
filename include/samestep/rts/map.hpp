// Maps, and what is built on them.
#pragma once

#include <optional>
#include <string_view>

#include "../builder.hpp"
#include "../simulation.hpp"
#include "records.hpp"

namespace ss::rts {

/// Sets the match's map from the bytes of a Moving AI `.map` file or a PNG. The map is flat.
[[nodiscard]] inline Result<> set_map(Setup& setup, std::string_view file) {
    return detail::result_of(ss_setup_set_map(setup.handle(), file.data(), file.size()));
}

/// The same for a file that may have the letters or colours of the game's own `TerrainKind`s.
[[nodiscard]] inline Result<> set_map(Setup& setup, const Definition& game, std::string_view file) {
    return detail::result_of(
        ss_setup_set_game_map(setup.handle(), game.handle(), file.data(), file.size()));
}

/// Sets the match's map from an array with one letter for each cell, as in a `.map` file. Rows are
/// `width` letters long, with no separator.
[[nodiscard]] inline Result<> set_map_letters(Setup& setup, const Definition& game,
                                              std::uint32_t width, std::string_view letters) {
    return detail::result_of(ss_setup_set_map_letters(setup.handle(), game.handle(), width,
                                                      letters.data(), letters.size()));
}

/// Sets the map's heights from one 16-bit level for each cell, row by row. The level 65,535 is
/// `metres` high.
[[nodiscard]] inline Result<> set_heights(Setup& setup, Span<const std::uint16_t> levels,
                                          Fixed metres) {
    return detail::result_of(
        ss_setup_set_heights(setup.handle(), levels.data(), levels.size(), metres.raw()));
}

/// Gives the set-up's map the heights of a grey PNG, or of a RAW file of little-endian
/// 16-bit levels. It has a pixel for each cell or for each corner, and white is `metres` high.
[[nodiscard]] inline Result<> set_height_image(Setup& setup, std::string_view file, Fixed metres) {
    return detail::result_of(
        ss_setup_set_height_image(setup.handle(), file.data(), file.size(), metres.raw()));
}

/// The size of the match's map, if it has one.
inline std::optional<MapSize> map_size(const View& view) {
    ss_map_size size{};
    if (!detail::worked(view, ss_view_map_size(view.to_c(), &size))) return std::nullopt;
    return MapSize{size.width, size.height};
}

/// The terrain at a point: wall outside the map, and ground if there is no map. Obstacles are
/// ignored. For a game's own kind of terrain, it returns the built-in kind that it is like.
inline Terrain terrain(const View& view, Vector2 point) {
    std::uint8_t found = SS_TERRAIN_WALL;
    detail::worked(
        view, ss_view_terrain(view.to_c(), point.x.floor_to_int(), point.y.floor_to_int(), &found));
    return Terrain{found};
}

/// The row of the table `rts.terrain` at a point. Unlike `terrain`, it tells a game's own kinds
/// apart.
inline Ref<TerrainKind> terrain_kind(const View& view, Vector2 point) {
    Ref<TerrainKind> kind;
    detail::worked(view, ss_view_terrain_kind(view.to_c(), point.x.floor_to_int(),
                                              point.y.floor_to_int(), &kind.key));
    return kind;
}

/// The height of the ground at a point, in metres. It is interpolated between the cells' centres.
inline Fixed ground_height(const View& view, Vector2 point) {
    std::int64_t height = 0;
    detail::worked(view, ss_view_ground_height(view.to_c(), point.to_c(), &height));
    return Fixed::from_raw(height);
}

/// The factor that the terrain and the slope at a point apply to a movement class's speed. It is 0
/// where the class cannot stand, or if the class is unknown. Pass `{}` for a unit without a class.
/// Obstacles are ignored.
inline Fixed speed_factor(const View& view, Ref<MovementClass> movement, Vector2 point) {
    std::int64_t factor = 0;
    detail::worked(view, ss_view_speed_factor(view.to_c(), movement.key, point.to_c(), &factor));
    return Fixed::from_raw(factor);
}

/// Changes the terrain of the cells in `area`. Returns false and changes nothing if the kind is
/// unknown or no cell of the area is on the map.
[[nodiscard]] inline bool set_terrain(Tick& tick, MapArea area, Ref<TerrainKind> kind) {
    return detail::worked(tick, ss_tick_set_terrain(tick.handle(), area.x, area.y, area.width,
                                                    area.height, kind.key));
}

/// Flattens the cells in `area` to a height from -4,096 to 4,096 m. Returns false if no cell of the
/// area is on the map.
[[nodiscard]] inline bool set_ground_height(Tick& tick, MapArea area, Fixed metres) {
    return detail::worked(tick, ss_tick_set_ground_height(tick.handle(), area.x, area.y, area.width,
                                                          area.height, metres.raw()));
}

}  // namespace ss::rts
