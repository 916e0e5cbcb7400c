// The game's state and commands. All in this folder must be deterministic: no floats, clocks or
// statics. `game-tools lint` and `game-tools check` find what is not.
#pragma once

#include <samestep.hpp>

namespace game {

struct Velocity {
    ss::Vector value;
};
SAMESTEP_COMPONENT(Velocity, "game.velocity", value);

struct Push {
    ss::Vector impulse;
};
SAMESTEP_COMMAND(Push, "game.push", impulse);

void define(ss::Builder& builder);

}  // namespace game
