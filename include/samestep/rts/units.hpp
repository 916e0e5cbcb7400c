// Unit types, and putting units into the world.
#pragma once

#include <vector>

#include "map.hpp"

namespace ss::rts {

/// Lets unit types carry the game's component `T`, with values from `carry` or from a scenario's
/// `[units.NAME.components]`. Declare the component too.
template <class T>
void carried(Builder& game) {
    using detail::Role;
    static_cast<void>(detail::type_as<T, Role::component>());
    const detail::FullType type{detail::Of<T>{}};
    ss_builder_declare(game.handle(), type.get(), static_cast<std::uint32_t>(Role::table),
                       SS_AUDIENCE_NONE);
}

/// Gives every unit of a type a component that has been declared `carried`.
template <class T>
void carry(Builder& game, const char* unit_type, const T& value) {
    ss_builder_row(game.handle(), detail::type_as<T, detail::Role::component>(), unit_type, &value);
}

/// The `T` that units of a type start with; null if they carry none.
template <class T>
const T* carried_by(const View& view, Ref<UnitType> type) {
    const void* row = nullptr;
    const ss_type* table = detail::type_as<T, detail::Role::component>();
    detail::worked(view, ss_view_content(view.to_c(), type.key, table, &row));
    return static_cast<const T*>(row);
}

/// Spawns a unit at `at`, or at the nearest point clear of walls. Units that are there make way.
/// Returns null if the type or the owner is unknown, or no ground is wide enough.
inline Entity spawn_unit(Tick& tick, Player owner, Ref<UnitType> type, Vector2 at) {
    ss_entity unit{};
    detail::worked(tick, ss_tick_spawn_unit(tick.handle(), owner, type.key, at.to_c(), &unit));
    return Entity::from_c(unit);
}

/// Spawns up to `count` units on the connected ground nearest `at`, clear of walls and of units.
/// A system's first call reads the position of every unit in the world; `spawn_unit` does not.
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

}  // namespace ss::rts
