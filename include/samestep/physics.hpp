// The physics module. Its structs and enums are in physics/records.hpp.
#pragma once

#include "builder.hpp"
#include "literal.hpp"
#include "physics/bodies.hpp"
#include "physics/characters.hpp"
#include "physics/level.hpp"
#include "physics/queries.hpp"

namespace ss::physics {

/// The system that moves the bodies. It runs last in the update phase.
inline constexpr const char* step_system = "sim.physics.step";
/// The system that moves the characters, after that.
inline constexpr const char* character_system = "sim.physics.characters";

/// Adds shapes, queries, characters and rigid bodies to a game.
inline void install(Builder& game) { ss_builder_install_physics(game.handle()); }

}  // namespace ss::physics
