// Unit types, and putting units into the world.
#pragma once

#include <vector>

#include "map.hpp"

namespace ss::rts {

/// Which of the enemies in range a weapon picks, among those of the highest priority.
enum class Preference : std::uint32_t { nearest, weakest, strongest };
SAMESTEP_ENUM(Preference, nearest, weakest, strongest);

/// Part of a unit type, and a component of its units that systems may change.
struct Weapon {
    /// In metres from its edge to the target's, up to 256.
    Fixed range = 0;
    /// Health points for each hit.
    Fixed damage = 0;
    /// Seconds from one shot to the next.
    Fixed cooldown = 1;
    /// The chance that a shot is true.
    Fixed accuracy = 1;
    /// In metres a second. With 0 a shot lands at once.
    Fixed projectile_speed = 0;
    /// Everything within so many metres of where a shot lands takes the whole damage.
    Fixed splash = 0;
    /// A true shot lands within so many metres of where the target stood. With 0 it follows it.
    Fixed scatter = 0;
    /// How far its unit goes for enemies. In a unit type, 0 stands for its sight or 4 m more than
    /// its range, whichever is more.
    Fixed lookout = 0;
    /// It hits only what has one of these classes.
    std::uint32_t target_classes = 0xffffffff;
    Preference prefers = Preference::nearest;
};
SAMESTEP_COMPONENT(Weapon, "rts.weapon", range, damage, cooldown, accuracy, projectile_speed,
                   splash, scatter, lookout, target_classes, prefers);

/// A row of the content table `units`.
struct UnitType {
    /// In metres, from 0.1 to 16.
    Fixed radius = Fixed(1) / 2;
    /// In metres a second, up to 250. With 0 it never moves, not even when pushed.
    Fixed speed = 0;
    /// In radians a second.
    Fixed turn_rate = 10;
    /// In metres.
    Fixed sight = 0;
    /// With 0 it is neither targeted nor hurt.
    Fixed health = 0;
    /// With no damage it has none.
    Weapon weapon = {};
    /// Bits whose meaning is the game's, such as ground and air.
    std::uint32_t classes = 1;
    /// Enemies go for a higher one first.
    std::int32_t priority = 0;
};
SAMESTEP_TABLE(UnitType, "units", radius, speed, turn_rate, sight, health, weapon, classes,
               priority);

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
    Ref<UnitType> unit_type;
    /// The `key_of` their group's name, or 0.
    std::uint64_t group = 0;
    std::uint32_t count = 1;
    /// Their owner; 0 is nobody.
    std::uint32_t player = 0;
};
SAMESTEP_SETUP_PART(StartingUnits, "rts.starting_units", at, unit_type, group, count, player);

/// Makes an entity with a transform part of the crowd. Systems may change any field.
struct Mover {
    /// How it moved in the last tick, in metres a second.
    Vector2 velocity;
    /// How it would move if it were alone. A move order sets it on every tick.
    Vector2 wanted_velocity;
    /// In metres.
    Fixed radius = Fixed(1) / 2;
    /// The most, in metres a second.
    Fixed speed = 0;
    /// With 0 its rotation is left to the game.
    Fixed turn_rate = 10;
};
SAMESTEP_COMPONENT(Mover, "rts.mover", velocity, wanted_velocity, radius, speed, turn_rate);

/// Keeps a unit where it is: it neither walks nor is pushed. Orders add and remove it as a unit
/// holds its position or shoots.
struct Braced {};
SAMESTEP_COMPONENT(Braced, "rts.braced");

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

}  // namespace ss::rts
