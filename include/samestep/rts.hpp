// The real-time strategy modules: maps, unit types and movement.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "builder.hpp"
#include "simulation.hpp"

namespace ss::rts {

/// Adds the modules `rts.map`, `rts.units` and `rts.movement`, unless the game has them.
inline void install(Builder& game) { ss_builder_install_rts(game.handle()); }

/// What covers one cell. Units walk on ground and swamp; trees and walls block sight.
enum class Terrain : std::uint8_t { ground, swamp, water, trees, wall };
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
    std::int32_t x = 0, y = 0, width = 1, height = 1;
};
SAMESTEP_COMPONENT(Obstacle, "rts.obstacle", x, y, width, height);

/// A row of the content table `units`.
struct UnitType {
    /// In metres, from 0.1 to 16.
    Fixed radius = Fixed(1) / 2;
    /// In metres a second, up to 250. With 0 it never moves, not even when pushed.
    Fixed speed = 0;
    /// In radians a second.
    Fixed turn_rate = 10;
};
SAMESTEP_TABLE(UnitType, "units", radius, speed, turn_rate);

/// Marks an entity that was spawned from a unit type.
struct Unit {
    Ref<UnitType> unit_type;
    /// The `key_of` its group's name, or 0.
    std::uint64_t group = 0;
};
SAMESTEP_COMPONENT(Unit, "rts.unit", unit_type, group);

/// A row of the set-up: units that stand on the free ground nearest `at` on tick 0.
struct StartingUnits {
    Vector2 at;
    Ref<UnitType> unit;
    std::uint64_t group = 0;
    std::uint32_t count = 1;
    std::uint32_t player = 0;
};
SAMESTEP_SETUP_PART(StartingUnits, "rts.starting_units", at, unit, group, count, player);

/// Makes an entity with a transform part of the crowd. Systems may change any field.
struct Mover {
    /// How it moved in the last tick, in metres a second.
    Vector2 velocity;
    /// How it would move if it were alone. A move order sets it on every tick.
    Vector2 wanted_velocity;
    Fixed radius = Fixed(1) / 2;
    Fixed speed = 0;
    /// With 0 its rotation is left to the game.
    Fixed turn_rate = 10;
};
SAMESTEP_COMPONENT(Mover, "rts.mover", velocity, wanted_velocity, radius, speed, turn_rate);

/// The command that calls `move_units` for its acting entities.
struct Move {
    Vector2 target;
};
SAMESTEP_COMMAND(Move, "rts.move", target);

/// The command that calls `stop_units` for its acting entities.
struct Stop {};
SAMESTEP_COMMAND(Stop, "rts.stop");

/// The event for a unit that has finished a move order. Its subject is the unit.
struct Arrived {
    /// The order's target, or the nearest point to it that could be reached.
    Vector2 goal;
};
SAMESTEP_EVENT(Arrived, "rts.arrived", goal);

namespace detail {

// Absence is an ordinary answer. Any other error is a mistake, and fails the running system.
inline bool worked(const View& view, ss_status status) {
    if (status > SS_UNKNOWN_PLAYER) ss_view_fail(view.to_c(), ss_last_error());
    return status == SS_OK;
}

inline const ss_entity* to_c(Span<const Entity> units) {
    return reinterpret_cast<const ss_entity*>(units.data());
}

}  // namespace detail

/// Makes the bytes of a Moving AI `.map` file the map of a match.
[[nodiscard]] inline Result<> set_map(Setup& setup, std::string_view file) {
    return ss::detail::result_of(ss_setup_set_map(setup.handle(), file.data(), file.size()));
}

/// The size of the match's map, if it has one.
inline std::optional<MapSize> map_size(const View& view) {
    ss_map_size size{};
    if (!detail::worked(view, ss_view_map_size(view.to_c(), &size))) return std::nullopt;
    return MapSize{size.width, size.height};
}

/// What covers a point: wall outside the map, and ground without one. Obstacles do not count.
inline Terrain terrain(const View& view, Vector2 point) {
    const auto cell = [](Fixed metres) { return static_cast<std::int32_t>(metres.raw() >> 32); };
    std::uint8_t found = SS_TERRAIN_WALL;
    detail::worked(view, ss_view_terrain(view.to_c(), cell(point.x), cell(point.y), &found));
    return Terrain{found};
}

/// Spawns a unit at `at`, or at the nearest point clear of walls. Units that are there make way.
/// Null if the type or the owner is unknown, or no ground is wide enough.
inline Entity spawn_unit(Tick& tick, Player owner, Ref<UnitType> type, Vector2 at) {
    ss_entity unit{};
    detail::worked(tick, ss_tick_spawn_unit(tick.handle(), owner, type.key, at.to_c(), &unit));
    return Entity::from_c(unit);
}

/// Spawns up to `count` units on the connected ground nearest `at`, clear of walls and of units.
/// It looks at every unit in the world, so `spawn_unit` suits frequent calls better.
inline std::vector<Entity> spawn_units(Tick& tick, Player owner, Ref<UnitType> type, Vector2 at,
                                       std::uint32_t count) {
    constexpr std::uint32_t most_entities = 1U << 22;
    const std::uint32_t room = count < most_entities ? count : most_entities;
    std::vector<Entity> units(room);
    std::uint32_t spawned = 0;
    detail::worked(tick, ss_tick_spawn_units(tick.handle(), owner, type.key, at.to_c(), room,
                                             reinterpret_cast<ss_entity*>(units.data()), &spawned));
    units.resize(spawned);
    return units;
}

/// Sends units to places around `target`, or around the nearest point that they can reach. It
/// replaces any earlier order, and skips entities that cannot move.
inline void move_units(Tick& tick, Span<const Entity> units, Vector2 target) {
    detail::worked(
        tick, ss_tick_move_units(tick.handle(), detail::to_c(units), units.size(), target.to_c()));
}

/// Ends the move orders of units, without an `Arrived` event.
inline void stop_units(Tick& tick, Span<const Entity> units) {
    detail::worked(tick, ss_tick_stop_units(tick.handle(), detail::to_c(units), units.size()));
}

/// The place that a unit is on its way to, if it has a move order. Not for parallel systems.
inline std::optional<Vector2> destination(const View& view, Entity unit) {
    ss_vector2 place{};
    if (!detail::worked(view, ss_view_destination(view.to_c(), unit.to_c(), &place))) {
        return std::nullopt;
    }
    return Vector2::from_c(place);
}

}  // namespace ss::rts
